/* Whether a job fits this machine. A job that does not is refused, with the cell size that would.
 */
#ifndef GRABEN_MAKE_LIMITS_H
#define GRABEN_MAKE_LIMITS_H

#include "measure/plan/costs.h"

#include <stdbool.h>

/* What this process can have without swapping: free memory, within any limits that are set. */
double free_memory_mb(void);

/* The free space of the current folder's disk. */
double free_disk_mb(void);

typedef struct {
    const char *name, *key; /* of the job, and of its cell size in planet.json */
    Cost (*cost)(const void *what, double cell_m); /* falls as the cells grow */
    const void *what;
    double cell_m;
} SizedJob;

bool limits_admit(Cost need, Cost limits);
void limits_require(const SizedJob *job, Cost limits);

#endif
