/* What a sheet's colours mean. Each call gives the height of its key, and draws it only if it is
 * given a canvas. */
#ifndef GRABEN_DRAW_MAP_KEYS_H
#define GRABEN_DRAW_MAP_KEYS_H

#include "draw/map/bands.h"
#include "draw/map/lettering.h"

typedef struct {
    const Lettering *lettering;
    Vec2 corner; /* the north-west one */
    double width, pen;
    uint32_t ink;
} KeyRoom;

typedef struct {
    uint32_t rgb;
    char text[96];
} KeyEntry;

/* Swatches with their names, down as many columns as fit. */
double draw_class_key(const KeyRoom *room, const KeyEntry *entries, int count, Canvas *canvas);

/* A row of swatches, with the values at which they meet. */
double draw_band_key(const KeyRoom *room, const Bands *bands, Canvas *canvas);

#endif
