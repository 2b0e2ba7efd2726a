/* Mehlhorn (1988): one search from all the terminals at once divides the land among them, and the
 * tree over the borders between their shares is a minimum spanning tree of all their distances. */
#include "world/settle/links.h"

#include "base/heap.h"
#include "base/sets.h"
#include "grid/sphere.h"
#include "world/settle/route.h"

enum { MOVES = 16 };

static const int EAST[MOVES] = {1, 2, 1, 1, 0, -1, -1, -2, -1, -2, -1, -1, 0, 1, 1, 2};
static const int SOUTH[MOVES] = {0, 1, 1, 2, 1, 2, 1, 1, 0, -1, -1, -2, -1, -2, -1, -1};

/* A climb by switchbacks keeps about this share of the greatest grade. */
#define SWITCHBACK_STEEPNESS 0.7F

#define RIVER_TOLL 0.8F
#define SHORE_TOLL 6.0F

/* A link would rather start at an exit than from a road within this many lattice steps of it. */
#define EXIT_LEAD_STEPS 60

typedef struct {
    float cost;
    int32_t from, to; /* blocks */
} Border;

typedef struct {
    const Blocks *blocks;
    Terminal *terminals;
    float grade;
    float *cost;
    int32_t *owner, *parent; /* a terminal, from 1; a block, or -1 */
    uint8_t *is_settled;
    List borders;
} Spread;

static float toll_of(const Blocks *blocks, int64_t block) {
    const float shut = 1 - blocks->open_share[block];
    return route_slope_toll(blocks->slope[block]) + RIVER_TOLL * blocks->river_share[block] +
           SHORE_TOLL * shut * shut;
}

/* The block that a move reaches, or -1. A long move needs the blocks that it passes too. */
static int64_t move_from(const Blocks *blocks, int64_t block, int m) {
    const Frame *frame = &blocks->frame;
    const int64_t x = block % frame->width, y = block / frame->width;
    const int64_t to = frame_cell(frame, x + EAST[m], y + SOUTH[m]);
    if (to < 0 || blocks->piece[to] != blocks->piece[block])
        return -1;
    for (int side = -1; m % 2 && side <= 1; side += 2) {
        const int n = (m + side) % MOVES;
        if (blocks->piece[frame_cell(frame, x + EAST[n], y + SOUTH[n])] != blocks->piece[block])
            return -1;
    }
    return to;
}

static float move_cost(const Spread *spread, int64_t from, int64_t to, int m) {
    const Blocks *blocks = spread->blocks;
    const float least_m = fabsf(blocks->height_m[to] - blocks->height_m[from]) / spread->grade;
    const int64_t row = from / blocks->frame.width;
    const double breadth = frame_row_breadth(&blocks->frame, (double)row + SOUTH[m] / 2.0);
    const float length_m =
        max_f((float)(length_of(EAST[m] * breadth, SOUTH[m]) * blocks->frame.cell_m),
              least_m / SWITCHBACK_STEEPNESS);
    return length_m * ((toll_of(blocks, from) + toll_of(blocks, to)) / 2 +
                       route_climb_toll(least_m / length_m));
}

static bool is_exit(const Terminal *terminal) {
    return terminal->kind == AT_EXIT;
}

/* Two exits of one group are left apart, or a road would ring the lock. */
static bool want_link(const Terminal *a, const Terminal *b, uint32_t *groups) {
    return sets_root(groups, a->node) != sets_root(groups, b->node) || is_exit(a) != is_exit(b);
}

static Status divide_land(Spread *spread, List *queue, uint32_t *groups) {
    while (queue->count) {
        float cost;
        const int64_t block = queue_pop(queue, &cost);
        if (spread->is_settled[block])
            continue;
        spread->is_settled[block] = 1;
        const Terminal *own = &spread->terminals[spread->owner[block] - 1];
        for (int m = 0; m < MOVES; m++) {
            const int64_t to = move_from(spread->blocks, block, m);
            if (to < 0 || (spread->is_settled[to] &&
                           !want_link(own, &spread->terminals[spread->owner[to] - 1], groups)))
                continue;
            const float total = cost + move_cost(spread, block, to, m);
            if (spread->is_settled[to]) {
                LIST_PUSH(&spread->borders, Border,
                          (Border){total + spread->cost[to], (int32_t)block, (int32_t)to});
            } else if (!spread->owner[to] || total < spread->cost[to]) {
                spread->cost[to] = total;
                spread->owner[to] = spread->owner[block];
                spread->parent[to] = (int32_t)block;
                queue_push(queue, total, to);
            }
        }
    }
    return list_status(&spread->borders);
}

static int cheapest_first(const void *a, const void *b) {
    const Border *p = a, *q = b;
    if (p->cost != q->cost)
        return COMPARE(p->cost, q->cost);
    return p->from != q->from ? COMPARE(p->from, q->from) : COMPARE(p->to, q->to);
}

static void follow_home(const Spread *spread, int64_t block, const Terminal *home, Line *guide) {
    const MapSize *map = &spread->blocks->ground->map;
    for (; block >= 0 && spread->parent[block] >= 0; block = spread->parent[block])
        line_continue(guide, map, block_place(spread->blocks, block));
    line_continue(guide, map, home->at);
}

/* A border whose blocks are -1 gives a straight guide. */
static void add_link(const Spread *spread, Terminal *a, Terminal *b, Border border,
                     uint32_t *groups, List *links) {
    if (!want_link(a, b, groups))
        return;
    if (is_exit(b) && !is_exit(a)) {
        add_link(spread, b, a, (Border){border.cost, border.to, border.from}, groups, links);
        return;
    }
    sets_join(groups, a->node, b->node);
    RoadLink link = {
        .from = a->node, .to = b->node, .from_exit = is_exit(a), .to_exit = is_exit(b)};
    a->kind = b->kind = ON_ROAD;
    follow_home(spread, border.from, a, &link.guide);
    line_reverse(&link.guide);
    follow_home(spread, border.to, b, &link.guide);
    links->refused_bytes += link.guide.refused_bytes;
    LIST_PUSH(links, RoadLink, link);
}

/* The tree comes first, so that an exit makes a loop only if the tree has no use for it. */
static void link_borders(const Spread *spread, bool makes_loops, uint32_t *groups, List *links) {
    for (int64_t i = 0; i < spread->borders.count; i++) {
        const Border border = ((const Border *)spread->borders.items)[i];
        Terminal *a = &spread->terminals[spread->owner[border.from] - 1];
        Terminal *b = &spread->terminals[spread->owner[border.to] - 1];
        if (makes_loops || sets_root(groups, a->node) != sets_root(groups, b->node))
            add_link(spread, a, b, border, groups, links);
    }
}

/* Blocks can miss a way, where two terminals share one or another piece of ground claims it. */
static void join_the_rest(const Spread *spread, int64_t count, int64_t *first_on_piece,
                          uint32_t *groups, List *links) {
    const MapSize *map = &spread->blocks->ground->map;
    for (int64_t t = 0; t < count; t++) {
        Terminal *own = &spread->terminals[t];
        int64_t *first = &first_on_piece[own->piece];
        *first = *first ? *first : t + 1;
        Terminal *nearest = &spread->terminals[*first - 1];
        if (sets_root(groups, own->node) == sets_root(groups, nearest->node))
            continue;
        for (Terminal *other = nearest; other < own; other++)
            if (other->piece == own->piece &&
                map_distance(map, own->at, other->at) < map_distance(map, own->at, nearest->at))
                nearest = other;
        add_link(spread, own, nearest, (Border){0, -1, -1}, groups, links);
    }
}

static float handicap(const Spread *spread, const Terminal *own) {
    const Terrain *ground = spread->blocks->ground;
    const double lead_m = EXIT_LEAD_STEPS * route_step_m(ground);
    for (const Terminal *exit = spread->terminals; own->kind == ON_ROAD && is_exit(exit); exit++)
        if (map_distance(&ground->map, own->at, exit->at) < lead_m)
            return (float)lead_m;
    return 0;
}

/* As it is when a lock keeps the whole network. */
static bool is_all_joined(const List *terminals, uint32_t *groups, int64_t *node_on_piece) {
    const Terminal *all = terminals->items;
    for (int64_t t = 0; t < terminals->count; t++)
        node_on_piece[all[t].piece] = all[t].node;
    for (int64_t t = 0; t < terminals->count; t++)
        if (is_exit(&all[t]) ||
            sets_root(groups, all[t].node) != sets_root(groups, node_on_piece[all[t].piece]))
            return false;
    return true;
}

Status links_find(Blocks *blocks, List *terminals, double grade, uint32_t *groups, List *links) {
    const int64_t count = frame_cells(&blocks->frame);
    Pool pool = {0};
    Spread spread = {.blocks = blocks, .terminals = terminals->items, .grade = (float)grade};
    spread.cost = POOL_ARRAY(&pool, float, count);
    spread.owner = POOL_ARRAY(&pool, int32_t, count);
    spread.parent = POOL_ARRAY(&pool, int32_t, count);
    spread.is_settled = POOL_ARRAY(&pool, uint8_t, count);
    int64_t *first_on_piece = POOL_ARRAY(&pool, int64_t, blocks->pieces.count + 1);
    int64_t *node_on_piece = POOL_ARRAY(&pool, int64_t, blocks->pieces.count + 1);
    Status status = pool_status(&pool);
    if (status.failed || is_all_joined(terminals, groups, node_on_piece)) {
        pool_free(&pool);
        return status;
    }
    List queue = {0};
    for (int64_t t = 0; t < terminals->count; t++) {
        const int64_t block = block_under(blocks, spread.terminals[t].at);
        if (spread.owner[block])
            continue;
        blocks->piece[block] = spread.terminals[t].piece;
        spread.owner[block] = (int32_t)t + 1;
        spread.parent[block] = -1;
        spread.cost[block] = handicap(&spread, &spread.terminals[t]);
        queue_push(&queue, spread.cost[block], block);
    }
    status = divide_land(&spread, &queue, groups);
    list_sort(&spread.borders, sizeof(Border), cheapest_first);
    link_borders(&spread, false, groups, links);
    link_borders(&spread, true, groups, links);
    if (!status.failed)
        join_the_rest(&spread, terminals->count, first_on_piece, groups, links);
    list_free(&spread.borders);
    pool_free(&pool);
    TRY(list_end(&queue));
    return status.failed ? status : list_status(links);
}
