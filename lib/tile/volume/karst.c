/* A cave in soluble rock. A stream sinks in a gully and comes out further down the same valley. On
 * its way it passes a chamber on each level, and dry galleries lead off those. */
#include "base/numeric.h"
#include "tile/volume/dig.h"

#define LONGEST_WAY_M 650.0 /* of the valley, from a site to its spring */
#define SHORTEST_WAY_M 140.0
#define GATHER_M 50.0 /* water runs this far to find its gully */
#define STRAY_M 220.0 /* how far from the valley's extent passages go */
#define SINK_DROP_M 11.0
#define HUB_APART_M 85.0
#define LEAD_M 18.0

enum { MOST_POINTS = 48, STARTS = 5, LAYOUTS = 4, HUB_TRIES = 30, DIG_TRIES = 3 };

typedef struct {
    CaveStation points[MOST_POINTS]; /* on the ground, from the sink to the spring */
    int count;
    Extent bounds;
} Valley;

static bool is_karst(const CoarseGround *coarse, Vec2 at) {
    return coarse_height_m(coarse, at) > 1 && coarse_is_soluble(coarse, at) &&
           !coarse_is_sea(coarse, at) && !(coarse_value(coarse, coarse->water, at, 0) > 0);
}

/* Follows the drainage until it has fallen enough for every level, or meets water or other rock. */
static bool find_valley(CaveSite *site, Valley *valley) {
    const CoarseGround *coarse = site->coarse;
    const double pace_m = fmin(fmax(coarse->frame.cell_m, 20), 60);
    const double wanted_m = SINK_DROP_M +
                            site->options->level_m * (double)(site->options->levels - 1) +
                            dice_roll(&site->dice, 12, 36);
    Vec2 at;
    at.x = dice_roll(&site->dice, site->square.west, site->square.east);
    at.y = dice_roll(&site->dice, site->square.south, site->square.north);
    *valley = (Valley){.bounds = EXTENT_EMPTY};
    double ground_m = INFINITY, drop_m = 0, apart_m = 0;
    for (int pace = 0; pace * pace_m <= LONGEST_WAY_M && is_karst(coarse, at); pace++) {
        if (!(coarse_height_m(coarse, at) < ground_m))
            break;
        ground_m = coarse_height_m(coarse, at);
        if (pace * pace_m >= GATHER_M) {
            valley->points[valley->count++] = (CaveStation){.at = at, .floor_m = ground_m};
            valley->bounds = extent_with(valley->bounds, at.x, at.y, STRAY_M);
            drop_m = valley->points->floor_m - ground_m;
            apart_m = vec2_distance(valley->points->at, at);
        }
        if (drop_m >= wanted_m && apart_m >= 1.5 * SHORTEST_WAY_M)
            break;
        at = vec2_step(at, coarse_toward(coarse, at, pace_m, -1), pace_m);
    }
    return drop_m >= SINK_DROP_M + 4 && apart_m >= SHORTEST_WAY_M;
}

static bool is_buried(const CoarseGround *coarse, const CaveStation *chamber) {
    for (int k = 0; k < 9; k += 2) {
        const int east = k % 3 - 1, north = k / 3 - 1;
        const Vec2 at = vec2_step(chamber->at, (Vec2){east, north}, chamber->radius_m);
        if (!(coarse_height_m(coarse, at) - chamber->floor_m - chamber->height_m >= DIG_COVER_M) ||
            !coarse_is_soluble(coarse, at))
            return false;
    }
    return true;
}

static void add_chamber(CaveSite *site, CaveStation middle, int level, Caves *caves) {
    const int64_t first = caves->stations.count;
    Vec2 axis;
    axis.x = dice_roll(&site->dice, -0.3, 0.3);
    axis.y = dice_roll(&site->dice, -0.3, 0.3);
    for (int end = -1; end <= 1; end += 2)
        caves_add_station(caves, (CaveStation){vec2_step(middle.at, axis, end * middle.radius_m),
                                               middle.floor_m, middle.radius_m, middle.height_m});
    caves_add_passage(caves, PASSAGE_CHAMBER, site->number, level, first);
}

/* The chamber of a level lies under the valley's side, the higher the nearer the sink. */
static bool place_hub(CaveSite *site, const Valley *valley, int level, int levels,
                      CaveStation *hubs) {
    const CaveStation *spring = &valley->points[valley->count - 1];
    const Vec2 middle = valley->points[(valley->count - 1) * (levels - level) / (levels + 1)].at;
    CaveStation *hub = &hubs[level];
    hub->radius_m = site->options->size * dice_roll(&site->dice, 8, 14);
    hub->height_m = fmin(0.7 * hub->radius_m, 0.65 * site->options->level_m);
    for (int i = 0; i < HUB_TRIES; i++) {
        hub->at.x = middle.x + dice_roll(&site->dice, -1, 1) * (50 + 3 * i);
        hub->at.y = middle.y + dice_roll(&site->dice, -1, 1) * (50 + 3 * i);
        hub->floor_m = level ? hubs[level - 1].floor_m + site->options->level_m
                             : spring->floor_m + DIG_GENTLE * vec2_distance(spring->at, hub->at);
        bool is_apart = vec2_distance(hub->at, spring->at) > HUB_APART_M &&
                        vec2_distance(hub->at, valley->points->at) > HUB_APART_M;
        for (int other = 0; other < level; other++)
            is_apart &= vec2_distance(hub->at, hubs[other].at) > HUB_APART_M;
        if (is_apart && is_buried(site->coarse, hub))
            return true;
    }
    return false;
}

/* A passage from the surface heads into the hill. It starts with a ramp down through the air, so
 * that it meets a tile's ground even where that lies above the coarse grid's. */
static bool dig_way(CaveSite *site, Dig dig, PassageKind kind, int level, Caves *caves) {
    const int64_t first = caves->stations.count;
    dig.from_surface = kind != PASSAGE_STREAM;
    dig.heading = vec2_toward(dig.start.at, dig.goal.at);
    if (dig.from_surface)
        dig.heading =
            vec2_toward((Vec2){0, 0}, vec2_step(coarse_toward(site->coarse, dig.start.at, 30, 1),
                                                dig.heading, 0.7));
    for (int i = 0; i < DIG_TRIES; i++, caves->stations.count = first) {
        if (!dig_passage(site, &dig, caves))
            continue;
        if (dig.from_surface) {
            caves_add_station(caves, dig.start);
            CaveStation *own = caves_station(caves, first);
            memmove(own + 1, own, (size_t)(caves->stations.count - first - 1) * sizeof *own);
            own->at.x = floor(own->at.x - LEAD_M * dig.heading.x + 0.5);
            own->at.y = floor(own->at.y - LEAD_M * dig.heading.y + 0.5);
            own->floor_m += floor(LEAD_M * DIG_STEEP);
        }
        caves_add_passage(caves, kind, site->number, level + 1, first);
        return true;
    }
    return false;
}

/* A gallery that is barred just ends. One that is not ends in a small chamber. */
static void dig_gallery(CaveSite *site, const Valley *valley, const CaveStation *hub, int level,
                        Caves *caves) {
    enum { FEWEST_STATIONS = 9 };
    Dig dig = {.start = *hub, .goal = *hub, .bounds = valley->bounds};
    dig.goal.at.x += dice_roll(&site->dice, -170, 170);
    dig.goal.at.y += dice_roll(&site->dice, -170, 170);
    dig.goal.floor_m += DIG_GENTLE / 2 * vec2_distance(hub->at, dig.goal.at);
    dig.goal.radius_m = site->options->size * dice_roll(&site->dice, 5, 8);
    dig.goal.height_m = 0.9 * dig.goal.radius_m;
    dig.heading = vec2_toward(hub->at, dig.goal.at);
    const int64_t first = caves->stations.count;
    const bool arrives = dig_passage(site, &dig, caves);
    if (caves->stations.count - first < FEWEST_STATIONS) {
        caves->stations.count = first;
        return;
    }
    caves_add_passage(caves, PASSAGE_GALLERY, site->number, level + 1, first);
    bool has_room = arrives && is_buried(site->coarse, &dig.goal);
    for (int64_t i = 0; i < first && has_room; i++)
        has_room = vec2_distance(caves_station(caves, i)->at, dig.goal.at) >
                   1.6 * dig.goal.radius_m + caves_station(caves, i)->radius_m;
    if (has_room)
        add_chamber(site, dig.goal, level + 1, caves);
}

static bool lay_out(CaveSite *site, const Valley *valley, Caves *caves) {
    const CaveStation *sink = valley->points, *spring = sink + valley->count - 1;
    const double room_m = sink->floor_m - SINK_DROP_M - spring->floor_m - 4;
    const int levels =
        (int)min_i64(site->options->levels, 1 + (int64_t)(room_m / site->options->level_m));
    CaveStation hubs[CAVES_MAX_LEVELS] = {0};
    for (int level = 0; level < levels; level++) {
        if (!place_hub(site, valley, level, levels, hubs))
            return false;
        add_chamber(site, hubs[level], level + 1, caves);
    }
    const Extent bounds = valley->bounds;
    if (!dig_way(site, (Dig){*spring, hubs[0], .bounds = bounds}, PASSAGE_SPRING, 0, caves) ||
        !dig_way(site, (Dig){*sink, hubs[levels - 1], .bounds = bounds}, PASSAGE_SINK, levels - 1,
                 caves))
        return false;
    for (int level = levels - 1; level > 0; level--)
        if (!dig_way(site, (Dig){hubs[level], hubs[level - 1], .bounds = bounds}, PASSAGE_STREAM,
                     level - 1, caves))
            return false;
    for (int i = 0; i < 3 * levels; i++)
        dig_gallery(site, valley, &hubs[i % levels], i % levels, caves);
    return true;
}

void karst_plan(CaveSite *site, Caves *caves) {
    Valley valley;
    int starts = 0;
    while (!find_valley(site, &valley))
        if (++starts == STARTS)
            return;
    const double spill_m = LEAD_M + 24 * site->options->size; /* of a mouth or a chamber */
    if (!extents_touch(&site->coarse->frame, site->window, extent_grown(valley.bounds, spill_m)))
        return;
    for (int i = 0; i < LAYOUTS && !lay_out(site, &valley, caves); i++)
        caves->stations.count = caves->passages.count = 0;
}
