/* A patch in another projection. Its fields are moved, and not its picture, so that the light, the
 * inks and the letters are laid afterward, undistorted. */
#ifndef GRABEN_DRAW_MAP_REPROJECT_H
#define GRABEN_DRAW_MAP_REPROJECT_H

#include "draw/map/projection.h"

/* `inside` gets a byte for each pixel: 0 off the globe, where the fields go on as at its rim. The
 * height is NaN on a part of the globe that the world does not reach. The projection must outlive
 * the result. */
Status patch_reproject(const MapRaster *from, const Projection *projection, Pool *pool,
                       MapRaster *to, uint8_t **inside);

#endif
