/* XYZ tiles. A world lies in Web Mercator's plane with its south-west corner at 0 E, 0 N, where the
 * plane's scale is true, so its metres are those of EPSG:3857. */
#ifndef GRABEN_EXPORT_WEB_XYZ_TILES_H
#define GRABEN_EXPORT_WEB_XYZ_TILES_H

#include "draw/map/styles.h"

enum { SLIPPY_SIDE = 256, SLIPPY_PIXELS = SLIPPY_SIDE * SLIPPY_SIDE, SLIPPY_MAX_ZOOM = 22 };

/* From the plane's middle to its edge: half the equator of WGS 84. */
#define SLIPPY_REACH_M (PI * 6378137)

/* A Terrarium pixel holds 256 R + G + B / 256 - 32768 metres. */
#define TERRARIUM_STEP_M (1.0 / 256)
#define TERRARIUM_OFFSET_M 32768

typedef struct {
    int64_t zoom, x, y;
} Slip;

static inline double slippy_pixel_m(int64_t zoom) {
    return 2 * SLIPPY_REACH_M / (double)((int64_t)SLIPPY_SIDE << zoom);
}

/* How many tiles of a zoom a window touches, and one of them. */
int64_t slippy_count(const double window_m[4], int64_t zoom);
Slip slippy_tile(const double window_m[4], int64_t zoom, int64_t index);

/* "SET/Z/X/Y.png". */
typedef struct {
    char text[96];
} SlipName;
SlipName slippy_name(const char *set, Slip tile);

/* The centres of a tile's pixels. */
Posts slippy_posts(Slip tile);

/* RGB, with no data as 0 m. `range_m` grows to hold the heights that lie in the window. */
Status slippy_terrarium(Mosaic *ground, const double window_m[4], Slip tile, uint8_t *rgb,
                        double range_m[2]);

/* RGBA, clear outside the window and where there is no data. */
Status slippy_colors(Mosaic *ground, const double window_m[4], Slip tile, Look look, uint8_t *rgba);

#endif
