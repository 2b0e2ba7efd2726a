/* What a request will cost, from planet.json and the painting's shape, before any pass has run. */
#ifndef GRABEN_MAKE_FORECAST_H
#define GRABEN_MAKE_FORECAST_H

#include "make/dag.h"
#include "make/limits.h"

typedef struct {
    double width_m, height_m, cell_m;
    double tile_width_m, tile_height_m, tile_cell_m, apron, rounds;
    double tile_side_m, wrap, window_m[4]; /* a window with no width is the whole world */
    bool has_glaciers, is_charted;
    bool is_windowless; /* a sphere or a wide world, with no window for its tiles */
} Forecast;

/* Reads the line that publish.jq wrote, state/painting.png and state/choices.mk. */
Forecast forecast_read(const char *planet);

/* Whether a tile of that name may be among the world's, whatever its land turns out to be. */
bool forecast_may_list_tile(const Forecast *forecast, const char *name);

/* The most memory that any pass over the world, and any tile, may need. */
double forecast_world_mb(const Forecast *forecast);
double forecast_tile_mb(const Forecast *forecast);

double forecast_tiles_disk_mb(const Forecast *forecast, double tiles);

/* Dies unless what the request would make fits in `limits`. `seeds` is how many it bakes. Returns
 * whether there are tiles that may not fit the disk, which only their manifest can tell. */
bool forecast_require(const Forecast *forecast, const Request *request, int seeds, Cost limits);

/* Dies unless the tiles of state/manifest.mk fit in `limits`. */
void forecast_require_tiles(const Forecast *forecast, const Request *request, Cost limits);

#endif
