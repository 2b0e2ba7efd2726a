/* Drawings of a volume in the parchment style. They are drawn at DRAWING_FINER times their size and
 * then reduced, which smooths every edge. */
#ifndef GRABEN_DRAW_SECTION_DRAWING_H
#define GRABEN_DRAW_SECTION_DRAWING_H

#include "draw/map/lettering.h"
#include "formats/picture.h"
#include "mosaic/volume/underground.h"
#include "tile/volume/coarse_ground.h"

enum { DRAWING_FINER = 2, DRAWING_MAX_LEVELS = 9, DRAWING_MAX_POINTS = 10000 };

/* The caller sets the first four, and frees the pool. */
typedef struct {
    Underground *underground;
    const Lettering *lettering;
    const char *title;
    int64_t width_px;
    double pen;
    Canvas canvas;
    Pool pool;
} SectionDrawing;

/* A cut along a line. A range or an exaggeration that is NaN is chosen to suit, and given back. */
typedef struct {
    const Vec2 *points;
    int64_t count;
    double range_m[2], exaggeration;
} Transect;
Status section_draw(SectionDrawing *drawing, Transect *transect);

/* A plan for each level of the cavities in a window. With no levels given, they are found. */
typedef struct {
    Extent window;
    double levels_m[DRAWING_MAX_LEVELS]; /* highest first */
    int count;
} Storeys;
Status storeys_draw(SectionDrawing *drawing, Storeys *storeys);

/* The finished picture, in the drawing's pool. */
Status drawing_finish(SectionDrawing *drawing, Picture *picture);

/* For the above. A drawing is DRAWING_PENS wide, and has its title in the first DRAWING_HEAD_PENS.
 */
#define DRAWING_PENS 1200.0
#define DRAWING_HEAD_PENS 78.0
Status drawing_begin(SectionDrawing *drawing, double height_pens);

/* In pens. `align` is the share of the text's width that lies west of the spot. */
void drawing_write(SectionDrawing *drawing, Vec2 spot, double size, double align,
                   const char *format, ...) PRINTF_LIKE(5, 6);
void drawing_rule(SectionDrawing *drawing, Vec2 from, Vec2 to, double width);

#endif
