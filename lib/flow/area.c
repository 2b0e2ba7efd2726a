#include "flow/area.h"

#include "base/parallel.h"
#include "flow/network.h"
#include "flow/outlets.h"

typedef struct {
    const Frame *frame;
    const float *height;
    const uint8_t *land;
    Lattice lattice;
    Network network;
    float *bed, *filled;
    Pool pool;
} Routing;

static Status load_heights(Routing *r, bool *has_holes) {
    const int64_t width = r->frame->width, cells = frame_cells(r->frame);
    int64_t wild = cells, holes = 0;
    PARALLEL_FOR_WITH(y, 0, r->frame->height, cells, reduction(min : wild) reduction(+ : holes)) {
        const int64_t row = lattice_at(&r->lattice, 0, y);
        const float *z = r->height + y * width;
        uint8_t *kind = r->lattice.kind + row;
        memcpy(r->bed + row, z, (size_t)width * sizeof *z);
        if (r->land)
            memcpy(kind, r->land + y * width, (size_t)width);
        else
            memset(kind, CELL_FREE, (size_t)width);
        int32_t unusual = 0;
        for (int64_t x = 0; x < width; x++)
            unusual |= !(fabsf(z[x]) <= MAX_HEIGHT);
        for (int64_t x = 0; unusual && x < width; x++) {
            holes += isnan(z[x]) != 0;
            if (fabsf(z[x]) > MAX_HEIGHT)
                wild = min_i64(wild, y * width + x);
        }
    }
    *has_holes = holes > 0;
    if (wild == cells)
        return OK;
    return FAIL("a height of %s m at column %lld, row %lld is not ground; if it marks no data, "
                "give it to graben import as --nodata",
                digits_of_float(r->height[wild]).text, (long long)(wild % width),
                (long long)(wild / width));
}

static void open_holes(Routing *r) {
    const Lattice *lattice = &r->lattice;
    for (int64_t y = 0; y < lattice->height; y++)
        for (int64_t x = 0; x < lattice->width; x++)
            if (isnan(r->height[y * lattice->width + x]))
                outlets_open_void(lattice, r->bed, x, y);
}

static void store_fill(const Routing *r, float *filled, AreaReport *report) {
    const int64_t width = r->frame->width;
    int64_t raised = 0;
    uint32_t deepest = 0;
    PARALLEL_FOR_WITH(y, 0, r->frame->height, r->lattice.size,
                      reduction(+ : raised) reduction(max : deepest)) {
        const int64_t row = lattice_at(&r->lattice, 0, y), out = y * width;
        for (int64_t x = 0; x < width; x++) {
            const uint32_t depth = float_bits(fabsf(r->filled[row + x] - r->bed[row + x]));
            raised += depth > 0;
            deepest = depth > deepest ? depth : deepest;
        }
        for (int64_t x = 0; filled && x < width; x++)
            filled[out + x] = isnan(r->height[out + x]) ? NAN : r->filled[row + x];
    }
    *report = (AreaReport){raised, bits_float(deepest)};
}

static void store_areas(const Routing *r, float *area) {
    const int64_t width = r->frame->width;
    const float cell_m2 = (float)(r->frame->cell_m * r->frame->cell_m);
    PARALLEL_FOR(y, 0, r->frame->height, r->lattice.size) {
        const int64_t row = lattice_at(&r->lattice, 0, y), out = y * width;
        const float breadth = lattice_breadth(&r->lattice, row);
        for (int64_t x = 0; x < width; x++) {
            const bool uncounted =
                !(r->lattice.kind[row + x] & CELL_FREE) && (!r->land || r->land[out + x]);
            const float cells = flow_cells(r->network.flow[row + x]) + (uncounted ? breadth : 0.0F);
            area[out + x] = isnan(r->height[out + x]) ? NAN : cells * cell_m2;
        }
    }
}

/* Each array is dropped once it is spent, so that the next can have its memory. */
static Status route(Routing *r, AreaOptions options, float *area, float *filled,
                    AreaReport *report) {
    const Frame *frame = r->frame;
    TRY(lattice_of_frame(&r->lattice, frame, &r->pool));
    r->bed = POOL_ARRAY(&r->pool, float, r->lattice.size);
    r->filled = POOL_ARRAY(&r->pool, float, r->lattice.size);
    TRY(network_create(&r->network, &r->lattice, &r->pool));
    r->network.column = frame->column;
    r->network.row = frame->row;
    bool has_holes;
    TRY(load_heights(r, &has_holes));
    if (has_holes)
        open_holes(r);
    const bool has_sea = r->land && memchr(r->land, 0, (size_t)frame_cells(frame));
    outlets_open_edges(&r->lattice, r->bed, (Edges){.always = options.open_edges || !has_sea});
    lattice_finish(&r->lattice);
    TRY(network_fill_and_link(&r->network, r->bed, r->filled, options.exponent == 0));
    store_fill(r, filled, report);
    pool_drop(&r->pool, r->bed);
    const Split split = {(float)options.exponent, INFINITY};
    TRY(network_accumulate(&r->network, r->filled, split, NULL));
    if (options.steepness)
        TRY(steepness_measure(frame, &r->network, r->filled, r->height, r->land,
                              options.steepness));
    pool_drop(&r->pool, r->filled);
    pool_drop(&r->pool, r->network.order);
    store_areas(r, area);
    return OK;
}

Status flow_area(const Frame *frame, const float *height, const uint8_t *land, AreaOptions options,
                 float *area, float *filled, AreaReport *report) {
    Routing routing = {.frame = frame, .height = height, .land = land};
    const Status status = route(&routing, options, area, filled, report);
    network_free(&routing.network);
    pool_free(&routing.pool);
    return status;
}
