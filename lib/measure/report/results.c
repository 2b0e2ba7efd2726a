#include "measure/report/results.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void results_add(Results *results, const char *key, const char *label, Value value) {
    LIST_PUSH(&results->figures, Figure, (Figure){{key, label}, results->section, value});
}

Table *results_add_table(Results *results, Name name, const Name *columns, int column_count,
                         int64_t shown_rows) {
    assert(results->table_count < RESULTS_MAX_TABLES && column_count <= TABLE_MAX_COLUMNS);
    Table *table = &results->tables[results->table_count++];
    *table = (Table){name, columns, column_count, shown_rows, {0}};
    return table;
}

void table_add_row(Table *table, const Value *row) {
    for (int column = 0; column < table->column_count; column++)
        LIST_PUSH(&table->values, Value, row[column]);
}

void results_place_warning(Results *results, double east_m, double north_m) {
    LIST_PUSH(&results->places, WarningPlace,
              (WarningPlace){results->warnings.count, east_m, north_m});
}

Text *results_warning_at(Results *results, const Frame *frame, int64_t cell) {
    results_place_warning(results, frame_east_m(frame, cell % frame->width),
                          frame_north_m(frame, cell / frame->width));
    return &results->warnings;
}

WarningPlace results_warning_place(const Results *results, int64_t start) {
    const WarningPlace *places = results->places.items;
    for (int64_t i = 0; i < results->places.count; i++)
        if (places[i].start == start)
            return places[i];
    return (WarningPlace){start, NAN, NAN};
}

const char *warning_remedy(const char *line) {
    const char *remedy = NULL;
    bool is_quoted = false; /* the author's names are */
    for (const char *at = line; *at && *at != '\n'; at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && starts_with(at, "; "))
            remedy = at + 2;
    }
    return remedy;
}

const Figure *results_find(const Results *results, const char *key) {
    for (int64_t i = 0; i < results->figures.count; i++)
        if (strcmp(results_figure(results, i)->name.key, key) == 0)
            return results_figure(results, i);
    return NULL;
}

const Table *results_find_table(const Results *results, const char *key) {
    for (int i = 0; i < results->table_count; i++)
        if (strcmp(results->tables[i].name.key, key) == 0)
            return &results->tables[i];
    return NULL;
}

Status results_status(const Results *results) {
    for (int i = 0; i < results->table_count; i++)
        TRY(list_status(&results->tables[i].values));
    TRY(list_status(&results->figures));
    TRY(list_status(&results->places));
    return list_status(&results->warnings);
}

void results_free(Results *results) {
    for (int i = 0; i < results->table_count; i++)
        list_free(&results->tables[i].values);
    list_free(&results->figures);
    list_free(&results->warnings);
    list_free(&results->places);
}

static void show_count(double count, Digits *digits) {
    char plain[24], *out = digits->text;
    const int length = snprintf(plain, sizeof plain, "%+.0f", count);
    if (count < 0)
        *out++ = '-';
    for (int i = 1; plain[i]; i++) {
        if (i > 1 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = plain[i];
    }
    *out = 0;
}

const char *value_shown(Value value, const char *key, Digits *digits) {
    if (value.words)
        return value.words;
    if (value.kind == VALUE_FLAG)
        return value.number != 0 ? "yes" : "no";
    if (!isfinite(value.number))
        return "-";
    const size_t length = strlen(key);
    const bool is_share = length >= 5 && strcmp(key + length - 5, "share") == 0;
    const double number = is_share ? 100 * value.number : value.number + 0.0;
    if (fabs(number) < 1e15 && (value.kind == VALUE_COUNT || (!is_share && fabs(number) >= 999.5)))
        show_count(number, digits);
    else if (is_share && number < 100 && number >= 99.95) /* nearly all is not all */
        return ">99.9 %";
    else
        snprintf(digits->text, sizeof digits->text, is_share ? "%.3g %%" : "%.3g", number);
    return digits->text;
}

const char *number_rounded(double number, int figures, Digits *digits) {
    snprintf(digits->text, sizeof digits->text, "%.*e", figures - 1, number);
    return value_shown(REAL(strtod(digits->text, NULL)), "", digits);
}

const char *length_rounded(double length_m, int figures, Digits *digits) {
    const bool in_km = length_m >= 1e4;
    Digits number;
    snprintf(digits->text, sizeof digits->text, "%.24s %s",
             number_rounded(length_m / (in_km ? 1000 : 1), figures, &number), in_km ? "km" : "m");
    return digits->text;
}
