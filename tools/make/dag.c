#include "make/dag.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/child.h"
#include "cli/json.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "make/dry_run.h"
#include "make/state.h"

#define WORLD_RULES "-f state/world.mk"
#define PLANNED ".graben-planned"

enum { MAX_GOAL_DEPTH = 8, MAX_PLAN_BYTES = 1 << 28 };

static void add_words(List *to, const List *words) {
    for (int64_t i = 0; i < words->count; i++)
        LIST_PUSH(to, const char *, word_at(words, i));
}

/* `start` has spaces between its words. */
static const char *const *command_line(const char *start, const Request *request) {
    List *line = tool_array(1, sizeof *line);
    for (char *rest = tool_format("%s --no-print-directory", start); *rest;)
        LIST_PUSH(line, const char *, next_field(&rest, ' '));
    add_words(line, &request->flags);
    add_words(line, &request->variables);
    add_words(line, &request->goals);
    LIST_PUSH(line, const char *, NULL);
    check(list_status(line));
    return line->items;
}

int dag_run(const Request *request) {
    const int status = child_run(command_line("make " WORLD_RULES, request), NULL);
    dry_run_leave();
    child_heed_signal();
    return status > EXIT_TROUBLE ? EXIT_TROUBLE : status;
}

/* The request's flags are left out. */
static int run_plainly(const char *flags, const Request *request, Text *said) {
    const Request plain = {.variables = request->variables, .goals = request->goals};
    const char *start = tool_format("env LC_ALL=C MAKEFLAGS= make %s", flags);
    return run_filter(command_line(start, &plain), "", said);
}

static const char *ask(const char *flags, const Request *request) {
    Text *said = tool_array(1, sizeof *said);
    const int status = run_plainly(tool_format("-n %s", flags), request, said);
    const char *text = text_string(said), *error = strstr(text, "*** ");
    if (status != 0) {
        error = error ? error + strlen("*** ") : text;
        die("%.*s", (int)strcspn(error, "\n"), error);
    }
    return text;
}

bool dag_is_up_to_date(const Request *request, List goals) {
    const Request other = {.variables = request->variables, .goals = goals};
    return run_plainly("-q " WORLD_RULES, &other, tool_array(1, sizeof(Text))) == 0;
}

const char *dag_trace(const Request *request) {
    return ask("--trace " WORLD_RULES, request);
}

static void split_words(const char *text, List *words) {
    for (char *rest = tool_format("%s", text); *rest;) {
        const char *word = next_field(&rest, rest[strcspn(rest, " \n")]);
        if (*word)
            LIST_PUSH(words, const char *, word);
    }
    check(list_status(words));
}

List dag_plan(const Request *request) {
    ask(tool_format("%sPLANNED=" PLANNED " " WORLD_RULES,
                    has_word(&request->flags, "-B") ? "-B " : ""),
        request);
    List *planned = tool_array(1, sizeof *planned);
    if (access(PLANNED, F_OK) == 0)
        split_words(read_text_file(PLANNED, MAX_PLAN_BYTES), planned);
    return *planned;
}

typedef struct {
    const char *name, *needs;
    bool is_phony;
} Target;

/* In Make's data base a target is a line "NAME: PREREQUISITES", and comments on it follow. */
static List list_targets(const char *rules) {
    Request *request = tool_array(1, sizeof *request);
    LIST_PUSH(&request->goals, const char *, "always");
    const char *files =
        strstr(ask(tool_format("-p LISTING=yes %s", rules), request), "\n# Files\n");
    if (!files)
        die("make -p lists no files; graben needs GNU Make 4.2 or later");
    List *targets = tool_array(1, sizeof *targets);
    for (char *rest = tool_format("%s", files); *rest;) {
        char *line = next_field(&rest, '\n');
        if (targets->count && starts_with(line, "#  Phony target"))
            ((Target *)targets->items)[targets->count - 1].is_phony = true;
        else if (!strchr("#\t", *line) && line[strcspn(line, ": ")] == ':' && !strchr(line, '=')) {
            const char *name = next_field(&line, ':');
            LIST_PUSH(targets, Target, (Target){name, line, false});
        }
    }
    check(list_status(targets));
    return *targets;
}

static void add_files_of(const List *targets, const char *goal, const char *name, int depth,
                         Text *answer) {
    const Target *target = targets->items, *end = target + targets->count;
    while (target < end && strcmp(target->name, name) != 0)
        target++;
    if (target < end && !target->is_phony)
        text_add(answer, "file %s=%s\n", goal, name);
    else if (target < end && depth < MAX_GOAL_DEPTH)
        for (char *rest = tool_format("%s", target->needs); *rest;)
            add_files_of(targets, goal, next_field(&rest, ' '), depth + 1, answer);
}

static void add_names(const List *targets, Text *answer) {
    for (const Target *at = targets->items; at < (Target *)targets->items + targets->count; at++)
        if (!at->is_phony && *at->name != '.')
            text_add(answer, "name %s\n", at->name);
}

static const char *describe_targets(void) {
    const List targets = list_targets(WORLD_RULES);
    const List of_a_tile = list_targets("tiles=TILE -f state/tile.mk");
    List *tops = tool_array(1, sizeof *tops);
    Text *answer = tool_array(1, sizeof *answer);
    add_names(&targets, answer);
    add_names(&of_a_tile, answer);
    for (int64_t i = 0; i < targets.count; i++) {
        const Target *target = (const Target *)targets.items + i;
        const char *top = tool_format("%.*s", (int)strcspn(target->name, "/"), target->name);
        if (target->is_phony) {
            text_add(answer, "goal %s\n", target->name);
            add_files_of(&targets, target->name, target->name, 0, answer);
        } else if (*top && *top != '.' && !has_word(tops, top)) {
            LIST_PUSH(tops, const char *, top);
            text_add(answer, "top %s\n", top);
        }
    }
    check(list_status(answer));
    return sorted_lines(text_string(answer), ""); /* Make has an order of its own */
}

const Products *dag_products(const char *rules) {
    static const char *answer; /* a rehearsal may have found it */
    static const char *asked;
    if (!asked || strcmp(asked, rules) != 0)
        answer = state_recall(".", "products", asked = rules);
    state_remember("products", rules, answer = answer ? answer : describe_targets());
    Products *products = tool_array(1, sizeof *products);
    split_words(json_lines(answer, "top"), &products->tops);
    split_words(json_lines(answer, "goal"), &products->goals);
    split_words(json_lines(answer, "name"), &products->files);
    return products;
}
