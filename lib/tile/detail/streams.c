#include "tile/detail/streams.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "grid/bilinear.h"
#include "grid/seam.h"
#include "tile/detail/character.h"
#include "tile/detail/routes.h"
#include "tile/refine/upsample.h"

#define DEPTH_M 0.23F /* at a head, on a gentle slope */
#define BANKS 3.2F    /* their width over their height */
#define WIDEST_M 26.0F
#define GRADED_M 120.0F /* a channel is no deeper than the ground falls in this distance */
#define BREACH_M 4.0F   /* how much deeper it may cut to leave a hollow that averaging made */

enum {
    STREAM_BENDS = 0x57e0,
    GRADINGS = 5, /* cells over which its bed is made to fall */
    SHEAF_ROWS = 8,
    SNAP_STEPS = 4,
    MOST_PIECES = 16,
    PLACE_REACH = 8 /* of a node's place and ground, and of the strokes that use them */
};

/* A stream has a node in each cell that it crosses. */
typedef struct {
    float place[2];            /* in cells from the centre */
    float ground_m, thalweg_m; /* where it is, and at the lowest place abreast */
    float bed_m, radius_m, rounded;
} StreamNode;

typedef struct {
    const Patch *patch;
    const LargeRelief *large;
    const DetailOptions *options;
    Frame frame; /* of the patch */
    Routes routes;
    int32_t *node_of; /* in a stream's cell */
    int64_t *cell_of;
    StreamNode *nodes, *next;
} Drainage;

static float widest_m(const Frame *source) {
    return max_f(WIDEST_M, (float)source->cell_m);
}

static int64_t radius_cells(const Frame *source) {
    return (int64_t)ceil(widest_m(source) / source->cell_m);
}

int64_t streams_height_reach(const Frame *source) {
    return radius_cells(source) + PLACE_REACH + 2 * GRADINGS;
}

int64_t streams_reach(const Frame *source) {
    return streams_height_reach(source) + RUN_ON + 2;
}

static const StreamNode *node_toward(const Drainage *net, int64_t cell, int way) {
    return &net->nodes[net->node_of[toward(&net->routes, cell, way)]];
}

/* The place of a neighbour's node, in cells from this cell's centre. */
static void place_toward(const Drainage *net, int64_t cell, int way, float place[2]) {
    const StreamNode *node = node_toward(net, cell, way);
    const int east = way % 3 - 1, south = way / 3 - 1;
    place[0] = node->place[0] + (float)east;
    place[1] = node->place[1] + (float)south;
}

typedef void NodeStep(const Drainage *net, int64_t cell, StreamNode *node);

static void step_nodes(Drainage *net, NodeStep *step) {
    PARALLEL_CELLS(net->routes.count)
    for (int64_t k = 0; k < net->routes.count; k++) {
        net->next[k] = net->nodes[k];
        step(net, net->cell_of[k], &net->next[k]);
    }
    StreamNode *const old = net->nodes;
    net->nodes = net->next;
    net->next = old;
}

static void straighten(const Drainage *net, int64_t cell, StreamNode *node) {
    float above[2], below[2];
    place_toward(net, cell, net->routes.donor[cell], above);
    place_toward(net, cell, net->routes.receiver[cell], below);
    for (int k = 0; k < 2 && net->routes.donor[cell] != HERE && net->routes.receiver[cell] != HERE;
         k++)
        node->place[k] =
            clamp_f(0.5F * node->place[k] + 0.25F * (above[k] + below[k]), -0.7F, 0.7F);
}

static float hashed(const Drainage *net, int64_t cell, uint32_t use) {
    const Frame *frame = &net->frame;
    const uint32_t seed = hash_stream((uint64_t)net->options->seed, STREAM_BENDS + use);
    return hash_unit(hash_at(seed,
                             (int32_t)frame_wrap_column(frame, frame->column + cell % frame->width),
                             (int32_t)(frame->row + cell / frame->width))) -
           0.5F;
}

/* The surface of the river, lake or sea in a cell. */
static float water_m(const Patch *patch, int64_t cell) {
    return patch->body[cell] ? max_f(patch->height_m[cell], patch->level_m[cell])
                             : patch->height_m[cell];
}

static float smooth_ground_m(const Drainage *net, int64_t cell, float east, float south) {
    const LargeRelief *large = net->large;
    const float spline_m = upsample_point(net->patch, FIELD_HEIGHT_M, cell, east, south);
    const float u = (east + 0.5F) * (float)large->parts - 0.5F,
                v = (south + 0.5F) * (float)large->parts - 0.5F;
    const int64_t x = (cell % net->frame.width - large->box.left) * large->parts + floor_i32(u);
    const int64_t y = (cell / net->frame.width - large->box.top) * large->parts + floor_i32(v);
    const int64_t w = large->box.width * large->parts;
    if (!large->added_m ||
        !core_holds((CoreBox){0, 0, w - 1, large->box.height * large->parts - 1}, x, y))
        return spline_m;
    const float *z = large->added_m + y * w + x;
    return spline_m + bilerp_at(z, w, u - floorf(u), v - floorf(v));
}

/* The ground at a place, if a crease runs through it. */
static float floor_m(const Drainage *net, int64_t cell, const float at[2]) {
    const Patch *patch = net->patch;
    return smooth_ground_m(net, cell, at[0], at[1]) +
           patch->fields[FIELD_FREE][cell] * crease_gain(-1, 0, (float)net->options->gullies, 0) *
               min_f(upsample_point(patch, FIELD_BEND_M, cell, at[0], at[1]), 0);
}

/* Moves a node across its valley to the lowest ground, or on an open floor to one side. */
static void settle(const Drainage *net, int64_t cell, StreamNode *node) {
    const Patch *patch = net->patch;
    if (net->routes.receiver[cell] == HERE) {
        node->ground_m = node->thalweg_m =
            patch->wet[cell] ? water_m(patch, cell) : floor_m(net, cell, node->place);
        return;
    }
    float above[2], below[2], z[2 * SNAP_STEPS + 1];
    place_toward(net, cell, net->routes.donor[cell], above);
    place_toward(net, cell, net->routes.receiver[cell], below);
    const float dx = below[0] - above[0], dy = below[1] - above[1];
    const float scale = 0.25F / sqrtf(dx * dx + dy * dy + 1e-6F),
                side[2] = {-dy * scale, dx * scale};
    const float sway = 1.2F * SNAP_STEPS * hashed(net, cell, 0);
    int best = 0;
    for (int k = 0; k < COUNT_OF(z); k++) {
        const float off = (float)(k - SNAP_STEPS);
        const float east = node->place[0] + off * side[0], south = node->place[1] + off * side[1];
        z[k] = smooth_ground_m(net, cell, east, south) +
               2 * upsample_point(patch, FIELD_BEND_M, cell, east, south) +
               0.003F * patch->cell_m * (off - sway) * (off - sway);
        best = z[k] < z[best] ? k : best;
    }
    best = (int)clamp_i64(best, 1, COUNT_OF(z) - 2);
    const float curve = max_f(z[best - 1] + z[best + 1] - 2 * z[best], 1e-6F);
    const float off =
        (float)(best - SNAP_STEPS) + clamp_f((z[best - 1] - z[best + 1]) / (2 * curve), -1, 1);
    const float thalweg[2] = {node->place[0] + off * side[0], node->place[1] + off * side[1]};
    /* Even in a ravine, a stream with enough water swings from side to side. */
    const float swing =
        2.4F * ease_between(1e4F, 6e4F, patch->area_m2[cell]) * hashed(net, cell, 2);
    for (int k = 0; k < 2; k++)
        node->place[k] = clamp_f(node->place[k] + (off + swing) * side[k], -1.2F, 1.2F);
    node->ground_m = floor_m(net, cell, node->place);
    node->thalweg_m = min_f(node->ground_m, floor_m(net, cell, thalweg));
}

/* A channel's size follows its area, and it is sharp where area times slope squared is large. */
static void dig(const Drainage *net, int64_t cell, StreamNode *node) {
    const Patch *patch = net->patch;
    const float *at = node->place, area_m2 = min_f(max_f(patch->area_m2[cell], HEAD_M2), 1e7F);
    const float bend_m = min_f(upsample_point(patch, FIELD_BEND_M, cell, at[0], at[1]), 0);
    const float fall =
        fabsf(patch->height_m[toward(&net->routes, cell, net->routes.donor[cell])] -
              patch->height_m[toward(&net->routes, cell, net->routes.receiver[cell])]) /
        (2.4F * patch->cell_m);
    const float gullies = (float)net->options->gullies, size = fast_pow(area_m2 / HEAD_M2, 0.3F);
    const float sharp =
        ease_between(5, 60, area_m2 * (fall * fall + 3e-4F) * (1 - 100 * bend_m / patch->cell_m));
    const float depth_m = gullies * DEPTH_M * size *
                          lerp_f(1 - min_f(fall, 0.6F), 1 + 2.5F * min_f(fall, 0.6F),
                                 ease_between(0, 0.025F, -bend_m / patch->cell_m)) *
                          (1 + 0.5F * hashed(net, cell, 1)) *
                          (1 - patch->fields[FIELD_PROTECT][cell]);
    /* On level ground a channel would be a pit. */
    int64_t below = cell;
    for (int k = 0; k < GRADINGS; k++)
        below = toward(&net->routes, below, net->routes.receiver[below]);
    const float drop_m = max_f(node->thalweg_m - node_toward(net, below, HERE)->thalweg_m, 0);
    const float room_m = drop_m * max_f(GRADED_M / (GRADINGS * patch->cell_m), 0.8F);
    node->bed_m = node->thalweg_m - (net->routes.donor[cell] == HERE ? 0 : min_f(depth_m, room_m));
    node->rounded = 1 - sharp;
    /* Large cells know their ground only roughly, and a narrow cut to the bed would be a slot. */
    const float doubt_m = min_f(3 * fall, 0.8F) * max_f(patch->cell_m - WIDEST_M, 0);
    node->radius_m = lerp_f(9 * size, 1 - 4 * bend_m, sharp) + doubt_m;
}

/* A bed cuts on through a sill if there is lower ground beyond it, and is held up by the water that
 * it runs into. */
static void grade(const Drainage *net, int64_t cell, StreamNode *node) {
    const Patch *patch = net->patch;
    if (patch->wet[cell] || patch->fields[FIELD_PROTECT][cell] > 0)
        return;
    int64_t above = cell, below = cell;
    float behind_m = node->bed_m, ahead_m = node->bed_m;
    for (int k = 0; k < GRADINGS; k++) {
        above = toward(&net->routes, above, net->routes.donor[above]);
        below = toward(&net->routes, below, net->routes.receiver[below]);
        behind_m = min_f(behind_m, node_toward(net, above, HERE)->bed_m);
        ahead_m = min_f(ahead_m, node_toward(net, below, HERE)->bed_m);
    }
    node->bed_m = max_f(max_f(behind_m, ahead_m), node->bed_m - BREACH_M);
    if (patch->wet[below])
        node->bed_m = max_f(node->bed_m, water_m(patch, below));
}

static float bezier(float from, float by, float to, float t) {
    return lerp_f(lerp_f(from, by, t), lerp_f(by, to, t), t);
}

/* The curve from half way to a cell's receiver, round that, to half way to the next. So a tributary
 * bends into its stream. */
static void add_curve(const Drainage *net, int64_t from, const Frame *tile, List *strokes) {
    const int64_t cell = toward(&net->routes, from, net->routes.receiver[from]),
                  width = net->frame.width;
    const int ways[3] = {8 - net->routes.receiver[from], HERE, net->routes.receiver[cell]};
    const float shares[3] = {net->routes.donor[from] == HERE ? 1 : 0.5F, 0, 0.5F};
    enum { BED = 2, RADIUS, BANKS_HEIGHT, VALUES };
    float control[3][VALUES];
    for (int k = 0; k < 3; k++) {
        const StreamNode *node = node_toward(net, cell, ways[k]);
        place_toward(net, cell, ways[k], control[k]);
        control[k][BED] = node->bed_m;
        control[k][BANKS_HEIGHT] = node->ground_m - node->bed_m;
        control[k][RADIUS] = clamp_f(node->radius_m + BANKS * (node->ground_m - node->bed_m),
                                     2 * (float)tile->cell_m, widest_m(&net->frame));
    }
    for (int k = 0; k < 3; k += 2)
        for (int v = 0; v < VALUES; v++)
            control[k][v] = lerp_f(control[1][v], control[k][v], shares[k]);
    const int pieces = (int)clamp_d(net->frame.cell_m / tile->cell_m / 3 + 0.5, 1, MOST_PIECES);
    const float rounded = node_toward(net, from, HERE)->rounded;
    LandStroke stroke = {.mark = net->patch->area_m2[from]};
    stroke_set_section(&stroke, 0.2F, rounded);
    float head[VALUES], foot[VALUES];
    for (int piece = 0; piece <= pieces; piece++) {
        const float t = (float)piece / (float)pieces;
        for (int v = 0; v < VALUES; v++)
            foot[v] = bezier(control[0][v], control[1][v], control[2][v], t);
        for (uint32_t v = 0; v < 2 && piece % pieces; v++)
            foot[v] += 0.7F * (1 - rounded) * ease_between(5e3F, 5e4F, stroke.mark) /
                       (float)pieces * hashed(net, cell, 3 + v + 2 * (uint32_t)piece);
        stroke.head = stroke.foot;
        stroke.foot = (StrokeEnd){foot[RADIUS], 1.3F * foot[BANKS_HEIGHT], foot[BED]};
        if (piece) {
            stroke_place(&stroke, &net->frame, cell % width, cell / width, head, foot);
            stroke.middle.reach_m +=
                max_f(STREAM_NOTCH_M - max_f(stroke.head.radius_m, stroke.foot.radius_m), 0);
            LIST_PUSH(strokes, LandStroke, stroke);
        }
        memcpy(head, foot, sizeof head);
    }
}

static Status find(Drainage *net, const Frame *tile, Pool *work, Stamps *streams) {
    const int64_t cells = patch_cells(net->patch), width = net->frame.width;
    TRY(routes_find(net->patch, work, &net->routes));
    net->node_of = POOL_ARRAY(work, int32_t, cells);
    net->cell_of = POOL_ARRAY(work, int64_t, net->routes.count + 1);
    net->nodes = POOL_ARRAY(work, StreamNode, net->routes.count + 1);
    net->next = POOL_ARRAY(work, StreamNode, net->routes.count + 1);
    TRY(pool_status(work));
    for (int64_t i = 0, k = 0; i < cells; i++)
        if (net->routes.runs[i]) {
            net->node_of[i] = (int32_t)k;
            net->cell_of[k++] = i;
        }
    NodeStep *const steps[] = {straighten, straighten, settle, dig, grade};
    for (int k = 0; k < COUNT_OF(steps); k++)
        step_nodes(net, steps[k]);
    PARALLEL_JOBS(cells)
    for (int64_t k = 0; k < streams->count; k++)
        for (int64_t i = k * SHEAF_ROWS * width; i < min_i64((k + 1) * SHEAF_ROWS * width, cells);
             i++)
            if (net->routes.receiver[i] != HERE)
                add_curve(net, i, tile, &streams->sheaves[k].items);
    return stamps_finish(streams, sizeof(LandStroke));
}

Status streams_find(const Patch *patch, const LargeRelief *large, const DetailOptions *options,
                    const Frame *tile, Pool *pool, Stamps *streams) {
    Drainage net = {patch, large, options, core_frame_unwrapped(&patch->source->frame, patch->box),
                    .nodes = NULL};
    TRY(stamps_begin(streams, ceil_div(net.frame.height, SHEAF_ROWS), pool));
    Pool work = {0};
    const Status status = find(&net, tile, &work, streams);
    pool_free(&work);
    return status;
}
