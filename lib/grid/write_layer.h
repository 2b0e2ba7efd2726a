/* A layer's bytes into a file, on several threads. */
#ifndef GRABEN_GRID_WRITE_LAYER_H
#define GRABEN_GRID_WRITE_LAYER_H

#include "grid/grid.h"

typedef struct {
    FILE *file;
    bool will_sync;
    bool has_holes; /* the file grows as it is written, so zeros can be skipped */
    int64_t bytes;  /* roughly, in all */
} Sink;

Status write_bytes(FILE *file, const void *bytes, int64_t count);

/* Writes a layer from block `first` on. If it has no checksums yet, they go in `table`. */
Status write_layer(const Sink *to, const Frame *frame, const Layer *layer, int64_t first,
                   uint32_t *table);

#endif
