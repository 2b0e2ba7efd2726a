/* Where each cell's water goes when it has one receiver, and where it stands. */
#ifndef GRABEN_WORLD_RIVERS_DRAINAGE_H
#define GRABEN_WORLD_RIVERS_DRAINAGE_H

#include "flow/lattice.h"
#include "grid/cells.h"
#include "world/rivers/balance.h"

typedef struct {
    double channel_area_m2, lake_area_m2;
    double tolerance_m;      /* how far a reach may lie above or below the ground */
    double rain_m_yr;        /* where the ground has none of its own */
    double width_m, depth_m; /* of a river of 1 m3/s */
    double meander;          /* multiplies the swing of bends */
    int64_t seed;
    bool open_edges;
} WaterOptions;

/* Of the tolerance, hollows that a river crosses dry may use this share, and bends the rest. */
#define HOLLOW_SHARE 0.75

enum {
    MARK_SEA = 1,
    MARK_VOID = 2,   /* no data */
    MARK_GIVEN = 4,  /* the ground has a lake here, with a level */
    MARK_HOLLOW = 8, /* water would stand here */
    MARK_LAKE = 16,
    MARK_DRAWN = 32,
    MARK_CHANNEL = 64,
    MARK_PIT = 128, /* of a hollow that is deep, but too small to be a lake */
};

/* What locks say of a cell. */
enum {
    KEPT_GROUND = 1, /* it is locked, or in a rim */
    KEPT_EXACT = 2,  /* and of a lock that has cells of this size */
    KEPT_LAKE = 4,   /* and was in a lake */
    KEPT_RIVER = 8,  /* a kept river runs here, or near if the cells are of another size */
    KEPT_HEAD = 16,  /* it is a channel whatever its area */
    KEPT_QUIET = 32, /* its area alone makes it none, though it is not kept ground */
};

/* Water has to change by this factor before a lock takes notice. */
#define KEPT_LEEWAY 4.0

/* A level that is off by less than this is rounding. */
#define LEVEL_SLACK_M 0.01F

/* Standing water with one level and one way out, or none. */
typedef struct {
    Range cells;  /* in `pond_cells` */
    int64_t exit; /* its last cell on the way out; -1 if it is closed or lies on an open edge */
    double area_m2, volume_m3;
    float level_m, depth_m;
    int32_t basin;
    bool closed, is_given, needs_river;
    bool was_dry;    /* in a lock */
    bool is_small;   /* or shallow: a lake only if a river crosses it */
    bool is_starved; /* it would evaporate more than it gets */
    bool is_salt;    /* closed, in country where open water loses more than it gains */
    bool is_pan;     /* it holds no water */
} Pond;

typedef struct {
    Range cells;  /* in `pond_cells` */
    int64_t pond; /* the dry one that it stands for, or -1 */
    double area_m2;
    float level_m;
    int32_t basin;
    bool is_flushed; /* floods run through it and on, and so leave no salt */
} Pan;

/* Starts as {0}. Cells are the lattice's. */
typedef struct {
    WaterGround ground;
    WaterOptions options;
    Lattice lattice;
    float *surface; /* of the ground, or of the water on it */
    float *bed;     /* the same before hollows were filled; gone once the ponds are found */
    uint8_t *marks, *receivers;
    uint8_t *arms;    /* the steps of deltas that are taken; NULL if none are given */
    uint8_t *kept;    /* of KEPT_GROUND and the rest; NULL with no locks */
    uint8_t *scratch; /* zero between uses */
    uint32_t *area;   /* in units of `unit_m2`: cells, or on a sphere small parts of one */
    double unit_m2;
    float *flow;         /* in m/yr over a square cell; NULL if the runoff is the same everywhere */
    float *deficit;      /* while that is gathered, as ground_deficit_m_yr; NULL with no balance */
    uint32_t *pan;       /* from 1; NULL until the pans are found */
    uint32_t *label;     /* a lake cell's pond, and any other's outlet */
    int32_t *basins;     /* by outlet, from 1 for the largest */
    List ponds;          /* of Pond */
    List pans;           /* of Pan */
    List pond_cells;     /* of int64_t */
    List arm_cells;      /* of int64_t: the free cells that are given an arm */
    int64_t floor_count; /* of the ponds, those that are dry basins' floors */
    int64_t basin_count; /* this and the next two are for the report */
    int64_t raised_cell; /* of a given lake that stands above its level; 0 for none */
    int64_t level_arms;  /* steps of a delta's arms that climb or cross, and so are not taken */
    Pool pool;
} Drainage;

/* The steps, in order. After the first, only the heights of lakes are read from the ground. */
Status drainage_load(Drainage *d, const WaterGround *ground, const WaterOptions *options);
Status drainage_link(Drainage *d);
Status drainage_find_ponds(Drainage *d);
Status drainage_take_rain(Drainage *d);
Status drainage_gather(Drainage *d);

/* Writes each cell's basin, 0 in the sea, and frees all but the marks, the ponds and the pans. */
void drainage_finish(Drainage *d, float *basin);
void drainage_free(Drainage *d);

/* Whether living ice lies beside a cell. A convex tongue sheds its water to such cells. */
bool drainage_touches_ice(const Drainage *d, int64_t cell);

/* The neighbours that a cell of a delta's arm sends water to, as bits; 0 for any other cell. */
unsigned drainage_arms(const Drainage *d, int64_t cell);

static inline int64_t drainage_step(const Drainage *d, int64_t cell, int k) {
    return cell + d->lattice.step[d->lattice.kind[cell]][k];
}

static inline bool drainage_is_free(const Drainage *d, int64_t cell) {
    return d->lattice.kind[cell] & CELL_FREE;
}

static inline Vec3 drainage_centre(const Drainage *d, int64_t cell) {
    const int64_t offset = cell - lattice_at(&d->lattice, 0, 0), row = offset / d->lattice.stride;
    return (Vec3){(double)(offset - row * d->lattice.stride), (double)row, 0};
}

/* The same cell's index in a layer. */
static inline int64_t drainage_on_map(const Drainage *d, int64_t cell) {
    const int64_t offset = cell - lattice_at(&d->lattice, 0, 0);
    return offset - offset / d->lattice.stride * (d->lattice.stride - d->lattice.width);
}

/* The cell of a column and row, round the seam if need be; off the map, one of the margin. */
static inline int64_t drainage_cell(const Drainage *d, int64_t x, int64_t y) {
    const Lattice *lattice = &d->lattice;
    return lattice_at(
        lattice, lattice->wrap ? wrap_i64(x, lattice->width) : clamp_i64(x, -1, lattice->width),
        clamp_i64(y, -1, lattice->height));
}

static inline int64_t drainage_cell_at(const Drainage *d, Vec3 point) {
    return drainage_cell(d, nearest_i64(point.x), nearest_i64(point.y));
}

/* Drawn rivers and given lakes keep their water. */
static inline bool drainage_soaks(const Drainage *d, int64_t cell) {
    return d->ground.dune_supply && !(d->marks[cell] & (MARK_DRAWN | MARK_GIVEN)) &&
           ground_soaks(&d->ground, drainage_on_map(d, cell));
}

static inline unsigned drainage_kept(const Drainage *d, int64_t cell) {
    return d->kept ? d->kept[cell] : 0;
}

static inline Pond *drainage_pond(const Drainage *d, int64_t index) {
    return (Pond *)d->ponds.items + index;
}

static inline Pan *drainage_pan(const Drainage *d, int64_t index) {
    return (Pan *)d->pans.items + index;
}

static inline int64_t pond_cell(const Drainage *d, const Pond *pond, int64_t index) {
    return ((const int64_t *)d->pond_cells.items)[pond->cells.first + index];
}

static inline int32_t drainage_basin(const Drainage *d, int64_t cell) {
    return d->marks[cell] & MARK_LAKE ? drainage_pond(d, d->label[cell])->basin
                                      : d->basins[d->label[cell]];
}

static inline double drainage_cell_m2(const Drainage *d, int64_t cell) {
    return d->ground.frame->cell_m * d->ground.frame->cell_m * lattice_breadth(&d->lattice, cell);
}

static inline double drainage_area_m2(const Drainage *d, int64_t cell) {
    return d->area[cell] * d->unit_m2;
}

static inline double drainage_m3_s(const Drainage *d, int64_t cell) {
    const double cell_m = d->ground.frame->cell_m;
    return (d->flow ? max_f(d->flow[cell], 0) * cell_m * cell_m
                    : drainage_area_m2(d, cell) * d->options.rain_m_yr) /
           SECONDS_PER_YEAR;
}

#endif
