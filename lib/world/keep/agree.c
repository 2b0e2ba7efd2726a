/* Whether two records hold the same, in whatever order and however their roads are divided. */
#include "world/keep/record.h"

/* Less than the millimetre that a record is rounded to. */
#define SAME_FIGURE_M 1e-4

typedef struct {
    const Leg *leg;
    const RecordRoad *road;
} RoadLeg;

static bool legs_agree(const Leg *a, const Leg *b) {
    return is_near(a->from, b->from, SAME_FIGURE_M) && is_near(a->to, b->to, SAME_FIGURE_M) &&
           a->banks_m == b->banks_m;
}

static bool places_agree(const RecordPlace *a, const RecordPlace *b) {
    const Blob *p = &a->blob, *q = &b->blob;
    return p->mark == q->mark && p->is_generated == q->is_generated &&
           strcmp(p->name, q->name) == 0 && (*p->name || p->number == q->number) &&
           fabs(p->pad_radius_m - q->pad_radius_m) < JSON_SLACK_M &&
           fabs(p->centre.z - q->centre.z) < SAME_FIGURE_M &&
           (p->pad_radius_m > 0 ? legs_agree(&a->pad, &b->pad)
                                : is_near(p->centre, q->centre, JSON_SLACK_M));
}

static bool has_place(const Record *record, const RecordPlace *place) {
    for (int64_t i = 0; i < record->places.count; i++)
        if (places_agree((const RecordPlace *)record->places.items + i, place))
            return true;
    return false;
}

static bool has_bridge(const Record *record, const Bridge *bridge) {
    for (int64_t i = 0; i < record->bridges.count; i++) {
        const Bridge *own = (const Bridge *)record->bridges.items + i;
        if (is_near(own->from, bridge->from, JSON_SLACK_M) &&
            is_near(own->to, bridge->to, JSON_SLACK_M))
            return true;
    }
    return false;
}

static int by_place(const void *a, const void *b) {
    const Leg *p = ((const RoadLeg *)a)->leg, *q = ((const RoadLeg *)b)->leg;
    const double gaps_m[] = {p->from.x - q->from.x, p->from.y - q->from.y, p->to.x - q->to.x,
                             p->to.y - q->to.y};
    for (int i = 0; i < COUNT_OF(gaps_m); i++)
        if (fabs(gaps_m[i]) > SAME_FIGURE_M)
            return COMPARE(gaps_m[i], 0);
    return COMPARE(p, q);
}

static void list_legs(const Record *record, const Lock *lock, List *legs) {
    for (int64_t r = 0; r < record->roads.count; r++) {
        const RecordRoad *road = (const RecordRoad *)record->roads.items + r;
        for (int64_t i = 0; i + 1 < road->count; i++) {
            const Leg *leg = &record_points(record, road)[i].leg;
            if (lock_holds_point(lock, leg_middle(leg)))
                LIST_PUSH(legs, RoadLeg, (RoadLeg){leg, road});
        }
    }
    list_sort(legs, sizeof(RoadLeg), by_place);
}

static bool roads_agree(const RecordRoad *a, const RecordRoad *b) {
    return a->mark == b->mark && a->is_generated == b->is_generated &&
           fabs(a->width_m - b->width_m) < JSON_SLACK_M && fabs(a->grade - b->grade) < SAME_GRADE;
}

/* New roads may come a little within the reach, where they join the kept ones. */
static bool is_past_rim(const Lock *lock, Vec3 from, Vec3 to) {
    const Vec3 middle = point_between(from, to, 0.5);
    return lock_distance_m(lock, middle.x, middle.y) > lock_rim_m(lock);
}

Status record_agrees(const Record *now, const Record *then, const Lock *lock, bool *agrees) {
    *agrees = now->places.count == then->places.count;
    for (int64_t i = 0; *agrees && i < then->places.count; i++)
        *agrees = has_place(now, (const RecordPlace *)then->places.items + i);
    for (int64_t i = 0; *agrees && i < then->bridges.count; i++)
        *agrees = has_bridge(now, (const Bridge *)then->bridges.items + i);
    for (int64_t i = 0; *agrees && i < now->bridges.count; i++) {
        const Bridge *bridge = (const Bridge *)now->bridges.items + i;
        *agrees = has_bridge(then, bridge) || is_past_rim(lock, bridge->from, bridge->to);
    }
    List built = {0}, kept = {0};
    list_legs(now, lock, &built);
    list_legs(then, lock, &kept);
    int64_t found = 0;
    for (int64_t i = 0; *agrees && i < built.count; i++) {
        const RoadLeg *own = (const RoadLeg *)built.items + i;
        const RoadLeg *other = found < kept.count ? (const RoadLeg *)kept.items + found : NULL;
        const bool is_kept =
            other && legs_agree(own->leg, other->leg) && roads_agree(own->road, other->road);
        found += is_kept;
        *agrees = is_kept || is_past_rim(lock, own->leg->from, own->leg->to);
    }
    *agrees &= found == kept.count;
    built.refused_bytes += kept.refused_bytes;
    list_free(&kept);
    return list_end(&built);
}
