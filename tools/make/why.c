#include "make/why.h"

#include <search.h>
#include <string.h>
#include <unistd.h>

#include "cli/export/bundle.h"
#include "cli/line_diff.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "make/state.h"

enum { MAX_FLAG_BYTES = 1 << 26, SHOWN_FILES = 60, LINE_WIDTH = 96 };

static const char UNBUILT[] = "Not built yet, or removed:\n";

/* Cuts a flag file's text at its divider, and returns the legend's part. */
static const char *cut_off_legend(char *flags) {
    char *divider = strstr(flags, SOURCES_DIVIDER);
    if (divider)
        *divider++ = 0;
    return divider ? divider : "";
}

static const char *describe_flags(const Sources *sources, const char *name) {
    const char *earlier = state_earlier(name);
    const char *pass = tool_format("%.*s", (int)strcspn(name, "."), name);
    char *before = tool_format("%s", earlier ? earlier : "");
    char *after = tool_format("%s", read_text_file(tool_format("state/%s", name), MAX_FLAG_BYTES));
    const Source *legend = sources_find(sources, SOURCES_LEGEND);
    const char *const parts[][3] = {
        {"planet.json", before, after},
        {legend ? legend->name : "the legend", cut_off_legend(before), cut_off_legend(after)}};
    Text *text = tool_array(1, sizeof *text);
    for (int i = 0; earlier && i < COUNT_OF(parts); i++) {
        Text *lines = tool_array(1, sizeof *lines);
        if (add_changed_lines(lines, parts[i][1], parts[i][2]))
            text_add(text, "%s changed the flags of %s:\n%s", parts[i][0], pass,
                     text_string(lines));
    }
    check(list_status(text));
    return text->count ? text_string(text) : tool_format("The flags of %s were rewritten:\n", pass);
}

static bool is_exported(const char *path) {
    return access(tool_format("%.*s/" BUNDLE_LEDGER, (int)strcspn(path, "/"), path), F_OK) == 0;
}

/* Make's own records are not shown, but for those that stand for an export or a list of jobs. */
static const char *shown_name(const char *target) {
    const char *name = target + (starts_with(target, "state/") ? strlen("state/") : 0);
    if (ends_with(name, ".exported"))
        return tool_format("%.*s/", (int)strcspn(name, "."), name);
    return name == target || ends_with(name, ".mk") ? target : NULL;
}

/* The heading for a prerequisite that is newer than a target, and is not itself to be made. */
static const char *describe(const Sources *sources, const char *path) {
    const char *name = starts_with(path, "state/") ? path + strlen("state/") : "";
    const Source *source = sources_find(sources, name);
    if (source)
        return tool_format("%s changed:\n", source->name);
    if (ends_with(name, ".args"))
        return describe_flags(sources, name);
    if (ends_with(name, ".tool"))
        return "graben's programs were rebuilt or replaced:\n";
    if (ends_with(name, ".command") || ends_with(name, ".switches") || !strcmp(name, "choices.mk"))
        return "planet.json switched a stage on or off, or graben's rules changed:\n";
    if (strcmp(path, "always") == 0 || is_exported(path))
        return "A file that is made along with these was changed or removed:\n";
    return "An earlier build changed what these read, and did not go on to them:\n";
}

typedef struct {
    const char *name; /* NULL if it is not shown */
    List causes;      /* of const char *: the headings of its own causes */
    List after;       /* of Step *: the earlier steps that it reads */
    bool is_reached;
} Step;

static void add_cause(Step *step, const char *heading, List *headings) {
    if (!has_word(headings, heading))
        LIST_PUSH(headings, const char *, heading);
    LIST_PUSH(&step->causes, const char *, heading);
}

static Step *read_step(const char *target, char *needs, bool only_asks, const Sources *sources,
                       List *headings) {
    Step *step = tool_array(1, sizeof *step);
    step->name = shown_name(target);
    if (access(target, F_OK) != 0) {
        add_cause(step, UNBUILT, headings);
        return step;
    }
    while (*needs) {
        char *need = next_field(&needs, ' ');
        const ENTRY *found = hsearch((ENTRY){need, NULL}, FIND);
        if (found)
            LIST_PUSH(&step->after, Step *, found->data);
        else if (!only_asks) /* a second Make says for itself what it finds stale */
            add_cause(step, describe(sources, need), headings);
    }
    check(list_status(&step->after));
    return step;
}

static void add_files(Text *text, const char *label, const List *names) {
    int64_t line_start = text->count;
    for (int64_t i = 0; i < names->count && i < SHOWN_FILES; i++) {
        const char *name = word_at(names, i);
        if (i == 0) {
            text_add(text, "  %s:", label);
        } else if (text->count - line_start + (int64_t)strlen(name) > LINE_WIDTH) {
            line_start = text->count;
            text_add(text, "\n   ");
        }
        text_add(text, " %s", name);
    }
    if (names->count > SHOWN_FILES)
        text_add(text, " and %lld more", (long long)(names->count - SHOWN_FILES));
    if (names->count)
        text_add(text, "\n");
}

static void add_paragraph(Text *text, const char *heading, const List *steps) {
    List *stale = tool_array(2, sizeof *stale), *following = stale + 1;
    for (int64_t i = 0; i < steps->count; i++) {
        Step *step = ((Step **)steps->items)[i];
        const bool is_own = has_word(&step->causes, heading);
        step->is_reached = is_own;
        for (int64_t j = 0; j < step->after.count; j++)
            step->is_reached |= ((Step **)step->after.items)[j]->is_reached;
        if (step->is_reached && step->name && !has_word(stale, step->name))
            LIST_PUSH(is_own ? stale : following, const char *, step->name);
    }
    check(list_status(stale));
    check(list_status(following));
    if (stale->count + following->count)
        text_add(text, "%s%s", text->count ? "\n" : "", heading);
    add_files(text, "stale", stale);
    add_files(text, "may follow", following);
}

void why_explain(const char *trace, const Sources *sources, Text *text) {
    List *steps = tool_array(1, sizeof *steps), *headings = tool_array(1, sizeof *headings);
    size_t lines = 1;
    for (const char *at = trace; *at; at++)
        lines += *at == '\n';
    if (!hcreate(2 * lines))
        check(memory_exhausted((double)lines));
    for (char *rest = tool_format("%s", trace); *rest;) {
        char *words = next_field(&rest, '\n');
        const bool only_asks = strcmp(next_field(&words, ' '), "asks") == 0;
        char *target = next_field(&words, ' ');
        Step *step = read_step(target, words, only_asks, sources, headings);
        LIST_PUSH(steps, Step *, step);
        hsearch((ENTRY){target, step}, ENTER);
    }
    check(list_status(steps));
    check(list_status(headings));
    for (int64_t i = 0; i < headings->count; i++)
        add_paragraph(text, word_at(headings, i), steps);
    if (!text->count)
        text_add(text, "Nothing is stale.\n");
}
