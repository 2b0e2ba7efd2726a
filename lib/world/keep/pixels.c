/* The paint and the woods that locks keep. */
#include <stdlib.h>

#include "base/parallel.h"
#include "field/window.h"
#include "world/keep/steps.h"

/* The index in a record's window of the pixel under one of the overlay's, which may be of another
 * size, or of a neighbour of it; -1 if it has none. */
static int64_t pixel_then(const Record *record, const Frame *pixels, int64_t pixel, int east,
                          int south) {
    const Frame *window = &record->pixels.frame;
    if (!record->pixels.layer_count)
        return -1;
    const int64_t column =
        (2 * (pixel % pixels->width) + 1) * window->world_width / (2 * pixels->width);
    const int64_t row =
        (2 * (pixel / pixels->width) + 1) * window->world_height / (2 * pixels->height);
    const int64_t x = frame_wrap_column(window, column + east - window->column),
                  y = row + south - window->row;
    return x >= 0 && x < window->width && y >= 0 && y < window->height ? y * window->width + x : -1;
}

static uint8_t mark_then(const KeptMarks *kept, const char *layer, int64_t index) {
    return index < 0 ? 0
                     : kept->mark_of[(
                           (const uint8_t *)grid_find(&kept->record.pixels, layer)->data)[index]];
}

/* On a painting of another size, an edge may lie a pixel off. */
static bool was_painted(const KeptMarks *area, const Frame *pixels, int64_t pixel, int mark) {
    const int slack = area->record.pixels.frame.world_width != pixels->width;
    for (int south = -slack; south <= slack; south++)
        for (int east = -slack; east <= slack; east++)
            if (mark_then(area, "painted", pixel_then(&area->record, pixels, pixel, east, south)) ==
                mark)
                return true;
    return false;
}

static void claim_pixels(Keeping *keep, const Overlay *overlay, int64_t area) {
    const Frame window = lock_pixel_window(keep->areas[area].lock, overlay);
    for (int64_t i = 0; i < frame_cells(&window); i++) {
        const int64_t pixel =
            window_cell(&overlay->pixels, &window, i % window.width, i / window.width);
        double own_m, other_m = INFINITY;
        if (keep->holder[pixel])
            lock_holds_pixel(keep->areas[keep->holder[pixel] - 1].lock, overlay, pixel, &other_m);
        if (lock_holds_pixel(keep->areas[area].lock, overlay, pixel, &own_m) && own_m < other_m)
            keep->holder[pixel] = (uint16_t)(area + 1);
    }
}

/* Counts what it overrules by the new mark, and as mark 0 where paint was erased. */
static void restore_paint(Keeping *keep, Overlay *overlay, int64_t index) {
    const KeptMarks *area = &keep->areas[index];
    const Frame window = lock_pixel_window(area->lock, overlay), *pixels = &overlay->pixels;
    int64_t counts[256] = {0}, first[256];
    for (int64_t i = 0; i < frame_cells(&window); i++) {
        const int64_t pixel = window_cell(pixels, &window, i % window.width, i / window.width);
        const uint8_t mark = overlay->painted[pixel];
        if (keep->holder[pixel] != index + 1)
            continue;
        if (!was_painted(area, pixels, pixel, mark) && !counts[mark]++)
            first[mark] = pixel;
        overlay->painted[pixel] =
            mark_then(area, "painted", pixel_then(&area->record, pixels, pixel, 0, 0));
    }
    for (int mark = 0; mark < overlay->marks->count; mark++) {
        if (!counts[mark])
            continue;
        const Vec3 at = overlay_pixel_place(overlay, first[mark]);
        keep_notice(
            keep, area, at,
            "overruled %lld pixels of the overlay that were %s%s%s in or beside the lock, the "
            "first at %.0f, %.0f m (pixel %lld,%lld); undo that, or remove the lock",
            (long long)counts[mark], mark ? "newly painted \"" : "erased",
            mark ? overlay->marks->items[mark].name : "", mark ? "\"" : "", at.x, at.y,
            (long long)(first[mark] % pixels->width), (long long)(first[mark] / pixels->width));
    }
}

Status keep_paint(Keeping *keep, Overlay *overlay) {
    keep->holder = POOL_ARRAY(&keep->pool, uint16_t, frame_cells(&overlay->pixels));
    TRY(pool_status(&keep->pool));
    if (keep->area_count > UINT16_MAX)
        return FAIL("there are over %d locks", UINT16_MAX);
    for (int64_t area = 0; area < keep->area_count; area++)
        claim_pixels(keep, overlay, area);
    for (int64_t area = 0; area < keep->area_count; area++)
        restore_paint(keep, overlay, area);
    return OK;
}

/* The valleys' wood, or lack of one, stands where the ground is within a step of what it was. */
static uint8_t valleys_wood(const Keeping *keep, const Overlay *overlay, const Terrain *ground,
                            int64_t pixel) {
    const KeptMarks *valleys = keep->valleys;
    const uint8_t fresh = overlay->areas[pixel];
    const int64_t index = pixel_then(&valleys->record, &overlay->pixels, pixel, 0, 0);
    if (index < 0)
        return fresh;
    const int then = ((const uint16_t *)grid_find(&valleys->record.pixels, "step")->data)[index];
    const int now = then ? wood_step(overlay, ground, pixel) : 0;
    const uint8_t kept = mark_then(valleys, "areas", index);
    if (!now || abs(now - then) > 1)
        return fresh;
    const int64_t cell = terrain_cell(ground, overlay_pixel_place(overlay, pixel));
    if (keep->stands[kept] && overlay_kind(overlay, kept) == MARK_FOREST &&
        terrain_is_open(ground, cell, overlay->marks->items[kept].generate.not_class))
        return kept;
    return keep->stands[fresh] ? 0 : fresh;
}

/* A kept town clears nothing anew, though rounding may put its centre in the next pixel. */
static bool is_new_clearing(const Overlay *overlay, int64_t pixel) {
    if (overlay_kind(overlay, overlay->drafted[pixel]) != MARK_SETTLEMENT)
        return false;
    const Vec3 at = overlay_pixel_place(overlay, pixel);
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *town = overlay_blob(overlay, i);
        if (town->mark == overlay->drafted[pixel] && (town->is_generated || town->listed) &&
            !town->kept &&
            map_distance(&overlay->map, at, town->centre) <
                (town->east - town->west) / 2 + 2 * overlay_pixel_m(overlay))
            return true;
    }
    return false;
}

static void keep_pixel(const Keeping *keep, Overlay *overlay, const Terrain *ground,
                       int64_t pixel) {
    const bool is_free = !overlay->painted[pixel] &&
                         overlay_kind(overlay, overlay->drafted[pixel]) != MARK_SETTLEMENT;
    if (keep->holder[pixel]) {
        const KeptMarks *area = &keep->areas[keep->holder[pixel] - 1];
        overlay->areas[pixel] =
            mark_then(area, "areas", pixel_then(&area->record, &overlay->pixels, pixel, 0, 0));
    } else if (keep->valleys && !overlay->painted[pixel] && !is_new_clearing(overlay, pixel)) {
        overlay->areas[pixel] = valleys_wood(keep, overlay, ground, pixel);
    }
    if (is_free)
        overlay->drafted[pixel] = overlay->areas[pixel];
}

Status keep_woods(Keeping *keep, Overlay *overlay, const Terrain *ground, SettleReport *report) {
    const int64_t count = frame_cells(&overlay->pixels);
    PARALLEL_CELLS(count)
    for (int64_t i = 0; i < count; i++)
        keep_pixel(keep, overlay, ground, i);

    int64_t others = 0;
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob blob = *overlay_blob(overlay, i);
        if (!blob.is_generated || overlay_kind(overlay, blob.mark) != MARK_FOREST)
            *overlay_blob(overlay, others++) = blob;
    }
    overlay->blobs.count = others;
    Pool pool = {0};
    uint8_t *woods = POOL_ARRAY(&pool, uint8_t, count);
    Status status = pool_status(&pool);
    for (int mark = 1; mark < overlay->marks->count && !status.failed; mark++) {
        if (overlay_kind(overlay, mark) != MARK_FOREST)
            continue;
        report->woods[mark] = 0;
        for (int64_t i = 0; i < count; i++) {
            woods[i] = overlay->areas[i] == mark && !overlay->painted[i] ? (uint8_t)mark : 0;
            report->woods[mark] += woods[i] > 0;
        }
        status = overlay_find_blobs(overlay, woods, true);
    }
    pool_free(&pool);
    return status;
}
