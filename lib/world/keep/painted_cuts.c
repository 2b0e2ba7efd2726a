/* Painted roads are traced from the paint as ever, and then the stretches that the areas keep are
 * cut out. A kept road may have swung far from its paint, so that is not just what lies in an area.
 */
#include "world/keep/steps.h"
#include "world/settle/route.h"

/* Switchbacks swing up to this far. A piece is matched to an exit by where both lie this far on. */
enum { SWING_STEPS = 25, SWING_PX = 3, ONWARD_STEPS = 8 };

typedef struct {
    Keeping *keep;
    Overlay *overlay;
    const Terrain *ground;
    double step_m;
    List traced; /* of Path: the painted roads, at even steps */
} Cutting;

static bool is_traced(const Overlay *overlay, int64_t path) {
    return overlay_is_road(overlay, path) && !overlay_path(overlay, path)->is_locked;
}

static bool is_kept_paint(const Path *path) {
    return path->is_locked && !path->is_generated;
}

static double swing_m(const Cutting *cutting, const Path *path) {
    return fmax(SWING_STEPS * cutting->step_m,
                3 * cutting->overlay->marks->items[path->mark].stray_m) +
           SWING_PX * overlay_pixel_m(cutting->overlay);
}

/* The index of the point of a line that is nearest, if it is nearer than `best_m`; or -1. */
static int64_t find_nearer(const MapSize *map, const Line *line, Vec3 at, double *best_m) {
    int64_t best = -1;
    for (int64_t i = 0; i < line->count; i++)
        if (map_distance(map, at, *line_at(line, i)) < *best_m) {
            best = i;
            *best_m = map_distance(map, at, *line_at(line, i));
        }
    return best;
}

/* Notes, as a junction of a traced road, the point of the paint that an exit stands for. */
static void note_cut(const Cutting *cutting, const Path *kept, Vec3 exit) {
    double best_m = swing_m(cutting, kept);
    Path *best = NULL;
    int64_t point = 0;
    for (int64_t p = 0; p < cutting->traced.count; p++) {
        Path *path = (Path *)cutting->traced.items + p;
        const int64_t i = path->mark == kept->mark
                              ? find_nearer(&cutting->overlay->map, &path->line, exit, &best_m)
                              : -1;
        best = i < 0 ? best : path;
        point = i < 0 ? point : i;
    }
    if (best)
        line_push(&best->junctions, *line_at(&best->line, point));
}

/* Whether a point of paint is in an area, or lies beside a kept road and not beyond its end. */
static bool is_covered(const Cutting *cutting, const Path *traced, Vec3 at) {
    const Overlay *overlay = cutting->overlay;
    double best_m = swing_m(cutting, traced);
    bool is_beside = false;
    if (keep_owner(cutting->keep, at))
        return true;
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        const int64_t i = is_kept_paint(path) && path->mark == traced->mark
                              ? find_nearer(&overlay->map, &path->line, at, &best_m)
                              : -1;
        is_beside = i < 0 ? is_beside : i > 0 && i + 1 < path->line.count;
    }
    return is_beside;
}

static void add_piece(const Path *whole, int64_t first, int64_t last, List *paths) {
    Path piece = {.mark = whole->mark,
                  .stroke_m = whole->stroke_m,
                  .is_cut = {first > 0, last < whole->line.count - 1}};
    line_append(&piece.line, &whole->line, first, last);
    paths->refused_bytes += piece.line.refused_bytes;
    LIST_PUSH(paths, Path, piece);
}

/* A stretch between two cuts goes if it is mostly covered. Otherwise only what lies in an area
 * does, with the scraps that this leaves. */
static void add_stretch(const Cutting *cutting, const Path *whole, int64_t first, int64_t last,
                        List *paths) {
    int64_t covered = 0;
    for (int64_t i = first; i <= last; i++)
        covered += is_covered(cutting, whole, *line_at(&whole->line, i));
    if (2 * covered > last - first + 1 &&
        (first > 0 || keep_owner(cutting->keep, *line_at(&whole->line, 0))) &&
        (last < whole->line.count - 1 || keep_owner(cutting->keep, *line_last(&whole->line))))
        return;
    const int64_t scrap = (int64_t)(swing_m(cutting, whole) / cutting->step_m);
    for (int64_t start = first, i = first; i <= last + 1; i++) {
        if (i <= last && !keep_owner(cutting->keep, *line_at(&whole->line, i)))
            continue;
        const bool is_scrap = start > 0 && i < whole->line.count && i - start < scrap &&
                              2 * (i - start) < last - first;
        if (i - 1 > start && !is_scrap)
            add_piece(whole, start, i - 1, paths);
        start = i + 1;
    }
}

static bool is_touched(const Keeping *keep, const Path *traced) {
    bool touches = traced->junctions.count > 0;
    for (int64_t i = 0; !touches && i < traced->line.count; i++)
        touches = keep_owner(keep, *line_at(&traced->line, i));
    return touches;
}

/* Starts a piece at an exit. It rejoins the paint as far ahead as the paint is aside. */
static void start_at(const MapSize *map, Vec3 exit, Line *line) {
    const double aside_m = map_distance(map, exit, *line_at(line, 0));
    int64_t next = 1;
    while (next < line->count - 1 &&
           point_distance(*line_at(line, 0), *line_at(line, next)) < aside_m)
        next++;
    exit.x = map_near(map, exit.x, line_at(line, next)->x);
    *line_at(line, 0) = exit;
    memmove(line_at(line, 1), line_at(line, next), (size_t)(line->count - next) * sizeof exit);
    line->count -= next - 1;
}

static void take_up(const Cutting *cutting, const Path *kept, int64_t end) {
    Overlay *overlay = cutting->overlay;
    const Vec3 exit = *path_end(kept, end),
               onward = path_beyond(kept, end, ONWARD_STEPS * cutting->step_m);
    double best_m = INFINITY;
    int64_t best = -1;
    for (int64_t id = 0; id < 2 * overlay->paths.count; id++) {
        const Path *piece = overlay_path(overlay, id / 2);
        const int64_t steps = min_i64(ONWARD_STEPS, piece->line.count - 1);
        const double apart_m = map_distance(&overlay->map, exit, *path_end(piece, id % 2));
        const double misfit_m =
            apart_m +
            map_distance(&overlay->map, onward,
                         *line_at(&piece->line, id % 2 ? piece->line.count - 1 - steps : steps));
        if (!piece->is_locked && piece->is_cut[id % 2] && apart_m < swing_m(cutting, kept) &&
            misfit_m < best_m) {
            best = id;
            best_m = misfit_m;
        }
    }
    if (best < 0)
        return;
    Path *piece = overlay_path(overlay, best / 2);
    piece->is_cut[best % 2] = false;
    if (best % 2)
        line_reverse(&piece->line);
    start_at(&overlay->map, exit, &piece->line);
    if (best % 2)
        line_reverse(&piece->line);
}

static void cut_paths(const Cutting *cutting, List *paths) {
    const Overlay *overlay = cutting->overlay;
    for (int64_t p = 0; p < cutting->traced.count; p++) {
        const Path *traced = (const Path *)cutting->traced.items + p;
        if (!is_touched(cutting->keep, traced)) {
            LIST_PUSH(paths, Path, *overlay_path(overlay, p));
            continue;
        }
        path_free(overlay_path(overlay, p));
        for (int64_t first = 0, i = 1; i < traced->line.count; i++)
            if (i + 1 == traced->line.count ||
                path_has_junction(traced, *line_at(&traced->line, i))) {
                add_stretch(cutting, traced, first, i, paths);
                first = i;
            }
    }
}

/* Paint may cut a corner of an area that the road, as it was built, went round. */
static Status lead_round(const Cutting *cutting, Path *piece, Path *next) {
    if (piece->is_locked || next->is_locked || !piece->is_cut[1] || !next->is_cut[0] ||
        piece->mark != next->mark ||
        point_distance(*line_last(&piece->line), *line_at(&next->line, 0)) >
            2 * ONWARD_STEPS * swing_m(cutting, piece))
        return OK;
    const Route route = {
        cutting->ground,         cutting->overlay, NULL, path_grade(cutting->overlay, piece),
        swing_m(cutting, piece), INFINITY};
    Line way = {0};
    const Line guide = {(Vec3[]){*line_last(&piece->line), *line_at(&next->line, 0)}, 2, 0, 0};
    const Status status = route_road(&route, &guide, &way);
    if (way.count) {
        line_append(&piece->line, &way, 1, way.count - 2);
        line_append(&piece->line, &next->line, 0, next->line.count - 1);
        piece->is_cut[1] = next->is_cut[1];
        path_free(next);
        *next = *piece;
        *piece = (Path){0};
    }
    list_free(&way);
    return status;
}

/* Sees to the pieces that no kept road took up. */
static Status tie_loose_ends(const Cutting *cutting) {
    Overlay *overlay = cutting->overlay;
    for (int64_t p = 0; p + 1 < overlay->paths.count; p++)
        TRY(lead_round(cutting, overlay_path(overlay, p), overlay_path(overlay, p + 1)));
    for (int64_t id = 0; id < 2 * overlay->paths.count; id++) {
        Path *path = overlay_path(overlay, id / 2);
        if (path->is_locked || !path->is_cut[id % 2] || !path->line.count)
            continue;
        const Vec3 at = *path_end(path, id % 2);
        double distance_m;
        const KeptMarks *area = keep_nearest(cutting->keep, at, &distance_m);
        if (path->is_cut[!(id % 2)] && line_length(&path->line) < 2 * swing_m(cutting, path))
            path_free(path);
        else if (area)
            keep_notice(cutting->keep, area, at,
                        "a painted road stops at %.0f, %.0f m, where the lock keeps none for it to "
                        "join; paint it round",
                        at.x, at.y);
    }
    keep_drop_empty_paths(overlay);
    return OK;
}

static Status cut_all(Cutting *cutting) {
    Overlay *overlay = cutting->overlay;
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        Path even = {.mark = path->mark, .stroke_m = path->stroke_m};
        line_append(&even.line, &path->line, 0, is_traced(overlay, p) ? path->line.count - 1 : -1);
        line_resample(&even.line, cutting->step_m);
        cutting->traced.refused_bytes += even.line.refused_bytes;
        LIST_PUSH(&cutting->traced, Path, even);
    }
    TRY(list_status(&cutting->traced));
    int64_t exits;
    TRY(keep_find_exits(overlay, false, &exits));
    for (int64_t id = 0; id < 2 * overlay->paths.count; id++) {
        const Path *path = overlay_path(overlay, id / 2);
        if (is_kept_paint(path) && path->is_exit[id % 2])
            note_cut(cutting, path, *path_end(path, id % 2));
    }
    List paths = {0};
    cut_paths(cutting, &paths);
    list_free(&overlay->paths);
    overlay->paths = paths;
    TRY(list_status(&overlay->paths));
    TRY(keep_find_exits(overlay, false, &exits));
    for (int64_t id = 0; id < 2 * overlay->paths.count; id++) {
        const Path *path = overlay_path(overlay, id / 2);
        if (is_kept_paint(path) && path->is_exit[id % 2])
            take_up(cutting, path, id % 2);
    }
    return tie_loose_ends(cutting);
}

Status keep_cut_painted_roads(Keeping *keep, Overlay *overlay, const Terrain *ground) {
    Cutting cutting = {keep, overlay, ground, .step_m = route_step_m(ground)};
    const Status status = cut_all(&cutting);
    for (int64_t p = 0; p < cutting.traced.count; p++)
        path_free((Path *)cutting.traced.items + p);
    list_free(&cutting.traced);
    return status;
}
