/* Spurs and gullies that run down the slope: a phasor noise (Tricard and others 2019) whose stripes
 * follow the fall line. Each octave is steered by those before it, so the gullies branch. */
#ifndef GRABEN_TILE_REFINE_GULLY_H
#define GRABEN_TILE_REFINE_GULLY_H

#include "tile/refine/strip.h"

enum { GULLY_MAX_OCTAVES = 12 };

/* One octave's lattice, and where a strip's samples lie on it. */
typedef struct {
    uint32_t seed;
    double per_cell;
    float wavelength_m;
    float fraction[STRIP_WIDTH];
    uint32_t west[STRIP_WIDTH], east[STRIP_WIDTH];
} GullyOctave;

typedef struct {
    GullyOctave octaves[GULLY_MAX_OCTAVES];
    int octave_count;
    int32_t count;
} Gullies;

/* One row of a strip. */
typedef struct {
    float *height_m;
    float *east_slope, *south_slope; /* of the ground so far; each octave adds its own */
    const float *sides;              /* how steep the gullies' sides are to be */
} GullyRow;

void gullies_begin(Gullies *gullies, const Frame *tile, Strip strip, double longest_m,
                   uint32_t seed);
void gullies_add(const Gullies *gullies, int64_t row, const GullyRow *ground);

#endif
