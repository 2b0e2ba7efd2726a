#include "world/settle/blocks.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "field/regrid.h"
#include "grid/sphere.h"

#define MOST_BLOCKS 2e6
#define SMALLEST_BLOCK_M 24.0

int64_t landmass_holding(const Landmasses *masses, const Frame *frame, int64_t cell) {
    const int64_t row = cell / frame->width, column = cell % frame->width;
    for (int64_t m = 0; m < masses->count && cell >= 0; m++) {
        const Landmass *mass = &masses->items[m];
        if (row < mass->row || row >= mass->row + mass->height)
            continue;
        int64_t low = 0, high = mass->run_count; /* finds the last run that starts by the cell */
        while (high - low > 1) {
            const Run *run = &mass->runs[(low + high) / 2];
            *(run_start(frame, run) <= cell ? &low : &high) = (low + high) / 2;
        }
        const Run *run = &mass->runs[low];
        if (run->row == row && column >= run->column && column < run->column + run->length)
            return m + 1;
    }
    return 0;
}

static int in_raster_order(const void *a, const void *b) {
    const Run *p = a, *q = b;
    return p->row != q->row ? COMPARE(p->row, q->row) : COMPARE(p->column, q->column);
}

/* A landmass that lies on the seam has its runs in another order. */
static Status find_in_order(const Frame *frame, const uint8_t *mask, Pool *pool,
                            Landmasses *found) {
    TRY(landmasses_find(frame, mask, pool, found));
    for (Landmass *mass = found->items; mass < found->items + found->count; mass++)
        if (mass->rings || mass->column + mass->width > frame->width)
            qsort(mass->runs, (size_t)mass->run_count, sizeof(Run), in_raster_order);
    return OK;
}

static void measure_block(Blocks *blocks, const uint8_t *open, int64_t x, int64_t y) {
    const Terrain *ground = blocks->ground;
    const int64_t width = ground->frame->width, block = y * blocks->frame.width + x;
    const Footprint box = regrid_footprint(ground->frame, &blocks->frame, x, y);
    int64_t count = 0, rivers = 0;
    float sum_m = 0, rises_m = 0, area_m2 = 0;
    const float breadth = (float)frame_row_breadth(&blocks->frame, (double)y);
    for (int64_t row = box.top; row < box.bottom; row++)
        for (int64_t column = box.left; column < box.right; column++) {
            const int64_t i = row * width + column;
            if (!open[i])
                continue;
            const int64_t east = column + 1 < width && open[i + 1] ? i + 1 : i;
            const int64_t south =
                row + 1 < ground->frame->height && open[i + width] ? i + width : i;
            const float z = ground->height[i], dx = (ground->height[east] - z) / breadth,
                        dy = ground->height[south] - z;
            count++;
            rivers += ground->wet[i] > 0;
            sum_m += z;
            rises_m += sqrtf(dx * dx + dy * dy);
            area_m2 = ground->area ? max_f(ground->area[i], area_m2) : 0;
        }
    if (!count)
        return;
    blocks->height_m[block] = sum_m / (float)count;
    blocks->slope[block] = rises_m / (float)((double)count * ground->frame->cell_m);
    blocks->open_share[block] =
        (float)count / (float)((box.right - box.left) * (box.bottom - box.top));
    blocks->river_share[block] = (float)rivers / (float)count;
    blocks->area_m2[block] = area_m2;
}

/* A block that several pieces share goes to the first, which is the largest. */
static void claim_blocks(Blocks *blocks) {
    const Frame *cells = blocks->ground->frame, *frame = &blocks->frame;
    for (int64_t p = blocks->pieces.count - 1; p >= 0; p--) {
        const Landmass *piece = &blocks->pieces.items[p];
        for (const Run *run = piece->runs; run < piece->runs + piece->run_count; run++) {
            int32_t *row = blocks->piece +
                           (2 * run->row + 1) * frame->height / (2 * cells->height) * frame->width;
            const int64_t last = run->column + run->length - 1;
            for (int64_t x = (2 * run->column + 1) * frame->width / (2 * cells->width);
                 x <= (2 * last + 1) * frame->width / (2 * cells->width); x++)
                row[x] = (int32_t)p + 1;
        }
        blocks->mass_of_piece[p + 1] = landmass_holding(
            &blocks->masses, cells, piece->runs->row * cells->width + piece->runs->column);
    }
}

/* On a sphere, a row gives only as many cells as would be square there. */
static void count_heights(Blocks *blocks) {
    const Terrain *ground = blocks->ground;
    double owed = 0;
    for (int64_t y = 0, i = 0; y < ground->frame->height; y++) {
        const double breadth = frame_row_breadth(ground->frame, (double)y);
        for (int64_t x = 0; x < ground->frame->width; x++, i++)
            if (ground->wet[i] != STILL_WATER && (owed += breadth) >= 1) {
                blocks->heights->counts[histogram_bin(ground->height[i])]++;
                owed--;
            }
    }
}

Status blocks_survey(Blocks *blocks, const Terrain *ground, const bool *not_class) {
    const Frame *cells = ground->frame;
    const double factor = ceil(
        fmax(sqrt((double)frame_cells(cells) / MOST_BLOCKS), SMALLEST_BLOCK_M / cells->cell_m));
    const int64_t height = (int64_t)ceil((double)cells->height / factor);
    const int64_t width = cells->sphere ? 2 * height : (int64_t)ceil((double)cells->width / factor);
    *blocks = (Blocks){
        .ground = ground,
        .frame = frame_of_world(width, height, ground->map.width_m / (double)width, cells->wrap)};
    blocks->frame.sphere = cells->sphere;
    Pool *pool = &blocks->pool;
    const int64_t count = frame_cells(&blocks->frame);
    float **const layers[] = {&blocks->height_m, &blocks->slope, &blocks->open_share,
                              &blocks->river_share, &blocks->area_m2};
    for (int i = 0; i < COUNT_OF(layers); i++)
        *layers[i] = POOL_ARRAY(pool, float, count);
    blocks->piece = POOL_ARRAY(pool, int32_t, count);
    blocks->heights = POOL_ARRAY(pool, Histogram, 1);
    uint8_t *open = POOL_ARRAY(pool, uint8_t, frame_cells(cells));
    TRY(pool_status(pool));
    PARALLEL_CELLS(frame_cells(cells))
    for (int64_t i = 0; i < frame_cells(cells); i++)
        open[i] = terrain_is_open(ground, i, not_class);
    TRY(find_in_order(cells, ground->land, pool, &blocks->masses));
    TRY(find_in_order(cells, open, pool, &blocks->pieces));
    blocks->mass_of_piece = POOL_ARRAY(pool, int64_t, blocks->pieces.count + 1);
    TRY(pool_status(pool));
    claim_blocks(blocks);
    PARALLEL_FOR(y, 0, blocks->frame.height, frame_cells(cells))
        for (int64_t x = 0; x < width; x++)
            measure_block(blocks, open, x, y);
    pool_drop(pool, open);
    count_heights(blocks);
    return OK;
}
