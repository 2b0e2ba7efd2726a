/* Dijkstra's method with moves in 32 directions. With only 8, no move on a steep slope would lie
 * near enough to the contour to keep the grade, and switchbacks could not form. */
#include "base/heap.h"
#include "world/settle/corridor.h"

enum { MOVES = 32, NO_MOVE = MOVES, SETTLED = 0x80 };

/* A turn costs this length of road, in lattice steps, times t / 2 + t * t, where t is 1 less its
 * cosine. A hairpin is then worth about 16 steps, which keeps a switchback's legs long. */
#define TURN_STEPS 4.0F

/* A move passes between a pair of nodes in each row or column that it crosses. */
typedef struct {
    int strides;
    int64_t offset, near[CORRIDOR_RIM], far[CORRIDOR_RIM];
    float share[CORRIDOR_RIM]; /* of `far` */
    float east, north, stride_m;
} Move;

typedef struct {
    const Corridor *corridor;
    Move moves[MOVES];
    float turns_m[MOVES + 1][MOVES];
    float grade;
    float *cost;    /* 0 until reached */
    uint8_t *state; /* the move that reached a node, and SETTLED */
} Search;

static Move make_move(const Corridor *corridor, int east, int north) {
    const int strides = (int)max_i64(__builtin_abs(east), __builtin_abs(north));
    const double length = length_of(east, north);
    Move move = {.strides = strides,
                 .offset = north * corridor->width + east,
                 .east = (float)(east / length),
                 .north = (float)(north / length),
                 .stride_m = (float)(length * corridor->step_m / strides)};
    for (int i = 0; i < strides; i++) {
        const double x = (double)(east * (i + 1)) / strides,
                     y = (double)(north * (i + 1)) / strides;
        move.near[i] = (int64_t)floor(y) * corridor->width + (int64_t)floor(x);
        move.far[i] = (int64_t)ceil(y) * corridor->width + (int64_t)ceil(x);
        move.share[i] = (float)(x - floor(x) + y - floor(y));
    }
    return move;
}

static void make_moves(Search *search) {
    int count = 0;
    for (int north = -CORRIDOR_RIM; north <= CORRIDOR_RIM; north++)
        for (int east = -CORRIDOR_RIM; east <= CORRIDOR_RIM; east++)
            if ((east % 2 || north % 2) && (east % 3 || north % 3))
                search->moves[count++] = make_move(search->corridor, east, north);
    for (int a = 0; a < MOVES; a++)
        for (int b = 0; b < MOVES; b++) {
            const Move *from = &search->moves[a], *to = &search->moves[b];
            const float t = max_f(0, 1 - from->east * to->east - from->north * to->north);
            search->turns_m[a][b] = TURN_STEPS * (float)search->corridor->step_m * (t / 2 + t * t);
        }
}

/* Infinite if the way is closed. */
static float move_cost(const Search *search, int64_t node, const Move *move) {
    const float *height_m = search->corridor->height_m + node,
                *toll = search->corridor->toll + node;
    const float per_m = 1 / (search->grade * move->stride_m);
    float last_m = *height_m, sum = 0;
    for (int i = 0; i < move->strides; i++) {
        const float near = toll[move->near[i]], far = toll[move->far[i]];
        if (near == 0 || far == 0)
            return INFINITY;
        const float z = lerp_f(height_m[move->near[i]], height_m[move->far[i]], move->share[i]);
        sum += lerp_f(near, far, move->share[i]) + route_climb_toll(fabsf(z - last_m) * per_m);
        last_m = z;
    }
    return sum * move->stride_m;
}

/* A node keeps only its best arrival, so turns are priced well but not exactly. */
static Status spread(Search *search, int64_t start, int64_t goal) {
    List queue = {0};
    search->state[start] = NO_MOVE;
    queue_push(&queue, 1, start);
    while (queue.count && !(search->state[goal] & SETTLED)) {
        float cost;
        const int64_t node = queue_pop(&queue, &cost);
        if (search->state[node] & SETTLED)
            continue;
        const float *turns_m = search->turns_m[search->state[node]];
        search->state[node] |= SETTLED;
        for (int m = 0; m < MOVES; m++) {
            const int64_t next = node + search->moves[m].offset;
            const float best = search->cost[next] > 0 ? search->cost[next] : INFINITY;
            if (search->state[next] & SETTLED || cost + turns_m[m] >= best)
                continue;
            const float total = cost + turns_m[m] + move_cost(search, node, &search->moves[m]);
            if (total < best) {
                search->cost[next] = total;
                search->state[next] = (uint8_t)m;
                queue_push(&queue, total, next);
            }
        }
    }
    return list_end(&queue);
}

/* The nearest open node of the four round a point, or -1. */
static int64_t node_beside(const Corridor *corridor, Vec3 at) {
    const int64_t corner =
        (int64_t)((at.y - corridor->south_m) / corridor->step_m) * corridor->width +
        (int64_t)((at.x - corridor->west_m) / corridor->step_m);
    int64_t best = -1;
    for (int i = 0; i < 4; i++) {
        const int64_t node = corner + i % 2 + i / 2 * corridor->width;
        if (corridor->toll[node] > 0 &&
            (best < 0 || point_distance(at, corridor_place(corridor, node)) <
                             point_distance(at, corridor_place(corridor, best))))
            best = node;
    }
    return best;
}

static Status find_way(const Route *route, const Local *local, const Line *guide, Pool *pool,
                       Line *road) {
    Corridor corridor;
    TRY(corridor_make(route, local, guide, pool, &corridor));
    Search search = {.corridor = &corridor, .grade = (float)route->grade};
    search.cost = POOL_ARRAY(pool, float, corridor.width *corridor.height);
    search.state = POOL_ARRAY(pool, uint8_t, corridor.width * corridor.height);
    TRY(pool_status(pool));
    make_moves(&search);
    const int64_t start = node_beside(&corridor, *line_last(guide));
    const int64_t goal = node_beside(&corridor, *line_at(guide, 0));
    if (start < 0 || goal < 0)
        return OK;
    TRY(spread(&search, start, goal));
    if (!(search.state[goal] & SETTLED))
        return OK;
    line_push(road, *line_at(guide, 0));
    for (int64_t node = goal; node != start;) {
        if (node != goal)
            line_push(road, corridor_place(&corridor, node));
        node -= search.moves[search.state[node] & ~SETTLED].offset;
    }
    line_push(road, *line_last(guide));
    corridor_relax(&corridor, route, road);
    return list_status(road);
}

/* On a sphere the way is sought on a chart of its own, where the lattice is square. The chart is
 * wide enough to hold all but the far side of the globe. */
static Status find_way_on_chart(const Route *route, const Line *guide, Pool *pool, Line *road) {
    const MapSize *map = &route->ground->map;
    const Local local =
        local_about(map->width_m, map_to_degrees(map->width_m, *line_at(guide, guide->count / 2)),
                    2 * map->width_m);
    Line flat = {0}, found = {0};
    for (int64_t i = 0; i < guide->count; i++) {
        const Vec3 at = local_from_map(&local, *line_at(guide, i));
        line_push(&flat, (Vec3){clamp_d(at.x, 0, 2 * local.middle_m),
                                clamp_d(at.y, 0, 2 * local.middle_m), at.z});
    }
    Status status = list_status(&flat);
    status = status.failed ? status : find_way(route, &local, &flat, pool, &found);
    for (int64_t i = 0; i < found.count; i++)
        line_continue(road, map,
                      i == 0                 ? *line_at(guide, 0)
                      : i == found.count - 1 ? *line_last(guide)
                                             : local_to_map(&local, *line_at(&found, i)));
    list_free(&flat);
    list_free(&found);
    return status.failed ? status : list_status(road);
}

Status route_road(const Route *route, const Line *guide, Line *road) {
    Pool pool = {0};
    const Status status = route->ground->map.sphere
                              ? find_way_on_chart(route, guide, &pool, road)
                              : find_way(route, &(Local){0}, guide, &pool, road);
    pool_free(&pool);
    return status;
}
