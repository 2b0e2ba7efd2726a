#include "measure/report/results.h"

#include <assert.h>

#include "base/numeric.h"

void sheet_add(Sheet *sheet, const char *key, const char *label, Value value) {
    LIST_PUSH(&sheet->figures, Figure, (Figure){{key, label}, sheet->section, value});
}

Table *sheet_add_table(Sheet *sheet, Name name, const Name *columns, int column_count,
                       int64_t shown_rows) {
    assert(sheet->table_count < SHEET_MAX_TABLES && column_count <= TABLE_MAX_COLUMNS);
    Table *table = &sheet->tables[sheet->table_count++];
    *table = (Table){name, columns, column_count, shown_rows, {0}};
    return table;
}

void table_add_row(Table *table, const Value *row) {
    for (int column = 0; column < table->column_count; column++)
        LIST_PUSH(&table->values, Value, row[column]);
}

void sheet_place_warning(Sheet *sheet, double east_m, double north_m) {
    LIST_PUSH(&sheet->places, WarningPlace, (WarningPlace){sheet->warnings.count, east_m, north_m});
}

WarningPlace sheet_warning_place(const Sheet *sheet, int64_t start) {
    const WarningPlace *places = sheet->places.items;
    for (int64_t i = 0; i < sheet->places.count; i++)
        if (places[i].start == start)
            return places[i];
    return (WarningPlace){start, NAN, NAN};
}

const Figure *sheet_find(const Sheet *sheet, const char *key) {
    for (int64_t i = 0; i < sheet->figures.count; i++)
        if (strcmp(sheet_figure(sheet, i)->name.key, key) == 0)
            return sheet_figure(sheet, i);
    return NULL;
}

const Table *sheet_find_table(const Sheet *sheet, const char *key) {
    for (int i = 0; i < sheet->table_count; i++)
        if (strcmp(sheet->tables[i].name.key, key) == 0)
            return &sheet->tables[i];
    return NULL;
}

Status sheet_status(const Sheet *sheet) {
    for (int i = 0; i < sheet->table_count; i++)
        TRY(list_status(&sheet->tables[i].values));
    TRY(list_status(&sheet->figures));
    TRY(list_status(&sheet->places));
    return list_status(&sheet->warnings);
}

void sheet_free(Sheet *sheet) {
    for (int i = 0; i < sheet->table_count; i++)
        list_free(&sheet->tables[i].values);
    list_free(&sheet->figures);
    list_free(&sheet->warnings);
    list_free(&sheet->places);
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
    if (value.kind == VALUE_WORDS)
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
