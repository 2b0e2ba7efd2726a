/* The warnings that stand in an output folder, which is the current one. */
#ifndef GRABEN_MAKE_PROBLEMS_H
#define GRABEN_MAKE_PROBLEMS_H

#include <time.h>

#include "make/dag.h"
#include "make/snapshots.h"

/* Gathers them from the receipts of the products that are up to date, and from the world folder,
 * and makes them the `problems` of stats.json. If `repeats`, it prints those that no tool has
 * printed since `start`. */
void problems_settle(const Request *request, const Sources *sources, struct timespec start,
                     bool repeats);

#endif
