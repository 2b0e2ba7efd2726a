/* Seeded plates, and what their boundaries do. graben-plates(1) gives the model. */
#ifndef GRABEN_WORLD_GEOLOGY_PLATES_H
#define GRABEN_WORLD_GEOLOGY_PLATES_H

#include <math.h>

#include "base/vector.h"
#include "grid/frame.h"

enum { PLATES_MAX = 64 };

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

/* Places are in world widths: from the north-west corner of a map, where z is 0, or from the centre
 * of a globe. */
typedef struct {
    float x, y, z;
    float head_start;  /* taken off its distances, so that it is larger and its edges are arcs */
    float east, south; /* its velocity; on a globe, at its seed */
    Vec3 spin;         /* on a globe: toward its Euler pole, and as long as its fastest speed */
    bool is_continent;
} Plate;

typedef struct {
    Plate plates[PLATES_MAX];
    int count;
    float spacing; /* between plates, in world widths */
    double belt_km;
    uint32_t strength_seed, ridge_seed;
    Frame lattice;   /* over the whole world; each array is one of its layers */
    float *bends[3]; /* what is added to a place before its plate is looked for; a map has two */
    uint8_t *plate;
    float *belt, *arc,
        *rift; /* about 1 along a head-on boundary of that kind, and 0 far from one */
} Tectonics;

static inline float tectonics_belt_cells(const Tectonics *t, const Frame *frame) {
    return (float)fmin(1000 * t->belt_km / frame->cell_m, (double)frame_cells(frame));
}

Status tectonics_make(const PlateOptions *options, const Frame *lattice, Pool *pool,
                      Tectonics *made);

/* Each cell's plate, in any window of the world. */
Status tectonics_outline(const Tectonics *tectonics, const Frame *frame, uint8_t *plate);

/* The uplift, multiplied by up to `gain` in belts and arcs and divided by up to that in rifts.
 * `belt_mm_yr` is then added to the belts and arcs, where there is uplift. */
typedef struct {
    double gain, belt_mm_yr;
} Modulation;
Status tectonics_modulate(const Tectonics *tectonics, Modulation modulation, const Frame *frame,
                          const float *uplift_mm_yr, float *result);

/* What the depth of any sea there is multiplied by. Its mean over the whole world is 1. */
Status tectonics_seabed(const Tectonics *tectonics, const Frame *frame, float *seabed);

#endif
