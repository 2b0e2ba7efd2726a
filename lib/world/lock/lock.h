/* A lock: ground that an author has approved, as a file of named parts. graben-lock(5) describes
 * it.
 *
 * Round its own cells lies a rim, which is kept as exactly, and round that a collar, over which the
 * kept ground gives way to the new. */
#ifndef GRABEN_WORLD_LOCK_LOCK_H
#define GRABEN_WORLD_LOCK_LOCK_H

#include "grid/grid.h"

#define LOCK_MAX_BYTES ((int64_t)1 << 31)
enum { LOCK_VERSION = 1, LOCK_MAX_PARTS = 4096, LOCK_COLLAR_CELLS = 40 };

#define LOCK_REGION "region" /* the part that says where a lock is */
#define LOCK_WORLD "world"   /* the layers of world.grid, over the frame of the region */
#define LOCK_SOLVED "solved" /* likewise the ground before the coast was shaped */
#define LOCK_BASINS                                                                                \
    "basins"                   /* the solved ground of the basins that it lies in, on coarse cells \
                                */
#define LOCK_FREE "free"       /* the checksum of the heights that were solved with no locks */
#define LOCK_RATES "rates"     /* with the valleys, a digest of what they were solved from */
#define LOCK_AIR "air"         /* and the ground as the climate saw it */
#define LOCK_MUD "mud"         /* and the coast's --mud-fill, as text */
#define LOCK_VALLEYS "valleys" /* the part that a lock of the whole world's valleys has instead */

typedef struct {
    const char *name;
    const uint8_t *bytes;
    int64_t count;
} LockPart;

/* Starts as {0}. It borrows the bytes of its file. */
typedef struct {
    const char *source; /* for messages */
    List parts;         /* of LockPart */
    bool is_valleys;
    Frame frame; /* the window of its world that holds it with its collar; for valleys, all */
    float
        *distance; /* over that frame, in cells from the nearest that is locked; NULL for valleys */
    Extent box_m;  /* of the locked cells */
    Pool pool;
} Lock;

/* The width of the rim. It leaves tiles room to hide their own join on ground that has not moved.
 */
int64_t lock_rim_cells(const Frame *frame);

static inline double lock_rim_m(const Lock *lock) {
    return (double)lock_rim_cells(&lock->frame) * lock->frame.cell_m;
}

/* Appends a whole file. */
Status lock_encode(const List *parts, Text *file);

/* Checks every part's checksum, and finds where the lock lies. The caller frees it even on
 * failure. */
Status lock_decode(const Text *file, Lock *lock);
void lock_free(Lock *lock);

/* NULL if it has none of that name. */
const LockPart *lock_part(const Lock *lock, const char *name);

/* Unpacks a part that must be there, and must be a grid. */
Status lock_grid(const Lock *lock, const char *name, Grid *grid);

/* Fails unless the frame, of any cell size, is of a world with the shape of the lock's. */
Status lock_check_world(const Lock *lock, const Frame *frame);

/* From a point to the nearest locked cell, round the seam too: 0 in one, and INFINITY beyond the
 * collar. Valleys lock no cell. */
double lock_distance_m(const Lock *lock, double east_m, double north_m);

/* The nearest of `count` locks, the first on a tie; or NULL if the point is beyond every collar. */
const Lock *lock_nearest(const Lock *locks, int64_t count, double east_m, double north_m,
                         double *distance_m);

#endif
