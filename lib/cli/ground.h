/* The layers that the tools of lib/water read. Each call dies on failure. */
#ifndef GRABEN_CLI_GROUND_H
#define GRABEN_CLI_GROUND_H

#include "cli/pass.h"
#include "water/ground.h"

Ground ground_read(Pass *pass);

#endif
