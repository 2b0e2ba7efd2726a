#include "world/rivers/channels.h"

#include "base/parallel.h"
#include "world/ice/ice.h"

/* A brook has under so many times the least area. A stream is followed so far in search of ice. */
enum { BROOK_AREAS = 8, DRY_BED_AREAS = 4, SINKING_STEPS = 200 };

/* What a node waits for and has been given, while flows are passed down. */
typedef struct {
    Flow counted; /* of its cell's own total, the part that came through nodes */
    double most_m3_s;
    int32_t waiting, of_top_order;
} Tally;

static int64_t key_of(int64_t cell, bool source) {
    return 2 * cell + source;
}

int32_t channels_index(const Channels *channels, int64_t cell, bool source) {
    const int64_t key = key_of(cell, source);
    for (int64_t low = 0, high = channels->count; low < high;) {
        const int64_t middle = (low + high) / 2;
        const ChannelNode *node = &channels->nodes[middle];
        const int64_t found = key_of(node->cell, node->role == NODE_SOURCE);
        if (found == key)
            return (int32_t)middle;
        *(found < key ? &low : &high) = middle + (found < key);
    }
    return -1;
}

static bool can_run(const Drainage *d, int64_t cell) {
    return drainage_is_free(d, cell) && !(d->marks[cell] & MARK_LAKE);
}

/* A line that comes from an edge or a lake has its head where it first can run. */
static bool is_drawn_head(const Drainage *d, int64_t cell) {
    const float *course_m = d->ground.course_m;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t other = drainage_step(d, cell, k);
        if (d->marks[other] & MARK_DRAWN && can_run(d, other) &&
            course_m[drainage_on_map(d, other)] > course_m[drainage_on_map(d, cell)])
            return false;
    }
    return true;
}

static int64_t lake_exit(const Drainage *d, int64_t cell) {
    return d->marks[cell] & MARK_LAKE ? drainage_pond(d, d->label[cell])->exit : -1;
}

/* A glacier's water runs under it and comes out at the snout. So does that of a brook that meets
 * it, and of a river that would cross it. */
static bool sinks_under_ice(const Drainage *d, int64_t cell, uint32_t least_area) {
    for (int step = 0; d->ground.ice_m && step < SINKING_STEPS; step++) {
        cell = d->marks[cell] & MARK_LAKE ? lake_exit(d, cell) : cell;
        if (cell < 0 || !drainage_is_free(d, cell) || !d->receivers[cell])
            break;
        const bool is_brook = d->area[cell] / BROOK_AREAS < least_area;
        if (d->ground.ice_m[drainage_on_map(d, cell)] > ICE_DEAD_M ||
            ((is_brook || !step) && drainage_touches_ice(d, cell)))
            return true;
        cell = drainage_step(d, cell, __builtin_ctz(d->receivers[cell]));
    }
    return false;
}

/* In dry country a bed needs more ground, since only floods cut it. */
static bool is_watered(const Drainage *d, int64_t cell, uint32_t least_area) {
    return !ground_has_balance(&d->ground) || d->area[cell] / DRY_BED_AREAS >= least_area ||
           drainage_m3_s(d, cell) * SECONDS_PER_YEAR >= WATERED_M_YR * d->options.channel_area_m2;
}

static bool is_seed(const Drainage *d, int64_t cell, uint32_t least_area) {
    const unsigned kept = drainage_kept(d, cell);
    return kept & KEPT_HEAD ||
           (d->area[cell] >= least_area && !(kept & (KEPT_GROUND | KEPT_QUIET)) &&
            is_watered(d, cell, least_area) && !sinks_under_ice(d, cell, least_area));
}

static void find_seeds(Drainage *d, int64_t y, uint32_t least_area, List *keys) {
    const Span row = lattice_row(&d->lattice, y);
    for (int64_t cell = row.first; cell < row.end; cell++)
        if ((is_seed(d, cell, least_area) || d->marks[cell] & MARK_DRAWN) && can_run(d, cell) &&
            (is_seed(d, cell, least_area) || is_drawn_head(d, cell)))
            LIST_PUSH(keys, int64_t, key_of(cell, false));
}

static ChannelNode node_of(const Drainage *d, int64_t key) {
    ChannelNode node = {.cell = key / 2, .up = -1, .down = -1, .reach = -1};
    node.role = key % 2 ? NODE_SOURCE : can_run(d, node.cell) ? NODE_RUN : NODE_END;
    if (node.role != NODE_END)
        node.ways = (uint8_t)(drainage_arms(d, node.cell) | d->receivers[node.cell]);
    return node;
}

static void add_key(Drainage *d, int64_t cell, bool source, List *keys) {
    uint8_t *marks = source ? &d->scratch[cell] : &d->marks[cell];
    if (!(*marks & MARK_CHANNEL))
        LIST_PUSH(keys, int64_t, key_of(cell, source));
    *marks |= MARK_CHANNEL;
}

static Status find_keys(Drainage *d, List *keys) {
    const uint32_t least =
        (uint32_t)fmin(fmax(ceil(d->options.channel_area_m2 / d->unit_m2), 1), UINT32_MAX);
    List *rows = POOL_ARRAY(&d->pool, List, d->lattice.height);
    TRY(pool_status(&d->pool));
    PARALLEL_FOR(y, 0, d->lattice.height, d->lattice.size)
        find_seeds(d, y, least, &rows[y]);
    TRY(list_gather(keys, rows, d->lattice.height, sizeof(int64_t)));
    for (int64_t i = 0; i < keys->count; i++)
        d->marks[((const int64_t *)keys->items)[i] / 2] |= MARK_CHANNEL;
    for (int64_t p = 0; p < d->ponds.count; p++) {
        const Pond *pond = drainage_pond(d, p);
        bool flows = pond->exit >= 0 && is_seed(d, pond->exit, least);
        for (int64_t i = 0; pond->exit >= 0 && !flows && i < pond->cells.count; i++)
            flows = d->marks[pond_cell(d, pond, i)] & MARK_DRAWN;
        if (flows)
            add_key(d, pond->exit, true, keys);
    }
    for (int64_t i = 0; i < keys->count; i++) {
        const ChannelNode node = node_of(d, ((const int64_t *)keys->items)[i]);
        for (unsigned ways = node.ways; ways; ways &= ways - 1)
            add_key(d, drainage_step(d, node.cell, __builtin_ctz(ways)), false, keys);
        if (node.role == NODE_END && lake_exit(d, node.cell) >= 0)
            add_key(d, lake_exit(d, node.cell), true, keys);
    }
    for (int64_t p = 0; p < d->ponds.count; p++)
        d->scratch[max_i64(drainage_pond(d, p)->exit, 0)] = 0;
    if (keys->count > INT32_MAX / NEIGHBOURS)
        return FAIL("%lld cells are channels; raise --channel-area-m2", (long long)keys->count);
    list_sort(keys, sizeof(int64_t), compare_i64);
    return list_status(keys);
}

/* Lists the nodes that one passes its water to, its receiver's first, and returns how many. */
static int list_below(const Drainage *d, const Channels *channels, const ChannelNode *node,
                      int32_t below[NEIGHBOURS]) {
    int count = node->down >= 0;
    below[0] = node->down;
    for (unsigned ways = node->ways & ~(unsigned)d->receivers[node->cell]; ways; ways &= ways - 1)
        below[count++] =
            channels_index(channels, drainage_step(d, node->cell, __builtin_ctz(ways)), false);
    return count;
}

static Flow flow_sum(Flow a, Flow b) {
    return (Flow){a.m3_s + b.m3_s, a.area_m2 + b.area_m2};
}

/* A node's water is what the nodes above give it, and what its cell gathers from other ground,
 * less its share of any loss. Returns its cell's part in the total of the node below. */
static Flow settle(const Drainage *d, ChannelNode *node, const Tally *tally) {
    const Flow total = {drainage_m3_s(d, node->cell), drainage_area_m2(d, node->cell)};
    node->order = (uint8_t)(node->order + (tally->of_top_order != 1));
    node->out = node->in;
    if (node->role == NODE_END)
        return tally->counted;
    node->out = flow_sum(node->in, (Flow){fmax(total.m3_s - tally->counted.m3_s, 0),
                                          total.area_m2 - tally->counted.area_m2});
    if (ground_has_balance(&d->ground) && total.m3_s < tally->counted.m3_s)
        node->out.m3_s = fmax(node->in.m3_s - (tally->counted.m3_s - total.m3_s),
                              node->in.m3_s * (total.m3_s / tally->counted.m3_s));
    return total;
}

static void give(const ChannelNode *from, int32_t index, int shares, ChannelNode *to,
                 Tally *tally) {
    const Flow share = {from->out.m3_s / shares, from->out.area_m2 / shares};
    to->in = flow_sum(to->in, share);
    if (to->role != NODE_SOURCE) {
        to->up = to->up < 0 || share.m3_s > tally->most_m3_s ? index : to->up;
        to->donors++;
    }
    tally->most_m3_s = fmax(tally->most_m3_s, share.m3_s);
    if (from->order >= to->order) {
        tally->of_top_order = from->order > to->order ? 1 : tally->of_top_order + 1;
        to->order = from->order;
    }
}

static Status pass_flows(Drainage *d, Channels *channels) {
    ChannelNode *nodes = channels->nodes;
    Tally *tallies = POOL_ARRAY(&d->pool, Tally, channels->count);
    int32_t *queue = POOL_ARRAY(&d->pool, int32_t, channels->count), queued = 0, below[NEIGHBOURS];
    TRY(pool_status(&d->pool));
    for (int32_t i = 0; i < channels->count; i++)
        for (int k = list_below(d, channels, &nodes[i], below) - 1; k >= 0; k--)
            tallies[below[k]].waiting++;
    for (int32_t i = 0; i < channels->count; i++)
        if (!tallies[i].waiting)
            queue[queued++] = i;
    while (queued) {
        const int32_t i = queue[--queued];
        const Flow counted = settle(d, &nodes[i], &tallies[i]);
        const int count = list_below(d, channels, &nodes[i], below);
        for (int k = 0; k < count; k++) {
            Tally *tally = &tallies[below[k]];
            give(&nodes[i], i, count, &nodes[below[k]], tally);
            if (k == 0)
                tally->counted = flow_sum(tally->counted, counted);
            if (--tally->waiting == 0)
                queue[queued++] = below[k];
        }
    }
    pool_drop(&d->pool, tallies);
    pool_drop(&d->pool, queue);
    return OK;
}

static Status make_nodes(Drainage *d, const List *keys, Channels *channels) {
    ChannelNode *nodes = POOL_ARRAY(&d->pool, ChannelNode, keys->count);
    TRY(pool_status(&d->pool));
    *channels = (Channels){nodes, keys->count, NULL};
    PARALLEL_CELLS(keys->count)
    for (int64_t i = 0; i < keys->count; i++)
        nodes[i] = node_of(d, ((const int64_t *)keys->items)[i]);
    PARALLEL_CELLS(keys->count)
    for (int64_t i = 0; i < keys->count; i++) {
        const int64_t cell = nodes[i].cell;
        const int64_t next = nodes[i].ways
                                 ? drainage_step(d, cell, __builtin_ctz(d->receivers[cell]))
                                 : lake_exit(d, cell);
        nodes[i].down = next < 0 ? -1 : channels_index(channels, next, !nodes[i].ways);
    }
    return OK;
}

Status channels_find(Drainage *d, Channels *channels) {
    List keys = {0};
    Status status = find_keys(d, &keys);
    if (!status.failed)
        status = make_nodes(d, &keys, channels);
    list_free(&keys);
    return status.failed ? status : pass_flows(d, channels);
}

void channels_paint_discharge(const Drainage *d, const Channels *channels, float *discharge_m3_yr) {
    PARALLEL_FOR(y, 0, d->lattice.height, d->lattice.size)
        for (int64_t x = 0; x < d->lattice.width; x++) {
            const int64_t cell = lattice_at(&d->lattice, x, y);
            if (!(d->marks[cell] & MARK_SEA))
                discharge_m3_yr[y * d->lattice.width + x] =
                    d->marks[cell] & MARK_VOID ? NAN
                                               : (float)(drainage_m3_s(d, cell) * SECONDS_PER_YEAR);
        }
    for (const ChannelNode *node = channels->nodes; node < channels->nodes + channels->count;
         node++)
        if (node->role != NODE_END)
            discharge_m3_yr[drainage_on_map(d, node->cell)] =
                (float)(node->out.m3_s * SECONDS_PER_YEAR);
}
