#include "cli/inputs/keeps.h"

#include "grid/extent.h"

/* The lock within a sphere's lock, or NULL. `own` is the chart that it lies on. */
static const Lock *charted_lock(const Lock *lock, Local *own) {
    const LockPart *part = lock_part(lock, KEEP_CHART);
    if (!part)
        return NULL;
    Lock *inner = tool_array(1, sizeof *inner);
    Text *file = tool_array(1, sizeof *file);
    text_add_bytes(file, part->bytes, (size_t)part->count);
    inner->source = lock->source;
    check(list_status(file));
    check_in(lock->source, lock_decode(file, inner));
    *own = local_of(&lock_need_grid(inner, LOCK_REGION)->frame);
    if (!own->is_chart)
        die("%s: its part \"" KEEP_CHART "\" is on no chart; restore it, or remove it",
            lock->source);
    return inner;
}

static const KeptTiles *open_detail(const Lock *inner) {
    KeptTiles *kept = tool_array(1, sizeof *kept);
    check_in(inner->source, keep_open(inner, kept));
    return kept;
}

/* Whether it may have detail within `radius_m` of a place on the map. */
static bool has_detail_near(const Lock *inner, const Local *own, Vec3 map_m, double radius_m) {
    const KeptTiles *kept = open_detail(inner);
    const Vec3 at = local_from_map(own, map_m);
    const Extent near = extent_with(EXTENT_EMPTY, at.x, at.y, radius_m);
    for (int64_t i = 0; i < kept->detail.count; i++)
        if (extents_touch(&inner->frame, near,
                          extent_of_frame(&((const KeepBlock *)kept->detail.items)[i].frame)))
            return true;
    return false;
}

/* A lock that has nothing on this chart stands as one of no ground. */
static const Lock *lock_on_chart(const char *path, const Frame *frame, const Local *local) {
    Local own;
    const Lock *inner = charted_lock(lock_load(path), &own);
    if (inner && local_is_same(&own, local) && own.middle_m == local->middle_m)
        return inner;
    const Extent m = extent_of_frame(frame);
    const Vec3 middle = {(m.west + m.east) / 2, (m.south + m.north) / 2, 0};
    if (inner && frame->width < frame->world_width &&
        has_detail_near(inner, &own, local_to_map(local, middle),
                        fmax(m.east - m.west, m.north - m.south) / 2))
        die("%s: its detail was made on another chart, about %g, %g and %.6g km wide; put "
            "tiles.chart_deg, width_km and cell_m back, or take the lock again with graben lock "
            "--replace, which keeps its coarse ground and gives it new detail",
            path, own.centre_deg.x, own.centre_deg.y, own.middle_m / 500);
    Lock *empty = tool_array(1, sizeof *empty);
    *empty = (Lock){path, .frame = *frame};
    return empty;
}

const KeptTiles *keeps_load(const List *paths, const Frame *frame) {
    const Local local = frame ? local_of(frame) : (Local){0};
    const Lock *locks = frame && !local.is_chart ? locks_load(paths, frame) : NULL;
    KeptTiles *kept = tool_array(paths->count, sizeof *kept);
    for (int64_t i = 0; i < paths->count; i++) {
        const char *path = word_at(paths, i);
        check_in(path, keep_open(locks            ? &locks[i]
                                 : local.is_chart ? lock_on_chart(path, frame, &local)
                                                  : lock_load(path),
                                 &kept[i]));
    }
    return kept;
}

bool keeps_fit_chart(const char *path, const Frame *lattice) {
    Local own;
    const Local local = local_of(lattice);
    const Lock *inner = charted_lock(lock_load(path), &own);
    if (!inner || !local_is_same(&own, &local))
        return false;
    const KeptTiles *kept = open_detail(inner);
    return kept->detail.count && keep_fits(kept->detail.items, lattice);
}

Vec2 keeps_chart_centre(const List *paths, const Frame *globe, const double window_m[4]) {
    const Vec3 middle = {window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2, 0};
    for (int64_t i = 0; i < paths->count; i++) {
        Local own;
        const Lock *inner = charted_lock(lock_load(word_at(paths, i)), &own);
        if (inner && has_detail_near(inner, &own, middle, length_of(window_m[2], window_m[3])))
            return own.centre_deg;
    }
    return local_centre_for(map_to_degrees(frame_world_width_m(globe), middle));
}

double keeps_spacing_m(const Lock *lock) {
    Local own;
    const Lock *inner = charted_lock(lock, &own);
    const List *blocks = &open_detail(inner ? inner : lock)->detail;
    return blocks->count ? ((const KeepBlock *)blocks->items)->frame.cell_m : 0;
}
