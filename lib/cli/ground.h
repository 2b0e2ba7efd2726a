/* The layers that the tools of lib/water read. Each call dies on failure. */
#ifndef GRABEN_CLI_GROUND_H
#define GRABEN_CLI_GROUND_H

#include "cli/pass.h"
#include "water/ground.h"

/* An input layer of whole numbers from 0 to 255, or NULL if there is none. */
const uint8_t *ground_find_codes(Pass *pass, const char *name);

Ground ground_read(Pass *pass);

#endif
