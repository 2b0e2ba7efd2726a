/* Deposition in the steady state. All that rises upstream of a cell passes it, so its load is known
 * as soon as the water is routed, and the slope has to carry U + G Qs / Q (Yuan and others 2019).
 *
 * Where that load comes from a range and crosses slow ground, it would leave each river on a ridge
 * which the next routing abandons. A real river sweeps its plain. So in the full model that part of
 * the slope comes from the water and the load of a whole belt, and all of the belt has it. */
#include "world/solver/settling.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "flow/split.h"

#define UNITS_PER_M_YR 0x1p40F
#define FOREIGN_RATIO                                                                              \
    2.0F /* of the mean uplift upstream to a cell's own; the rest is a range's                     \
          */
#define STEEPEST_PLAIN 0.15F

/* The blur that makes a belt. Larger lands have larger rivers, further apart. */
#define BELT_PER_ROOT_AREA 0.04
#define WIDEST_BELT_M 5e3
#define ROOT_TWO_PI 2.5066F

typedef struct {
    const Level *level;
    Cargo *loads;
} Carrying;

static float dry_share(const Level *level, int64_t cell) {
    return level->lake ? 1 - level->lake[cell] : 1;
}

/* The most Qs / Q that counts as a cell's own. */
static float local_supply(const Level *level, int64_t cell) {
    return FOREIGN_RATIO * level_area(level, cell) * level->uplift[cell] /
           (level->rain ? level->rain[cell] : 1);
}

/* The plain model leaves out a cell's own yield, as FastScape does. */
static void carry_down(void *context, const int64_t *cells, int count) {
    const Carrying *carrying = context;
    const Level *level = carrying->level;
    const SolveOptions *options = level->problem->options;
    Cargo passed[BATCH];
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        const float flow = flow_cells(level->network.flow[cell]);
        const float load = (float)carrying->loads[cell].amount / UNITS_PER_M_YR,
                    out = load + level_area(level, cell) * level->uplift[cell];
        level->settling[cell] =
            (float)options->deposition * dry_share(level, cell) *
            (options->plain ? load / flow : min_f(out / flow, local_supply(level, cell)));
        passed[i] = (Cargo){(int64_t)min_f(out * UNITS_PER_M_YR, 0x1p59F), 0};
    }
    split_cargo(&level->network, level->height, level->split, cells, count, passed,
                carrying->loads);
}

/* The slope that a river of `flow` cells needs for the foreign part of its Qs / Q. */
static float plain_slope(const Level *level, int64_t cell, float flow, float supply) {
    const Law law = level->law;
    const float g = (float)level->problem->options->deposition, own = local_supply(level, cell);
    if (!(supply > own))
        return 0;
    const float water = max_f(law_water(law, level->k[cell], flow), 1e-25F);
    const float local = level->uplift[cell] + g * own, whole = level->uplift[cell] + g * supply;
    const float slope =
        whole / law_water_at_rate(law, water, whole) - local / law_water_at_rate(law, water, local);
    return dry_share(level, cell) * clamp_f(slope, 0, STEEPEST_PLAIN);
}

/* `flows` and `loads` start as zeros, and have no margin. */
static Status add_plains(const Carrying *carrying, const float *given, float *flows, float *loads) {
    const Level *level = carrying->level;
    const Lattice *lattice = &level->lattice;
    const double root_area_m =
        sqrt((double)level->mass->cells) * level->problem->data->frame->cell_m;
    const double sigma =
        fmax(fmin(BELT_PER_ROOT_AREA * root_area_m, WIDEST_BELT_M) / level->law.cell_m, 1);
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x++) {
            const int64_t cell = lattice_at(lattice, x, y), at = y * lattice->width + x;
            if (lattice->kind[cell] & CELL_FREE) {
                flows[at] = flow_cells(level->network.flow[cell]);
                loads[at] = (float)carrying->loads[cell].amount / UNITS_PER_M_YR;
            }
        }
    TRY(blur(flows, lattice->width, lattice->height, lattice->wrap, sigma));
    TRY(blur(loads, lattice->width, lattice->height, lattice->wrap, sigma));
    PARALLEL_FOR(y, 0, lattice->height, lattice->size)
        for (int64_t x = lattice->spans[y].first; x < lattice->spans[y].end; x++) {
            const int64_t cell = lattice_at(lattice, x, y), at = y * lattice->width + x;
            const float flow = max_f(flows[at], 1e-6F);
            if (lattice->kind[cell] & CELL_FREE)
                level->grade[cell] =
                    (given ? given[cell] : 0) +
                    plain_slope(level, cell, ROOT_TWO_PI * (float)sigma * flow, loads[at] / flow);
        }
    return OK;
}

static Status settle(const Level *level, const Settling *settling, Pool *pool) {
    const int64_t size = level->lattice.size;
    Carrying carrying = {level, POOL_ARRAY(pool, Cargo, size)};
    TRY(pool_status(pool));
    network_descend(&level->network, (Reads){carrying.loads, sizeof(Cargo), level->uplift},
                    carry_down, &carrying);
    if (level->problem->options->plain)
        return OK;
    float *flows = POOL_ARRAY(pool, float, size), *loads = POOL_ARRAY(pool, float, size);
    TRY(pool_status(pool));
    return add_plains(&carrying, settling->given_grade, flows, loads);
}

Status settling_find(Level *level, Settling *settling) {
    if (!level->settling) {
        level->settling = level_field(level);
        settling->given_grade = level->grade;
        level->grade = level->problem->options->plain ? level->grade : level_field(level);
        TRY(pool_status(&level->pool));
    }
    Pool pool = {0};
    const Status status = settle(level, settling, &pool);
    pool_free(&pool);
    return status;
}
