#include "measure/judge/real.h"

#include <string.h>

#include "base/numeric.h"
#include "measure/plan/predict.h"

enum { LEAST_SQUARES = 5, LEAST_REGIONS = 3 };

/* Beyond the sizes that were measured, the last one serves for cells so many times unlike it. */
#define FURTHEST_RATIO 4.0

/* On cells under this size, channels start at one area, so rivers measure much the same. */
#define SAME_RIVERS_M 64.0

static double between(double finer, double coarser, double share) {
    return finer * portable_pow(coarser / finer, share);
}

/* For a figure that does not depend on the cells, all their sizes are samples. */
static RealRange over_all_sizes(int figure) {
    double least = INFINITY, most = 0;
    for (const Surveyed *at = SURVEYED; at < SURVEYED + SURVEYED_COUNT; at++)
        if (at->kinds[REAL_REGIONS].count) {
            least = fmin(least, at->kinds[REAL_REGIONS].ranges[figure].least);
            most = fmax(most, at->kinds[REAL_REGIONS].ranges[figure].most);
        }
    return (RealRange){least, least, most, most};
}

RealGround real_ground(RealKind kind, double cell_m) {
    RealGround real = {0};
    if (kind == REAL_REGIONS)
        cell_m = fmax(cell_m, SAME_RIVERS_M);
    for (const Surveyed *at = SURVEYED; at < SURVEYED + SURVEYED_COUNT; at++) {
        if (at->kinds[kind].count < (kind == REAL_REGIONS ? LEAST_REGIONS : LEAST_SQUARES))
            continue;
        if (at->cell_m <= cell_m)
            real.finer = at;
        if (at->cell_m >= cell_m && !real.coarser)
            real.coarser = at;
    }
    if (!real.finer || !real.coarser) {
        const Surveyed *only = real.finer ? real.finer : real.coarser;
        if (!only || fmax(only->cell_m / cell_m, cell_m / only->cell_m) > FURTHEST_RATIO)
            return (RealGround){0};
        real.finer = real.coarser = only;
    }
    const double share = real.finer == real.coarser
                             ? 0
                             : portable_log(cell_m / real.finer->cell_m) /
                                   portable_log(real.coarser->cell_m / real.finer->cell_m);
    for (int i = 0; i < (kind == REAL_REGIONS ? REGION_FIGURES : SQUARE_FIGURES); i++) {
        const RealRange a = real.finer->kinds[kind].ranges[i],
                        b = real.coarser->kinds[kind].ranges[i];
        real.ranges[i] =
            (RealRange){between(a.least, b.least, share), between(a.low, b.low, share),
                        between(a.high, b.high, share), between(a.most, b.most, share)};
    }
    for (int i = REGION_EASING; kind == REAL_REGIONS && i < REGION_FIGURES; i++)
        real.ranges[i] = over_all_sizes(i);
    return real;
}

RealKind real_kind(double relief_m) {
    const char *word = relief_word(relief_m);
    return strcmp(word, "plain") == 0   ? REAL_PLAINS
           : strcmp(word, "hills") == 0 ? REAL_HILLS
                                        : REAL_MOUNTAINS;
}
