/* The first files of a world whose ground is a heightmap. Calls die on failure. */
#ifndef GRABEN_INIT_HEIGHTMAP_H
#define GRABEN_INIT_HEIGHTMAP_H

#include "init/raster.h"
#include "world/heights/heights.h"
#include "world/paint/draft.h"

typedef struct {
    GivenRaster raster;
    const Option *import_options;
    double erosion;   /* NaN, for a guess */
    int sea;          /* -1, likewise */
    const char *name; /* of the heights' file in the world */

    Frame world;
    HeightsGround ground; /* mended */
    HeightsReport report;
    float low_m, lowest_land_m, top_m;
} HeightmapDraft;

/* Mends a copy of the raster, settles the guesses and the draft's scale, and says what they are. */
void heightmap_study(HeightmapDraft *map, Draft *draft);

/* The heights as the world keeps them. */
const Text *heightmap_file(const HeightmapDraft *map);

/* Its land and sea, as a painting to add classes to; and that painting's legend. */
const Text *heightmap_painting(const HeightmapDraft *map, Survey *survey);

const Text *heightmap_planet(const HeightmapDraft *map, const Draft *draft);
const Text *heightmap_marks(const HeightmapDraft *map);

#endif
