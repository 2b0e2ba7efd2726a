/* The cells that rivers run through, as a graph. */
#ifndef GRABEN_WORLD_RIVERS_CHANNELS_H
#define GRABEN_WORLD_RIVERS_CHANNELS_H

#include "mosaic/water/waters.h"
#include "world/lock/lock.h"
#include "world/rivers/drainage.h"

/* A river ends at an END, in the sea, a lake or an edge. A SOURCE is a lake's way out. */
enum { NODE_RUN, NODE_END, NODE_SOURCE };

typedef struct {
    double m3_s, area_m2;
} Flow;

typedef struct {
    int64_t cell;
    Vec3 at;       /* where its river passes */
    Flow in, out;  /* from the nodes above it, and then with what it gathers itself */
    int32_t up;    /* the node that gives it the most, or -1 */
    int32_t down;  /* that of its receiver, or of its lake's way out, or -1 */
    int32_t reach; /* the index of the first reach that leaves it, or runs through it */
    uint8_t role, ways, donors, order;
    bool is_held; /* near its cell's centre, and free of bends */
} ChannelNode;

#define SAME_PLACE_M 1e-6

/* A vertex as a lock stores it. */
typedef struct {
    WaterVertex at;
    int32_t cell;     /* of the lock's frame, if it is the vertex of a node; or -1 */
    int32_t is_first; /* of its line */
} KeptVertex;

/* A kept line from one cell to the next. */
typedef struct {
    int64_t from, to;
    const KeptVertex *first, *last;
    const Lock *lock;
    bool is_exact; /* the lock's cells are the map's */
} KeptStep;

/* A width and a depth that have this share in a river's. */
typedef struct {
    float share, width_m, depth_m;
} Section;

/* What locks make of a node. */
typedef struct {
    const KeptStep *steps; /* that leave it */
    int32_t step_count;
    Section section;
    bool is_pinned; /* where its vertex was */
} Graft;

typedef struct {
    ChannelNode *nodes; /* in order of cell, and then with a source last */
    int64_t count;
    Graft *grafts; /* one for each node, or NULL */
} Channels;

/* Finds every cell with the area of a channel, the drawn rivers, and all below them. */
Status channels_find(Drainage *d, Channels *channels);

/* The index of a cell's node, or -1. */
int32_t channels_index(const Channels *channels, int64_t cell, bool source);

/* Writes the flow through each cell of land, in m3/yr. It starts as zeros. */
void channels_paint_discharge(const Drainage *d, const Channels *channels, float *discharge_m3_yr);

/* Moves the nodes off their cells' centres onto smooth lines, and gives them heights. */
Status channels_smooth(Drainage *d, Channels *channels);

/* Holds the nodes near a point, and takes each half of the way back to its cell's centre. Those
 * that a lock pins are spared, unless they are to be set free. */
void channels_hold(const Drainage *d, Channels *channels, Vec3 point, bool frees);

/* The level nearest to `z` at which no river climbs to a node or from it. */
float node_level(const Drainage *d, const ChannelNode *node, float z);

static inline bool node_starts_reach(const ChannelNode *node) {
    return node->role == NODE_SOURCE ||
           (node->role == NODE_RUN && (node->donors != 1 || __builtin_popcount(node->ways) > 1));
}

/* Whether a cell is dry ground at about the height of a river. */
static inline bool is_floor(const Drainage *d, int64_t cell, double z) {
    const double bank_m = 1.5; /* a flood covers this much */
    return !(d->marks[cell] & (MARK_SEA | MARK_LAKE | MARK_PIT)) && drainage_is_free(d, cell) &&
           fabs(d->surface[cell] - z) <=
               fmin(bank_m, (1 - HOLLOW_SHARE) * d->options.tolerance_m) &&
           !(d->ground.dune_m && d->ground.dune_m[drainage_on_map(d, cell)] > 0);
}

/* Leopold and Maddock's (1953) downstream exponents. */
static inline float river_width_m(const Drainage *d, double m3_s) {
    return (float)(d->options.width_m * sqrt(m3_s));
}

static inline float river_depth_m(const Drainage *d, double m3_s) {
    return m3_s > 1e-20 ? (float)d->options.depth_m * fast_pow((float)m3_s, 0.4F) : 0;
}

enum { STATION_SAMPLES = 4 };

typedef struct {
    double ahead, left;
} Bend;

/* A node of one reach, as its line is drawn. */
typedef struct {
    Vec3 at;
    double m3_s, area_m2;
    double bed_m3_s; /* the flow that has shaped its bed */
    bool is_held;
    Section section;
    const KeptStep *kept;        /* the line to the next station, or NULL */
    Vec3 left;                   /* a unit vector across the valley */
    double swing[2];             /* how far bends may go to the left and the right, in cells */
    double wavelength;           /* in cells */
    Bend bends[STATION_SAMPLES]; /* on the way to the next station, the last at it */
} Station;

/* Appends the vertices of a reach. Beyond its first and last stations lie one more each, which
 * give its directions there. */
void line_draw(const Drainage *d, const Channels *channels, const Reach *reach, bool is_dry,
               Station *stations, int64_t count, List *vertices);

#endif
