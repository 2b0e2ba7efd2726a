#include "tile/volume/carve.h"

#include "base/numeric.h"
#include "grid/cells.h"
#include "tile/volume/build.h"

/* A cavity this near under a neighbour's surface would show through the slope between them. */
enum { SIDE_COVER = COLUMN_STEPS_PER_M / 4 };

CellRange cells_of_extent(const Frame *frame, Extent extent) {
    const Extent own = extent_of_frame(frame);
    if (!extents_touch(frame, own, extent))
        return (CellRange){0, 0, -1, -1};
    return (CellRange){(int64_t)floor(extent.west / frame->cell_m),
                       (int64_t)floor(fmax(extent.south, own.south) / frame->cell_m),
                       (int64_t)floor(extent.east / frame->cell_m),
                       (int64_t)floor(fmin(extent.north, own.north) / frame->cell_m)};
}

void cuts_add(List *cuts, const Frame *frame, int64_t east, int64_t north, double foot_m,
              double top_m, CutKind kind) {
    const int64_t y = frame->world_height - 1 - north - frame->row;
    const int64_t turn = frame->wrap ? frame->world_width : frame->width;
    int64_t x = frame->wrap ? wrap_i64(east - frame->column, turn) : east - frame->column;
    for (; y >= 0 && y < frame->height && x >= 0 && x < frame->width; x += turn)
        LIST_PUSH(cuts, Cut,
                  (Cut){y * frame->width + x, steps_of_m(foot_m), steps_of_m(top_m), kind});
}

/* Adds a slab above the others, as part of the last if it can. */
static void stack(Slab *slabs, int *count, int64_t foot, int64_t top, uint8_t material) {
    if (top <= foot)
        return;
    if (*count && slabs[*count - 1].top == foot && slabs[*count - 1].material == material)
        slabs[*count - 1].top = (int32_t)top;
    else
        slabs[(*count)++] = (Slab){(int32_t)foot, (int32_t)top, material};
}

bool column_cut(Column *column, int32_t foot, int32_t top, CutKind kind, uint8_t material) {
    const Slab *first = column->slabs, *end = first + column->count;
    Slab slabs[COLUMN_MAX_SLABS + 2];
    int count = 0;
    if (top <= foot)
        return true;
    for (const Slab *old = first; old < end; old++)
        stack(slabs, &count, old->foot, min_i64(old->top, foot), old->material);
    for (const Slab *old = first; old < end && kind == CUT_LINE; old++)
        stack(slabs, &count, max_i64(old->foot, foot), min_i64(old->top, top), material);
    if (kind == CUT_BUILD)
        stack(slabs, &count, foot, top, material);
    for (const Slab *old = first; old < end; old++)
        stack(slabs, &count, max_i64(old->foot, top), old->top, old->material);
    if (count > COLUMN_MAX_SLABS)
        return false;
    memcpy(column->slabs, slabs, (size_t)count * sizeof *slabs);
    column->count = count;
    return true;
}

/* Gives the underside of the roof that is left, or INT32_MIN if the column has no cavity. */
static int32_t drop_thin_roofs(Column *column) {
    for (int i = column->count - 1; i > 0; i--) {
        if (column->slabs[i].foot == column->slabs[i - 1].top)
            continue;
        if (column->slabs[column->count - 1].top - column->slabs[i].foot >= THINNEST_ROOF)
            return column->slabs[i].foot;
        column->count = i;
    }
    return INT32_MIN;
}

typedef struct {
    const Frame *frame;
    Columns columns;
    const float *height_m;
    const Cut *cuts;
    int64_t count;
    uint8_t masonry;
    bool *opens; /* for the first cut of each cell */
    int64_t overfull_cell;
} Carving;

static int compare_cuts(const void *first, const void *second) {
    const Cut *a = first, *b = second;
    return a->cell != b->cell   ? COMPARE(a->cell, b->cell)
           : a->kind != b->kind ? COMPARE(a->kind, b->kind)
                                : COMPARE(a->foot, b->foot);
}

static int64_t first_cut_from(const Carving *carving, int64_t cell) {
    int64_t low = 0;
    for (int64_t high = carving->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (carving->cuts[middle].cell < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The nine cells about one. At an edge that does not wrap, some are the same. */
static int64_t cell_near(const Frame *frame, int64_t cell, int k) {
    return frame_nearest_cell(frame, cell % frame->width + k % 3 - 1,
                              cell / frame->width + k / 3 - 1);
}

/* Makes the cuts of one cell, and gives the first of the next. */
static int64_t carve_column(Carving *carving, int64_t first, Column *column) {
    const int64_t cell = carving->cuts[first].cell;
    const float height_m = carving->height_m[cell];
    int64_t i = first;
    for (; i < carving->count && carving->cuts[i].cell == cell; i++) {
        const Cut *cut = &carving->cuts[i];
        const int64_t most = cut->kind == CUT_BUILD ? steps_of_m(height_m) : INT32_MAX;
        if (!column_cut(column, cut->foot, (int32_t)min_i64(cut->top, most), cut->kind,
                        carving->masonry)) {
#pragma omp critical
            carving->overfull_cell = min_i64(carving->overfull_cell, cell);
        }
    }
    const int32_t roof = drop_thin_roofs(column);
    bool opens = column->count ? column->slabs[column->count - 1].top < steps_of_m(height_m)
                               : !isnan(height_m);
    const double covered_m = m_of_steps((int64_t)roof + SIDE_COVER);
    for (int k = 0; k < 9; k++)
        opens |= carving->height_m[cell_near(carving->frame, cell, k)] < covered_m;
    carving->opens[first] = opens;
    return i;
}

static void carve_strip(void *context, int64_t x, int64_t y, int64_t count, ColumnWriter *writer) {
    Carving *carving = context;
    const int64_t first = y * carving->frame->width + x;
    int64_t next = first_cut_from(carving, first);
    if (next == carving->count || carving->cuts[next].cell >= first + count) {
        columns_put_strip(writer, &carving->columns, x, y);
        return;
    }
    ColumnCursor cursor = {0};
    for (int64_t i = 0; i < count; i++) {
        const Column *column = columns_at(&carving->columns, x + i, y, &cursor);
        Column carved;
        if (next < carving->count && carving->cuts[next].cell == first + i) {
            carved = *column;
            column = &carved;
            next = carve_column(carving, next, &carved);
        }
        columns_put(writer, column);
    }
}

Status volume_carve(const Frame *frame, const Layer *volume, const float *height_m, List *cuts,
                    uint8_t *hole, Pool *pool, Layer *carved) {
    TRY(list_status(cuts));
    list_sort(cuts, sizeof(Cut), compare_cuts);
    Carving carving = {frame,       columns_view(volume), height_m,
                       cuts->items, cuts->count,          .overfull_cell = INT64_MAX};
    const int masonry = pile_material(&carving.columns.pile, MASONRY);
    for (int64_t i = 0; i < cuts->count && masonry < carving.columns.pile.bedded; i++)
        if (carving.cuts[i].kind != CUT_AIR)
            return FAIL("the volume has no material \"" MASONRY "\" to build with");
    carving.masonry = (uint8_t)masonry;
    carving.opens = POOL_ARRAY(pool, bool, cuts->count + 1);
    TRY(pool_status(pool));
    *carved = *volume;
    TRY(columns_make(frame, &carving.columns.pile, carve_strip, &carving, pool, carved));
    if (carving.overfull_cell < INT64_MAX)
        return FAIL("the rock at column %lld, row %lld would be in more than %d slabs; stack fewer "
                    "passages there",
                    (long long)(carving.overfull_cell % frame->width),
                    (long long)(carving.overfull_cell / frame->width), COLUMN_MAX_SLABS);
    for (int64_t i = 0; i < cuts->count; i++)
        for (int k = 0; k < 9 && carving.opens[i]; k++)
            hole[cell_near(frame, carving.cuts[i].cell, k)] = 1;
    pool_drop(pool, carving.opens);
    return OK;
}
