/* The grain of a picture: paper, dither or the noise of compression. */
#ifndef GRABEN_WORLD_PAINT_GRAIN_H
#define GRABEN_WORLD_PAINT_GRAIN_H

#include "world/paint/census.h"

/* Averages the grain away, and keeps edges and lines that stand out from it. A picture with no
 * grain comes back as it is. */
Status grain_remove(const Census *census, Pool *pool, Census *smooth);

/* The same for the ripples that compression leaves by edges, in a picture with no grain elsewhere.
 */
Status grain_calm(const Census *census, Pool *pool, Census *calm);

/* How much the colour changes across each pixel. It is least on plateaus, where one paint lies. */
typedef struct {
    uint8_t *change; /* in RGB */
    int level;       /* a plateau's, or a little more */
} Plateaus;
Status plateaus_find(const Census *census, Pool *pool, Plateaus *plateaus);

#endif
