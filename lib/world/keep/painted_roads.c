/* Painted roads are always traced from the paint, and then give way to what the valleys hold. */
#include "world/keep/steps.h"
#include "world/settle/route.h"

/* Two lines are one road if they are nearer than this share of their points' spacing. */
#define SAME_LINE_SPACINGS 0.2
enum { LOOK_AHEAD = 4 };

/* How far a recorded road runs with a line, from the first point of both or from the last. */
typedef struct {
    const RecordRoad *road;
    int64_t legs;   /* of the road */
    int64_t passed; /* points of the line that those stand for */
} Stretch;

static Vec3 point_from(const Line *line, int end, int64_t index) {
    return *line_at(line, end ? line->count - 1 - index : index);
}

static Stretch follow(const Record *record, const RecordRoad *road, const Line *line, int end,
                      double slack_m) {
    const RecordPoint *points = record_points(record, road);
    Stretch stretch = {road, 0, 1};
    if (point_distance(points[end ? road->count - 1 : 0].leg.from, point_from(line, end, 0)) >
        SAME_PLACE_M)
        return stretch;
    for (int64_t i = 1, leg = 0; i < road->count; i++) {
        const Vec3 at = points[end ? road->count - 1 - i : i].leg.from;
        const int64_t last = min_i64(leg + LOOK_AHEAD, line->count - 2);
        if (i == road->count - 1 && last == line->count - 2 &&
            point_distance(at, point_from(line, !end, 0)) <= SAME_PLACE_M)
            return (Stretch){road, i, line->count};
        for (; leg <= last; leg++) {
            const Vec3 a = point_from(line, end, leg), b = point_from(line, end, leg + 1);
            if (point_distance(at, point_between(a, b, point_project(at, a, b))) <= slack_m)
                break;
        }
        if (leg > last)
            break;
        if (leg + 3 < line->count)
            stretch = (Stretch){road, i, leg + 2};
    }
    return stretch;
}

static Stretch longest_stretch(const Record *record, const Path *path, int end, double slack_m) {
    Stretch best = {NULL, 0, 1};
    for (int64_t r = 0; r < record->roads.count; r++) {
        const RecordRoad *road = (const RecordRoad *)record->roads.items + r;
        const Stretch stretch = !road->is_generated && road->mark == path->mark
                                    ? follow(record, road, &path->line, end, slack_m)
                                    : best;
        best = stretch.legs > best.legs ? stretch : best;
    }
    return best;
}

/* Continues `result` by some of a recorded road's points. */
static Status add_stretch(Keeping *keep, const Terrain *ground, const RecordRoad *road,
                          int64_t first, int64_t last, Path *result) {
    const RecordPoint *points = record_points(&keep->valleys->record, road);
    Pool pool = {0};
    Subgrade *now = POOL_ARRAY(&pool, Subgrade, road->count);
    bool *holds = POOL_ARRAY(&pool, bool, road->count);
    const Status status = pool_status(&pool);
    if (!status.failed)
        keep_survey_road(keep, &keep->valleys->record, road, ground, now, holds);
    for (int64_t i = first; i <= last && !status.failed; i++) {
        if (result->line.count)
            LIST_PUSH(&result->legs, const Leg *,
                      i > first && holds[i - 1] && holds[i] ? &points[i - 1].leg : NULL);
        line_push(&result->line, points[i].leg.from);
    }
    pool_free(&pool);
    return status;
}

/* The recorded points at either end, and the new ones between. */
static Status splice(Keeping *keep, const Terrain *ground, const Path *path, Stretch head,
                     Stretch tail, Path *result) {
    if (head.legs)
        TRY(add_stretch(keep, ground, head.road, 0, head.legs, result));
    for (int64_t i = head.legs ? head.passed : 0;
         i < path->line.count - (tail.legs ? tail.passed : 0); i++) {
        if (result->line.count)
            LIST_PUSH(&result->legs, const Leg *, NULL);
        line_push(&result->line, *line_at(&path->line, i));
    }
    if (tail.legs)
        TRY(add_stretch(keep, ground, tail.road, tail.road->count - 1 - tail.legs,
                        tail.road->count - 1, result));
    TRY(list_status(&result->legs));
    return list_status(&result->line);
}

Status keep_painted_roads(Keeping *keep, Overlay *overlay, const Terrain *ground) {
    if (!keep->valleys || keep->valleys->record.cell_m != ground->frame->cell_m)
        return OK;
    const double slack_m = SAME_LINE_SPACINGS * route_step_m(ground) / 2;
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        Path *path = overlay_path(overlay, p);
        if (!overlay_is_road(overlay, p) || path->is_generated || path->is_locked)
            continue;
        const Stretch head = longest_stretch(&keep->valleys->record, path, 0, slack_m);
        const int64_t passed = head.legs ? head.passed - 1 : 0;
        Path rest = *path; /* so that the two cannot overlap */
        rest.line = (Line){line_at(&path->line, passed), path->line.count - passed, 0, 0};
        Stretch tail = {NULL, 0, 1};
        if (rest.line.count > 1)
            tail = longest_stretch(&keep->valleys->record, &rest, 1, slack_m);
        if (!head.legs && !tail.legs)
            continue;
        Path result = {.mark = path->mark,
                       .stroke_m = path->stroke_m,
                       .length_m = head.legs ? head.road->length_m : 0,
                       .steepest_deg = head.legs ? head.road->steepest_deg : 0};
        const Status status = splice(keep, ground, path, head, tail, &result);
        path_free(path);
        *path = result;
        TRY(status);
    }
    return OK;
}
