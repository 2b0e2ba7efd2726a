#include "draw/relief/tint.h"

#include "base/parallel.h"
#include "draw/relief/ramp.h"
#include "draw/relief/washes.h"
#include "field/blur.h"
#include "field/histogram.h"
#include "field/stretch.h"
#include "world/climate/biome.h"

#define PLAIN_SEA_DEPTH_M 300.0F /* of a sea that has no depth of its own */
#define HALF_DARK_DEPTH_M 220.0F
#define HALF_DARK_LAKE_M 25.0F
#define RIVER_INK 2.5F       /* a river a sixth of a cell wide is drawn solid */
#define SHALLOWS_SHARE 0.005 /* of the world's width: how far the water pales toward a shore */

/* What the sky gives ground that the sun misses, and where the sun's own share tops out. */
static const Color SKYLIGHT = {{0.27F, 0.31F, 0.40F}};
#define BRIGHTEST 1.22F
#define FLOOR_SHADING 0.5F /* of the light and shade that shows through the water */
#define SAND_COVER 0.7F
#define DESERT_COVER 0.75F
#define DUNE_COVER 0.9F
#define LAVA_COVER 0.75F
#define SHOWS_FROM_M 1.0F /* thinner ice lies under rubble, and thinner sand only lines gullies */

static bool is_land(const Relief *relief, int64_t cell) {
    return relief->land ? relief->land[cell] : relief->height[cell] > 0;
}

Status tint_ceiling(const Relief *relief, double *top_m) {
    Pool pool = {0};
    Histogram *heights = POOL_ARRAY(&pool, Histogram, 1);
    TRY(pool_status(&pool));
    for (int64_t cell = 0; cell < frame_cells(relief->frame); cell++)
        if (is_land(relief, cell) && isfinite(relief->height[cell]))
            heights->counts[histogram_bin(relief->height[cell])]++;
    *top_m = fmax(histogram_quantile(heights, TINT_PERCENTILE / 100), 0.001);
    pool_free(&pool);
    return OK;
}

static bool lacks_floor(const Relief *relief) {
    for (int64_t cell = 0; cell < frame_cells(relief->frame); cell++)
        if (!is_land(relief, cell) && relief->height[cell] >= 0)
            return true;
    return false;
}

/* Painted depths are flat, so they are blurred, with land as 0, to look like a sea bed. */
static Status soften_depths(const Relief *relief, float *depth) {
    const Frame *frame = relief->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t first = y * frame->width, end = first + frame->width, count; first < end;
             first += count) {
            count = relief->land ? stretch_of(relief->land + first, end - first) : 1;
            for (int64_t i = is_land(relief, first) ? count : 0; i < count; i++)
                depth[first + i] =
                    clamp_f(relief->depth ? relief->depth[first + i] : PLAIN_SEA_DEPTH_M, 0, 1e5F);
        }
    const double sigma = SHALLOWS_SHARE * (double)frame->world_width;
    return blur_frame_level(frame, depth, sigma);
}

SIMD_INLINE Color sea_color(float half_m, float depth_m, float light) {
    const Color shallow = color_hex(0x9fd4d9), deep = color_hex(0x0b2a5c);
    Color color;
    UNROLLED
    for (int c = 0; c < 3; c++)
        color.channel[c] =
            lerp_f(shallow.channel[c], deep.channel[c], depth_m / (depth_m + half_m)) *
            lerp_f(1, min_f(light, BRIGHTEST), FLOOR_SHADING);
    return color;
}

static bool shows(const float *depth_m, int64_t cell) {
    return depth_m && depth_m[cell] > SHOWS_FROM_M;
}

static bool is_desert(const Relief *relief, int64_t cell) {
    return relief->biome &&
           (relief->biome[cell] == BIOME_DESERT || relief->biome[cell] == BIOME_COLD_DESERT);
}

/* A sea with no floor has its softened depth, and no shading. */
SIMD_INLINE Color sea_at(float half_m, float z, float softened_m, float light) {
    return sea_color(half_m, z < 0 ? min_f(-z, 1e5F) : max_f(softened_m, 0), z < 0 ? light : 1);
}

SIMD_INLINE float sunlit(float value, int channel, float light) {
    return value * min_f(lerp_f(SKYLIGHT.channel[channel], 1, light), BRIGHTEST);
}

SIMD_INLINE uint8_t code_of(float value, float z) {
    return (uint8_t)(int32_t)(isnan(z) ? 0 : clamp_f(value + 0.5F, 0, 255));
}

static Color land_color(const Relief *relief, int64_t cell, float share_of_top, float harsh,
                        float light) {
    const bool sandy = relief->sediment && relief->sediment[cell];
    Color color = ramp_at(RAMP_TERRAIN, share_of_top);
    if (relief->emphasis.land > 1)
        color = washed_land(color, share_of_top, harsh);
    else if (is_desert(relief, cell))
        color = color_mix(color, color_hex(0xd6b983), DESERT_COVER);
    if (shows(relief->lava, cell))
        color = color_mix(color, color_hex(0x3d3634), LAVA_COVER);
    if (shows(relief->dune, cell))
        color = color_mix(color, color_hex(0xecc984), DUNE_COVER);
    for (int c = 0; sandy && c < 3; c++)
        color.channel[c] = lerp_f(color.channel[c], color_hex(0xe2d6a4).channel[c], SAND_COVER);
    if (relief->salt && relief->salt[cell])
        color = color_hex(SALT_PAN_RGB);
    if ((relief->biome && relief->biome[cell] == BIOME_ICE) || shows(relief->ice, cell)) {
        color = color_hex(ICE_SHEET_RGB);
        light = light_on_snow(light);
    }
    for (int c = 0; c < 3; c++)
        color.channel[c] = sunlit(color.channel[c], c, light);
    return color;
}

/* Most rivers are narrower than a cell, so the root of their share is drawn, as a map widens them.
 */
static Color with_water(const Relief *relief, int64_t cell, Color land) {
    const float depth_m = relief->water ? max_f(min_f(1e5F, relief->water[cell]), 0) : 0;
    const float share = relief->cover ? (float)relief->cover[cell] / 255 : (float)(depth_m > 0);
    if (share == 0)
        return land;
    const Color shallow = color_hex(0x2f78c8), deep = color_hex(0x1a4a8c);
    for (int c = 0; c < 3; c++) {
        const float water =
            lerp_f(shallow.channel[c], deep.channel[c], depth_m / (depth_m + HALF_DARK_LAKE_M));
        land.channel[c] = lerp_f(land.channel[c], water, min_f(RIVER_INK * sqrtf(share), 1));
    }
    return land;
}

typedef struct {
    const Relief *relief;
    float top_m, half_dark_m, level_shade;
    const float *depth;
    const Washes *washes;
    uint8_t *rgb;
} Tinting;

static void paint_cell(const Tinting *tinting, int64_t x, int64_t y) {
    const Relief *relief = tinting->relief;
    const int64_t cell = y * relief->frame->width + x;
    const float z = relief->height[cell], light = (float)relief->shade[cell] / tinting->level_shade;
    const Wash wash = relief->biome ? wash_at(tinting->washes, relief->frame, x, y) : (Wash){0, 0};
    const Color color =
        is_land(relief, cell)
            ? with_water(relief, cell,
                         land_color(relief, cell, z / tinting->top_m, wash.harsh, light))
            : frosted_sea(sea_at(tinting->half_dark_m, z, z < 0 ? 0 : tinting->depth[cell], light),
                          wash.frozen);
    for (int c = 0; c < 3; c++)
        tinting->rgb[3 * cell + c] = code_of(color.channel[c], z);
}

/* What paint_cell gives for ground that has only its height and its shore, as a draft does. */
SIMD_KERNEL(paint_bare, (Tinting tinting, int64_t first, int64_t count), (tinting, first, count)) {
    const float *z = tinting.relief->height + first, *depth = tinting.depth + first;
    const uint8_t *land = tinting.relief->land + first, *shade = tinting.relief->shade + first;
    uint8_t *rgb = tinting.rgb + 3 * first;
    float shares[RAMP_PIECE], tints[3][RAMP_PIECE] = {{0}};
    if (memchr(land, 1, (size_t)count)) {
        for (int64_t i = 0; i < count; i++)
            shares[i] = z[i] / tinting.top_m;
        ramp_row(RAMP_TERRAIN, shares, count, tints);
    }
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float light = (float)shade[i] / tinting.level_shade;
        const Color sea = sea_at(tinting.half_dark_m, z[i], depth[i], light);
        UNROLLED
        for (int c = 0; c < 3; c++) {
            const float ground = sunlit(tints[c][i], c, light);
            rgb[3 * i + c] = code_of(land[i] ? ground : sea.channel[c], z[i]);
        }
    }
}

static void paint(const Relief *relief, float top_m, const float *depth, const Washes *washes,
                  uint8_t *rgb) {
    const int64_t width = relief->frame->width;
    const Tinting tinting = {relief,
                             top_m,
                             half_dark_m(HALF_DARK_DEPTH_M, relief->emphasis.deep_m),
                             255 *
                                 max_f((float)portable_sin(relief->altitude_deg * PI / 180), 0.2F),
                             depth,
                             washes,
                             rgb};
    const bool is_bare = relief->land && !relief->biome && !relief->sediment && !relief->salt &&
                         !relief->water && !relief->cover && !relief->ice && !relief->dune &&
                         !relief->lava;
    PARALLEL_FOR(y, 0, relief->frame->height, frame_cells(relief->frame))
        for (int64_t x = 0; x < width; x += is_bare ? RAMP_PIECE : 1)
            if (is_bare)
                paint_bare(tinting, y * width + x, min_i64(RAMP_PIECE, width - x));
            else
                paint_cell(&tinting, x, y);
}

Status tint_relief(const Relief *relief, double top_m, uint8_t *rgb) {
    Pool pool = {0};
    float *depth = POOL_ARRAY(&pool, float, frame_cells(relief->frame));
    Status status = pool_status(&pool);
    Washes washes;
    if (!status.failed && lacks_floor(relief))
        status = soften_depths(relief, depth);
    if (!status.failed && relief->biome)
        status = washes_make(relief->frame, relief->biome, relief->sea_ice, &pool, &washes);
    if (!status.failed)
        paint(relief, (float)top_m, depth, &washes, rgb);
    pool_free(&pool);
    return status;
}
