#include "world/climate/climate.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "field/regrid.h"
#include "field/spline.h"
#include "world/climate/moisture.h"
#include "world/climate/record.h"

enum { USE_LATITUDE = 700, USE_WEATHER };
enum { PIECE = 1024, WEATHER_OCTAVES = 6 };

#define KM_PER_DEGREE 111.2
#define USUAL_LATITUDE_DEG 45.0

/* Earth's lengths. A small world has smaller hills and shorter plains, and gets a share of each. */
#define EARTH_BARRIER_M 2400.0
#define EARTH_SHADOW_KM 1800.0
#define EARTH_LIFT_KM 150.0
#define FULL_BARRIER_WIDTH_KM 3000.0

#define WANDER_SHARE 0.013 /* of the latitudes spanned: how far the belts stray from their rows */
#define WEATHER_DOUBLINGS 0.17F
#define RIDGE_DOUBLINGS 0.6F /* of rain, for a barrier of height above the ground round about */
#define DRIZZLE 0.04F        /* what the driest air still gives */
#define MAX_BARRIERS 30.0F
#define KEPT_DOUBLINGS                                                                             \
    0.04F /* a change in the rain that is under this is none, and twice this is whole */

void climate_settle(ClimateOptions *o, const Frame *frame) {
    const double width_km = frame_world_width_m(frame) / 1000;
    const double aspect = (double)frame->world_height / (double)frame->world_width;
    const double size_km = width_km * fmax(aspect, 1);
    if (isnan(o->latitude_deg[0])) {
        const double half = fmin(aspect * (frame->wrap ? 360 : width_km / KM_PER_DEGREE) / 2, 90);
        const double middle = frame->wrap ? 0 : fmin(USUAL_LATITUDE_DEG, 90 - half);
        o->latitude_deg[0] = middle - half;
        o->latitude_deg[1] = middle + half;
    }
    if (isnan(o->barrier_m))
        o->barrier_m =
            round(EARTH_BARRIER_M * sqrt(sqrt(fmin(size_km / FULL_BARRIER_WIDTH_KM, 1))));
    if (isnan(o->shadow_km))
        o->shadow_km = fmin(EARTH_SHADOW_KM, size_km / 4);
    if (isnan(o->lift_km))
        o->lift_km = fmin(EARTH_LIFT_KM, size_km / 32);
    if (isnan(o->weather_km))
        o->weather_km = size_km / 8;
}

typedef struct {
    const ClimateOptions *options;
    const ClimateData *data;
    Frame frame; /* the window, as a world of its own */
    WindLattice ground;
    float lowest_m;
    float *rain, *warmth; /* on the lattice: log2 of the rain, and the temperature at sea level */
    Spline rains, warmths;
    Pool pool;
} Climate;

/* The air's floor along a piece of a row: the land's height, or 0 over the sea. */
SIMD_KERNEL(read_ground,
            (const ClimateData *data, int64_t first, int64_t count, float *floor_m, float *land),
            (data, first, count, floor_m, land)) {
    const float *height = data->height_m + first;
    const uint8_t *mask = data->land;
    for (int64_t i = 0; mask && i < count; i++)
        land[i] = mask[first + i];
    for (int64_t i = 0; !mask && i < count; i++)
        land[i] = height[i] != 0;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        floor_m[i] = fabsf(height[i]) <= 1e9F ? land[i] * height[i] : NAN;
}

SIMD_KERNEL(add_ground,
            (const float *floor_m, const float *land, int64_t count, float (*sums)[PIECE]),
            (floor_m, land, count, sums)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float known = isnan(floor_m[i]) ? 0.0F : 1.0F;
        sums[0][i] += known;
        sums[1][i] += isnan(floor_m[i]) ? 0 : floor_m[i];
        sums[2][i] += known * land[i];
    }
}

static void coarsen_row(const Climate *c, int64_t y) {
    const Frame *lattice = &c->ground.lattice;
    const Footprint rows = regrid_footprint(&c->frame, lattice, 0, y);
    double totals[MOISTURE_SIDE][3] = {{0}};
    int64_t cell = 0, cell_end = rows.right;
    for (int64_t x = 0; x < c->frame.width; x += PIECE) {
        const int64_t count = min_i64(PIECE, c->frame.width - x);
        float floor_m[PIECE], land[PIECE], sums[3][PIECE] = {{0}};
        for (int64_t row = rows.top; row < rows.bottom; row++) {
            read_ground(c->data, row * c->frame.width + x, count, floor_m, land);
            add_ground(floor_m, land, count, sums);
        }
        for (int64_t i = 0; i < count; i++) {
            if (x + i == cell_end)
                cell_end = regrid_footprint(&c->frame, lattice, ++cell, y).right;
            for (int sum = 0; sum < 3; sum++)
                totals[cell][sum] += sums[sum][i];
        }
    }
    for (int64_t x = 0; x < lattice->width; x++) {
        const double known = totals[x][0];
        c->ground.height[y * lattice->width + x] = known > 0 ? (float)(totals[x][1] / known) : NAN;
        c->ground.land[y * lattice->width + x] = known > 0 ? (float)(totals[x][2] / known) : 1;
    }
}

static Status coarsen(Climate *c) {
    const Frame *frame = c->data->frame;
    c->frame = frame_of_world(frame->width, frame->height, frame->cell_m, frame_wraps(frame));
    c->ground.lattice = spline_lattice(&c->frame, MOISTURE_SIDE);
    c->ground.height = POOL_ARRAY(&c->pool, float, frame_cells(&c->ground.lattice));
    c->ground.land = POOL_ARRAY(&c->pool, float, frame_cells(&c->ground.lattice));
    TRY(pool_status(&c->pool));
    PARALLEL_FOR(y, 0, c->ground.lattice.height, frame_cells(&c->frame))
        coarsen_row(c, y);
    return OK;
}

/* Air arrives at the height of the lowest ground, so a DEM of a plateau is no desert. */
static void measure_barriers(Climate *c) {
    const int64_t cells = frame_cells(&c->ground.lattice);
    float *height = c->ground.height, lowest_m = INFINITY;
    for (int64_t i = 0; i < cells; i++)
        lowest_m = height[i] < lowest_m ? max_f(height[i], 0) : lowest_m;
    c->lowest_m = isinf(lowest_m) ? 0 : lowest_m;
    for (int64_t i = 0; i < cells; i++)
        height[i] = height[i] > lowest_m
                        ? min_f((height[i] - lowest_m) / (float)c->options->barrier_m, MAX_BARRIERS)
                        : 0;
}

float climate_sea_level_c(const ClimateOptions *options, float latitude_deg) {
    const double sine = portable_sin(clamp_f(latitude_deg, -90, 90) * PI / 180), s2 = sine * sine;
    return (float)(options->equator_c +
                   (options->pole_c - options->equator_c) * s2 * (0.35 + 0.65 * s2));
}

float climate_summer_sea_level_c(const ClimateOptions *options, float latitude_deg) {
    return climate_sea_level_c(options, latitude_deg) + 0.2F * fabsf(latitude_deg);
}

static void add_latitudes(const Climate *c) {
    const ClimateOptions *o = c->options;
    const Frame *world = c->data->frame, *lattice = &c->ground.lattice;
    const double wavelength = 1000 * o->weather_km / world->cell_m;
    const Fractal wander = fractal_make(world, wavelength, WEATHER_OCTAVES, 0.55,
                                        hash_stream((uint64_t)o->seed, USE_LATITUDE));
    const Fractal weather = fractal_make(world, wavelength, WEATHER_OCTAVES, 0.7,
                                         hash_stream((uint64_t)o->seed, USE_WEATHER));
    const double step = (double)world->width / (double)lattice->width;
    PARALLEL_FOR(y, 0, lattice->height, frame_cells(lattice)) {
        float stray_deg[MOISTURE_SIDE] = {0}, doublings[MOISTURE_SIDE] = {0};
        const double west = (double)world->column + step / 2;
        const double row = (double)world->row +
                           ((double)y + 0.5) * (double)world->height / (double)lattice->height;
        fractal_add_row(&wander, west, row, step, lattice->width,
                        (float)(WANDER_SHARE * (o->latitude_deg[1] - o->latitude_deg[0])),
                        stray_deg);
        fractal_add_row(&weather, west, row, step, lattice->width, WEATHER_DOUBLINGS, doublings);
        for (int64_t x = 0, i = y * lattice->width; x < lattice->width; x++, i++) {
            const float latitude_deg =
                (float)(c->ground.north_deg - ((double)y + 0.5) * c->ground.step_deg) +
                stray_deg[x];
            c->warmth[i] = climate_sea_level_c(o, latitude_deg);
            c->rain[i] =
                (c->rain[i] + DRIZZLE) * moisture_belt(latitude_deg) * fast_exp2(doublings[x]);
        }
    }
}

/* Scales the rain to its mean, and takes out the part that each cell's own height will put back. */
static void scale_rain(const Climate *c) {
    const int64_t cells = frame_cells(&c->ground.lattice);
    double sum = 0, weights = 0;
    for (int64_t i = 0; i < cells; i++) {
        const double weight = c->ground.land[i] + 1e-12; /* so that a world of sea has a mean */
        sum += weight * c->rain[i];
        weights += weight;
    }
    const float scale = (float)(c->options->rain_m_yr * weights / sum);
    for (int64_t i = 0; i < cells; i++)
        c->rain[i] = fast_log2(scale * c->rain[i]) - RIDGE_DOUBLINGS * c->ground.height[i];
}

SIMD_KERNEL(refine, (const Climate *c, int64_t x, int64_t y, int64_t count, int64_t *capped),
            (c, x, y, count, capped)) {
    const int64_t first = y * c->frame.width + x;
    float floor_m[PIECE], land[PIECE];
    float *rain = c->data->rain_m_yr + first, *temperature = c->data->temperature_c + first;
    const ClimateData data = *c->data;
    const float latitude =
        (float)(c->ground.north_deg - c->ground.step_deg * (double)c->ground.lattice.height *
                                          (double)y / (double)c->frame.height);
    const float swing_c = 0.2F * fabsf(latitude);
    const Vec2 from = moisture_wind_from(latitude);
    const float lapse_c_m = (float)(c->options->lapse_c_km / 1000), lowest_m = c->lowest_m;
    const float per_barrier = (float)(1 / c->options->barrier_m);
    read_ground(c->data, first, count, floor_m, land);
    spline_read(&c->rains, x, y, count, rain);
    spline_read(&c->warmths, x, y, count, temperature);
    int32_t over = 0;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float barriers = min_f(max_f((floor_m[i] - lowest_m) * per_barrier, 0), MAX_BARRIERS);
        const float wet = fast_exp2(rain[i] + RIDGE_DOUBLINGS * barriers);
        over += wet > CLIMATE_MAX_RAIN_M_YR;
        rain[i] = min_f(wet, CLIMATE_MAX_RAIN_M_YR);
        temperature[i] -= lapse_c_m * floor_m[i];
        climate_record(&data, first + i, land[i] > 0,
                       (Seasons){temperature[i], temperature[i] + swing_c, temperature[i] - swing_c,
                                 rain[i], rain[i]});
        data.wind_east_m_s[first + i] = -6 * (float)from.x;
        data.wind_north_m_s[first + i] = -6 * (float)from.y;
    }
    *capped += over;
}

static Status find_air(Climate *c, Pool *pool) {
    c->rain = POOL_ARRAY(pool, float, frame_cells(&c->ground.lattice));
    c->warmth = POOL_ARRAY(pool, float, frame_cells(&c->ground.lattice));
    TRY(pool_status(pool));
    measure_barriers(c);
    TRY(moisture_rain(c->options, &c->ground, c->rain));
    add_latitudes(c);
    scale_rain(c);
    return OK;
}

/* On another lattice, nothing is kept. */
static Status keep_rain(Climate *c, const Grid *kept) {
    const Layer *height = grid_find(kept, "height"), *land = grid_find(kept, "land");
    const int64_t cells = frame_cells(&c->ground.lattice);
    if (!height || !land || kept->frame.width != c->ground.lattice.width ||
        frame_cells(&kept->frame) != cells)
        return OK;
    Climate before = *c;
    before.ground.height = POOL_ARRAY(&c->pool, float, cells);
    before.ground.land = POOL_ARRAY(&c->pool, float, cells);
    TRY(pool_status(&c->pool));
    layer_read(height, 0, cells, before.ground.height);
    layer_read(land, 0, cells, before.ground.land);
    TRY(find_air(&before, &c->pool));
    for (int64_t i = 0; i < cells; i++) {
        const float change = fabsf(c->rain[i] - before.rain[i]);
        if (change < 2 * KEPT_DOUBLINGS)
            c->rain[i] = lerp_f(before.rain[i], c->rain[i],
                                smoothstep_f(KEPT_DOUBLINGS, 2 * KEPT_DOUBLINGS, change));
    }
    return OK;
}

static Status find(Climate *c, int64_t *capped) {
    const Frame *frame = c->data->frame;
    const double *span_deg = c->options->latitude_deg;
    const double row_deg = (span_deg[1] - span_deg[0]) / (double)frame->world_height;
    TRY(coarsen(c));
    const Frame lattice = c->ground.lattice;
    c->ground.north_deg = span_deg[1] - row_deg * (double)frame->row;
    c->ground.step_deg = row_deg * (double)frame->height / (double)lattice.height;
    TRY(find_air(c, &c->pool));
    if (c->data->kept_ground)
        TRY(keep_rain(c, c->data->kept_ground));
    TRY(spline_make(&lattice, c->rain, &c->frame, &c->pool, &c->rains));
    TRY(spline_make(&lattice, c->warmth, &c->frame, &c->pool, &c->warmths));
    int64_t over = 0;
    PARALLEL_FOR_WITH(y, 0, frame->height, frame_cells(frame), reduction(+ : over))
        for (int64_t x = 0; x < frame->width; x += PIECE)
            refine(c, x, y, min_i64(PIECE, frame->width - x), &over);
    *capped = over;
    return OK;
}

Status climate_find(const ClimateOptions *options, const ClimateData *data, int64_t *capped) {
    Climate climate = {options, data, .rain = NULL};
    const Status status = find(&climate, capped);
    pool_free(&climate.pool);
    return status;
}

Status climate_ground(const ClimateData *data, Grid *ground) {
    Climate climate = {.data = data};
    const Status status = coarsen(&climate);
    ground->pool = climate.pool;
    ground->frame = climate.ground.lattice;
    TRY(status);
    TRY(grid_put(ground, &(Layer){"land", "1", LAYER_F32, .data = climate.ground.land}));
    return grid_put(ground, &(Layer){"height", "m", LAYER_F32, .data = climate.ground.height});
}
