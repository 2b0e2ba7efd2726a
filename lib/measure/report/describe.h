/* A grid's frame, layers and history, for people and for programs. */
#ifndef GRABEN_MEASURE_REPORT_DESCRIBE_H
#define GRABEN_MEASURE_REPORT_DESCRIBE_H

#include "base/json_write.h"
#include "grid/grid.h"

void describe_in_words(Text *text, const Grid *grid);
void describe_in_json(Text *text, const Grid *grid);

/* The colours and names of a layer's classes. */
void describe_labels(Json *json, const char *key, const Layer *layer);

#endif
