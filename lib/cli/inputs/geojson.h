/* GeoJSON files, as pipelines/features.jq flattens them. */
#ifndef GRABEN_CLI_INPUTS_GEOJSON_H
#define GRABEN_CLI_INPUTS_GEOJSON_H

#include "grid/cells.h"

enum { GEOJSON_MAX_BYTES = 1 << 28, GEOJSON_MAX_KEYS = 8 };

typedef struct {
    const char *type; /* in lower case and without "multi", such as "linestring" */
    const char *values[GEOJSON_MAX_KEYS]; /* numbers, lists of them and plain words; else "-" */
    Range parts;
} Feature;

typedef struct {
    List features; /* of Feature */
    List parts;    /* of Range: the points of a line or a ring */
    List points;   /* of Vec3, whose z is NaN where the file gives none */
} Features;

/* Reads a file, with the properties that `keys` names between commas. It dies on the first fault,
 * such as a position far off the map. The result lasts as long as the program. */
const Features *geojson_read(const char *path, const char *keys, const Frame *frame);

#endif
