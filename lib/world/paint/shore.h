/* Roughening a painted shore. */
#ifndef GRABEN_WORLD_PAINT_SHORE_H
#define GRABEN_WORLD_PAINT_SHORE_H

#include "formats/picture.h"
#include "grid/frame.h"

typedef struct {
    const Frame *frame;
    const bool *is_land;   /* by class */
    const uint8_t *jitter; /* of each cell, from 0 for pinned to 255; or NULL */
    double most_cells, wavelength_cells;
    int64_t seed;
} PaintedShore;

/* Adds fractal noise to the signed distance from the shore. Cells that change side take the class
 * of the shore that reached them, and are counted. No piece of land or water is made, lost, cut or
 * joined, and narrow ones keep about half their width or more. `painted` is the classes on
 * `pixels`, from which `classes` was regridded. */
Status shore_roughen(const PaintedShore *shore, const Frame *pixels, const uint8_t *painted,
                     uint8_t *classes, int64_t *moved);

/* Gives each cell the darkest grey that it touches in an 8-bit RGBA picture that is stretched over
 * the frame. What is transparent counts as white. */
void shore_read_mask(const Picture *mask, const Frame *frame, uint8_t *jitter);

/* Moves the shore over the cells that are nearer to it than their `shift`, in units of `unit`
 * cells. Shifts above 0 are the land's gain, and those below are the sea's. It uses them up. */
Status shore_advance(const Frame *frame, const bool *is_land, int16_t *shift, double unit,
                     uint8_t *classes, int64_t *moved);

#endif
