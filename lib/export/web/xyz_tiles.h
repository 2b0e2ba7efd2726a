/* XYZ tiles. A world lies in Web Mercator's plane with its south-west corner at 0 E, 0 N, where the
 * plane's scale is true, so its metres are those of EPSG:3857. One that is too large for that has
 * another of its places there. */
#ifndef GRABEN_EXPORT_WEB_XYZ_TILES_H
#define GRABEN_EXPORT_WEB_XYZ_TILES_H

#include "draw/map/styles.h"

enum { XYZ_SIDE = 256, XYZ_PIXELS = XYZ_SIDE * XYZ_SIDE, XYZ_MAX_ZOOM = 22 };

/* From the plane's middle to its edge: half the equator of WGS 84. */
#define XYZ_REACH_M (PI * 6378137)

/* A Terrarium pixel holds 256 R + G + B / 256 - 32768 metres. */
#define TERRARIUM_STEP_M (1.0 / 256)
#define TERRARIUM_OFFSET_M 32768

typedef struct {
    int64_t zoom, x, y;
} XyzTile;

static inline double xyz_pixel_m(int64_t zoom) {
    return 2 * XYZ_REACH_M / (double)((int64_t)XYZ_SIDE << zoom);
}

/* The first zoom at which a pixel is no larger than that, on an equator that is `round_m` long. */
int64_t xyz_zoom_for(double pixel_m, double round_m);

/* The ground that a set shows, in world metres. */
typedef struct {
    double window_m[4];
    double origin_m[2]; /* the place at 0 E, 0 N */
} XyzArea;

/* Whether it lies within the plane. */
bool xyz_fits(const XyzArea *area);

/* How many tiles of a zoom an area touches, and one of them. */
int64_t xyz_count(const XyzArea *area, int64_t zoom);
XyzTile xyz_tile(const XyzArea *area, int64_t zoom, int64_t index);

/* "SET/Z/X/Y.png". */
typedef struct {
    char text[96];
} XyzName;
XyzName xyz_name(const char *set, XyzTile tile);

/* The centres of a tile's pixels. */
Posts xyz_posts(const XyzArea *area, XyzTile tile);

/* What patch_read must be asked for. */
static inline unsigned xyz_extras(Look look) {
    return look.style == STYLE_BIOME       ? PATCH_BIOME
           : look.style == STYLE_SATELLITE ? PATCH_GROUND
                                           : 0;
}

/* RGB, with no data as 0 m. `range_m` grows to hold the heights that lie in the window. */
Status xyz_terrarium(const float *height, const XyzArea *area, XyzTile tile, uint8_t *rgb,
                     double range_m[2]);

/* RGBA, clear outside the window and where there is no data. */
Status xyz_colors(Mosaic *ground, const XyzArea *area, XyzTile tile, Look look, uint8_t *rgba);

#endif
