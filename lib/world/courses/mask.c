/* Strokes are thinned at the picture's own size and then smoothed, so that a small picture leaves
 * no stairs on a large grid. */
#include "field/skeleton.h"
#include "world/courses/course.h"

enum { HALF = 128, SMOOTHING_ROUNDS = 6 };

/* More than this is a ground, and not strokes on one. */
#define MAX_MARKED_SHARE 0.5

static Status mark_pixels(const uint8_t *rgba, Skeleton *skeleton) {
    const int64_t pixels = frame_cells(&skeleton->frame);
    const double most = MAX_MARKED_SHARE * (double)pixels;
    int64_t opaque = 0;
    for (int64_t i = 0; i < pixels; i++)
        opaque += rgba[4 * i + 3] >= HALF;
    for (int64_t i = 0; i < pixels; i++) {
        const uint8_t *p = rgba + 4 * i;
        if (p[3] >= HALF && ((double)opaque <= most || (p[0] | p[1] | p[2]) >= HALF))
            skeleton_add(skeleton, i);
        if ((double)skeleton->cells.count > most)
            return FAIL("over half of it is bright; draw the rivers bright on black, or in any "
                        "colour on a transparent ground");
    }
    return OK;
}

/* The point of a linked pixel, on this side of the seam. */
static Vec3 linked_point(const Skeleton *skeleton, const Vec3 *points, int64_t index, int k) {
    const int64_t other = skeleton_index(
        skeleton, frame_neighbour(&skeleton->frame, skeleton_cell(skeleton, index), k));
    return point_near(&skeleton->frame, points[other], points[index]);
}

static void smooth(const Skeleton *skeleton, const Vec3 *from, Vec3 *to) {
    for (int64_t i = 0; i < skeleton->cells.count; i++) {
        unsigned links = skeleton_links(skeleton, skeleton_cell(skeleton, i));
        to[i] = from[i];
        if (__builtin_popcount(links) < 2)
            continue;
        for (int taken = 2; links; links &= links - 1, taken++)
            to[i] = point_between(to[i], linked_point(skeleton, from, i, __builtin_ctz(links)),
                                  1.0 / taken);
    }
}

static Vec3 on_grid(const Frame *frame, const Frame *picture, Vec3 point) {
    const double across = (double)frame->world_width / (double)picture->width;
    const double down = (double)frame->world_height / (double)picture->height;
    return (Vec3){(point.x + 0.5) * across - 0.5 - (double)frame->column,
                  (point.y + 0.5) * down - 0.5 - (double)frame->row, 0};
}

static Status trace(const Frame *frame, const uint8_t *rgba, Skeleton *skeleton, Pool *pool,
                    List *strokes) {
    skeleton->marks = POOL_ARRAY(pool, uint8_t, frame_cells(&skeleton->frame));
    TRY(pool_status(pool));
    TRY(mark_pixels(rgba, skeleton));
    TRY(skeleton_thin(skeleton));
    TRY(skeleton_prune(skeleton));
    Vec3 *points = POOL_ARRAY(pool, Vec3, skeleton->cells.count);
    Vec3 *spare = POOL_ARRAY(pool, Vec3, skeleton->cells.count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < skeleton->cells.count; i++)
        points[i] = frame_centre(&skeleton->frame, skeleton_cell(skeleton, i));
    for (int round = 0; round < SMOOTHING_ROUNDS; round += 2) {
        smooth(skeleton, points, spare);
        smooth(skeleton, spare, points);
    }
    const double pixel_cells = (double)frame->world_width / (double)skeleton->frame.width;
    for (int64_t i = 0; i < skeleton->cells.count; i++) {
        const Vec3 from = on_grid(frame, &skeleton->frame, points[i]);
        const unsigned links = skeleton_links(skeleton, skeleton_cell(skeleton, i));
        const double leeway = stroke_leeway(
            2 * skeleton_half_width(skeleton, skeleton_cell(skeleton, i)) * pixel_cells);
        if (!links)
            LIST_PUSH(strokes, Stroke, (Stroke){from, from, leeway});
        for (int k = 0; k < NEIGHBOURS / 2; k++)
            if (links >> k & 1)
                LIST_PUSH(
                    strokes, Stroke,
                    (Stroke){from,
                             on_grid(frame, &skeleton->frame, linked_point(skeleton, points, i, k)),
                             leeway});
    }
    return list_status(strokes);
}

Status strokes_of_mask(const Frame *frame, const uint8_t *rgba, int64_t width, int64_t height,
                       List *strokes) {
    Pool pool = {0};
    Skeleton skeleton = {.frame = frame_of_world(width, height, 1, frame->wrap)};
    const Status status = trace(frame, rgba, &skeleton, &pool, strokes);
    list_free(&skeleton.cells);
    pool_free(&pool);
    return status;
}
