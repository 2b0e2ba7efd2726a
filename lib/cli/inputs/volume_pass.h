/* What the passes that carve a volume share. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_VOLUME_PASS_H
#define GRABEN_CLI_INPUTS_VOLUME_PASS_H

#include "cli/pass.h"
#include "tile/volume/coarse_ground.h"

/* The variables of the flags below. */
extern const char *volume_pass_world;
extern double volume_pass_window_m[4];
extern bool volume_pass_lists;

// clang-format off
#define VOLUME_PASS_OPTIONS \
    {"world", OPTION_PATH(&volume_pass_world, "GRID"), \
     "the world's coarse grid, to plan from; without it, neighbouring tiles do not match"}, \
    {"list", OPTION_FLAG(&volume_pass_lists), "carve nothing and read no volume, but write the plan"}, \
    {"window-m", OPTION_REALS(volume_pass_window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e12, 1e12), \
     "with --list: only what reaches this window"}
// clang-format on

typedef struct {
    Pass *pass; /* NULL with --list */
    CoarseGround coarse;
    Extent window;
} VolumePass;

/* Reads the inputs. The ground is verified to `reach_m` north and south of the window. */
VolumePass *volume_pass_begin(const Command *command, double reach_m);

/* Makes the Cuts in the layer `volume`, adds to `hole`, and writes the grid. */
void volume_pass_end(const VolumePass *carving, List *cuts);

#endif
