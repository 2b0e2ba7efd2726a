/* Generated roads. Each link is routed by itself, and then cut short where it meets a road that is
 * already there, so that roads fork and do not run side by side. */
#include "base/parallel.h"
#include "base/sets.h"
#include "world/settle/links.h"
#include "world/settle/passes.h"
#include "world/settle/route.h"
#include "world/settle/settle.h"

/* The first corridor's half width, in blocks and at least in lattice steps. It is widened where it
 * holds no way. */
enum { CORRIDOR_BLOCKS = 6, CORRIDOR_STEPS = 36, WIDENING = 4 };

/* Roads this many lattice steps apart have met. A fork this many points from a junction is at it.
 */
#define MEETING_STEPS 2.0
enum { SAME_JUNCTION_POINTS = 5 };

/* No road forks within this many lattice steps of a locked one, where its level has no play. */
#define LOCKED_STEPS 6.0

/* Between two locked levels, a road must be long enough to climb at this share of its grade. */
#define LOCKED_CLIMB_SHARE 0.7

typedef struct {
    Overlay *overlay;
    Blocks *blocks;
    int mark;
    uint32_t *groups; /* of nodes that roads join */
    List terminals, links, found;
    Line locked_ends;
    SpatialHash points; /* of roads: the path's index above the point's */
    Pool pool;
} Network;

static bool is_town(const Overlay *overlay, const Blob *blob) {
    return overlay_kind(overlay, blob->mark) == MARK_SETTLEMENT;
}

static void group_painted(Network *network) {
    const Overlay *overlay = network->overlay;
    sets_start(network->groups, overlay->node_count);
    for (int64_t p = 0; p < overlay->paths.count; p++)
        sets_join(network->groups, overlay_path(overlay, p)->from, overlay_path(overlay, p)->to);
}

static bool may_fork_at(const Network *network, const Path *path, int64_t point) {
    const Terrain *ground = network->blocks->ground;
    for (int64_t i = 0; i < network->locked_ends.count; i++)
        if (map_distance(&ground->map, *line_at(&path->line, point),
                         *line_at(&network->locked_ends, i)) < LOCKED_STEPS * route_step_m(ground))
            return false;
    return !path->is_locked;
}

static bool add_terminal(Network *network, Vec3 at, int64_t node, TerminalKind kind) {
    const Terrain *ground = network->blocks->ground;
    const int64_t piece =
        landmass_holding(&network->blocks->pieces, ground->frame, terrain_cell(ground, at));
    if (piece)
        LIST_PUSH(&network->terminals, Terminal, (Terminal){at, node, (int32_t)piece, kind});
    return piece;
}

/* Such a town is linked by the exits of its roads. */
static bool is_reached_by_its_lock(const Overlay *overlay, const Blob *town) {
    for (int64_t p = 0; blob_is_locked(town) && p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        if (path->is_locked && (path->from == town->node || path->to == town->node))
            return true;
    }
    return false;
}

static void list_terminals(Network *network) {
    const Overlay *overlay = network->overlay;
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        for (int end = 0; end < 2 && path->is_locked; end++) {
            const Vec3 at = *line_at(&path->line, end * (path->line.count - 1));
            if (path->is_cut[end])
                line_push(&network->locked_ends, at);
            if (path->is_exit[end])
                add_terminal(network, at, path->from, AT_EXIT);
        }
    }
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        if (is_town(overlay, blob) && !is_reached_by_its_lock(overlay, blob) &&
            !add_terminal(network, blob->centre, blob->node, AT_TOWN) && !blob->no_road &&
            !blob_is_locked(blob))
            blob->no_road = "it stands on a class in the road's not_classes";
    }
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        for (int64_t i = 0; overlay_is_road(overlay, p) && i < path->line.count; i++)
            if (may_fork_at(network, path, i))
                add_terminal(network, *line_at(&path->line, i), path->from, ON_ROAD);
    }
}

static Status route_link(const Network *network, RoadLink *link) {
    const Terrain *ground = network->blocks->ground;
    const Mark *mark = &network->overlay->marks->items[network->mark];
    Route route = {ground,
                   network->overlay,
                   mark->generate.not_class,
                   mark->grade,
                   fmax(CORRIDOR_BLOCKS * network->blocks->frame.cell_m,
                        CORRIDOR_STEPS * route_step_m(ground)),
                   INFINITY};
    const double widest_m = fmax(ground->map.width_m, ground->map.height_m);
    do {
        TRY(route_road(&route, &link->guide, &link->road));
        route.reach_m *= WIDENING;
    } while (!link->road.count && route.reach_m < WIDENING * widest_m);
    const double climb_m = fabs(line_last(&link->guide)->z - line_at(&link->guide, 0)->z);
    if (link->to_exit &&
        climb_m > LOCKED_CLIMB_SHARE * mark->grade * line_true_length(&ground->map, &link->road))
        link->road.count = 0;
    return OK;
}

static Status route_links(Network *network) {
    Status result = OK;
    PARALLEL_JOBS(network->links.count * PARALLEL_MIN_CELLS)
    for (int64_t i = network->links.count - 1; i >= 0; i--) { /* the longest first */
        const Status status = route_link(network, (RoadLink *)network->links.items + i);
        if (status.failed) {
#pragma omp critical
            result = status;
        }
    }
    return result;
}

static void index_road(Network *network, int64_t path) {
    const Line *line = &overlay_path(network->overlay, path)->line;
    for (int64_t i = 0; i < line->count; i++)
        if (may_fork_at(network, overlay_path(network->overlay, path), i))
            spatial_hash_add(&network->points, path << 32 | i, *line_at(line, i), 0);
}

/* The nearest point of a road in the node's group that `at` is beside and level with, or -1. */
static int64_t road_met(Network *network, Vec3 at, int64_t node) {
    const Terrain *ground = network->blocks->ground;
    const double grade = network->overlay->marks->items[network->mark].grade;
    double best_m = MEETING_STEPS * route_step_m(ground);
    int64_t best = -1;
    spatial_hash_find(&network->points, at, best_m, &network->found);
    for (int64_t i = 0; i < network->found.count; i++) {
        const int64_t id = spatial_hash_id(&network->found, i);
        const Path *path = overlay_path(network->overlay, id >> 32);
        const Vec3 other = *line_at(&path->line, id & UINT32_MAX);
        const double distance_m = map_distance(&ground->map, at, other);
        if (distance_m < best_m &&
            sets_root(network->groups, path->from) == sets_root(network->groups, node) &&
            fabsf(terrain_height(ground, at) - terrain_height(ground, other)) <=
                grade * distance_m + 0.5) {
            best = id;
            best_m = distance_m;
        }
    }
    return best;
}

static Vec3 fork_at(const Network *network, int64_t id) {
    Path *path = overlay_path(network->overlay, id >> 32);
    const Line *line = &path->line;
    const int64_t met = id & UINT32_MAX;
    for (int64_t away = 0; away <= 2 * SAME_JUNCTION_POINTS; away++) {
        const int64_t i = met + (away % 2 ? -(away + 1) / 2 : away / 2);
        if (i == 0 || i == line->count - 1 ||
            (i > 0 && i < line->count && path_has_junction(path, *line_at(line, i))))
            return *line_at(line, i);
    }
    line_push(&path->junctions, *line_at(line, met));
    return *line_at(line, met);
}

static void build_link(Network *network, const RoadLink *link) {
    Overlay *overlay = network->overlay;
    const Line *road = &link->road;
    int64_t last = link->to_exit ? road->count - 1 : 0, head = -1, tail = -1;
    while (!link->to_exit && (tail = road_met(network, *line_at(road, last), link->to)) < 0 &&
           last + 1 < road->count)
        last++;
    int64_t first = link->from_exit ? 0 : last;
    while (!link->from_exit && (head = road_met(network, *line_at(road, first), link->from)) < 0 &&
           first > 0)
        first--;
    if (link->to_pass) { /* it runs to the top, and does not meet the road down the other side */
        last = road->count - 1;
        tail = -1;
        first = max_i64(last - 2 * SAME_JUNCTION_POINTS, 0);
        while ((head = road_met(network, *line_at(road, first), link->from)) < 0 && first > 0)
            first--;
    }

    Path path = {.mark = network->mark, .is_generated = true, .from = link->from, .to = link->to};
    if (head >= 0)
        line_push(&path.line, fork_at(network, head));
    for (int64_t i = first; i <= last; i++)
        line_continue(&path.line, &overlay->map, *line_at(road, i));
    if (tail >= 0)
        line_continue(&path.line, &overlay->map, fork_at(network, tail));

    line_resample_true(&overlay->map, &path.line, route_step_m(network->blocks->ground) / 2);
    line_smooth(&path.line, 2);
    LIST_PUSH(&overlay->paths, Path, path);
    index_road(network, overlay->paths.count - 1);
    sets_join(network->groups, link->from, link->to);
}

static const char *why_cut_off(const Network *network, const Blob *town) {
    if (blob_is_locked(town))
        return "it is locked, and no road that is kept joins it to the other towns of its landmass";
    return network->blocks->ground->fenced ? "a lock, water, or a class in the road's not_classes, "
                                             "cuts it off from the other towns of its landmass"
                                           : "water, or a class in the road's not_classes, cuts it "
                                             "off from the other towns of its landmass";
}

/* On each landmass the group with the most towns is the network, and the others are cut off. */
static void explain_strays(Network *network, int64_t *towns_in_group, int64_t *main_group) {
    const Overlay *overlay = network->overlay;
    for (int pass = 0; pass < 3; pass++)
        for (int64_t i = 0; i < overlay->blobs.count; i++) {
            Blob *blob = overlay_blob(overlay, i);
            if (!is_town(overlay, blob) || blob->no_road)
                continue;
            const int64_t group = sets_root(network->groups, blob->node) + 1;
            int64_t *best = &main_group[blob->landmass];
            if (pass == 0)
                towns_in_group[group]++;
            else if (pass == 1 && towns_in_group[group] > towns_in_group[*best])
                *best = group;
            else if (pass == 2 && group != *best)
                blob->no_road = why_cut_off(network, blob);
        }
}

static Status build_network(Network *network) {
    Overlay *overlay = network->overlay;
    TRY(overlay_number(overlay));
    network->groups = POOL_ARRAY(&network->pool, uint32_t, overlay->node_count);
    int64_t *towns_in_group = POOL_ARRAY(&network->pool, int64_t, overlay->node_count + 1);
    int64_t *main_group = POOL_ARRAY(&network->pool, int64_t, network->blocks->masses.count + 1);
    TRY(pool_status(&network->pool));
    group_painted(network);
    list_terminals(network);
    TRY(list_status(&network->terminals));
    TRY(list_status(&network->locked_ends));
    TRY(passes_link(overlay, network->blocks, &network->terminals,
                    overlay->marks->items[network->mark].grade, network->groups, &network->links));
    TRY(links_find(network->blocks, &network->terminals, overlay->marks->items[network->mark].grade,
                   network->groups, &network->links));
    TRY(route_links(network));

    group_painted(network);
    TRY(spatial_hash_start(&network->points, &overlay->map,
                           2 * MEETING_STEPS * route_step_m(network->blocks->ground),
                           256 * (network->links.count + overlay->paths.count)));
    for (int64_t p = 0; p < overlay->paths.count; p++)
        if (overlay_is_road(overlay, p))
            index_road(network, p);
    for (int64_t i = 0; i < network->links.count; i++)
        if (((const RoadLink *)network->links.items)[i].road.count)
            build_link(network, (const RoadLink *)network->links.items + i);
    explain_strays(network, towns_in_group, main_group);
    return overlay_split_paths(overlay);
}

Status settle_roads(Overlay *overlay, Blocks *blocks, int mark) {
    Network network = {.overlay = overlay, .blocks = blocks, .mark = mark};
    const Status status = build_network(&network);
    for (int64_t i = 0; i < network.links.count; i++) {
        list_free(&((RoadLink *)network.links.items)[i].guide);
        list_free(&((RoadLink *)network.links.items)[i].road);
    }
    list_free(&network.links);
    list_free(&network.terminals);
    list_free(&network.found);
    list_free(&network.locked_ends);
    pool_free(&network.pool);
    TRY(spatial_hash_free(&network.points));
    return status;
}
