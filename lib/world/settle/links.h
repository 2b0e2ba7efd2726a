/* Which towns and painted roads to join: a minimum spanning tree over least-cost paths. */
#ifndef GRABEN_WORLD_SETTLE_LINKS_H
#define GRABEN_WORLD_SETTLE_LINKS_H

#include "world/settle/blocks.h"

/* A town's centre, or a point of a painted road. */
typedef struct {
    Waypoint at;
    int64_t node; /* of the overlay */
    int32_t piece;
} Terminal;

typedef struct {
    int64_t from, to; /* nodes */
    Line guide, road;
} RoadLink;

/* Disjoint sets: each item leads to the one that stands for its set. */
static inline int64_t group_of(int64_t *groups, int64_t item) {
    while (groups[item] != item)
        item = groups[item] = groups[groups[item]];
    return item;
}

static inline void group_join(int64_t *groups, int64_t a, int64_t b) {
    const int64_t p = group_of(groups, a), q = group_of(groups, b);
    groups[max_i64(p, q)] = min_i64(p, q);
}

/* Adds the links, the cheapest first, that leave one group of nodes on each piece of ground. */
Status links_find(Blocks *blocks, const List *terminals, double grade, int64_t *groups,
                  List *links);

#endif
