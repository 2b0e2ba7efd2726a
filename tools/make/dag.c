#include "make/dag.h"

#include <string.h>

#include "cli/child.h"
#include "cli/json.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "make/dry_run.h"
#include "make/state.h"

#define WORLD_RULES "-f state/world.mk"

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
    return run_filter(command_line(start, &plain), said);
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

static void split_words(const char *text, List *words) {
    for (char *rest = tool_format("%s", text); *rest;) {
        const char *word = next_field(&rest, rest[strcspn(rest, " \n")]);
        if (*word)
            LIST_PUSH(words, const char *, word);
    }
    check(list_status(words));
}

const char *dag_trace(const Request *request) {
    return json_lines(ask("TRACED=yes " WORLD_RULES, request), "traced");
}

List dag_plan(const Request *request) {
    List *planned = tool_array(1, sizeof *planned);
    const char *flags = has_word(&request->flags, "-B") ? "-B PLANNED=yes " WORLD_RULES
                                                        : "PLANNED=yes " WORLD_RULES;
    split_words(json_lines(ask(flags, request), "planned"), planned);
    return *planned;
}

static const char *list_products(void) {
    static const char *goal = "always";
    const Request request = {.goals = {.items = &goal, .count = 1}};
    return sorted_lines(tool_format("%s%s", ask("-s LISTING=yes " WORLD_RULES, &request),
                                    ask("-s LISTING=yes tiles=TILE -f state/tile.mk", &request)),
                        "");
}

const Products *dag_products(const char *rules) {
    static const char *answer; /* a dry run may have found it */
    static const char *asked;
    if (!asked || strcmp(asked, rules) != 0)
        answer = state_recall(".", "products", asked = rules);
    state_remember("products", rules, answer = answer ? answer : list_products());
    Products *products = tool_array(1, sizeof *products);
    split_words(json_lines(answer, "export"), &products->exports);
    split_words(json_lines(answer, "name"), &products->files);
    for (int64_t i = 0; i < products->files.count; i++) {
        const char *name = word_at(&products->files, i);
        const char *top = tool_format("%.*s", (int)strcspn(name, "/"), name);
        if (!has_word(&products->tops, top))
            LIST_PUSH(&products->tops, const char *, top);
    }
    return products;
}
