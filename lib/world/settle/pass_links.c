/* The roads over a pass. A spanning tree would reach it from one side only, so each side is linked
 * by itself, before the tree is found. */
#include "world/settle/passes.h"

#include "base/sets.h"

/* A pass's two sides are told apart at this distance from it. */
#define SIDE_M 250.0
#define LEAST_SIDE_CELLS 8.0

#define LOWLAND_SHARE 0.8 /* of the lowest pass's height */

enum { HEADINGS = 24, MOST_TRIES = 8 };

typedef struct {
    const Overlay *overlay;
    Blocks *blocks;
    double grade, side_m;
    Terminal pass;
    Vec3 way; /* to the side in hand */
} Side;

/* The heading in which the ground falls most, both ahead and behind. */
static Vec3 way_through(const Terrain *ground, Vec3 at, double side_m) {
    Vec3 best = {1, 0, 0};
    double least_m = INFINITY;
    for (int i = 0; i < HEADINGS; i++) {
        const Vec3 way = {cos_deg(180.0 * i / HEADINGS), sin_deg(180.0 * i / HEADINGS), 0};
        double sum_m = 0;
        for (int step = -3; step <= 3; step++)
            sum_m += terrain_height(ground, map_step(&ground->map, at, way.x * (side_m * step / 2),
                                                     way.y * (side_m * step / 2)));
        best = sum_m < least_m ? way : best;
        least_m = fmin(least_m, sum_m);
    }
    return best;
}

static bool is_on_side(const Side *side, Vec3 at) {
    const Vec3 col = side->pass.at;
    at.x = map_near(&side->overlay->map, at.x, col.x);
    const Vec3 away = map_offset(&side->overlay->map, col, at);
    return away.x * side->way.x + away.y * side->way.y > 0;
}

/* Whether a line that has the pass at one end leaves it on this side. */
static bool leaves_on_side(const Side *side, const Line *line, bool from_end) {
    Vec3 at = side->pass.at;
    for (int64_t i = 0;
         i < line->count && map_distance(&side->overlay->map, at, side->pass.at) < side->side_m;
         i++)
        at = *line_at(line, from_end ? line->count - 1 - i : i);
    return is_on_side(side, at);
}

static bool has_road(const Side *side) {
    for (int64_t p = 0; p < side->overlay->paths.count; p++) {
        const Path *path = overlay_path(side->overlay, p);
        if ((path->from == side->pass.node && leaves_on_side(side, &path->line, false)) ||
            (path->to == side->pass.node && leaves_on_side(side, &path->line, true)))
            return true;
    }
    return false;
}

/* As a plain terminal, which asks for no link of its own. */
static void add_terminal(List *terminals, const Terminal *t) {
    LIST_PUSH(terminals, Terminal, (Terminal){.at = t->at, .node = t->node, .piece = t->piece});
}

/* Adds the link from the nearest of the side's terminals that are not barred, to the pass. */
static Status link_nearest(const Side *side, const List *terminals, const uint8_t *is_barred,
                           uint32_t *groups, List *links) {
    List chosen = {0};
    LIST_PUSH(&chosen, Terminal, side->pass);
    sets_start(groups, side->overlay->node_count);
    int64_t first = -1;
    for (int64_t t = 0; t < terminals->count; t++) {
        const Terminal *other = (const Terminal *)terminals->items + t;
        if (other->piece != side->pass.piece || other->node == side->pass.node ||
            is_barred[other->node] || !is_on_side(side, other->at) ||
            map_distance(&side->overlay->map, other->at, side->pass.at) < side->side_m)
            continue;
        first = first < 0 ? other->node : first;
        sets_join(groups, first, other->node);
        add_terminal(&chosen, other);
    }
    Status status = list_status(&chosen);
    if (!status.failed && first >= 0)
        status = links_find(side->blocks, &chosen, side->grade, groups, links);
    list_free(&chosen);
    return status;
}

/* Where a range bends, a town that lies to one side may be reached from the other. */
static Status link_side(const Side *side, const List *terminals, Pool *pool, List *links) {
    uint32_t *groups = POOL_ARRAY(pool, uint32_t, side->overlay->node_count);
    uint8_t *is_barred = POOL_ARRAY(pool, uint8_t, side->overlay->node_count);
    TRY(pool_status(pool));
    for (int64_t tries = 0, before = links->count; tries < MOST_TRIES; tries++) {
        TRY(link_nearest(side, terminals, is_barred, groups, links));
        if (links->count == before)
            break;
        RoadLink *link = (RoadLink *)links->items + before;
        if (link->from == side->pass.node) {
            link->from = link->to;
            link->to = side->pass.node;
            line_reverse(&link->guide);
        }
        link->to_pass = true;
        if (leaves_on_side(side, &link->guide, true))
            break;
        is_barred[link->from] = 1;
        list_free(&link->guide);
        links->count = before;
    }
    return OK;
}

/* Lowers `lowest_m` to the height of each pass that it links. */
static Status link_sides(Overlay *overlay, Side side, const List *terminals, List *links,
                         double *lowest_m) {
    const Terrain *ground = side.blocks->ground;
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        if (overlay_kind(overlay, blob->mark) != MARK_PASS || blob->no_road || blob_is_locked(blob))
            continue;
        const int64_t before = links->count,
                      piece = landmass_holding(&side.blocks->pieces, ground->frame,
                                               terrain_cell(ground, blob->centre));
        side.pass = (Terminal){.at = blob->centre, .node = blob->node, .piece = (int32_t)piece};
        side.way = way_through(ground, blob->centre, side.side_m);
        for (int turn = 0; turn < 2; turn++, side.way = vec_scale(side.way, -1)) {
            if (has_road(&side))
                continue;
            if (!piece) {
                blob->no_road = "it stands on a class in the road's not_classes";
                break;
            }
            Pool pool = {0};
            const Status status = link_side(&side, terminals, &pool, links);
            pool_free(&pool);
            TRY(status);
        }
        *lowest_m = links->count > before ? fmin(*lowest_m, blob->centre.z) : *lowest_m;
    }
    return OK;
}

static bool stays_below(const Terrain *ground, const Line *line, double height_m) {
    for (int64_t i = 0; i < line->count; i++)
        if (terrain_height(ground, *line_at(line, i)) >= height_m)
            return false;
    return true;
}

/* The tree's links that keep to low ground. They come first, or two neighbours might be joined only
 * by way of two passes. */
static Status link_lowlands(const Side *side, const List *terminals, const uint32_t *groups,
                            double ceiling_m, List *links) {
    Pool pool = {0};
    uint32_t *trial = POOL_ARRAY(&pool, uint32_t, side->overlay->node_count);
    TRY(pool_status(&pool));
    memcpy(trial, groups, (size_t)side->overlay->node_count * sizeof *trial);
    List copies = {0}, tree = {0};
    for (int64_t t = 0; t < terminals->count; t++)
        add_terminal(&copies, (const Terminal *)terminals->items + t);
    Status status = list_status(&copies);
    if (!status.failed)
        status = links_find(side->blocks, &copies, side->grade, trial, &tree);
    for (int64_t i = 0; i < tree.count; i++) {
        RoadLink *link = (RoadLink *)tree.items + i;
        if (stays_below(side->blocks->ground, &link->guide, ceiling_m))
            LIST_PUSH(links, RoadLink, *link);
        else
            list_free(&link->guide);
    }
    list_free(&copies);
    list_free(&tree);
    pool_free(&pool);
    return status;
}

Status passes_link(Overlay *overlay, Blocks *blocks, const List *terminals, double grade,
                   uint32_t *groups, List *links) {
    const Side side = {.overlay = overlay,
                       .blocks = blocks,
                       .grade = grade,
                       .side_m = fmax(SIDE_M, LEAST_SIDE_CELLS * blocks->ground->frame->cell_m)};
    List climbs = {0};
    double lowest_m = INFINITY;
    Status status = link_sides(overlay, side, terminals, &climbs, &lowest_m);
    if (!status.failed && climbs.count)
        status = link_lowlands(&side, terminals, groups, LOWLAND_SHARE * lowest_m, links);
    for (int64_t i = 0; i < climbs.count; i++)
        LIST_PUSH(links, RoadLink, ((const RoadLink *)climbs.items)[i]);
    for (int64_t i = 0; i < links->count; i++)
        sets_join(groups, ((RoadLink *)links->items)[i].from, ((RoadLink *)links->items)[i].to);
    list_free(&climbs);
    return status.failed ? status : list_status(links);
}
