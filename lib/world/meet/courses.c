/* Each step of a course is drawn again between the moved places of its ends, with the distances
 * that it had. So every cell still has a neighbour that is nearer the mouth. */
#include "world/meet/courses.h"

#include "field/window.h"

#define WHOLLY 0.95F /* of the way to a kept course, from which its own bends are followed */

typedef struct {
    const Kept *kept;
    const float *given_m; /* these are over the window */
    float *bent_m;
    List old, way; /* of int64_t: the kept courses' cells, and those of one step */
} Bending;

/* -1 at a mouth. */
static int64_t next_down(const Frame *window, const float *course_m, int64_t cell) {
    int64_t around[NEIGHBOURS], best = cell;
    cells_around(window, cell, around);
    for (int k = 0; k < NEIGHBOURS; k++)
        if (around[k] >= 0 && course_m[around[k]] > 0 && course_m[around[k]] < course_m[best])
            best = around[k];
    return best == cell ? -1 : best;
}

static int64_t moved(const Bending *b, int64_t cell) {
    const Frame *window = &b->kept->window;
    const Vec3 at = frame_centre(window, cell);
    Vec3 nearest = at;
    double least = b->kept->collar_cells;
    const float share = kept_share(b->kept, cell);
    for (int64_t i = 0; share > 0 && i < b->old.count; i++) {
        const Vec3 old =
            point_near(window, frame_centre(window, ((const int64_t *)b->old.items)[i]), at);
        nearest = point_distance(at, old) < least ? old : nearest;
        least = fmin(least, point_distance(at, old));
    }
    return frame_cell_at(window, point_between(at, nearest, share >= WHOLLY ? 1 : share));
}

/* Along the kept course, if that leads from one to the other in the lock; else straight. */
static void find_way(Bending *b, int64_t from, int64_t to) {
    const Frame *window = &b->kept->window;
    const float *old_m = b->kept->course_m;
    b->way.count = 0;
    int64_t cell = from;
    for (; cell >= 0 && old_m[cell] > old_m[to] && !frame_cells_touch(window, cell, to) &&
           kept_share(b->kept, cell) >= WHOLLY && (float)b->way.count < 4 * b->kept->collar_cells;
         cell = next_down(window, old_m, cell))
        LIST_PUSH(&b->way, int64_t, cell);
    if (cell < 0 || !frame_cells_touch(window, cell, to)) {
        b->way.count = 0;
        cell = from;
    }
    const Vec3 start = frame_centre(window, cell),
               end = point_near(window, frame_centre(window, to), start);
    const int64_t steps = (int64_t)fmax(fabs(end.x - start.x), fabs(end.y - start.y));
    for (int64_t i = 0; i < steps; i++)
        LIST_PUSH(&b->way, int64_t,
                  frame_cell_at(window, point_between(start, end, (double)i / (double)steps)));
}

static void lay(const Bending *b, int64_t cell, float distance_m) {
    b->bent_m[cell] = b->bent_m[cell] <= distance_m ? b->bent_m[cell] : distance_m;
}

static void bend_step(Bending *b, int64_t cell) {
    const int64_t next = next_down(&b->kept->window, b->given_m, cell), from = moved(b, cell);
    lay(b, from, b->given_m[cell]);
    if (next < 0)
        return;
    find_way(b, from, moved(b, next));
    for (int64_t i = 1; i < b->way.count; i++)
        lay(b, ((const int64_t *)b->way.items)[i],
            lerp_f(b->given_m[cell], b->given_m[next], (float)i / (float)b->way.count));
}

Status courses_follow_kept(const Frame *map, const Kept *kept, float *course_m) {
    const int64_t cells = frame_cells(&kept->window);
    if (!kept->course_m)
        return OK;
    Pool pool = {0};
    float *given_m = POOL_ARRAY(&pool, float, 2 * cells);
    TRY(pool_status(&pool));
    Bending b = {kept, given_m, given_m + cells, .old = {0}};
    window_cut(map, &kept->window, course_m, sizeof(float), given_m);
    for (int64_t i = 0; i < cells; i++) {
        b.bent_m[i] = NAN;
        if (kept->course_m[i] > 0)
            LIST_PUSH(&b.old, int64_t, i);
    }
    for (int64_t i = 0; i < cells; i++)
        if (given_m[i] > 0)
            bend_step(&b, i);
    window_paste(map, &kept->window, b.bent_m, sizeof(float), course_m);
    pool_free(&pool);
    const Status status = list_end(&b.old);
    TRY(list_end(&b.way));
    return status;
}
