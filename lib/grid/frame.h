/* Where a grid's cells lie. Samples are cell centres, stored north row first. */
#ifndef GRABEN_GRID_FRAME_H
#define GRABEN_GRID_FRAME_H

#include "base/text.h"

#define FRAME_MAX_SIDE ((int64_t)1 << 24)
#define FRAME_MAX_CELLS ((int64_t)1 << 32)
#define FRAME_MIN_CELL_M 1e-6
#define FRAME_MAX_CELL_M 1e7

typedef struct {
    int64_t width, height;
    double cell_m;
    int64_t column, row; /* of the window's north-west cell, from the world's */
    int64_t world_width, world_height;
    bool wrap; /* the world's east edge meets its west edge */
    bool georeferenced;
    double geotransform[6]; /* GDAL's, for the whole world */
    const char *crs;        /* or NULL */
    bool sphere;            /* see grid/sphere.h; its size gives the two above */
} Frame;

/* A rectangle in world metres. On a world that wraps, east may run on past the seam. */
typedef struct {
    double west, south, east, north;
} Extent;

/* A frame that is its own whole world. */
Frame frame_of_world(int64_t width, int64_t height, double cell_m, bool wrap);

/* The world that a picture of `width` x `height` samples covers when it is `width_m` across, at
 * about `cell_m`: the cell size is adjusted to keep the width exact. */
Status frame_fit(int64_t width, int64_t height, double width_m, double cell_m, bool wrap,
                 Frame *frame);

/* A window as a world of its own, in the same place on the globe. Part of a sphere is none. */
Frame frame_as_world(const Frame *window);

/* Fails past the limits above, or if the window is wholly outside its world. */
Status frame_check(const Frame *frame);

static inline int64_t frame_cells(const Frame *frame) {
    return frame->width * frame->height;
}

/* Whether this window's own first and last columns are neighbours. */
static inline bool frame_wraps(const Frame *frame) {
    return frame->wrap && frame->width == frame->world_width;
}

static inline double frame_world_width_m(const Frame *frame) {
    return (double)frame->world_width * frame->cell_m;
}

static inline double frame_world_height_m(const Frame *frame) {
    return (double)frame->world_height * frame->cell_m;
}

/* The centre of this window's column, or row, in world metres. East runs on past the seam. */
static inline double frame_east_m(const Frame *frame, int64_t x) {
    return ((double)(frame->column + x) + 0.5) * frame->cell_m;
}

static inline double frame_north_m(const Frame *frame, int64_t y) {
    return ((double)(frame->world_height - frame->row - y) - 0.5) * frame->cell_m;
}

/* GDAL's geotransform for this window: in its CRS if it has one, else in world metres. */
void frame_geotransform(const Frame *frame, double transform[6]);

/* The frame as "key value" lines, one for each of FRAME_KEYS. An absent value is "". */
enum { FRAME_KEYS = 7 };
const char *frame_key(int key);
void frame_add_value(Text *text, const Frame *frame, int key);

/* Sets `sphere` if the rest of the frame is what a sphere's header says. */
void frame_recognise_sphere(Frame *frame);

/* Adds "key A vs B" for each difference, with `separator` between them, and returns how many there
 * are. */
int frame_differences(const Frame *a, const Frame *b, const char *separator, Text *text);

#endif
