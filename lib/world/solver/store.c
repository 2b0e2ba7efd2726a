/* From a solved level back to the map. */
#include "world/solver/level.h"

#include "base/parallel.h"
#include "field/regrid.h"

/* Each finer level adds the hillslopes that it can resolve, and so this much mean height. */
#define GAIN_PER_LEVEL 1.065
#define LEAST_DRAFT_HEIGHT_M 0.01F /* for shores, which a coarse level takes for sea */

Status level_store(const Level *level) {
    const SolveData *data = level->problem->data;
    const Landmass *mass = level->mass;
    const float cell_m2 = (float)(data->frame->cell_m * data->frame->cell_m);
    int unbounded = 0;
    PARALLEL_FOR_WITH(run, 0, mass->run_count, mass->cells, reduction(| : unbounded)) {
        const RunStart at = level_place(level, &mass->runs[run]);
        for (int64_t i = 0; i < mass->runs[run].length; i++) {
            data->height_m[at.map + i] = level->height[at.cell + i];
            data->discharge_m3_yr[at.map + i] =
                cell_m2 * flow_cells(level->network.flow[at.cell + i]);
            unbounded |= !(level->height[at.cell + i] <= MAX_HEIGHT);
        }
    }
    return unbounded ? FAIL("the land rises past %g m, since next to nothing erodes it; raise --k "
                            "or the erodibility, or drop --plain",
                            MAX_HEIGHT)
                     : OK;
}

static void enlarge_run(const Level *level, const Level *coarse, float gain, const Run *run) {
    const SolveData *data = level->problem->data;
    const Lattice *from = &coarse->lattice, *to = &level->lattice;
    const Position y = regrid_position(run->row - level->mass->row, from->height, to->height);
    const int64_t left = run_box_column(data->frame, level->mass, run),
                  map = level_place(level, run).map;
    const float cell_m2 = coarse->law.cell_m * coarse->law.cell_m;
    int64_t rows[4], loaded = INT64_MIN;
    float columns[4] = {0};
    for (int j = 0; j < 4; j++)
        rows[j] = lattice_at(from, 0, clamp_i64(y.index + j - 1, 0, from->height - 1));
    for (int64_t i = 0; i < run->length; i++) {
        const Position x = regrid_position(left + i, from->width, to->width);
        for (int j = 0; j < 4 && x.index != loaded; j++) {
            const float *z = coarse->height + extend_i64(x.index + j - 1, from->width, from->wrap);
            columns[j] = cubic(z[rows[0]], z[rows[1]], z[rows[2]], z[rows[3]], y.fraction);
        }
        loaded = x.index;
        const float height = cubic(columns[0], columns[1], columns[2], columns[3], x.fraction);
        const int64_t nearest = rows[y.fraction < 0.5F ? 1 : 2] +
                                extend_i64(x.index + (x.fraction >= 0.5F), from->width, from->wrap);
        data->height_m[map + i] =
            coarse->height[nearest] < 0 ? height : max_f(gain * height, LEAST_DRAFT_HEIGHT_M);
        data->discharge_m3_yr[map + i] =
            cell_m2 * max_f(flow_cells(coarse->network.flow[nearest]), 1);
    }
}

void level_store_draft(const Level *level, const Level *coarse) {
    const float gain = (float)portable_pow(GAIN_PER_LEVEL, coarse->depth);
    PARALLEL_FOR(run, 0, level->mass->run_count, level->mass->cells)
        enlarge_run(level, coarse, gain, &level->mass->runs[run]);
}
