/* The way from a col down to the foot of its range. */
#include "world/fit/col.h"

#include "base/heap.h"

#define CONE_COSINE 0.8 /* a way keeps within 37 degrees of its heading */

#define FOOT_SHARE 0.5 /* of the pass's height */
#define FARTHEST_REACHES 4.0

typedef struct {
    const SolveData *data;
    const Locale *locale;
    Vec3 col, start;
    Vec2 heading;
    double height_m, reach;
    float *cost;   /* 0 until reached */
    uint8_t *back; /* the neighbour that a cell was reached from */
} Descent;

/* A way ends in water, or on ground so low for its distance that it is clear of the range. */
static bool is_foot(const Descent *d, int64_t cell, Vec3 at) {
    const double reaches = point_distance(d->col, at) / d->reach;
    return is_under_water(d->data, cell) || reaches > FARTHEST_REACHES ||
           d->data->height_m[cell] < d->height_m * fmin(reaches - 0.25, FOOT_SHARE);
}

/* Dijkstra's method, at a cost that keeps to the lowest ground. Returns the foot, or else the
 * lowest cell. */
static int64_t find_foot(const Descent *d, int64_t start, List *queue) {
    const Frame *frame = d->data->frame;
    int64_t lowest = start;
    queue_push(queue, d->cost[start] = 1, start);
    while (queue->count) {
        float cost;
        const int64_t cell = queue_pop(queue, &cost);
        if (cost > d->cost[cell])
            continue;
        const Vec3 at = locale_centre(d->locale, cell, d->start);
        if (is_foot(d, cell, at))
            return cell;
        lowest = d->data->height_m[cell] < d->data->height_m[lowest] ? cell : lowest;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = frame_neighbour(frame, cell, k);
            if (next < 0)
                continue;
            const Vec3 there = locale_centre(d->locale, next, at);
            const double east = there.x - d->start.x, south = there.y - d->start.y;
            if (east * d->heading.x + south * d->heading.y <
                CONE_COSINE * length_of(east, south) - 1)
                continue;
            const float share = d->data->height_m[next] / (float)d->height_m;
            const float total = cost + (float)point_distance(at, there) * (0.02F + share * share);
            if (d->cost[next] == 0 || total < d->cost[next]) {
                d->back[next] = (uint8_t)(k ^ 4);
                queue_push(queue, d->cost[next] = total, next);
            }
        }
    }
    return lowest;
}

Status col_descend(Col *col, const SolveData *data, Vec2 heading, double reach) {
    const Frame *frame = data->frame;
    Line *way = &col->way;
    Descent d = {data,    &col->locale,           col->at, *line_last(way),
                 heading, col->outcome->wanted_m, reach,   .cost = NULL};
    const int64_t start = locale_cell(&col->locale, d.start);
    Pool pool = {0};
    d.cost = POOL_ARRAY(&pool, float, frame_cells(frame));
    d.back = POOL_ARRAY(&pool, uint8_t, frame_cells(frame));
    Status status = pool_status(&pool);
    List queue = {0};
    Line up = {0};
    for (int64_t cell = status.failed ? start : find_foot(&d, start, &queue); cell != start;
         cell = frame_neighbour(frame, cell, d.back[cell]))
        line_push(&up, locale_centre(&col->locale, cell, d.start));
    for (int64_t i = up.count - 1; i >= 0; i--)
        line_push(way, *line_at(&up, i));
    way->refused_bytes += up.refused_bytes + queue.refused_bytes;
    list_free(&up);
    list_free(&queue);
    pool_free(&pool);
    return status.failed ? status : list_status(way);
}
