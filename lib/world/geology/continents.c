/* Two fields make the map. Buoyancy, cut at a quantile, gives the shores: it is the continental
 * plates, lifted by belts and arcs, torn by rifts and frayed by noise. Relief ranks the land. */
#include "world/geology/continents.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/fractal.h"
#include "field/histogram.h"
#include "grid/sphere.h"
#include "world/geology/plates.h"

enum { SHORES, ISLES, RANGES, OLD_RANGES, DROUGHT, NOISES };
enum { USE_CONTINENTS = 730, OCTAVES = 9, PIECE = 512 };

#define CRUST_BLUR_BELTS 1.1
#define EDGE_SHARE 0.2F /* of the map's height: the band along an edge in which land sinks */
#define SHELF_BUOYANCY 0.13F

/* The share of the land that is lower than each terrain from the upland on. */
static const double LOWER_SHARES[] = {0.42, 0.64, 0.82, 0.955};

/* The share of the land that is wetter than the desert's rim, and than its heart. */
static const double WETTER_SHARES[] = {0.74, 0.82};
#define INLAND_DROUGHT 0.8F /* per unit of buoyancy */

enum { VOLCANOES = 2 };
#define VOLCANO_RADIUS_M 2000.0 /* on a map of 32 km; it grows with the root of the width */
#define VOLCANO_SPACING 6.0     /* in radii */
#define VOLCANO_LOBES 0.13F     /* of its radius, per unit of noise */
#define VOLCANO_REACH 1.8       /* in radii, with its lobes and its shelf */
#define VOLCANO_BUOYANCY 0.8F

typedef struct {
    const Frame *frame;
    Tectonics tectonics;
    Fractal noises[NOISES];
    float *buoyancy, *relief;
    float *drought, *cone; /* NULL unless the map is varied; the second starts as noise */
    const float *breadths;
    Histogram *histogram;
    Pool pool;
} Invention;

static Status lay_crust(const Invention *v, double belt_cells) {
    const Frame *frame = v->frame;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        v->buoyancy[i] = v->tectonics.plates[v->tectonics.plate[i]].is_continent;
    return blur_frame(frame, v->buoyancy, CRUST_BLUR_BELTS * belt_cells);
}

static void shape_piece(const Invention *v, int64_t first, int64_t y, int64_t count) {
    const Frame *frame = v->frame;
    const Tectonics *t = &v->tectonics;
    float noise[NOISES][PIECE] = {{0}};
    for (int i = 0; i < (v->drought ? NOISES : DROUGHT); i++)
        fractal_add_row(&v->noises[i], (double)first + 0.5, (double)y + 0.5, 1, count, 1, noise[i]);
    for (int64_t n = 0, x = first, i = y * frame->width + x; n < count; n++, x++, i++) {
        const int64_t from_side = frame->wrap ? frame->height : min_i64(x, frame->width - 1 - x);
        const int64_t from_edge = min_i64(from_side, min_i64(y, frame->height - 1 - y));
        const float band =
            EDGE_SHARE * (float)frame->height * fast_exp2(0.45F * noise[OLD_RANGES][n]);
        const float edge = frame->sphere ? 0 : max_f(1 - (float)from_edge / band, 0);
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
        if (v->drought) {
            v->drought[i] = noise[DROUGHT][n] + INLAND_DROUGHT * min_f(v->buoyancy[i], 1) - belt;
            v->cone[i] = noise[RANGES][n];
        }
    }
}

/* Whether a cell is one of those that stand for the ground by its area. Each row of a sphere has
 * as many of them as it has room for true cells. */
static bool is_counted(const Invention *v, int64_t cell) {
    if (!v->frame->sphere)
        return true;
    const float breadth = v->breadths[cell / v->frame->width], x = (float)(cell % v->frame->width);
    return floor_i32(breadth * (x + 1)) > floor_i32(breadth * x);
}

/* Among the cells whose buoyancy is above `sea_level`. */
static void count_values(const Invention *v, const float *values, float sea_level) {
    memset(v->histogram, 0, sizeof *v->histogram);
    for (int64_t i = 0; i < frame_cells(v->frame); i++)
        v->histogram->counts[histogram_bin(values[i])] +=
            v->buoyancy[i] > sea_level && is_counted(v, i);
}

/* Returns the buoyancy of the shore. */
static float cut_terrains(const Invention *v, double land_share, uint8_t *terrain) {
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
    return sea_level;
}

/* The driest low ground is sand, and the driest high ground a tableland with badlands at its rim.
 */
static void spread_deserts(const Invention *v, uint8_t *terrain) {
    memset(v->histogram, 0, sizeof *v->histogram);
    for (int64_t i = 0; i < frame_cells(v->frame); i++)
        v->histogram->counts[histogram_bin(v->drought[i])] +=
            terrain[i] >= TERRAIN_PLAIN && terrain[i] <= TERRAIN_PEAKS && is_counted(v, i);
    const float rim = histogram_quantile(v->histogram, WETTER_SHARES[0]),
                heart = histogram_quantile(v->histogram, WETTER_SHARES[1]);
    for (int64_t i = 0; i < frame_cells(v->frame); i++) {
        if (terrain[i] < TERRAIN_PLAIN || terrain[i] > TERRAIN_PEAKS || v->drought[i] <= rim)
            continue;
        if (terrain[i] != TERRAIN_PLAIN)
            terrain[i] = v->drought[i] > heart ? TERRAIN_CANYON : TERRAIN_BADLANDS;
        else if (v->drought[i] > heart)
            terrain[i] = TERRAIN_DUNES;
    }
}

static double cells_between(const Frame *frame, int64_t a, int64_t b) {
    if (frame->sphere)
        return frame_distance_m(frame, frame_centre(frame, a), frame_centre(frame, b)) /
               frame->cell_m;
    const int64_t columns = llabs(a % frame->width - b % frame->width),
                  rows = a / frame->width - b / frame->width;
    const double east = (double)(frame->wrap ? min_i64(columns, frame->width - columns) : columns),
                 north = (double)rows;
    return sqrt(east * east + north * north);
}

/* On the arcs' land, away from the great ranges and the map's edges. Returns how many there are. */
static int choose_vents(const Invention *v, const uint8_t *terrain, double radius,
                        int64_t vents[VOLCANOES]) {
    const Frame *frame = v->frame;
    const int64_t margin = frame->sphere ? 0 : (int64_t)(VOLCANO_REACH * radius),
                  side = frame->wrap ? 0 : margin;
    for (int count = 0; count < VOLCANOES; count++) {
        float best = -INFINITY;
        for (int64_t y = margin; y < frame->height - margin; y++)
            for (int64_t i = y * frame->width + side; i < (y + 1) * frame->width - side; i++) {
                const float score = v->tectonics.arc[i] - 0.3F * v->tectonics.belt[i];
                bool is_free = terrain[i] >= TERRAIN_PLAIN && score > best;
                for (int other = 0; is_free && other < count; other++)
                    is_free = cells_between(frame, i, vents[other]) > VOLCANO_SPACING * radius;
                if (is_free) {
                    best = score;
                    vents[count] = i;
                }
            }
        if (best == -INFINITY)
            return count;
    }
    return VOLCANOES;
}

/* A volcano makes land of its own, so the shores are cut again. */
static void raise_volcanoes(const Invention *v, double land_share, float sea_level,
                            uint8_t *terrain) {
    const Frame *frame = v->frame;
    const double radius =
        VOLCANO_RADIUS_M * sqrt((double)frame->width * frame->cell_m / 32000) / frame->cell_m;
    int64_t vents[VOLCANOES] = {0};
    const int count = choose_vents(v, terrain, radius, vents);
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        float radii = INFINITY;
        for (int vent = 0; vent < count; vent++)
            radii = min_f(radii, (float)(cells_between(frame, i, vents[vent]) / radius));
        v->cone[i] = 1 - radii * (1 + VOLCANO_LOBES * clamp_f(v->cone[i], -2, 2));
        v->buoyancy[i] = max_f(v->buoyancy[i], sea_level + VOLCANO_BUOYANCY * v->cone[i]);
    }
    cut_terrains(v, land_share, terrain);
    for (int64_t i = 0; i < frame_cells(frame); i++)
        if (v->cone[i] > 0 && terrain[i] >= TERRAIN_PLAIN)
            terrain[i] = TERRAIN_VOLCANO;
}

static Status invent(Invention *v, int64_t seed, double land_share, bool is_varied,
                     uint8_t *terrain) {
    /* Each noise's longest wavelength, in widths of a belt, and the gain of its octaves. */
    static const double NOISE_SHAPES[NOISES][2] = {[SHORES] = {6, 0.57},
                                                   [ISLES] = {0.9, 0.5},
                                                   [RANGES] = {1.6, 0.62},
                                                   [OLD_RANGES] = {9, 0.42},
                                                   [DROUGHT] = {10, 0.45}};
    const Frame *frame = v->frame;
    PlateOptions plates = PLATE_DEFAULTS;
    plates.seed = seed;
    plates.continental_share = fmin(land_share + 0.05, 1);
    plates_settle(&plates, frame);
    TRY(tectonics_make(&plates, frame, &v->pool, &v->tectonics));
    v->buoyancy = POOL_ARRAY(&v->pool, float, frame_cells(frame));
    v->relief = POOL_ARRAY(&v->pool, float, frame_cells(frame));
    v->drought = is_varied ? POOL_ARRAY(&v->pool, float, frame_cells(frame)) : NULL;
    v->cone = is_varied ? POOL_ARRAY(&v->pool, float, frame_cells(frame)) : NULL;
    v->breadths = frame_row_breadths(frame, &v->pool);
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
    const float sea_level = cut_terrains(v, land_share, terrain);
    if (is_varied) {
        raise_volcanoes(v, land_share, sea_level, terrain);
        spread_deserts(v, terrain);
    }
    return OK;
}

Status continents_invent(const Frame *frame, int64_t seed, double land_share, bool is_varied,
                         uint8_t *terrain) {
    Invention invention = {.frame = frame};
    const Status status = invent(&invention, seed, land_share, is_varied, terrain);
    pool_free(&invention.pool);
    return status;
}
