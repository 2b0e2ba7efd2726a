#include "export/gltf/chunk.h"

#include "draw/map/styles.h"
#include "grid/bilinear.h"

/* Water is found one post past the edges, so that neighbours tuck their banks alike. */
enum { WIDE = CHUNK_SIDE + 2, COARSEST = 1 << (CHUNK_LEVELS - 1) };

/* A skirt hangs this many steps below the gap that it has to close, to hide rounding too. */
enum { SKIRT_SPARE_STEPS = 32 };

Posts chunk_posts(double chunk_m, int64_t x, int64_t y, int level) {
    const int64_t quads = CHUNK_QUADS >> level;
    return (Posts){0,         0,        chunk_m / (double)quads, x * quads, -(y + 1) * quads,
                   quads + 1, quads + 1};
}

static Posts own_posts(const Chunk *chunk) {
    Posts posts = chunk_posts(chunk->plan.chunk_m, chunk->x, chunk->y, 0);
    posts.east_m = posts.north_m = chunk->plan.shift_m;
    return posts;
}

static float whole_steps(float metres, double step_m) {
    return (float)(floor(metres / step_m + 0.5) * step_m);
}

static Status read_around(Mosaic *ground, Chunk *chunk) {
    Posts posts = own_posts(chunk);
    chunk->cell_posts =
        (int64_t)fmin(mosaic_frame(ground)->cell_m / posts.step_m + 0.5, CHUNK_MOST_RIM);
    chunk->rim = max_i64(chunk->cell_posts, COARSEST);
    posts.column -= chunk->rim;
    posts.row -= chunk->rim;
    posts.width = posts.height = CHUNK_SIDE + 2 * chunk->rim;
    return mosaic_values(ground, "height", posts, chunk->around);
}

static const float *around_post(const Chunk *chunk, int64_t post) {
    return chunk->around + (post / CHUNK_SIDE + chunk->rim) * (CHUNK_SIDE + 2 * chunk->rim) +
           post % CHUNK_SIDE + chunk->rim;
}

/* Where one side has no data, the slope is that of the other side alone. */
static float slope_at(const float *here, int64_t offset, float reach_m) {
    const float behind = *here - here[-offset], ahead = here[offset] - *here;
    const float rise = isnan(behind) ? ahead : isnan(ahead) ? behind : (ahead + behind) / 2;
    return isnan(rise) ? 0 : rise / reach_m;
}

void chunk_normal(const Chunk *chunk, int level, int64_t post, float normal[3]) {
    const int64_t reach = max_i64((int64_t)1 << level, chunk->cell_posts);
    const float reach_m = (float)((double)reach * chunk->plan.chunk_m / CHUNK_QUADS);
    const float *here = around_post(chunk, post);
    const float east = slope_at(here, reach, reach_m);
    const float south = slope_at(here, reach * (CHUNK_SIDE + 2 * chunk->rim), reach_m);
    normal[1] = 1 / sqrtf(1 + east * east + south * south);
    normal[0] = 0 - east * normal[1];
    normal[2] = 0 - south * normal[1];
}

static Status read_heights(Mosaic *ground, Chunk *chunk) {
    const Posts posts = own_posts(chunk);
    const double *window_m = chunk->plan.window_m, quad_m = COARSEST * posts.step_m;
    const double west = floor(window_m[0] / quad_m), south = floor(window_m[1] / quad_m);
    const double east = ceil((window_m[0] + window_m[2]) / quad_m);
    const double north = ceil((window_m[1] + window_m[3]) / quad_m);
    TRY(read_around(ground, chunk));
    chunk->low_m = INFINITY;
    chunk->high_m = -INFINITY;
    for (int64_t row = 0, i = 0; row < CHUNK_SIDE; row++)
        for (int64_t column = 0; column < CHUNK_SIDE; column++, i++) {
            const double x = (double)(posts.column + column) / COARSEST;
            const double y = -(double)(posts.row + row) / COARSEST;
            chunk->height[i] = *around_post(chunk, i);
            if (x < west || x > east || y < south || y > north || isnan(chunk->height[i])) {
                chunk->height[i] = NAN;
                continue;
            }
            chunk->height[i] = whole_steps(chunk->height[i], chunk_step_m(&chunk->plan));
            chunk->low_m = min_f(chunk->low_m, chunk->height[i]);
            chunk->high_m = max_f(chunk->high_m, chunk->height[i]);
        }
    return OK;
}

/* The water's level at the source's own samples, where it is not mixed with the banks' heights. */
static Status read_levels(Mosaic *ground, Posts cells, float *levels, float *depths) {
    const bool has_water = mosaic_layer(ground, "water"), has_land = mosaic_layer(ground, "land");
    TRY(mosaic_values(ground, "height", cells, levels));
    if (has_water || has_land)
        TRY(mosaic_values(ground, has_water ? "water" : "land", cells, depths));
    for (int64_t i = 0; i < cells.width * cells.height; i++)
        if (has_water)
            levels[i] = depths[i] > 0 ? levels[i] + depths[i] : NAN;
        else
            levels[i] = levels[i] < 0 && depths[i] == 0 ? 0 : NAN;
    return OK;
}

/* The rule's blend of those corners that are wet; NaN if none is. */
static float blend_wet(const float *corner, int64_t width, double east, double south) {
    const float levels[] = {corner[0], corner[1], corner[width], corner[width + 1]};
    double factors[4], sum = 0, weight = 0;
    bilinear_factors(east, south, factors);
    for (int i = 0; i < 4; i++)
        if (!isnan(levels[i])) {
            sum += factors[i] * levels[i];
            weight += factors[i];
        }
    return weight > 0 ? (float)(sum / weight) : NAN;
}

static Status find_levels(Mosaic *ground, const Chunk *chunk, Pool *pool, float *wide) {
    const Posts posts = own_posts(chunk);
    const double cell_m = mosaic_frame(ground)->cell_m;
    Posts cells = {cell_m / 2, cell_m / 2, cell_m * fmax(floor(posts.step_m / cell_m), 1), 0, 0,
                   0,          0};
    double east[WIDE], south[WIDE];
    const double ratio = posts.step_m / cells.step_m;
    const double shift = (posts.east_m - cells.east_m) / cells.step_m;
    for (int64_t i = 0; i < WIDE; i++) {
        east[i] = (double)(posts.column + i - 1) * ratio + shift;
        south[i] = (double)(posts.row + i - 1) * ratio - shift;
    }
    cells.column = (int64_t)floor(east[0]);
    cells.row = (int64_t)floor(south[0]);
    cells.width = (int64_t)floor(east[WIDE - 1]) - cells.column + 2;
    cells.height = (int64_t)floor(south[WIDE - 1]) - cells.row + 2;
    float *levels = POOL_ARRAY(pool, float, 2 * cells.width * cells.height);
    TRY(pool_status(pool));
    TRY(read_levels(ground, cells, levels, levels + cells.width * cells.height));
    for (int64_t y = 0; y < WIDE; y++)
        for (int64_t x = 0; x < WIDE; x++) {
            const double column = floor(east[x]), row = floor(south[y]);
            const int64_t corner =
                ((int64_t)row - cells.row) * cells.width + (int64_t)column - cells.column;
            wide[y * WIDE + x] =
                blend_wet(levels + corner, cells.width, east[x] - column, south[y] - row);
        }
    return OK;
}

/* Beside the water, its surface runs on level into the bank, or drops to meet a lower one. */
static float bank_level(const float *here, float ground_m) {
    float level = INFINITY;
    for (int64_t dy = -1; dy <= 1; dy++)
        for (int64_t dx = -1; dx <= 1; dx++)
            level = min_f(here[dy * WIDE + dx], level);
    return isinf(level) ? NAN : min_f(level, ground_m);
}

static Status read_water(Mosaic *ground, Chunk *chunk) {
    Pool pool = {0};
    float *wide = POOL_ARRAY(&pool, float, WIDE *WIDE);
    TRY(pool_status(&pool));
    const Status status = find_levels(ground, chunk, &pool, wide);
    for (int64_t i = 0; i < CHUNK_POSTS && !status.failed; i++) {
        const float *here = wide + (i / CHUNK_SIDE + 1) * WIDE + i % CHUNK_SIDE + 1;
        const float level = isnan(*here) ? bank_level(here, chunk->height[i]) : *here;
        chunk->water[i] =
            isnan(level + chunk->height[i]) ? NAN : whole_steps(level, chunk_step_m(&chunk->plan));
    }
    pool_free(&pool);
    return status;
}

static Status read_colors(Mosaic *ground, Chunk *chunk) {
    const bool has_color = mosaic_layer(ground, "color");
    const bool is_plain = !has_color || mosaic_is_partial(ground, "color");
    memset(chunk->rgb, 0, sizeof chunk->rgb);
    for (int64_t i = 0; i < CHUNK_POSTS && is_plain; i++) {
        float normal[3];
        chunk_normal(chunk, 0, i, normal);
        const float up = normal[1];
        plain_ground(max_f(chunk->height[i], 0) / (float)chunk->plan.land_top_m,
                     sqrtf(max_f(1 - up * up, 0)) / up, chunk->rgb[i]);
    }
    return has_color ? mosaic_colors_over(ground, "color", own_posts(chunk), chunk->rgb[0]) : OK;
}

static Status read_holes(Mosaic *ground, Chunk *chunk) {
    memset(chunk->hole, 0, sizeof chunk->hole);
    if (!mosaic_layer(ground, "hole"))
        return OK;
    Posts centres = own_posts(chunk);
    centres.east_m += centres.step_m / 2;
    centres.north_m -= centres.step_m / 2;
    centres.width = centres.height = CHUNK_QUADS;
    return mosaic_labels(ground, "hole", centres, chunk->hole);
}

Status chunk_read_shape(Mosaic *ground, Chunk *chunk) {
    TRY(read_heights(ground, chunk));
    if (isinf(chunk->low_m))
        return OK;
    TRY(read_water(ground, chunk));
    return read_holes(ground, chunk);
}

Status chunk_read(Mosaic *ground, Chunk *chunk) {
    TRY(chunk_read_shape(ground, chunk));
    if (isinf(chunk->low_m))
        return OK;
    TRY(read_colors(ground, chunk));
    const double step_m = chunk_step_m(&chunk->plan);
    chunk->skirt_m =
        whole_steps(chunk_gap_m(chunk->height) + (float)(SKIRT_SPARE_STEPS * step_m), step_m);
    chunk->base_m = chunk->low_m - chunk->skirt_m;
    return OK;
}
