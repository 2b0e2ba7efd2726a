/* The coarse globe on which the air circulates, and the one equation that is solved on it. Whatever
 * the world's size, it is as large as the Earth and turns the same way. */
#ifndef GRABEN_WORLD_CLIMATE_GLOBE_H
#define GRABEN_WORLD_CLIMATE_GLOBE_H

#include "base/numeric.h"

enum { GLOBE_WIDTH = 160, GLOBE_HEIGHT = 80, GLOBE_CELLS = GLOBE_WIDTH * GLOBE_HEIGHT };

#define GLOBE_CELL_DEG 2.25F
#define GLOBE_CELL_KM 250.0F

typedef float GlobeField[GLOBE_CELLS];

static inline float globe_latitude_deg(int y) {
    return ((float)(GLOBE_HEIGHT - 1) / 2 - (float)y) * GLOBE_CELL_DEG;
}

/* The width of a row's cells over their height. Near a pole it is held above the truth, or nothing
 * would ever leave its row. */
float globe_breadth(float y);

/* A quantity that the wind carries, eddies stir, and the ground draws towards a value of its own:
 *
 *     wind . grad v = div (stirring * cell * grad v) + rate * (target - v),   v <= ceiling
 *
 * Speeds are in m/s, and rates in 1/day. */
typedef struct {
    GlobeField east, north, stirring, rate, target;
    GlobeField ceiling;
    GlobeField openness; /* eddies bring a cell less from a neighbour where this is smaller */
    /* Scratch. */
    GlobeField weights[4], source;
    float values[2][GLOBE_CELLS + 2 * GLOBE_WIDTH];
} Transport;

/* No wind, no ceiling and no barriers. */
void transport_reset(Transport *transport, float stirring_m_s, float rate_per_day);

/* Takes a fixed number of Jacobi steps from the target, so the result changes smoothly with the
 * ground and is the same whichever way up the globe is. */
void transport_solve(Transport *transport, float *result);

/* With no wind: the target, spread over about that distance. */
void transport_spread(Transport *transport, float km, float *result);

/* Per 1000 km, towards the east and the north. */
void globe_gradient(const float *field, float *east, float *north);

#endif
