/* Results for programs: JSON and CSV. */
#include <math.h>

#include "measure/report/verdict.h"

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

static void add_problem(Json *json, const char *words, WarningPlace place) {
    json_object(json, NULL);
    json_string(json, "text", words);
    if (warning_remedy(words))
        json_string(json, "remedy", warning_remedy(words));
    if (!isnan(place.east_m))
        json_raw(json, "position_m", "[%.1f,%.1f]", place.east_m, place.north_m);
    json_end(json);
}

static void add_json_warnings(Json *json, const Results *results, int indent, bool as_problems) {
    Text copy = {0};
    text_add(&copy, "%s", text_string(&results->warnings));
    json->text->refused_bytes += copy.refused_bytes;
    json_array(json_break(json, indent), as_problems ? "problems" : "warnings");
    for (char *rest = copy.items; rest && *rest;) {
        const WarningPlace place = results_warning_place(results, rest - (char *)copy.items);
        const char *words = next_field(&rest, '\n');
        if (as_problems)
            add_problem(json_break(json, indent + 2), words, place);
        else
            json_string(json_break(json, indent + 2), NULL, words);
    }
    json_end(json);
    list_free(&copy);
}

void results_add_problems(Json *json, const Results *results, int indent) {
    if (results->is_judged) {
        const Verdict verdict = verdict_of(results);
        json_object(json_break(json, indent), RESULTS_VERDICT);
        json_string(json, "grade", verdict.grade);
        json_string(json, "text", verdict.text);
        json_end(json);
    }
    add_json_warnings(json, results, indent, true);
}

static void add_json_members(Json *json, const Results *results, int indent) {
    for (int64_t i = 0; i < results->figures.count; i++)
        add_member(json_break(json, indent), results_figure(results, i)->name.key,
                   results_figure(results, i)->value);
    for (int i = 0; i < results->table_count; i++)
        add_json_table(json, &results->tables[i], indent);
    add_json_warnings(json, results, indent, false);
    results_add_problems(json, results, indent);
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
