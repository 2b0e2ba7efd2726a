#include "world/solver/rock.h"

#include "base/hash.h"
#include "base/parallel.h"

/* Each octave is four times as long as the last. The short ones bend gullies; the long ones mix
 * smooth terrain with rough. */
#define ROCK_WAVELENGTH_CELLS 4
static const float OCTAVE_AMPLITUDES[] = {1, 1, 0.65F, 0.5F};

/* Tuned so that a steep range has the spread of slopes that a real one does. */
#define WEAKNESS_PER_ROUGHNESS 2.3F

static uint32_t seed_for(const Level *level, NoiseUse use, int octave) {
    return hash_stream((uint64_t)level->problem->options->seed, use * 64U + (uint32_t)octave);
}

Noise level_noise(const Level *level, NoiseUse use, int octave, double wavelength_cells) {
    return noise_make(level->problem->data->frame, ldexp(wavelength_cells, octave),
                      seed_for(level, use, octave));
}

void level_add_noise(const Level *level, const Noise *noise, int64_t x, int64_t y, int64_t count,
                     float amplitude, float *values) {
    noise_add_row(noise, (double)level->column + ((double)x + 0.5) * level->scale_x,
                  (double)level->row + ((double)y + 0.5) * level->scale_y, level->scale_x, count,
                  amplitude, values);
}

SIMD_KERNEL(random_row,
            (uint32_t seed, uint32_t column, int32_t row, uint32_t step, uint32_t period,
             uint32_t count, float *values),
            (seed, column, row, step, period, count, values)) {
    SIMD_LOOP
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t x = column + i * step;
        values[i] = hash_unit(hash_at(seed, (int32_t)(x >= period ? x - period : x), row));
    }
}

void level_random(const Level *level, int64_t x, int64_t y, int64_t count, float *values) {
    const int64_t period = level->problem->data->frame->world_width,
                  step = (int64_t)1 << level->depth;
    random_row(seed_for(level, NOISE_BUMPS, level->depth),
               (uint32_t)wrap_i64(level->column + x * step, period),
               (int32_t)(level->row + y * step), (uint32_t)step, (uint32_t)period, (uint32_t)count,
               values);
}

void level_start_from_noise(Level *level, float relief_m) {
    const Lattice *lattice = &level->lattice;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size) {
        const Span row = lattice_row(lattice, y);
        level_random(level, lattice->spans[y].first, y, row.end - row.first,
                     level->height + row.first);
        for (int64_t cell = row.first; cell < row.end; cell++)
            level->height[cell] *= lattice->kind[cell] & CELL_FREE ? relief_m : 0;
    }
}

/* Rock that wears faster also stands less steeply. */
SIMD_KERNEL(apply_rock,
            (const float *rock, float roughness, int64_t count, float *k, uint8_t *weakness),
            (rock, roughness, count, k, weakness)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float factor = fast_exp2(1.44269504F * roughness * rock[i]);
        const float weak = WEAKNESS_PER_ROUGHNESS * roughness * factor * factor;
        k[i] *= factor;
        weakness[i] = (uint8_t)(int32_t)min_f(weak / WEAKNESS_UNIT, UINT8_MAX);
    }
}

/* A copy of the level that is placed over the `frame` whose rock it takes. */
static Level rock_view(const Level *level, Frame *frame) {
    const SolveData *data = level->problem->data;
    Level view = *level;
    *frame = *data->frame;
    if (level->depth == 0 && data->rock_frame) {
        view.scale_x = (double)data->rock_frame->width / (double)frame->world_width;
        view.scale_y = (double)data->rock_frame->height / (double)frame->world_height;
        *frame = *data->rock_frame;
        view.column = frame_wrap_column(frame, frame->column +
                                                   (int64_t)(view.scale_x * (double)level->column));
        view.row = frame->row + (int64_t)(view.scale_y * (double)level->row);
    }
    return view;
}

void level_roughen(Level *level) {
    enum { OCTAVES = COUNT_OF(OCTAVE_AMPLITUDES) };
    const Lattice *lattice = &level->lattice;
    const SolveOptions *options = level->problem->options;
    if (options->plain || options->roughness == 0)
        return;
    Frame frame;
    const Level view = rock_view(level, &frame);
    Noise octaves[OCTAVES];
    for (int i = 0; i < OCTAVES; i++) {
        const int octave = level->depth + 2 * i;
        octaves[i] = noise_make(&frame, ldexp(ROCK_WAVELENGTH_CELLS, octave),
                                seed_for(level, NOISE_ROCK, octave));
    }
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x += PIECE) {
            const int64_t count = min_i64(PIECE, lattice->spans[y].end - x),
                          at = lattice_at(lattice, x, y);
            float rock[PIECE] = {0};
            for (int i = 0; i < OCTAVES; i++)
                level_add_noise(&view, &octaves[i], x, y, count, OCTAVE_AMPLITUDES[i], rock);
            apply_rock(rock, (float)options->roughness, count, level->k + at, level->weakness + at);
        }
}
