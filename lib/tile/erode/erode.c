#include "base/parallel.h"
#include "grid/seam.h"
#include "tile/erode/state.h"

enum {
    ROUND_REACH = DROPLETS_REACH + 1 + TALUS_REACH,

    MEND_REACH = 1,
    WEATHER_REACH = 2,
    FLOW_ROUNDS = 3,
};

int64_t erode_reach(int64_t rounds) {
    return WEATHER_REACH + rounds * ROUND_REACH + MEND_REACH;
}

/* A plot starts at each even column of the world, so one at the seam may be a single column. */
static void lay_plots(ErodeState *state) {
    const Frame *frame = &state->frame;
    int32_t count = 0;
    for (int32_t x = 0; x < frame->width; x++) {
        const int64_t column = frame->column + x;
        if (x == 0 || !((frame_wrap_column(frame, column)) & 1))
            state->column_of_plot[count++] = x;
        state->plot_of_column[x] = count - 1;
    }
    state->column_of_plot[count] = (int32_t)frame->width;
    state->plot_columns = count;
    state->plot_rows = erode_plot_row(state, frame->height - 1) + 1;
}

static Status allocate(ErodeState *state, Pool *pool) {
    const int64_t cells = frame_cells(&state->frame);
    state->plot_of_column = POOL_ARRAY(pool, int32_t, state->frame.width);
    state->column_of_plot = POOL_ARRAY(pool, int32_t, state->frame.width + 1);
    TRY(pool_status(pool));
    lay_plots(state);
    uint32_t **planes[] = {&state->height, &state->loose, &state->spare, &state->wetted,
                           &state->dropped};
    for (int i = 0; i < COUNT_OF(planes); i++)
        *planes[i] = POOL_ARRAY(pool, uint32_t, cells);
    state->give = POOL_ARRAY(pool, uint8_t, cells);
    state->hardness = POOL_ARRAY(pool, uint8_t, cells);
    state->puddles = POOL_ARRAY(pool, Puddle, state->plot_columns * state->plot_rows);
    state->next_puddles = POOL_ARRAY(pool, Puddle, state->plot_columns * state->plot_rows);
    return pool_status(pool);
}

SIMD_KERNEL(add_flow_row,
            (const uint32_t *wetted, int64_t w, int64_t count, float scale, float *flow),
            (wetted, w, count, scale, flow)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const uint32_t sum =
            4 * wetted[i] + wetted[i - 1] + wetted[i + 1] + wetted[i - w] + wetted[i + w];
        flow[i] += scale * (float)(int32_t)(sum >> 1);
    }
}

/* A droplet's water is the cells that it has drained, so the tally is a catchment in cells. */
static void add_flow(const ErodeState *state, int64_t rounds, float *flow_m2) {
    const CoreBox box = state->window;
    const int64_t width = state->frame.width;
    const float scale = (float)(state->frame.cell_m * state->frame.cell_m / 4 / (double)rounds);
    PARALLEL_FOR(y, 0, box.height, box.width * box.height)
        add_flow_row(state->wetted + (box.top + y) * width + box.left, width, box.width, scale,
                     flow_m2 + y * box.width);
}

/* What the water still holds when the rain stops goes on down to the rivers. Dropped where it is,
 * it would lie in ridges along the gullies. */
static void drain(ErodeState *state) {
    for (int64_t row = 0; row < state->plot_rows; row++)
        for (int64_t plot = 0; plot < state->plot_columns; plot++)
            if (erode_in_window(state, state->column_of_plot[plot],
                                2 * row - (state->frame.row & 1)))
                state->washed_units +=
                    (int64_t)state->puddles[row * state->plot_columns + plot].grains * GRAIN_UNITS;
}

static void rain(ErodeState *state, const ErodeInput *input, float *flow_m2) {
    const int rounds = (int)state->options->rounds;
    CoreBox box = core_grown(state->window, erode_reach(rounds) - WEATHER_REACH + 1);
    erode_read_masks(state, input);
    if (state->options->gullies > 0)
        erode_furrow(state, input, box);
    erode_weather(state, input, box);
    box = core_grown(box, -1);
    for (int round = 0; round < rounds; round++) {
        const int left = rounds - 1 - round;

        box = core_grown(box, -DROPLETS_REACH);
        erode_run_droplets(state, box, round);
        if (left < FLOW_ROUNDS)
            add_flow(state, min_i64(rounds, FLOW_ROUNDS), flow_m2);
        box = core_grown(box, -1);
        erode_shape_bed(state, box, (float)state->options->strength);
        box = core_grown(box, -TALUS_REACH);
        erode_slide(state, box);
    }
    drain(state);
}

static Status run(ErodeState *state, const ErodeInput *input, Pool *work, Pool *pool,
                  Eroded *result) {
    const int64_t cells = input->window.width * input->window.height;
    TRY(allocate(state, work));
    result->flow_m2 = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    rain(state, input, result->flow_m2);
    const void *done[] = {state->wetted, state->dropped, state->spare, state->puddles,
                          state->next_puddles};
    for (int i = 0; i < COUNT_OF(done); i++)
        pool_drop(work, done[i]);
    result->height_m = POOL_ARRAY(pool, float, cells);
    result->wear_m = POOL_ARRAY(pool, float, cells);
    result->deposit_m = POOL_ARRAY(pool, float, cells);
    result->hardness = POOL_ARRAY(pool, uint8_t, cells);
    if (input->mends_shores) {
        result->water_m = POOL_ARRAY(pool, float, cells);
        result->land = POOL_ARRAY(pool, uint8_t, cells);
    }
    TRY(pool_status(pool));
    erode_finish(state, input, result);
    return OK;
}

Status erode(const ErodeInput *input, const ErodeOptions *options, Pool *pool, Eroded *result) {
    const int64_t reach = erode_reach_with(options);
    ErodeState state = {.frame = core_frame(input->frame, core_grown(input->window, reach)),
                        .window = {reach, reach, input->window.width, input->window.height},
                        .options = options};
    Pool work = {0};
    *result = (Eroded){0};
    const Status status = run(&state, input, &work, pool, result);
    pool_free(&work);
    return status;
}
