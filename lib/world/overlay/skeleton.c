#include "world/overlay/skeleton.h"

enum { WIDEST_CROSSING_PX = 24 };

const int SKELETON_EAST[8] = {1, 1, 0, -1, -1, -1, 0, 1};
const int SKELETON_SOUTH[8] = {0, 1, 1, 1, 0, -1, -1, -1};

int64_t skeleton_beside(const Skeleton *skeleton, int64_t pixel, int k) {
    const Frame *frame = skeleton->frame;
    return raster_index(frame, pixel % frame->width + SKELETON_EAST[k],
                        pixel / frame->width + SKELETON_SOUTH[k]);
}

static bool is_on_beside(const Skeleton *skeleton, int64_t pixel, int k) {
    const int64_t other = skeleton_beside(skeleton, pixel, k);
    return other >= 0 && skeleton->on[other];
}

static unsigned ring_of(const Skeleton *skeleton, int64_t pixel) {
    unsigned ring = 0;
    for (int k = 0; k < 8; k++)
        ring |= (unsigned)is_on_beside(skeleton, pixel, k) << k;
    return ring;
}

unsigned skeleton_links(const Skeleton *skeleton, int64_t pixel) {
    const unsigned ring = ring_of(skeleton, pixel), sides = ring & 0x55;
    return ring & ~(sides << 1 | sides >> 1 | (sides & 1) << 7);
}

static bool may_cover(MarkKind over, MarkKind kind) {
    return mark_is_line(over) || (kind == MARK_RIVER && mark_is_place(over));
}

/* Whether `kind` is the first thing met on the way out from under what covers it. */
static bool leads_to(const Skeleton *skeleton, const Overlay *overlay, int64_t pixel, int k,
                     MarkKind kind) {
    for (int step = 0; step < WIDEST_CROSSING_PX; step++) {
        pixel = skeleton_beside(skeleton, pixel, k);
        const MarkKind met = pixel < 0 ? MARK_NONE : overlay_kind(overlay, overlay->painted[pixel]);
        if (met == kind || !may_cover(met, kind))
            return met == kind;
    }
    return false;
}

void skeleton_select(Skeleton *skeleton, const Overlay *overlay, MarkKind kind) {
    for (int64_t i = 0; i < frame_cells(skeleton->frame); i++) {
        if (!overlay->painted[i] || !may_cover(overlay_kind(overlay, overlay->painted[i]), kind))
            continue;
        bool is_on = overlay_kind(overlay, overlay->painted[i]) == kind;
        for (int k = 0; k < 4 && !is_on; k++)
            is_on = leads_to(skeleton, overlay, i, k, kind) &&
                    leads_to(skeleton, overlay, i, k + 4, kind);
        if (is_on) {
            skeleton->on[i] = 1;
            LIST_PUSH(&skeleton->pixels, int64_t, i);
        }
    }
}

/* Yokoi's connectivity number is 1, and the pixel is not the end of a line. */
static bool is_spare(unsigned ring) {
    const unsigned off = ~(ring | ring << 8);
    int number = 0;
    for (int k = 0; k < 8; k += 2)
        number += (off >> k & 1) && (off >> k & 7) != 7;
    return number == 1 && __builtin_popcount(ring) > 1;
}

/* Peels one layer from side `k`. Returns whether anything went. */
static bool peel(Skeleton *skeleton, int k, int round, List *rim) {
    int64_t *pixels = skeleton->pixels.items, kept = 0;
    rim->count = 0;
    for (int64_t i = 0; i < skeleton->pixels.count; i++) {
        if (!skeleton->on[pixels[i]])
            continue;
        pixels[kept++] = pixels[i];
        if (!is_on_beside(skeleton, pixels[i], k) && is_spare(ring_of(skeleton, pixels[i])))
            LIST_PUSH(rim, int64_t, pixels[i]);
    }
    skeleton->pixels.count = kept;
    const uint8_t depth = (uint8_t)min_i64(round + 1, UINT8_MAX);
    bool has_changed = false;
    for (int64_t i = 0; i < rim->count; i++) {
        const int64_t pixel = ((const int64_t *)rim->items)[i];
        if (!is_spare(ring_of(skeleton, pixel)))
            continue;
        skeleton->on[pixel] = 0;
        has_changed = true;
        for (int n = 0; n < 8; n++) {
            const int64_t other = skeleton_beside(skeleton, pixel, n);
            if (other >= 0 && skeleton->on[other] && skeleton->on[other] < depth)
                skeleton->on[other] = depth;
        }
    }
    return has_changed;
}

void skeleton_thin(Skeleton *skeleton) {
    static const int sides[4] = {6, 2, 0, 4};
    List rim = {0};
    bool has_changed = true;
    for (int round = 1; has_changed; round++) {
        has_changed = false;
        for (int side = 0; side < 4; side++)
            has_changed |= peel(skeleton, sides[side], round, &rim);
    }
    skeleton->pixels.refused_bytes += rim.refused_bytes;
    list_free(&rim);
}
