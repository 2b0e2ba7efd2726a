#include "world/solver/layered.h"

#include "base/parallel.h"

/* A stream whose basin is this many of beds_unit_cells square has cut half way down to the law's
 * slope. */
#define CANYON_BASIN 7.5F
#define LEAST_CANYON_CELLS 2.0F
#define GULLY_BASIN 1.2F  /* likewise, for the gullies that rib a wall */
#define GULLY_SHARE 0.38F /* of the wall's slope, which they take off */
#define LEAST_LIMIT 0.6F  /* of the usual slope limit: that of talus */
#define CLIFF_LIMIT 5.0F
#define HARDEST_WALL 1.6F /* times the pile's own slope, in rock with no weakness */
#define WALL_WEAKNESS 0.4F
#define WIDEST_UNIT                                                                                \
    2.5F /* in thicknesses: on coarser cells walls are gentler, or tables would dome */
/* On the caprock streams shape the ground again. Their divides are this much steeper than a table.
 */
#define ROLLING 3.0F
#define ROLLING_CELLS 4.0F
#define HIGHEST_TOP_M 1e8F

static Status allocate(Level *level) {
    level->beds.top_m = level_sparse_field(level);
    level->beds.thickness_m = level_sparse_field(level);
    level->beds.contrast = level_sparse_field(level);
    level->beds.scarp = level_sparse_field(level);
    return pool_status(&level->pool);
}

static bool is_sound(const Beds *beds, int64_t i) {
    return beds->contrast[i] == 0 ||
           (beds->contrast[i] > 0 && beds->contrast[i] <= 1 && beds->scarp[i] >= 0 &&
            beds->scarp[i] <= 1 && fabsf(beds->top_m[i]) <= HIGHEST_TOP_M &&
            beds->thickness_m[i] >= BEDS_THINNEST_M && beds->thickness_m[i] <= BEDS_THICKEST_M);
}

/* Lakes and drawn rivers keep the profiles that are planned for them. */
static void load_run(const Level *level, const Run *run) {
    const SolveData *data = level->problem->data;
    const Beds *beds = data->beds;
    const RunStart at = level_place(level, run);
    for (int64_t i = at.map, cell = at.cell; i < at.map + run->length; i++, cell++) {
        if (beds->contrast[i] == 0 || (level->lake && level->lake[cell] > 0) ||
            (level->course && level->course[cell] > 0))
            continue;
        level->beds.top_m[cell] = beds->top_m[i];
        level->beds.thickness_m[cell] = beds->thickness_m[i];
        level->beds.contrast[cell] = beds->contrast[i];
        level->beds.scarp[cell] = beds->scarp[i];
    }
}

Status layered_load(Level *level) {
    const SolveData *data = level->problem->data;
    if (!data->beds || !landmass_uses(data->frame, level->mass, data->beds->contrast))
        return OK;
    TRY(allocate(level));
    PARALLEL_FOR(i, 0, level->mass->run_count, level->mass->cells)
        load_run(level, &level->mass->runs[i]);
    return OK;
}

Status layered_check(const SolveData *data, const Landmass *mass) {
    if (!data->beds || !landmass_uses(data->frame, mass, data->beds->contrast))
        return OK;
    int64_t bad = INT64_MAX;
    PARALLEL_FOR_WITH(r, 0, mass->run_count, mass->cells, reduction(min : bad))
        for (int64_t i = run_start(data->frame, &mass->runs[r]), end = i + mass->runs[r].length;
             i < end; i++)
            bad = i < bad && !is_sound(data->beds, i) ? i : bad;
    if (bad == INT64_MAX)
        return OK;
    return FAIL("the beds at column %lld, row %lld are not as graben strata writes them: "
                "\"bed_contrast\" and \"bed_scarp\" run from 0 to 1, \"bed_thickness\" from %g to "
                "%g, and \"bed_top\" is a height",
                (long long)(bad % data->frame->width), (long long)(bad / data->frame->width),
                BEDS_THINNEST_M, BEDS_THICKEST_M);
}

/* The mean of two piles is neither, so a coarse cell has that of its most layered part. It is
 * tableland only if all of it is, so that no gorge closes. */
static void merge_four(const LevelBeds *fine, const int64_t four[4], const LevelBeds *coarse,
                       int64_t cell) {
    int64_t most = four[0];
    float contrast = 0, scarp = 1;
    for (int k = 0; k < 4; k++) {
        most = fine->contrast[four[k]] > fine->contrast[most] ? four[k] : most;
        contrast += fine->contrast[four[k]];
        scarp = min_f(scarp, fine->scarp[four[k]]);
    }
    if (contrast == 0)
        return;
    coarse->top_m[cell] = fine->top_m[most];
    coarse->thickness_m[cell] = fine->thickness_m[most];
    coarse->contrast[cell] = contrast / 4;
    coarse->scarp[cell] = scarp;
}

Status layered_coarsen(const Level *fine, Level *coarse) {
    const Lattice *from = &fine->lattice, *to = &coarse->lattice;
    if (!fine->beds.contrast)
        return pool_status(&coarse->pool);
    TRY(allocate(coarse));
    PARALLEL_FOR(y, 0, to->height, to->size) {
        const Span rows = level_covered(y, to->height, from->height);
        for (int64_t x = to->spans[y].first; x < to->spans[y].end; x++) {
            const Span columns = level_covered(x, to->width, from->width);
            const int64_t four[4] = {lattice_at(from, columns.first, rows.first),
                                     lattice_at(from, columns.end, rows.first),
                                     lattice_at(from, columns.first, rows.end),
                                     lattice_at(from, columns.end, rows.end)};
            merge_four(&fine->beds, four, &coarse->beds, lattice_at(to, x, y));
        }
    }
    return OK;
}

/* A wall retreats as its soft beds crumble and undermine the hard, at a rate that owes little to
 * runoff. So its slope is the same in a gully as on a spur, and each cliff
 * stands a fixed way behind the one below: round at a valley's head, and pointed between two. */
SIMD_KERNEL(raise_scarps, (const Level *level, const WearPiece *piece, float *slopes),
            (level, piece, slopes)) {
    const float *scarp = level->beds.scarp + piece->cell;
    const float *thickness_m = level->beds.thickness_m + piece->cell;
    const uint64_t *flow = level->network.flow + piece->cell;
    const uint8_t *weakness = level->weakness + piece->cell;
    const float *contrast = level->beds.contrast + piece->cell;
    const float cell_m = level->law.cell_m, finest_m = (float)level->problem->data->frame->cell_m;
    const int64_t count = piece->count, stride = level->lattice.stride;
    const float *height = level->height + piece->cell, *top_m = level->beds.top_m + piece->cell;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float cells = flow_cells(flow[i]),
                    unit =
                        beds_unit_cells(thickness_m[i], contrast[i], finest_m) * finest_m / cell_m,
                    square = unit * unit;
        const float canyon =
            cells / max_f(CANYON_BASIN * CANYON_BASIN * square, LEAST_CANYON_CELLS);
        const float gully = cells / (cells + GULLY_BASIN * GULLY_BASIN * square + 1);
        const float rock = HARDEST_WALL / (1 + WALL_WEAKNESS * WEAKNESS_UNIT * (float)weakness[i]);
        const float drawn = min_f(WIDEST_UNIT * thickness_m[i] / (unit * cell_m), 1);
        const float wall = pile_mean_slope() * drawn * rock * (1 - GULLY_SHARE * gully) /
                           (1 + canyon * canyon * canyon);
        float z[NEIGHBOURS];
        load_neighbours(height + i, stride, z);
        const float rolling = ROLLING / sqrtf(1 + cells / ROLLING_CELLS);
        slopes[i] +=
            scarp[i] * max_f(wall * (lowest_of(z) > top_m[i] ? rolling : 1) - slopes[i], 0);
    }
}

void layered_raise_scarps(const Level *level, const WearPiece *piece, float *slopes) {
    raise_scarps(level, piece, slopes);
}

/* A cell wears as the beds between it and its lowest neighbour do, taken together. */
SIMD_KERNEL(find_strengths,
            (const Level *level, int64_t cell, int64_t count, const float *uplift, float years_left,
             float *strengths),
            (level, cell, count, uplift, years_left, strengths)) {
    const float *height = level->height + cell;
    const float *top_m = level->beds.top_m + cell, *thickness_m = level->beds.thickness_m + cell;
    const float *contrast = level->beds.contrast + cell;
    const int64_t stride = level->lattice.stride;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        float z[NEIGHBOURS];
        load_neighbours(height + i, stride, z);
        const PileAt pile = pile_at(top_m[i] - uplift[i] * years_left, thickness_m[i], height[i]);
        const float drop_m = max_f(height[i] - lowest_of(z), 0.01F * pile.thickness_m);
        const float run_m = pile_reach_m(pile, height[i]) - pile_reach_m(pile, height[i] - drop_m);
        const float slope = clamp_f(drop_m / max_f(run_m, 1e-6F), BENCH_SLOPE, CLIFF_SLOPE);
        strengths[i] = 1 + contrast[i] * (slope * (1 / pile_mean_slope()) - 1);
    }
}

void layered_resist(const Level *level, const WearPiece *piece, const float *uplift,
                    float years_left, float *inverse_critical) {
    const int64_t cell = piece->cell, count = piece->count;
    float strengths[PIECE];
    find_strengths(level, cell, count, uplift + cell, years_left, strengths);
    for (int64_t i = 0; i < count; i++)
        level->work[cell + i] /= strengths[i];
    for (int64_t i = 0; inverse_critical && i < count; i++)
        inverse_critical[cell + i] /= clamp_f(strengths[i], LEAST_LIMIT, CLIFF_LIMIT);
}
