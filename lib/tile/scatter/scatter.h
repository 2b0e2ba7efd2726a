/* Things on the ground, from rules. What stands in a window depends only on the ground within
 * SCATTER_REACH_M of it and on the site's own reach, so tiles agree exactly. */
#ifndef GRABEN_TILE_SCATTER_SCATTER_H
#define GRABEN_TILE_SCATTER_SCATTER_H

#include "mosaic/scatter/instances.h"
#include "tile/materials/cover.h"

/* A chunk's budget is shared out among its plots, since a tile may hold only part of a chunk. */
enum { SCATTER_CHUNK_M = 256, SCATTER_PLOT_M = 16, SCATTER_MAX_BLOCKS_M = 4 };
enum { SCATTER_REACH_M = SCATTER_PLOT_M + 3 * SCATTER_MAX_BLOCKS_M };

typedef struct {
    InstanceKind kind;
    double spacing_m; /* kinds that have the same one compete for the same spots */
    double scale[2];  /* least and greatest */
} Species;

/* Placed by the author: no rule, seed or budget moves it. */
typedef struct {
    Instance instance;
    double clear_m; /* nothing is scattered this near */
} Landmark;

typedef struct {
    const Species *species;
    int species_count;
    const CoverRule *rules; /* each gives the chance that a spot has its species */
    int rule_count;
    const Landmark *landmarks;
    int64_t landmark_count;
    int64_t budget;      /* for each chunk */
    const uint8_t *core; /* or NULL: only what stands where it is not 0 is kept */
} Scatter;

/* Counts within the core. */
typedef struct {
    int64_t *admitted; /* the caller's, for each rule: the spots that it gave any chance */
    int64_t over_budget, wet_landmarks;
    double wet_east_m, wet_north_m; /* of one of those landmarks */
} ScatterTally;

/* Prepares the site, and fills zeroed `instances`. */
Status scatter_place(Site *site, const Scatter *scatter, Instances *instances, ScatterTally *tally);

/* The lowest ground at its centre and on a square round its foot, so that no side is in the air. */
float scatter_foot_m(const Frame *frame, const float *height_m, const Instance *at,
                     double radius_m);

/* The number of a place's plot. Plots sort by chunk, south to north and then west to east. */
int64_t scatter_plot(double east_m, double north_m);

/* A spot that a rule has given a species, inside scatter_place. */
typedef struct {
    Instance instance;
    int64_t plot;
    uint32_t luck;
    float spacing_m, blocks_m;
    bool in_core, crowded;
} Seedling;

/* Drops those that a larger one crowds, then those over the budget, then those outside the core.
 * The rest go to `items`, chunk by chunk. */
Status scatter_thin(const Frame *frame, const Scatter *scatter, List *seedlings, List *items,
                    ScatterTally *tally);

#endif
