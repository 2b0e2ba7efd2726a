/* Which cells of a patch a stream crosses, and where it goes from each. */
#ifndef GRABEN_TILE_DETAIL_ROUTES_H
#define GRABEN_TILE_DETAIL_ROUTES_H

#include "tile/refine/patch.h"

#define HEAD_M2 4000.0F /* the least that a stream drains */

enum {
    HERE = 4,      /* a way is one of the nine cells about, by rows */
    RUN_ON = 8,    /* cells that a stream goes on for, after the last that could be a head */
    ROUTES_RIM = 7 /* none starts this near the patch's edge */
};

typedef struct {
    const Patch *patch;
    uint8_t *receiver, *donor; /* ways; the donor is the largest */
    uint8_t *runs;             /* above 0 in a stream's cells */
    int64_t count;             /* of those */
} Routes;

static inline int64_t toward(const Routes *routes, int64_t cell, int way) {
    return cell + (way / 3 - 1) * routes->patch->box.width + way % 3 - 1;
}

Status routes_find(const Patch *patch, Pool *pool, Routes *routes);

#endif
