/* The volumes of a mosaic's tiles, read by world position. A tile's volume is verified when it is
 * first read, and then stays mapped. Threads may share an Underground, each with its own Probe. */
#ifndef GRABEN_MOSAIC_VOLUME_UNDERGROUND_H
#define GRABEN_MOSAIC_VOLUME_UNDERGROUND_H

#include "grid/columns.h"
#include "mosaic/mosaic.h"

#define SKY INT32_MAX

typedef struct Underground Underground;

/* Gives NULL if the ground has no volume. The mosaic must outlive it. */
Status underground_open(Mosaic *ground, Underground **underground);
void underground_close(Underground *underground);

/* The first failure to read a tile. Such a tile reads as having no volume, so ask at the end. */
Status underground_status(Underground *underground);

Mosaic *underground_mosaic(const Underground *underground);
const Pile *underground_pile(const Underground *underground);

/* A cell of the mosaic's lattice, counted east and north. It may lie past the seam. */
typedef struct {
    int64_t east, north;
} Cell;
Cell underground_cell(const Underground *underground, double east_m, double north_m);

/* Starts as {underground}. */
typedef struct {
    Underground *underground;
    const Pile *pile; /* of the column that was last read */
    ColumnCursor cursors[4];
} Probe;

/* NULL where no tile lies. The column lasts until the probe is next used. */
const Column *probe_column(Probe *probe, Cell cell);

/* The air over a floor. The highest in a column has SKY for its roof. */
typedef struct {
    int32_t floor, roof;
    uint8_t material; /* of the floor */
} Gap;

/* Fills `gaps` from the lowest up, and gives their number: 0 where there is no ground. */
int probe_gaps(Probe *probe, Cell cell, Gap gaps[COLUMN_MAX_SLABS]);

#endif
