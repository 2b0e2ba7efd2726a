#include "world/climate/placing.h"

#include "base/parallel.h"
#include "field/regrid.h"

/* The share of land round a map. One that has no sea is likelier to lie inland. */
#define USUAL_LAND 0.3F
#define INLAND_LAND 0.6F
#define FARTHEST_EDGE_CELLS 4.0 /* an edge tells of the ground for half the map's size, or this */
#define HIGHEST_KM 12.0F
#define MINIATURE_KM 300.0F
#define FULL_SIZE_KM 20000.0F
#define MINIATURE_TRUST 0.45F /* enough for monsoons and a few deserts */

/* A map's extent along one axis, in cells of the globe. */
typedef struct {
    double start, length;
} Stretch;

/* A region keeps its true width, in the middle of the globe. One that repeats has none. */
static Stretch columns_of(const AirGround *ground) {
    const Frame *lattice = &ground->lattice;
    const double middle_deg = ground->north_deg - ground->step_deg * (double)lattice->height / 2;
    const double cell_m =
        1000 * GLOBE_CELL_KM * globe_breadth((float)((90 - middle_deg) / GLOBE_CELL_DEG - 0.5));
    double length = fmin(frame_world_width_m(lattice) / cell_m, GLOBE_WIDTH);
    if (lattice->wrap)
        length = ground->rings_planet ? GLOBE_WIDTH : 0;
    return (Stretch){(GLOBE_WIDTH - length) / 2, length};
}

static Stretch rows_of(const AirGround *ground) {
    return (Stretch){(90 - ground->north_deg) / GLOBE_CELL_DEG,
                     ground->step_deg * (double)ground->lattice.height / GLOBE_CELL_DEG};
}

/* The lattice's cells under one of the globe's, or the nearest to it. */
typedef struct {
    int64_t first, end;
    double outside; /* how far its middle is beyond the map */
} Cover;

static Cover cover_of(Stretch map, int64_t count, int cell) {
    const double per_cell = (double)count / fmax(map.length, 1e-6), from = cell - map.start;
    const int64_t first = (int64_t)clamp_d(from * per_cell + 0.5, 0, (double)count - 1);
    const int64_t end =
        (int64_t)clamp_d((from + 1) * per_cell + 0.5, (double)first + 1, (double)count);
    return (Cover){first, end, fmax(fmax(-from - 0.5, from + 0.5 - map.length), 0)};
}

static float surrounding_land(const AirGround *ground) {
    const int64_t cells = frame_cells(&ground->lattice);
    double sum = 0;
    for (int64_t i = 0; i < cells; i++)
        sum += ground->land[i];
    const float share = (float)(sum / (double)cells);
    return lerp_f(USUAL_LAND, INLAND_LAND, smoothstep_f(0.7F, 1, share));
}

/* A small planet is spread over the whole globe, but none of its land is far from the sea. */
static float continentality(const AirGround *ground) {
    const float width_km = (float)(frame_world_width_m(&ground->lattice) / 1000);
    const float grown =
        smoothstep_f(fast_log2(MINIATURE_KM), fast_log2(FULL_SIZE_KM), fast_log2(width_km));
    return ground->rings_planet ? 1 - (1 - grown) * (1 - MINIATURE_TRUST) : 1;
}

typedef struct {
    float land, height_km, square_km2;
} Means;

static Means means_over(const AirGround *ground, Cover across, Cover down) {
    Means sum = {0};
    for (int64_t y = down.first; y < down.end; y++)
        for (int64_t x = across.first; x < across.end; x++) {
            const int64_t i = y * ground->lattice.width + x;
            const float km = clamp_f(ground->height_m[i] / 1000, 0, HIGHEST_KM); /* NaN gives 0 */
            sum = (Means){sum.land + ground->land[i], sum.height_km + km, sum.square_km2 + km * km};
        }
    const float count = (float)((down.end - down.first) * (across.end - across.first));
    return (Means){sum.land / count, sum.height_km / count, sum.square_km2 / count};
}

void placing_lay(const AirGround *ground, Circulation *globe) {
    const Stretch columns = columns_of(ground), rows = rows_of(ground);
    const double fade_cells = clamp_d(columns.length / 2, 1e-3, FARTHEST_EDGE_CELLS);
    const float around = surrounding_land(ground);
    const float most_trust = (float)fmin(columns.length, 1) * continentality(ground);
    const float steepening =
        (float)(climate_usual_barrier_m(&ground->lattice) / globe->options->barrier_m);
    PARALLEL_FOR(y, 0, GLOBE_HEIGHT, frame_cells(&ground->lattice)) {
        const Cover down = cover_of(rows, ground->lattice.height, (int)y);
        for (int x = 0; x < GLOBE_WIDTH; x++) {
            const Cover across = cover_of(columns, ground->lattice.width, x);
            const float away = (float)(length_of(across.outside, down.outside) / fade_cells);
            const float trust = most_trust * fast_exp2(-min_f(away * away, 20));
            const Means means = trust > 1e-5F ? means_over(ground, across, down) : (Means){0};
            const int64_t i =
                y * GLOBE_WIDTH + (globe->options->spin < 0 ? GLOBE_WIDTH - 1 - x : x);
            globe->land[i] = lerp_f(around, means.land, trust);
            globe->height_km[i] = trust * trust * means.height_km;
            globe->crest_km[i] =
                min_f(trust * trust * steepening * sqrtf(means.square_km2), HIGHEST_KM);
        }
    }
}

static Position position_on(Stretch map, int64_t count, double cell) {
    const double place = map.start + map.length * (cell + 0.5) / (double)count - 0.5;
    return (Position){(int64_t)floor(place), (float)(place - floor(place))};
}

SIMD_KERNEL(read_row,
            (const float *field, Position down, const int32_t *lefts, const float *fractions,
             int64_t width, float *values),
            (field, down, lefts, fractions, width, values)) {
    const float *rows[4];
    float line[GLOBE_WIDTH + 4], *middle = line + 2;
    for (int k = 0; k < 4; k++)
        rows[k] = field + clamp_i64(down.index + k - 1, 0, GLOBE_HEIGHT - 1) * GLOBE_WIDTH;
    SIMD_LOOP
    for (int x = 0; x < GLOBE_WIDTH; x++)
        middle[x] = cubic(rows[0][x], rows[1][x], rows[2][x], rows[3][x], down.fraction);
    for (int x = 0; x < 2; x++) {
        middle[-1 - x] = middle[GLOBE_WIDTH - 1 - x];
        middle[GLOBE_WIDTH + x] = middle[x];
    }
    SIMD_LOOP
    for (int64_t x = 0; x < width; x++)
        values[x] = cubic(middle[lefts[x] - 1], middle[lefts[x]], middle[lefts[x] + 1],
                          middle[lefts[x] + 2], fractions[x]);
}

void placing_read(const AirGround *ground, const ClimateOptions *options, const float *field,
                  float *values) {
    const Frame *lattice = &ground->lattice;
    const Stretch columns = columns_of(ground), rows = rows_of(ground);
    int32_t lefts[AIR_SIDE];
    float fractions[AIR_SIDE];
    for (int64_t x = 0; x < lattice->width; x++) {
        const Position place = position_on(
            columns, lattice->width, (double)(options->spin < 0 ? lattice->width - 1 - x : x));
        lefts[x] = (int32_t)place.index;
        fractions[x] = place.fraction;
    }
    PARALLEL_FOR(y, 0, lattice->height, frame_cells(lattice))
        read_row(field, position_on(rows, lattice->height, (double)y), lefts, fractions,
                 lattice->width, values + y * lattice->width);
}
