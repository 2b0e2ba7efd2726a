/* The square of ground round one volcano, as a small world of its own, so that nothing which works
 * on it need know of the map's edges or its seam. On a sphere it is a chart. */
#ifndef GRABEN_WORLD_VOLCANO_PLOT_H
#define GRABEN_WORLD_VOLCANO_PLOT_H

#include "base/hash.h"
#include "field/chart_change.h"
#include "field/fractal.h"
#include "grid/bilinear.h"
#include "world/volcano/volcano.h"

/* How far a plot reaches, in radii: aprons and lava run on past the foot. */
#define PLOT_REACH 1.6

/* What a cell is. All from PLOT_SHORE on keep their heights, and the volcano slopes down to them.
 */
enum {
    PLOT_LAND,
    PLOT_SEA,
    PLOT_VOID,  /* off the map, or no data */
    PLOT_SHORE, /* painted sea, which only lava may take */
    PLOT_HELD,  /* pinned sea, a lake, a drawn river, or another landmass */
};

/* The proportions of a kind of volcano. Lengths are shares of its radius. */
typedef struct {
    double rise;                /* of its top over its base */
    double widest_m, tallest_m; /* the radius and the rise of a large one on Earth */
    double crater;              /* the radius of its rim */
    double depth, floor;        /* the crater's depth and its floor's radius, as shares of that */
    double lake, ash_reach;     /* as a wish has it; and how far loose tephra hides the ground */
    double flows, cones;
} VolcanoBuild;

const VolcanoBuild *volcano_build_of(VolcanoKind kind);

typedef struct {
    Vec2 at;
    double lake; /* as a wish has it */
    bool is_flank;
} Vent;

typedef struct {
    Volcano *volcano;
    Frame frame;
    int64_t left, top; /* in a flat map */
    Chart chart;       /* of a sphere */
    Vec2 centre;
    double radius; /* in cells */
    uint32_t seed;
    uint8_t *kind;
    float *before_m, *height_m, *lava_m, *ash_m;
    float *cut[3];  /* on a sphere: the last three, as they were cut */
    float *level_m; /* of the lakes in its craters, and NaN elsewhere; NULL until it is drained */
    Pool pool;
} VolcanoPlot;

static inline float *plot_field(VolcanoPlot *plot) {
    return POOL_ARRAY(&plot->pool, float, frame_cells(&plot->frame));
}

/* Between the cells of a square, such as a plot. A point outside is held to it. */
static inline float square_sample(const Frame *square, const float *values, Vec2 at) {
    const double last = (double)square->width - 1.001;
    const double x = clamp_d(at.x, 0, last), y = clamp_d(at.y, 0, last);
    const int64_t column = (int64_t)x, row = (int64_t)y;
    return bilerp_at(values + row * square->width + column, square->width,
                     (float)(x - (double)column), (float)(y - (double)row));
}

/* The cell nearest to a point, which is held to the plot. */
int64_t plot_cell(const VolcanoPlot *plot, Vec2 at);

/* In [0, 1), the next of the series that `state` starts. */
static inline double volcano_draw(uint32_t *state) {
    return hash_unit(hash_mix(*state += 0x9e3779b9U));
}

static inline Vec2 volcano_bearing(double turns) {
    return (Vec2){cos_deg(360 * turns), sin_deg(360 * turns)};
}

/* The same for the same place in the world. */
uint32_t volcano_seed(const Frame *map, int64_t seed, Vec2 at);

/* The caller frees the plot's pool, whether or not this fails. */
Status plot_cut(const VolcanoGround *ground, Volcano *volcano, int64_t seed, VolcanoPlot *plot);
Status plot_paste(const VolcanoGround *ground, VolcanoPlot *plot);

/* Which of PLOT_LAND and the rest a cell of the map is. */
uint8_t plot_kind_of(const VolcanoGround *ground, const Volcano *volcano, int64_t cell);

/* The parts of those two that are for a sphere. The first follows the cut of the nearest cells. */
Status plot_blend_from_globe(const VolcanoGround *ground, VolcanoPlot *plot);
Status plot_paste_on_globe(const VolcanoGround *ground, VolcanoPlot *plot);

/* The map's index of a cell of the plot, or -1. */
int64_t plot_on_map(const Frame *map, const VolcanoPlot *plot, int64_t x, int64_t y);

/* Noise with a deviation of about 1 within `reach` radii of the centre, and 0 beyond; or NULL if
 * there is no memory. */
float *plot_noise(VolcanoPlot *plot, double reach, double wavelength_cells, int octaves,
                  double gain, uint32_t use);

double plot_usual_rise_m(const VolcanoPlot *plot);

/* The level of the valley floors round each cell; and the most that may be laid on each. */
Status footing_base(VolcanoPlot *plot, float *base_m);
Status footing_banks(VolcanoPlot *plot, float *bank_m);

/* The steps of one volcano, in order. `vents` is a list of Vent, in the plot's cells. */
Status edifice_raise(VolcanoPlot *plot, bool is_draft, List *vents);
Status cinders_scatter(VolcanoPlot *plot, List *vents);
Status lava_erupt(VolcanoPlot *plot, const List *vents);
Status plot_drain(VolcanoPlot *plot, const List *vents, const VolcanoGround *ground);

/* The last step, for all of them. */
Status spillways_cut(const VolcanoGround *ground, const List *volcanoes);

/* Tilts the ground that was filled level, along its D8 receivers. `kinds` is scratch for each cell.
 */
Status plains_grade(const VolcanoGround *ground, const uint8_t *receivers, const float *filled_m,
                    uint8_t *kinds);

/* Wears `relief_m`, the height of an edifice over its base, as its age asks. */
Status gullies_cut(VolcanoPlot *plot, float *relief_m);

/* A cone of loose cinder, of `radius` cells on level ground. `crater` is a share of that. */
void cinder_heap(VolcanoPlot *plot, Vec2 at, double radius, double crater, List *vents);

#endif
