/* What lies at a point, as a row of CSV or an object of JSON. graben-sample(1) lists the fields. */
#ifndef GRABEN_MOSAIC_TABLE_H
#define GRABEN_MOSAIC_TABLE_H

#include "mosaic/mosaic.h"

typedef struct {
    Mosaic *ground;
    const char *const *layers; /* further ones to give */
    int64_t layer_count;
    bool json;
} SampleTable;

/* The line before the rows. Fails on a layer that the ground lacks. */
Status table_add_header(const SampleTable *table, Text *text);

/* Without a line's end. */
Status table_add_row(const SampleTable *table, double east_m, double north_m, Text *text);

#endif
