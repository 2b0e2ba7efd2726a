/* Strokes are thinned at the picture's own size and then smoothed, so that a small picture leaves
 * no stairs on a large grid. */
#include "flow/ink.h"
#include "world/courses/course.h"

enum { HALF = 128, SMOOTHING_ROUNDS = 6 };

/* More than this is a ground, and not strokes on one. */
#define MAX_MARKED_SHARE 0.5

static Status mark_pixels(const uint8_t *rgba, Ink *ink) {
    const int64_t pixels = frame_cells(&ink->frame);
    const double most = MAX_MARKED_SHARE * (double)pixels;
    int64_t opaque = 0;
    for (int64_t i = 0; i < pixels; i++)
        opaque += rgba[4 * i + 3] >= HALF;
    for (int64_t i = 0; i < pixels; i++) {
        const uint8_t *p = rgba + 4 * i;
        if (p[3] >= HALF && ((double)opaque <= most || (p[0] | p[1] | p[2]) >= HALF))
            ink_add(ink, i);
        if ((double)ink->cells.count > most)
            return FAIL("over half of it is bright; draw the rivers bright on black, or in any "
                        "colour on a transparent ground");
    }
    return OK;
}

/* The point of a linked pixel, on this side of the seam. */
static Point linked_point(const Ink *ink, const Point *points, int64_t index, int k) {
    const int64_t other = ink_index(ink, map_neighbour(&ink->frame, ink_cell(ink, index), k));
    return point_near(&ink->frame, points[other], points[index]);
}

static void smooth(const Ink *ink, const Point *from, Point *to) {
    for (int64_t i = 0; i < ink->cells.count; i++) {
        unsigned links = ink_links(ink, ink_cell(ink, i));
        to[i] = from[i];
        if (__builtin_popcount(links) < 2)
            continue;
        for (int taken = 2; links; links &= links - 1, taken++)
            to[i] =
                point_between(to[i], linked_point(ink, from, i, __builtin_ctz(links)), 1.0 / taken);
    }
}

static Point on_grid(const Frame *frame, const Frame *picture, Point point) {
    const double across = (double)frame->world_width / (double)picture->width;
    const double down = (double)frame->world_height / (double)picture->height;
    return (Point){(point.x + 0.5) * across - 0.5 - (double)frame->column,
                   (point.y + 0.5) * down - 0.5 - (double)frame->row, 0};
}

static Status trace(const Frame *frame, const uint8_t *rgba, Ink *ink, Pool *pool, List *strokes) {
    ink->marks = POOL_ARRAY(pool, uint8_t, frame_cells(&ink->frame));
    TRY(pool_status(pool));
    TRY(mark_pixels(rgba, ink));
    TRY(ink_thin(ink));
    Point *points = POOL_ARRAY(pool, Point, ink->cells.count);
    Point *spare = POOL_ARRAY(pool, Point, ink->cells.count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < ink->cells.count; i++)
        points[i] = map_centre(&ink->frame, ink_cell(ink, i));
    for (int round = 0; round < SMOOTHING_ROUNDS; round += 2) {
        smooth(ink, points, spare);
        smooth(ink, spare, points);
    }
    const double pixel_cells = (double)frame->world_width / (double)ink->frame.width;
    for (int64_t i = 0; i < ink->cells.count; i++) {
        const Point from = on_grid(frame, &ink->frame, points[i]);
        const unsigned links = ink_links(ink, ink_cell(ink, i));
        const double leeway = stroke_leeway(2 * ink->marks[ink_cell(ink, i)] * pixel_cells);
        if (!links)
            LIST_PUSH(strokes, Stroke, (Stroke){from, from, leeway});
        for (int k = 0; k < NEIGHBOURS / 2; k++)
            if (links >> k & 1)
                LIST_PUSH(strokes, Stroke,
                          (Stroke){from,
                                   on_grid(frame, &ink->frame, linked_point(ink, points, i, k)),
                                   leeway});
    }
    return list_status(strokes);
}

Status strokes_of_mask(const Frame *frame, const uint8_t *rgba, int64_t width, int64_t height,
                       List *strokes) {
    Pool pool = {0};
    Ink ink = {.frame = frame_of_world(width, height, 1, frame->wrap)};
    const Status status = trace(frame, rgba, &ink, &pool, strokes);
    list_free(&ink.cells);
    pool_free(&pool);
    return status;
}
