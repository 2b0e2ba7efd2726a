/* The plates of a coarse lattice, applied to every cell of a grid. */
#include "world/geology/plates.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/spline.h"

#define RIFT_WEIGHT 0.6F /* beside a belt's, at the same speed */

enum { BEND_X, BEND_Y, RISE, SPLINES };

SIMD_KERNEL(modulate,
            (const float *rise, const float *uplift, Modulation modulation, int64_t count,
             float *result),
            (rise, uplift, modulation, count, result)) {
    const float doublings = fast_log2((float)modulation.gain), added = (float)modulation.belt_mm_yr;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float raised = uplift[i] * fast_exp2(doublings * rise[i]) + added * max_f(rise[i], 0);
        result[i] = uplift[i] > 0 ? raised : uplift[i];
    }
}

static Status make_splines(const Tectonics *t, const Frame *frame, Pool *pool, Spline *splines) {
    float *rise = POOL_ARRAY(pool, float, frame_cells(&t->lattice));
    TRY(pool_status(pool));
    for (int64_t i = 0; i < frame_cells(&t->lattice); i++) {
        const float net = t->belt[i] + t->arc[i] - RIFT_WEIGHT * t->rift[i];
        rise[i] = net / sqrtf(sqrtf(1 + net * net * net * net)); /* bends onto -1 and 1 */
    }
    TRY(spline_make(&t->lattice, t->bend_x, frame, pool, &splines[BEND_X]));
    TRY(spline_make(&t->lattice, t->bend_y, frame, pool, &splines[BEND_Y]));
    return spline_make(&t->lattice, rise, frame, pool, &splines[RISE]);
}

Status tectonics_modulate(const Tectonics *t, Modulation modulation, const Frame *frame,
                          const float *uplift_mm_yr, uint8_t *plate, float *result) {
    Pool pool = {0};
    Spline splines[SPLINES];
    const Status status = make_splines(t, frame, &pool, splines);
    const double step = 1 / (double)frame->world_width;
    const double row_step =
        (double)t->lattice.height / (double)(t->lattice.width * frame->world_height);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        for (int64_t x = 0, count; x < frame->width; x += count) {
            const int64_t i = y * frame->width + x,
                          column = wrap_i64(frame->column + x, frame->world_width);
            float values[SPLINES][PLATES_PIECE];
            count = min_i64(min_i64(PLATES_PIECE, frame->width - x), frame->world_width - column);
            for (int spline = 0; spline < SPLINES; spline++)
                spline_read(&splines[spline], x, y, count, values[spline]);
            tectonics_plates(t, (double)column + 0.5, ((double)(frame->row + y) + 0.5) * row_step,
                             step, count, values[BEND_X], values[BEND_Y], plate + i);
            modulate(values[RISE], uplift_mm_yr + i, modulation, count, result + i);
        }
    pool_free(&pool);
    return status;
}
