/* Paint that is under half opaque is blank. Round a soft brush's stroke that is meant, but a stroke
 * that is faint all through is lost. */
#include "world/overlay/overlay.h"
#include "world/paint/census.h"

enum {
    LEAST_ALPHA = 5,   /* what an eraser leaves is fainter, and cannot be seen */
    COLOR_SLACK = 16,  /* in each channel, beside what premultiplying rounds away */
    OTHER_COLOR = 256, /* stands for a mark, where the colour is none's */
};

static int alpha_at(const Picture *picture, int64_t index) {
    return picture->pixels[4 * index + 3];
}

/* 0 for a pixel that cannot be seen. */
static int mark_at(const Overlay *overlay, const Picture *picture, int64_t index) {
    const int alpha = alpha_at(picture, index);
    if (alpha < LEAST_ALPHA)
        return 0;
    const uint32_t rgb = overlay_color_at(picture, index);
    const int slack = COLOR_SLACK + UINT8_MAX / alpha;
    int nearest = OTHER_COLOR, least = 3 * slack * slack + 1;
    for (int mark = 1; mark < overlay->marks->count; mark++) {
        const int distance2 = color_distance2(overlay->marks->items[mark].rgb, rgb);
        nearest = distance2 < least ? mark : nearest;
        least = distance2 < least ? distance2 : least;
    }
    return nearest;
}

/* Fills the faint pixels of one mark that touch the first. Returns whether they are only a fringe.
 */
static bool fill_stroke(const Overlay *overlay, const Picture *picture, uint8_t *seen, List *pixels,
                        int mark) {
    const int64_t width = picture->width;
    bool is_fringe = false;
    for (int64_t i = 0; i < pixels->count; i++) {
        const int64_t at = ((int64_t *)pixels->items)[i];
        for (int k = 0; k < 9; k++) {
            const int64_t next =
                frame_cell(&overlay->pixels, at % width + k % 3 - 1, at / width + k / 3 - 1);
            const int other = next < 0 ? 0 : mark_at(overlay, picture, next);
            const bool is_solid = other && alpha_at(picture, next) >= OVERLAY_SOLID_ALPHA;
            is_fringe |= other == mark
                             ? is_solid
                             : other && (mark == OTHER_COLOR || (is_solid && other == OTHER_COLOR));
            if (other == mark && !is_solid && !seen[next]) {
                seen[next] = 1;
                LIST_PUSH(pixels, int64_t, next);
            }
        }
    }
    return is_fringe;
}

Status overlay_find_faint(Overlay *overlay, const Picture *picture) {
    const int64_t count = frame_cells(&overlay->pixels);
    Pool pool = {0};
    uint8_t *seen = POOL_ARRAY(&pool, uint8_t, count);
    TRY(pool_status(&pool));
    List pixels = {0};
    for (int64_t i = 0; i < count; i++) {
        if (alpha_at(picture, i) < LEAST_ALPHA || alpha_at(picture, i) >= OVERLAY_SOLID_ALPHA ||
            seen[i])
            continue;
        const int mark = mark_at(overlay, picture, i);
        seen[i] = 1;
        pixels.count = 0;
        LIST_PUSH(&pixels, int64_t, i);
        if (!fill_stroke(overlay, picture, seen, &pixels, mark) && pixels.count)
            LIST_PUSH(&overlay->faint, FaintStroke,
                      (FaintStroke){mark == OTHER_COLOR ? 0 : mark, pixels.count,
                                    ((int64_t *)pixels.items)[pixels.count / 2]});
    }
    const Status status = list_status(&pixels);
    list_free(&pixels);
    pool_free(&pool);
    TRY(status);
    return list_status(&overlay->faint);
}
