/* How large geology is drawn on worlds of different sizes. */
#ifndef GRABEN_WORLD_GEOLOGY_SCALE_H
#define GRABEN_WORLD_GEOLOGY_SCALE_H

#include "base/numeric.h"
#include "grid/frame.h"

/* The world's longer side. */
static inline double world_size_m(const Frame *frame) {
    return (double)max_i64(frame->world_width, frame->world_height) * frame->cell_m;
}

/* In square cells: those of the equator, on a sphere. */
static inline double world_area_cells(const Frame *frame) {
    return (double)frame->world_width * (double)frame->world_height * (frame->sphere ? 2 / PI : 1);
}

/* A length that suits a world of 100 km, made to suit this one. It grows less than in proportion,
 * since a planet holds more ranges than an island does, and is at least `least_cells` long. */
static inline double suited_length_m(const Frame *frame, double at_100_km_m, double least_cells) {
    const double growth = portable_pow(world_size_m(frame) / 1e5, 0.8);
    return fmax((float)(at_100_km_m * growth), least_cells * frame->cell_m);
}

#endif
