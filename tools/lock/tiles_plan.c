#include "lock/tiles_plan.h"

#include "grid/extent.h"
#include "lock/tiles_sheet.h"

#define MOST_SAMPLES 5e7

enum { SHEET_SIDE = 4 * KEEP_BLOCK_SIDE };

/* The box round those of every `step`th sample in `box` that are nearer than `reach_m`. */
static CoreBox box_within(const KeptTiles *kept, bool in_window, const Frame *lattice, CoreBox box,
                          int64_t step, double reach_m, int64_t *count) {
    int64_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (int64_t y = box.top; y < box.top + box.height; y += step)
        for (int64_t x = box.left; x < box.left + box.width; x += step)
            if (keep_away_m(kept, in_window, frame_east_m(lattice, x), frame_north_m(lattice, y)) <
                reach_m) {
                left = min_i64(left, x), right = max_i64(right, x + 1);
                top = min_i64(top, y), bottom = y + 1;
                ++*count;
            }
    return right > left ? (CoreBox){left, top, right - left, bottom - top} : (CoreBox){0};
}

/* A square of the lattice. Those at the map's edges run on past it, as tiles do. */
static CoreBox square_at(const Frame *lattice, int64_t left, int64_t top, int64_t beyond) {
    const int64_t sideways = lattice->wrap ? 0 : beyond;
    const int64_t west = left ? left : -sideways, north = top ? top : -beyond;
    const int64_t east = left + KEEP_BLOCK_SIDE < lattice->width ? left + KEEP_BLOCK_SIDE
                                                                 : lattice->width + sideways;
    const int64_t south =
        top + KEEP_BLOCK_SIDE < lattice->height ? top + KEEP_BLOCK_SIDE : lattice->height + beyond;
    return (CoreBox){west, north, east - west, south - north};
}

static int compare_blocks(const void *first, const void *second) {
    const Frame *a = first, *b = second;
    const int64_t keys[][2] = {{a->row / SHEET_SIDE, b->row / SHEET_SIDE},
                               {a->column / SHEET_SIDE, b->column / SHEET_SIDE},
                               {a->row, b->row},
                               {a->column, b->column}};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

List plan_blocks(const KeptTiles *kept, bool is_detail, const Frame *lattice) {
    const double cell_m = lattice->cell_m, rim_m = lock_rim_m(kept->lock);
    const int64_t step = (int64_t)clamp_d(rim_m / 8 / cell_m, 1, KEEP_BLOCK_SIDE),
                  beyond = is_detail ? (int64_t)fmin(ceil(rim_m / cell_m), SHEET_SIDE) : 0;
    const Extent near_m = extent_grown(kept->lock->box_m, rim_m);
    const int64_t first = (int64_t)fmax((double)lattice->height - near_m.north / cell_m - 1, 0);
    List squares = {0}, blocks = {0};
    int64_t probes = 0, samples = 0;
    for (int64_t top = first - first % KEEP_BLOCK_SIDE;
         top < lattice->height && frame_north_m(lattice, top) >= near_m.south;
         top += KEEP_BLOCK_SIDE)
        for (int64_t left = 0; left < lattice->width; left += KEEP_BLOCK_SIDE) {
            const CoreBox square = square_at(lattice, left, top, beyond);
            const Frame frame = core_frame(lattice, square);
            if (extents_touch(lattice, near_m, extent_of_frame(&frame)) &&
                box_within(kept, is_detail, lattice, square, step, 1.2 * rim_m, &probes).width)
                LIST_PUSH(&squares, CoreBox, square);
            if (is_detail && (double)(probes * step * step) > MOST_SAMPLES)
                die("a lock may hold %.0f million samples of tiles, which is %.3g km2 at %.6g m "
                    "with its rim, and this would hold more; lock less ground, give --no-tiles, or "
                    "set tiles.window_m in planet.json to the part that needs its detail kept",
                    MOST_SAMPLES / 1e6, MOST_SAMPLES * cell_m * cell_m / 1e6, cell_m);
        }
    for (int64_t i = 0; i < squares.count; i++) {
        const CoreBox box = box_within(kept, is_detail, lattice, ((CoreBox *)squares.items)[i], 1,
                                       is_detail ? rim_m : keep_cover_m(kept), &samples);
        const Frame frame = core_frame(lattice, box);
        if (box.width && !frame_check(&frame).failed)
            LIST_PUSH(&blocks, Frame, frame);
    }
    list_free(&squares);
    list_sort(&blocks, sizeof(Frame), compare_blocks);
    return blocks;
}

Frame plan_sheet(const Frame *lattice, const List *blocks, int64_t first, int64_t *end) {
    const Frame *all = blocks->items;
    int64_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (*end = first; *end < blocks->count; ++*end) {
        const Frame *block = &all[*end];
        if (block->row / SHEET_SIDE != all[first].row / SHEET_SIDE ||
            block->column / SHEET_SIDE != all[first].column / SHEET_SIDE ||
            (*end > first && (block->column > right || block->column + block->width < left)))
            break;
        left = min_i64(left, block->column), right = max_i64(right, block->column + block->width);
        top = min_i64(top, block->row), bottom = max_i64(bottom, block->row + block->height);
    }
    return core_frame(lattice, core_grown((CoreBox){left, top, right - left, bottom - top},
                                          sheet_margin(lattice)));
}
