/* Choosing a region's tiles and their place. */
#ifndef GRABEN_EXPORT_ENGINES_LAYOUT_H
#define GRABEN_EXPORT_ENGINES_LAYOUT_H

#include "export/engines/region.h"

/* 0 and NaN leave a choice open. */
typedef struct {
    int64_t size, columns, rows;
    bool is_joined;
    double spacing_m;
    double window_m[4]; /* by default all that the ground's tiles cover */
    double centre_m[2];
} LayoutWish;

/* Fails on an illegal size, and names the nearest legal ones. */
Status layout_check_size(const Engine *engine, int64_t size);

/* Sets the lattice of a region that has its engine and its ground. */
Status layout_choose(Region *region, const LayoutWish *wish);

/* Puts the north-west vertex at a place; or, if the vertices can all be samples of the ground, on
 * the first sample south-east of it, so that nothing is blurred. */
void layout_move(Region *region, double west_m, double north_m);

/* A frame's window in world metres: west, south, width, height. */
void layout_window_of(const Frame *frame, double window_m[4]);

/* Sets the materials, the maps and `has_holes` from the layers that the ground has. */
Status layout_name_layers(Region *region);

#endif
