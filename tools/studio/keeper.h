/* A small process that ends the studio's jobs if the studio is killed before it can. They would
 * otherwise go on writing, where no later studio could follow or cancel them. */
#ifndef GRABEN_STUDIO_KEEPER_H
#define GRABEN_STUDIO_KEEPER_H

#include <sys/types.h>

#include "base/text.h"

/* It forks, so it comes before any thread, and before any file is locked. */
Status keeper_start(void);

/* Tells it that a process group has begun, or has ended. */
void keeper_add(pid_t group);
void keeper_remove(pid_t group);

#endif
