/* What kind of ground lies between the coarse cells: how bare, how gullied and how uneven it is,
 * and where it is creased. It follows from their slope and roughness, rock, climate and class. */
#ifndef GRABEN_TILE_DETAIL_CHARACTER_H
#define GRABEN_TILE_DETAIL_CHARACTER_H

#include "tile/detail/options.h"
#include "tile/refine/patch.h"

/* A crease's depth or height, as a multiple of FIELD_BEND_M. */
SIMD_INLINE float crease_gain(float bend_m, float crested, float gullies, float roughness) {
    return bend_m < 0 ? 1.2F * min_f(gullies, 1) : 1.5F * crested * min_f(roughness, 1);
}

/* How far the source's cells bear on the relief's fields. */
int64_t character_reach(const Frame *source);

/* Fills in the relief's fields, and FIELD_CONTACT. */
Status character_find(Patch *patch, const DetailOptions *options);

#endif
