/* The finished ground that a tool's one input names. */
#ifndef GRABEN_CLI_INPUTS_MOSAIC_H
#define GRABEN_CLI_INPUTS_MOSAIC_H

#include "cli/tool.h"
#include "mosaic/mosaic.h"

/* The variable of the flag below: a list of paths. */
extern List ground_fallbacks;

// clang-format off
#define GROUND_OPTIONS \
    {"fallback", OPTION_PATHS(&ground_fallbacks, "GRID"), \
     "a coarser grid that serves where the input has nothing"}
// clang-format on

/* A grid, a list of tiles or a build's folder; by default a grid on standard input. It must have
 * `height`, and it lasts as long as the program. */
Mosaic *open_ground(const Command *command);

/* Dies unless a point lies on the ground. `what` names the point. */
void need_point_on(const Mosaic *ground, const char *what, double east_m, double north_m);

/* For a tool that draws the layer `color`: warns if only the tiles have it. */
void warn_of_clay(const Mosaic *ground);

#endif
