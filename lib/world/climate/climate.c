#include "world/climate/climate.h"

#include "base/parallel.h"
#include "field/regrid.h"
#include "field/spline.h"
#include "world/climate/air.h"
#include "world/climate/record.h"

enum { PIECE = CLIMATE_RUN };

/* Ice this thick lasts the summer, and keeps the air over it below freezing. */
#define ICE_SHEET_M 150.0F
#define ICE_SUMMER_C (-0.5F)

typedef struct {
    const ClimateOptions *options;
    const ClimateData *data;
    Frame frame; /* the window, as a world of its own */
    AirGround ground;
    Air air;
    Spline splines[AIR_EAST];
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
    double totals[AIR_SIDE][3] = {{0}};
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
        c->ground.height_m[y * lattice->width + x] =
            known > 0 ? (float)(totals[x][1] / known) : NAN;
        c->ground.land[y * lattice->width + x] = known > 0 ? (float)(totals[x][2] / known) : 1;
    }
}

static Status coarsen(Climate *c) {
    const Frame *frame = c->data->frame;
    c->frame = frame_of_world(frame->width, frame->height, frame->cell_m, frame_wraps(frame));
    c->ground.lattice = spline_lattice(&c->frame, AIR_SIDE);
    if (frame->sphere && frame_cells(frame) == frame->world_width * frame->world_height) {
        const int64_t rows = c->ground.lattice.height;
        c->ground.lattice =
            frame_of_world(2 * rows, rows, frame_world_height_m(frame) / (double)rows, true);
    }
    c->ground.height_m = POOL_ARRAY(&c->pool, float, frame_cells(&c->ground.lattice));
    c->ground.land = POOL_ARRAY(&c->pool, float, frame_cells(&c->ground.lattice));
    TRY(pool_status(&c->pool));
    PARALLEL_FOR(y, 0, c->ground.lattice.height, frame_cells(&c->frame))
        coarsen_row(c, y);
    return OK;
}

SIMD_INLINE Seasons chilled_by_ice(Seasons year, float ice_m) {
    const float share = smoothstep_f(ICE_SHEET_M / 3, ICE_SHEET_M, ice_m);
    const float summer_c = lerp_f(year.summer_c, min_f(year.summer_c, ICE_SUMMER_C), share);
    const float winter_c = min_f(year.winter_c, summer_c);
    return (Seasons){(summer_c + winter_c) / 2, summer_c, winter_c, year.rain_summer_m_yr,
                     year.rain_winter_m_yr};
}

SIMD_KERNEL(refine, (const Climate *c, int64_t x, int64_t y, int64_t count, int64_t *capped),
            (c, x, y, count, capped)) {
    static const float no_ice[PIECE];
    const ClimateData data = *c->data;
    const int64_t first = y * c->frame.width + x;
    const float *ice_m = data.ice_m ? data.ice_m + first : no_ice;
    const float lapse_c_m = (float)(c->options->lapse_c_km / 1000), lowest_m = c->air.lowest_m;
    const float per_barrier = (float)(1 / c->options->barrier_m);
    float floor_m[PIECE], land[PIECE], air[AIR_EAST][PIECE];
    read_ground(c->data, first, count, floor_m, land);
    for (int field = 0; field < AIR_EAST; field++)
        spline_read(&c->splines[field], x, y, count, air[field]);

    int32_t over = 0;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float ridge = AIR_RIDGE_DOUBLINGS *
                            clamp_f((floor_m[i] - lowest_m) * per_barrier, 0, AIR_MOST_BARRIERS);
        const float north_c = air[AIR_CELSIUS + NORTHERN][i],
                    south_c = air[AIR_CELSIUS + SOUTHERN][i];
        const float north_rain = air[AIR_RAIN + NORTHERN][i],
                    south_rain = air[AIR_RAIN + SOUTHERN][i];
        const float summer = fast_exp2(ridge + (north_c >= south_c ? north_rain : south_rain));
        const float winter = fast_exp2(ridge + (north_c >= south_c ? south_rain : north_rain));
        const Seasons year = {(north_c + south_c) / 2, max_f(north_c, south_c),
                              min_f(north_c, south_c), min_f(summer, CLIMATE_MAX_RAIN_M_YR),
                              min_f(winter, CLIMATE_MAX_RAIN_M_YR)};
        over += max_f(summer, winter) > CLIMATE_MAX_RAIN_M_YR;
        climate_put_year(&data, first + i,
                         chilled_by_ice(seasons_cooled(year, lapse_c_m * floor_m[i]), ice_m[i]));
    }
    climate_classify(&data, first, count, land);
    *capped += over;
}

/* On another lattice, nothing is kept. */
static Status keep_air(Climate *c, const Grid *kept) {
    const Layer *height = grid_find(kept, "height"), *land = grid_find(kept, "land");
    const int64_t cells = frame_cells(&c->ground.lattice);
    if (!height || !land || kept->frame.width != c->ground.lattice.width ||
        frame_cells(&kept->frame) != cells)
        return OK;
    AirGround ground = c->ground;
    ground.height_m = POOL_ARRAY(&c->pool, float, cells);
    ground.land = POOL_ARRAY(&c->pool, float, cells);
    TRY(pool_status(&c->pool));
    layer_read(height, 0, cells, ground.height_m);
    layer_read(land, 0, cells, ground.land);
    Air before;
    TRY(air_find(c->options, c->data->frame, &ground, &c->pool, &before));
    air_keep(&before, cells, &c->air);
    return OK;
}

static void locate(Climate *c) {
    const Frame *frame = c->data->frame;
    const double *span_deg = c->options->latitude_deg;
    const double row_deg = (span_deg[1] - span_deg[0]) / (double)frame->world_height;
    Frame *lattice = &c->ground.lattice;
    c->ground.north_deg = span_deg[1] - row_deg * (double)frame->row;
    c->ground.step_deg = row_deg * (double)frame->height / (double)lattice->height;
    c->ground.rings_planet = climate_rings_planet(c->options, frame);
    lattice->sphere = climate_is_round(c->options, frame) && lattice->width == 2 * lattice->height;
}

static Status save_wind(const Climate *c, ClimateWind *wind) {
    const int64_t cells = frame_cells(&c->ground.lattice);
    wind->lattice = c->ground.lattice;
    for (int way = 0; way < 2; way++) {
        wind->m_s[way] = POOL_ARRAY(&wind->pool, float, cells);
        TRY(pool_status(&wind->pool));
        memcpy(wind->m_s[way], c->air.fields[AIR_EAST + way], sizeof(float) * (size_t)cells);
    }
    return OK;
}

static Status find(Climate *c, ClimateWind *wind, int64_t *capped) {
    const Frame *frame = c->data->frame;
    TRY(coarsen(c));
    locate(c);
    TRY(air_find(c->options, frame, &c->ground, &c->pool, &c->air));
    if (c->data->kept_ground)
        TRY(keep_air(c, c->data->kept_ground));
    for (int field = 0; field < AIR_EAST; field++)
        TRY(spline_make(&c->ground.lattice, c->air.fields[field], &c->frame, &c->pool,
                        &c->splines[field]));
    int64_t over = 0;
    PARALLEL_FOR_WITH(y, 0, frame->height, frame_cells(frame), reduction(+ : over))
        for (int64_t x = 0; x < frame->width; x += PIECE)
            refine(c, x, y, min_i64(PIECE, frame->width - x), &over);
    *capped = over;
    return save_wind(c, wind);
}

Status climate_find(const ClimateOptions *options, const ClimateData *data, ClimateWind *wind,
                    int64_t *capped) {
    Climate climate = {options, data, .pool = {0}};
    const Status status = find(&climate, wind, capped);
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
    return grid_put(ground, &(Layer){"height", "m", LAYER_F32, .data = climate.ground.height_m});
}
