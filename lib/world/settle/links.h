/* Which towns and painted roads to join: a minimum spanning tree over least-cost paths. */
#ifndef GRABEN_WORLD_SETTLE_LINKS_H
#define GRABEN_WORLD_SETTLE_LINKS_H

#include "world/settle/blocks.h"

/* An exit is the end of a road that leaves a lock, until it has a link. */
typedef enum { AT_TOWN, ON_ROAD, AT_EXIT } TerminalKind;

typedef struct {
    Vec3 at;
    int64_t node; /* of the overlay */
    int32_t piece;
    TerminalKind kind;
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
