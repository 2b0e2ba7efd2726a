/* The pyramids of tiles in a web folder. Each call dies on trouble. */
#ifndef GRABEN_WEB_PYRAMIDS_H
#define GRABEN_WEB_PYRAMIDS_H

#include "cli/export/scene.h"
#include "export/web/xyz_tiles.h"

enum { WEB_MAX_TILES = 1 << 20 };

typedef struct {
    double window_m[4];
    int64_t min_zoom, max_zoom;
} Pyramid;

/* The tiles in each of its two sets. It dies if it does not fit the plane or has too many. */
int64_t web_count(const Pyramid *pyramid);

/* Puts both sets in the open bundle, and gives the lowest and the highest ground. */
void web_put_tiles(Mosaic *ground, const Pyramid *pyramid, Look look, double range_m[2]);

/* Gives the exit status. `source` may be NULL. */
int web_check(const char *folder, const char *source);

#endif
