/* Copies a piece of land from the map into its window, and what the ice made of it back. */
#include "base/parallel.h"
#include "field/distance.h"
#include "field/window.h"
#include "flow/lake.h"
#include "world/ice/icefield.h"

#define BANK_CELLS 2.0F     /* beside a drawn river or a given lake, these are left as they are */
#define SPARED_CIRQUES 1.5F /* and beyond them the ice takes hold over this distance */

Status icefield_take_arrays(Icefield *f) {
    TRY(lattice_of_frame(&f->lattice, &f->frame, &f->pool));
    TRY(network_create(&f->network, &f->lattice, &f->pool));
    f->network.column = f->frame.column;
    f->network.row = f->frame.row;
    float **floats[] = {&f->old_m,         &f->height_m,      &f->ice_m,    &f->till_m,  &f->grain,
                        &f->snowline_m[0], &f->snowline_m[1], &f->spare[0], &f->spare[1]};
    for (int i = 0; i < COUNT_OF(floats); i++)
        *floats[i] = POOL_ARRAY(&f->pool, float, f->cells);
    f->spare[2] = POOL_ARRAY(&f->pool, float, f->lattice.size);
    f->filled_m = POOL_ARRAY(&f->pool, float, f->lattice.size);
    f->land = POOL_ARRAY(&f->pool, uint8_t, f->cells);
    f->classes = POOL_ARRAY(&f->pool, uint8_t, f->cells);
    f->lake = POOL_ARRAY(&f->pool, uint8_t, f->cells);
    f->mask = POOL_ARRAY(&f->pool, uint8_t, f->cells);
    f->pinned = f->data->jitter ? POOL_ARRAY(&f->pool, uint8_t, f->cells) : NULL;
    return pool_status(&f->pool);
}

void icefield_free(Icefield *f) {
    list_free(&f->summits);
    network_free(&f->network);
    pool_free(&f->pool);
}

/* Where the piece is cut from its landmass it gets a rim of closed lake, which takes whatever
 * water comes to it and is never worn. */
static void close_rim(Icefield *f) {
    uint8_t *old_land = f->mask;
    window_cut(f->data->frame, &f->frame, f->data->old_land, 1, old_land);
    if (!memcmp(old_land, f->land, (size_t)f->cells))
        return;
    PARALLEL_CELLS(f->cells)
    for (int64_t i = 0; i < f->cells; i++) {
        int64_t around[NEIGHBOURS];
        if (!f->land[i])
            continue;
        cells_around(&f->frame, i, around);
        for (int k = 0; k < NEIGHBOURS; k++)
            if (around[k] >= 0 && old_land[around[k]] > f->land[around[k]])
                f->lake[i] = LAKE_CLOSED;
    }
}

static Status spare_given_water(Icefield *f, const Landmass *piece) {
    uint8_t *given = f->mask;
    memory_set(given, 0, f->cells);
    const float *course_m = f->data->course_m;
    PARALLEL_FOR(r, 0, piece->run_count, piece->cells) {
        const Run *run = &piece->runs[r];
        const int64_t from = run_start(f->data->frame, run), to = icefield_run_start(f, run);
        for (int64_t x = 0; x < run->length; x++)
            given[to + x] = f->lake[to + x] == LAKE_SPILLS || f->lake[to + x] == LAKE_CLOSED ||
                            (course_m && course_m[from + x] > 0);
    }
    if (!memchr(given, 1, (size_t)f->cells))
        return OK;
    f->freedom = POOL_ARRAY(&f->pool, uint8_t, f->cells);
    TRY(pool_status(&f->pool));
    const float reach = BANK_CELLS + SPARED_CIRQUES * icefield_cirque_cells(f);
    float *distance = f->spare[0];
    TRY(distance_to_mask(&f->frame, given, reach, distance));
    PARALLEL_CELLS(f->cells)
    for (int64_t i = 0; i < f->cells; i++)
        f->freedom[i] = (uint8_t)(UINT8_MAX * smoothstep_f(BANK_CELLS, reach, distance[i]) + 0.5F);
    return OK;
}

/* Of what lies beside the piece, only the cells that touch it are ever read. */
Status icefield_load(Icefield *f, const Landmass *piece) {
    TRY(icefield_take_arrays(f));
    const IceData *data = f->data;
    window_cut(data->frame, &f->frame, data->old_height_m, sizeof(float), f->old_m);
    memory_copy(f->height_m, f->old_m, f->cells * (int64_t)sizeof(float));
    PARALLEL_FOR(r, 0, piece->run_count, piece->cells) {
        const Run *run = &piece->runs[r];
        const int64_t from = run_start(data->frame, run), to = icefield_run_start(f, run);
        const size_t count = (size_t)run->length;
        memset(f->land + to, 1, count);
        memcpy(f->lake + to, data->lake + from, count);
        if (data->classes)
            memcpy(f->classes + to, data->classes + from, count);
        for (int64_t x = 0; f->pinned && x < run->length; x++)
            f->pinned[to + x] = !data->jitter[from + x];
    }
    close_rim(f);
    return spare_given_water(f, piece);
}

/* The layers that this writes take up no memory until now, so the largest arrays go first. */
void icefield_store(Icefield *f, const Landmass *piece) {
    const void *spent[] = {f->network.flow, f->network.order, f->grain,
                           f->spare[0],     f->spare[1],      f->spare[2]};
    for (int i = 0; i < COUNT_OF(spent); i++)
        pool_drop(&f->pool, spent[i]);
    const IceData *data = f->data;
    int64_t iced = 0, drowned = 0;
    PARALLEL_FOR_WITH(r, 0, piece->run_count, piece->cells, reduction(+ : iced, drowned)) {
        const Run *run = &piece->runs[r];
        const int64_t to = run_start(data->frame, run), from = icefield_run_start(f, run);
        const size_t count = (size_t)run->length, bytes = count * sizeof(float);
        memcpy(data->land + to, f->land + from, count);
        memcpy(data->height_m + to, f->height_m + from, bytes);
        memcpy(data->ice_m + to, f->ice_m + from, bytes);
        memcpy(data->snowpack_m + to, f->snowpack_m + from, bytes);
        memcpy(data->till_m + to, f->till_m + from, bytes);
        const float *level_m = f->filled_m + icefield_on_lattice(f, from);
        const int64_t weight = icefield_row_weight(data->frame, run->row);
        for (int64_t x = 0; x < run->length; x++) {
            iced += weight * (f->ice_m[from + x] > ICE_DEAD_M);
            drowned += weight * !f->land[from + x];
            if (f->lake[from + x] == ICE_NEW_LAKE && data->lake[to + x] != ICE_NEW_LAKE) {
                data->lake[to + x] = LAKE_SPILLS;
                data->lake_level_m[to + x] = level_m[x];
            }
        }
    }
    f->report.ice_cells = iced / ICE_FULL_WEIGHT;
    f->report.fjord_cells = drowned / ICE_FULL_WEIGHT;
}
