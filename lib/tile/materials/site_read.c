#include "base/numeric.h"
#include "grid/seam.h"
#include "tile/materials/site.h"
#include "world/climate/biome.h"
#include "world/climate/koppen.h"

/* The climate of ground that has none: mild, with a treeline near 2100 m. */
#define SEA_LEVEL_C 13.0F
#define LAPSE_C_PER_M 0.0065F
#define USUAL_RAIN_M_YR 0.95F

/* Highlands have short summers, so plants give up there at a higher mean than they do at the sea.
 */
#define WARMTH_C_PER_M 0.006F
#define USUAL_WARMTH_C 23.0F

/* The warmest month less this is a warmth: trees end at 10 C, and snow lies from about 0 C. */
#define SUMMER_OVER_C 10.5F
#define FOREST_GAIN 3.0F /* how fast the year's mean takes over, where summers are warmer */

#define BARE_FROM_DEG 43.0F
#define SOIL_THINS_DEG 14.0F /* over which a metre of it runs out */

#define BEACH_M 60.0F /* sediment farther than this from water has grown over */
#define FAR_M 1e9F
#define TROPICS_DEG 20.0 /* within which the sun favours neither slope fully */

enum { KNOT_CELLS = 8, WIDE = SITE_PIECE + 2 * SITE_MAX_BLUR };

/* Heights from `margin` west of a piece to as far east, `down` rows south. Past an edge the ground
 * is turned over, so that a plane stays a plane. */
static const float *heights(const Site *site, const SitePiece *piece, int64_t down, int64_t margin,
                            float *spare) {
    const Frame *frame = &site->grid->frame;
    const int64_t y = piece->y + down, row = clamp_i64(y, 0, frame->height - 1);
    const float *near = site->height + row * frame->width;
    if (row == y && piece->x >= margin && piece->x + piece->count + margin <= frame->width)
        return near + piece->x - margin;
    const float *far = site->height + clamp_i64(2 * row - y, 0, frame->height - 1) * frame->width;
    const int64_t west = piece->x - margin, count = piece->count + 2 * margin;
    const int64_t from = max_i64(-west, 0),
                  to = row == y ? min_i64(count, frame->width - west) : from;
    memcpy(spare + from, near + west + from, (size_t)(to - from) * sizeof *spare);
    for (int64_t i = from ? 0 : to; i < count; i = i + 1 == from ? to : i + 1) {
        int64_t x = west + i;
        if (x < 0 || x >= frame->width)
            x = frame_wrap_x(frame, x);
        const int64_t column = clamp_i64(x, 0, frame->width - 1);
        spare[i] = near[column];
        if (column != x || row != y)
            spare[i] += near[column] - far[clamp_i64(2 * column - x, 0, frame->width - 1)];
    }
    return spare;
}

SIMD_INLINE float or_else(float value, float fallback) {
    return value == value ? value : fallback;
}

/* From a tangent, to within 0.001 degrees: a minimax polynomial on [0, 1]. */
SIMD_INLINE float degrees_of(float tangent) {
    const float t = min_f(tangent, 1 / max_f(tangent, 1e-9F)), s = t * t;
    const float small =
        t * (57.28810F + s * (-18.92477F + s * (10.32132F + s * (-4.877762F + s * 1.193763F))));
    return tangent > 1 ? 90 - small : small;
}

SIMD_KERNEL(find_shape,
            (const float *above, const float *row, const float *below, float cell_m, float to_sun,
             SitePiece *piece),
            (above, row, below, cell_m, to_sun, piece)) {
    const int64_t count = piece->count;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        const float z = row[x + 1];
        const float w = or_else(row[x], z), e = or_else(row[x + 2], z);
        const float n = or_else(above[x + 1], z), s = or_else(below[x + 1], z);
        const float east = (e - w) / (2 * cell_m), north = (n - s) / (2 * cell_m);
        const float steep = east * east + north * north;
        piece->values[FIELD_SLOPE][x] = degrees_of(sqrtf(steep));
        piece->values[FIELD_SUNWARD][x] = to_sun * north / sqrtf(1 + steep);
        piece->values[FIELD_CURVATURE][x] =
            (((z - w) + (z - e)) + ((z - n) + (z - s))) / (cell_m * cell_m);
    }
}

SIMD_KERNEL(add_pair, (const float *a, const float *b, float weight, int64_t count, float *sum),
            (a, b, weight, count, sum)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++)
        sum[x] += weight * (a[x] + b[x]);
}

/* How far a cell stands above its surroundings, over their radius. */
static void find_ridge(const Site *site, SitePiece *piece) {
    const int64_t radius = site->blur_radius;
    float columns[WIDE] = {0}, mean[SITE_PIECE] = {0}, spare[2][WIDE];
    for (int64_t i = 0; i <= radius; i++)
        add_pair(heights(site, piece, -i, radius, spare[0]),
                 heights(site, piece, i, radius, spare[1]), i ? site->blur[i] : site->blur[0] / 2,
                 piece->count + 2 * radius, columns);
    for (int64_t i = 0; i <= radius; i++)
        add_pair(columns + radius - i, columns + radius + i, i ? site->blur[i] : site->blur[0] / 2,
                 piece->count, mean);
    const float per_m = (float)(1 / ((double)radius * site->grid->frame.cell_m));
    for (int64_t x = 0; x < piece->count; x++)
        piece->values[FIELD_RIDGE][x] =
            or_else((piece->values[FIELD_HEIGHT][x] - mean[x]) * per_m, 0);
}

static void read_layer(const Site *site, int field, SitePiece *piece) {
    const SiteField *from = &site->fields[field];
    if (from->layer)
        layer_read(from->layer, piece->y * site->grid->frame.width + piece->x, piece->count,
                   piece->values[field]);
    else
        for (int64_t x = 0; x < piece->count; x++)
            piece->values[field][x] = from->otherwise;
}

void site_read_water(const Site *site, SitePiece *piece) {
    for (int field = 0; field <= FIELD_WATER; field++)
        read_layer(site, field, piece);
    const bool has_land = site->fields[FIELD_LAND].layer;
    const float *height = piece->values[FIELD_HEIGHT];
    float *land = piece->values[FIELD_LAND], *water = piece->values[FIELD_WATER];
    for (int64_t x = 0; x < piece->count; x++) {
        land[x] = (has_land ? land[x] > 0 : !(height[x] <= 0)) ? 1 : 0;
        /* A sea that is given no floor is deep. */
        const float sea_m = height[x] < 0 ? -height[x] : 100;
        water[x] = water[x] > 0 ? water[x] : land[x] > 0 ? 0 : sea_m;
    }
}

SIMD_KERNEL(spread_knots, (const float *knots, int64_t count, float *values),
            (knots, count, values)) {
    for (int64_t knot = 0; knot < count; knot++)
        for (int i = 0; i < KNOT_CELLS; i++)
            values[knot * KNOT_CELLS + i] =
                lerp_f(knots[knot], knots[knot + 1], (float)i / KNOT_CELLS);
}

/* Long waves are found only at knots, which are fixed in the world, and drawn straight between. */
static void fill_fractal(const Fractal *fractal, int64_t column, double y, int64_t count,
                         float *values) {
    float knots[SITE_PIECE / KNOT_CELLS + 3] = {0}, spread[SITE_PIECE + 2 * KNOT_CELLS];
    const int64_t skip = wrap_i64(column, KNOT_CELLS), spans = ceil_div(skip + count, KNOT_CELLS);
    int octave = 0;
    for (; octave < fractal->count && fractal->octaves[octave].per_cell * KNOT_CELLS < 0.25;
         octave++)
        noise_add_row(&fractal->octaves[octave], (double)(column - skip) + 0.5, y, KNOT_CELLS,
                      spans + 1, fractal->amplitudes[octave], knots);
    spread_knots(knots, spans, spread);
    memcpy(values, spread + skip, (size_t)count * sizeof *values);
    for (; octave < fractal->count; octave++)
        noise_add_row(&fractal->octaves[octave], (double)column + 0.5, y, 1, count,
                      fractal->amplitudes[octave], values);
}

static void read_noise(const Site *site, int which, SitePiece *piece) {
    const Frame *frame = &site->grid->frame;
    float *values = piece->values[FIELD_NOISE + which];

    for (int64_t x = 0, count; x < piece->count; x += count) {
        int64_t column = frame->column + piece->x + x;
        column = frame_wrap_column(frame, column);
        count = min_i64(piece->count - x, frame->wrap ? frame->world_width - column : SITE_PIECE);
        fill_fractal(&site->noises[which], column, (double)(frame->row + piece->y) + 0.5, count,
                     values + x);
    }
}

SIMD_KERNEL(find_climate, (const SiteField *fields, SitePiece *piece), (fields, piece)) {
    float(*values)[SITE_PIECE] = piece->values;
    const int64_t count = piece->count;
    if (!fields[FIELD_TEMPERATURE].layer)
        for (int64_t x = 0; x < count; x++)
            values[FIELD_TEMPERATURE][x] =
                SEA_LEVEL_C - LAPSE_C_PER_M * max_f(values[FIELD_HEIGHT][x], 0);
    if (!fields[FIELD_RAIN].layer)
        for (int64_t x = 0; x < count; x++)
            values[FIELD_RAIN][x] = USUAL_RAIN_M_YR;
    const float milder_c = fields[FIELD_TEMPERATURE].layer ? 0 : USUAL_WARMTH_C - SEA_LEVEL_C;
    if (fields[FIELD_WARMTH].wanted)
        for (int64_t x = 0; x < count; x++)
            values[FIELD_WARMTH][x] = values[FIELD_TEMPERATURE][x] + milder_c -
                                      WARMTH_C_PER_M * max_f(values[FIELD_HEIGHT][x], 0);
    if (fields[FIELD_WETNESS].wanted)
        for (int64_t x = 0; x < count; x++)
            values[FIELD_WETNESS][x] =
                values[FIELD_RAIN][x] / evaporation_m_yr(values[FIELD_TEMPERATURE][x]);
    if (fields[FIELD_LOG_FLOW].wanted)
        for (int64_t x = 0; x < count; x++)
            values[FIELD_LOG_FLOW][x] = 0.30103F * fast_log2(max_f(values[FIELD_FLOW][x], 1));
}

/* Trees and snow go by the summer. A hot one makes up for any winter, and a cool one is not made
 * up for by a mild year. */
static void heed_summer(const Site *site, SitePiece *piece) {
    float summer_c[SITE_PIECE];
    layer_read(site->summer_c, piece->y * site->grid->frame.width + piece->x, piece->count,
               summer_c);
    for (int64_t x = 0; x < piece->count; x++) {
        const float mean_c = piece->values[FIELD_TEMPERATURE][x],
                    least_c = summer_c[x] - SUMMER_OVER_C;
        const float most_c = least_c + FOREST_GAIN * max_f(summer_c[x] - KOPPEN_TREE_LINE_C, 0);
        piece->values[FIELD_WARMTH][x] += clamp_f(mean_c, least_c, most_c) - mean_c;
    }
}

/* For ground that erode has not judged: soil is thin where it is steep, cold or on a spur. */
SIMD_KERNEL(guess_soil, (SitePiece * piece), (piece)) {
    float(*values)[SITE_PIECE] = piece->values;
    const int64_t count = piece->count;
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++)
        values[FIELD_SOIL][x] =
            clamp_f((BARE_FROM_DEG - values[FIELD_SLOPE][x] + 0.5F * values[FIELD_WARMTH][x] -
                     25 * values[FIELD_RIDGE][x]) /
                        SOIL_THINS_DEG,
                    0, 1);
}

static float toward_equator(const Site *site, int64_t y) {
    const Frame *frame = &site->grid->frame;
    const double *edges = site->options.latitude_deg;
    const double south = ((double)(frame->row + y) + 0.5) / (double)frame->world_height;
    return clamp_f((float)((edges[1] + (edges[0] - edges[1]) * south) / TROPICS_DEG), -1, 1);
}

static void read_shores(const Site *site, SitePiece *piece) {
    const int64_t first = piece->y * site->grid->frame.width + piece->x, count = piece->count;
    const float *samples = site->water_distance + first, *land = piece->values[FIELD_LAND];
    const float reach = (float)site->options.reach, cell_m = (float)site->grid->frame.cell_m;
    float *away_m = piece->values[FIELD_WATER_DISTANCE], *sand = piece->values[FIELD_SAND];
    for (int64_t x = 0; x < count; x++)
        away_m[x] = samples[x] < reach ? samples[x] * cell_m : FAR_M;
    if (site->water_cover) { /* most of a cell that a brook crosses lies some way from it */
        float cover[SITE_PIECE];
        layer_read(site->water_cover, first, count, cover);
        for (int64_t x = 0; x < count; x++)
            away_m[x] = max_f(away_m[x], land[x] * (1 - cover[x] / 255) * cell_m / 3);
    }
    for (int64_t x = 0; site->has_sediment && x < count; x++)
        sand[x] = sand[x] > 0 ? 255 * clamp_f(2 - 2 * away_m[x] / BEACH_M, 0, 1) : 0;
}

void site_read(const Site *site, SitePiece *piece) {
    const Frame *frame = &site->grid->frame;
    const SiteField *fields = site->fields;
    site_read_water(site, piece);
    for (int field = FIELD_FLOW; field < site->field_count; field++)
        if (fields[field].wanted && field >= FIELD_NOISE && field <= FIELD_GRAIN)
            read_noise(site, field - FIELD_NOISE, piece);
        else if (fields[field].wanted)
            read_layer(site, field, piece);
    find_climate(fields, piece);
    if (site->summer_c && fields[FIELD_WARMTH].wanted)
        heed_summer(site, piece);
    float spare[3][WIDE];
    find_shape(heights(site, piece, -1, 1, spare[0]), heights(site, piece, 0, 1, spare[1]),
               heights(site, piece, 1, 1, spare[2]), (float)frame->cell_m,
               toward_equator(site, piece->y), piece);
    if (fields[FIELD_RIDGE].wanted)
        find_ridge(site, piece);
    if (fields[FIELD_SOIL].wanted && !fields[FIELD_SOIL].layer)
        guess_soil(piece);
    if (site->water_distance)
        read_shores(site, piece);
}
