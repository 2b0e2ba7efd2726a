/* Every point of a road, and every pad, is a station. Two stations that are near each other may
 * differ in level only by the grade times the distance between them, whether or not they are on one
 * road. That one rule gives junctions a common level, hairpins a landing, and roads a way onto
 * pads.
 *
 * Of the levels that obey it, one set is the highest that is nowhere above the ground and one the
 * lowest that is nowhere below. Their mean obeys it too, balances cut against fill, and makes the
 * deepest of either as shallow as it can be.
 *
 * Stations whose levels a lock keeps bound all the others from above and below, by the same rule.
 */
#include "world/earthworks/grade.h"

#include "base/heap.h"
#include "world/earthworks/earthworks.h"
#include "world/settle/route.h"

/* Stations that are further apart than a shared surface may differ by this slope more. */
#define BETWEEN_SLOPE 1.5

/* Smoothing rounds crests and dips, and each pass keeps this share of the way back to the ground.
 */
enum { SMOOTHINGS = 12 };
#define GROUND_PULL 0.06F

/* Kept levels were rounded, so they may break a tie by this much, and those of two locks by that.
 */
#define ROUNDING_M 0.003F
#define BETWEEN_LOCKS_M 0.05

typedef struct {
    Vec3 *at;
    double core_m, flat_m, grade; /* a pad's radius; a road's half width with its shoulder */
    bool has_before, has_after;   /* on its road */
    const Leg *kept;              /* that holds its level, or NULL */
    int64_t first_tie;
} Station;

typedef struct {
    int32_t other;
    float slack_m;
} Tie;

typedef struct {
    const Terrain *ground;
    List stations, ties, found; /* one more station marks the end of the ties */
    int64_t count;
    bool is_cramped; /* beside a locked road, only the full grade and room for a bank are asked */
    float *ground_m, *floor_m, *level_m, *lowest_m;
    float *ceiling_m, *footing_m; /* the bounds that kept levels set */
    SpatialHash nearby;
    Pool pool;
} Grading;

static const Leg *leg_at(const Path *path, int64_t point) {
    const Leg *before = path_leg(path, point - 1), *after = path_leg(path, point);
    return before && (before->is_locked || !after) ? before : after;
}

static void list_stations(Grading *grading, const Overlay *overlay) {
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        for (int64_t i = 0; overlay_kind(overlay, path->mark) == MARK_ROAD && i < path->line.count;
             i++)
            LIST_PUSH(&grading->stations, Station,
                      (Station){line_at(&path->line, i), 0,
                                path_width_m(overlay, path) / 2 + SHOULDER_M,
                                PROFILE_SHARE * path_grade(overlay, path), i > 0,
                                i + 1 < path->line.count, leg_at(path, i), 0});
    }
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        if (blob->pad_radius_m > 0)
            LIST_PUSH(&grading->stations, Station,
                      (Station){&blob->centre, blob->pad_radius_m, SHOULDER_M, 1, false, false,
                                blob->kept, 0});
    }
    grading->count = grading->stations.count;
    LIST_PUSH(&grading->stations, Station, (Station){0});
}

/* Within this distance of a station, another is part of the same surface. */
static double shared_m(const Grading *grading, const Station *station) {
    return (SURFACE_REACH + 1) * station->flat_m + route_step_m(grading->ground) / 4;
}

/* How far from straight ahead another station lies, as a sine. */
static double sine_to(const Grading *grading, const Station *own, const Station *other) {
    const MapSize *map = &grading->ground->map;
    const Vec3 ahead = map_offset(map, own->at[-own->has_before], own->at[own->has_after]);
    const Vec3 away =
        map_offset(map, *own->at, (Vec3){map_near(map, other->at->x, own->at->x), other->at->y, 0});
    return fabs(ahead.x * away.y - ahead.y * away.x) /
           fmax(length_of(ahead.x, ahead.y) * length_of(away.x, away.y), 1e-9);
}

/* The grade has only the ground between two roads' edges to act over, so a bend is eased. */
static double run_between_m(const Grading *grading, const Station *own, const Station *other,
                            double gap_m) {
    const double flat_m = fmax(own->flat_m, other->flat_m);
    const double sine = fmax(sine_to(grading, own, other), sine_to(grading, other, own));
    return gap_m - 2 * sine * fmin(flat_m, gap_m / (SURFACE_REACH + 0.5));
}

/* Levels that were built together stand, whatever rule they were built by. */
static float slack_between(const Grading *grading, const Station *own, const Station *other,
                           double gap_m, double slack_m) {
    const bool is_next =
        (other == own + 1 && own->has_after) || (other == own - 1 && own->has_before);
    const Leg *kept = own->kept ? own->kept : other->kept;
    if (grading->is_cramped && kept && kept->is_locked && !is_next)
        slack_m = fmax(slack_m, fmin(own->grade, other->grade) / PROFILE_SHARE * gap_m +
                                    BETWEEN_SLOPE * fmax(0, gap_m - own->flat_m - other->flat_m));
    if (!own->kept || !other->kept)
        return (float)slack_m;
    const double built_m = fabs(own->at->z - other->at->z);
    const bool suit = own->kept->lock == other->kept->lock || built_m < slack_m + BETWEEN_LOCKS_M;
    return (float)fmax(slack_m, suit ? built_m + ROUNDING_M : 0);
}

static void tie_station(Grading *grading, int64_t index) {
    Station *stations = grading->stations.items, *own = &stations[index];
    const double spacing_m = route_step_m(grading->ground) / 2;
    own->first_tie = grading->ties.count;
    spatial_hash_find(&grading->nearby, *own->at,
                      own->core_m + 2 * shared_m(grading, own) + spacing_m, &grading->found);
    for (int64_t i = 0; i < grading->found.count; i++) {
        const int64_t id = spatial_hash_id(&grading->found, i);
        const Station *other = &stations[id];
        const double near_m = fmax(shared_m(grading, own), shared_m(grading, other));
        const double cores_m = own->core_m + other->core_m;
        /* A road is level from its last point before a pad, so that all of the pad is. */
        const double gap_m = fmax(0, map_distance(&grading->ground->map, *own->at, *other->at) -
                                         (cores_m > 0 ? cores_m + spacing_m : 0));
        if (id != index && gap_m < 2 * near_m + (cores_m > 0 ? 0 : spacing_m / 2))
            LIST_PUSH(
                &grading->ties, Tie,
                (Tie){(int32_t)id, slack_between(grading, own, other, gap_m,
                                                 fmin(own->grade, other->grade) *
                                                         run_between_m(grading, own, other, gap_m) +
                                                     BETWEEN_SLOPE * fmax(0, gap_m - near_m))});
    }
    own[1].first_tie = grading->ties.count;
}

/* Lowers each value as little as makes them all obey the ties. */
static Status lower_to_fit(const Grading *grading, float *values) {
    const Station *stations = grading->stations.items;
    const Tie *ties = grading->ties.items;
    List queue = {0};
    for (int64_t i = 0; i < grading->count; i++)
        queue_push(&queue, values[i], i);
    while (queue.count) {
        float value;
        const int64_t i = queue_pop(&queue, &value);
        for (int64_t t = stations[i].first_tie; value == values[i] && t < stations[i + 1].first_tie;
             t++)
            if (value + ties[t].slack_m < values[ties[t].other]) {
                values[ties[t].other] = value + ties[t].slack_m;
                queue_push(&queue, values[ties[t].other], ties[t].other);
            }
    }
    return list_end(&queue);
}

static Status raise_to_fit(const Grading *grading, float *values) {
    for (int64_t i = 0; i < grading->count; i++)
        values[i] = -values[i];
    const Status status = lower_to_fit(grading, values);
    for (int64_t i = 0; i < grading->count; i++)
        values[i] = -values[i];
    return status;
}

static void smooth(const Grading *grading) {
    const Station *stations = grading->stations.items;
    const Tie *ties = grading->ties.items;
    float *level_m = grading->level_m;
    for (int64_t i = 0; i < grading->count; i++) {
        if (!stations[i].has_before || !stations[i].has_after || stations[i].kept)
            continue;
        float low_m = grading->floor_m[i], high_m = INFINITY;
        for (int64_t t = stations[i].first_tie; t < stations[i + 1].first_tie; t++) {
            low_m = max_f(low_m, level_m[ties[t].other] - ties[t].slack_m);
            high_m = min_f(high_m, level_m[ties[t].other] + ties[t].slack_m);
        }
        const float even_m = (level_m[i - 1] + level_m[i + 1]) / 2;
        if (low_m < high_m)
            level_m[i] = clamp_f(lerp_f(even_m, grading->ground_m[i], GROUND_PULL), low_m, high_m);
    }
}

/* A road on a pad wants the pad's level, and not that of the ground that was there. */
static void measure_ground(Grading *grading) {
    const Station *stations = grading->stations.items;
    const Tie *ties = grading->ties.items;
    for (int64_t i = 0; i < grading->count; i++) {
        const Station *own = &stations[i];
        float ground_m =
            own->core_m > 0 ? (float)own->at->z : terrain_height(grading->ground, *own->at);
        for (int64_t t = own->first_tie; own->core_m == 0 && t < own[1].first_tie; t++) {
            const float pad_m = (float)stations[ties[t].other].at->z;
            if (stations[ties[t].other].core_m > 0)
                ground_m = clamp_f(ground_m, pad_m - ties[t].slack_m, pad_m + ties[t].slack_m);
        }
        grading->ground_m[i] = grading->level_m[i] = grading->lowest_m[i] = ground_m;
        grading->floor_m[i] = (float)level_above_water(grading->ground, *own->at,
                                                       own->core_m + own->flat_m, &grading->found);
    }
}

/* With `heeds_water`, a level must also be as high as the water makes its neighbours. */
static Status find_bounds(Grading *grading, bool heeds_water) {
    const Station *stations = grading->stations.items;
    for (int64_t i = 0; i < grading->count; i++) {
        const float free_m = heeds_water ? grading->floor_m[i] : -INFINITY;
        grading->ceiling_m[i] = stations[i].kept ? (float)stations[i].at->z : INFINITY;
        grading->footing_m[i] = stations[i].kept ? (float)stations[i].at->z : free_m;
    }
    TRY(lower_to_fit(grading, grading->ceiling_m));
    return raise_to_fit(grading, grading->footing_m);
}

static float misfit_m(const Grading *grading, int64_t station) {
    return grading->footing_m[station] - grading->ceiling_m[station];
}

/* Half of a misfit falls on the leg at each end, which has the rest of the grade to take it up. */
static double most_misfit_m(const Grading *grading, const Station *station) {
    const double reserve_m =
        (1 / PROFILE_SHARE - 1) * station->grade * route_step_m(grading->ground) / 2;
    return grading->is_cramped && station->core_m == 0 ? reserve_m : 3 * ROUNDING_M;
}

/* Frees the kept levels that new roads or new water leave no way to keep, unless they are locked.
 */
static Status keep_levels(Grading *grading, GradeReport *report) {
    Station *stations = grading->stations.items;
    TRY(find_bounds(grading, true));
    for (int64_t i = 0; i < grading->count; i++)
        if (stations[i].kept && !stations[i].kept->is_locked && misfit_m(grading, i) > ROUNDING_M)
            stations[i].kept = NULL;
    TRY(find_bounds(grading, false));
    for (int64_t i = 0; i < grading->count; i++) {
        if (!stations[i].kept)
            continue;
        report->has_misfit = misfit_m(grading, i) > most_misfit_m(grading, &stations[i]);
        report->misfit_at = *stations[i].at;
        if (report->has_misfit)
            return FAIL("at %.0f, %.0f m a road or pad joins locked levels that are %.1f m too far "
                        "apart for its grade; raise max_grade_deg, take back the paint or the lock "
                        "that was last added there, or lock the ground between them too",
                        stations[i].at->x, stations[i].at->y, misfit_m(grading, i));
        grading->level_m[i] = grading->lowest_m[i] = (float)stations[i].at->z;
        grading->floor_m[i] = -INFINITY;
    }
    return OK;
}

static void obey_bounds(Grading *grading) {
    const Station *stations = grading->stations.items;
    const Tie *ties = grading->ties.items;
    for (int64_t i = 0; i < grading->count; i++) {
        const float low_m = grading->footing_m[i], high_m = grading->ceiling_m[i];
        float level_m =
            low_m > high_m ? (low_m + high_m) / 2 : clamp_f(grading->level_m[i], low_m, high_m);
        for (int64_t t = stations[i].first_tie; t < stations[i + 1].first_tie; t++)
            if (stations[ties[t].other].kept && ties[t].slack_m < ROUNDING_M)
                level_m = (float)stations[ties[t].other].at->z;
        grading->level_m[i] = stations[i].kept ? (float)stations[i].at->z : level_m;
    }
}

static void write_levels(const Grading *grading, GradeReport *report) {
    const Station *stations = grading->stations.items;
    for (int64_t i = 0; i < grading->count; i++) {
        Vec3 *at = stations[i].at;
        at->z = stations[i].kept ? at->z : grading->level_m[i];
        const double fill_m = at->z - terrain_height(grading->ground, *at);
        if (fill_m > report->highest_fill_m)
            report->highest_fill_m = fill_m, report->highest_fill_at = *at;
        if (-fill_m > report->deepest_cut_m)
            report->deepest_cut_m = -fill_m, report->deepest_cut_at = *at;
        if (grading->floor_m[i] - at->z > report->deepest_flood_m)
            report->deepest_flood_m = grading->floor_m[i] - at->z, report->deepest_flood_at = *at;
    }
}

static Status solve(Grading *grading, const Overlay *overlay, GradeReport *report) {
    list_stations(grading, overlay);
    TRY(list_status(&grading->stations));
    const Station *stations = grading->stations.items;
    const int64_t count = grading->count;
    float **const arrays[] = {&grading->ground_m, &grading->floor_m,   &grading->level_m,
                              &grading->lowest_m, &grading->ceiling_m, &grading->footing_m};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = POOL_ARRAY(&grading->pool, float, count);
    TRY(pool_status(&grading->pool));
    TRY(spatial_hash_start(&grading->nearby, &overlay->map, 8 * route_step_m(grading->ground),
                           count));
    for (int64_t i = 0; i < count; i++)
        spatial_hash_add(&grading->nearby, i, *stations[i].at,
                         stations[i].core_m + 2 * shared_m(grading, &stations[i]));
    for (int64_t i = 0; i < count; i++)
        tie_station(grading, i);
    TRY(list_status(&grading->ties));

    measure_ground(grading);
    bool keeps = false;
    for (int64_t i = 0; i < count; i++)
        keeps |= stations[i].kept != NULL;
    if (keeps)
        TRY(keep_levels(grading, report));
    TRY(lower_to_fit(grading, grading->level_m));
    TRY(raise_to_fit(grading, grading->lowest_m));
    for (int64_t i = 0; i < count; i++)
        grading->level_m[i] =
            max_f((grading->level_m[i] + grading->lowest_m[i]) / 2, grading->floor_m[i]);
    TRY(raise_to_fit(grading, grading->level_m));
    if (keeps)
        obey_bounds(grading);
    for (int pass = 0; pass < SMOOTHINGS; pass++)
        smooth(grading);
    write_levels(grading, report);
    return list_status(&grading->found);
}

static Status grade(Overlay *overlay, const Terrain *ground, bool is_cramped, GradeReport *report) {
    *report = (GradeReport){0};
    Grading grading = {.ground = ground, .is_cramped = is_cramped};
    const Status status = solve(&grading, overlay, report);
    list_free(&grading.stations);
    list_free(&grading.ties);
    list_free(&grading.found);
    pool_free(&grading.pool);
    TRY(spatial_hash_free(&grading.nearby));
    return status;
}

Status grade_roads(Overlay *overlay, const Terrain *ground, GradeReport *report) {
    const Status status = grade(overlay, ground, false, report);
    return status.failed && report->has_misfit ? grade(overlay, ground, true, report) : status;
}
