/* Findings, kept apart from how they are shown: as text, JSON, CSV or HTML. */
#ifndef GRABEN_MEASURE_REPORT_RESULTS_H
#define GRABEN_MEASURE_REPORT_RESULTS_H

#include "base/json_write.h"
#include "base/text.h"
#include "grid/frame.h"

typedef enum { VALUE_REAL, VALUE_COUNT, VALUE_FLAG, VALUE_WORDS, VALUE_JSON } ValueKind;

typedef struct {
    ValueKind kind;
    double number; /* NaN where there is nothing to measure */
    const char *words;
} Value;

#define REAL(number) ((Value){VALUE_REAL, number, NULL})
#define COUNT(number) ((Value){VALUE_COUNT, (double)(number), NULL})
#define FLAG(truth) ((Value){VALUE_FLAG, (truth) ? 1 : 0, NULL})
#define WORDS(words) ((Value){VALUE_WORDS, 0, words})
#define JSON_TEXT(json) ((Value){VALUE_JSON, 0, json}) /* one line, which programs get parsed */

/* Programs see the key, and people the label. A key that ends in "share" is shown in per cent. */
typedef struct {
    const char *key, *label;
} Name;

typedef struct {
    Name name;
    const char *section;
    Value value;
} Figure;

enum { RESULTS_MAX_TABLES = 8, TABLE_MAX_COLUMNS = 16 };

typedef struct {
    Name name;
    const Name *columns;
    int column_count;
    int64_t shown_rows; /* the most that people are shown; programs get them all */
    List values;        /* of Value, row by row */
} Table;

typedef struct {
    int64_t start; /* of its line in the warnings */
    double east_m, north_m;
} WarningPlace;

/* What makes a world unsound. Each has a warning too. */
enum { FAULT_NO_LAND = 1, FAULT_HOLES = 2, FAULT_HOT = 4, FAULT_STUCK = 8, FAULT_WALLS = 16 };

/* Starts as {0}. It borrows all its strings but the warnings. */
typedef struct {
    const char *section; /* of the figures that are added next */
    List figures;
    Table tables[RESULTS_MAX_TABLES];
    int table_count;
    Text warnings;  /* a line each */
    List places;    /* of WarningPlace, for the warnings that have one */
    bool is_judged; /* it has a verdict */
    int faults;
} Results;

void results_add(Results *results, const char *key, const char *label, Value value);
Table *results_add_table(Results *results, Name name, const Name *columns, int column_count,
                         int64_t shown_rows);

/* Takes a value for each column. */
void table_add_row(Table *table, const Value *row);

static inline int64_t table_rows(const Table *table) {
    return table->values.count / table->column_count;
}

static inline const Value *table_row(const Table *table, int64_t row) {
    return (const Value *)table->values.items + row * table->column_count;
}

static inline const Figure *results_figure(const Results *results, int64_t index) {
    return (const Figure *)results->figures.items + index;
}

/* Gives a place to the warning that is added next. */
void results_place_warning(Results *results, double east_m, double north_m);

/* The same for a cell of a frame. It returns the text to add the warning to. */
Text *results_warning_at(Results *results, const Frame *frame, int64_t cell);

/* That of the warning whose line starts there; NaN if it has none. */
WarningPlace results_warning_place(const Results *results, int64_t start);

/* A warning reads "what is wrong; what to do". This finds the second part of the first line, or
 * gives NULL. */
const char *warning_remedy(const char *line);

/* Each gives NULL for a key that the results lack. */
const Figure *results_find(const Results *results, const char *key);
const Table *results_find_table(const Results *results, const char *key);

Status results_status(const Results *results);
void results_free(Results *results);

/* A value as people read it. Words are not escaped, and the result may point into `digits`. */
const char *value_shown(Value value, const char *key, Digits *digits);

/* The same, to at most three significant figures. */
const char *number_rounded(double number, int figures, Digits *digits);

/* A length with its unit, which is km from 10 km. */
const char *length_rounded(double length_m, int figures, Digits *digits);

/* The figures, with those of `other` beside them if it is given; then the tables of each. */
void results_add_text(Text *text, const Results *results, const Results *other);

/* One object, which holds `other`, if it is given, as "against". */
void results_add_json(Text *text, const Results *results, const Results *other);

/* Its last members but "against": the verdict, if it has one, and the warnings as problems. */
#define RESULTS_VERDICT "verdict"
void results_add_problems(Json *json, const Results *results, int indent);

void results_add_figures_csv(Text *text, const Results *results);
void table_add_csv(Text *text, const Table *table);

#endif
