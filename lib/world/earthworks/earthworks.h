/* All that a tile needs to know of the overlay, and the text file that holds it, which
 * graben-stake(1) describes. */
#ifndef GRABEN_WORLD_EARTHWORKS_EARTHWORKS_H
#define GRABEN_WORLD_EARTHWORKS_EARTHWORKS_H

#include "world/settle/terrain.h"

#define EARTHWORKS_MAX_FILE_BYTES ((int64_t)1 << 30)

/* The level strip beside a road or pad, which keeps a bank out of the samples at its edge. */
#define SHOULDER_M 1.0

/* A profile keeps to this share of the greatest grade. The rest is room for the surface to twist
 * through a bend or a junction. */
#define PROFILE_SHARE 0.84

/* A piece of road shapes the surface out to this many times its own half width. */
#define SURFACE_REACH 2.25

/* A straight piece of road, or a pad, whose two ends are one point. */
typedef struct {
    int mark;
    Vec3 from, to;
    double core_m;  /* a pad's radius */
    double half_m;  /* a road's half width */
    double grade;   /* the greatest of its surface */
    double banks_m; /* how far its banks may reach from its shoulder */
    int64_t order;  /* only while they are gathered */
} Work;

/* Pixels of the overlay in one row. */
typedef struct {
    int32_t row, column, count, mark;
} MarkRun;

/* Starts as {0}. */
typedef struct {
    MapSize map;
    int64_t columns, rows; /* of the overlay */
    ClassLabel labels[MAX_MARKS + 1];
    uint8_t kinds[MAX_MARKS + 1];
    int mark_count;
    List works, patches;
} Earthworks;

/* How far from its line a work can change anything. */
static inline double work_reach_m(const Work *work) {
    return work->core_m + work->half_m + SHOULDER_M + work->banks_m;
}

/* Whether it can change anything in a box, round the seam too. */
bool work_reaches(const Work *work, const MapSize *map, Extent box);

/* From an overlay whose roads are graded. The labels are borrowed from its marks. Those that a lock
 * keeps come first, in the order that they had, so that a tile's cut changes only with its works.
 */
Status earthworks_gather(Earthworks *works, const Overlay *overlay, const Terrain *ground);

/* Adds the patches of a raster of marks, which has the overlay's size. */
Status earthworks_add_areas(Earthworks *works, const uint8_t *marks);

/* Drops what has no effect inside a box. */
Status earthworks_keep(Earthworks *works, Extent box);

void earthworks_add_text(Text *text, const Earthworks *works);

/* Cuts up `text`, which the labels then point into. */
Status earthworks_parse(char *text, Earthworks *works);

void earthworks_free(Earthworks *works);

#endif
