#include "cli/receipts/migrate.h"

#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/receipts/ledger.h"
#include "cli/system.h"
#include "cli/tool.h"

enum { OPENING_BYTES = 80, MAX_CHOICES_BYTES = 1 << 24 };

/* Bytes that are not printable ASCII read as a space. graben's PNGs begin with its own note of
 * their range, or with a chunk of data that is only zlib's header. */
#define PNG "^ PNG {8}IHDR.{21}(tRNS.{10})?(tEXtgraben range |IDATx .{8}IDAT)"
#define GRID "^graben grid 1 "
#define GEOJSON "^[{]\"type\": ?\"FeatureCollection\","
#define OVERLAY "^[{]\"width_m\":"
#define DUNGEONS "^[{]\"dungeons\": "
#define WORKS "^graben works 1 "
#define TILE "tiles/x[0-9]+_y[0-9]+/"
#define ANY "^"

typedef struct {
    const char *name, *opening; /* regular expressions */
    const char *choice;         /* a word of state/choices.mk; * is the name's first group */
    bool is_on_ground;          /* readers combine it with world.grid */
} Kind;

static const Kind KINDS[] = {
    {"world[.]grid", GRID, NULL, false},
    {"surface[.]grid", GRID, NULL, true},
    {"(preview|draft|heightmap|satellite|marks-draft|seeds)[.]png", PNG, NULL, false},
    {"overlay-draft[.]png", PNG, "marks", false},
    {"section-([a-z0-9-]+)[.]png", PNG, "*", false},
    {"views/([a-z0-9-]+)[.]png", PNG, "*", false},
    {"(rivers|lakes|overlay)[.]geojson", GEOJSON, NULL, true},
    {"faults[.]geojson", GEOJSON, "faults", false},
    {"overlay[.]json", OVERLAY, NULL, true},
    {"marks-draft[.]json", OVERLAY, NULL, false},
    {"dungeons[.]json", DUNGEONS, "dungeons", false},
    {"plan[.]json", "^[{]   \"width\": ", NULL, false},
    {"plan[.]txt", "^World   columns ", NULL, false},
    {"stats[.]json", "^[{]   \"bake\": ", NULL, false},
    {"report[.]html", "^<!DOCTYPE html> <html lang='en'><head><meta charset='utf-8'/> ", NULL,
     false},
    {"grids/(classify|uplift|plates|faults|import|pixel-rates|pixel-land|course|first|rain|draft|"
     "draft-relief|fit|solve|smooth|craters|coast|climate|mfd|rivers|hillshade|satellite|rates|"
     "land/(land|islets)-[0-9]+-[0-9]+([.]in)?)[.]grid",
     GRID "|^ *$", NULL, false},
    {"grids/rivers[.]table", "^graben water 1 ", NULL, true},
    {"grids/marks[.]works", WORKS, NULL, false},
    {"grids/(painting|overlay|overlay-jitter)[.]png", PNG, NULL, false},
    {"grids/(marks[.]json|overlay-rivers[.]geojson)", "^[{]", NULL, false},
    {"tiles/(tiles|scattered)[.]txt", "^x[0-9]+_y[0-9]+/", NULL, true},
    {TILE "(tile|eroded)[.]grid", GRID, NULL, false},
    {TILE "(hillshade|satellite|flow|wear|deposit|mark)[.]png", PNG, NULL, false},
    {TILE "ground[.]witness", "^[0-9]+ [0-9]+; ", NULL, false},
    {TILE "finish[.]witness", "^(decal|temperature f32) [0-9a-f]{16} ", NULL, false},
    {TILE "marks[.](cut|works)", WORKS, NULL, false},
    {TILE "caves[.](cut|geojson)", GEOJSON, "volumes", false},
    {TILE "dungeons[.](cut|json)", DUNGEONS, "dungeons", false},
    {TILE "scatter[.]txt", "^graben scatter 1 ", NULL, true},
    {"state/[a-z-]+[.]tool", "^[0-9]+ bytes, changed at ", NULL, false},
    {"state/[a-z-]+[.]([a-z_]+[.]witness|layers)", "^([a-z_]+=[0-9a-f]{16}|absent )", NULL, false},
    {"state/[a-z0-9.-]+[.]command", "^[a-z]+ (@state/|--|')", NULL, false},
    {"state/((held|earlier)/)?[a-z0-9-]+[.]args", "^ *(--|$)", NULL, false},
    {"state/[a-z]+[.]exported", "^[a-z]+/files[.]txt ", NULL, false},
    {"state/((held|earlier)/)?("
     "(accounts|choices|coast|courses|engines|forecast|greyscale|impacts|landmasses|manifest|marks|"
     "painting|pieces|publish|rules|scenes|seeds|steering|studio|surface|terrain|tile|tiles|views|"
     "volumes|walk|water|weather|world)[.]mk|"
     "(planet|legend)[.](source|memo)|products[.]memo|settings[.]txt|lock|memory[.]lock|failures|"
     "settled|(tile|eroded|caves|scatter)[.]switches|(tiles|seeds)[.]listed|walk[.]places|"
     "dungeon[.]entrances|(painting|overlay|jitter|overlay-jitter|drawn-rivers)[.]png|"
     "(legend|marks|zones|splat|scatter|layers)[.]json|"
     "(overlay-rivers|drawn-rivers|tunnels)[.]geojson|(sculpt|protect)-[0-9]+[.]raster|"
     "atlas[.]font|maplibre-gl(-worker)?[.](mjs|css))",
     ANY, NULL, false},
    {"state/(held|earlier)/[a-z-]+[.]tool", "^[0-9]+ bytes, changed at ", NULL, false},
};

typedef struct {
    regex_t names[COUNT_OF(KINDS)], openings[COUNT_OF(KINDS)];
    const char *choices, *ground;
} Migration;

static void compile(regex_t *pattern, const char *text) {
    if (regcomp(pattern, text, REG_EXTENDED) != 0)
        check(memory_exhausted((double)strlen(text)));
}

static bool opens_so(const char *name, const regex_t *pattern) {
    char opening[OPENING_BYTES + 1] = {0};
    const int64_t got = file_opening(name, opening, OPENING_BYTES);
    for (int64_t i = 0; i < got; i++)
        opening[i] = opening[i] < ' ' || opening[i] > '~' ? ' ' : opening[i];
    return got >= 0 && regexec(pattern, opening, 0, NULL, 0) == 0;
}

static bool was_chosen(const Migration *migration, const char *word) {
    return strstr(migration->choices, tool_format(" %s ", word));
}

static bool recognise_file(const Migration *migration, const char *name) {
    for (int i = 0; i < COUNT_OF(KINDS); i++) {
        const Kind *kind = &KINDS[i];
        regmatch_t groups[3];
        if (regexec(&migration->names[i], name, COUNT_OF(groups), groups, 0) != 0)
            continue;
        const char *choice = kind->choice;
        if (choice && *choice == '*')
            choice = tool_format("%.*s", (int)(groups[2].rm_eo - groups[2].rm_so),
                                 name + groups[2].rm_so);
        if ((choice && !was_chosen(migration, choice)) || !opens_so(name, &migration->openings[i]))
            return false;
        ledger_assume(name, kind->is_on_ground ? migration->ground : "");
        return true;
    }
    return false;
}

/* Returns whether anything in it was graben's. */
static bool recognise_folder(const Migration *migration, const char *folder) {
    const List names = list_folder(*folder ? folder : ".", "", "");
    bool has_ours = false;
    for (int64_t i = 0; i < names.count; i++) {
        const char *name = tool_format("%s%s", folder, word_at(&names, i));
        struct stat info;
        if (*word_at(&names, i) == '.' || lstat(name, &info) != 0)
            continue;
        if (S_ISREG(info.st_mode))
            has_ours |= recognise_file(migration, name);
        else if (strstr(" state state/held state/earlier grids grids/land views tiles ",
                        tool_format(" %s ", name)) ||
                 (strcmp(folder, "tiles/") == 0 && starts_with(name, "tiles/x")))
            has_ours |= recognise_folder(migration, tool_format("%s/", name));
    }
    if (has_ours && *folder && strcmp(folder, "state/") != 0)
        ledger_assume(folder, "");
    return has_ours;
}

bool migration_is_needed(void) {
    if (ledger_exists() || access("state/choices.mk", R_OK) != 0 ||
        access("state/world.mk", R_OK) != 0)
        return false;
    return starts_with(text_string(read_file("state/world.mk", MAX_CHOICES_BYTES)),
                       "# The DAG of one world.");
}

void migration_recognise(void) {
    if (!migration_is_needed())
        return;
    Migration *migration = tool_array(1, sizeof *migration);
    char *choices =
        tool_format(" %s ", text_string(read_file("state/choices.mk", MAX_CHOICES_BYTES)));
    for (char *at = choices; (at = strchr(at, '\n'));)
        *at = ' ';
    migration->choices = choices;
    const Digits world = fingerprint_of("world.grid");
    migration->ground = world.text[0] ? tool_format("from world.grid %s\n", world.text) : "";
    for (int i = 0; i < COUNT_OF(KINDS); i++) {
        compile(&migration->names[i], tool_format("^(%s)$", KINDS[i].name));
        compile(&migration->openings[i], KINDS[i].opening);
    }
    recognise_folder(migration, "");
    for (int i = 0; i < COUNT_OF(KINDS); i++) {
        regfree(&migration->names[i]);
        regfree(&migration->openings[i]);
    }
}
