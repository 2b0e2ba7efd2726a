/* Results for programs: JSON and CSV. */
#include "base/numeric.h"
#include "measure/report/results.h"

static void add_number(Text *text, Value value, const char *none) {
    if (value.kind == VALUE_FLAG)
        text_add(text, value.number != 0 ? "true" : "false");
    else if (!isfinite(value.number))
        text_add(text, "%s", none);
    else
        text_add(text, value.kind == VALUE_COUNT ? "%.0f" : "%.7g", value.number + 0.0);
}

static void add_member(Text *text, const char *key, Value value) {
    text_add(text, "\"%s\": ", key);
    if (value.kind == VALUE_WORDS)
        text_add_json(text, value.words);
    else
        add_number(text, value, "null");
}

static void add_json_table(Text *text, const Table *table, int indent) {
    text_add(text, "%*s\"%s\": [", indent, "", table->name.key);
    for (int64_t row = 0; row < table_rows(table); row++) {
        text_add(text, "%s\n%*s{", row ? "," : "", indent + 2, "");
        for (int i = 0; i < table->column_count; i++) {
            text_add(text, "%s", i ? ", " : "");
            add_member(text, table->columns[i].key, table_row(table, row)[i]);
        }
        text_add(text, "}");
    }
    text_add(text, "],\n");
}

void results_add_problem(Text *text, int64_t index, int indent, const char *words,
                         const char *position) {
    text_add(text, "%s\n%*s{\"text\": ", index ? "," : "", indent + 2, "");
    text_add_json(text, words);
    if (position)
        text_add(text, ", \"position_m\": [%s]", position);
    text_add(text, "}");
}

static void add_json_warnings(Text *text, const Results *results, int indent, bool as_problems) {
    Text copy = {0};
    text_add(&copy, "%s", text_string(&results->warnings));
    text->refused_bytes += copy.refused_bytes;
    text_add(text, "%*s%s", indent, "", as_problems ? RESULTS_PROBLEMS : "\"warnings\": [");
    char *rest = copy.items;
    for (int64_t i = 0; rest && *rest; i++)
        if (as_problems) {
            const WarningPlace place = results_warning_place(results, rest - (char *)copy.items);
            char position[64];
            snprintf(position, sizeof position, "%.1f,%.1f", place.east_m, place.north_m);
            results_add_problem(text, i, indent, next_field(&rest, '\n'),
                                isnan(place.east_m) ? NULL : position);
        } else {
            text_add(text, "%s\n%*s", i ? "," : "", indent + 2, "");
            text_add_json(text, next_field(&rest, '\n'));
        }
    text_add(text, "]");
    list_free(&copy);
}

static void add_json_members(Text *text, const Results *results, int indent) {
    for (int64_t i = 0; i < results->figures.count; i++) {
        text_add(text, "%*s", indent, "");
        add_member(text, results_figure(results, i)->name.key, results_figure(results, i)->value);
        text_add(text, ",\n");
    }
    for (int i = 0; i < results->table_count; i++)
        add_json_table(text, &results->tables[i], indent);
    add_json_warnings(text, results, indent, false);
    text_add(text, ",\n");
    add_json_warnings(text, results, indent, true);
}

void results_add_json(Text *text, const Results *results, const Results *other) {
    text_add(text, "{\n");
    add_json_members(text, results, 2);
    if (other) {
        text_add(text, ",\n  \"against\": {\n");
        add_json_members(text, other, 4);
        text_add(text, "\n  }");
    }
    text_add(text, "\n}\n");
}

static void add_field(Text *text, Value value) {
    if (value.kind == VALUE_WORDS)
        text_add_csv(text, value.words);
    else
        add_number(text, value, "");
}

void results_add_figures_csv(Text *text, const Results *results) {
    text_add(text, "figure,value\n");
    for (int64_t i = 0; i < results->figures.count; i++) {
        text_add(text, "%s,", results_figure(results, i)->name.key);
        add_field(text, results_figure(results, i)->value);
        text_add(text, "\n");
    }
}

void table_add_csv(Text *text, const Table *table) {
    for (int64_t row = -1; row < table_rows(table); row++)
        for (int i = 0; i < table->column_count; i++) {
            if (row < 0)
                text_add(text, "%s", table->columns[i].key);
            else
                add_field(text, table_row(table, row)[i]);
            text_add(text, i + 1 < table->column_count ? "," : "\n");
        }
}
