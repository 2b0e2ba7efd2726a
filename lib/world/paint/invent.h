/* A painting for an author who has none. */
#ifndef GRABEN_WORLD_PAINT_INVENT_H
#define GRABEN_WORLD_PAINT_INVENT_H

#include "world/paint/draft.h"

/* Paints the world that the draft's seed, width and wrap give, and says what its colours mean. */
Status invent_painting(const Draft *draft, double land_share, Pool *pool, Picture *picture,
                       Survey *survey);

#endif
