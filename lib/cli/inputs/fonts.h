/* The fonts that a map is lettered in. */
#ifndef GRABEN_CLI_INPUTS_FONTS_H
#define GRABEN_CLI_INPUTS_FONTS_H

#include "draw/map/lettering.h"

/* `path` if it is not NULL, and then those of a few usual fonts that are installed, for the letters
 * that it lacks. It dies if that makes none. The result lasts as long as the program. */
const Lettering *fonts_load(const char *path);

#endif
