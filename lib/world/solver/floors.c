/* A river wanders over a belt whose width goes as the root of its discharge, and leaves it flat.
 * Each cell hands what is left of that width on to those that drain to it. */
#include "world/solver/alluvium.h"

#define LEAST_ROOT_AREA_M 600.0F /* a stream with a smaller basin has no floor */
#define LEAST_RIVER_CELLS 16.0F
#define GORGE_SLOPE 0.04F /* a river this steep has half the width */
#define WALL_SLOPE 0.22F  /* a valley side this steep uses the width up twice as fast */
#define STEEPEST_WALL 0.8F
#define TOE_CELLS 2.0F /* over which the floor bends up into the side */

/* A floor is this much steeper than its river, so that the river keeps to its bends; but by no more
 * than MOST_CROSS_SLOPE, so that it still looks flat. */
#define CROSS_RATIO 2.0F
#define MOST_CROSS_SLOPE 0.015F

/* It takes the place of a cell's flow. */
typedef struct {
    float width_m; /* still to be flattened, from here outward */
    float slope;
} Floor;

static Floor floor_at(const Level *level, int64_t cell) {
    Floor floor = {0};
    if (level->lattice.kind[cell] & CELL_FREE)
        memcpy(&floor, &level->network.flow[cell], sizeof floor);
    return floor;
}

/* The widest floor among a cell's receivers, less what it takes to get here. */
static Floor inherit(const Level *level, int64_t cell) {
    const int64_t *step = level->lattice.step[level->lattice.kind[cell]];
    const float hardness = 1.5F / (1 + WEAKNESS_UNIT * (float)level->weakness[cell]);
    /* Up a tributary the sides are still there to be moved, so its own gentle slope does not count.
     */
    const float side =
        min_f(level->work[cell] * sqrtf(flow_cells(level->network.flow[cell])), STEEPEST_WALL);
    const float scale = level->scale ? level->scale[cell] : 1;
    const float cost_m = level->law.cell_m * hardness * (scale + side / WALL_SLOPE);
    Floor widest = {0};
    for (unsigned receivers = level->network.receivers[cell]; receivers;
         receivers &= receivers - 1) {
        const int k = __builtin_ctz(receivers);
        Floor floor = floor_at(level, cell + step[k]);
        floor.width_m -= k & 1 ? SQRT2_F * cost_m : cost_m;
        widest = floor.width_m > widest.width_m ? floor : widest;
    }
    if (widest.width_m > 0 && widest.slope < level->work[cell]) {
        const float flat = min_f(widest.width_m / (TOE_CELLS * cost_m), 1);
        level->work[cell] = lerp_f(level->work[cell], widest.slope, flat);
        level->uplift[cell] = 0;
    }
    return widest;
}

static void lay_floors(void *context, const int64_t *cells, int count) {
    const Level *level = context;
    const float share = (float)level->problem->options->floor_share;
    const float least_m = max_f(LEAST_ROOT_AREA_M, sqrtf(LEAST_RIVER_CELLS) * level->law.cell_m);
    for (int i = 0; i < count; i++) {
        const int64_t cell = cells[i];
        const float slope = level->work[cell], steep = slope / GORGE_SLOPE;
        const float root_area_m = sqrtf(flow_cells(level->network.flow[cell])) * level->law.cell_m;
        const Floor own = {share * (root_area_m - least_m) / (1 + steep * steep),
                           slope + min_f(CROSS_RATIO * slope, MOST_CROSS_SLOPE)};
        const Floor given = inherit(level, cell);
        memcpy(&level->network.flow[cell], own.width_m > given.width_m ? &own : &given, sizeof own);
    }
}

void alluvium_lay_floors(Level *level) {
    const Reads reads = {level->network.flow, sizeof(Floor), level->work};
    network_climb(&level->network, reads, lay_floors, level);
}
