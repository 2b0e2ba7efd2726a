/* A level's first surface. Only its drainage matters: the heights are rebuilt from that. */
#include "world/solver/surface.h"

#include "base/parallel.h"
#include "world/solver/rock.h"

/* Each level bends the valleys at this wavelength, so rivers come to wind at every scale. */
#define WANDER_WAVELENGTH_CELLS 10
/* Bumps, as a share of the local relief, seed the valleys that only this level can resolve. */
#define BUMP_SHARE 0.3F
/* Ground with no relief, such as a shore that the coarser level lacked, gets bumps this high. */
#define LEAST_BUMP_M 1e-9F

typedef struct {
    float east[PIECE], south[PIECE]; /* how far each cell's sample is moved, then its fractions */
    float corner[4][PIECE];          /* north-west, north-east, south-west, south-east */
    float random[PIECE];
} Samples;

static void gather_corners(const Level *level, const Level *coarse, int64_t x, int64_t y,
                           int64_t count, Samples *s) {
    const Lattice *from = &coarse->lattice;
    const double ratio_x = level->scale_x / coarse->scale_x,
                 ratio_y = level->scale_y / coarse->scale_y;
    const double start_x = ((double)x + 0.5) * ratio_x - 0.5,
                 start_y = ((double)y + 0.5) * ratio_y - 0.5;
    const int64_t column = (int64_t)start_x, row = (int64_t)start_y;
    const float east = (float)(start_x - (double)column), south = (float)(start_y - (double)row);
    int32_t lefts[PIECE], tops[PIECE];
    for (int32_t i = 0; i < count; i++) {
        const float across = east + ((float)i + s->east[i]) * (float)ratio_x;
        const float down = south + s->south[i] * (float)ratio_y;
        lefts[i] = floor_i32(across);
        tops[i] = floor_i32(down);
        s->east[i] = across - (float)lefts[i];
        s->south[i] = down - (float)tops[i];
    }
    for (int64_t i = 0; i < count; i++) {
        const int64_t left = column + lefts[i], top = row + tops[i];
        const bool is_inside =
            left >= 0 && left < from->width - 1 && top >= 0 && top < from->height - 1;
        UNROLLED
        for (int c = 0; c < 4; c++)
            s->corner[c][i] =
                coarse->height[is_inside
                                   ? lattice_at(from, left + c % 2, top + c / 2)
                                   : lattice_at(from,
                                                extend_i64(left + c % 2, from->width, from->wrap),
                                                clamp_i64(top + c / 2, 0, from->height - 1))];
    }
}

/* Two triangles that meet along the lower diagonal leave a diagonal valley undammed. */
SIMD_KERNEL(interpolate, (const Samples *s, const uint8_t *kind, int64_t count, float *height),
            (s, kind, count, height)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float a = s->corner[0][i], b = s->corner[1][i], c = s->corner[2][i],
                    d = s->corner[3][i];
        const float east = s->east[i], south = s->south[i], twist = a + d - b - c;
        const float fold = min_f(twist * min_f(east, south), twist * max_f(east + south - 1, 0));
        const float relief = max_f(max_f(a, b), max_f(c, d)) - min_f(min_f(a, b), min_f(c, d));
        const float z = a + (b - a) * east + (c - a) * south + fold +
                        s->random[i] * max_f(BUMP_SHARE * relief, LEAST_BUMP_M);
        height[i] = kind[i] & CELL_FREE ? z : 0;
    }
}

void surface_refine(Level *level, const Level *coarse) {
    const Lattice *lattice = &level->lattice;
    const Noise east = level_noise(level, NOISE_EAST, level->depth, WANDER_WAVELENGTH_CELLS);
    const Noise south = level_noise(level, NOISE_SOUTH, level->depth, WANDER_WAVELENGTH_CELLS);
    const float wander = (float)level->problem->options->wander_cells;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x += PIECE) {
            const int64_t count = min_i64(PIECE, lattice->spans[y].end - x),
                          at = lattice_at(lattice, x, y);
            Samples samples;
            memset(samples.east, 0, sizeof samples.east);
            memset(samples.south, 0, sizeof samples.south);
            level_random(level, x, y, count, samples.random);
            level_add_noise(level, &east, x, y, count, wander, samples.east);
            level_add_noise(level, &south, x, y, count, wander, samples.south);
            gather_corners(level, coarse, x, y, count, &samples);
            interpolate(&samples, lattice->kind + at, count, level->height + at);
        }
}
