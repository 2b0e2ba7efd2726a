/* The belts, arcs and rifts of a coarse lattice, applied to every cell of a grid. */
#include "world/geology/plates.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/spline.h"

#define RIFT_WEIGHT 0.6F /* beside a belt's, at the same speed */

enum { RUN = 1024 };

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

Status tectonics_modulate(const Tectonics *t, Modulation modulation, const Frame *frame,
                          const float *uplift_mm_yr, float *result) {
    Pool pool = {0};
    float *rise = POOL_ARRAY(&pool, float, frame_cells(&t->lattice));
    TRY(pool_status(&pool));
    for (int64_t i = 0; i < frame_cells(&t->lattice); i++) {
        const float net = t->belt[i] + t->arc[i] - RIFT_WEIGHT * t->rift[i];
        rise[i] = net / sqrtf(sqrtf(1 + net * net * net * net)); /* bends onto -1 and 1 */
    }
    Spline spline;
    const Status status = spline_make(&t->lattice, rise, frame, &pool, &spline);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        for (int64_t x = 0, i = y * frame->width; x < frame->width; x += RUN, i += RUN) {
            const int64_t count = min_i64(RUN, frame->width - x);
            float values[RUN];
            spline_read(&spline, x, y, count, values);
            modulate(values, uplift_mm_yr + i, modulation, count, result + i);
        }
    pool_free(&pool);
    return status;
}
