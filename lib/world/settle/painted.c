/* Painted places and roads, which keep to their paint as far as the ground allows. */
#include "base/parallel.h"
#include "world/settle/passes.h"
#include "world/settle/route.h"
#include "world/settle/settle.h"

/* A painted line is kept wherever its grade can be had with no deeper cut or fill than this. */
#define HELD_DEPTH_M 3.0

/* In lattice steps: how much road either side of a steep stretch is laid anew with it, and how far
 * to the side switchbacks may swing. */
enum { APPROACH_STEPS = 12, SWING_STEPS = 25 };

/* The centre of a crescent, or of a port, may lie off its paint or in the water. */
static void move_onto_paint(const Overlay *overlay, const Terrain *ground, Blob *blob) {
    const int64_t under = raster_under(&overlay->pixels, &overlay->map, blob->centre);
    if (overlay->areas[under] == blob->mark &&
        terrain_is_open(ground, terrain_cell(ground, blob->centre), NULL))
        return;
    const double pixel_m = overlay_pixel_m(overlay);
    const int64_t columns = (int64_t)((blob->east - blob->west) / pixel_m + 0.5);
    const int64_t rows = (int64_t)((blob->north - blob->south) / pixel_m + 0.5);
    Vec3 best = blob->centre;
    double best_m = INFINITY;
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++) {
            const Vec3 at = {.x = blob->west + ((double)column + 0.5) * pixel_m,
                             .y = blob->north - ((double)row + 0.5) * pixel_m};
            const int64_t pixel = raster_under(&overlay->pixels, &overlay->map, at);
            if (pixel >= 0 && overlay->painted[pixel] == blob->mark &&
                terrain_is_open(ground, terrain_cell(ground, at), NULL) &&
                point_distance(at, blob->centre) < best_m) {
                best = at;
                best_m = point_distance(at, blob->centre);
            }
        }
    const double shift_m = seam_shift(best.x, overlay->map.width_m);
    blob->centre = (Vec3){.x = best.x - shift_m, .y = best.y};
    blob->west -= shift_m;
    blob->east -= shift_m;
    if (isinf(best_m))
        blob->no_road = "it lies in the sea or a lake";
}

/* Whether the place's paint is within a stroke's width of a point, on the way to its centre. */
static bool touches(const Overlay *overlay, const Blob *blob, const Path *path, Vec3 at) {
    const double pixel_m = overlay_pixel_m(overlay), slack_m = path->stroke_m + 1.5 * pixel_m;
    at.x = map_near(&overlay->map, at.x, blob->centre.x);
    if (at.x < blob->west - slack_m || at.x > blob->east + slack_m ||
        at.y < blob->south - slack_m || at.y > blob->north + slack_m)
        return false;
    const double distance_m = point_distance(at, blob->centre);
    if (*blob->name) /* it has no paint */
        return distance_m <= slack_m + (blob->north - blob->south) / 2;
    for (int step = 0; distance_m > slack_m && step * pixel_m / 2 <= slack_m; step++) {
        const int64_t pixel =
            raster_under(&overlay->pixels, &overlay->map,
                         point_between(at, blob->centre, step * pixel_m / 2 / distance_m));
        if (pixel >= 0 && overlay->areas[pixel] == blob->mark)
            return true;
    }
    return distance_m <= slack_m;
}

static bool is_shared_end(const Overlay *overlay, const Path *own, Vec3 end) {
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        if (path != own && overlay_kind(overlay, path->mark) == MARK_ROAD &&
            fmin(map_distance(&overlay->map, end, *line_at(&path->line, 0)),
                 map_distance(&overlay->map, end, *line_last(&path->line))) < 1e-3)
            return true;
    }
    return false;
}

/* A road that ends at the paint goes on to the centre. One that passes over it gets a side road. */
static void lead_roads_in(Overlay *overlay, const Blob *blob) {
    const MapSize *map = &overlay->map;
    Path *passer = NULL;
    Vec3 *nearest = NULL;
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        Path *path = overlay_path(overlay, p);
        if (overlay_kind(overlay, path->mark) != MARK_ROAD)
            continue;
        for (int end = 0; end < 2; end++) {
            const Vec3 last = *line_last(&path->line);
            if (!path_has_junction(path, last) && touches(overlay, blob, path, last) &&
                map_distance(map, *line_at(&path->line, 0), blob->centre) > 1e-3 &&
                !is_shared_end(overlay, path, last)) {
                line_continue(&path->line, map, blob->centre);
                line_push(&path->junctions, *line_last(&path->line));
            }
            line_reverse(&path->line);
        }
    }
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        Path *path = overlay_path(overlay, p);
        for (int64_t i = 0; overlay_kind(overlay, path->mark) == MARK_ROAD && i < path->line.count;
             i++) {
            Vec3 *at = line_at(&path->line, i);
            if (touches(overlay, blob, path, *at) &&
                (!nearest || map_distance(map, *at, blob->centre) <
                                 map_distance(map, *nearest, blob->centre))) {
                nearest = at;
                passer = path;
            }
        }
    }
    if (!nearest)
        return;
    const double apart_m = map_distance(map, *nearest, blob->centre);
    const bool is_inner =
        nearest != line_at(&passer->line, 0) && nearest != line_last(&passer->line);
    const bool bends = apart_m >= 1e-3 && is_inner && apart_m < overlay_pixel_m(overlay);
    if (bends)
        *nearest = (Vec3){map_near(map, blob->centre.x, nearest->x), blob->centre.y, 0};
    line_push(&passer->junctions, *nearest);
    if (bends || apart_m < 1e-3)
        return;
    Path side = {.mark = passer->mark, .stroke_m = passer->stroke_m};
    line_push(&side.line, *nearest);
    line_continue(&side.line, map, (Vec3){blob->centre.x, blob->centre.y, 0});
    line_append(&side.junctions, &side.line, 0, side.line.count - 1);
    LIST_PUSH(&overlay->paths, Path, side);
}

Status settle_painted_places(Overlay *overlay, const Terrain *ground) {
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        if (!mark_is_place(overlay_kind(overlay, blob->mark)))
            continue;
        if (!blob->kept && !blob->listed) {
            move_onto_paint(overlay, ground, blob);
            settle_level(ground, blob);
        }
        lead_roads_in(overlay, blob);
        TRY(pass_move_to_saddle(overlay, ground, blob));
    }
    return overlay_split_paths(overlay);
}

/* The depth is half the gap between the
 * highest profile that is nowhere above the ground and the lowest that is nowhere below. */
Status settle_measure_depths(const MapSize *map, Line *line, double grade) {
    Vec3 *points = line->items;
    Pool pool = {0};
    double *under_m = POOL_ARRAY(&pool, double, line->count);
    TRY(pool_status(&pool));
    for (int64_t i = 0; i < line->count; i++)
        under_m[i] = points[i].z;
    for (int64_t n = 1; n < 2 * line->count - 1; n++) {
        const int64_t i = n < line->count ? n : 2 * line->count - 2 - n;
        const int64_t before = n < line->count ? i - 1 : i + 1;
        const double rise_m = 0.85 * grade * map_leg_m(map, points[before], points[i]);
        under_m[i] = fmin(under_m[i], under_m[before] + rise_m);
        points[i].z = fmax(points[i].z, points[before].z - rise_m);
    }
    for (int64_t i = 0; i < line->count; i++)
        points[i].z = (points[i].z - under_m[i]) / 2;
    pool_free(&pool);
    return OK;
}

/* Continues `result`, which ends at point `first`, to point `last`. */
static Status reroute(const Route *route, const Line *line, int64_t first, int64_t last,
                      Line *result) {
    const Line guide = {line_at(line, first), last - first + 1, 0, 0};
    if (guide.count > 2 * SWING_STEPS && /* a loop, which the search would cut short */
        point_distance(*line_at(line, first), *line_at(line, last)) < line_length(&guide) / 2) {
        TRY(reroute(route, line, first, (first + last) / 2, result));
        return reroute(route, line, (first + last) / 2, last, result);
    }
    Line road = {0};
    const Status status = route_road(route, &guide, &road);
    const Line *chosen = road.count ? &road : &guide; /* over water, the paint is a bridge */
    line_append(result, chosen, 1, chosen->count - 1);
    list_free(&road);
    return status;
}

static Status hold_road(const Overlay *overlay, const Terrain *ground, Path *path,
                        int64_t *stretches) {
    const Mark *mark = &overlay->marks->items[path->mark];
    const double step_m = route_step_m(ground);
    const double stray_m = fmax(mark->stray_m, SWING_STEPS * step_m / 4);
    const Route route = {ground, overlay, NULL, mark->grade, 3 * stray_m, stray_m};
    Line *line = &path->line, result = {0};
    line_resample_true(&ground->map, line, step_m);
    for (int64_t i = 0; i < line->count; i++)
        line_at(line, i)->z = terrain_height(ground, *line_at(line, i));
    TRY(settle_measure_depths(&ground->map, line, mark->grade));

    Status status = OK;
    int64_t done = 0;
    line_push(&result, *line_at(line, 0));
    for (int64_t i = 0; i < line->count && !status.failed; i++) {
        if (mark->stray_m == 0 && line_at(line, i)->z <= HELD_DEPTH_M)
            continue;
        const int64_t first = max_i64(done, i - APPROACH_STEPS);
        for (int64_t j = i; j < line->count && j <= i + 2 * APPROACH_STEPS; j++)
            i = mark->stray_m > 0 || line_at(line, j)->z > HELD_DEPTH_M ? j : i;
        line_append(&result, line, done + 1, first);
        done = min_i64(i + APPROACH_STEPS, line->count - 1);
        status = reroute(&route, line, first, done, &result);
        *stretches += mark->stray_m == 0;
    }
    line_append(&result, line, done + 1, line->count - 1);
    result.refused_bytes += line->refused_bytes;
    list_free(line);
    *line = result;
    return status.failed ? status : list_status(line);
}

Status settle_painted_roads(Overlay *overlay, const Terrain *ground, int64_t *stretches) {
    Status result = OK;
    int64_t count = 0;
    PARALLEL_JOBS_WITH(overlay->paths.count * PARALLEL_MIN_CELLS, reduction(+ : count))
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        Path *path = overlay_path(overlay, p);
        const Status status = overlay_is_road(overlay, p) && !path->is_locked
                                  ? hold_road(overlay, ground, path, &count)
                                  : OK;
        if (status.failed) {
#pragma omp critical
            result = status;
        }
    }
    *stretches = count;
    return result;
}
