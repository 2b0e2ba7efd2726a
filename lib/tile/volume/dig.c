#include "tile/volume/dig.h"

#include "base/numeric.h"

#define PACE_M 5.0
#define LOOK_M 18.0
#define LEAST_COVER_M 4.0
#define LONGEST_MOUTH_M 70.0
#define SAME_FLOOR_M 0.6 /* passages that meet within this of one height just join */
#define LEAST_SLAB_M 2.0 /* and others need this much rock between them */

enum { MOST_PACES = 160, OWN_TAIL = 7 };

/* Up to 26 degrees to either side, so a passage turns no tighter than a radius of 11 m. */
static const Vec2 TURNS[] = {{1, 0},
                             {0.97437006478523525, 0.22495105434386498},
                             {0.97437006478523525, -0.22495105434386498},
                             {0.89879404629916704, 0.4383711467890774},
                             {0.89879404629916704, -0.4383711467890774}};

typedef struct {
    CaveSite *site;
    const Dig *dig;
    const Caves *caves;
    int64_t first; /* of its own stations */
    CaveStation here;
    Vec2 heading;
    double wander, swell, side;
} Digger;

static double cover_m(const Digger *digger, const CaveStation *station, Vec2 at) {
    return coarse_height_m(digger->site->coarse, at) - station->floor_m - station->height_m;
}

/* Whether a station would break the floor of another, or have its own broken. */
static bool clashes(const Digger *digger, const CaveStation *station) {
    const int64_t end = max_i64(digger->first, digger->caves->stations.count - OWN_TAIL);
    for (const CaveStation *other = caves_station(digger->caves, 0);
         other < caves_station(digger->caves, end); other++) {
        const double east = other->at.x - station->at.x, north = other->at.y - station->at.y;
        const double reach_m = 1.2 * (other->radius_m + station->radius_m);
        if (east * east + north * north >= reach_m * reach_m)
            continue;
        const double rise_m = station->floor_m - other->floor_m;
        const double below_m = rise_m > 0 ? other->height_m : station->height_m;
        if (fabs(rise_m) > SAME_FLOOR_M && fabs(rise_m) < 1.3 * below_m + LEAST_SLAB_M)
            return true;
    }
    return false;
}

/* What is left of the way, short of the level ground about the goal. */
static double run_left_m(const Digger *digger) {
    const CaveStation *goal = &digger->dig->goal;
    return vec2_distance(digger->here.at, goal->at) - 1.2 * goal->radius_m - 2 * PACE_M;
}

/* Water drops as soon as it can, and then runs nearly level. */
static double next_floor_m(const Digger *digger) {
    const Dig *dig = digger->dig;
    if (!dig->from_surface &&
        vec2_distance(digger->here.at, dig->start.at) < 1.2 * dig->start.radius_m + PACE_M)
        return digger->here.floor_m;
    const double left_m = dig->goal.floor_m - digger->here.floor_m;
    const double run_m = fmax(run_left_m(digger), PACE_M);
    const double pace_m =
        fmax(fabs(left_m) - 2 * DIG_GENTLE * (run_m - PACE_M), fabs(left_m) * PACE_M / run_m);
    return digger->here.floor_m + copysign(fmin(pace_m, DIG_STEEP * PACE_M), left_m);
}

/* With more height to lose than way to go, it circles the goal. */
static Vec2 wanted_heading(const Digger *digger) {
    const CaveStation *goal = &digger->dig->goal;
    const double run_m = run_left_m(digger);
    const double needed_m = fabs(goal->floor_m - digger->here.floor_m) / DIG_STEEP;
    const double aside = needed_m > fmax(run_m, 1) ? 4 * digger->side
                                                   : digger->wander * fmin(fmax(run_m / 40, 0), 1);
    return vec2_turn(vec2_toward(digger->here.at, goal->at),
                     vec2_toward((Vec2){0, 0}, (Vec2){1, aside}));
}

/* False if every way on is barred. */
static bool take_pace(Digger *digger) {
    CaveSite *site = digger->site;
    digger->wander = 0.8 * digger->wander + dice_roll(&site->dice, -1.1, 1.1);
    digger->swell = 0.75 * digger->swell + dice_roll(&site->dice, -0.4, 0.4);
    const double swell = fmin(fmax(digger->swell, -0.6), 0.8), size = site->options->size;
    const Vec2 wanted = wanted_heading(digger), from = digger->here.at, heading = digger->heading;
    CaveStation next = {.floor_m = next_floor_m(digger),
                        .radius_m = size * (3.3 + 1.1 * swell),
                        .height_m = size * (4.6 + 1.3 * swell)};
    double best = -INFINITY;
    for (int i = 0; i < COUNT_OF(TURNS); i++) {
        const Vec2 way = vec2_turn(heading, TURNS[i]), ahead = vec2_step(from, way, LOOK_M);
        const double lack_m = DIG_COVER_M - cover_m(digger, &next, ahead);
        const double score = way.x * wanted.x + way.y * wanted.y - (lack_m < 0 ? 0 : 0.4 * lack_m) -
                             !coarse_is_soluble(site->coarse, ahead);
        if (!(score > best))
            continue;
        CaveStation far = next;
        far.at = vec2_step(from, way, 3 * PACE_M);
        far.floor_m +=
            next.floor_m - caves_station(digger->caves, digger->caves->stations.count - 1)->floor_m;
        const double risk = 2.0 * (run_left_m(digger) > 3 * PACE_M && clashes(digger, &far));
        next.at = vec2_step(from, way, PACE_M);
        if (score - risk > best && !clashes(digger, &next)) {
            best = score - risk;
            digger->here = next;
            digger->heading = way;
        }
    }
    return best > -INFINITY;
}

bool dig_passage(CaveSite *site, const Dig *dig, Caves *caves) {
    Digger digger = {site, dig, caves, caves->stations.count, dig->start, dig->heading, 0, 0, 0};
    digger.side = dice_roll(&site->dice, 0, 1) < 0.5 ? -1 : 1;
    digger.here.radius_m = 3.6 * site->options->size;
    digger.here.height_m = 4.8 * site->options->size;
    bool is_open = dig->from_surface;
    for (int pace = 0; pace < MOST_PACES; pace++) {
        caves_add_station(caves, digger.here);
        if (list_status(&caves->stations).failed)
            return false;
        const CaveStation *here = &digger.here;
        if (vec2_distance(here->at, dig->goal.at) < fmax(dig->goal.radius_m / 2, 2 * PACE_M) &&
            fabs(here->floor_m - dig->goal.floor_m) < 0.01) {
            caves_add_station(caves, (CaveStation){dig->goal.at, dig->goal.floor_m, here->radius_m,
                                                   here->height_m});
            return true;
        }
        if (!take_pace(&digger))
            return false;
        const double over_m = cover_m(&digger, here, here->at);
        is_open &= over_m < LEAST_COVER_M && pace * PACE_M < LONGEST_MOUTH_M;
        if (!(over_m >= (is_open ? -here->height_m - 1 : LEAST_COVER_M)) ||
            !coarse_is_soluble(site->coarse, here->at) || here->at.x < dig->bounds.west ||
            here->at.x > dig->bounds.east || here->at.y < dig->bounds.south ||
            here->at.y > dig->bounds.north)
            return false;
    }
    return false;
}
