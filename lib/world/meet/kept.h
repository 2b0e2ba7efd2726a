/* A lock's ground on the cells of today's world. */
#ifndef GRABEN_WORLD_MEET_KEPT_H
#define GRABEN_WORLD_MEET_KEPT_H

#include "field/fractal.h"
#include "grid/cells.h"
#include "world/lock/lock.h"
#include "world/meet/rework.h"

#define MAX_KEPT_M 1e6F
#define LOCK_FINISHED_LAKE                                                                         \
    "finished_lake" /* a layer of the solved ground: with the lakes of craters */

/* Starts as {0}, and is freed by kept_free even on failure. */
typedef struct {
    const Lock *lock;
    Frame window;  /* of the map */
    bool is_exact; /* the map has the cells that the lock was made on */
    Grid solved;   /* over the window; its height is NaN where the lock knows none */
    Solved ground; /* its layers */
    uint8_t *held; /* the lock's cells and its rim, and whole each lake that reaches those */
    float *away;   /* the distance from them, as a share of the collar's width */
    float collar_cells;
    bool has_gaps;
    const float *course_m; /* or NULL */
} Kept;

Status kept_open(const Lock *lock, const Frame *map, Kept *kept);
void kept_free(Kept *kept);

/* Unpacks one of the lock's grids onto the window. */
Status kept_grid(const Kept *kept, const char *part, Grid *grid);

/* Points at the layers of a solve in a grid, and fails unless it has them all. */
Status solved_of(const Grid *grid, Solved *ground);

/* A lock is the author's file, and may hold anything. If `has_gaps` is NULL, it may have none. */
Status solved_check(const Frame *frame, const Solved *ground, bool *has_gaps);

/* Noise lengthens distances from a lock, by about RAGGED_MEAN, so that nothing follows a window's
 * straight sides. */
#define RAGGED_MEAN 1.4F
Fractal ragged_noise(const Frame *map, float wavelength_cells);
float ragged_factor(const Fractal *noise, const Frame *map, const Frame *window, int64_t x,
                    int64_t y);

/* The share of the collar at which what cannot be blended changes over: classes, lakes and deltas.
 */
#define KEPT_PARTING 0.5F

/* The share of the kept ground in a cell of the window. */
static inline float kept_share(const Kept *kept, int64_t cell) {
    return 1 - smoothstep_f(0, 1, kept->away[cell]);
}

/* Whether a cell has a neighbour that is not held. */
bool kept_is_border(const Kept *kept, int64_t cell);

/* A cell of the window in world metres. */
Vec3 kept_place(const Kept *kept, int64_t cell);

/* The part LOCK_FREE, for a world's heights as graben solve made them. */
Digits free_ground_digest(const Frame *map, const float *height_m);

/* Fails if two locks hold the same place at different heights. */
Status kept_check_overlap(const Frame *map, const Kept *one, const Kept *other);

#endif
