/* Map projections, through PROJ. Only the atlas may use it, and one thread at a time. */
#ifndef GRABEN_DRAW_MAP_PROJECTION_H
#define GRABEN_DRAW_MAP_PROJECTION_H

#include "draw/map/raster.h"

/* The plain one is the world's own map, and needs no globe. */
typedef enum {
    PROJECTION_PLAIN,
    PROJECTION_EQUAL_EARTH,
    PROJECTION_ORTHOGRAPHIC,
    PROJECTIONS
} ProjectionKind;

typedef struct {
    Lens lens;
    ProjectionKind kind;
    Globe globe;
    double window_m[4];
    int64_t width, height; /* of the picture, whose middle is the projection's origin */
    double pixel_m;        /* in the projection's metres */
    char definition[128];  /* as PROJ takes it */
    struct PJconsts *proj;
} Projection;

/* Fits all that it shows into `width` pixels. The plain one shows the window. Equal Earth takes
 * only the longitude of `centre_deg`. */
Status projection_open(ProjectionKind kind, Vec2 centre_deg, Globe globe, const double window_m[4],
                       int64_t width, Projection *projection);
void projection_close(Projection *projection);

/* The place under each pixel of a row, in world metres, to a tenth of a pixel; NaN off the globe.
 */
void projection_row(const Projection *projection, int64_t y, Vec2 *places_m);

/* Where a place is in the picture; NaN if it is out of sight. */
Vec2 projection_spot(const Projection *projection, Vec2 place_m);

#endif
