/* The colour of ground from orbit. A cell that is kilometres wide has no slopes for rules to test,
 * and holds many materials, so its colour follows from its seasons instead. */
#ifndef GRABEN_TILE_MATERIALS_AERIAL_H
#define GRABEN_TILE_MATERIALS_AERIAL_H

#include "formats/color.h"
#include "tile/materials/site.h"

enum { AERIAL_LAYERS = 8 };

typedef struct {
    const Site *site;
    const Layer *layers[AERIAL_LAYERS]; /* each may be NULL */
    const Layer *sea_ice;
    Fractal soils, patches;
} Aerial;

/* How much of the colour should come from here, on cells of a size. */
double aerial_share_for(double cell_m);

/* Whether a material, such as lava, has its own colour from any height. */
bool aerial_shows(const char *material);

/* Call before site_prepare. */
void aerial_start(Aerial *aerial, Site *site);

/* For each cell of a piece that has been read: the colour of its land, or of the ice on its sea,
 * and how much of the sea that ice covers. */
void aerial_read(const Aerial *aerial, const SitePiece *piece, Color *colors, float *floes);

#endif
