#include "make/problems.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/folder.h"
#include "cli/glossary.h"
#include "cli/json.h"
#include "cli/receipts/ledger.h"
#include "cli/tool.h"

enum { TEXT_BYTES = 4096 };

typedef struct {
    const char *text, *position; /* "EAST,NORTH", or "-" */
    const char *target;          /* of its product, or NULL */
    bool was_printed;
} Standing;

/* The line is "TOOL POSITION TEXT". */
static Standing read_problem(char *line) {
    const char *tool = next_field(&line, ' '), *position = next_field(&line, ' ');
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%s", line);
    glossary_translate(GLOSSARY_FILE, tool, text, sizeof text);
    for (char *at = is_printable_line(text) ? "" : text; *at; at++) /* JSON must be UTF-8 */
        *at = *at < ' ' || *at > '~' ? '?' : *at;
    const bool is_place = strchr(position, ',') && !position[strspn(position, "0123456789.,-")];
    return (Standing){tool_format("%s", text), is_place ? position : "-", NULL, false};
}

/* An export's or a picture's warnings speak of "the window" or "the light", of which there are
 * many. */
static bool needs_naming(const char *name) {
    return ends_with(name, ".written") || (ends_with(name, ".png") && !starts_with(name, "tiles/"));
}

static void gather(List *problems, struct timespec start) {
    const List receipts = ledger_list();
    for (const Receipt *at = receipts.items; at < (Receipt *)receipts.items + receipts.count;
         at++) {
        struct stat info;
        if (!receipt_is_finished(at->text) || !strstr(at->text, "\nproblem ") ||
            stat(receipt_path(".", at->name).text, &info) != 0)
            continue;
        for (char *rest = tool_format("%s", json_lines(at->text, "problem")); *rest;) {
            Standing problem = read_problem(next_field(&rest, '\n'));
            problem.target = tool_format("%s", receipt_target(at->name).text);
            if (needs_naming(at->name))
                problem.text = tool_format("%s: %s", problem.target, problem.text);
            problem.was_printed = !is_later(start, info.st_mtim);
            LIST_PUSH(problems, Standing, problem);
        }
    }
}

/* A stale product's problems are of inputs that have changed since. Its next build says them again
 * if they still hold. A trial, which is no target, has none that stand. */
static List current_targets(const Request *request, const List *problems) {
    List *all = tool_array(2, sizeof *all), *current = all + 1;
    for (const Standing *at = problems->items; at < (Standing *)problems->items + problems->count;
         at++)
        if (at->target && !has_word(all, at->target))
            LIST_PUSH(all, const char *, at->target);
    if (!all->count || dag_is_up_to_date(request, *all))
        return *all;
    for (const char **target = all->items; target < (const char **)all->items + all->count;
         target++)
        if (dag_is_up_to_date(request, (List){.items = target, .count = 1}))
            LIST_PUSH(current, const char *, *target);
    return *current;
}

static int compare_problems(const void *a, const void *b) {
    const Standing *p = a, *q = b;
    const int order = strcmp(p->text, q->text);
    return order ? order : strcmp(p->position, q->position);
}

static List standing_problems(const Request *request, const Sources *sources,
                              struct timespec start) {
    List *all = tool_array(1, sizeof *all);
    for (int64_t i = 0; i < sources->warnings.count; i++)
        LIST_PUSH(all, Standing,
                  read_problem(tool_format("make - %s", word_at(&sources->warnings, i))));
    gather(all, start);
    const List current = current_targets(request, all);
    list_sort(all, sizeof(Standing), compare_problems);
    Standing *items = all->items;
    int64_t kept = 0;
    for (int64_t i = 0; i < all->count; i++)
        if (kept && compare_problems(&items[kept - 1], &items[i]) == 0)
            items[kept - 1].was_printed |= items[i].was_printed;
        else if (!items[i].target || has_word(&current, items[i].target))
            items[kept++] = items[i];
    all->count = kept;
    return *all;
}

const Results *problems_gather(const Request *request, const Sources *sources,
                               struct timespec start, bool repeats) {
    const List problems = standing_problems(request, sources, start);
    Results *results = tool_array(1, sizeof *results);
    for (const Standing *at = problems.items; at < (Standing *)problems.items + problems.count;
         at++) {
        char *north = tool_format("%s", at->position);
        double east_m, north_m;
        if (parse_real(next_field(&north, ','), &east_m) && parse_real(north, &north_m))
            results_place_warning(results, east_m, north_m);
        text_add(&results->warnings, "%s\n", at->text);
        if (repeats && !at->was_printed)
            warn("%s", at->text);
    }
    check(results_status(results));
    return results;
}
