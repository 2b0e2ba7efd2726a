/* An author's drawn rivers, as distances to their mouths. */
#ifndef GRABEN_WORLD_COURSES_COURSE_H
#define GRABEN_WORLD_COURSES_COURSE_H

#include "grid/cells.h"

typedef struct {
    Vec3 from, to;
    double leeway; /* how far from those two the river may pass, in cells */
} Stroke;

/* A river keeps to the stroke that was drawn, or to the cell beside it. */
static inline double stroke_leeway(double width_cells) {
    return width_cells / 2 + 1;
}

/* The centre lines of what a picture of the whole world marks, as a List of Stroke. Opaque pixels
 * are marks if most of the picture is clear. Otherwise they must be bright too. */
Status strokes_of_mask(const Frame *frame, const uint8_t *rgba, int64_t width, int64_t height,
                       List *strokes);

typedef struct {
    const Frame *frame;
    const uint8_t *land;
    const uint8_t *lake; /* or NULL */
    const List *strokes;
    double snap_m;  /* the widest gap that a line is extended over */
    double meander; /* multiplies the swing of bends */
    int64_t seed;
} Drawing;

/* Each List holds Points, and the caller frees it. */
typedef struct {
    int64_t rivers, cells, extended;
    List undrained; /* an end of each piece that reaches no water */
    List cuts;      /* where a loop, or a line from shore to shore, was parted */
    List specks;    /* pieces too short to be rivers */
} CourseReport;

/* Gives the cells of trees of land cells their distance to a mouth, and the rest NaN. `course_m`
 * starts as zeros. */
Status course_trace(const Drawing *drawing, float *course_m, CourseReport *report);

#endif
