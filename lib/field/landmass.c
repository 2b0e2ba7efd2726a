#include "field/landmass.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "base/sets.h"
#include "field/window.h"
#include "grid/sphere.h"

/* A box of this many cells keeps several threads busy by itself. */
enum { SHARED_BOX_CELLS = 1 << 17, BRIEF_BOX_CELLS = 1 << 21 };
#define MOST_FAIR_SHARES 1.5 /* a team loses about a third of its speed on short loops */

enum { SCANNED_PER_CELL = 32 }; /* cells that are scanned in the time that one is worked on */

typedef struct {
    Run *runs; /* in raster order */
    int64_t *row_start;
    uint32_t *parent;
} RunTable;

/* Returns the number of runs in a row, and stores them if `runs` is given. */
static int64_t scan_row(const uint8_t *land, int64_t width, int64_t y, Run *runs) {
    const uint8_t *row = land + y * width;
    int64_t count = 0;
    for (const uint8_t *start = memchr(row, 1, (size_t)width); start; count++) {
        const uint8_t *end = memchr(start, 0, (size_t)(row + width - start));
        if (runs)
            runs[count] = (Run){(int32_t)y, (int32_t)(start - row),
                                (int32_t)((end ? end : row + width) - start)};
        start = end ? memchr(end, 1, (size_t)(row + width - end)) : NULL;
    }
    return count;
}

static void unite_over_seam(const Frame *frame, const RunTable *table, int64_t y) {
    const int64_t *start = table->row_start;
    if (start[y] == start[y + 1] || table->runs[start[y]].column != 0)
        return;
    for (int64_t other = max_i64(y - 1, 0); other <= min_i64(y + 1, frame->height - 1); other++) {
        const int64_t last = start[other + 1] - 1;
        if (last >= start[other] &&
            table->runs[last].column + table->runs[last].length == frame->width)
            sets_join(table->parent, start[y], last);
    }
}

static void unite_with_row_above(const RunTable *table, int64_t y) {
    int64_t above = table->row_start[y - 1], here = table->row_start[y];
    while (above < table->row_start[y] && here < table->row_start[y + 1]) {
        const Run a = table->runs[above], b = table->runs[here];
        if (a.column <= b.column + b.length && b.column <= a.column + a.length)
            sets_join(table->parent, above, here);
        if (a.column + a.length < b.column + b.length)
            above++;
        else
            here++;
    }
}

static int compare_columns(const void *a, const void *b) {
    const Run *p = a, *q = b;
    return p->column != q->column ? COMPARE(p->column, q->column) : COMPARE(p->row, q->row);
}

/* A connected piece leaves at most one range of columns empty. Its box starts after that. */
static void fit_box(const Frame *frame, Landmass *mass) {
    int64_t west = frame->width, east = 0;
    mass->row = mass->runs[0].row;
    mass->height = mass->runs[mass->run_count - 1].row - mass->row + 1;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
        west = min_i64(west, run->column);
        east = max_i64(east, run->column + run->length);
        mass->cells += run->length;
    }
    mass->column = west;
    mass->width = east - west;
    mass->rings = frame_wraps(frame) && mass->width == frame->width;
    if (!mass->rings)
        return;
    qsort(mass->runs, (size_t)mass->run_count, sizeof(Run), compare_columns);
    int64_t reach = 0;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count && mass->rings; run++) {
        if (run->column > reach) {
            mass->rings = false;
            mass->column = run->column;
            mass->width = frame->width - run->column + reach;
        }
        reach = max_i64(reach, run->column + run->length);
    }
}

static int compare_sizes(const void *a, const void *b) {
    const Landmass *p = a, *q = b;
    const int larger = COMPARE(q->width * q->height, p->width * p->height);
    return larger ? larger : COMPARE(p->runs, q->runs);
}

static Status group_runs(const Frame *frame, const RunTable *table, Pool *pool, Landmasses *found) {
    const int64_t run_count = table->row_start[frame->height];
    uint32_t *label = table->parent; /* a parent precedes its child, so it is labelled first */
    for (int64_t i = 0; i < run_count; i++)
        label[i] = label[i] == i ? (uint32_t)found->count++ : label[label[i]];
    found->items = POOL_ARRAY(pool, Landmass, found->count);
    Run *runs = POOL_ARRAY(pool, Run, run_count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < run_count; i++)
        found->items[label[i]].run_count++;
    for (Landmass *mass = found->items; mass < found->items + found->count; mass++) {
        mass->runs = runs;
        runs += mass->run_count;
        mass->run_count = 0;
    }
    for (int64_t i = 0; i < run_count; i++) {
        Landmass *mass = &found->items[label[i]];
        mass->runs[mass->run_count++] = table->runs[i];
    }
    for (Landmass *mass = found->items; mass < found->items + found->count; mass++) {
        fit_box(frame, mass);
        found->cells += mass->cells;
    }
    qsort(found->items, (size_t)found->count, sizeof(Landmass), compare_sizes);
    return OK;
}

Status landmasses_find(const Frame *frame, const uint8_t *land, Pool *pool, Landmasses *found) {
    *found = (Landmasses){0};
    RunTable table = {.row_start = POOL_ARRAY(pool, int64_t, frame->height + 1)};
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame) / SCANNED_PER_CELL)
        table.row_start[y + 1] = scan_row(land, frame->width, y, NULL);
    for (int64_t y = 0; y < frame->height; y++)
        table.row_start[y + 1] += table.row_start[y];
    const int64_t run_count = table.row_start[frame->height];
    table.runs = POOL_ARRAY(pool, Run, run_count);
    table.parent = POOL_ARRAY(pool, uint32_t, run_count);
    TRY(pool_status(pool));
    sets_start(table.parent, run_count);
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame) / SCANNED_PER_CELL)
        scan_row(land, frame->width, y, table.runs + table.row_start[y]);
    for (int64_t y = 1; y < frame->height; y++)
        unite_with_row_above(&table, y);
    for (int64_t y = 0; y < frame->height && frame_wraps(frame); y++)
        unite_over_seam(frame, &table, y);
    TRY(group_runs(frame, &table, pool, found));
    pool_drop(pool, table.runs);
    pool_drop(pool, table.parent);
    pool_drop(pool, table.row_start);
    return OK;
}

Status landmass_of_mask(const Frame *frame, const uint8_t *mask, Pool *pool, Landmass *all) {
    int64_t count = 0;
    for (int64_t y = 0; y < frame->height; y++)
        count += mask ? scan_row(mask, frame->width, y, NULL) : 1;
    if (!count)
        return FAIL("the mask has no cells");
    *all = (Landmass){.runs = POOL_ARRAY(pool, Run, count)};
    TRY(pool_status(pool));
    for (int64_t y = 0; y < frame->height; y++)
        if (mask)
            all->run_count += scan_row(mask, frame->width, y, all->runs + all->run_count);
        else
            all->runs[all->run_count++] = (Run){(int32_t)y, 0, (int32_t)frame->width};
    fit_box(frame, all);
    return OK;
}

Frame landmass_window(const Frame *frame, const Landmass *landmass, int64_t margin) {
    return window_of_cells(frame, landmass->column - margin, landmass->row - margin,
                           landmass->column + landmass->width + margin,
                           landmass->row + landmass->height + margin);
}

/* The first `large` take turns with all the threads, and the rest then get one each. */
static Status work_on_each(const Landmasses *landmasses, int64_t large, LandmassWork *work,
                           void *context) {
    const Landmass *items = landmasses->items;
    int64_t failed_at = landmasses->count;
    for (int64_t i = 0; i < large; i++)
        TRY(work(context, &items[i]));
    Status first = OK;
    PARALLEL_JOBS(landmasses->count - large > 1 ? FRAME_MAX_CELLS : 0)
    for (int64_t i = large; i < landmasses->count; i++) {
        const Status status = work(context, &items[i]);
        if (!status.failed)
            continue;
#pragma omp critical(landmass_failure)
        if (i < failed_at) {
            failed_at = i;
            first = status;
        }
    }
    return first;
}

static int64_t count_boxes_from(const Landmasses *landmasses, int64_t cells) {
    int64_t count = 0;
    while (count < landmasses->count &&
           landmasses->items[count].width * landmasses->items[count].height >= cells)
        count++;
    return count;
}

Status landmasses_each(const Landmasses *landmasses, LandmassWork *work, void *context) {
    return work_on_each(landmasses, count_boxes_from(landmasses, SHARED_BOX_CELLS), work, context);
}

Status landmasses_each_briefly(const Landmasses *landmasses, LandmassWork *work, void *context) {
    const int64_t most = count_boxes_from(landmasses, SHARED_BOX_CELLS);
    const double threads = parallel_threads(landmasses->cells);
    const int64_t least = count_boxes_from(landmasses, BRIEF_BOX_CELLS);
    int64_t large = 0;
    for (int64_t left = landmasses->cells; large < most; left -= landmasses->items[large++].cells)
        if (large >= least &&
            (double)landmasses->items[large].cells * threads <= MOST_FAIR_SHARES * (double)left)
            break;
    return work_on_each(landmasses, large, work, context);
}

bool landmass_touches(const Frame *frame, const Landmass *landmass, const uint8_t *mask) {
    for (const Run *run = landmass->runs; run < landmass->runs + landmass->run_count; run++)
        if (memchr(mask + run_start(frame, run), 1, (size_t)run->length))
            return true;
    return false;
}

double landmass_true_cells(const Frame *frame, const Landmass *landmass) {
    double cells = 0;
    for (const Run *run = landmass->runs; run < landmass->runs + landmass->run_count; run++)
        cells += run->length * frame_row_breadth(frame, run->row);
    return cells;
}

void landmass_mark(const Frame *frame, const Landmass *landmass, uint8_t *mask) {
    for (const Run *run = landmass->runs; run < landmass->runs + landmass->run_count; run++)
        memset(mask + run_start(frame, run), 1, (size_t)run->length);
}
