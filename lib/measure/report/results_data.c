/* Results for programs: JSON and CSV. */
#include "measure/report/results.h"

#include <math.h>

static void add_number(Text *text, Value value, const char *none) {
    if (value.kind == VALUE_FLAG)
        text_add(text, value.number != 0 ? "true" : "false");
    else if (!isfinite(value.number))
        text_add(text, "%s", none);
    else
        text_add(text, value.kind == VALUE_COUNT ? "%.0f" : "%.7g", value.number + 0.0);
}

static void add_member(Json *json, const char *key, Value value) {
    if (value.kind == VALUE_WORDS)
        json_string(json, key, value.words);
    else if (value.kind == VALUE_JSON)
        json_raw(json, key, "%s", value.words);
    else
        add_number(json_key(json, key), value, "null");
}

static void add_json_table(Json *json, const Table *table, int indent) {
    json_array(json_break(json, indent), table->name.key);
    for (int64_t row = 0; row < table_rows(table); row++) {
        json_object(json_break(json, indent + 2), NULL);
        for (int i = 0; i < table->column_count; i++)
            add_member(json, table->columns[i].key, table_row(table, row)[i]);
        json_end(json);
    }
    json_end(json);
}

/* A warning reads "what is wrong; what to do". The author's names are in quotes. */
static const char *remedy_of(const char *words) {
    const char *remedy = NULL;
    bool is_quoted = false;
    for (const char *at = words; *at; at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && starts_with(at, "; "))
            remedy = at + 2;
    }
    return remedy;
}

void results_add_problem(Json *json, int indent, const char *words, const char *position) {
    json_object(json_break(json, indent + 2), NULL);
    json_string(json, "text", words);
    const char *remedy = remedy_of(words);
    if (remedy)
        json_string(json, "remedy", remedy);
    if (position)
        json_raw(json, "position_m", "[%s]", position);
    json_end(json);
}

static void add_json_warnings(Json *json, const Results *results, int indent, bool as_problems) {
    Text copy = {0};
    text_add(&copy, "%s", text_string(&results->warnings));
    json->text->refused_bytes += copy.refused_bytes;
    json_array(json_break(json, indent), as_problems ? RESULTS_PROBLEMS : "warnings");
    for (char *rest = copy.items; rest && *rest;)
        if (as_problems) {
            const WarningPlace place = results_warning_place(results, rest - (char *)copy.items);
            char position[64];
            snprintf(position, sizeof position, "%.1f,%.1f", place.east_m, place.north_m);
            results_add_problem(json, indent, next_field(&rest, '\n'),
                                isnan(place.east_m) ? NULL : position);
        } else {
            json_string(json_break(json, indent + 2), NULL, next_field(&rest, '\n'));
        }
    json_end(json);
    list_free(&copy);
}

static void add_json_members(Json *json, const Results *results, int indent) {
    for (int64_t i = 0; i < results->figures.count; i++)
        add_member(json_break(json, indent), results_figure(results, i)->name.key,
                   results_figure(results, i)->value);
    for (int i = 0; i < results->table_count; i++)
        add_json_table(json, &results->tables[i], indent);
    add_json_warnings(json, results, indent, false);
    add_json_warnings(json, results, indent, true);
}

void results_add_json(Text *text, const Results *results, const Results *other) {
    Json json = {.text = text};
    json_object(&json, NULL);
    add_json_members(&json, results, 2);
    if (other) {
        json_object(json_break(&json, 2), "against");
        add_json_members(&json, other, 4);
        json_end(json_break(&json, 2));
    }
    json_finish(&json);
}

static void add_field(Text *text, Value value) {
    if (value.words)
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
