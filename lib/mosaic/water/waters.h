/* Rivers and lakes as lines and polygons, in metres east and north of the world's south-west
 * corner. On a world that wraps, x runs on past the seam. */
#ifndef GRABEN_MOSAIC_WATER_WATERS_H
#define GRABEN_MOSAIC_WATER_WATERS_H

#include <math.h>

#include "base/memory.h"
#include "grid/frame.h"

#define WATER_EVERYWHERE ((Extent){-INFINITY, -INFINITY, INFINITY, INFINITY})

/* z is the water's surface, and a river's bed lies `depth_m` below it. A shore has only x, y, z.
 * A dry bed has a width and no depth. */
typedef struct {
    double x, y;
    float z, width_m, depth_m, discharge_m3_s;
} WaterVertex;

/* Only a lake flows INTO_GROUND, by a stream too small to be a reach, or is closed: INTO_NONE. */
enum { INTO_REACH, INTO_LAKE, INTO_SEA, INTO_EDGE, INTO_GROUND, INTO_NONE, INTO_KINDS };

/* A river between two junctions. Its vertices run downstream, and its last is the first of the
 * reach that it flows into. */
typedef struct {
    Extent box;           /* holds its banks */
    int64_t first, count; /* of its vertices */
    int32_t id, into, into_id;
    int32_t arms; /* how many reaches it flows into: their ids count up from `into_id` */
    int32_t order, basin, drawn;
    uint32_t checksum; /* in a table, of its vertices */
    float inflow_m3_s; /* at its head; the next four are at its foot */
    float discharge_m3_s, area_m2, width_m, depth_m;
    float length_m;
} Reach;

/* Ends on its first vertex, with the water on its left. */
typedef struct {
    int64_t first, count;
} WaterRing;

/* A pan holds no water. Its level is that of its floor, or of the lake or river that it lies by. */
enum { LAKE_KIND_FRESH, LAKE_KIND_SALT, LAKE_KIND_PAN, LAKE_KINDS };

typedef struct {
    Extent box;
    int64_t first, count;      /* of the vertices of all its rings */
    int64_t first_ring, rings; /* its shore, and then its islands */
    int32_t id;
    int16_t into, kind;
    int32_t into_id, basin;
    uint32_t checksum;
    float level_m, depth_m, area_m2, volume_m3, discharge_m3_s;
} Lake;

/* Starts as {0}. In a whole world's, an id is one more than an index. */
typedef struct {
    List reaches, lakes, rings, vertices; /* of Reach, Lake, WaterRing and WaterVertex */
    double wrap_m;                        /* the width of a world that wraps, or else 0 */
} Waters;

static inline Reach *waters_reach(const Waters *waters, int64_t index) {
    return (Reach *)waters->reaches.items + index;
}

static inline Lake *waters_lake(const Waters *waters, int64_t index) {
    return (Lake *)waters->lakes.items + index;
}

static inline WaterRing *waters_ring(const Waters *waters, int64_t index) {
    return (WaterRing *)waters->rings.items + index;
}

static inline WaterVertex *waters_vertex(const Waters *waters, int64_t index) {
    return (WaterVertex *)waters->vertices.items + index;
}

/* It holds water only after storms. */
static inline bool reach_is_dry(const Reach *reach) {
    return reach->depth_m == 0;
}

static inline bool lake_is_pan(const Lake *lake) {
    return lake->kind == LAKE_KIND_PAN;
}

/* The word for one of INTO_KINDS, as GeoJSON has it. */
const char *into_word(int into);

Extent waters_box(const Waters *waters, int64_t first_vertex, int64_t count);

/* Whether a point lies in a lake and on none of its islands. */
bool lake_contains(const Waters *waters, const Lake *lake, double x, double y);

Status waters_status(const Waters *waters);
void waters_free(Waters *waters);

#endif
