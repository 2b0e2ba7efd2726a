/* From a run with sediment back to the map, with lakes in the hollows that it has not filled. */
#include "base/parallel.h"
#include "world/solver/lakes.h"
#include "world/solver/sediment.h"

#define LEAST_LAKE_M 0.5F /* ground under less water is raised to drain */

static void store_run(const Level *level, const Sediment *sediment, const Run *run) {
    const SolveData *data = level->problem->data;
    const RunStart at = level_place(level, run);
    for (int64_t i = 0; i < run->length; i++) {
        const float bed = sediment->lift[at.cell + i], water = sediment->top[at.cell + i];
        const bool is_lake =
            water - bed > LEAST_LAKE_M && level->height[at.cell + i] > water - LEAST_LAKE_M;
        if (is_lake)
            data->height_m[at.map + i] = bed;
        if (data->lake_level_m)
            data->lake_level_m[at.map + i] = is_lake ? water : NAN;
        if (data->alluvium_m)
            data->alluvium_m[at.map + i] = sediment->alluvium[at.cell + i];
    }
}

/* Two of a step's arrays hold the bed and the water meanwhile. */
Status sediment_store(Level *level, const Sediment *sediment) {
    const int64_t bytes = level->lattice.size * (int64_t)sizeof(float);
    Links links;
    memory_copy(sediment->lift, level->height, bytes);
    TRY(level_route(level, &links));
    memory_copy(sediment->top, level->height, bytes);
    level_keep_drained(level);
    if (level->links.count)
        TRY(level_settle_waters(level));
    TRY(level_store(level));
    PARALLEL_FOR(i, 0, level->mass->run_count, level->mass->cells)
        store_run(level, sediment, &level->mass->runs[i]);
    memory_copy(level->height, sediment->lift, bytes);
    return OK;
}
