/* Air reaches each cell along rays from every side, weighted by a wind rose. A ray is followed in
 * from far off in ever shorter steps, over ground that is blurred in proportion to the distance
 * left. So a shadow spreads as a cone, and no ray prints as a streak. */
#include "world/climate/moisture.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "grid/sphere.h"

enum { RAYS = 16, MAX_STEPS = 40 };

#define STEP_RATIO 1.4
#define RAY_SPREAD 0.17   /* half the gap between two rays, over their length */
#define REACH_SHADOWS 3.0 /* air forgets what lies further upwind than this */
#define STEADINESS 3.5F   /* the von Mises concentration of a steady wind */
#define STEADY_M_S 4.0F   /* the mean speed from which a wind is that */
#define SEA_FASTER 3.0F   /* how much faster than land a sea gives water back */
#define LIFT_GAIN 5.0F    /* doublings of rain for a climb of one barrier */
#define MOST_LIFT 1.5F    /* doublings, either way */
#define LOG2_E 1.44269504F

/* Where air settles far from a sea, of what it could hold, and the rain that storms bring whatever
 * the wind. A small world has a continent's contrasts in little; a large one has them from the
 * circulation. */
#define SMALL_INLAND_HUMIDITY 0.55F
#define LARGE_INLAND_HUMIDITY 0.95F
#define SMALL_STORM_RAIN 0.04F
#define LARGE_STORM_RAIN 0.6F
#define LARGE_FROM_KM 1000.0

typedef struct {
    const ClimateOptions *options;
    const AirGround *ground;
    const float *barriers, *breadths;
    float inland_humidity, storm_rain;
    float *height, *land; /* as one step sees them */
    float *water;         /* for each ray and cell, of what air at sea level holds */
    float *lift;          /* likewise: the height that the air has come up from */
} Rays;

/* Where a ray comes from, clockwise from north. None runs along a row or a column. */
static double ray_radians(int ray) {
    return 2 * PI * (ray + 0.5) / RAYS;
}

SIMD_KERNEL(shift_row,
            (const Frame *lattice, const float *field, double east, double y, float *row),
            (lattice, field, east, y, row)) {
    const int64_t width = lattice->width, top = (int64_t)floor(y), left = (int64_t)floor(east);
    const float *above = field + clamp_i64(top, 0, lattice->height - 1) * width;
    const float *below = field + clamp_i64(top + 1, 0, lattice->height - 1) * width;
    const float down = (float)(y - floor(y)), across = (float)(east - floor(east));
    float line[3 * AIR_SIDE + 1], *middle = line + width;
    SIMD_LOOP
    for (int64_t x = 0; x < width; x++)
        middle[x] = lerp_f(above[x], below[x], down);
    const int64_t start = lattice->wrap ? wrap_i64(left, width) : clamp_i64(left, -width, width);
    for (int64_t x = start; x < 0; x++)
        middle[x] = middle[0];
    for (int64_t x = width; x <= start + width; x++)
        middle[x] = middle[lattice->wrap ? x - width : width - 1];
    SIMD_LOOP
    for (int64_t x = 0; x < width; x++)
        row[x] = lerp_f(middle[start + x], middle[start + x + 1], across);
}

typedef struct {
    float over_land, over_sea; /* how much of the way to its settled humidity air goes */
    float lift_share, inland_humidity;
} Stride;

SIMD_KERNEL(carry,
            (const float *height, const float *land, Stride stride, int64_t count, float *water,
             float *lift),
            (height, land, stride, count, water, lift)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++) {
        const float capacity = fast_exp2(-LOG2_E * height[x]);
        const float change =
            lerp_f(stride.over_sea * (1 - water[x]),
                   stride.over_land * (stride.inland_humidity * capacity - water[x]), land[x]);
        water[x] = min_f(water[x] + change, capacity);
        lift[x] = lerp_f(lift[x], height[x], stride.lift_share);
    }
}

/* The root mean square, so that a thin range is still a barrier from far behind it. */
static Status blur_ground(const Rays *air, double sigma_cells) {
    const Frame *lattice = &air->ground->lattice;
    const int64_t width = lattice->width, cells = frame_cells(lattice);
    float across[AIR_SIDE], down[AIR_SIDE];
    for (int64_t i = 0; i < cells; i++) {
        air->height[i] = air->barriers[i] * air->barriers[i];
        air->land[i] = air->ground->land[i];
    }
    TRY(blur_frame(lattice, air->height, sigma_cells));
    TRY(blur_frame(lattice, air->land, sigma_cells));
    TRY(blur_frame_of_ones(lattice, sigma_cells, across, down));
    for (int64_t y = 0; y < lattice->height; y++)
        for (int64_t x = 0, i = y * width; x < width; x++, i++) {
            air->height[i] = sqrtf(max_f(air->height[i], 0) / (across[x] * down[y]));
            air->land[i] /= across[x] * down[y];
        }
    return OK;
}

/* Brings all the air to `cells` upwind of where it will rain, from `from_cells`. */
static Status take_step(const Rays *air, double from_cells, double cells) {
    const Frame *lattice = &air->ground->lattice;
    const double km = (from_cells - cells) * lattice->cell_m / 1000;
    const double shadows = km / air->options->shadow_km;
    const Stride stride = {
        (float)(1 - portable_exp(-shadows)), (float)(1 - portable_exp(-SEA_FASTER * shadows)),
        (float)(1 - portable_exp(-km / air->options->lift_km)), air->inland_humidity};
    TRY(blur_ground(air, RAY_SPREAD * cells));
    PARALLEL_JOBS(frame_cells(lattice))
    for (int ray = 0; ray < RAYS; ray++) {
        const double east = cells * portable_sin(ray_radians(ray)),
                     north = cells * portable_cos(ray_radians(ray));
        for (int64_t y = 0; y < lattice->height; y++) {
            float height[AIR_SIDE], land[AIR_SIDE];
            const int64_t row = (ray * lattice->height + y) * lattice->width;
            const double columns = east / air->breadths[y];
            shift_row(lattice, air->height, columns, (double)y - north, height);
            shift_row(lattice, air->land, columns, (double)y - north, land);
            carry(height, land, stride, lattice->width, air->water + row, air->lift + row);
        }
    }
    return OK;
}

/* Rain goes as the cube of the relative humidity, and is raised by a climb and cut by a descent. */
SIMD_INLINE float rain_from(float barriers, float capacity, float water, float lift) {
    const float humidity = min_f(water / capacity, 1), climb = LIFT_GAIN * (barriers - lift);
    return sqrtf(capacity) * humidity * humidity * humidity *
           fast_exp2(climb / (1 + fabsf(climb) / MOST_LIFT));
}

/* Each half-year weighs the rays by a von Mises rose about its own wind. */
SIMD_KERNEL(fall, (const Rays *air, int64_t y, Weather *weather), (air, y, weather)) {
    const int64_t width = air->ground->lattice.width, first = y * width;
    const float *barriers = air->barriers + first;
    float capacity[AIR_SIDE], rain[AIR_SIDE], steadiness[HALVES][AIR_SIDE];
    float sums[HALVES][AIR_SIDE] = {{0}}, weights[HALVES][AIR_SIDE] = {{0}};
    for (int64_t x = 0; x < width; x++)
        capacity[x] = fast_exp2(-LOG2_E * barriers[x]);
    for (int half = 0; half < HALVES; half++)
        for (int64_t x = 0; x < width; x++) {
            const float east = weather->east[half][first + x],
                        north = weather->north[half][first + x];
            steadiness[half][x] =
                LOG2_E * STEADINESS / max_f(sqrtf(east * east + north * north), STEADY_M_S);
        }
    for (int ray = 0; ray < RAYS; ray++) {
        const int64_t row = ray * frame_cells(&air->ground->lattice) + first;
        const float *water = air->water + row, *lift = air->lift + row;
        const float to_east = -(float)portable_sin(ray_radians(ray)),
                    to_north = -(float)portable_cos(ray_radians(ray));
        SIMD_LOOP
        for (int64_t x = 0; x < width; x++)
            rain[x] = rain_from(barriers[x], capacity[x], water[x], lift[x]);
        for (int half = 0; half < HALVES; half++) {
            const float *east = weather->east[half] + first, *north = weather->north[half] + first;
            SIMD_LOOP
            for (int64_t x = 0; x < width; x++) {
                const float weight =
                    fast_exp2(steadiness[half][x] * (east[x] * to_east + north[x] * to_north));
                sums[half][x] += weight * rain[x];
                weights[half][x] += weight;
            }
        }
    }
    for (int half = 0; half < HALVES; half++)
        for (int64_t x = 0; x < width; x++)
            weather->rain[half][first + x] = air->storm_rain + sums[half][x] / weights[half][x];
}

static Status blow(const Rays *air, Weather *weather) {
    const Frame *lattice = &air->ground->lattice;
    double cells[MAX_STEPS + 1] = {1};
    int steps = 0;
    const double reach =
        fmin(REACH_SHADOWS * 1000 * air->options->shadow_km / lattice->cell_m, 2.0 * AIR_SIDE);
    for (; cells[steps] < reach; steps++)
        cells[steps + 1] = fmax(cells[steps] * STEP_RATIO, cells[steps] + 1);
    cells[steps + 1] = 2 * cells[steps];
    for (int64_t i = 0; i < RAYS * frame_cells(lattice); i++)
        air->water[i] = 1;
    for (int step = steps; step >= 0; step--)
        TRY(take_step(air, cells[step + 1], cells[step]));
    PARALLEL_FOR(y, 0, lattice->height, frame_cells(lattice))
        fall(air, y, weather);
    return OK;
}

float moisture_largeness(const Frame *lattice) {
    return (float)fmin(sqrt((double)frame_cells(lattice)) * lattice->cell_m / 1000 / LARGE_FROM_KM,
                       1);
}

Status moisture_rain(const ClimateOptions *options, const AirGround *ground, const float *barriers,
                     Weather *weather) {
    Pool pool = {0};
    const int64_t cells = frame_cells(&ground->lattice);
    const float large = moisture_largeness(&ground->lattice);
    const Rays air = {options,
                      ground,
                      barriers,
                      frame_row_breadths(&ground->lattice, &pool),
                      lerp_f(SMALL_INLAND_HUMIDITY, LARGE_INLAND_HUMIDITY, large),
                      lerp_f(SMALL_STORM_RAIN, LARGE_STORM_RAIN, large),
                      POOL_ARRAY(&pool, float, cells),
                      POOL_ARRAY(&pool, float, cells),
                      POOL_ARRAY(&pool, float, cells *RAYS),
                      POOL_ARRAY(&pool, float, cells *RAYS)};
    Status status = pool_status(&pool);
    if (!status.failed)
        status = blow(&air, weather);
    pool_free(&pool);
    return status;
}
