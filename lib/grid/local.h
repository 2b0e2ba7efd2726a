/* Local charts: the flat worlds that a sphere's tiles are cut from. graben-chart(1) describes them.
 *
 * Each is a square about one of a fixed set of centres, and depends on nothing but that and the
 * globe. Its header says which it is, so places on the globe's map can be found on it, and on any
 * tile of it. Points are in world metres, and keep their z. */
#ifndef GRABEN_GRID_LOCAL_H
#define GRABEN_GRID_LOCAL_H

#include "grid/sphere.h"

/* Of a frame that is no chart, this is {0}, and the calls below change nothing. */
typedef struct {
    bool is_chart;
    Vec2 centre_deg; /* longitude and latitude */
    double round_m;  /* the globe's circumference, which is the width of its map */
    double middle_m; /* where the centre lies on the chart, both east and north */
    Vec3 up, east, north;
} Local;

typedef struct {
    char text[160];
} LocalCrs;

/* Longitude and latitude of a place on the map of a globe that is `round_m` round, and back. */
Vec2 map_to_degrees(double round_m, Vec3 map_m);
Vec3 map_from_degrees(double round_m, Vec2 degrees);

/* The centre of the chart that serves a place. */
Vec2 local_centre_for(Vec2 place_deg);

/* The chart about a centre, whose world is `side_m` across. */
Local local_about(double round_m, Vec2 centre_deg, double side_m);

/* The whole frame of the globe's chart about a centre. It borrows `crs`, which this fills. */
Frame local_frame(const Frame *globe, Vec2 centre_deg, LocalCrs *crs);

/* What the header of a chart, or of a tile of one, says. */
Local local_of(const Frame *frame);

static inline bool local_is_same(const Local *a, const Local *b) {
    return a->is_chart == b->is_chart && a->centre_deg.x == b->centre_deg.x &&
           a->centre_deg.y == b->centre_deg.y && fabs(a->round_m - b->round_m) <= 1e-9 * a->round_m;
}

Vec3 local_from_map(const Local *local, Vec3 map_m);
Vec3 local_to_map(const Local *local, Vec3 local_m);

/* A window of west, south, width and height keeps its middle and its size. */
void local_window_from_map(const Local *local, double window_m[4]);
void local_window_to_map(const Local *local, double window_m[4]);

/* The true length of one of the chart's metres there. */
double local_scale(const Local *local, Vec3 local_m);

/* Which way is east there, as a unit vector on the chart. */
Vec2 local_east(const Local *local, Vec3 local_m);

/* The bearing on the chart of true north there. */
static inline double local_north_deg(const Local *local, Vec3 local_m) {
    const Vec2 east = local_east(local, local_m);
    return local->is_chart ? -angle_deg(east.y, east.x) : 0;
}

#endif
