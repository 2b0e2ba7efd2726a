/* Painted passes on the finished ground: where their saddles are, and the roads over them. */
#ifndef GRABEN_WORLD_SETTLE_PASSES_H
#define GRABEN_WORLD_SETTLE_PASSES_H

#include "world/settle/links.h"

typedef struct {
    bool is_found;
    Vec3 at;
    double reach_m; /* how far from the paint it was sought */
} Saddle;

/* The saddle that best answers a pass: deep, near its paint, and near its height. */
Status pass_find_saddle(const Overlay *overlay, const Terrain *ground, const Blob *blob,
                        Saddle *saddle);

/* Moves a pass to that saddle, if there is one, and with it the painted roads that have
 * been led in to it.
 * Other places stay. */
Status pass_move_to_saddle(Overlay *overlay, const Terrain *ground, Blob *blob);

/* Starts the list of links with one up to each pass, from the nearest terminal on each side that
 * has no road yet, and joins their groups. */
Status passes_link(Overlay *overlay, Blocks *blocks, const List *terminals, double grade,
                   uint32_t *groups, List *links);

#endif
