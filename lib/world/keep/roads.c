/* Putting kept roads back. A stretch that cannot stay is left out, and the gap is then linked as
 * any two groups of roads are. */
#include "world/keep/steps.h"

/* Levels are freed this many points either side of changed ground, so that they can ease into it,
 * and a line this many either side of ground that it cannot cross. */
enum { EASING_POINTS = 12, APPROACH_POINTS = 20 };

/* A line is given up where its grade needs this much more cut or fill than it did, or where it has
 * come to run beside water for this many points. */
#define DEEPER_M 4.0
enum { WADING_POINTS = 16 };

/* By point, or by the leg that starts there. */
typedef struct {
    Subgrade *now;
    bool *holds, *is_used;
    Line then_m, now_m; /* with the depths of cut or fill */
    Pool pool;
} Survey;

static void clear_round(bool *flags, int64_t count, int64_t middle, int64_t reach) {
    for (int64_t i = max_i64(middle - reach, 0); i <= min_i64(middle + reach, count - 1); i++)
        flags[i] = false;
}

void keep_survey_road(Keeping *keep, const Record *record, const RecordRoad *road,
                      const Terrain *ground, Subgrade *now, bool *holds) {
    const RecordPoint *points = record_points(record, road);
    const Mark *mark = &keep->marks.items[road->mark];
    const bool is_as_built = record->cell_m == ground->frame->cell_m &&
                             fabs(road->width_m - mark->width_m) < JSON_SLACK_M &&
                             fabs(road->grade - mark->grade) < SAME_GRADE;
    for (int64_t i = 0; i < road->count; i++)
        holds[i] = is_as_built;
    for (int64_t i = 0; i < road->count; i++) {
        now[i] = subgrade_of_road(ground, mark, road->width_m, points[i].leg.from, &keep->scratch);
        if (!subgrade_stands(points[i].subgrade, now[i]))
            clear_round(holds, road->count, i, EASING_POINTS);
    }
}

static Status survey_start(Survey *survey, const Record *record) {
    survey->now = POOL_ARRAY(&survey->pool, Subgrade, record->points.count);
    survey->holds = POOL_ARRAY(&survey->pool, bool, record->points.count);
    survey->is_used = POOL_ARRAY(&survey->pool, bool, record->points.count);
    return pool_status(&survey->pool);
}

static void survey_free(Survey *survey) {
    list_free(&survey->then_m);
    list_free(&survey->now_m);
    pool_free(&survey->pool);
}

/* The legs from `first` up to `end`. */
static void add_run(Overlay *overlay, const KeptMarks *kept, const RecordRoad *road,
                    const Survey *survey, int64_t first, int64_t end) {
    const RecordPoint *points = record_points(&kept->record, road);
    const Mark *mark = &overlay->marks->items[road->mark];
    Path path = {.mark = road->mark,
                 .is_generated = road->is_generated,
                 .length_m = road->length_m,
                 .steepest_deg = road->steepest_deg,
                 .is_locked = !kept->lock->is_valleys};
    if (path.is_locked) {
        path.width_m = fabs(road->width_m - mark->width_m) < JSON_SLACK_M ? 0 : road->width_m;
        path.grade = fabs(road->grade - mark->grade) < SAME_GRADE ? 0 : road->grade;
        path.is_cut[0] = road->is_generated || road->is_cut[0] || first > 0;
        path.is_cut[1] = road->is_generated || road->is_cut[1] || end < road->count - 1;
    }
    bool holds_any = false;
    for (int64_t i = first; i < end; i++) {
        const bool holds = points[i].leg.is_locked || (survey->holds[i] && survey->holds[i + 1]);
        line_push(&path.line, points[i].leg.from);
        LIST_PUSH(&path.legs, const Leg *, holds ? &points[i].leg : NULL);
        holds_any |= holds;
    }
    line_push(&path.line, points[end].leg.from);
    overlay->paths.refused_bytes += path.line.refused_bytes + path.legs.refused_bytes;
    if (!holds_any)
        list_free(&path.legs);
    LIST_PUSH(&overlay->paths, Path, path);
}

static void add_runs(Overlay *overlay, const KeptMarks *kept, const RecordRoad *road,
                     const Survey *survey) {
    for (int64_t first = 0, end = 0; first < road->count - 1; first = end + 1) {
        for (end = first; end < road->count - 1 && survey->is_used[end];)
            end++;
        if (end > first)
            add_run(overlay, kept, road, survey, first, end);
    }
}

static bool is_detour(const Keeping *keep, const MapSize *map, Vec3 middle) {
    for (int64_t i = 0; i < keep->detours.count; i++)
        if (map_distance(map, *line_at(&keep->detours, i), middle) < JSON_SLACK_M)
            return true;
    return false;
}

static Status add_locked_roads(Keeping *keep, const KeptMarks *area, Overlay *overlay,
                               const Terrain *ground, Survey *survey) {
    TRY(survey_start(survey, &area->record));
    for (int64_t r = 0; r < area->record.roads.count; r++) {
        const RecordRoad *road = (const RecordRoad *)area->record.roads.items + r;
        keep_survey_road(keep, &area->record, road, ground, survey->now, survey->holds);
        for (int64_t i = 0; i + 1 < road->count; i++) {
            Leg *leg = &record_points(&area->record, road)[i].leg;
            const KeptMarks *owner = keep_owner(keep, leg_middle(leg));
            leg->is_locked = owner == area;
            if (keep->holds_detours)
                survey->holds[i] = survey->holds[i + 1] = true;
            survey->is_used[i] =
                owner ? owner == area : !is_detour(keep, &overlay->map, leg_middle(leg));
            if (survey->is_used[i] && !owner)
                line_push(&keep->detours, leg_middle(leg));
        }
        add_runs(overlay, area, road, survey);
    }
    TRY(list_status(&keep->detours));
    return list_status(&overlay->paths);
}

Status keep_locked_roads(Keeping *keep, Overlay *overlay, const Terrain *ground) {
    keep->detours.count = 0;
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++) {
        Survey survey = {0};
        const Status status =
            area->is_enforced ? add_locked_roads(keep, area, overlay, ground, &survey) : OK;
        survey_free(&survey);
        TRY(status);
    }
    return OK;
}

static Status measure_depths(const MapSize *map, const RecordPoint *points, const RecordRoad *road,
                             Survey *survey) {
    survey->then_m.count = survey->now_m.count = 0;
    for (int64_t i = 0; i < road->count; i++) {
        const Vec3 at = points[i].leg.from;
        line_push(&survey->then_m, (Vec3){at.x, at.y, (double)points[i].subgrade.height_dm / 10});
        line_push(&survey->now_m, (Vec3){at.x, at.y, (double)survey->now[i].height_dm / 10});
    }
    TRY(list_status(&survey->then_m));
    TRY(list_status(&survey->now_m));
    TRY(settle_measure_depths(map, &survey->then_m, road->grade));
    return settle_measure_depths(map, &survey->now_m, road->grade);
}

static Status choose_legs(Keeping *keep, const RecordRoad *road, const Terrain *ground,
                          Survey *survey) {
    const RecordPoint *points = record_points(&keep->valleys->record, road);
    keep_survey_road(keep, &keep->valleys->record, road, ground, survey->now, survey->holds);
    TRY(measure_depths(&ground->map, points, road, survey));
    for (int64_t i = 0; i < road->count; i++)
        survey->is_used[i] = !keep_owner(keep, leg_middle(&points[i].leg)) &&
                             !is_detour(keep, &ground->map, leg_middle(&points[i].leg));
    for (int64_t i = 0, wading = 0; i < road->count; i++) {
        const Wetness then = points[i].subgrade.wetness, now = survey->now[i].wetness;
        wading = now != ON_DRY_GROUND && then == ON_DRY_GROUND ? wading + 1 : 0;
        if ((now >= ON_BARRED_CLASS && now > then) || wading >= WADING_POINTS ||
            (!survey->holds[i] &&
             line_at(&survey->now_m, i)->z > line_at(&survey->then_m, i)->z + DEEPER_M))
            clear_round(survey->is_used, road->count, i, APPROACH_POINTS);
    }
    return OK;
}

/* Splits the painted roads where generated ones fork from them. */
static Status find_forks(Keeping *keep, Overlay *overlay, int64_t first, SpatialHash *ends) {
    TRY(spatial_hash_start(ends, &overlay->map, overlay_pixel_m(overlay),
                           2 * overlay->paths.count));
    for (int64_t id = 2 * first; id < 2 * overlay->paths.count; id++)
        spatial_hash_add(ends, id, *path_end(overlay_path(overlay, id / 2), id % 2), 0);
    for (int64_t p = 0; p < first; p++) {
        Path *path = overlay_path(overlay, p);
        for (int64_t i = 0; overlay_is_road(overlay, p) && !path->is_locked && i < path->line.count;
             i++) {
            const Vec3 at = *line_at(&path->line, i);
            spatial_hash_find(ends, at, SAME_PLACE_M, &keep->scratch);
            for (int64_t n = 0; n < keep->scratch.count; n++) {
                const int64_t id = spatial_hash_id(&keep->scratch, n);
                if (map_distance(&overlay->map, at,
                                 *path_end(overlay_path(overlay, id / 2), id % 2)) < SAME_PLACE_M)
                    line_push(&path->junctions, at);
            }
        }
    }
    return overlay_split_paths(overlay);
}

static Status add_valley_roads(Keeping *keep, Overlay *overlay, const Terrain *ground,
                               Survey *survey) {
    const Record *record = &keep->valleys->record;
    TRY(survey_start(survey, record));
    for (int64_t r = 0; r < record->roads.count; r++) {
        const RecordRoad *road = (const RecordRoad *)record->roads.items + r;
        if (!road->is_generated || !keep->stands[road->mark])
            continue;
        TRY(choose_legs(keep, road, ground, survey));
        add_runs(overlay, keep->valleys, road, survey);
    }
    return list_status(&overlay->paths);
}

Status keep_valley_roads(Keeping *keep, Overlay *overlay, const Terrain *ground) {
    if (!keep->valleys)
        return OK;
    const int64_t first = overlay->paths.count;
    Survey survey = {0};
    SpatialHash ends = {0};
    Status status = add_valley_roads(keep, overlay, ground, &survey);
    survey_free(&survey);
    status = status.failed ? status : find_forks(keep, overlay, first, &ends);
    TRY(spatial_hash_free(&ends));
    return status;
}
