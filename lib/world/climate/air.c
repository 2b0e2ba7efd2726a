/* The circulation gives each region its seasons. The lattice then shares that region's rain out
 * between wet slopes and shadows. */
#include "world/climate/air.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/fractal.h"
#include "grid/sphere.h"
#include "world/climate/moisture.h"
#include "world/climate/placing.h"

enum { USE_LATITUDE = 700, USE_WEATHER };
enum { WEATHER_OCTAVES = 6 };

/* How far the isotherms stray from their rows: a share of the latitudes spanned, up to a limit. */
#define WANDER_SHARE 0.013
#define MOST_WANDER_DEG 0.6
#define SEA_WANDER 2.5F /* times that, where currents meander */
#define WEATHER_DOUBLINGS 0.14F

#define REGION_KM 400.0 /* what the circulation resolves */
#define RANGE_DOUBLINGS 1.0F
#define COAST_KM 60.0
#define COAST_SWING 0.3F /* the seasons' gain from a sea to dry land, within a region */

/* On a sphere, rays are true only this far from the equator. */
#define RAYS_TRUE_DEG 68.0F
#define RAYS_END_DEG 80.0F
#define POLE_CALM_DEG 76.0F

/* A change that is under these is none, and twice these is whole. */
#define KEPT_C 0.2F
#define KEPT_DOUBLINGS 0.04F
#define KEPT_M_S 0.2F

typedef struct {
    const ClimateOptions *options;
    const AirGround *ground;
    Air *air;
    int64_t cells;
    Circulation *globe;
    Weather weather;
    float *region_land; /* as the globe has it */
    float *barriers, *weights, *spare;
} Finding;

static void measure_barriers(const Finding *f) {
    const float *height_m = f->ground->height_m, per_m = (float)(1 / f->options->barrier_m);
    float lowest_m = INFINITY;
    for (int64_t i = 0; i < f->cells; i++)
        lowest_m = height_m[i] < lowest_m ? max_f(height_m[i], 0) : lowest_m;
    f->air->lowest_m = isinf(lowest_m) ? 0 : lowest_m;
    for (int64_t i = 0; i < f->cells; i++)
        f->barriers[i] = clamp_f((height_m[i] - lowest_m) * per_m, 0, AIR_MOST_BARRIERS);
}

static void read_globe(const Finding *f) {
    Circulation *globe = f->globe;
    placing_read(f->ground, f->options, globe->land, f->region_land);
    for (int half = 0; half < HALVES; half++) {
        for (int i = 0; i < GLOBE_CELLS; i++) {
            globe->rain_m_yr[half][i] = fast_log2(globe->rain_m_yr[half][i]);
            globe->east[half][i] *= f->options->spin < 0 ? -1.0F : 1.0F;
        }
        placing_read(f->ground, f->options, globe->warmth_c[half],
                     f->air->fields[AIR_CELSIUS + half]);
        placing_read(f->ground, f->options, globe->rain_m_yr[half],
                     f->air->fields[AIR_RAIN + half]);
        placing_read(f->ground, f->options, globe->east[half], f->weather.east[half]);
        placing_read(f->ground, f->options, globe->north[half], f->weather.north[half]);
    }
    for (int64_t i = 0; i < f->cells; i++) {
        f->air->fields[AIR_EAST][i] =
            (f->weather.east[NORTHERN][i] + f->weather.east[SOUTHERN][i]) / 2;
        f->air->fields[AIR_NORTH][i] =
            (f->weather.north[NORTHERN][i] + f->weather.north[SOUTHERN][i]) / 2;
    }
}

static double cells_in(const Frame *lattice, double km) {
    return fmin(1000 * km / lattice->cell_m, 2 * AIR_SIDE);
}

/* The land of a region keeps the rain that the circulation gave it. */
static Status share_rain(const Finding *f, int half) {
    const Frame *lattice = &f->ground->lattice;
    const float *local = f->weather.rain[half];
    float *rain = f->air->fields[AIR_RAIN + half];
    for (int64_t i = 0; i < f->cells; i++) {
        f->weights[i] = f->ground->land[i] + 0.02F; /* so that the open sea has a mean */
        f->spare[i] = f->weights[i] * local[i];
    }
    TRY(blur_frame_weighted(lattice, f->spare, f->weights, cells_in(lattice, REGION_KM)));
    PARALLEL_FOR(y, 0, lattice->height, f->cells) {
        const float trust = lattice->sphere ? smoothstep_f(RAYS_END_DEG, RAYS_TRUE_DEG,
                                                           fabsf(air_latitude_deg(f->ground, y)))
                                            : 1;
        for (int64_t i = y * lattice->width; i < (y + 1) * lattice->width; i++)
            rain[i] += trust * fast_log2(local[i] / f->spare[i]);
    }
    return OK;
}

/* Ground that stands above its region draws rain from the air besides. */
static Status wring_ranges(const Finding *f) {
    const Frame *lattice = &f->ground->lattice;
    const float doublings = RANGE_DOUBLINGS * moisture_largeness(lattice);
    for (int64_t i = 0; i < f->cells; i++) {
        f->weights[i] = 1;
        f->spare[i] = f->barriers[i];
    }
    TRY(blur_frame_weighted(lattice, f->spare, f->weights, cells_in(lattice, REGION_KM)));
    for (int half = 0; half < HALVES; half++)
        for (int64_t i = 0; i < f->cells; i++)
            f->air->fields[AIR_RAIN + half][i] +=
                doublings * clamp_f(f->barriers[i] - f->spare[i], 0, 1);
    return OK;
}

static Status sharpen_coasts(const Finding *f) {
    const Frame *lattice = &f->ground->lattice;
    float *north_c = f->air->fields[AIR_CELSIUS + NORTHERN],
          *south_c = f->air->fields[AIR_CELSIUS + SOUTHERN];
    for (int64_t i = 0; i < f->cells; i++) {
        f->weights[i] = 1;
        f->spare[i] = f->ground->land[i];
    }
    TRY(blur_frame_weighted(lattice, f->spare, f->weights, cells_in(lattice, COAST_KM)));

    for (int64_t i = 0; i < f->cells; i++) {
        const float more_c =
            COAST_SWING * (f->spare[i] - f->region_land[i]) * (north_c[i] - south_c[i]) / 2;
        north_c[i] += more_c;
        south_c[i] -= more_c;
    }
    return OK;
}

static void add_latitudes(const Finding *f, const Frame *map) {
    const ClimateOptions *o = f->options;
    const Frame *lattice = &f->ground->lattice;
    const double wavelength = 1000 * o->weather_km / map->cell_m;
    const Fractal wander = fractal_make(map, wavelength, WEATHER_OCTAVES, 0.55,
                                        hash_stream((uint64_t)o->seed, USE_LATITUDE));
    const Fractal weather = fractal_make(map, wavelength, WEATHER_OCTAVES, 0.7,
                                         hash_stream((uint64_t)o->seed, USE_WEATHER));
    const float wander_deg =
        (float)fmin(WANDER_SHARE * (o->latitude_deg[1] - o->latitude_deg[0]), MOST_WANDER_DEG);
    const double step = (double)map->width / (double)lattice->width;
    PARALLEL_FOR(y, 0, lattice->height, f->cells) {
        const float latitude_deg = air_latitude_deg(f->ground, y),
                    mean_c = climate_sea_level_c(o, latitude_deg);
        const float c_per_deg = climate_sea_level_c(o, latitude_deg + 0.5F) -
                                climate_sea_level_c(o, latitude_deg - 0.5F);
        float stray_c[AIR_SIDE] = {0}, doublings[AIR_SIDE] = {0};
        const double west = (double)map->column + step / 2;
        const double row =
            (double)map->row + ((double)y + 0.5) * (double)map->height / (double)lattice->height;
        fractal_add_row(&wander, west, row, step, lattice->width, wander_deg * c_per_deg, stray_c);
        fractal_add_row(&weather, west, row, step, lattice->width, WEATHER_DOUBLINGS, doublings);
        for (int half = 0; half < HALVES; half++)
            for (int64_t x = 0, i = y * lattice->width; x < lattice->width; x++, i++) {
                f->air->fields[AIR_CELSIUS + half][i] +=
                    mean_c + stray_c[x] * lerp_f(SEA_WANDER, 1, f->region_land[i]);
                f->air->fields[AIR_RAIN + half][i] += doublings[x];
            }
    }
}

/* The doublings that bring the land's mean rain to the one asked for. */
static float doublings_to_mean(const Finding *f) {
    const Frame *lattice = &f->ground->lattice;
    double sum = 0, weights = 0;
    for (int64_t y = 0, i = 0; y < lattice->height; y++) {
        const double breadth = frame_row_breadth(lattice, (double)y);
        for (int64_t x = 0; x < lattice->width; x++, i++) {
            const double weight =
                breadth * (f->ground->land[i] + 1e-12); /* a world of sea has one too */
            sum += weight *
                   (fast_exp2(f->air->fields[AIR_RAIN + NORTHERN][i]) +
                    fast_exp2(f->air->fields[AIR_RAIN + SOUTHERN][i])) /
                   2;
            weights += weight;
        }
    }
    return fast_log2((float)(f->options->rain_m_yr * weights / sum));
}

/* Takes out the part that each cell's own height will put back. */
static void settle_rain(const Finding *f) {
    const float doublings = isnan(f->options->rain_m_yr) ? 0 : doublings_to_mean(f);
    for (int half = 0; half < HALVES; half++)
        for (int64_t i = 0; i < f->cells; i++)
            f->air->fields[AIR_RAIN + half][i] += doublings - AIR_RIDGE_DOUBLINGS * f->barriers[i];
}

/* A pole is one place, so it has one climate, and no wind to the east or the north. */
static void calm_poles(const Finding *f) {
    const int64_t width = f->ground->lattice.width;
    for (int64_t y = 0; y < f->ground->lattice.height; y++) {
        const float calm = smoothstep_f(POLE_CALM_DEG, 90, fabsf(air_latitude_deg(f->ground, y)));
        for (int field = 0; calm > 0 && field < AIR_FIELDS; field++) {
            float *row = f->air->fields[field] + y * width;
            double sum = 0;
            for (int64_t x = 0; field < AIR_EAST && x < width; x++)
                sum += row[x];
            for (int64_t x = 0; x < width; x++)
                row[x] = lerp_f(row[x], (float)(sum / (double)width), calm);
        }
    }
}

static Status find(Finding *f, const Frame *map) {
    f->globe->options = f->options;
    placing_lay(f->ground, f->globe);
    circulation_find(f->globe);
    read_globe(f);
    measure_barriers(f);
    TRY(moisture_rain(f->options, f->ground, f->barriers, &f->weather));
    for (int half = 0; half < HALVES; half++)
        TRY(share_rain(f, half));
    TRY(wring_ranges(f));
    TRY(sharpen_coasts(f));
    add_latitudes(f, map);
    settle_rain(f);
    if (f->ground->rings_planet)
        calm_poles(f);
    return OK;
}

Status air_find(const ClimateOptions *options, const Frame *map, const AirGround *ground,
                Pool *pool, Air *air) {
    const int64_t cells = frame_cells(&ground->lattice);
    for (int field = 0; field < AIR_FIELDS; field++)
        air->fields[field] = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    Pool scratch = {0};
    Finding f = {options, ground, air, cells, .globe = POOL_ARRAY(&scratch, Circulation, 1)};
    f.region_land = POOL_ARRAY(&scratch, float, cells);
    f.barriers = POOL_ARRAY(&scratch, float, cells);
    f.weights = POOL_ARRAY(&scratch, float, cells);
    f.spare = POOL_ARRAY(&scratch, float, cells);
    for (int half = 0; half < HALVES; half++) {
        f.weather.east[half] = POOL_ARRAY(&scratch, float, cells);
        f.weather.north[half] = POOL_ARRAY(&scratch, float, cells);
        f.weather.rain[half] = POOL_ARRAY(&scratch, float, cells);
    }
    const Status status = scratch.refused_bytes > 0 ? pool_status(&scratch) : find(&f, map);
    pool_free(&scratch);
    return status;
}

void air_keep(const Air *before, int64_t cells, Air *air) {
    for (int field = 0; field < AIR_FIELDS; field++) {
        const float kept = field < AIR_RAIN ? KEPT_C : field < AIR_EAST ? KEPT_DOUBLINGS : KEPT_M_S;
        const float *old = before->fields[field];
        float *now = air->fields[field];
        for (int64_t i = 0; i < cells; i++) {
            const float change = fabsf(now[i] - old[i]);
            if (change < 2 * kept)
                now[i] = lerp_f(old[i], now[i], smoothstep_f(kept, 2 * kept, change));
        }
    }
}
