/* Reads a region's files back, and holds them to the rules of an export. */
#ifndef GRABEN_EXPORT_ENGINES_VERIFY_H
#define GRABEN_EXPORT_ENGINES_VERIFY_H

#include "export/engines/region.h"

typedef enum {
    EXPORT_FILES,
    EXPORT_SIZES,
    EXPORT_PLACES,
    EXPORT_SEAMS,
    EXPORT_WEIGHTS,
    EXPORT_CLIPPING,
    EXPORT_HEIGHTS, /* this and the next need the ground */
    EXPORT_PAINT,
    EXPORT_RULES
} ExportRule;

typedef struct {
    int64_t count;
    int64_t rank; /* of `first`: the lowest is kept, whichever thread finds it */
    Status first;
} ExportFaults;

typedef struct {
    /* As the manifest gives it, with `elevation_m` worked back from the numbers that the engine is
     * told. Its ground may be NULL. Of its limits only the limit is set. */
    Region region;
    Status (*load)(const char *name, Text *file); /* on any thread */
    bool skips_paint;                             /* the ground has other materials */

    ExportFaults faults[EXPORT_RULES];
    double worst_m;  /* the farthest that a height is from the ground's */
    uint32_t *edges; /* those that later tiles share */
    Pool pool;
} Verifier;

void verify_fault(Verifier *verifier, ExportRule rule, int64_t rank, int64_t count, Status first);

/* Tiles must come row by row. It fails only if the check itself cannot go on. */
Status verify_tile(Verifier *verifier, TileIndex place, const Raster *rasters, int count);

#endif
