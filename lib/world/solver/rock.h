/* The solver's noise, all of it indexed by world position. */
#ifndef GRABEN_WORLD_SOLVER_ROCK_H
#define GRABEN_WORLD_SOLVER_ROCK_H

#include "field/noise.h"
#include "world/solver/level.h"

typedef enum { NOISE_BUMPS, NOISE_EAST, NOISE_SOUTH, NOISE_ROCK, NOISE_OUTFLOW } NoiseUse;

/* The noise for one use, whose wavelength is `wavelength_cells` doubled `octave` times. */
Noise level_noise(const Level *level, NoiseUse use, int octave, double wavelength_cells);

/* Each works on `count` cells eastward from (x, y) of the level. Random values are in [0, 1). */
void level_add_noise(const Level *level, const Noise *noise, int64_t x, int64_t y, int64_t count,
                     float amplitude, float *values);
void level_random(const Level *level, int64_t x, int64_t y, int64_t count, float *values);

/* Gives the land random heights up to `relief_m`. */
void level_start_from_noise(Level *level, float relief_m);

/* Varies K and the weakness by the options' roughness. */
void level_roughen(Level *level);

#endif
