#include "world/climate/globe.h"

enum { STEPS = 80 };
enum { WEST, EAST, NORTH, SOUTH };

#define LEAST_BREADTH 0.3F
#define CELLS_PER_DAY (86.4F / GLOBE_CELL_KM) /* at 1 m/s */

float globe_breadth(float y) {
    return max_f((float)sin_deg((y + 0.5F) * GLOBE_CELL_DEG), LEAST_BREADTH);
}

void transport_reset(Transport *t, float stirring_m_s, float rate_per_day) {
    for (int i = 0; i < GLOBE_CELLS; i++) {
        t->east[i] = t->north[i] = 0;
        t->stirring[i] = stirring_m_s;
        t->rate[i] = rate_per_day;
        t->ceiling[i] = INFINITY;
        t->openness[i] = 1;
    }
}

/* A row with the cell from across the seam at each end. */
SIMD_INLINE void ring(const float *row, float ringed[GLOBE_WIDTH + 2]) {
    memcpy(ringed + 1, row, sizeof(float) * GLOBE_WIDTH);
    ringed[0] = row[GLOBE_WIDTH - 1];
    ringed[GLOBE_WIDTH + 1] = row[0];
}

/* Upwind differences, so that no weight is negative. Nothing comes from beyond a pole. */
SIMD_KERNEL(weigh_row, (Transport * t, int y), (t, y)) {
    const int first = y * GLOBE_WIDTH;
    const int up = y > 0 ? -GLOBE_WIDTH : 0, down = y < GLOBE_HEIGHT - 1 ? GLOBE_WIDTH : 0;
    const float breadth = globe_breadth((float)y), across = CELLS_PER_DAY / breadth;
    const float from_north = up ? across * globe_breadth((float)y - 0.5F) : 0;
    const float from_south = down ? across * globe_breadth((float)y + 0.5F) : 0;
    float open[GLOBE_WIDTH + 2];
    ring(t->openness + first, open);
    SIMD_LOOP
    for (int x = 0; x < GLOBE_WIDTH; x++) {
        const int i = first + x;
        const float own = open[x + 1], stirring = t->stirring[i] / own;
        const float west =
            across * (stirring / breadth * min_f(open[x], own) + max_f(t->east[i], 0));
        const float east =
            across * (stirring / breadth * min_f(open[x + 2], own) + max_f(-t->east[i], 0));
        const float north =
            from_north * (stirring * min_f(t->openness[i + up], own) + max_f(-t->north[i], 0));
        const float south =
            from_south * (stirring * min_f(t->openness[i + down], own) + max_f(t->north[i], 0));
        const float share = 1 / ((west + east) + (north + south) + t->rate[i]);
        t->weights[WEST][i] = share * west;
        t->weights[EAST][i] = share * east;
        t->weights[NORTH][i] = share * north;
        t->weights[SOUTH][i] = share * south;
        t->source[i] = share * t->rate[i] * t->target[i];
    }
}

SIMD_INLINE float stepped(const Transport *t, const float *from, int i, int west, int east) {
    return min_f(t->source[i] +
                     (t->weights[WEST][i] * from[west] + t->weights[EAST][i] * from[east]) +
                     (t->weights[NORTH][i] * from[i - GLOBE_WIDTH] +
                      t->weights[SOUTH][i] * from[i + GLOBE_WIDTH]),
                 t->ceiling[i]);
}

SIMD_KERNEL(step, (const Transport *t, const float *from, float *to), (t, from, to)) {
    SIMD_LOOP
    for (int i = 0; i < GLOBE_CELLS; i++)
        to[i] = stepped(t, from, i, i - 1, i + 1);
    for (int first = 0, last = GLOBE_WIDTH - 1; first < GLOBE_CELLS;
         first += GLOBE_WIDTH, last += GLOBE_WIDTH) {
        to[first] = stepped(t, from, first, last, first + 1);
        to[last] = stepped(t, from, last, last - 1, first);
    }
}

void transport_solve(Transport *t, float *result) {
    float *even = t->values[0] + GLOBE_WIDTH, *odd = t->values[1] + GLOBE_WIDTH;
    for (int y = 0; y < GLOBE_HEIGHT; y++)
        weigh_row(t, y);
    memcpy(even, t->target, sizeof t->target);
    for (int done = 0; done < STEPS; done += 2) {
        step(t, even, odd);
        step(t, odd, even);
    }
    /* The last two differ by a checkerboard. */
    for (int i = 0; i < GLOBE_CELLS; i++)
        result[i] = (even[i] + odd[i]) / 2;
}

void transport_spread(Transport *t, float km, float *result) {
    const float cells = km / GLOBE_CELL_KM;
    transport_reset(t, cells * cells / CELLS_PER_DAY, 1);
    transport_solve(t, result);
}

void globe_gradient(const float *field, float *east, float *north) {
    const float per_1000_km = 1000 / (2 * GLOBE_CELL_KM);
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const int up = y > 0 ? -GLOBE_WIDTH : 0, down = y < GLOBE_HEIGHT - 1 ? GLOBE_WIDTH : 0;
        const float across = per_1000_km / globe_breadth((float)y);
        float row[GLOBE_WIDTH + 2];
        ring(field + i, row);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++) {
            east[i] = across * (row[x + 2] - row[x]);
            north[i] = per_1000_km * (field[i + up] - field[i + down]);
        }
    }
}
