#include "world/strata/margins.h"

#include "base/parallel.h"
#include "field/distance.h"
#include "field/landmass.h"

#define PATCH_RETREATS 3.5F /* at least, from a patch's edge to its middle */
#define RANGE_MM_YR 0.3F    /* at its foot, where the rate is half blended away */

bool structures_are_alike(const Structure *a, const Structure *b) {
    return a->thickness_m == b->thickness_m && a->dip_deg == b->dip_deg &&
           a->strike_deg == b->strike_deg && a->fold_m == b->fold_m &&
           a->fold_wavelength_m == b->fold_wavelength_m &&
           (a->caprock_m == b->caprock_m || (isnan(a->caprock_m) && isnan(b->caprock_m)));
}

static bool is_lake(const StrataData *data, int64_t cell) {
    return data->lake && data->lake[cell] && class_at(data, cell) >= 0;
}

/* The sea is an edge too, so that nothing depends on the land beyond it. So is a cylinder's seam,
 * for beds that dip east or west and cannot meet themselves round the world. */
static bool is_edge(const StrataData *data, int64_t cell, int64_t x) {
    const Frame *frame = data->frame;
    const int class = class_at(data, cell);
    if (class < 0 || data->structures[class].thickness_m == 0)
        return true;
    const Structure *own = &data->structures[class];
    if (frame->wrap && !frame->sphere && own->dip_deg > 0 &&
        wrap_i64(frame->column + x + 1, frame->world_width) < 2)
        return fabs(cos_deg(own->strike_deg)) > 1e-9;
    const int64_t before[2] = {x ? cell - 1 : cell + (frame_wraps(frame) ? frame->width - 1 : 0),
                               cell >= frame->width ? cell - frame->width : cell};
    for (int k = 0; k < 2; k++) {
        const int other = class_at(data, before[k]);
        if (other >= 0 && other != class && !is_lake(data, before[k]) &&
            !structures_are_alike(own, &data->structures[other]))
            return true;
    }
    return false;
}

/* Tableland runs right up to a range, whose rivers then have to cut through it. */
static bool is_range(const StrataData *data, int64_t cell) {
    return data->uplift_mm_yr && class_at(data, cell) >= 0 &&
           data->uplift_mm_yr[cell] >
               RANGE_MM_YR * (data->erodibility ? data->erodibility[cell] : 1);
}

/* A small patch would be left with no table at all, so its distances are stretched. */
static void spare_patch(const StrataData *data, const Landmass *patch, float *behind_cells) {
    const Frame *frame = data->frame;
    const Run *end = patch->runs + patch->run_count;
    int64_t deepest = run_start(frame, patch->runs);
    for (const Run *run = patch->runs; run < end; run++)
        for (int64_t i = run_start(frame, run); i < run_start(frame, run) + run->length; i++)
            deepest = behind_cells[i] > behind_cells[deepest] ? i : deepest;
    const Structure *own = &data->structures[class_at(data, deepest)];
    const float stretch = PATCH_RETREATS * retreat_cells(frame, own) / behind_cells[deepest];
    for (const Run *run = patch->runs; own->tableland > 0 && stretch > 1 && run < end; run++)
        for (int64_t i = run_start(frame, run); i < run_start(frame, run) + run->length; i++)
            behind_cells[i] *= stretch;
}

Status margins_measure(const StrataData *data, Pool *pool, float *inside_cells,
                       float *behind_cells) {
    const Frame *frame = data->frame;
    const int64_t cells = frame_cells(frame);
    const int classes = data->classes ? 256 : 1;
    uint8_t *edges = POOL_ARRAY(pool, uint8_t, cells);
    float reach = 0;
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, frame->height, cells)
        for (int64_t x = 0; x < frame->width; x++)
            edges[y * frame->width + x] = is_edge(data, y * frame->width + x, x);
    for (const Structure *own = data->structures; own < data->structures + classes; own++)
        reach = max_f(
            reach,
            1 + max_f(2 * fade_cells(frame, own),
                      own->tableland > 0 ? INTERIOR_RETREATS * retreat_cells(frame, own) : 0));
    TRY(distance_to_mask(frame, edges, reach, inside_cells));
    uint8_t *within = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    PARALLEL_CELLS(cells) for (int64_t i = 0; i < cells; i++) {
        within[i] = !edges[i];
        edges[i] = edges[i] && !is_range(data, i) && !is_lake(data, i);
    }
    TRY(distance_to_mask(frame, edges, reach, behind_cells));
    Landmasses patches;
    TRY(landmasses_find(frame, within, pool, &patches));
    PARALLEL_FOR(i, 0, patches.count, patches.cells)
        spare_patch(data, &patches.items[i], behind_cells);
    return OK;
}
