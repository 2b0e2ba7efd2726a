/* The files that a transient solve writes on its way. */
#ifndef GRABEN_SOLVE_SNAPSHOTS_H
#define GRABEN_SOLVE_SNAPSHOTS_H

#include "cli/pass.h"

typedef struct {
    const char *folder;
    double every_yr, duration_yr;
    double start_yr; /* snapshots_claim sets it */
} Snapshots;

/* Settles the names before anything is written. They count on from the runs that made the input,
 * if those have snapshots in the folder. It dies if one is taken by anything but an earlier
 * snapshot of this same step in the same series of passes. */
void snapshots_claim(Snapshots *snapshots, const Grid *input);

/* The file for a moment of this run. */
const char *snapshot_path(const Snapshots *snapshots, double years);

#endif
