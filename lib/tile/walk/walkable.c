#include "tile/walk/walkable.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/bilinear.h"
#include "grid/seam.h"

enum { BAND = 256 };

static int64_t nearest_edge(int64_t cells, double scale) {
    return (int64_t)floor((double)cells * scale + 0.5);
}

Frame walkable_frame(const Mosaic *ground, int64_t tile, const Gait *gait) {
    const Frame *all = mosaic_frame(ground), own = mosaic_tile_frame(ground, tile);
    const int64_t columns = max_i64(nearest_edge(all->world_width, all->cell_m / gait->cell_m), 1);
    const double cell_m = all->wrap ? frame_world_width_m(all) / (double)columns : gait->cell_m;
    const double scale = all->cell_m / cell_m;
    Frame frame =
        frame_of_world(columns, nearest_edge(all->world_height, scale), cell_m, all->wrap);
    const int64_t west = nearest_edge(own.column, scale),
                  east = nearest_edge(own.column + own.width, scale);
    const int64_t north = nearest_edge(own.world_height - own.row, scale);
    const int64_t south = nearest_edge(own.world_height - own.row - own.height, scale);
    frame.column = all->wrap ? wrap_i64(west, columns) : max_i64(west, 0);
    frame.width = all->wrap ? min_i64(east - west, columns) : min_i64(east, columns) - frame.column;
    frame.row = max_i64(frame.world_height - north, 0);
    frame.height = frame.world_height - max_i64(south, 0) - frame.row;
    return frame;
}

static Status read_band(Mosaic *ground, Posts posts, const Gait *gait, float *height,
                        uint8_t *state, float *spare) {
    const int64_t count = posts.width * posts.height;
    const float wade_m = (float)gait->wade_m;
    const char *wet = mosaic_layer(ground, "water")  ? "water"
                      : mosaic_layer(ground, "land") ? "land"
                                                     : NULL;
    TRY(mosaic_values(ground, "height", posts, height));
    if (wet)
        TRY(mosaic_values(ground, wet, posts, spare));
    for (int64_t i = 0; i < count; i++) {
        /* A sea that is given no floor is deep. */
        const bool sea = wet ? spare[i] == 0 : height[i] <= 0;
        const bool deep = wet && *wet == 'w' ? spare[i] > wade_m
                                             : sea && !(height[i] < 0 && height[i] >= -wade_m);
        state[i] = !deep && isfinite(height[i]) ? WALKABLE_OPEN : WALKABLE_SHUT;
    }
    if (mosaic_layer(ground, "hole")) {
        TRY(mosaic_values(ground, "hole", posts, spare));
        for (int64_t i = 0; i < count; i++)
            state[i] = spare[i] >= 0.5F ? WALKABLE_SHUT : state[i];
    }
    if (mosaic_layer(ground, "deck")) {
        TRY(mosaic_values(ground, "deck", posts, spare));
        for (int64_t i = 0; i < count; i++) {
            state[i] = isfinite(spare[i]) ? WALKABLE_OPEN : state[i];
            height[i] = isfinite(spare[i]) ? spare[i] : height[i];
        }
    }
    if (mosaic_layer(ground, "blocked")) {
        TRY(mosaic_values(ground, "blocked", posts, spare));
        for (int64_t i = 0; i < count; i++)
            state[i] = spare[i] >= 0.5F ? WALKABLE_SOLID : state[i];
    }
    return OK;
}

/* Past the map the rule holds the edge, and that level strip would be a way round any cliff. */
static void shut_outside(const Frame *map, Posts posts, float *height, uint8_t *state) {
    const double middle_m = frame_east_m(map, 0);
    const double level_m = frame_north_m(map, 0);
    for (int axis = 0; axis < 2; axis++)
        for (int64_t i = 0; i < (axis ? posts.height : posts.width); i++) {
            if (axis ? bilinear_covers(map, middle_m,
                                       posts.north_m - (double)(posts.row + i) * posts.step_m)
                     : bilinear_covers(
                           map, posts.east_m + (double)(posts.column + i) * posts.step_m, level_m))
                continue;
            for (int64_t j = 0; j < (axis ? posts.width : posts.height); j++) {
                const int64_t cell = axis ? i * posts.width + j : j * posts.width + i;
                height[cell] = NAN;
                state[cell] = WALKABLE_SOLID;
            }
        }
}

/* Toward no data the ground is taken to go on as it came. */
SIMD_INLINE float rise_to(float other, float own, float opposite) {
    return other == other ? other - own : opposite == opposite ? own - opposite : 0;
}

/* The mean of the rises on either side, but a step on one side does not count as slope. */
SIMD_INLINE float tilt(float a, float b, float steepest) {
    const bool a_steps = fabsf(a) > steepest, b_steps = fabsf(b) > steepest;
    return a_steps == b_steps ? (a - b) / 2 : a_steps ? b : a;
}

SIMD_KERNEL(shut_steep,
            (const float *z, int64_t stride, float steepest, float tallest, uint8_t *state),
            (z, stride, steepest, tallest, state)) {
    SIMD_LOOP
    for (int64_t x = 1; x < stride - 1; x++) {
        const float w = rise_to(z[x - 1], z[x], z[x + 1]), e = rise_to(z[x + 1], z[x], z[x - 1]);
        const float n = rise_to(z[x - stride], z[x], z[x + stride]),
                    s = rise_to(z[x + stride], z[x], z[x - stride]);
        const float east = tilt(e, w, steepest), north = tilt(n, s, steepest);
        const float most = max_f(max_f(fabsf(w), fabsf(e)), max_f(fabsf(n), fabsf(s)));
        const bool legal = (east * east + north * north <= steepest * steepest) & (most <= tallest);
        state[x] = ((state[x] == WALKABLE_OPEN) & !legal) ? WALKABLE_SHUT : state[x];
    }
}

Status walkable_read(Mosaic *ground, Frame frame, const Gait *gait, Walkable *walkable) {
    const int64_t margin = (int64_t)(gait->jump_m / frame.cell_m) + 2;
    const int64_t stride = frame.width + 2 * margin, rows = frame.height + 2 * margin;
    if ((double)stride * (double)rows > WALKABLE_MAX_CELLS)
        return FAIL("a tile of %lld x %lld cells is past the limit of %.0f; walk smaller tiles, or "
                    "raise --cell-m",
                    (long long)frame.width, (long long)frame.height, WALKABLE_MAX_CELLS);
    float *height = POOL_ARRAY(&walkable->pool, float, stride *rows);
    float *spare = POOL_ARRAY(&walkable->pool, float, stride *BAND);
    uint8_t *state = POOL_ARRAY(&walkable->pool, uint8_t, stride * rows);
    TRY(pool_status(&walkable->pool));
    Posts posts = posts_of_frame(&frame);
    posts.column -= margin;
    posts.width = stride;
    for (int64_t y = 0; y < rows; y += BAND) {
        posts.row = frame.row - margin + y;
        posts.height = min_i64(BAND, rows - y);
        TRY(read_band(ground, posts, gait, height + y * stride, state + y * stride, spare));
        shut_outside(mosaic_frame(ground), posts, height + y * stride, state + y * stride);
    }
    const float steepest =
        (float)(frame.cell_m * sin_deg(gait->slope_deg) / cos_deg(gait->slope_deg));
    PARALLEL_FOR(y, 1, rows - 1, stride * rows)
        shut_steep(height + y * stride, stride, steepest, max_f(steepest, (float)gait->step_m),
                   state + y * stride);
    *walkable = (Walkable){frame,
                           margin,
                           stride,
                           height + margin * (stride + 1),
                           state + margin * (stride + 1),
                           walkable->pool};
    return OK;
}

static void block_disc(Walkable *walkable, double x, double y, double radius) {
    const double margin = (double)walkable->margin, reach = radius + 1;
    const double left = fmax(floor(x - reach), -margin), top = fmax(floor(y - reach), -margin);
    const double right = fmin(x + reach, (double)walkable->frame.width + margin - 1);
    const double bottom = fmin(y + reach, (double)walkable->frame.height + margin - 1);
    if (left > right || top > bottom)
        return;
    for (int64_t row = (int64_t)top; (double)row <= bottom; row++)
        for (int64_t column = (int64_t)left; (double)column <= right; column++) {
            const double east = (double)column + 0.5 - x, south = (double)row + 0.5 - y;
            if (east * east + south * south <= radius * radius ||
                ((double)column == floor(x) && (double)row == floor(y)))
                walkable->state[row * walkable->stride + column] = WALKABLE_SOLID;
        }
}

void walkable_block(Walkable *walkable, double east_m, double north_m, double radius_m) {
    const Frame *frame = &walkable->frame;
    const double turn = (double)frame->world_width;
    /* In sixty-fourths of a cell, which every window subtracts exactly. */
    double x = floor(64 * east_m / frame->cell_m) / 64 - (double)frame->column;
    const double y = (double)(frame->world_height - frame->row) -
                     (floor(64 * north_m / frame->cell_m) + 0.5) / 64;
    x = seam_wrap(x, frame_turn_cells(frame));
    for (int turns = -frame->wrap; turns <= frame->wrap; turns++)
        block_disc(walkable, x + turns * turn, y, radius_m / frame->cell_m);
}

void walkable_pack(const Walkable *walkable, uint8_t *bits) {
    const int64_t width = walkable->frame.width, row_bytes = ceil_div(width, 8);
    PARALLEL_FOR(y, 0, walkable->frame.height, frame_cells(&walkable->frame))
        for (int64_t x = 0; x < width; x += 8) {
            const uint8_t *state = walkable->state + y * walkable->stride + x;
            unsigned byte = 0;
            for (int64_t bit = 0; bit < min_i64(8, width - x); bit++)
                byte |= (unsigned)(state[bit] == WALKABLE_OPEN) << (7 - bit);
            bits[y * row_bytes + x / 8] = (uint8_t)byte;
        }
}
