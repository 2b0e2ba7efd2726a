/* Meridians and parallels; or, in a world that is no globe, a grid of its own kilometres. */
#ifndef GRABEN_DRAW_MAP_GRATICULE_H
#define GRABEN_DRAW_MAP_GRATICULE_H

#include "draw/map/lettering.h"
#include "draw/map/raster.h"

/* The canvas is of the patch's size. */
Status stencil_graticule(const MapRaster *patch, Canvas *canvas);

/* The labels of those lines, on a canvas that has the patch's corner at `corner`. They go round the
 * outside of a map if `outside`, and else `inset` pixels inside its edge; on a view of the globe
 * they follow two of its lines. `spread` is as in Type. */
typedef struct {
    Vec2 corner;
    bool outside;
    double inset, spread;
} Labelling;

void stencil_graticule_labels(const MapRaster *patch, const Lettering *lettering, Labelling how,
                              Canvas *canvas);

/* The edge of all that the patch shows, on such a canvas. */
Status stencil_outline(const MapRaster *patch, Vec2 corner, double width, Canvas *canvas);

#endif
