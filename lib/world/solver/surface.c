#include "world/solver/surface.h"

#include "base/parallel.h"
#include "world/solver/layered.h"

#define UNSILTED_CELLS 60.0F /* the flow at which smoothing raises a hollow half as much */

#define ROUNDS_PER_AREA 0.7F /* of smoothing, in a chart; tuned on the curvature of an island */
#define MOST_ROUNDS 32.0F

SIMD_KERNEL(relax_slopes, (const Level *level, const WearPiece *piece, void *context),
            (level, piece, context)) {
    const float weight = *(const float *)context, *uplift = piece->rate;
    float *slope = level->work + piece->cell;
    const int64_t count = piece->count;
    float wanted[PIECE];
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        wanted[i] = law_slope(wear_at(piece, i), uplift[i]);
    if (level->beds.scarp)
        layered_raise_scarps(level, piece, wanted);
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float kept = (1 - weight) * (1 - piece->bank[i]);
        slope[i] = kept * slope[i] + (1 - kept) * wanted[i];
    }
    for (int64_t i = 0; level->grade && i < count; i++)
        slope[i] += (1 - (1 - weight) * (1 - piece->bank[i])) * level->grade[piece->cell + i];
}

void surface_update_slopes(Level *level, float weight, float bank_share) {
    level_each_wear(level, bank_share, relax_slopes, &weight);
}

static void climb_single(void *context, const int64_t *cells, int count) {
    const Level *level = context;
    for (int i = 0; i < count; i++) {
        float length;
        const float base = level->height[sole_receiver(&level->network, cells[i], &length)];
        level->height[cells[i]] =
            max_f(base + level_rise(level, cells[i], base, length), just_above(base));
    }
}

/* Turns the rises into heights, unless none of the cells is layered. */
SIMD_INLINE bool climb_beds(const LevelBeds *beds, const Surroundings *around, const int64_t *cells,
                            int count, float *values) {
    float top_m[BATCH], thickness_m[BATCH], contrast[BATCH];
    bool any = false;
    for (int i = 0; i < around->lanes; i++)
        any |= (contrast[i] = beds->contrast[cells[i < count ? i : 0]]) > 0;
    if (!any)
        return false;
    for (int i = 0; i < around->lanes; i++) {
        top_m[i] = beds->top_m[cells[i < count ? i : 0]];
        thickness_m[i] = beds->thickness_m[cells[i < count ? i : 0]];
    }
    SIMD_LOOP
    for (int i = 0; i < around->lanes; i++) {
        float z[NEIGHBOURS];
        load_receivers(around, i, z);
        values[i] = max_f(layered_height(z, values[i], top_m[i], thickness_m[i], contrast[i]),
                          just_above(lowest_of(z)));
    }
    return true;
}

SIMD_KERNEL(climb_facets, (void *context, const int64_t *cells, int count),
            (context, cells, count)) {
    const Level *level = context;
    Surroundings around;
    float values[BATCH] = {0}, risen[BATCH];
    gather_surroundings(&level->network, level->height, cells, count, &around);
    for (int i = 0; i < count; i++)
        values[i] = level->work[cells[i]] * level->law.cell_m;
    if (level->plateau) {
        const Law law = level->law;
        for (int i = 0; i < around.lanes; i++)
            risen[i] = level->plateau[cells[i < count ? i : 0]];
        SIMD_LOOP
        for (int i = 0; i < around.lanes; i++) {
            float z[NEIGHBOURS];
            load_receivers(&around, i, z);
            values[i] *= young_share(law, risen[i], lowest_of(z), values[i]);
        }
    }
    if (!level->beds.contrast || !climb_beds(&level->beds, &around, cells, count, values)) {
        SIMD_LOOP
        for (int i = 0; i < around.lanes; i++) {
            float z[NEIGHBOURS];
            load_receivers(&around, i, z);
            values[i] = max_f(eikonal_height(z, values[i]), just_above(lowest_of(z)));
        }
    }
    for (int i = 0; i < count; i++)
        level->height[cells[i]] = values[i];
}

Climber *surface_climber(const Level *level) {
    return level->split.exponent == 0 ? climb_single : climb_facets;
}

void surface_integrate(Level *level) {
    level_climb(level, surface_climber(level), level);
}

/* Nine-point diffusion. It lowers crests freely, but fades where it would silt up a channel. */
SIMD_KERNEL(smooth_row,
            (const Level *level, float strength, Span cells, const float *from, float *to),
            (level, strength, cells, from, to)) {
    const uint64_t *flow = level->network.flow;
    const uint8_t *kind = level->lattice.kind;
    const int64_t stride = level->lattice.stride;
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++) {
        float z[NEIGHBOURS], pull = 0;
        load_neighbours(from + i, stride, z);
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            pull += z[k] < WALL_HEIGHT ? (z[k] - from[i]) * (k & 1 ? 0.05F : 0.2F) : 0;
        const float fade = UNSILTED_CELLS / (UNSILTED_CELLS + flow_cells(flow[i]));
        to[i] = from[i] + (float)(kind[i] & CELL_FREE) * strength * min_f(pull, pull * fade);
    }
    /* The cliffs of layered ground are one cell wide, and would not survive. */
    const float *contrast = level->beds.contrast;
    for (int64_t i = cells.first; contrast && i < cells.end; i++)
        to[i] += contrast[i] * (from[i] - to[i]);
}

/* A chart's small cells get more rounds, which leaves it as rough in one part as in another. */
SIMD_INLINE float rounds_for(float scale) {
    return min_f(lerp_f(1, 1 / max_f(scale * scale, 1e-6F), ROUNDS_PER_AREA), MOST_ROUNDS);
}

SIMD_KERNEL(weigh_round,
            (const float *scale, float round, Span cells, const float *from, float *to),
            (scale, round, cells, from, to)) {
    SIMD_LOOP
    for (int64_t i = cells.first; i < cells.end; i++)
        to[i] = lerp_f(from[i], to[i], clamp_f(rounds_for(scale[i]) - round, 0, 1));
}

static int count_rounds(const Level *level) {
    const Lattice *lattice = &level->lattice;
    float least = 1;
    for (int64_t y = 0; level->scale && y < lattice->height; y++) {
        const Span row = lattice_row(lattice, y); /* the scale is least at one of its ends */
        if (row.first < row.end)
            least = min_f(least, min_f(level->scale[row.first], level->scale[row.end - 1]));
    }
    return (int)(0.9F + rounds_for(least));
}

void surface_smooth(Level *level, float strength) {
    const Lattice *lattice = &level->lattice;
    float *const heights[2] = {level->height, level->work};
    lattice_set_margin(lattice, level->work, level->margin);
    for (int step = 0, steps = 2 * count_rounds(level); step < steps; step++) {
        float *from = heights[step % 2], *to = heights[1 - step % 2];
        lattice_mirror(lattice, from, sizeof(float));
        PARALLEL_FOR(y, 0, lattice->height, lattice->size) {
            smooth_row(level, strength, lattice_row(lattice, y), from, to);
            if (level->scale)
                weigh_round(level->scale, (float)(step >> 1), lattice_row(lattice, y), from, to);
        }
    }
    level_keep_drained(level);
}
