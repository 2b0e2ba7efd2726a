/* XYZ tiles of a sphere, in Web Mercator of its own longitude and latitude. Their areas are in the
 * plane's metres, as if the globe were the Earth's size. */
#ifndef GRABEN_EXPORT_WEB_XYZ_GLOBE_H
#define GRABEN_EXPORT_WEB_XYZ_GLOBE_H

#include "export/web/xyz_tiles.h"

#define XYZ_TOP_DEG 85.0511287798066 /* the latitude of the plane's edge */

typedef struct {
    Mosaic *ground;
    double window_m[4]; /* on its map */
    int64_t max_zoom;   /* tiles past this are of the chart */
    Mosaic *chart;      /* or NULL */
    double detail_m[4]; /* on that, the ground that has detail tiles */

    /* The window, unprojected, as xyz_globe_paint last left it. */
    MapRaster picture;
    uint8_t *rgb;
} XyzGlobe;

/* A pixel's true size on the equator. */
double xyz_globe_pixel_m(const XyzGlobe *globe, int64_t zoom);

/* The parts of the plane that some longitudes and latitudes cover: none if they lie round a pole,
 * and two if they cross the seam. Returns how many. */
int xyz_globe_areas(Vec2 south_west_deg, Vec2 north_east_deg, XyzArea areas[2]);

Status xyz_globe_heights(const XyzGlobe *globe, XyzTile tile, float *height_m);

/* Its relief is generalised over the whole window, so a zoom is painted before its tiles are. */
Status xyz_globe_paint(XyzGlobe *globe, int64_t zoom, Look look, Pool *pool);

/* As xyz_colors. */
Status xyz_globe_colors(const XyzGlobe *globe, XyzTile tile, Look look, uint8_t *rgba);

#endif
