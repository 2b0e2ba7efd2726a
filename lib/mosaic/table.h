/* What lies at a point, as a row of CSV or an object of JSON. graben-sample(1) lists the fields. */
#ifndef GRABEN_MOSAIC_TABLE_H
#define GRABEN_MOSAIC_TABLE_H

#include "base/vector.h"
#include "mosaic/mosaic.h"

typedef struct {
    Mosaic *ground;
    const char *const *layers; /* further ones to give */
    int64_t layer_count;
    bool json;
    const Mosaic *like; /* the ground that the header was written for, if it is another */
} SampleTable;

/* The line before the rows, without its end. Fails on a layer that the ground lacks. */
Status table_begin_header(const SampleTable *table, Text *text);

/* Without a line's end or a closing brace, so more fields may follow. The row shows the place as
 * `shown_m`. */
Status table_begin_row(const SampleTable *table, Vec2 shown_m, Posts at, Text *text);

/* One value. NaN is null, or nothing. */
void table_add_number(const SampleTable *table, float value, Text *text);
void table_add_label(const SampleTable *table, const Layer *layer, int value, Text *text);

#endif
