#include "world/overlay/strokes.h"

enum { WIDEST_CROSSING_PX = 24 };

static bool may_cover(MarkKind over, MarkKind kind) {
    return mark_is_line(over) || (kind == MARK_RIVER && mark_is_place(over));
}

/* Whether `kind` is the first thing met on the way out from under what covers it. */
static bool leads_to(const Skeleton *skeleton, const Overlay *overlay, int64_t pixel, int k,
                     MarkKind kind) {
    for (int step = 0; step < WIDEST_CROSSING_PX; step++) {
        pixel = frame_neighbour(&skeleton->frame, pixel, k);
        const MarkKind met = pixel < 0 ? MARK_NONE : overlay_kind(overlay, overlay->painted[pixel]);
        if (met == kind || !may_cover(met, kind))
            return met == kind;
    }
    return false;
}

void strokes_select(Skeleton *skeleton, const Overlay *overlay, MarkKind kind) {
    for (int64_t i = 0; i < frame_cells(&skeleton->frame); i++) {
        if (!overlay->painted[i] || !may_cover(overlay_kind(overlay, overlay->painted[i]), kind))
            continue;
        bool is_on = overlay_kind(overlay, overlay->painted[i]) == kind;
        for (int k = 0; k < 4 && !is_on; k++)
            is_on = leads_to(skeleton, overlay, i, k, kind) &&
                    leads_to(skeleton, overlay, i, k + 4, kind);
        if (is_on)
            skeleton_add(skeleton, i);
    }
}
