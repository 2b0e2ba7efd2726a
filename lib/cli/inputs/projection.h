/* The flag that says what shape of world a picture is a map of. */
#ifndef GRABEN_CLI_INPUTS_PROJECTION_H
#define GRABEN_CLI_INPUTS_PROJECTION_H

#include "grid/sphere.h"

enum { PROJECTION_FLAT, PROJECTION_SPHERE };

/* The row of an option table, whose variable is an int. */
#define PROJECTION_OPTION(variable)                                                                \
    {                                                                                              \
        "projection", OPTION_CHOICE(variable, "flat|sphere"),                                      \
            "sphere takes the map for an equirectangular one of a globe, which wraps"              \
    }

/* As frame_fit or sphere_fit. */
static inline Status projection_fit(int projection, int64_t width, int64_t height, double width_m,
                                    double cell_m, bool wrap, Frame *frame) {
    return projection == PROJECTION_SPHERE ? sphere_fit(width, height, width_m, cell_m, frame)
                                           : frame_fit(width, height, width_m, cell_m, wrap, frame);
}

/* Makes a sphere a cylinder of the same cells, which has no place on any globe. */
static inline void projection_flatten(Frame *frame) {
    frame_recognise_sphere(frame);
    if (frame->sphere)
        *frame = frame_of_world(frame->width, frame->height, frame->cell_m, true);
}

#endif
