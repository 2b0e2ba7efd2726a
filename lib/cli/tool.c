#include "cli/tool.h"

#include <errno.h>
#include <omp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/simd.h"
#include "cli/argfile.h"
#include "cli/cores.h"
#include "cli/output.h"
#include "cli/system.h"
#include "mosaic/mosaic.h"

enum { MAX_OPTIONS = 64, MAX_FILE_DEPTH = 8, MAX_FILES = 256, MAX_FILE_BYTES = 1 << 20 };

static Command command;
static bool wants_help, wants_version;

/* The tool's own options, then the common ones. */
static Option options[MAX_OPTIONS + 1];
static bool given[MAX_OPTIONS];

static const struct {
    unsigned needs;
    Option option;
} common[] = {
    {TOOL_READS,
     {"in", OPTION_PATHS(&command.inputs, "FILE"), "read this file instead of standard input"}},
    {TOOL_READS,
     {"take", OPTION_PATHS(&command.takes, "LAYER,...=FILE"),
      "read those of these layers that the file has, and no others"}},
    {TOOL_WRITES,
     {"out", OPTION_PATH(&command.out, "FILE"),
      "write this file, whole or not at all, instead of standard output"}},
    {TOOL_FORWARDS,
     {"made-only", OPTION_FLAG(&command.made_only), "write only the layers that this pass makes"}},
    {0,
     {"threads", OPTION_INTEGER(&command.threads, 1, 256),
      "threads to use, by default one for each core that is allowed"}},
    {0, {"quiet", OPTION_FLAG(&command.quiet), "print only warnings and errors"}},
    {0, {"version", OPTION_FLAG(&wants_version), "print the version"}},
    {0, {"help", OPTION_FLAG(&wants_help), "print this"}},
};

void *tool_array(int64_t count, size_t size) {
    void *array = pool_take(&command.pool, count, size);
    check(pool_status(&command.pool));
    return array;
}

/* Most texts are short, and are formatted once. Measuring one without a buffer is slower still. */
char *tool_format(const char *format, ...) {
    char brief[1 << 13];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    char *text = tool_array(length + 1, 1);
    if (length >= 0 && (size_t)length < sizeof brief)
        return memcpy(text, brief, (size_t)length);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static const Option *find_option(const char *name) {
    const Option *nearest = options;
    int least = INT32_MAX;
    for (const Option *option = options; option->name; option++) {
        if (strcmp(option->name, name) == 0)
            return option;
        /* Leaving off a flag's unit is the likeliest slip. */
        const bool is_start = strlen(name) > 2 && strncmp(option->name, name, strlen(name)) == 0;
        const int distance = is_start ? 0 : edit_distance(name, option->name);
        if (distance < least) {
            least = distance;
            nearest = option;
        }
    }
    die("unknown flag --%s; the nearest is --%s (--help lists them all)", name, nearest->name);
}

/* Returns how many words it took. */
static int parse_flag(const char *word, const char *next) {
    const char *equals = strchr(word, '=');
    const Option *option = find_option(tool_format("%.*s", (int)strcspn(word + 2, "="), word + 2));
    const bool takes_value = option->value.kind != TAKES_NOTHING;
    if (equals && !takes_value)
        die("--%s takes no value", option->name);
    if (!equals && takes_value && (!next || strncmp(next, "--", 2) == 0))
        die("--%s needs a value: %s", option->name, option->value.shape);
    check(option_set(option, equals ? equals + 1 : next));
    given[option - options] = true;
    return takes_value && !equals ? 2 : 1;
}

static void parse_file(const char *path) {
    static int depth, files;
    if (++depth > MAX_FILE_DEPTH || ++files > MAX_FILES)
        die("@%s: flag files are limited to %d, nested %d deep", path, MAX_FILES, MAX_FILE_DEPTH);
    tool_parse_text(read_text_file(path, MAX_FILE_BYTES), path);
    depth--;
}

/* No layer's name and no expression looks like a grid file or a shell's <(...). */
static bool is_input(const char *word) {
    const char *dot = strrchr(word, '.');
    const bool names_a_grid = (dot && strcmp(dot, ".grid") == 0) || strncmp(word, "/dev/", 5) == 0;
    return !command.tool->operands ||
           ((command.tool->traits & (TOOL_READS | TOOL_OWN_GRIDS)) == TOOL_READS && names_a_grid);
}

static void parse_words(const char *const *words, int64_t count) {
    bool flags_ended = false;
    for (int64_t i = 0; i < count;) {
        const char *word = words[i];
        if (!flags_ended && strncmp(word, "--", 2) == 0 && word[2]) {
            i += parse_flag(word, i + 1 < count ? words[i + 1] : NULL);
            continue;
        }
        i++;
        if (flags_ended || !word[0] || !word[1] || !strchr("-@", word[0]))
            LIST_PUSH(is_input(word) ? &command.inputs : &command.operands, const char *, word);
        else if (word[0] == '@')
            parse_file(word + 1);
        else if (strcmp(word, "-h") == 0)
            wants_help = true;
        else if (word[1] == '-')
            flags_ended = true;
        else
            die("flags start with two dashes: try --%s", find_option(word + 1)->name);
    }
}

void tool_parse_text(const char *text, const char *source) {
    List words = {0};
    check_in(source, argfile_split(tool_format("%s", text), &words));
    parse_words(words.items, words.count);
    list_free(&words);
}

static _Noreturn void finish_printing(void) {
    if (fflush(stdout) != 0)
        die("stdout: %s", strerror(errno));
    exit(0);
}

static void print_help(const Tool *tool) {
    printf("graben %s: %s\n\nusage: graben %s [FLAG...] [@FILE] %s\n\n", tool->name, tool->summary,
           tool->name, tool->operands ? tool->operands : "[INPUT...]");
    options_print(options, false);
    printf("\nThe manual page is graben-%s(1).\n", tool->name);
}

/* A list or a text with a piece missing must never reach an output. Only the first thread to fail
 * speaks, and the others wait here for the exit. */
static void end_for_memory(Status cause) {
#pragma omp critical(memory_failure)
    check(cause);
}

Command *tool_start(int argc, char **argv, const Tool *tool) {
    command.tool = tool;
    messages_start(tool->name, false);
    system_start(argv[0]);
    output_guard();
    list_on_refusal(end_for_memory);
    mosaic_on_damage(blame);
    int count = 0;
    for (const Option *option = tool->options; option->name; option++)
        options[count++] = *option;
    for (int i = 0; i < COUNT_OF(common); i++)
        if ((tool->traits & common[i].needs) == common[i].needs &&
            !(tool->traits & TOOL_NO_TAKE && common[i].option.value.variable == &command.takes))
            options[count++] = common[i].option;

    if (argc == 2 && strcmp(argv[1], "--help=mdoc") == 0) {
        options_print(tool->options, true);
        finish_printing();
    }
    if (argc == 2 && strcmp(argv[1], "--help=json") == 0) {
        Json json = {.text = tool_array(1, sizeof(Text))};
        json_object(&json, NULL);
        options_add_schemas(&json, tool->options);
        json_finish(&json);
        fputs(text_string(json.text), stdout);
        finish_printing();
    }
    if (argc == 2 && strcmp(argv[1], "--help=words") == 0) {
        options_print_words(options);
        finish_printing();
    }
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        wants_help |= strcmp(argv[i], "--help") == 0; /* before any default is overwritten */
    if (!wants_help)
        parse_words((const char *const *)argv + 1, argc - 1);
    if (wants_help)
        print_help(tool);
    else if (wants_version)
        printf("graben %s\n", GRABEN_VERSION);
    if (wants_help || wants_version)
        finish_printing();

    check(list_status(&command.operands));
    check(list_status(&command.inputs));
    if (!simd_setting_is_valid())
        die("GRABEN_SIMD must be scalar, avx2 or avx512, not \"%s\"", getenv("GRABEN_SIMD"));
    if (command.threads)
        omp_set_num_threads((int)command.threads);
    else if (!getenv("OMP_NUM_THREADS"))
        cores_adapt();
    messages_start(tool->name, command.quiet);
    return &command;
}

bool tool_given(const char *name) {
    return given[find_option(name) - options];
}

void tool_require(const char *name) {
    const Option *option = find_option(name);
    if (!tool_given(name))
        die("--%s %s is needed: %s", name, option->value.shape, option->help);
}
