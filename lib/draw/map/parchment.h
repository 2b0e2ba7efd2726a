/* The ground as an old survey sheet: washes, shading, contours, woods and an inked shore. */
#ifndef GRABEN_DRAW_MAP_PARCHMENT_H
#define GRABEN_DRAW_MAP_PARCHMENT_H

#include "draw/map/styles.h"

/* The canvas is of the patch's size, and has its paper. */
Status parchment_ground(const MapRaster *patch, Look look, Canvas *canvas);
void parchment_woods(const MapRaster *patch, uint32_t seed, Canvas *canvas);

/* A round interval at which the lines stand well apart on the land's mean slope. */
double contour_interval_m(const MapRaster *patch);

/* Lines on the land, every fifth heavier. They fade where they would run together. */
Status draw_contours(const MapRaster *patch, double interval_m, Canvas *canvas);

#endif
