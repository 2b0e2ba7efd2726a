/* Steering one passage of a cave toward a goal, a pace at a time. It wanders, keeps under cover and
 * in soluble rock, and passes clear above or below the cave's other passages. */
#ifndef GRABEN_TILE_VOLUME_DIG_H
#define GRABEN_TILE_VOLUME_DIG_H

#include "tile/volume/caves.h"

#define DIG_GENTLE 0.02 /* the fall of a passage at the water table */
#define DIG_STEEP 0.34  /* and of a ramp, which can be walked */
#define DIG_COVER_M 9.0 /* the rock wanted over a roof, since a tile's gullies cut into it */

typedef struct {
    CaveStation start, goal; /* the radius of either, if it is a chamber's, is kept level */
    Vec2 heading;
    bool from_surface;
    Extent bounds;
} Dig;

/* Appends stations from the start on, and says whether they reach the goal. */
bool dig_passage(CaveSite *site, const Dig *dig, Caves *caves);

#endif
