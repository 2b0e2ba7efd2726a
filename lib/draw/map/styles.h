/* The styles in which a pixel depends only on its neighbours, so that tiles of them meet. */
#ifndef GRABEN_DRAW_MAP_STYLES_H
#define GRABEN_DRAW_MAP_STYLES_H

#include "draw/map/raster.h"
#include "formats/color.h"

typedef enum {
    STYLE_RELIEF,
    STYLE_BIOME,
    STYLE_SATELLITE,
    STYLE_PARCHMENT,
    STYLE_KOPPEN,
    STYLE_CLIMATE
} Style;
#define LOCAL_STYLE_WORDS "relief|biome|satellite"

typedef struct {
    Style style;
    double land_top_m;   /* where the colours by height end in snow */
    double exaggeration; /* of the slopes that are lit; 0 leaves the light out */
} Look;

/* The colour of ground with no materials of its own, from its height and slope. */
void plain_ground(float share_of_top, float slope, uint8_t rgb[3]);

/* The colours of level ground in the relief style, and of the sea in any. */
Color height_color(const MapRaster *patch, float share_of_top, float harsh);
Color sea_color_at(const MapRaster *patch, Style style, float depth_m);

/* Any style but parchment and climate. Biome and Köppen need the patch's classes. No data is black.
 */
void paint_style(const MapRaster *patch, Look look, uint8_t *rgb);

#endif
