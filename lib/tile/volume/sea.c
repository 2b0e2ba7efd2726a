/* A cave that the surf has worked into a cliff, from a floor just above the sea. */
#include "tile/volume/caves.h"

#define LEAST_CLIFF_M 13.0
#define CLIFF_REACH_M 30.0 /* inland, where the cliff's height is taken */
#define LEAST_EXPOSURE 100 /* of 255 */
#define PACE_M 6.0

enum { PROBES = 5, LEAD_PACES = 5, HALVINGS = 5 };

typedef struct {
    Vec2 at, inland;
    double cliff_m;
} Cliff;

static void try_shore(const CoarseGround *coarse, Vec2 sea, Vec2 land, Cliff *best) {
    for (int i = 0; i < HALVINGS; i++) {
        const Vec2 middle = {(sea.x + land.x) / 2, (sea.y + land.y) / 2};
        *(coarse_is_sea(coarse, middle) ? &sea : &land) = middle;
    }
    const Vec2 inland = coarse_toward(coarse, land, CLIFF_REACH_M, 1);
    const double cliff_m = coarse_height_m(coarse, vec2_step(land, inland, CLIFF_REACH_M));
    if (cliff_m > best->cliff_m && coarse_is_sea(coarse, vec2_step(land, inland, -CLIFF_REACH_M)) &&
        coarse_value(coarse, coarse->exposure, land, 255) >= LEAST_EXPOSURE)
        *best = (Cliff){land, inland, cliff_m};
}

/* The highest exposed cliff on the shores that run between a lattice of probes. */
static Cliff find_cliff(const CaveSite *site) {
    const double step_m = (site->square.east - site->square.west) / PROBES;
    Vec2 at[PROBES * PROBES];
    bool is_sea[PROBES * PROBES];
    Cliff best = {.cliff_m = LEAST_CLIFF_M};
    for (int y = 0, i = 0; y < PROBES; y++)
        for (int x = 0; x < PROBES; x++, i++) {
            at[i] = (Vec2){site->square.west + (x + 0.5) * step_m,
                           site->square.south + (y + 0.5) * step_m};
            is_sea[i] = coarse_is_sea(site->coarse, at[i]);
            const int others[] = {x ? i - 1 : i, y ? i - PROBES : i};
            for (int k = 0; k < 2; k++)
                if (is_sea[i] != is_sea[others[k]])
                    try_shore(site->coarse, at[is_sea[i] ? i : others[k]],
                              at[is_sea[i] ? others[k] : i], &best);
        }
    return best;
}

void sea_cave_plan(CaveSite *site, Caves *caves) {
    const Cliff cliff = find_cliff(site);
    if (cliff.cliff_m == LEAST_CLIFF_M)
        return;
    const double size = site->options->size * fmin(0.6 + cliff.cliff_m / 50, 1.2);
    const int paces = (int)dice_roll(&site->dice, 8, 15);
    Vec2 way = cliff.inland, at = vec2_step(cliff.at, way, -LEAD_PACES * PACE_M);
    int64_t kept = 0, roofed = 0;
    for (int pace = -LEAD_PACES; pace <= paces; pace++) {
        const double in = fmax((double)pace / paces, 0);
        const double bulge = pace >= paces - 1 ? 1.7 : dice_roll(&site->dice, 0.85, 1.15);
        const CaveStation station = {at, 0.3 + 1.6 * in, size * bulge * (4.8 - 1.8 * in),
                                     size * (7 - 3 * in) * (0.7 + 0.3 * bulge)};
        const bool is_roofed =
            coarse_height_m(site->coarse, at) > station.floor_m + station.height_m + 4;
        if (roofed && !is_roofed)
            break;
        caves_add_station(caves, station);
        roofed += is_roofed;
        kept = is_roofed ? caves->stations.count : kept;
        if (pace > 2)
            way = vec2_turn(
                way, vec2_toward((Vec2){0, 0}, (Vec2){1, dice_roll(&site->dice, -0.35, 0.35)}));
        at = vec2_step(at, way, PACE_M);
    }
    caves->stations.count = roofed >= 3 ? kept : 0;
    caves_add_passage(caves, PASSAGE_SEA, site->number, 0, 0);
}
