/* Whether a picture, in any colours, shows some ground.
 *
 * Half of the picture teaches which colours lie on the ground's land and which on its sea, and the
 * other half is scored by that; then the halves change places. Another seed of one painting moves
 * the coast by only a few pixels, so a band along the shore is taught and scored by itself too. */
#ifndef GRABEN_EXPORT_ENGINES_PICTURE_MATCH_H
#define GRABEN_EXPORT_ENGINES_PICTURE_MATCH_H

#include "formats/picture.h"
#include "mosaic/mosaic.h"

/* Both shares of a true picture are above this. */
#define MATCH_ENOUGH 0.97

/* Each is the mean of the land's share and the sea's, so that chance gives a half. */
typedef struct {
    double overall, shore;
} PictureMatch;

/* The picture covers `window_m`: west, south, width and height. Clear pixels, rivers, lakes and the
 * pixels that touch the coastline do not count. Fails if there is too little coast to tell by. */
Status picture_match(const Picture *picture, Mosaic *ground, const double window_m[4],
                     PictureMatch *agreement);

#endif
