/* Places on a sphere. An author gives them on the globe's map, and a tool that works on one of its
 * local charts finds them there. In any other world these calls change nothing. */
#ifndef GRABEN_CLI_PLACES_H
#define GRABEN_CLI_PLACES_H

#include "grid/local.h"

#define LOCAL_OPTION(flag)                                                                         \
    {                                                                                              \
        "local", OPTION_FLAG(flag),                                                                \
            "on a sphere's chart, places are in its own metres, not the map's"                     \
    }

/* Moves a place, which may be NaN, from the map onto the frame's chart. */
void place_on(const Frame *frame, double *east_m, double *north_m);

/* Likewise west, south, width and height. */
void window_on(const Frame *frame, double window_m[4]);

/* Dies if the frame is of a globe, whose cells are not square, and names the way to flat ground. */
void need_flat(const Frame *frame, const char *source);

/* Once a tool has read a chart, warn_at is given places on that, and records them on the map. */
void warnings_lie_on(const Frame *frame);
Vec3 warning_on_map(double east_m, double north_m);

#endif
