/* The ground that marks lie on. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_TERRAIN_H
#define GRABEN_CLI_INPUTS_TERRAIN_H

#include "cli/pass.h"
#include "world/settle/terrain.h"

/* The bake at `path`, if it was made from the painting whose classes `painted` holds. Otherwise it
 * says why not, and gives `painted`. */
Pass *terrain_choose(Pass *painted, const char *path);

/* Prepared. With no heights they are guessed, and with no table of rivers the painted ones serve.
 */
Terrain *terrain_read(Pass *pass, const char *rivers, const Overlay *overlay);

#endif
