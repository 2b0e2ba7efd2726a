/* An author's heightmap: read by graben import, with its doubts settled. Calls die on failure. */
#ifndef GRABEN_INIT_RASTER_H
#define GRABEN_INIT_RASTER_H

#include "cli/option.h"
#include "grid/grid.h"

/* What the author said. A number that is NaN, or -1, was not given. */
typedef struct {
    const char *path;
    const Option *import_options; /* those that graben import gets as they are */
    double width_km, cell_m, range[2];
    int64_t sea_level;
    int projection;
    bool wrap;
} RasterRequest;

typedef struct {
    Frame frame;
    float *height_m;
    const uint8_t *land;    /* or NULL: what a grid says of its sea */
    const Text *png;        /* or NULL: the file, where a build can read it as it is */
    bool is_placed;         /* by a coordinate system of its own */
    double range[2];        /* that it was read with, or NaN */
    double latitude_deg[2]; /* or NaN */
} GivenRaster;

void raster_load(const RasterRequest *request, GivenRaster *raster);

#endif
