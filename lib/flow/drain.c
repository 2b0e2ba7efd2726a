#include "flow/drain.h"

#include "base/parallel.h"
#include "flow/network.h"

static const Split SPLIT = {1, 4}; /* as the solver's, on large cells */

typedef struct {
    const Frame *map;
    const Landmass *mass;
    Lattice lattice;
    Network network;
    float *bed, *filled, *rain;
    Pool pool;
} Box;

static int64_t box_start(const Box *box, const Run *run) {
    return lattice_at(&box->lattice, run_box_column(box->map, box->mass, run),
                      run->row - box->mass->row);
}

static Status load(Box *box, Drained ground) {
    const Frame frame = landmass_window(box->map, box->mass, 0);
    Lattice *lattice = &box->lattice;
    TRY(lattice_of_frame(lattice, &frame, &box->pool));
    box->bed = POOL_ARRAY(&box->pool, float, lattice->size);
    box->filled = POOL_ARRAY(&box->pool, float, lattice->size);
    box->rain = ground.rain_m_yr ? POOL_ARRAY(&box->pool, float, lattice->size) : NULL;
    TRY(pool_status(&box->pool));
    PARALLEL_FOR(r, 0, box->mass->run_count, box->mass->cells) {
        const Run *run = &box->mass->runs[r];
        const int64_t from = run_start(box->map, run), to = box_start(box, run);
        for (int64_t i = 0; i < run->length; i++) {
            lattice->kind[to + i] = ground.fixed && ground.fixed[from + i] ? 0 : CELL_FREE;
            box->bed[to + i] = ground.height_m[from + i];
            if (box->rain)
                box->rain[to + i] = ground.rain_m_yr[from + i];
        }
    }
    lattice_finish(lattice);
    lattice_set_margin(lattice, box->bed,
                       (float[]){lattice->is_pole[0] ? WALL_HEIGHT : 0, 0,
                                 lattice->is_pole[1] ? WALL_HEIGHT : 0, 0});
    TRY(network_create(&box->network, lattice, &box->pool));
    box->network.column = frame.column;
    box->network.row = frame.row;
    return OK;
}

static void lift(void *context, const int64_t *cells, int count) {
    const Box *box = context;
    for (const int64_t *cell = cells; cell < cells + count; cell++) {
        float lowest = WALL_HEIGHT;
        for (unsigned ways = box->network.receivers[*cell]; ways; ways &= ways - 1)
            lowest = min_f(lowest,
                           box->filled[lattice_beside(&box->lattice, *cell, __builtin_ctz(ways))]);
        box->filled[*cell] = max_f(box->filled[*cell], just_above(lowest));
    }
}

static Status drain(Box *box, Drained ground) {
    TRY(load(box, ground));
    TRY(network_fill_and_link(&box->network, box->bed, box->filled, false));
    TRY(network_accumulate(&box->network, box->filled, SPLIT, box->rain));
    network_climb(&box->network, (Reads){box->filled, sizeof(float), box->bed}, lift, box);
    const float cell_m2 = (float)(box->map->cell_m * box->map->cell_m);
    PARALLEL_FOR(r, 0, box->mass->run_count, box->mass->cells) {
        const Run *run = &box->mass->runs[r];
        const int64_t to = run_start(box->map, run), from = box_start(box, run);
        memcpy(ground.height_m + to, box->filled + from, (size_t)run->length * sizeof(float));
        for (int64_t i = 0; ground.discharge_m3_yr && i < run->length; i++)
            ground.discharge_m3_yr[to + i] = cell_m2 * flow_cells(box->network.flow[from + i]);
    }
    return OK;
}

Status landmass_drain(const Frame *map, const Landmass *mass, Drained ground) {
    Box box = {.map = map, .mass = mass};
    const Status status = drain(&box, ground);
    network_free(&box.network);
    pool_free(&box.pool);
    return status;
}
