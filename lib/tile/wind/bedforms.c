#include "tile/wind/bedforms.h"

#include "base/parallel.h"
#include "tile/wind/pattern.h"

#define BARE_ROOM 0.02F      /* what a spline spills past the last cell that has room */
#define LEVELLED_SUPPLY 0.3F /* with less sand, dunes ride over the ground's own bumps */

#define FINE_CELLS 36 /* to a spacing: on coarser ones, one sample a cell makes crests jagged */

enum { BLOCK_WIDTH = SHEET_WIDTH - 2 * SHEET_MARGIN, BLOCK_ROWS = SHEET_ROWS - 2 * SHEET_MARGIN };

/* The four cells that a cubic B-spline reads along one axis, and the nearest of them. */
typedef struct {
    int64_t cells[4], nearest;
    float weights[4];
} SplineTaps;

/* What one thread works in. */
typedef struct {
    DuneEasel easel;
    float room[SHEET_SAMPLES];
    SplineTaps columns[SHEET_WIDTH], rows[SHEET_ROWS];
} SandBlock;

typedef struct {
    const Erg *erg;
    Frame frame;   /* of the samples */
    int64_t parts; /* samples each way that one result is the mean of */
    const float *rock_m;
    float *depth_m;
} SandLaying;

CoreBox bedforms_source_box(const Frame *source, const Frame *tile) {
    const Frame grown = core_frame_unwrapped(tile, core_grown(core_box(tile, NULL), SHEET_MARGIN));
    return window_source_box(source, &grown, 1);
}

static SplineTaps taps_at(const Frame *source, Position at,
                          int64_t (*fold)(const Frame *, int64_t)) {
    const float t = at.fraction, s = 1 - t;
    SplineTaps taps = {.nearest = fold(source, at.index + (t >= 0.5F)),
                       .weights = {s * s * s / 6, 2.0F / 3 - t * t * (1 - t / 2),
                                   2.0F / 3 - s * s * (1 - s / 2), t * t * t / 6}};
    for (int k = 0; k < 4; k++)
        taps.cells[k] = fold(source, at.index + k - 1);
    return taps;
}

SIMD_KERNEL(blend_rows,
            (float (*lines)[SHEET_WIDTH], const int *slots, const float *weights, float *result),
            (lines, slots, weights, result)) {
    const float *a = lines[slots[0]], *b = lines[slots[1]], *c = lines[slots[2]],
                *d = lines[slots[3]];
    SIMD_LOOP
    for (int x = 0; x < SHEET_WIDTH; x++)
        result[x] = b[x] + weights[0] * (a[x] - b[x]) + weights[2] * (c[x] - b[x]) +
                    weights[3] * (d[x] - b[x]);
}

static void upsample(const SandBlock *block, int64_t rows, const float *values, int64_t stride,
                     float *result) {
    float lines[4][SHEET_WIDTH];
    int64_t held[4] = {-1, -1, -1, -1};
    for (int64_t y = 0; y < rows; y++) {
        int slots[4];
        for (int k = 0; k < 4; k++) {
            const int64_t row = block->rows[y].cells[k];
            slots[k] = (int)(row % 4); /* four rows in turn, or mirrored, never share one */
            const float *line = values + row * stride;
            for (int x = 0; held[slots[k]] != row && x < SHEET_WIDTH; x++) {
                const int64_t *at = block->columns[x].cells;
                const float *weights = block->columns[x].weights, own = line[at[1]];
                lines[slots[k]][x] = own + weights[0] * (line[at[0]] - own) +
                                     weights[2] * (line[at[2]] - own) +
                                     weights[3] * (line[at[3]] - own);
            }
            held[slots[k]] = row;
        }
        blend_rows(lines, slots, block->rows[y].weights, result + y * SHEET_WIDTH);
    }
}

static uint8_t form_at(const Erg *erg, const SandBlock *block, int64_t x, int64_t y) {
    return erg->form[block->rows[y].nearest * erg->frame->width + block->columns[x].nearest];
}

/* Returns whether there is any sand. Forms reach further than the supply does. */
static bool list_forms(const Erg *erg, const SandBlock *block, int64_t rows, bool *is_here) {
    bool any = false;
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0;
             x < SHEET_WIDTH && (!y || block->rows[y].nearest != block->rows[y - 1].nearest); x++) {
            const uint8_t form = form_at(erg, block, x, y);
            is_here[form] = true;
            any |= form != 0;
        }
    return any;
}

static void draw_forms(const Erg *erg, const Frame *frame, const bool *is_here, SandBlock *block) {
    DuneEasel *easel = &block->easel;
    memset(easel->dunes_m, 0, sizeof easel->dunes_m);
    for (int form = 1; form < erg->form_count; form++) {
        if (!is_here[form])
            continue;
        for (int64_t y = 0, i = 0; y < frame->height; y++)
            for (int64_t x = 0; x < SHEET_WIDTH; x++, i++) {
                const float room = form_at(erg, block, x, y) == form ? block->room[i] : 0;
                easel->size[i] =
                    clamp_f((room - ERG_SHEET_ROOM) * (1 / (1 - ERG_SHEET_ROOM)), 0, 1);
                easel->heart[i] = ease_between(1, ERG_DRAA_ROOM, room);
            }
        pattern_draw(&erg->forms[form], frame, easel);
    }
}

/* The depth at (x, y) of a block, which is the first of the samples of one result. */
static float depth_at(const SandBlock *block, int64_t x, int64_t y, int64_t parts, float rock_m) {
    const DuneEasel *easel = &block->easel;
    float over_m = 0, dunes_m = 0, supply = 0, room = 0;
    for (int64_t row = y; row < y + parts; row++)
        for (int64_t i = row * SHEET_WIDTH + x; i < row * SHEET_WIDTH + x + parts; i++) {
            over_m += easel->floor_m[i] - rock_m, dunes_m += easel->dunes_m[i];
            supply += easel->supply[i], room += block->room[i];
        }
    const float share = 1 / (float)(parts * parts);
    const float depth_m = share *
                          (dunes_m + over_m * ease_between(0, LEVELLED_SUPPLY, share * supply)) *
                          ease_between(BARE_ROOM, ERG_SHEET_ROOM, share * room);
    return depth_m > 0 ? floorf(depth_m / ERG_STEP_M) * ERG_STEP_M : 0;
}

static void lay_block(const SandLaying *laying, CoreBox box, SandBlock *block) {
    const Erg *erg = laying->erg;
    const Frame *source = erg->frame;
    Frame frame = core_frame_unwrapped(&laying->frame, core_grown(box, SHEET_MARGIN));
    for (int64_t x = 0; x < SHEET_WIDTH; x++) /* columns past the block's end repeat its last */
        block->columns[x] =
            taps_at(source, window_source_column(source, &frame, min_i64(x, frame.width - 1)),
                    window_fold_column);
    for (int64_t y = 0; y < frame.height; y++)
        block->rows[y] = taps_at(source, window_source_row(source, &frame, y), window_fold_row);
    frame.width = SHEET_WIDTH;
    bool is_here[GRID_MAX_LABELS] = {0};
    if (!list_forms(erg, block, frame.height, is_here))
        return;
    upsample(block, frame.height, erg->floor_m, source->width, block->easel.floor_m);
    upsample(block, frame.height, erg->supply, source->width, block->easel.supply);
    upsample(block, frame.height, erg->room, source->width, block->room);
    draw_forms(erg, &frame, is_here, block);
    const int64_t parts = laying->parts, width = laying->frame.width / parts;
    for (int64_t y = 0; y < box.height; y += parts) {
        int64_t at = (box.top + y) / parts * width + box.left / parts;
        for (int64_t x = 0; x < box.width; x += parts, at++)
            if (form_at(erg, block, x + SHEET_MARGIN, y + SHEET_MARGIN))
                laying->depth_m[at] =
                    depth_at(block, x + SHEET_MARGIN, y + SHEET_MARGIN, parts, laying->rock_m[at]);
    }
}

static Status lay(const SandLaying *laying) {
    const Frame *frame = &laying->frame;
    const int64_t across = ceil_div(frame->width, BLOCK_WIDTH),
                  down = ceil_div(frame->height, BLOCK_ROWS);
    Pool pool = {0};
    SandBlock *blocks = POOL_ARRAY(&pool, SandBlock, parallel_threads(frame_cells(frame)));
    TRY(pool_status(&pool));
    PARALLEL_JOBS(frame_cells(frame))
    for (int64_t i = 0; i < across * down; i++) {
        const int64_t left = i % across * BLOCK_WIDTH, top = i / across * BLOCK_ROWS;
        lay_block(laying,
                  (CoreBox){left, top, min_i64(BLOCK_WIDTH, frame->width - left),
                            min_i64(BLOCK_ROWS, frame->height - top)},
                  &blocks[omp_get_thread_num()]);
    }
    pool_free(&pool);
    return OK;
}

Status bedforms_on_tile(const Erg *erg, const Frame *tile, const float *rock_m, float *depth_m) {
    return lay(&(SandLaying){erg, *tile, 1, rock_m, depth_m});
}

Status bedforms_on_world(const Erg *erg, const float *rock_m, float *depth_m) {
    const Frame *own = erg->frame;
    if (own->sphere)
        return bedforms_on_globe(erg, rock_m, depth_m);
    double closest_m = INFINITY;
    for (int form = 1; form < erg->form_count; form++)
        closest_m = fmin(closest_m, erg->forms[form].spacing_m);
    if (closest_m >= FINE_CELLS * own->cell_m)
        return bedforms_on_tile(erg, own, rock_m, depth_m);
    Frame fine =
        frame_of_world(2 * own->world_width, 2 * own->world_height, own->cell_m / 2, own->wrap);
    fine.column = 2 * own->column, fine.width = 2 * own->width;
    fine.row = 2 * own->row, fine.height = 2 * own->height;
    return lay(&(SandLaying){erg, fine, 2, rock_m, depth_m});
}
