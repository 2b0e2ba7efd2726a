#include "publish/changes.h"

#include <string.h>
#include <unistd.h>

#include "cli/jq.h"
#include "cli/line_diff.h"
#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "publish/release.h"

static const char DIFFERENCE[] = RELEASE_DRAFT "/.difference.png";

enum { MAX_WORDS = 16, MAX_SETTINGS_BYTES = 1 << 26, SHOWN_FILES = 40 };

static int try_tool(const char *const *words, Text *said) {
    const char *argv[MAX_WORDS] = {tool_format("%s/graben", program_folder())};
    for (int i = 0; words[i]; i++)
        argv[i + 1] = words[i];
    return run_filter(argv, said);
}

int run_tool(const char *const *words, Text *said) {
    const int64_t start = said->count;
    const int status = try_tool(words, said);
    const char *cause = text_string(said) + start;
    if (status != 0 && status != EXIT_DIFFERENT)
        die("%s failed: %.*s", words[0], (int)strcspn(cause, "\n"), cause);
    return status;
}

static bool exists(const char *path) {
    return access(path, R_OK) == 0;
}

static void add_files(Text *text, const char *heading, const List *names) {
    if (names->count)
        text_add(text, "\n%s\n", heading);
    for (int64_t i = 0; i < names->count && i < SHOWN_FILES; i++)
        text_add(text, "  %s\n", word_at(names, i));
    if (names->count > SHOWN_FILES)
        text_add(text, "  and %lld more\n", (long long)(names->count - SHOWN_FILES));
}

static void add_settings(Text *text) {
    const char *before = RELEASE_LINK "/" CHANGES_SETTINGS,
               *after = RELEASE_DRAFT "/" CHANGES_SETTINGS;
    if (!exists(before) || !exists(after))
        return;
    text_add(text, "\nInputs\n");
    if (!add_changed_lines(text, read_text_file(before, MAX_SETTINGS_BYTES),
                           read_text_file(after, MAX_SETTINGS_BYTES)))
        text_add(text, "  the same\n");
}

/* The last release may be damaged or of another size, and neither may hold up the new one. So
 * diff's refusals are reported, and its picture is left out. */
static void add_ground(Text *text) {
    const char *before = RELEASE_LINK "/world.grid", *after = RELEASE_DRAFT "/world.grid";
    if (!exists(before) || !exists(after))
        return;
    Text *said = tool_array(2, sizeof *said);
    const int status = try_tool((const char *[]){"diff", before, after, NULL}, said);
    text_add(text, "\nGround\n%s", status == 0 ? "  the same\n" : "");
    for (char *rest = tool_format("%s", text_string(said)); status != 0 && *rest;)
        text_add(text, "  %s\n", next_field(&rest, '\n'));
    const char *const draw[] = {"diff",   before,      after,      "--layer",
                                "height", "--picture", DIFFERENCE, NULL};
    if (status == EXIT_DIFFERENT && try_tool(draw, said + 1) != EXIT_DIFFERENT)
        unlink(DIFFERENCE);
}

List changes_read_problems(void) {
    static const char stats[] = RELEASE_DRAFT "/stats.json";
    List *problems = tool_array(1, sizeof *problems);
    const char *text = exists(stats) ? read_text_file(stats, MAX_SETTINGS_BYTES) : "";
    for (char *rest = jq_lines((Jq){.program = ".problems[]?.text"}, text, "stats.json"); *rest;)
        LIST_PUSH(problems, const char *, next_field(&rest, '\n'));
    return *problems;
}

static void draw_picture(bool has_before) {
    const char *words[MAX_WORDS] = {"contact", "--out", RELEASE_DRAFT "/" CHANGES_PICTURE,
                                    "now=" RELEASE_DRAFT "/preview.png"};
    Text *said = tool_array(1, sizeof *said);
    int count = 4;
    if (has_before && exists(RELEASE_LINK "/preview.png"))
        words[count++] = "before=" RELEASE_LINK "/preview.png";
    if (exists(DIFFERENCE))
        words[count++] = tool_format("red rose, blue sank=%s", DIFFERENCE);
    if (try_tool(words, said) != 0) {
        words[4] = NULL;
        run_tool(words, said);
    }
}

const Text *changes_write(const Changes *changes) {
    Text *text = tool_array(1, sizeof *text);
    if (changes->before) {
        text_add(text, "%s replaces %s.\n", release_next_folder(), changes->before);
        add_settings(text);
        add_ground(text);
    } else {
        text_add(text, "%s is the first release.\n", release_next_folder());
    }
    for (int64_t i = 0; i < changes->problems.count; i++)
        text_add(text, "%s  %s\n", i ? "" : "\nProblems\n", word_at(&changes->problems, i));
    add_files(text, "Changed files", &changes->changed);
    add_files(text, "New files", &changes->added);
    add_files(text, "Files that are gone", &changes->removed);
    if (exists(RELEASE_DRAFT "/preview.png"))
        draw_picture(changes->before);
    unlink(DIFFERENCE);
    output_text(RELEASE_DRAFT "/" CHANGES_TEXT, text);
    return text;
}
