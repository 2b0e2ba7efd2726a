#include "cli/inputs/renew.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "world/geology/basins.h"
#include "world/solver/solve.h"

static bool has_changed(const Frame *frame, const Reshaped *ground, const Landmass *mass) {
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        if (memcmp(ground->before_m + run_start(frame, run),
                   ground->after_m + run_start(frame, run),
                   (size_t)run->length * sizeof(float)) != 0)
            return true;
    return false;
}

/* Takes the landmasses that have not changed out of `routed`, and gives them their old values. */
static void keep_unchanged(Pass *pass, const Reshaped *ground, uint8_t *routed, float *discharge) {
    const float *old = pass_need_f32(pass, "discharge");
    Pool pool = {0};
    Landmasses masses;
    check(landmasses_find(pass->frame, routed, &pool, &masses));
    for (const Landmass *mass = masses.items; mass < masses.items + masses.count; mass++) {
        if (has_changed(pass->frame, ground, mass))
            continue;
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
            const int64_t start = run_start(pass->frame, run);
            memset(routed + start, 0, (size_t)run->length);
            memcpy(discharge + start, old + start, (size_t)run->length * sizeof *old);
        }
    }
    pool_free(&pool);
}

/* A globe with no sea has no edge either, so its water ends on its lowest cell. */
static void open_lowest(const Frame *frame, const float *height_m, uint8_t *routed) {
    const int64_t cells = frame_cells(frame);
    if (!frame->sphere || cells < frame->world_width * frame->world_height ||
        memchr(routed, 0, (size_t)cells))
        return;
    int64_t lowest = 0;
    for (int64_t i = 0; i < cells; i++)
        lowest = height_m[i] < height_m[lowest] ? i : lowest;
    routed[lowest] = 0;
}

bool renew_discharge(Pass *pass, const Reshaped *ground, double mfd_exponent) {
    if (!grid_find(&pass->in, "discharge"))
        return false;
    const int64_t cells = frame_cells(pass->frame);
    uint8_t *routed = tool_array(cells, 1);
    float *discharge = pass_make(pass, "discharge", LAYER_F32, "m3/yr");
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        routed[i] = !isnan(ground->after_m[i]) && (!ground->land || ground->land[i]);
    if (ground->before_m)
        keep_unchanged(pass, ground, routed, discharge);
    if (ground->before_m && !memchr(routed, 1, (size_t)cells))
        return true;
    open_lowest(pass->frame, ground->after_m, routed);
    /* A run of no time routes the water as the solver does, and erodes nothing. */
    SolveOptions routing = SOLVE_DEFAULTS;
    routing.method = METHOD_TRANSIENT;
    routing.mfd_exponent = mfd_exponent;
    routing.duration_yr = 0;
    routing.time_step_yr = 1;
    for (int side = 0; side < 4 && !pass->frame->wrap; side++) /* rivers may leave the map */
        routing.edges[side].kind = EDGE_OUTLET;
    const SolveData data = {pass->frame,
                            routed,
                            tool_array(cells, sizeof(float)),
                            .rain_m_yr = pass_find_f32(pass, "rain"),
                            .start_height_m = ground->after_m,
                            .height_m = tool_array(cells, sizeof(float)),
                            .discharge_m3_yr = discharge};
    SolveReport report;
    check_in(pass->source, solve_transient(&routing, &data, &report));
    return true;
}

void renew_begin_lakes(Pass *pass, uint8_t **lake, float **level_m) {
    if (grid_find(&pass->made, "lake")) {
        *lake = grid_find(&pass->made, "lake")->data;
        *level_m = grid_find(&pass->made, "lake_level")->data;
        return;
    }
    const int64_t cells = frame_cells(pass->frame);
    const uint8_t *old = pass_find_codes(pass, "lake");
    const float *old_level = pass_find_f32(pass, "lake_level");
    *lake = pass_make(pass, "lake", LAYER_U8, "1");
    *level_m = pass_make(pass, "lake_level", LAYER_F32, "m");
    if (old)
        memory_copy(*lake, old, cells);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        (*level_m)[i] = old_level ? old_level[i] : NAN;
}

int64_t renew_lakes(Pass *pass, const Reshaped *ground, bool is_dry) {
    Struck struck = {pass->frame, ground->land, ground->before_m, .after = ground->after_m};
    renew_begin_lakes(pass, &struck.lake, &struck.level_m);
    int64_t lakes;
    check_in(pass->source, basins_flood_struck(&struck, is_dry, &lakes));
    return lakes;
}

void renew_end(Pass *pass) {
    const Layer newest = *grid_find(&pass->made, "height");
    check(grid_put(&pass->made, &newest));
    pass_end(pass);
    if (grid_find(&pass->in, "area") && !pass->command->made_only)
        warn("layer \"area\" is that of the ground before the %s; run graben mfd again",
             pass->command->tool->name);
}
