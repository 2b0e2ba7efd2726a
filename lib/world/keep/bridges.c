/* The bridges that locks keep. */
#include "world/keep/steps.h"

/* A bridge that is found again from rounded points lies this near to where it was. */
#define SAME_BRIDGE_M 0.05

typedef struct {
    Bridge bridge;
    double along; /* its path, in points */
} PlacedBridge;

static Vec3 middle_of(const Bridge *bridge) {
    return point_between(bridge->from, bridge->to, 0.5);
}

static bool is_same_end(Vec3 a, Vec3 b) {
    return point_distance(a, b) < SAME_BRIDGE_M && fabs(a.z - b.z) < SAME_BRIDGE_M;
}

static void round_as_before(const Record *record, Bridge *bridge) {
    for (int64_t i = 0; i < record->bridges.count; i++) {
        const Bridge *then = (const Bridge *)record->bridges.items + i;
        if (is_same_end(then->from, bridge->from) && is_same_end(then->to, bridge->to))
            *bridge = (Bridge){bridge->path, then->from, then->to, then->length_m};
    }
}

/* Puts a bridge on the nearest of the roads from `first` up to `end`, if there is one. */
static void place_bridge(const Overlay *overlay, Bridge bridge, int64_t first, int64_t end,
                         List *placed) {
    PlacedBridge best = {bridge, -1};
    double best_m = INFINITY;
    for (int64_t p = first; p < end; p++) {
        const Line *line = &overlay_path(overlay, p)->line;
        for (int64_t i = 1; overlay_is_road(overlay, p) && i < line->count; i++) {
            const Vec3 a = *line_at(line, i - 1), b = *line_at(line, i);
            Vec3 at = middle_of(&bridge);
            at.x = map_near(&overlay->map, at.x, a.x);
            const double share = point_project(at, a, b),
                         away_m = point_distance(at, point_between(a, b, share));
            if (away_m < best_m) {
                best.bridge.path = p;
                best.along = (double)i + share;
                best_m = away_m;
            }
        }
    }
    if (isfinite(best_m))
        LIST_PUSH(placed, PlacedBridge, best);
}

static int along_the_paths(const void *a, const void *b) {
    const PlacedBridge *p = a, *q = b;
    if (p->bridge.path != q->bridge.path)
        return COMPARE(p->bridge.path, q->bridge.path);
    return p->along != q->along ? COMPARE(p->along, q->along)
                                : COMPARE(p->bridge.from.x, q->bridge.from.x);
}

Status keep_bridges(Keeping *keep, Overlay *overlay) {
    List placed = {0};
    for (int64_t i = 0; i < overlay->bridges.count; i++) {
        Bridge bridge = ((const Bridge *)overlay->bridges.items)[i];
        if (keep->valleys)
            round_as_before(&keep->valleys->record, &bridge);
        if (!keep_owner(keep, middle_of(&bridge)))
            place_bridge(overlay, bridge, bridge.path, bridge.path + 1, &placed);
    }
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++)
        for (int64_t i = 0; i < area->record.bridges.count; i++) {
            const Bridge *bridge = (const Bridge *)area->record.bridges.items + i;
            if (keep_owner(keep, middle_of(bridge)) == area)
                place_bridge(overlay, *bridge, 0, overlay->paths.count, &placed);
        }
    list_sort(&placed, sizeof(PlacedBridge), along_the_paths);
    overlay->bridges.count = 0;
    for (int64_t i = 0; i < placed.count; i++)
        LIST_PUSH(&overlay->bridges, Bridge, ((const PlacedBridge *)placed.items)[i].bridge);
    TRY(list_end(&placed));
    return list_status(&overlay->bridges);
}
