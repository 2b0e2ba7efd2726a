/* The erosion law, worked out over a level. */
#include "world/solver/level.h"

#include "base/parallel.h"

/* A bank is a cell with less than about BANK_CELLS of flow beside one with more than RIVER_CELLS.
 */
#define BANK_CELLS 10.0F
#define RIVER_CELLS 2000.0F
#define DIAGONAL_BANK 0.3F

/* Where water has this share of creep's strength, routed flow starts to add to the potential's. */
#define ROUTED_CREEP_PECLET 0.1F

#define LENT_CELLS 1.0F /* tuned so that the mean height does not depend on a chart's scale */

SIMD_INLINE void land_flows(const Level *level, int64_t cell, int64_t count, float *flows) {
    const uint64_t *flow = level->network.flow + cell;
    const uint8_t *kind = level->lattice.kind + cell;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float cells = flow_cells(flow[i]);
        flows[i] = kind[i] & CELL_FREE ? cells : 1e-6F;
    }
}

/* A bank feels the part of its neighbours' flow that is well above its own. */
SIMD_INLINE void find_spill(const Level *level, int64_t cell, int64_t count, float share,
                            float *spill) {
    enum { ROW = PIECE + 16 };
    float flows[3 * ROW];
    for (int64_t row = -1; row <= 1; row++)
        land_flows(level, cell + row * level->lattice.stride - 1, count + 2,
                   flows + (row + 1) * ROW);
    const float *flow = flows + ROW + 1;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        float beside = 0;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            beside += max_f(flow[i + neighbour_offset(k, ROW)] - 2 * flow[i], 0) *
                      (k & 1 ? DIAGONAL_BANK : 1);
        spill[i] =
            share * beside * beside / (beside + RIVER_CELLS) * BANK_CELLS / (BANK_CELLS + flow[i]);
    }
}

SIMD_INLINE void find_rates(const Level *level, WearPiece *piece) {
    const float *uplift = piece->rate = level->uplift + piece->cell;
    if (!level->settling)
        return;
    const float *settling = level->settling + piece->cell;
    SIMD_LOOP
    for (int64_t i = 0; i < piece->count; i++)
        piece->total[i] = uplift[i] + settling[i];
    piece->rate = piece->total;
}

/* Smaller cells resolve more hillslopes, and so would stand higher. Each is lent the water that it
 * lacks of a whole cell's, and a larger one gives up what it has to spare. */
SIMD_INLINE void even_out_scale(const Level *level, const WearPiece *piece, float *flow) {
    const float *scale = level->scale + piece->cell, *rain = level->rain + piece->cell;
    SIMD_LOOP
    for (int64_t i = 0; i < piece->count; i++)
        flow[i] = max_f(flow[i] + LENT_CELLS * rain[i] * (1 / (scale[i] * scale[i]) - 1), 1e-6F);
}

SIMD_KERNEL(wear_piece, (const Level *level, float bank_share, WearPiece *piece),
            (level, bank_share, piece)) {
    const Law law = level->law;
    const int64_t count = piece->count;
    const float *k = level->k + piece->cell, *rain = level->rain ? level->rain + piece->cell : NULL;
    const uint8_t *weakness = level->weakness + piece->cell;
    float flow[PIECE], spill[PIECE], length[PIECE];
    land_flows(level, piece->cell, count, flow);
    for (int64_t i = 0; i < count; i++) {
        spill[i] = 0;
        length[i] =
            rain ? flow[i] / max_f(rain[i], 1e-6F) : flow[i]; /* rain does not add to creep */
    }
    if (bank_share > 0)
        find_spill(level, piece->cell, count, bank_share, spill);
    if (level->scale)
        even_out_scale(level, piece, flow);
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        piece->water[i] = law_water(law, k[i], flow[i] + spill[i]);
    find_rates(level, piece);
    if (law.n != 1) {
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++)
            piece->water[i] = law_linear_water(law, piece->water[i], piece->rate[i]);
    }
    if (level->creep_flow) {
        const float *creep_flow = level->creep_flow + piece->cell;
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++) {
            const float water = piece->water[i] * length[i],
                        routed = water / (water + ROUTED_CREEP_PECLET * law.creep);
            length[i] = creep_flow[i] + routed * max_f(length[i] - creep_flow[i], 0);
        }
    }
    for (int64_t i = 0; level->scale && i < count; i++)
        length[i] *= level_area(level, piece->cell + i);
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const Wear wear =
            law_wear(law, piece->water[i], length[i], WEAKNESS_UNIT * (float)weakness[i]);
        piece->bank[i] = spill[i] / (spill[i] + flow[i]);
        piece->hillslope[i] = law_hillslope_share(law, piece->water[i], length[i]);
        piece->efficiency[i] = wear.efficiency;
        piece->inverse_critical[i] = wear.inverse_critical;
    }
    for (int64_t i = 0; level->scale && i < count; i++)
        piece->inverse_critical[i] /= level->scale[piece->cell + i];
    if (level->settling) { /* what creeps is not dropped again */
        const float *uplift = level->uplift + piece->cell;
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++)
            piece->total[i] =
                lerp_f(uplift[i], piece->total[i], piece->water[i] / piece->efficiency[i]);
    }
}

void level_each_wear(const Level *level, float bank_share, WearUser *use, void *context) {
    const Lattice *lattice = &level->lattice;
    lattice_mirror(lattice, level->network.flow, sizeof(uint64_t));
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x += PIECE) {
            WearPiece piece;
            piece.cell = lattice_at(lattice, x, y);
            piece.count = min_i64(PIECE, lattice->spans[y].end - x);
            wear_piece(level, bank_share, &piece);
            use(level, &piece, context);
        }
}

/* Leaves the residuals in `work`. */
SIMD_KERNEL(find_residuals, (const Level *level, const WearPiece *piece, void *context),
            (level, piece, context)) {
    (void)context;
    const float *height = level->height + piece->cell, *rate = piece->rate;
    float *residual = level->work + piece->cell;
    const float cell_m = level->law.cell_m, single = level->split.exponent == 0 ? 1 : 0;
    const int64_t stride = level->lattice.stride, count = piece->count;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        float z[NEIGHBOURS], steepest = 0;
        load_neighbours(height + i, stride, z);
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            steepest = max_f(steepest, (height[i] - z[k]) * neighbour_nearness(k));
        const float fall = single * steepest + (1 - single) * facet_descent(z, height[i]).fall;
        residual[i] =
            fabsf(fall / max_f(law_slope(wear_at(piece, i), rate[i]) * cell_m, 1e-20F) - 1);
    }
}

void level_find_residuals(Level *level) {
    lattice_mirror(&level->lattice, level->height, sizeof(float));
    level_each_wear(level, 0, find_residuals, NULL);
}

static bool obeys_law(const Level *level, int64_t cell) {
    return level->lattice.kind[cell] & CELL_FREE && level->uplift[cell] > 0 &&
           !(level->lake && level->lake[cell] > 0) && !(level->grade && level->grade[cell] > 0) &&
           !(level->beds.contrast && level->beds.contrast[cell] > 0) &&
           !(level->plateau &&
             level->height[cell] >= (1 - level->law.shoulder) * level->plateau[cell]);
}

static void count_rows(const Level *level, int64_t first, int64_t step, int64_t *counts) {
    const Lattice *lattice = &level->lattice;
    for (int64_t y = first; y < lattice->height; y += step)
        for (int64_t cell = lattice_row(lattice, y).first, end = lattice_row(lattice, y).end;
             cell < end; cell++)
            if (obeys_law(level, cell))
                counts[histogram_bin(level->work[cell])]++;
}

Status level_count_residuals(const Level *level) {
    int64_t *counts = level->problem->residuals->counts;
    const int parts = parallel_threads(level->lattice.size / (HISTOGRAM_BINS / 1024));
    if (parts == 1) {
#pragma omp critical(residuals)
        count_rows(level, 0, 1, counts);
        return OK;
    }
    Pool pool = {0};
    Histogram *own = POOL_ARRAY(&pool, Histogram, parts);
    TRY(pool_status(&pool));
    PARALLEL_JOBS(level->lattice.size)
    for (int part = 0; part < parts; part++)
        count_rows(level, part, parts, own[part].counts);
    for (int part = 0; part < parts; part++)
        for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
            counts[bin] += own[part].counts[bin];
    pool_free(&pool);
    return OK;
}
