/* make: snapshots a world's inputs, and runs GNU Make on whatever that leaves stale. */
#include <errno.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/json.h"
#include "cli/state.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "formats/picture.h"

enum { MAX_FRAGMENT_BYTES = 1 << 20 };

static const char *world = ".";
static List stand_ins;

static const Option options[] = {
    {"directory", OPTION_PATH(&world, "WORLD"), "the world folder; -C is short for it"},
    {"instead", OPTION_PATHS(&stand_ins, "NAME=FILE"),
     "read FILE in place of the world's file NAME; may be repeated"},
    {0},
};

static const Tool tool = {"make", "build whatever is stale in a world",
                          "[-C WORLD] [OUT=DIR] [-n|-q|-B|-k|-s|-jN] [TARGET...]", 0, options};

typedef struct {
    const char *snapshot, *path;
    const Text *content;
} Input;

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

static const char *input_path(const char *name) {
    for (int64_t i = 0; i < stand_ins.count; i++) {
        const char *pair = word_at(&stand_ins, i), *equals = strrchr(pair, '=');
        if (!equals || equals == pair || !equals[1])
            die("--instead takes NAME=FILE, as in legend.json=trial.json, not \"%s\"", pair);
        if (strcmp(tool_format("%.*s", (int)(equals - pair), pair), name) == 0)
            return equals + 1;
    }
    return in_world(name);
}

/* Each line of "input" is a snapshot's name in state/, and then the author's name for the file. */
static Input *read_inputs(const char *planet) {
    char *rest = tool_format("%s", json_lines(planet, "input"));
    Input *inputs = tool_array((int64_t)strlen(rest) + 1, sizeof *inputs);
    for (Input *input = inputs; *rest; input++) {
        char *path = next_field(&rest, '\n');
        input->snapshot = next_field(&path, ' ');
        input->path = input_path(path);
        input->content = read_file(input->path, PICTURE_MAX_FILE_BYTES);
        if (strstr(input->snapshot, ".png"))
            check_in(input->path, picture_check_signature(input->content));
    }
    return inputs;
}

static void save_lines(const char *name, const char *tag, const char *planet, const char *legend) {
    state_save_text(name,
                    tool_format("%s\n%s\n", json_lines(planet, tag), json_lines(legend, tag)));
}

static void save_pipelines(void) {
    const List fragments = list_folder(shared_file("."), "", ".mk");
    for (int64_t i = 0; i < fragments.count; i++) {
        const Text *text = read_file(shared_file(word_at(&fragments, i)), MAX_FRAGMENT_BYTES);
        state_save(word_at(&fragments, i), text->items, text->count);
    }
    const List programs = list_folder(program_folder(), "graben-", "");
    for (int64_t i = 0; i < programs.count; i++) {
        const char *name = word_at(&programs, i);
        if (!strchr(name, '.'))
            state_save_stamp(tool_format("%s.tool", name + strlen("graben-")),
                             tool_format("%s/%s", program_folder(), name));
    }
}

/* Every input is read and checked before anything is written. */
static void prepare(void) {
    const char *planet_path = input_path("planet.json");
    if (access(planet_path, F_OK) != 0)
        die("%s: %s; name a world folder with -C, or start one with graben init", planet_path,
            strerror(errno));
    const char *planet = json_flatten("planet.jq", planet_path), *legend = "";
    const char *legend_path = input_path(json_lines(planet, "legend"));
    if (*json_lines(planet, "legend"))
        legend = json_flatten("legend.jq", legend_path);
    const Input *inputs = read_inputs(planet);
    out = out ? out : in_world("out");
    state_refuse_input(out, legend_path);
    for (const Input *input = inputs; input->path; input++)
        state_refuse_input(out, input->path);

    state_open(out);
    for (const Input *input = inputs; input->path; input++)
        state_save(input->snapshot, input->content->items, input->content->count);
    for (char *rest = tool_format("%s", json_lines(planet, "passes")); *rest;) {
        const char *name = next_field(&rest, rest[strcspn(rest, " \n")]);
        save_lines(tool_format("%s.args", name), name, planet, legend);
    }
    save_lines("choices.mk", "make", planet, legend);
    save_pipelines();
    json_warn(planet, planet_path);
    json_warn(legend, legend_path);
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
    LIST_PUSH(&for_make, const char *, tool_format("CORES=%d", omp_get_max_threads()));
    LIST_PUSH(&for_make, const char *, NULL);
    check(list_status(&for_make));
    if (command->threads)
        setenv("OMP_NUM_THREADS", tool_format("%lld", (long long)command->threads), 1);
    setenv("GRABEN", tool_format("%s/graben", program_folder()), 1);
    prepare();
    execvp("make", for_make.items);
    die("cannot run make: %s; is GNU Make installed?", strerror(errno));
}
