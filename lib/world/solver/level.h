/* The solver's working state for one box of land at one cell size. */
#ifndef GRABEN_WORLD_SOLVER_LEVEL_H
#define GRABEN_WORLD_SOLVER_LEVEL_H

#include "field/chart.h"
#include "field/histogram.h"
#include "field/landmass.h"
#include "world/solver/law.h"
#include "world/solver/solve.h"
#include "world/strata/beds.h"

/* What all the levels of one solve share. */
typedef struct {
    const SolveOptions *options;
    const SolveData *data;
    float edge_heights[4]; /* beyond the map's north, east, south and west edges */
    bool is_held[4];       /* the edge's own cells are outlets, at their starting heights */
    bool goes_on[4];       /* land that reaches the edge has an apron beyond it */
    bool has_closed_lake;
    const Chart *chart; /* or NULL: what the frame is, whose cells then differ in size */
    Landmasses landmasses;
    Histogram *residuals;
    Flooding *flooding;
    Pool pool;
} Problem;

/* Checks the inputs, finds the landmasses and settles the edges. The caller frees the pool. */
Status problem_begin(Problem *problem, SolveReport *report);
void problem_report_residuals(const Problem *problem, SolveReport *report);

/* Lets the inputs' memory go, once a large landmass has been copied from them. */
void problem_release_inputs(const Problem *problem, const Landmass *mass);

/* Whether a landmass reaches the map's north, east, south or west edge. */
bool landmass_is_at_edge(const Frame *frame, const Landmass *mass, int side);

/* Whether a layer of the map, which may be NULL, is above 0 anywhere on a landmass. */
bool landmass_uses(const Frame *frame, const Landmass *mass, const float *layer);

/* As Beds. All are NULL on a landmass that has none. */
typedef struct {
    float *top_m, *thickness_m, *contrast, *scarp;
} LevelBeds;

typedef struct {
    const Problem *problem;
    const Landmass *mass;
    int depth;               /* how many times the cells have been doubled */
    int64_t column, row;     /* of the box, in the world */
    double scale_x, scale_y; /* world cells to a cell */
    float margin[4];         /* the heights around the box */
    Law law;
    Split split;
    Lattice lattice;
    Network network;
    float *uplift; /* m/yr */
    float *k;
    uint8_t *weakness; /* of the rock, in units of WEAKNESS_UNIT */
    float *scale;      /* or NULL: in a chart, a cell's true side over the law's */
    float *rain;       /* m/yr, times the square of that; or NULL for 1 */
    float *plateau;    /* or NULL: the height that young ground has had time to reach */
    float *lake;       /* or NULL: the share of the cell that is a lake which spills */
    float *base;       /* or NULL: the height of an outlet, where that is not 0 */
    float *grade;      /* or NULL: added to the steady slope */
    float *course;     /* or NULL: on a drawn river, the distance to its mouth; else 0 */
    List links, sides; /* the drawn cells and the ground beside them, as in course.h */
    List rim;          /* the cells of held edges */
    LevelBeds beds;
    float *height;
    float *work;       /* the steady solver's slopes; the stepper's erosion efficiencies */
    float *creep_flow; /* or NULL: the cells of hillslope whose creep passes here */
    float *settling;   /* or NULL: the rate at which rivers drop their load, G Qs / Q */
    GuideCell *guide;  /* or NULL */
    float *guide_m, *law_slopes;
    Pool pool;
} Level;

/* The finest level of a landmass, holding its rates. */
Status level_load(Level *level, const Problem *problem, const Landmass *box,
                  double min_uplift_mm_yr);

/* Likewise, but with only what routes the water. Its cells may be a sphere's. */
Status level_load_water(Level *level, const Problem *problem, const Landmass *box);

/* A cell's true area over the law's. */
static inline float level_area(const Level *level, int64_t cell) {
    return level->scale ? level->scale[cell] * level->scale[cell] : 1;
}

/* Where one of the landmass's runs starts in the finest level's arrays, and in the map's. */
typedef struct {
    int64_t cell, map;
} RunStart;
RunStart level_place(const Level *level, const Run *run);

/* A zeroed array over the level, from its pool. */
static inline float *level_field(Level *level) {
    return POOL_ARRAY(&level->pool, float, level->lattice.size);
}

/* Likewise, for one that will stay 0 in most places. */
float *level_sparse_field(Level *level);

/* The first and last of the `fine` cells along one axis that a coarse cell covers. */
static inline Span level_covered(int64_t index, int64_t coarse, int64_t fine) {
    const int64_t first = fine == 2 * coarse ? 2 * index : index * fine / coarse;
    return (Span){first, min_i64(first + 1, fine - 1)};
}

/* A level with cells twice as wide. One is land only if all of it is, so that no inlet closes. */
Status level_coarsen(const Level *fine, Level *coarse, int64_t *land_cells);

/* Adds the heights, the weakness and the network. */
Status level_activate(Level *level);

/* How far a cell stands above a receiver at `foot_m`, `length` cells away, by the slope in `work`.
 */
static inline float level_rise(const Level *level, int64_t cell, float foot_m, float length) {
    float rise = level->work[cell] * level->law.cell_m * length;
    if (level->plateau)
        rise *= young_share(level->law, level->plateau[cell], foot_m, rise);
    if (!level->beds.contrast || level->beds.contrast[cell] == 0)
        return rise;
    const PileAt pile = pile_at(level->beds.top_m[cell], level->beds.thickness_m[cell], foot_m);
    const float top_m = pile_height_m(pile, pile_reach_m(pile, foot_m) + rise / pile_mean_slope());
    return beds_mix(0, rise, max_f(top_m - foot_m, 0), level->beds.top_m[cell] - foot_m,
                    level->beds.contrast[cell]);
}

/* Takes the heights from a layer of the map. */
void level_start_from(Level *level, const float *height_m);

/* Makes outlets of the cells along the problem's held edges, and lists them in `rim`. */
Status level_hold_edges(Level *level);

/* Lowers those that would otherwise stand as a cliff over the ground inside them. */
void level_slump_edges(const Level *level);

/* Puts the closed lakes at their levels. */
void level_pin_outlets(Level *level);

/* Links the heights and accumulates flow, filling any depressions first. It may spoil `work`. */
Status level_route(Level *level, Links *links);

/* The neighbour that a cell falls to most steeply, or -1 in a pit. */
int level_steepest(const Level *level, int64_t cell);

/* The lowest of the cells that a free cell was last linked to. */
int64_t level_lowest_receiver(const Level *level, int64_t cell);

/* network_climb, for a visitor that reads the heights around a cell, and its `work`. */
void level_climb(const Level *level, Climber *visit, void *context);

/* Raises any cell that is not above one of its receivers until it just is. */
void level_keep_drained(Level *level);

/* Routes the finished heights, and sees that they drain. */
Status level_route_finally(Level *level);

/* Leaves in `work` how far each slope is from the law's steady one, as a share of that. */
void level_find_residuals(Level *level);

/* Adds the residuals in `work` to the problem's. Plateaus, lakes and alluvium are left out,
 * since the law is not meant to hold there, and so is ground with no uplift to be a share of. */
Status level_count_residuals(const Level *level);

/* Frees most of what level_store does not need, before the results take up memory. */
void level_drop_rates(Level *level);

/* Copies heights and discharges into the problem's results. */
Status level_store(const Level *level);

/* Likewise, but enlarged from a coarser level. */
Status level_store_draft(Level *level, const Level *coarse);

void level_free(Level *level);

/* Row loops work on pieces of this many cells, with buffers on the stack. */
enum { PIECE = 512 };

#define WEAKNESS_UNIT (1.0F / 128)

typedef struct {
    int64_t cell, count; /* the first cell's index, and how many follow it along the row */
    float water[PIECE], hillslope[PIECE], bank[PIECE]; /* the last two are shares, up to 1 */
    float efficiency[PIECE], inverse_critical[PIECE];
    const float *rate;  /* at which steady ground has to wear: its uplift, and what settles on it */
    float total[PIECE]; /* room for that */
} WearPiece;

SIMD_INLINE Wear wear_at(const WearPiece *piece, int64_t i) {
    return (Wear){piece->efficiency[i], piece->inverse_critical[i]};
}

/* Works out the law for all the land, with the flow last accumulated, on several threads. A
 * river wears its banks as if they carried `bank_share` of it. */
typedef void WearUser(const Level *level, const WearPiece *piece, void *context);
void level_each_wear(const Level *level, float bank_share, WearUser *use, void *context);

#endif
