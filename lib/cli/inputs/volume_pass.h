/* What the passes that carve a volume share. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_VOLUME_PASS_H
#define GRABEN_CLI_INPUTS_VOLUME_PASS_H

#include "cli/pass.h"
#include "tile/volume/coarse_ground.h"

/* The variables of the flags below. */
extern const char *digging_world;
extern double digging_window_m[4];
extern bool digging_lists;

// clang-format off
#define DIGGING_OPTIONS \
    {"world", OPTION_PATH(&digging_world, "GRID"), \
     "the world's coarse grid, to plan from; without it, neighbouring tiles do not match"}, \
    {"list", OPTION_FLAG(&digging_lists), "carve nothing and read no volume, but write the plan"}, \
    {"window-m", OPTION_REALS(digging_window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12), \
     "with --list: only what reaches this window"}
// clang-format on

typedef struct {
    Pass *pass; /* NULL with --list */
    Upland upland;
    Extent window;
} Digging;

/* Reads the inputs. The ground is verified to `reach_m` north and south of the window. */
Digging *digging_begin(const Command *command, double reach_m);

/* Makes the Cuts in the layer `volume`, adds to `hole`, and writes the grid. */
void digging_end(const Digging *digging, List *cuts);

#endif
