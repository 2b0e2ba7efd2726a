/* Reading the table that graben rivers writes. */
#ifndef GRABEN_CLI_INPUTS_WATERS_H
#define GRABEN_CLI_INPUTS_WATERS_H

#include "mosaic/water/waters.h"

/* The reaches and lakes that touch a box, as water_table_decode gives them. It dies on failure, and
 * the result lasts as long as the program. */
Waters waters_load(const char *path, Extent box);

#endif
