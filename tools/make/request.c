#include "make/request.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SEEDS = 256, MAX_SEED_DIGITS = 15 };

static const char DIGITS[] = "0123456789";

void request_set(Request *request, const char *name, const char *value) {
    LIST_PUSH(&request->variables, const char *, tool_format("%s=%s", name, value));
    check(list_status(&request->variables));
}

const Request *request_for(const Request *request, const char *goal) {
    Request *other = tool_array(1, sizeof *other);
    other->variables = request->variables;
    for (int64_t i = 0; i < request->flags.count; i++)
        if (strcmp(word_at(&request->flags, i), "-B") != 0)
            LIST_PUSH(&other->flags, const char *, word_at(&request->flags, i));
    /* Make then does not say that it was up to date. */
    LIST_PUSH(&other->flags, const char *, "--eval=.SILENT:");
    LIST_PUSH(&other->goals, const char *, goal);
    check(list_status(&other->flags));
    check(list_status(&other->goals));
    return other;
}

const Request *request_renamed(const Request *request, const char *goal, const char *other) {
    Request *renamed = tool_array(1, sizeof *renamed);
    *renamed = (Request){.flags = request->flags, .variables = request->variables};
    for (int64_t i = 0; i < request->goals.count; i++)
        LIST_PUSH(&renamed->goals, const char *,
                  strcmp(word_at(&request->goals, i), goal) ? word_at(&request->goals, i) : other);
    return renamed;
}

static void add_flag(Orders *orders, const char *flag) {
    LIST_PUSH(&orders->make.flags, const char *, flag);
    orders->is_dry |= strcmp(flag, "-n") == 0 || strcmp(flag, "-q") == 0;
}

/* Returns whether the word was Make's. */
static bool take_long_flag(Orders *orders, const char *word) {
    static const char *const flags[][2] = {
        {"--dry-run", "-n"}, {"--question", "-q"},   {"--always-make", "-B"}, {"--silent", "-s"},
        {"--jobs", "-j"},    {"--keep-going", "-k"}, {"--trace", "--trace"}};
    const int64_t before = orders->make.flags.count;
    if (starts_with(word, "--jobs="))
        add_flag(orders, tool_format("-j%s", word + strlen("--jobs=")));
    for (int i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(word, flags[i][0]) == 0)
            add_flag(orders, flags[i][1]);
    return orders->make.flags.count > before;
}

static void take_letters(Orders *orders, const char *letters) {
    for (; *letters && *letters != 'j'; letters++) {
        if (!strchr("Bknqs", *letters))
            die("unknown flag -%c; of Make's flags, -B, -j, -k, -n, -q and -s are taken", *letters);
        add_flag(orders, tool_format("-%c", *letters));
    }
    if (*letters)
        add_flag(orders, tool_format("-%s", letters));
}

/* Takes out Make's flags, and returns how many words are left. */
static int take_flags(Orders *orders, int argc, char **argv) {
    int left = 1;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        const bool is_jobs = strcmp(word, "-j") == 0 || strcmp(word, "--jobs") == 0;
        if (is_jobs && i + 1 < argc && strspn(argv[i + 1], DIGITS))
            add_flag(orders, tool_format("-j%s", argv[++i]));
        else if (starts_with(word, "-C"))
            argv[left++] = tool_format(word[2] ? "--directory=%s" : "--directory%s", word + 2);
        else if (word[0] == '-' && word[1] != '-' && strcmp(word, "-h") != 0)
            take_letters(orders, word + 1);
        else if (!take_long_flag(orders, word))
            argv[left++] = word;
    }
    return left;
}

/* Each seed names a folder and reaches a shell, so it is digits alone. */
static int take_seeds(Request *request, const char *text) {
    List *seeds = tool_array(1, sizeof *seeds);
    const char *words = "";
    for (char *rest = tool_format("%s", text ? text : ""); *rest;) {
        const char *seed = next_field(&rest, rest[strcspn(rest, " ,\t\r\n")]);
        if (seed[strspn(seed, DIGITS)] || strlen(seed) > MAX_SEED_DIGITS)
            die("SEEDS has \"%s\", which is not a whole number of up to %d digits", seed,
                MAX_SEED_DIGITS);
        while (seed[0] == '0' && seed[1])
            seed++;
        if (!*seed || has_word(seeds, seed))
            continue;
        if (seeds->count == MAX_SEEDS)
            die("SEEDS has more than the limit of %d", MAX_SEEDS);
        LIST_PUSH(seeds, const char *, seed);
        words = tool_format("%s %s", words, seed);
    }
    check(list_status(seeds));
    if (!seeds->count)
        die("name the seeds to bake, as in: seeds SEEDS=\"1 2 3\"");
    request_set(request, "seeds", words + 1);
    return (int)seeds->count;
}

Orders *orders_read(int argc, char **argv, const Tool *tool) {
    messages_start(tool->name, false);
    Orders *orders = tool_array(1, sizeof *orders);
    Request *make = &orders->make;
    orders->command = tool_start(take_flags(orders, argc, argv), argv, tool);
    const char *run = getenv("RUN"), *seeds = getenv("SEEDS"), *inherited = getenv("MAKEFLAGS");
    for (int64_t i = 0; i < orders->command->operands.count; i++) {
        const char *word = word_at(&orders->command->operands, i), *equals = strchr(word, '=');
        if (starts_with(word, "OUT="))
            orders->out = equals[1] ? equals + 1 : NULL;
        else if (starts_with(word, "RUN="))
            run = equals + 1;
        else if (starts_with(word, "SEEDS="))
            seeds = equals + 1;
        else if (strcmp(word, "why") == 0)
            orders->asks_why = orders->is_dry = true;
        else
            LIST_PUSH(equals ? &make->variables : &make->goals, const char *, word);
    }
    /* A Make that runs this one puts its own one-letter flags first. */
    orders->is_dry |= inherited && strcspn(inherited, "nq") < strcspn(inherited, " -=");
    orders->is_remote = run && run[strspn(run, " ")];
    request_set(make, "RUN", orders->is_remote ? run : "");
    if (has_word(&make->goals, "seeds"))
        orders->seeds = take_seeds(make, seeds);
    if (orders->asks_why && !make->goals.count)
        LIST_PUSH(&make->goals, const char *, "publishable");
    if (orders->command->quiet) {
        add_flag(orders, "-s");
        request_set(make, "QUIET", "--quiet");
    }
    check(list_status(&make->flags));
    check(list_status(&make->goals));
    return orders;
}
