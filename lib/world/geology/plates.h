/* Seeded plates, and what their boundaries do. graben-plates(1) gives the model. */
#ifndef GRABEN_WORLD_GEOLOGY_PLATES_H
#define GRABEN_WORLD_GEOLOGY_PLATES_H

#include <math.h>

#include "grid/frame.h"

enum { PLATES_MAX = 64, PLATES_PIECE = 1024 };

typedef struct {
    int64_t count; /* below 2 is unset */
    double continental_share;
    double belt_km; /* the width of a range between two continents */
    int64_t seed;
} PlateOptions;

#define PLATE_DEFAULTS                                                                             \
    { .continental_share = 0.4, .belt_km = NAN, .seed = 1 }

/* Gives what is unset a value that suits the world's size. */
void plates_settle(PlateOptions *options, const Frame *frame);

/* Places are in world widths from the north-west corner. */
typedef struct {
    float x, y;
    float head_start;  /* taken off its distances, so that it is larger and its edges are arcs */
    float east, south; /* its velocity */
    bool is_continent;
} Plate;

typedef struct {
    Plate plates[PLATES_MAX];
    int count;
    Frame lattice;          /* over the whole world; each array is one of its layers */
    float *bend_x, *bend_y; /* what is added to a place before its plate is looked for */
    uint8_t *plate;
    float *belt, *arc,
        *rift; /* about 1 along a head-on boundary of that kind, and 0 far from one */
} Tectonics;

Status tectonics_make(const PlateOptions *options, const Frame *lattice, Pool *pool,
                      Tectonics *made);

/* The plates of at most PLATES_PIECE cells, each `step` wide, eastward from column `x` at `y`. */
void tectonics_plates(const Tectonics *tectonics, double x, double y, double step, int64_t count,
                      const float *bend_x, const float *bend_y, uint8_t *result);

/* Each cell's plate, and its uplift multiplied by up to `gain` in belts and arcs and divided by up
 * to that in rifts. `belt_mm_yr` is then added to the belts and arcs, where there is uplift. */
typedef struct {
    double gain, belt_mm_yr;
} Modulation;
Status tectonics_modulate(const Tectonics *tectonics, Modulation modulation, const Frame *frame,
                          const float *uplift_mm_yr, uint8_t *plate, float *result);

#endif
