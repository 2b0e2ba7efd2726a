/* make: snapshots a world's inputs, and runs GNU Make on whatever that leaves stale. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/json.h"
#include "cli/state.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "formats/picture.h"

enum { MAX_FRAGMENT_BYTES = 1 << 20 };

static const char *world = ".";

static const Option options[] = {
    {"directory", OPTION_PATH(&world, "WORLD"), "the world folder; -C is short for it"},
    {0},
};

static const Tool tool = {"make", "build whatever is stale in a world",
                          "[-C WORLD] [OUT=DIR] [-n|-q|-B|-k|-s|-jN] [TARGET...]", 0, options};

static const char *const FRAGMENTS[] = {"world.mk", "rules.mk", "terrain.mk", "pictures.mk"};
static const char *const FLAG_FILES[] = {"import", "resample", "classify",  "uplift",
                                         "solve",  "mfd",      "hillshade", "heightmap"};
static const char *const TOOLS[] = {"import", "resample", "calc",      "classify", "uplift",
                                    "solve",  "mfd",      "hillshade", "pick",     "export"};

static List for_make;
static const char *out;

/* Takes out the words that belong to Make's syntax, and returns how many are left. */
static int sort_arguments(int argc, char **argv) {
    static const char *const long_flags[] = {"--dry-run",    "--question", "--always-make",
                                             "--keep-going", "--silent",   "--jobs",
                                             "--trace"};
    int left = 1;
    for (int i = 1; i < argc; i++) {
        bool is_makes = argv[i][0] == '-' && argv[i][1] != '-' && strcmp(argv[i], "-h") != 0;
        for (int flag = 0; flag < COUNT_OF(long_flags); flag++)
            is_makes |= strncmp(argv[i], long_flags[flag], strlen(long_flags[flag])) == 0;
        if (strcmp(argv[i], "-C") == 0)
            argv[left++] = "--directory";
        else if (strncmp(argv[i], "-C", 2) == 0)
            argv[left++] = tool_format("--directory=%s", argv[i] + 2);
        else if (is_makes)
            LIST_PUSH(&for_make, const char *, argv[i]);
        else
            argv[left++] = argv[i];
    }
    return left;
}

static const char *in_world(const char *name) {
    return *name == '/' ? name : tool_format("%s/%s", world, name);
}

static void save_pipelines(const char *source) {
    const char *all = "";
    for (int i = 0; i <= COUNT_OF(FRAGMENTS); i++) {
        const bool is_source = i == COUNT_OF(FRAGMENTS);
        const Text *text =
            read_file(shared_file(is_source ? tool_format("%s.mk", source) : FRAGMENTS[i]),
                      MAX_FRAGMENT_BYTES);
        state_save(is_source ? "source.mk" : FRAGMENTS[i], text->items, text->count);
        all = tool_format("%s%s", all, text_string(text));
    }
    state_save_text("pipelines.stamp", all);
    for (int i = 0; i < COUNT_OF(TOOLS); i++)
        state_save_stamp(tool_format("%s.tool", TOOLS[i]),
                         tool_format("%s/graben-%s", program_folder(), TOOLS[i]));
}

/* Every input is read and checked before anything is written. */
static void prepare(void) {
    const char *planet_path = in_world("planet.json");
    if (access(planet_path, F_OK) != 0)
        die("%s: %s; name a world folder with -C, or start one with graben init", planet_path,
            strerror(errno));
    const char *planet = json_flatten("planet.jq", planet_path), *legend = "";
    const char *legend_path = in_world(json_lines(planet, "legend"));
    if (*json_lines(planet, "legend"))
        legend = json_flatten("legend.jq", legend_path);
    const char *painting_path = in_world(json_lines(planet, "painting"));
    const Text *painting = read_file(painting_path, PICTURE_MAX_FILE_BYTES);
    check_in(painting_path, picture_check_signature(painting));

    state_open(out ? out : in_world("out"), (const char *[]){painting_path, legend_path, NULL});
    state_save("painting.png", painting->items, painting->count);
    for (int i = 0; i < COUNT_OF(FLAG_FILES); i++)
        state_save_text(tool_format("%s.args", FLAG_FILES[i]),
                        tool_format("%s\n%s\n", json_lines(planet, FLAG_FILES[i]),
                                    json_lines(legend, FLAG_FILES[i])));
    if (state_save_text("warnings", tool_format("%s\n%s\n", json_lines(planet, "warn"),
                                                json_lines(legend, "warn")))) {
        json_warn(planet, planet_path);
        json_warn(legend, legend_path);
    }
    save_pipelines(json_lines(planet, "source"));
}

int main(int argc, char **argv) {
    static const char *const start[] = {"make", "--no-print-directory", "-f", "state/world.mk"};
    for (int i = 0; i < COUNT_OF(start); i++)
        LIST_PUSH(&for_make, const char *, start[i]);
    const Command *command = tool_start(sort_arguments(argc, argv), argv, &tool);
    for (int64_t i = 0; i < command->operands.count; i++) {
        const char *word = word_at(&command->operands, i);
        if (strncmp(word, "OUT=", 4) == 0)
            out = word[4] ? word + 4 : NULL;
        else
            LIST_PUSH(&for_make, const char *, word);
    }
    if (command->quiet) {
        LIST_PUSH(&for_make, const char *, "-s");
        LIST_PUSH(&for_make, const char *, "QUIET=--quiet");
    }
    LIST_PUSH(&for_make, const char *, NULL);
    check(list_status(&for_make));
    if (command->threads)
        setenv("OMP_NUM_THREADS", tool_format("%lld", (long long)command->threads), 1);
    setenv("GRABEN", tool_format("%s/graben", program_folder()), 1);
    prepare();
    execvp("make", for_make.items);
    die("cannot run make: %s; is GNU Make installed?", strerror(errno));
}
