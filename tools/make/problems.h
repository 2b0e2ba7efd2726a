/* The warnings that stand in an output folder, which is the current one. */
#ifndef GRABEN_MAKE_PROBLEMS_H
#define GRABEN_MAKE_PROBLEMS_H

#include <time.h>

#include "make/dag.h"
#include "make/snapshots.h"
#include "measure/report/results.h"

/* Gathers them, as warnings, from the receipts of the products that are up to date and from the
 * world folder. If `repeats`, it prints those that no tool has printed since `start`. */
const Results *problems_gather(const Request *request, const Sources *sources,
                               struct timespec start, bool repeats);

#endif
