/* Every floor that a heightfield cannot show, and the caves that they join into. */
#ifndef GRABEN_TILE_VOLUME_FLOORS_H
#define GRABEN_TILE_VOLUME_FLOORS_H

#include "mosaic/volume/body.h"

/* A gap that has a roof, or that lies in a hole. */
typedef struct {
    Cell cell;
    Gap gap;
    uint32_t cave; /* the index of the first floor that it is joined to */
} Floor;

/* Where a body can step out of a cave onto the heightfield. */
typedef struct {
    int64_t cave;
    Cell cell;
    int32_t floor;
} Doorway;

/* Appends the Floors of a rectangle of cells, in rows from the north. */
Status floors_list(Underground *underground, Cell south_west, Cell north_east, List *floors);

/* Lists the firm floors of every tile, sorted by place, and joins those that are a step apart.
 * The doorways are sorted by cave. */
Status floors_survey(Underground *underground, const Walker *body, List *floors, List *doorways);

#endif
