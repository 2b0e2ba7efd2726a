/* Quantities in bands of colour, and the wind as arrows. */
#ifndef GRABEN_DRAW_MAP_BANDS_H
#define GRABEN_DRAW_MAP_BANDS_H

#include "draw/map/raster.h"

enum { BANDS_MAX = 24 };

/* The first and the last band have no outer limit. */
typedef struct {
    int count;
    float from[BANDS_MAX];
    uint32_t rgb[BANDS_MAX];
    const char *unit;
    float per_value; /* from the layer's unit to that one */
} Bands;

extern const Bands TEMPERATURE_BANDS, RAIN_BANDS;

/* The relief style's colours at round heights and depths, as far as the patch has them. */
Bands relief_bands(const MapRaster *patch, double land_top_m);

/* Colours the patch's values, paler at sea. */
void paint_bands(const MapRaster *patch, const Bands *bands, uint8_t *rgb);

/* An arrow is as long as this for each metre a second. */
#define WIND_PENS_PER_M_S 3.5

void stencil_arrow(Canvas *canvas, Vec2 from, Vec2 to, double pen);

/* Arrows over the window, in world metres, from the layers wind_east and wind_north. */
Status stencil_winds(const MapRaster *patch, Mosaic *ground, const double window_m[4],
                     Canvas *canvas);

#endif
