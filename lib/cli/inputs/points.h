/* Points in world metres, as people type them and spreadsheets save them. */
#ifndef GRABEN_CLI_INPUTS_POINTS_H
#define GRABEN_CLI_INPUTS_POINTS_H

#include "base/memory.h"
#include "base/vector.h"

enum { POINTS_MAX_BYTES = 1 << 28 };

/* A point is a Vec3: east, north and up, which is NaN where no third number is given. */

/* Appends the value of a flag: "EAST,NORTH" or "EAST,NORTH,UP". */
void points_add_flag(List *points, const char *flag, const char *text);

/* Appends a table's rows. Commas, semicolons, tabs or spaces separate its columns, and with
 * semicolons or tabs a comma is a decimal mark. A first row of words may name the columns. */
void points_add_file(List *points, const char *path);

#endif
