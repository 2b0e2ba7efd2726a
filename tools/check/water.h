/* graben check, for rivers and lakes. */
#ifndef GRABEN_CHECK_WATER_H
#define GRABEN_CHECK_WATER_H

#include "cli/tool.h"

typedef struct {
    const char *grid;
    const char *rivers, *lakes; /* GeoJSON; NULL for no lakes */
    const char *table;          /* or NULL */
    double tolerance_m;         /* NaN for the one that made the grid */
} WaterFiles;

/* Prints a line for each rule, and returns whether they all hold. It dies on unreadable files. */
bool water_check(const Command *command, const WaterFiles *files);

#endif
