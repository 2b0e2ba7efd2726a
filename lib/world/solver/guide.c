/* A guide on each level, and the ground's first surface and last. */
#include "world/solver/guide.h"

#include "base/parallel.h"
#include "world/solver/surface.h"

#define STEP_FACTOR 1.5F /* far from kept ground; it has no limit beside that */

enum { LEAST_FIRST_DEPTH = 2 }; /* where fans are found, and the fit has time to settle */

static Status allocate(Level *level) {
    level->guide = POOL_ARRAY(&level->pool, GuideCell, level->lattice.size);
    level->guide_m = level_field(level);
    return pool_status(&level->pool);
}

Status guide_load(Level *level) {
    const SolveData *data = level->problem->data;
    const Landmass *box = level->mass;
    TRY(allocate(level));
    PARALLEL_FOR(y, 0, box->height, level->lattice.size)
        for (int64_t x = 0; x < box->width; x++) {
            const int64_t map = frame_cell(data->frame, box->column + x, box->row + y),
                          cell = lattice_at(&level->lattice, x, y);
            level->guide[cell] = data->guide[map];
            level->guide_m[cell] = data->guide_m[map];
        }
    return OK;
}

/* An outlet is as low as any of it. Other cells lie half way from that to their mean, which keeps
 * valleys open and is about as low as a solve on such cells comes out. */
static void merge_four(const Level *fine, const int64_t four[4], Level *coarse, int64_t cell) {
    int loose = 0, yield = 0, depth = 0, role = GUIDE_AIMS;
    float sum_m = 0, least_m = INFINITY;
    for (int i = 0; i < 4; i++) {
        const GuideCell part = fine->guide[four[i]];
        loose += part.loose;
        yield += part.yield;
        role = part.role < role ? part.role : role;
        depth = part.depth > depth ? part.depth : depth;
        sum_m += fine->guide_m[four[i]];
        least_m = min_f(least_m, fine->guide_m[four[i]]);
    }
    coarse->guide[cell] = (GuideCell){(uint8_t)((loose + 3) / 4), (uint8_t)(yield / 4),
                                      (uint8_t)depth, (uint8_t)role};
    coarse->guide_m[cell] =
        coarse->lattice.kind[cell] & CELL_FREE ? (sum_m / 4 + least_m) / 2 : least_m;
}

Status guide_coarsen(const Level *fine, Level *coarse) {
    const Lattice *from = &fine->lattice, *to = &coarse->lattice;
    TRY(allocate(coarse));
    PARALLEL_FOR(y, 0, to->height, to->size) {
        const Span rows = level_covered(y, to->height, from->height);
        for (int64_t x = 0; x < to->width; x++) {
            const Span columns = level_covered(x, to->width, from->width);
            const int64_t four[4] = {lattice_at(from, columns.first, rows.first),
                                     lattice_at(from, columns.end, rows.first),
                                     lattice_at(from, columns.first, rows.end),
                                     lattice_at(from, columns.end, rows.end)};
            merge_four(fine, four, coarse, lattice_at(to, x, y));
        }
    }
    return OK;
}

int guide_first_depth(const Level *finest) {
    int depth = LEAST_FIRST_DEPTH;
    for (int64_t cell = 0; cell < finest->lattice.size; cell++)
        if (finest->lattice.kind[cell] & CELL_FREE && finest->guide[cell].depth > depth)
            depth = finest->guide[cell].depth;
    return depth;
}

static float kept_share(const Level *level, int64_t cell) {
    return 1 - (float)level->guide[cell].loose / GUIDE_FULL;
}

/* Where two surfaces are mixed their crests show twice, so this is left to the ground nearest that
 * which is kept. */
static float blended(const Level *level, int64_t cell) {
    const float kept = kept_share(level, cell);
    return kept == 0 ? level->height[cell]
                     : lerp_f(level->guide_m[cell], level->height[cell], 1 - kept * kept * kept);
}

Status guide_start(Level *level, Refit *refit) {
    const Lattice *lattice = &level->lattice;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++) {
            const int64_t cell = row.first;
            const bool starts =
                level->depth >= level->guide[cell].depth || !(lattice->kind[cell] & CELL_FREE);
            level->height[cell] =
                starts ? level->guide_m[cell]
                       : lerp_f(level->height[cell], level->guide_m[cell], kept_share(level, cell));
        }
    return refit_begin(level, refit);
}

void guide_pin_outlets(Level *level) {
    const Lattice *lattice = &level->lattice;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++)
            if (level->guide[row.first].role == GUIDE_OUTLET)
                level->height[row.first] = level->guide_m[row.first];
}

void guide_blend(Level *level) {
    const Lattice *lattice = &level->lattice;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++)
            if (lattice->kind[row.first] & CELL_FREE)
                level->height[row.first] = blended(level, row.first);
}

void guide_return(Level *level) {
    const Lattice *lattice = &level->lattice;
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (Span row = lattice_row(lattice, y); row.first < row.end; row.first++) {
            const GuideCell guide = level->guide[row.first];
            if (guide.role != GUIDE_STARTS && guide.depth == level->depth)
                level->height[row.first] = level->guide_m[row.first];
        }
}

Status guide_update_slopes(Level *level, float weight, float bank_share) {
    const int64_t bytes = level->lattice.size * (int64_t)sizeof(float);
    if (!level->law_slopes)
        level->law_slopes = level_field(level);
    TRY(pool_status(&level->pool));
    memory_copy(level->work, level->law_slopes, bytes);
    surface_update_slopes(level, weight, bank_share);
    memory_copy(level->law_slopes, level->work, bytes);
    return OK;
}

/* Each step up is drawn some way toward the guide. That keeps the ground near it, and leaves the
 * shapes that take only a few steps to the law. No step changes by more than some factor, so
 * a river's bed stays smooth. */
static float drawn_to_guide(const Level *level, int64_t cell, float foot_m) {
    const float pull = kept_share(level, cell) * kept_share(level, cell);
    const float own_m = level->height[cell], factor = STEP_FACTOR / ((1 - pull) * (1 - pull));
    return clamp_f(lerp_f(own_m, level->guide_m[cell], pull), lerp_f(foot_m, own_m, 1 / factor),
                   lerp_f(foot_m, own_m, factor));
}

/* A kept cell rises only to drain a flat, such as its lake. Each is left with a slope that keeps it
 * from being lowered again. */
static void climb_guided(void *context, const int64_t *cells, int count) {
    const Level *level = context;
    surface_climber(level)(context, cells, count);
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        if (level->guide[cell].loose == GUIDE_FULL)
            continue;
        const float foot_m = level->height[level_lowest_receiver(level, cell)];
        const float own_m = level->height[cell];
        const float height_m = max_f(
            level_is_held(level, cell) ? level->guide_m[cell] : drawn_to_guide(level, cell, foot_m),
            just_above(foot_m));
        level->height[cell] = height_m;
        level->work[cell] += max_f(height_m - own_m, 0) / level->law.cell_m;
    }
}

void guide_integrate(Level *level) {
    level_climb(level, climb_guided, level);
}

void guide_report_flooding(const Level *level) {
    const Landmass *mass = level->mass;
    Flooding worst = {0};
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        for (RunStart at = level_place(level, run), end = {.cell = at.cell + run->length};
             at.cell < end.cell; at.cell++, at.map++) {
            const float depth_m = level->height[at.cell] - level->guide_m[at.cell];
            if (level_is_held(level, at.cell) && depth_m > worst.depth_m)
                worst = (Flooding){depth_m, at.map};
        }
    Flooding *all = level->problem->flooding;
#pragma omp critical(flooding)
    if (worst.depth_m > all->depth_m || (worst.depth_m == all->depth_m && worst.cell < all->cell))
        *all = worst;
}
