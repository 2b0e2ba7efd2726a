/* Detail by octaves (after Schott and others 2024). Each finds its gullies, fans and crags on the
 * ground that the larger ones left, and reaches a fixed number of its own steps. So large landforms
 * can be large, and still a sample is the same in every window. */
#ifndef GRABEN_TILE_DETAIL_DETAIL_H
#define GRABEN_TILE_DETAIL_DETAIL_H

#include "tile/detail/relief.h"

/* How many of the source's cells beyond a tile of that spacing bear on it. */
int64_t detail_halo(const Frame *source, double cell_m, double gully_m);

/* Starts as {0}. */
typedef struct {
    Patch patch;
    TileRelief relief;
    Pool pool;
} Detail;

/* Finds all that relief_draw needs for a tile. */
Status detail_find(const Grid *source, const DetailOptions *options, const Frame *tile,
                   Detail *detail);
void detail_free(Detail *detail);

#endif
