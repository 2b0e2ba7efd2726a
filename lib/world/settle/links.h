/* Which towns and painted roads to join: a minimum spanning tree over least-cost paths. */
#ifndef GRABEN_WORLD_SETTLE_LINKS_H
#define GRABEN_WORLD_SETTLE_LINKS_H

#include "world/settle/blocks.h"

/* A town's centre, or a point of a painted road. */
typedef struct {
    Vec3 at;
    int64_t node; /* of the overlay */
    int32_t piece;
    bool is_exit; /* from a lock, and as yet with no link */
} Terminal;

typedef struct {
    int64_t from, to; /* nodes */
    Line guide, road;
    bool from_exit, to_exit;
    bool to_pass;
} RoadLink;

/* Adds the links, the cheapest first, that leave one group of nodes on each piece of ground,
 * and no exit without one. Exits come first among the terminals. */
Status links_find(Blocks *blocks, List *terminals, double grade, uint32_t *groups, List *links);

#endif
