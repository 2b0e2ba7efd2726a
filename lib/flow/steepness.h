/* How steep rivers are for their size: slope, chi (Perron and Royden 2013) and the normalised
 * steepness index ksn (Wobus and others 2006), along each cell's steepest way down. */
#ifndef GRABEN_FLOW_STEEPNESS_H
#define GRABEN_FLOW_STEEPNESS_H

#include "flow/network.h"

#define USUAL_CONCAVITY 0.45

/* What a step adds to chi, for a reference area of 1 m2. The step carries the area of the cell that
 * it leaves, so a steady stream-power river's height is exactly ksn times chi. */
static inline double chi_step_m(double step_m, double area_m2, double concavity) {
    return step_m * portable_pow(area_m2, -concavity);
}

/* Any of the layers may be NULL. Outlets on land get zeros, and the sea and holes NaN. */
typedef struct {
    double concavity;
    double reach_m;    /* slope and ksn are taken over this much of the way down, or one step */
    uint8_t *receiver; /* bit k for neighbour k */
    float *slope, *chi, *ksn;
} Steepness;

/* `network` has single receivers and has been accumulated over `surface`. `height` and `land` are
 * the map's, and the second may be NULL. */
Status steepness_measure(const Frame *frame, const Network *network, const float *surface,
                         const float *height, const uint8_t *land, const Steepness *wanted);

#endif
