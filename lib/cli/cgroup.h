/* The limits of a container or a batch job: the least of its control group's and those above it.
 * Each is INFINITY where there is none. */
#ifndef GRABEN_CLI_CGROUP_H
#define GRABEN_CLI_CGROUP_H

double cgroup_memory_bytes(void);

/* Its quota of processor time, in cores. */
double cgroup_cores(void);

#endif
