#include "flow/lattice.h"

#include "base/parallel.h"
#include "grid/sphere.h"

enum { ROW_END_CELLS = 16 }; /* a visit to the ends of a row costs as much as so many cells */

Status lattice_create(Lattice *lattice, int64_t width, int64_t height, bool wrap, Pool *pool) {
    /* An odd number of cache lines to a row keeps a column's cells out of one cache set. */
    const int64_t stride = (ceil_div(width + 4, 16) | 1) * 16;
    *lattice = (Lattice){.width = width, .height = height, .stride = stride, .wrap = wrap};
    lattice->size = (height + 4) * stride + 32;
    lattice->kind = POOL_ARRAY(pool, uint8_t, lattice->size);
    lattice->spans = POOL_ARRAY(pool, Span, height);
    for (int kind = 0; kind < CELL_KINDS; kind++)
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t east = neighbour_east(k);
            const bool crosses = kind & (east < 0 ? CELL_WEST_SEAM : CELL_EAST_SEAM);
            lattice->step[kind][k] = neighbour_offset(k, stride) - (crosses ? east * width : 0);
        }
    return pool_status(pool);
}

Status lattice_of_frame(Lattice *lattice, const Frame *frame, Pool *pool) {
    TRY(lattice_create(lattice, frame->width, frame->height, frame_wraps(frame), pool));
    if (!frame->sphere)
        return OK;
    lattice->breadth = frame_row_breadths(frame, pool);
    lattice->is_pole[0] = frame->row == 0;
    lattice->is_pole[1] = frame->row + frame->height == frame->world_height;
    return pool_status(pool);
}

static Span free_columns(const Lattice *lattice, int64_t y) {
    const uint8_t *kind = lattice->kind + lattice_at(lattice, 0, y);
    Span span = {0, lattice->width};
    while (span.first < span.end && !(kind[span.first] & CELL_FREE))
        span.first++;
    while (span.first < span.end && !(kind[span.end - 1] & CELL_FREE))
        span.end--;
    return span;
}

static Span span_union(Span a, Span b) {
    if (a.first == a.end || b.first == b.end)
        return a.first == a.end ? b : a;
    return (Span){min_i64(a.first, b.first), max_i64(a.end, b.end)};
}

void lattice_finish(Lattice *lattice) {
    const int64_t width = lattice->width;
    for (int64_t y = 0; y < lattice->height; y++) {
        const Span own = free_columns(lattice, y);
        if (own.first == own.end)
            continue;
        Span near = {max_i64(own.first - 1, 0), min_i64(own.end + 1, width)};
        if (lattice->wrap && (own.first == 0 || own.end == width)) {
            near = (Span){0, width};
            lattice->kind[lattice_at(lattice, 0, y)] |= CELL_WEST_SEAM;
            lattice->kind[lattice_at(lattice, width - 1, y)] |= CELL_EAST_SEAM;
        }
        for (int64_t row = max_i64(y - 1, 0); row <= min_i64(y + 1, lattice->height - 1); row++)
            lattice->spans[row] = span_union(lattice->spans[row], near);
    }
}

void lattice_mirror(const Lattice *lattice, void *array, size_t size) {
    const size_t row_bytes = (size_t)lattice->width * size;
    if (!lattice->wrap)
        return;
    PARALLEL_CELLS(ROW_END_CELLS * lattice->height)
    for (int64_t y = -1; y <= lattice->height; y++) {
        char *row = (char *)array + (size_t)lattice_at(lattice, 0, y) * size;
        memcpy(row - size, row + row_bytes - size, size);
        memcpy(row + row_bytes, row, size);
    }
}

void lattice_set_margin(const Lattice *lattice, float *height, const float sides[4]) {
    /* This is often the first touch of the array's pages, whose cost is not even. */
    PARALLEL_FOR(y, -1, lattice->height + 1, ROW_END_CELLS * lattice->height) {
        float *row = height + lattice_at(lattice, 0, y);
        const float across = y < 0 ? sides[0] : y == lattice->height ? sides[2] : -WALL_HEIGHT;
        for (int64_t x = 0; across > -WALL_HEIGHT && x < lattice->width; x++)
            row[x] = across;
        row[-1] = max_f(across, sides[3]);
        row[lattice->width] = max_f(across, sides[1]);
    }
    lattice_mirror(lattice, height, sizeof *height);
}
