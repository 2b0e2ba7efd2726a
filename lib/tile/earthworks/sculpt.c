#include "tile/earthworks/sculpt.h"

#include "base/numeric.h"

static void move_ground(const Sculpted *ground, int64_t i, float delta_m) {
    const float before_m = ground->height_m[i];
    ground->height_m[i] += delta_m;
    if (!ground->water_m || !(ground->water_m[i] > 0))
        return;
    ground->water_m[i] = max_f(before_m + ground->water_m[i] - ground->height_m[i], 0);
    if (ground->land && ground->water_m[i] == 0)
        ground->land[i] = 1;
    if (ground->water_cover && ground->water_m[i] == 0)
        ground->water_cover[i] = 0;
}

Status sculpt_apply(const Decal *sculpt, const Sculpted *ground, Drift *drift) {
    const Frame *frame = ground->frame;
    const CoreBox rows = decal_rows(sculpt, frame), core = ground->core;
    Pool pool = {0};
    float *delta_m = POOL_ARRAY(&pool, float, 2 * frame->width);
    TRY(pool_status(&pool));
    float *base_m = delta_m + frame->width;
    *drift = (Drift){0};
    for (int64_t y = rows.top; y < rows.top + rows.height; y++) {
        if (!decal_row(sculpt, sculpt->values, frame, y, delta_m))
            continue;
        if (sculpt->base_m && y >= core.top && y < core.top + core.height) {
            decal_row(sculpt, sculpt->base_m, frame, y, base_m);
            for (int64_t x = core.left; x < core.left + core.width; x++) {
                const float moved_m = fabsf(ground->height_m[y * frame->width + x] - base_m[x]);
                if (delta_m[x] != 0 && moved_m > drift->most_m)
                    *drift = (Drift){moved_m, y * frame->width + x};
            }
        }
        for (int64_t x = 0; x < frame->width; x++)
            if (delta_m[x] != 0)
                move_ground(ground, y * frame->width + x, delta_m[x]);
    }
    pool_free(&pool);
    return OK;
}

CoreBox sculpt_subtract(const Frame *frame, const float *edited_m, const float *generated_m,
                        float tolerance_m, float *delta_m) {
    int64_t left = frame->width, right = 0, top = frame->height, bottom = 0;
    for (int64_t y = 0, i = 0; y < frame->height; y++)
        for (int64_t x = 0; x < frame->width; x++, i++) {
            const float difference_m = edited_m[i] - generated_m[i];
            delta_m[i] = fabsf(difference_m) > tolerance_m ? difference_m : 0;
            if (delta_m[i] != 0) {
                left = min_i64(left, max_i64(x - 1, 0));
                right = max_i64(right, min_i64(x + 2, frame->width));
                top = min_i64(top, max_i64(y - 1, 0));
                bottom = min_i64(y + 2, frame->height);
            }
        }
    return bottom ? (CoreBox){left, top, right - left, bottom - top} : (CoreBox){0};
}
