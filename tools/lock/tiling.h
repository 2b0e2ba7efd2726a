/* The tiles that the next build will make, from planet.json as it is now. Each call dies on
 * failure. */
#ifndef GRABEN_LOCK_TILING_H
#define GRABEN_LOCK_TILING_H

#include "lock/capture.h"

typedef struct {
    double cell_m;
    double window_m[4];  /* with no width if there is none */
    double chart_deg[2]; /* or NaN */
} Tiling;

Tiling tiling_read(const Capture *capture);

/* On a sphere: begins the lock within a lock, which lies on the tiles' chart, and moves the window
 * there. Returns false if the lock has no ground on that chart. */
bool tiling_on_chart(const Capture *globe, Tiling *tiling, Capture *chart);

#endif
