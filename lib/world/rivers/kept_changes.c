/* How the rivers differ from those that the locks keep. */
#include "world/rivers/kept.h"

static int compare_north(const void *a, const void *b) {
    return COMPARE(((const WaterVertex *)a)->y, ((const WaterVertex *)b)->y);
}

static bool has_vertex(const List *sorted, const WaterVertex *wanted, double turn_m) {
    const WaterVertex *all = sorted->items;
    int64_t low = 0;
    for (int64_t high = sorted->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        *(all[middle].y < wanted->y ? &low : &high) = middle + (all[middle].y < wanted->y);
    }
    for (; low < sorted->count && all[low].y == wanted->y; low++)
        if (fabs(seam_offset(all[low].x, wanted->x, turn_m)) < SAME_PLACE_M &&
            all[low].z == wanted->z && all[low].width_m == wanted->width_m &&
            all[low].depth_m == wanted->depth_m)
            return true;
    return false;
}

static void find_moved(const KeptWaters *kept, const LockedWater *water, const List *sorted,
                       bool in_rims, Finding *moved) {
    const Frame *frame = kept->d->ground.frame;
    for (const KeptVertex *v = water->vertices; v < water->vertices + water->vertex_count; v++) {
        const Vec3 at = point_from_world(frame, (Vec3){v->at.x, v->at.y, 0});
        if (kept_owner(kept, at) == water && frame_cell_at(frame, at) >= 0 &&
            (in_rims || (water->is_exact && lock_distance_m(water->lock, v->at.x, v->at.y) == 0)) &&
            !has_vertex(sorted, &v->at, frame_turn_m(frame)))
            finding_add(moved, (Finding){.at = at, .lock = water->lock});
    }
}

Status kept_find_moved(const KeptWaters *kept, const Waters *waters, bool in_rims, Finding *moved) {
    List near = {0};
    for (const LockedWater *water = kept->waters; water < kept->waters + kept->count; water++) {
        near.count = 0;
        for (int64_t r = 0; water->vertex_count && r < waters->reaches.count; r++) {
            const Reach *reach = waters_reach(waters, r);
            if (extents_touch(kept->d->ground.frame, reach->box,
                              extent_of_frame(&water->lock->frame)))
                for (int64_t i = 0; i < reach->count; i++)
                    LIST_PUSH(&near, WaterVertex, *waters_vertex(waters, reach->first + i));
        }
        list_sort(&near, sizeof(WaterVertex), compare_north);
        if (water->vertex_count)
            find_moved(kept, water, &near, in_rims, moved);
    }
    return list_end(&near);
}

static void compare_flow(const KeptWaters *kept, const Channels *channels, const KeptStep *step,
                         Finding *changed) {
    const WaterVertex *v = &step->first->at;
    const int32_t index = channels_index(channels, step->from, false);
    if (index < 0 || !step->is_exact || channels->nodes[index].role != NODE_RUN ||
        step->first->is_first || v->depth_m == 0 || lock_distance_m(step->lock, v->x, v->y) > 0)
        return;
    const double was = v->discharge_m3_s, is = channels->nodes[index].out.m3_s;
    if (fmax(was, is) > KEPT_LEEWAY * fmin(was, is))
        finding_add(changed, (Finding){.at = drainage_centre(kept->d, step->from),
                                       .was = was,
                                       .is = is,
                                       .badness = fabs(was - is),
                                       .lock = step->lock});
}

void kept_compare_flows(const KeptWaters *kept, const Channels *channels, Finding *strays,
                        Finding *changed) {
    const Drainage *d = kept->d;
    for (int64_t i = 0; i < kept->steps.count; i++)
        compare_flow(kept, channels, kept_step(kept, i), changed);
    for (const ChannelNode *node = channels->nodes; node < channels->nodes + channels->count;
         node++) {
        const ChannelNode *below = node->down < 0 ? node : &channels->nodes[node->down];
        const uint8_t here = d->kept[node->cell];
        if (below->role != NODE_RUN || (here & KEPT_GROUND && (here & KEPT_EXACT) == 0) ||
            (here & (KEPT_GROUND | KEPT_RIVER)) == KEPT_GROUND ||
            (d->kept[below->cell] & (KEPT_GROUND | KEPT_RIVER)) != KEPT_GROUND)
            continue;
        const Vec3 at = drainage_centre(d, below->cell);
        finding_add(strays, (Finding){.at = at,
                                      .is = node->out.m3_s,
                                      .badness = node->out.m3_s,
                                      .lock = kept_owner(kept, at)->lock});
    }
}
