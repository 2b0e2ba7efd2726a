/* Two fields make the map. Buoyancy, cut at a quantile, gives the shores: it is the continental
 * plates, lifted by belts and arcs, torn by rifts and frayed by noise. Relief ranks the land. */
#include "world/geology/continents.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/fractal.h"
#include "field/histogram.h"
#include "world/geology/plates.h"

enum { SHORES, ISLES, RANGES, OLD_RANGES, NOISES };
enum { USE_CONTINENTS = 730, OCTAVES = 9, PIECE = 512 };

#define CRUST_BLUR_BELTS 1.1
#define EDGE_SHARE 0.2F /* of the map's height: the band along an edge in which land sinks */
#define SHELF_BUOYANCY 0.13F

/* The share of the land that is lower than each terrain from the upland on. */
static const double LOWER_SHARES[] = {0.42, 0.64, 0.82, 0.955};

typedef struct {
    const Frame *frame;
    Tectonics tectonics;
    Fractal noises[NOISES];
    float *buoyancy, *relief;
    Histogram *histogram;
    Pool pool;
} Invention;

static Status lay_crust(const Invention *v, double belt_cells) {
    const Frame *frame = v->frame;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        v->buoyancy[i] = v->tectonics.plates[v->tectonics.plate[i]].is_continent;
    return blur(v->buoyancy, frame->width, frame->height, frame->wrap,
                CRUST_BLUR_BELTS * belt_cells);
}

static void shape_piece(const Invention *v, int64_t first, int64_t y, int64_t count) {
    const Frame *frame = v->frame;
    const Tectonics *t = &v->tectonics;
    float noise[NOISES][PIECE] = {{0}};
    for (int i = 0; i < NOISES; i++)
        fractal_add_row(&v->noises[i], (double)first + 0.5, (double)y + 0.5, 1, count, 1, noise[i]);
    for (int64_t n = 0, x = first, i = y * frame->width + x; n < count; n++, x++, i++) {
        const int64_t from_side = frame->wrap ? frame->height : min_i64(x, frame->width - 1 - x);
        const int64_t from_edge = min_i64(from_side, min_i64(y, frame->height - 1 - y));
        const float band =
            EDGE_SHARE * (float)frame->height * fast_exp2(0.45F * noise[OLD_RANGES][n]);
        const float edge = max_f(1 - (float)from_edge / band, 0);
        const float belt = min_f(t->belt[i], 1), arc = min_f(1.6F * t->arc[i], 1),
                    crust = v->buoyancy[i];
        v->buoyancy[i] = crust + (0.21F + 0.07F * crust) * noise[SHORES][n] + 0.3F * belt +
                         arc * (0.66F + 0.24F * noise[ISLES][n]) * (1 - crust) -
                         0.65F * min_f(t->rift[i], 1) - 2.2F * edge * edge * edge;
        /* Where a noise crosses 0 it draws long lines: the worn ranges of older collisions. */
        const float old = max_f(1 - 2 * fabsf(noise[OLD_RANGES][n]), 0);
        v->relief[i] = sqrtf(t->belt[i]) * (1 + 0.2F * noise[RANGES][n]) +
                       arc * (0.65F + 0.2F * noise[ISLES][n]) + 0.075F * noise[RANGES][n] +
                       old * clamp_f(0.2F + 0.15F * noise[SHORES][n], 0, 0.4F) +
                       0.12F * v->buoyancy[i];
    }
}

/* Among the cells whose buoyancy is above `sea_level`. */
static void count_values(const Invention *v, const float *values, float sea_level) {
    memset(v->histogram, 0, sizeof *v->histogram);
    for (int64_t i = 0; i < frame_cells(v->frame); i++)
        v->histogram->counts[histogram_bin(values[i])] += v->buoyancy[i] > sea_level;
}

static void cut_terrains(const Invention *v, double land_share, uint8_t *terrain) {
    count_values(v, v->buoyancy, -INFINITY);
    const float sea_level = histogram_quantile(v->histogram, 1 - land_share);
    float levels[COUNT_OF(LOWER_SHARES)];
    count_values(v, v->relief, sea_level);
    for (int level = 0; level < COUNT_OF(levels); level++)
        levels[level] = histogram_quantile(v->histogram, LOWER_SHARES[level]);
    for (int64_t i = 0; i < frame_cells(v->frame); i++) {
        int land = TERRAIN_PLAIN;
        for (int level = 0; level < COUNT_OF(levels); level++)
            land += v->relief[i] > levels[level];
        terrain[i] = (uint8_t)(v->buoyancy[i] > sea_level                    ? land
                               : v->buoyancy[i] > sea_level - SHELF_BUOYANCY ? TERRAIN_SHELF
                                                                             : TERRAIN_OCEAN);
    }
}

static Status invent(Invention *v, int64_t seed, double land_share, uint8_t *terrain) {
    /* Each noise's longest wavelength, in widths of a belt, and the gain of its octaves. */
    static const double NOISE_SHAPES[NOISES][2] = {[SHORES] = {6, 0.57},
                                                   [ISLES] = {0.9, 0.5},
                                                   [RANGES] = {1.6, 0.62},
                                                   [OLD_RANGES] = {9, 0.42}};
    const Frame *frame = v->frame;
    PlateOptions plates = PLATE_DEFAULTS;
    plates.seed = seed;
    plates.continental_share = fmin(land_share + 0.05, 1);
    plates_settle(&plates, frame);
    TRY(tectonics_make(&plates, frame, &v->pool, &v->tectonics));
    v->buoyancy = POOL_ARRAY(&v->pool, float, frame_cells(frame));
    v->relief = POOL_ARRAY(&v->pool, float, frame_cells(frame));
    v->histogram = POOL_ARRAY(&v->pool, Histogram, 1);
    TRY(pool_status(&v->pool));
    const double belt_cells = 1000 * plates.belt_km / frame->cell_m;
    for (uint32_t i = 0; i < NOISES; i++)
        v->noises[i] =
            fractal_make(frame, NOISE_SHAPES[i][0] * belt_cells, OCTAVES, NOISE_SHAPES[i][1],
                         hash_stream((uint64_t)seed, USE_CONTINENTS + i));
    TRY(lay_crust(v, belt_cells));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += PIECE)
            shape_piece(v, x, y, min_i64(PIECE, frame->width - x));
    cut_terrains(v, land_share, terrain);
    return OK;
}

Status continents_invent(const Frame *frame, int64_t seed, double land_share, uint8_t *terrain) {
    Invention invention = {.frame = frame};
    const Status status = invent(&invention, seed, land_share, terrain);
    pool_free(&invention.pool);
    return status;
}
