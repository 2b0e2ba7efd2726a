/* Results for a terminal. */
#include "base/numeric.h"
#include "measure/report/verdict.h"

enum { LABEL_WIDTH = 34, VALUE_WIDTH = 14 };

static int letters_in(const char *string) {
    int count = 0;
    for (; *string; string++)
        count += (*string & 0xc0) != 0x80;
    return count;
}

static void add_padded(Text *text, const char *string, int width, bool to_left) {
    const int gap = (int)max_i64(width - letters_in(string), 0);
    text_add(text, "  %*s%s%*s", to_left ? 0 : gap, "", string, to_left ? gap : 0, "");
}

static void add_value(Text *text, Value value, const char *key) {
    Digits digits;
    add_padded(text, value_shown(value, key, &digits), VALUE_WIDTH, false);
}

static void add_figure(Text *text, const Figure *figure, const Results *other) {
    const char *key = figure->name.key;
    const Value ours = figure->value;
    add_padded(text, figure->name.label, LABEL_WIDTH, true);
    add_value(text, ours, key);
    const Figure *theirs = other ? results_find(other, key) : NULL;
    if (theirs)
        add_value(text, theirs->value, key);
    if (theirs && (ours.kind == VALUE_REAL || ours.kind == VALUE_COUNT))
        add_value(text, (Value){ours.kind, theirs->value.number - ours.number, NULL}, key);
    text_add(text, "\n");
}

static void add_figures(Text *text, const Results *results, const Results *other) {
    for (int64_t i = 0; i < results->figures.count; i++) {
        const Figure *figure = results_figure(results, i);
        if (i == 0 || figure->section != figure[-1].section) {
            text_add(text, "%s%-*s", i ? "\n" : "", other && !i ? LABEL_WIDTH + 2 : 0,
                     figure->section);
            for (int side = 0; other && !i && side < 3; side++)
                add_padded(text, (const char *[]){"A", "B", "B - A"}[side], VALUE_WIDTH, false);
            text_add(text, "\n");
        }
        add_figure(text, figure, other);
    }
}

/* Row -1 is the heading. */
static const char *entry(const Table *table, int64_t row, int column, Digits *digits) {
    const Name name = table->columns[column];
    return row < 0 ? name.label : value_shown(table_row(table, row)[column], name.key, digits);
}

static void add_table(Text *text, const Table *table, const char *suffix) {
    const int64_t rows = min_i64(table_rows(table), table->shown_rows);
    if (rows == 0)
        return;
    Digits digits;
    int64_t widths[TABLE_MAX_COLUMNS] = {0};
    for (int64_t row = -1; row < rows; row++)
        for (int i = 0; i < table->column_count; i++)
            widths[i] = max_i64(widths[i], letters_in(entry(table, row, i, &digits)));
    text_add(text, "\n%s%s\n", table->name.label, suffix);
    for (int64_t row = -1; row < rows; row++) {
        for (int i = 0; i < table->column_count; i++) {
            const bool to_left = table_row(table, 0)[i].words != NULL;
            add_padded(text, entry(table, row, i, &digits),
                       to_left && i == table->column_count - 1 ? 0 : (int)widths[i], to_left);
        }
        text_add(text, "\n");
    }
    if (rows < table_rows(table))
        text_add(text, "  and %lld more\n", (long long)(table_rows(table) - rows));
}

static void add_warnings(Text *text, const Results *results, const char *prefix) {
    for (const char *line = text_string(&results->warnings); *line; line = strchr(line, '\n') + 1)
        text_add(text, "%s%.*s\n", prefix, (int)strcspn(line, "\n"), line);
}

void results_add_text(Text *text, const Results *results, const Results *other) {
    add_figures(text, results, other);
    for (int i = 0; i < results->table_count; i++)
        add_table(text, &results->tables[i], other ? " of A" : "");
    for (int i = 0; other && i < other->table_count; i++)
        add_table(text, &other->tables[i], " of B");
    if (results->warnings.count || (other && other->warnings.count))
        text_add(text, "\nWarnings\n");
    add_warnings(text, results, other ? "  A: " : "  ");
    if (other)
        add_warnings(text, other, "  B: ");
    if (results->is_judged)
        text_add(text, "\nVerdict\n  %s%s\n", other ? "A: " : "", verdict_of(results).text);
    if (other && other->is_judged)
        text_add(text, "  B: %s\n", verdict_of(other).text);
}
