#include "draw/map/reproject.h"

#include "base/parallel.h"
#include "grid/bilinear.h"
#include "grid/seam.h"

/* Where a pixel comes from: four pixels of the source, and its share of the way east and south. */
typedef struct {
    int64_t corners[4];
    float east, south;
} Source;

/* Pixels off the globe take the spot of the nearest in their row that is on it. */
static void extend_row(Vec2f *spots, const uint8_t *inside, int64_t width) {
    const uint8_t *first = memchr(inside, 1, (size_t)width);
    for (int64_t x = 0; first && x < width; x++)
        if (!inside[x])
            spots[x] = spots[x < first - inside ? first - inside : x - 1];
}

static void find_spots(const MapRaster *from, const Projection *projection, Vec2 *places_m,
                       Vec2f *spots, uint8_t *inside) {
    const int64_t width = projection->width;
    for (int64_t y = 0; y < projection->height; y++, spots += width, inside += width) {
        projection_row(projection, y, places_m);
        for (int64_t x = 0; x < width; x++) {
            const Vec2 spot = patch_spot(from, places_m[x].x, places_m[x].y);
            inside[x] = spot.x == spot.x;
            spots[x] = inside[x] ? (Vec2f){(float)spot.x, (float)spot.y} : (Vec2f){0, 0};
        }
        extend_row(spots, inside, width);
    }
}

static Source source_at(const Frame *frame, Vec2f spot) {
    const int64_t x = floor_i32(spot.x - 0.5F), y = floor_i32(spot.y - 0.5F);
    const int64_t west = extend_i64(x, frame->width, frame->wrap),
                  east = extend_i64(x + 1, frame->width, frame->wrap);
    const int64_t north = clamp_i64(y, 0, frame->height - 1) * frame->width,
                  south = clamp_i64(y + 1, 0, frame->height - 1) * frame->width;
    return (Source){{north + west, north + east, south + west, south + east},
                    spot.x - 0.5F - (float)x,
                    spot.y - 0.5F - (float)y};
}

static float blend_floats(const float *from, int64_t stride, const Source *at) {
    return bilerp_f(from[stride * at->corners[0]], from[stride * at->corners[1]],
                    from[stride * at->corners[2]], from[stride * at->corners[3]], at->east,
                    at->south);
}

static void blend_bytes(const uint8_t *from, int64_t channels, const Source *at, int64_t pixel,
                        uint8_t *to) {
    for (int64_t c = 0; from && c < channels; c++)
        to[channels * pixel + c] =
            (uint8_t)(bilerp_f(from[channels * at->corners[0] + c],
                               from[channels * at->corners[1] + c],
                               from[channels * at->corners[2] + c],
                               from[channels * at->corners[3] + c], at->east, at->south) +
                      0.5F);
}

/* The step over the ground, east and south, from one spot to another. */
static Vec2f ground_step(const MapRaster *from, Vec2f a, Vec2f b, float breadth) {
    return (Vec2f){breadth * (float)seam_offset(a.x, b.x, (double)from->frame.width), b.y - a.y};
}

/* A slope keeps its steepness, and takes the direction that it has in the picture. */
static Rise turned(Rise slope, Vec2f rightward, Vec2f downward) {
    const Vec2f ground = {slope.east, slope.south};
    const Rise seen = {vec2f_dot(ground, rightward), vec2f_dot(ground, downward)};
    const float scale = rise_length(slope) / max_f(rise_length(seen), 1e-20F);
    return (Rise){seen.east * scale, seen.south * scale};
}

static Rise slope_at(const MapRaster *from, const MapRaster *to, const Vec2f *spots,
                     const float *breadths, const Source *at, int64_t x, int64_t y) {
    const int64_t width = to->frame.width, row = at->corners[0] / from->frame.width;
    const Rise slope = {blend_floats(&from->slopes->east, 2, at),
                        blend_floats(&from->slopes->south, 2, at)};
    if (!to->lens)
        return (Rise){slope.east * from->calm[row], slope.south * from->calm[row]};
    return turned(slope,
                  ground_step(from, spots[y * width + max_i64(x - 1, 0)],
                              spots[y * width + min_i64(x + 1, width - 1)], breadths[row]),
                  ground_step(from, spots[max_i64(y - 1, 0) * width + x],
                              spots[min_i64(y + 1, to->frame.height - 1) * width + x],
                              breadths[row]));
}

static void move_fields(const MapRaster *from, const Vec2f *spots, const float *breadths,
                        MapRaster *to) {
    PARALLEL_FOR(y, 0, to->frame.height, frame_cells(&to->frame))
        for (int64_t x = 0; x < to->frame.width; x++) {
            const int64_t pixel = y * to->frame.width + x;
            const Source at = source_at(&from->frame, spots[pixel]);
            const bool is_mapped =
                spots[pixel].y >= 0 && spots[pixel].y <= (float)from->frame.height;
            to->height[pixel] = is_mapped ? blend_floats(from->height, 1, &at) : NAN;
            if (from->values)
                to->values[pixel] = blend_floats(from->values, 1, &at);
            if (from->slopes)
                to->slopes[pixel] = slope_at(from, to, spots, breadths, &at, x, y);
            if (from->woods)
                to->woods[pixel] = from->woods[at.corners[bilinear_nearest(at.east, at.south)]];
            blend_bytes(from->sea, 1, &at, pixel, to->sea);
            blend_bytes(from->wet, 1, &at, pixel, to->wet);
            blend_bytes(from->washes, 2, &at, pixel, to->washes);
            blend_bytes(from->ice, 1, &at, pixel, to->ice);
            blend_bytes(from->ground, 3, &at, pixel, to->ground);
            blend_bytes(from->classes, 3, &at, pixel, to->classes);
        }
}

static void *like(const void *model, int64_t count, size_t size, Pool *pool) {
    return model ? pool_take(pool, count, size) : NULL;
}

Status patch_reproject(const MapRaster *from, const Projection *projection, Pool *pool,
                       MapRaster *to, uint8_t **inside) {
    const int64_t count = projection->width * projection->height;
    const bool is_plain = projection->kind == PROJECTION_PLAIN;
    *to = (MapRaster){.frame = frame_of_world(projection->width, projection->height,
                                              projection->pixel_m, is_plain && from->frame.wrap),
                      .west_m = from->west_m,
                      .north_m = from->north_m,
                      .row_m = is_plain ? projection->window_m[3] / (double)projection->height
                                        : projection->pixel_m,
                      .height = POOL_ARRAY(pool, float, count),
                      .sea = POOL_ARRAY(pool, uint8_t, count),
                      .wet = POOL_ARRAY(pool, uint8_t, count),
                      .woods = like(from->woods, count, 1, pool),
                      .ground = like(from->ground, count, 3, pool),
                      .classes = like(from->classes, count, 3, pool),
                      .washes = like(from->washes, count, 2, pool),
                      .ice = like(from->ice, count, 1, pool),
                      .values = like(from->values, count, sizeof(float), pool),
                      .slopes = like(from->slopes, count, sizeof(Rise), pool),
                      .emphasis = from->emphasis,
                      .pack_ice = from->pack_ice,
                      .globe = from->globe,
                      .lens = is_plain ? NULL : &projection->lens};
    *inside = POOL_ARRAY(pool, uint8_t, count);
    Vec2f *spots = POOL_ARRAY(pool, Vec2f, count);
    Vec2 *places_m = POOL_ARRAY(pool, Vec2, projection->width);
    float *breadths = POOL_ARRAY(pool, float, from->frame.height);
    TRY(pool_status(pool));
    for (int64_t y = 0; !is_plain && y < from->frame.height; y++)
        breadths[y] = (float)cos_deg(
            globe_degrees(&from->globe, (Vec2){0, from->north_m - ((double)y + 0.5) * from->row_m})
                .y);
    find_spots(from, projection, places_m, spots, *inside);
    move_fields(from, spots, breadths, to);
    pool_drop(pool, spots);
    return OK;
}
