#include "draw/view/view.h"
#include "grid/bilinear.h"

enum { SURVEY = 48, BEARINGS = 16, SIGHT_STEPS = 12 };
#define USUAL_M 5000.0
#define NEAREST_CELLS 300.0 /* any closer, and coarse ground is a blur */

/* How many of eight points round one lie on the map. */
static int count_surroundings(const Frame *frame, Vec3 point, double radius_m) {
    int count = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            count +=
                (x || y) && bilinear_covers(frame, point.x + x * radius_m, point.y + y * radius_m);
    return count;
}

/* A summit by the map's edge counts only if there is no other, or half the picture would be void.
 */
static Status find_summit(Mosaic *ground, double away_m, Vec3 *summit) {
    int most = 0;
    *summit = (Vec3){0, 0, -INFINITY};
    for (int64_t tile = 0; tile < mosaic_tile_count(ground); tile++) {
        const Frame frame = mosaic_tile_frame(ground, tile);
        const Posts cells = posts_of_frame(&frame);
        const int64_t stride = ceil_div(max_i64(frame.width, frame.height), SURVEY);
        const Posts posts = {cells.east_m + (double)frame.column * frame.cell_m,
                             cells.north_m - (double)frame.row * frame.cell_m,
                             (double)stride * frame.cell_m,
                             0,
                             0,
                             ceil_div(frame.width, stride),
                             ceil_div(frame.height, stride)};
        float heights[SURVEY * SURVEY];
        TRY(mosaic_values(ground, "height", posts, heights));
        for (int64_t y = 0, i = 0; y < posts.height; y++)
            for (int64_t x = 0; x < posts.width; x++, i++) {
                const Vec3 at = {posts.east_m + (double)x * posts.step_m,
                                 posts.north_m - (double)y * posts.step_m, heights[i]};
                const int around = count_surroundings(mosaic_frame(ground), at, away_m / 2);
                if (isfinite(at.z) && (around > most || (around == most && at.z > summit->z))) {
                    *summit = at;
                    most = around;
                }
            }
    }
    return isfinite(summit->z) ? OK : FAIL("the ground has no data to look at");
}

static bool is_on_a_tile(const Mosaic *ground, Vec3 point) {
    for (int64_t tile = 0; tile < mosaic_tile_count(ground); tile++) {
        const Frame frame = mosaic_tile_frame(ground, tile);
        if (bilinear_covers(&frame, point.x, point.y))
            return bilinear_covers(mosaic_frame(ground), point.x, point.y);
    }
    return false;
}

Status view_choose(Mosaic *ground, Vec3 *target, Vec3 *eye) {
    const Frame *frame = mosaic_frame(ground);
    const bool is_summit = isnan(target->x);

    const double away_m = fmin(fmax(USUAL_M, NEAREST_CELLS * frame->cell_m),
                               0.55 * frame->cell_m * (double)min_i64(frame->width, frame->height));
    if (is_summit)
        TRY(find_summit(ground, away_m, target));
    double best = -INFINITY, relief_m = 0;
    /* The best bearing has the lowest ground on the way, the most of it in detail, and map beyond.
     */
    for (int bearing = 0; bearing < BEARINGS; bearing++) {
        const Vec3 out = {sin_deg(360.0 * bearing / BEARINGS), cos_deg(360.0 * bearing / BEARINGS),
                          0};
        double score = 0, highest_m = -INFINITY, height_m = 0;
        Vec3 point = *target;
        for (int step = 1; step <= SIGHT_STEPS; step++) {
            point = vec_along(*target, out, away_m * step / SIGHT_STEPS);
            TRY(view_surface(ground, point.x, point.y, &height_m));
            score += is_on_a_tile(ground, point) ? target->z - height_m : -away_m / 10;
            const Vec3 behind = vec_along(*target, out, -away_m * step / SIGHT_STEPS);
            score -= (8 - count_surroundings(frame, behind, away_m / 3)) * away_m / 160;
            highest_m = 2 * step > SIGHT_STEPS ? fmax(highest_m, height_m) : highest_m;
        }
        if (score > best) {
            best = score;
            relief_m = fmax(target->z - height_m, 0);
            *eye = (Vec3){point.x, point.y,
                          fmax(highest_m + 0.08 * away_m, target->z - 0.4 * relief_m)};
        }
    }
    target->z -= is_summit ? 0.7 * relief_m + 0.02 * away_m : 0; /* puts it high in the picture */
    return OK;
}
