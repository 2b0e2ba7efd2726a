#include "base/parallel.h"
#include "draw/view/state.h"

enum { BAND = 16 };
#define OVERLAP_STEPS 4.0 /* by which a ring starts inside the last, to leave no crack */

enum { OFF_LEFT = 1, OFF_RIGHT = 2, OFF_TOP = 4, OFF_BOTTOM = 8, BEHIND = 16, UNUSED = 32 };

typedef struct {
    Vec3 at;    /* as scene_project gives it */
    float x, y; /* in samples */
    int off;
} Vertex;

static Vertex vertex_at(const ViewState *scene, const Ring *ring, int64_t column, int64_t row) {
    const double step_m = ring->posts.step_m;
    Vec3 point = {ring->west_m + (double)column * step_m, ring->top_m - (double)row * step_m,
                  ring->surface[row * ring->posts.width + column]};
    const double distance_m = scene_distance_m(scene, point.x, point.y);
    const double from_m = ring > scene->rings ? ring[-1].reach_m - OVERLAP_STEPS * step_m : 0;
    if (distance_m < from_m || distance_m > ring->reach_m || !isfinite(point.z))
        return (Vertex){.off = UNUSED};
    const double fade = ring_fade(ring, distance_m);
    RingPlace place;
    if (fade > 0 && ring + 1 < scene->rings + scene->ring_count &&
        ring_place(ring + 1, point.x, point.y, &place)) {
        const double coarser = RING_BLEND(ring + 1, place, ring[1].surface, 1);
        point.z += isfinite(coarser) ? fade * (coarser - point.z) : 0;
    }
    const Vec3 at = scene_project(scene, point);
    const double per_depth = at.z > 1e-3 ? 1 / at.z : 0;
    return (Vertex){at, (float)(at.x * per_depth), (float)(at.y * per_depth),
                    OFF_LEFT * (at.x < 0) | OFF_RIGHT * (at.x > (double)scene->width * at.z) |
                        OFF_TOP * (at.y < 0) | OFF_BOTTOM * (at.y > (double)scene->height * at.z) |
                        BEHIND * (at.z <= 1e-3)};
}

/* The first sample whose centre is at or past a place. */
static int64_t sample_from(float place, int64_t size) {
    return -floor_i32(0.5F - clamp_f(place, 0, (float)size));
}

/* In homogeneous coordinates (Olano and Greer 1997), so that nothing needs clipping. Two triangles
 * test their common edge with opposite signs of the same number, so no sample falls between. */
static void draw_triangle(const ViewState *scene, const Vertex *a, const Vertex *b,
                          const Vertex *c) {
    const int any = a->off | b->off | c->off;
    if (any & UNUSED || a->off & b->off & c->off)
        return;
    int64_t left = 0, right = scene->width, top = 0, bottom = scene->height;
    if (!(any & BEHIND)) {
        top = sample_from(min_f(a->y, min_f(b->y, c->y)) - 0.01F, scene->height);
        bottom = sample_from(max_f(a->y, max_f(b->y, c->y)) + 0.01F, scene->height);
        left = sample_from(min_f(a->x, min_f(b->x, c->x)) - 0.01F, scene->width);
        right = sample_from(max_f(a->x, max_f(b->x, c->x)) + 0.01F, scene->width);
    }
    if (top == bottom || left == right)
        return;
    const Vec3 edges[3] = {vec_cross(b->at, c->at), vec_cross(c->at, a->at),
                           vec_cross(a->at, b->at)};
    const double volume = vec_dot(edges[0], a->at);
    for (int64_t y = top; y < bottom && volume != 0; y++)
        for (int64_t x = left; x < right; x++) {
            const Vec3 sample = {(double)x + 0.5, (double)y + 0.5, 1};
            const double u = vec_dot(edges[0], sample), v = vec_dot(edges[1], sample),
                         w = vec_dot(edges[2], sample);
            if ((u * volume >= 0) & (v * volume >= 0) & (w * volume >= 0))
                scene_plot(scene, y * scene->width + x, (u + v + w) / volume, 0);
        }
}

static void draw_band(const ViewState *scene, const Ring *ring, int64_t top, Vertex *rows) {
    const int64_t width = ring->posts.width;
    for (int64_t y = top; y <= top + BAND && y < ring->posts.height; y++) {
        Vertex *below = rows + (y & 1) * width, *above = rows + (~y & 1) * width;
        for (int64_t x = 0; x < width; x++)
            below[x] = vertex_at(scene, ring, x, y);
        for (int64_t x = 0; y > top && x + 1 < width; x++) {
            /* The diagonal that rises less keeps a crest or a bank from turning to teeth. */
            const float *z = ring->surface + (y - 1) * width + x;
            const bool falling = fabsf(z[0] - z[width + 1]) <= fabsf(z[1] - z[width]);
            draw_triangle(scene, &above[x], &above[x + 1], &below[x + falling]);
            draw_triangle(scene, &below[x], &below[x + 1], &above[x + !falling]);
        }
    }
}

Status mesh_draw(ViewState *scene) {
    for (const Ring *ring = scene->rings; ring < scene->rings + scene->ring_count; ring++) {
        const int64_t width = ring->posts.width, count = width * ring->posts.height;
        Vertex *rows = POOL_ARRAY(&scene->pool, Vertex, 2 * width * parallel_threads(count));
        TRY(pool_status(&scene->pool));
        PARALLEL_JOBS(count)
        for (int64_t top = 0; top < ring->posts.height; top += BAND)
            draw_band(scene, ring, top, rows + 2 * width * omp_get_thread_num());
        pool_drop(&scene->pool, rows);
    }
    return OK;
}
