/* The pyramids of tiles in a web folder. Each call dies on trouble. */
#ifndef GRABEN_WEB_PYRAMIDS_H
#define GRABEN_WEB_PYRAMIDS_H

#include "cli/export/scene.h"
#include "export/web/xyz_globe.h"

enum { WEB_MAX_TILES = 1 << 20 };

/* Every tile of the area from `min_zoom` to `max_zoom`, and then those that touch an inset. */
typedef struct {
    XyzArea area;
    int64_t min_zoom, max_zoom, inset_zoom;
    List insets;     /* of XyzArea */
    List tiles;      /* of XyzTile, in each of the two sets */
    XyzGlobe *globe; /* or NULL for flat ground */
} Pyramid;

/* Fills `tiles`. It dies if the area does not fit the plane or has too many. */
void web_list_tiles(Pyramid *pyramid);

/* Puts both sets in the open bundle, and gives the lowest and the highest ground. */
void web_put_tiles(Mosaic *ground, const Pyramid *pyramid, Look look, double range_m[2]);

/* Gives the exit status. `source` may be NULL. */
int web_check(const char *folder, const char *source);

#endif
