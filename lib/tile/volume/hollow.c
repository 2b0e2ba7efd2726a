/* From a passage's stations to the air in each column. */
#include "base/numeric.h"
#include "base/parallel.h"
#include "field/fractal.h"
#include "tile/volume/carve.h"
#include "tile/volume/caves.h"

#define ROUGH_M 13.0      /* the longest wave in walls and roofs */
#define MOST_SWELL 1.35   /* of a radius, by that noise */
#define LEAST_AIR_M 0.6   /* a slit that is thinner is left as rock */
#define PILLAR_NOISE 1.45 /* a chamber keeps its rock where the noise is lower than minus this */
#define ARCH_SHARE 0.35   /* of a tunnel's height; its walls are upright below that */

enum { STREAM_ROUGH = 0xca7f0 };

Extent passage_extent(const Caves *caves, const Passage *passage, double cell_m) {
    Extent extent = EXTENT_EMPTY;
    for (int64_t i = passage->first; i < passage->first + passage->count; i++) {
        const CaveStation *station = caves_station(caves, i);
        extent = extent_with(extent, station->at.x, station->at.y,
                             MOST_SWELL * station->radius_m + cell_m);
    }
    return extent;
}

/* Where a point lies along the line from a station to the next: 0 at one, and 1 at the other. */
static double share_along(const CaveStation *from, Vec2 at) {
    const double east = from[1].at.x - from->at.x, north = from[1].at.y - from->at.y;
    const double square = east * east + north * north;
    return square > 0 ? ((at.x - from->at.x) * east + (at.y - from->at.y) * north) / square : 0.5;
}

static double between(double a, double b, double share) {
    return a + (b - a) * fmin(fmax(share, 0), 1);
}

static bool is_shaft(const CaveStation *from) {
    return fabs(from[1].floor_m - from->floor_m) > 1.5 * vec2_distance(from->at, from[1].at);
}

typedef struct {
    const Frame *frame;
    Fractal rough;
    const Passage *passage;
    const CaveStation *first, *last;
} Hollowing;

/* Only the nearest part of a line shapes a column. The round ends of the others would cut a ramp
 * into terraces. */
static bool is_nearest(const Hollowing *work, const CaveStation *from, double share, Vec2 at) {
    if (share < 0 && from > work->first)
        return is_shaft(from - 1);
    return share <= 1 || from + 1 == work->last || is_shaft(from + 1) ||
           share_along(from + 1, at) < 0;
}

static void hollow_column(const Hollowing *work, const CaveStation *from, int64_t x, int64_t y,
                          List *cuts) {
    const Frame *frame = work->frame;
    const CaveStation *to = from + 1;
    const Vec2 at = {cell_centre_m(frame, x), cell_centre_m(frame, y)};
    const double share = share_along(from, at);
    const double away_m = vec2_distance(
        at, (Vec2){between(from->at.x, to->at.x, share), between(from->at.y, to->at.y, share)});
    double radius_m = between(from->radius_m, to->radius_m, share);
    const double least_m = PASSAGE_LEAST_CELLS / 2 * frame->cell_m;
    if (away_m >= fmax(MOST_SWELL * radius_m, least_m) ||
        (!is_shaft(from) && !is_nearest(work, from, share, at)))
        return;
    const PassageKind kind = work->passage->kind;
    const double noise =
        kind == PASSAGE_TUNNEL
            ? 0
            : fractal_at(&work->rough, (double)wrap_i64(x, frame->world_width) + 0.5,
                         (double)y + 0.5);
    radius_m = fmax(radius_m * fmin(fmax(1 + 0.15 * noise, 0.8), MOST_SWELL), least_m);
    const double out = away_m / radius_m;
    if (out >= 1 || (kind == PASSAGE_CHAMBER && noise < -PILLAR_NOISE && out > 0.3))
        return;
    const double height_m = between(from->height_m, to->height_m, share),
                 dome = sqrt(1 - out * out);
    const double spread =
        is_shaft(from) ? radius_m / fmax(vec2_distance(from->at, to->at), 1e-9) : 0;
    const double ends_m[] = {between(from->floor_m, to->floor_m, share - spread),
                             between(from->floor_m, to->floor_m, share + spread)};
    double foot_m = fmin(ends_m[0], ends_m[1]), top_m = fmax(ends_m[0], ends_m[1]);
    if (kind == PASSAGE_TUNNEL) {
        top_m += height_m * (1 - ARCH_SHARE + ARCH_SHARE * dome);
    } else {
        foot_m += 0.55 * out * out * out + 0.05 * noise;
        top_m += height_m * dome * fmax(1 + 0.13 * noise, 0.85);
    }
    if (top_m - foot_m >= LEAST_AIR_M)
        cuts_add(cuts, frame, x, y, foot_m, top_m, CUT_AIR);
}

static void hollow_passage(const Hollowing *work, List *cuts) {
    for (const CaveStation *from = work->first; from < work->last; from++) {
        const double reach_m =
            MOST_SWELL * fmax(from->radius_m, from[1].radius_m) + work->frame->cell_m;
        const CellRange cells = cells_of_extent(
            work->frame, extent_with(extent_with(EXTENT_EMPTY, from->at.x, from->at.y, reach_m),
                                     from[1].at.x, from[1].at.y, reach_m));
        for (int64_t y = cells.south; y <= cells.north; y++)
            for (int64_t x = cells.west; x <= cells.east; x++)
                hollow_column(work, from, x, y, cuts);
    }
}

Status caves_list_cuts(const Caves *caves, const Frame *frame, int64_t seed, List *cuts) {
    TRY(list_status(&caves->stations));
    TRY(list_status(&caves->passages));
    const Fractal rough = fractal_make(frame, ROUGH_M / frame->cell_m, 3, 0.55,
                                       hash_stream((uint64_t)seed, STREAM_ROUGH));
    Pool pool = {0};
    List *found = POOL_ARRAY(&pool, List, caves->passages.count + 1);
    TRY(pool_status(&pool));
    PARALLEL_JOBS(caves->stations.count * 64)
    for (int64_t i = 0; i < caves->passages.count; i++) {
        const Passage *passage = (const Passage *)caves->passages.items + i;
        const CaveStation *first = caves_station(caves, passage->first);
        hollow_passage(&(Hollowing){frame, rough, passage, first, first + passage->count - 1},
                       &found[i]);
    }
    const Status status = list_gather(cuts, found, caves->passages.count, sizeof(Cut));
    pool_free(&pool);
    return status;
}
