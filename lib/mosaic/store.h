/* Inside a mosaic: which file holds each cell, and the few files that are open. */
#ifndef GRABEN_MOSAIC_STORE_H
#define GRABEN_MOSAIC_STORE_H

#include <pthread.h>

#include "mosaic/mosaic.h"

typedef struct {
    const char *path;
    int64_t column, row, width, height;
} MosaicTile;

typedef struct {
    Grid *grid; /* NULL for a free slot */
    int64_t tile, last_use;
    uint8_t *verified[GRID_MAX_LAYERS]; /* for each block of each layer */
    Pool pool;
} OpenTile;

struct Mosaic {
    Frame frame;
    Grid model;      /* the first tile, which describes the layers */
    List tiles;      /* of MosaicTile */
    List cuts[2];    /* of int64_t: every column, and every row, at which a tile starts or ends */
    int32_t *owners; /* for each rectangle between cuts: its tile plus 1, or 0 */
    OpenTile open[MOSAIC_OPEN_TILES];
    int64_t uses;
    pthread_mutex_t lock; /* over `open`, `uses` and `checked` */
    Grid checked;         /* the one layer that is being verified */
    Mosaic *fallback;
    Status omission;
    Pool pool;
};

typedef enum { READ_NUMBER, READ_LABEL, READ_COLOR, READ_MIX } ReadKind;

typedef union {
    float number;
    uint8_t bytes[sizeof(Mix)];
    Mix mix;
} Datum;

/* Some columns and some rows of the mosaic's window, and a datum for each place where they cross.
 */
typedef struct {
    const int64_t *columns, *rows;
    int64_t width, height, stride;
    Datum *data;
} Crossings;

/* The tile that holds a cell, or -1. */
int64_t store_owner(const Mosaic *mosaic, int64_t column, int64_t row);

/* How many of `count` columns (axis 0) or rows (axis 1) lie between the same cuts as the first. */
int64_t store_run(const Mosaic *mosaic, int axis, const int64_t *places, int64_t count);

/* Reads crossings that all lie in one tile. */
Status store_read(Mosaic *mosaic, int64_t tile, const char *layer, ReadKind kind, Crossings at);

/* A rectangle of the mosaic's window, and where its floats or mixes go. */
typedef struct {
    int64_t column, row, width, height, stride;
    void *out;
} Block;

/* Copies a block of numbers or mixes, and sets `copied`, if one tile holds it all. */
Status store_copy(Mosaic *mosaic, const char *layer, ReadKind kind, Block block, bool *copied);

/* With the lock held: opens a tile, and gives a layer of it whose rows are verified. `row` is the
 * mosaic's. The grid lasts while the lock is held. */
Status store_layer(Mosaic *mosaic, int64_t tile, const char *name, ReadKind kind, int64_t row,
                   int64_t rows, const Frame **frame, const Layer **layer);

/* Maps a file into a zeroed grid, which the caller frees even on failure. */
Status store_map(const char *path, Grid *grid);

void store_close(OpenTile *open);

/* Makes `cuts` and `owners` from `tiles`. */
Status store_index(Mosaic *mosaic);

/* Names the grid in the cause of a failure to read it. */
Status store_blame(const char *path, Status status);

#endif
