/* What a grid's history says of the passes that made it. */
#ifndef GRABEN_CLI_INPUTS_HISTORY_H
#define GRABEN_CLI_INPUTS_HISTORY_H

#include "grid/grid.h"

/* The lines (const char *) of one tool's passes, the oldest first; or of all, if `tool` is NULL. */
List history_lines(const Grid *grid, const char *tool);

/* Whether a line has these words, such as "--plain" or "--method transient". */
bool history_says(const char *line, const char *words);

/* The number that a line gives a flag, or `otherwise`. */
double history_number(const char *line, const char *flag, double otherwise);

/* Every value (const char *) that a line gives a flag, without its quotes. */
List history_values(const char *line, const char *flag);

#endif
