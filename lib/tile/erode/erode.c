#include "tile/erode/state.h"

enum {
    ROUND_REACH = 21,
    ROUND_PATH = 13, /* of that, the most that goes to running water; talus has the rest */
    ROUND_APRON = 12 /* further, for the great heaps under walls */
};

int64_t erode_reach(int64_t rounds) {
    return WEATHER_REACH + rounds * ROUND_REACH + MEND_REACH + 1;
}

/* Ground that did not come from tile has its walls worn back first. */
static int64_t apron_reach(const ErodeInput *input, int64_t rounds) {
    return input->bare ? 0 : rounds * ROUND_APRON;
}

static int64_t working_reach(const ErodeInput *input, const ErodeOptions *options) {
    return erode_reach(options->rounds) + apron_reach(input, options->rounds) +
           (input->bare ? 0 : retreat_reach(options->rounds));
}

int64_t erode_reach_of(const ErodeInput *input, const ErodeOptions *options) {
    return working_reach(input, options) + (options->gullies > 0 ? furrow_reach(input->frame) : 0);
}

static int64_t water_path(int64_t rounds) {
    int64_t path = 1;
    while (2 * path <= ROUND_PATH * rounds)
        path *= 2;
    return path;
}

static Status wear(ErodeState *state, Pool *work, const uint32_t **drained) {
    const int64_t rounds = state->options->rounds, path = water_path(rounds);
    const int64_t apron = apron_reach(state->input, rounds);
    const CoreBox weathered =
        core_grown(state->window, erode_reach(rounds) + apron - WEATHER_REACH - 1);
    uint8_t *bare =
        state->input->bare ? NULL : POOL_ARRAY(work, uint8_t, frame_cells(&state->frame));
    TRY(pool_status(work));
    erode_load(state);
    if (bare && state->options->gullies > 0)
        erode_find_ruled(state, bare);
    if (state->options->gullies > 0)
        TRY(erode_furrow(state));
    if (bare)
        erode_retreat(state, core_grown(weathered, WEATHER_REACH), bare);
    erode_weather(state, weathered, bare);
    pool_drop(work, bare);
    if (!rounds)
        return OK;
    const CoreBox cut = core_grown(state->window, MEND_REACH), wetted = core_grown(cut, RILL_REACH);
    erode_slide(state, core_grown(wetted, path), rounds * ROUND_REACH + apron - RILL_REACH - path);
    *drained = erode_drain(state, wetted, path);
    erode_cut_rills(state, cut, *drained, path);
    return OK;
}

/* Each result is taken only when a plane of the work has gone, to keep the peak low. */
static Status run(ErodeState *state, Pool *work, Pool *pool, Eroded *result) {
    const int64_t cells = frame_cells(&state->frame),
                  kept = state->window.width * state->window.height;
    state->bed_m = POOL_ARRAY(work, float, cells);
    state->loose_m = POOL_ARRAY(work, float, cells);
    state->give = POOL_ARRAY(work, uint8_t, cells);
    state->hardness = POOL_ARRAY(work, uint8_t, cells);
    for (int k = 0; k < SPARE_PLANES; k++)
        state->spare[k] = POOL_ARRAY(work, float, cells);
    const uint32_t *drained = NULL;
    TRY(wear(state, work, &drained));
    for (int k = 0; k < SPARE_PLANES; k++)
        pool_drop(work, state->spare[k] == drained ? NULL : state->spare[k]);
    result->flow_m2 = POOL_ARRAY(pool, float, kept);
    TRY(pool_status(pool));
    if (drained)
        erode_write_flow(state, drained, result->flow_m2);
    pool_drop(work, drained);
    result->height_m = POOL_ARRAY(pool, float, kept);
    result->deposit_m = POOL_ARRAY(pool, float, kept);
    result->hardness = POOL_ARRAY(pool, uint8_t, kept);
    if (state->input->mends_shores) {
        result->water_m = POOL_ARRAY(pool, float, kept);
        result->land = POOL_ARRAY(pool, uint8_t, kept);
    }
    TRY(pool_status(pool));
    erode_mend(state, result);
    pool_drop(work, state->bed_m);
    pool_drop(work, state->loose_m);
    result->wear_m = POOL_ARRAY(pool, float, kept);
    result->soil_m = POOL_ARRAY(pool, float, kept);
    TRY(pool_status(pool));
    erode_account(state, result);
    return OK;
}

Status erode(const ErodeInput *input, const ErodeOptions *options, Pool *pool, Eroded *result) {
    const int64_t reach = working_reach(input, options);
    ErodeState state = {.frame = core_frame(input->frame, core_grown(input->window, reach)),
                        .window = {reach, reach, input->window.width, input->window.height},
                        .input = input,
                        .options = options};
    Pool work = {0};
    *result = (Eroded){0};
    const Status status = run(&state, &work, pool, result);
    pool_free(&work);
    return status;
}
