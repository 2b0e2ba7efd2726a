/* A layer of rock columns, as graben-volume(5) describes it. Heights are whole steps. */
#ifndef GRABEN_GRID_COLUMNS_H
#define GRABEN_GRID_COLUMNS_H

#include <math.h>

#include "grid/grid.h"

enum {
    COLUMN_STEPS_PER_M = 64,
    COLUMN_MAX_STEPS = 1 << 28, /* above or below the sea */
    COLUMN_MAX_SLABS = 64,
    COLUMN_STRIP = 64, /* columns are coded in runs of this many, each of which stands alone */
    COLUMN_MAX_CONTACTS = 1 << 20,
    COLUMN_PREAMBLE_BYTES = 16,
    COLUMN_NEW_MATERIALS = 1, /* the two flags of a column's head */
    COLUMN_NEW_GAPS = 2,
};

#define COLUMNS_MAX_BYTES ((int64_t)UINT32_MAX)

/* Solid from `foot` up to, but not including, `top`. A bedded material stands for all the beds of
 * its rock that lie there. */
typedef struct {
    int32_t foot, top;
    uint8_t material;
} Slab;

typedef struct {
    int32_t fold; /* is added to a height to find its bed */
    int count;
    Slab slabs[COLUMN_MAX_SLABS]; /* lowest first */
} Column;

/* The materials, and the beds that all columns share. Materials below `bedded` come in pairs: a
 * slab names the even one, and has the odd one wherever an odd number of contacts lie below. */
typedef struct {
    const ClassLabel *labels;
    int materials, bedded;
    const int32_t *contacts;
    int64_t contact_count;
} Pile;

/* A view of a layer's bytes. */
typedef struct {
    Pile pile;
    int64_t width, height, strips; /* `strips` in each row */
    const uint32_t *ends;
    const uint8_t *code;
    int64_t code_bytes;
} Columns;

/* Starts as {0}. Reading eastward is quickest. */
typedef struct {
    const uint8_t *code, *at, *end;
    int64_t x, y; /* of `column` */
    Column column;
} ColumnCursor;

static inline int32_t steps_of_m(double metres) {
    const double steps = metres * (double)COLUMN_STEPS_PER_M + 0.5, most = COLUMN_MAX_STEPS;
    const double held = steps > -most ? (steps < most ? steps : most) : -most;
    return (int32_t)held - (held < (int32_t)held);
}

static inline double m_of_steps(int64_t steps) {
    return (double)steps / (double)COLUMN_STEPS_PER_M;
}

/* NaN for a column with nothing in it. */
static inline float column_top_m(const Column *column) {
    return column->count ? (float)m_of_steps(column->slabs[column->count - 1].top) : NAN;
}

/* Checks a layer's sizes, after which it may be viewed; and then its beds and its columns. */
Status columns_check_sizes(const Frame *frame, const Layer *layer);
Status columns_check_rows(const Frame *frame, const Layer *layer, int64_t first_row, int64_t rows);

Columns columns_view(const Layer *layer);

/* The result lasts until the cursor is next used. */
const Column *columns_at(const Columns *columns, int64_t x, int64_t y, ColumnCursor *cursor);

/* The material at a height in one of a column's slabs. */
uint8_t slab_material_at(const Pile *pile, const Column *column, const Slab *slab, int32_t height);

/* Appends a column's intervals, one for each bed, to a List of Slab. */
void column_intervals(const Pile *pile, const Column *column, List *intervals);

/* Takes the columns of one strip, from the west. */
typedef struct {
    List code;
    Column previous;
} ColumnWriter;

void columns_put(ColumnWriter *writer, const Column *column);

/* In place of columns_put, for the whole strip that starts at a column. */
void columns_put_strip(ColumnWriter *writer, const Columns *from, int64_t x, int64_t y);

/* Puts `count` columns from (x, y) eastward. Threads call it side by side. */
typedef void StripMaker(void *context, int64_t x, int64_t y, int64_t count, ColumnWriter *writer);

/* Gives a layer that has its name the rest of a volume, with its bytes in `pool`. */
Status columns_make(const Frame *frame, const Pile *pile, StripMaker *make, void *context,
                    Pool *pool, Layer *layer);

/* The window that has `frame` and starts at (left, top). It may run round the seam. */
Status columns_cut(const Layer *whole, int64_t left, int64_t top, const Frame *frame, Pool *pool,
                   Layer *part);

#endif
