/* A delta is a tree of arms that wander out from a river's mouth, each with land along its banks.
 */
#include "base/hash.h"
#include "world/coast/deposit.h"

#define STEP 0.5F /* in cells, so that an arm skips none */

/* Shares of a delta's length. Surf spreads the lobes of a bird's foot into one fan. */
#define CALM_BANK 0.1F
#define EXPOSED_BANK 0.3F
#define CALM_FLANK 0.35F
#define EXPOSED_FLANK 0.75F
#define OVERRUN 1.5F /* of an arm past its last bank, in search of the sea */

#define FORK_RADIANS 0.62F
#define WANDER_RADIANS 0.6F
#define DISCS_PER_RADIUS 6
#define SHORTEST_ARM_CELLS 6

enum { MOST_FORKS = 3 };

typedef struct {
    Vec2f at;       /* from the mouth's cell */
    int64_t parent; /* or -1 */
} Node;

typedef struct {
    int64_t slot, node;
} Tip;

/* One cell of an arm, and the next. */
typedef struct {
    int64_t from, to, steps; /* from `to` to the sea */
} Link;

typedef struct {
    List nodes, tips, discs;
    List path, loose, links; /* the first two are scratch, of int64_t */
} Arms;

typedef struct {
    Mouth mouth;
    Node node;
    float heading;  /* from the shore's normal */
    float run, end; /* from the mouth so far, and to the end of its banks */
    int forks;
    uint32_t key;
} Arm;

static float draw(uint32_t key, int32_t which) {
    return hash_unit(hash_at(key, which, 0));
}

/* Smooth noise along a line, from -1 to 1. */
static float sway(uint32_t key, float along) {
    const int32_t knot = floor_i32(along);
    const float t = smoothstep_f(0, 1, along - (float)knot);
    return 2 * lerp_f(hash_unit(hash_at(key, knot, 1)), hash_unit(hash_at(key, knot + 1, 1)), t) -
           1;
}

/* Wide discs overlap so much that a few of a row draw the same outline as all. */
static void add_disc(Arms *arms, int64_t place_in_row, Disc disc) {
    if (place_in_row % (1 + (int64_t)max_f(disc.radius / DISCS_PER_RADIUS, 0)) == 0)
        LIST_PUSH(&arms->discs, Disc, disc);
}

static void step_arm(const Shore *shore, Arm *arm, Arms *arms) {
    const float along = arm->run / arm->mouth.length;
    const double angle =
        arm->heading + WANDER_RADIANS * min_f(6 * along, 1) * sway(arm->key, 8 * along);
    const Vec2f turn = {(float)portable_cos(angle), (float)portable_sin(angle)};
    LIST_PUSH(&arms->nodes, Node, arm->node);
    arm->node =
        (Node){vec2f_step(arm->node.at, vec2f_turn(shore->normal[arm->mouth.slot], turn), STEP),
               arms->nodes.count - 1};
    arm->run += STEP;
}

static void grow_arm(const Shore *shore, Arm arm, Arms *arms) {
    const int64_t slot = arm.mouth.slot;
    const float length = arm.mouth.length;
    const float bank = length * lerp_f(CALM_BANK, EXPOSED_BANK, shore->exposure[slot]);
    const float fork = arm.run + length * lerp_f(0.1F, 0.34F, draw(arm.key, 0));
    const bool forks =
        arm.forks < MOST_FORKS && arm.end - fork > max_f(SHORTEST_ARM_CELLS, bank / 2);
    while (arm.run < (forks ? fork : arm.end)) {
        step_arm(shore, &arm, arms);
        const float taper = lerp_f(1.5F, 0.55F, arm.run / arm.end);
        add_disc(arms, (int64_t)(arm.run / STEP),
                 (Disc){shore->line.slots[slot], arm.node.at, bank * taper});
    }
    if (!forks) {
        while (arm.run < arm.end + OVERRUN * length)
            step_arm(shore, &arm, arms);
        LIST_PUSH(&arms->tips, Tip, (Tip){slot, arm.node.parent});
        return;
    }
    for (int32_t side = -1; side <= 1; side += 2) {
        Arm branch = arm;
        branch.key = hash_at(arm.key, side, 2);
        branch.forks += 1 + (draw(branch.key, 1) < 0.3F);
        branch.heading += (float)side * FORK_RADIANS * lerp_f(0.5F, 1.3F, draw(branch.key, 2)) /
                          (1 + 0.35F * (float)arm.forks);
        branch.end = lerp_f(arm.run, arm.end, lerp_f(0.7F, 1.15F, draw(branch.key, 3)));
        grow_arm(shore, branch, arms);
    }
}

/* Waves sweep sand along both sides, into wings that curve back to the old shore. */
static void add_flanks(const Shore *shore, Mouth mouth, float front, Arms *arms) {
    const int64_t slots = min_i64((int64_t)(FLANK_SLOTS * mouth.length), mouth.chain->count / 4);
    const float widest =
        mouth.length * lerp_f(CALM_FLANK, EXPOSED_FLANK, shore->exposure[mouth.slot]);
    for (int64_t step = -slots; step <= slots; step++) {
        const int64_t i = chain_along(mouth.chain, mouth.slot, step);
        const float near = 1 - fabsf((float)step) / (float)(slots + 1);
        const float open = shore_run(shore, i, shore->normal[i], SEA, widest / MOST_OF_WATER);
        const float width = min_f(widest * near * near, MOST_OF_WATER * open);
        const float fade = front * (1 - smoothstep_f(0, 0.5F, near));
        add_disc(arms, step, (Disc){shore->line.slots[i], shore->point[i], width - fade});
    }
}

/* Joins the loose cells, which start on an arm or at a mouth and end in the sea. */
static void join_loose(const Shore *shore, Arms *arms) {
    const int64_t *cells = arms->loose.items, count = arms->loose.count;
    for (int64_t i = 0; i + 1 < count; i++) {
        int64_t around[8];
        cells_around(shore->frame, cells[i], around);
        int k = 0;
        while (k < 7 && around[k] != cells[i + 1])
            k++;
        shore->data->distributary[cells[i]] |= (uint8_t)(1 << k);
        if (i + 2 < count)
            LIST_PUSH(&arms->links, Link, (Link){cells[i], cells[i + 1], count - 2 - i});
    }
}

/* Adds a cell to the path. A step crosses several of a sphere's narrow cells, so those come first.
 */
static void extend_path(const Frame *frame, int64_t cell, List *path) {
    while (frame->sphere && path->count && path->refused_bytes == 0) {
        const int64_t last = ((const int64_t *)path->items)[path->count - 1];
        const Vec3 from = frame_centre(frame, last),
                   to = point_near(frame, frame_centre(frame, cell), from);
        if (point_distance(from, to) < 2)
            break;
        LIST_PUSH(path, int64_t,
                  frame_cell(frame, (int64_t)from.x + COMPARE(to.x, from.x),
                             (int64_t)from.y + COMPARE(to.y, from.y)));
    }
    LIST_PUSH(path, int64_t, cell);
}

/* Follows the nodes from a mouth to a tip. It forks from the last arm that it meets, and is given
 * up if it runs aground. */
static void mark_arm(const Shore *shore, Tip tip, Arms *arms) {
    const CoastData *data = shore->data;
    const Node *nodes = arms->nodes.items;
    const Slot slot = shore->line.slots[tip.slot];
    const int64_t mouth = frame_cell(shore->frame, slot.x, slot.y);
    arms->path.count = arms->loose.count = 0;
    for (int64_t node = tip.node; node >= 0; node = nodes[node].parent)
        extend_path(shore->frame, cell_near(&shore->line, slot, nodes[node].at), &arms->path);
    if (shore->frame->sphere)
        extend_path(shore->frame, mouth, &arms->path);
    if (data->land[mouth] != LAND ||
        !list_reserve(&arms->loose, arms->path.count + 1, sizeof mouth))
        return;
    int64_t *loose = arms->loose.items, *count = &arms->loose.count;
    loose[(*count)++] = mouth;
    for (int64_t i = arms->path.count - 1; i >= 0; i--) {
        const int64_t cell = ((const int64_t *)arms->path.items)[i];
        if (cell < 0 || (cell != mouth && data->land[cell] == LAND))
            return;
        for (int64_t back = *count - 1; back >= 0; back--)
            *count = loose[back] == cell ? back : *count;
        *count = data->distributary[cell] ? 0 : *count;
        loose[(*count)++] = cell;
        if (data->land[cell] == SEA) {
            if (*count > 2)
                join_loose(shore, arms);
            return;
        }
    }
}

static void descend(const Shore *shore, const List *links) {
    float *height_m = shore->data->height_m;
    for (int64_t i = 0; i < links->count; i++) {
        const Link link = ((const Link *)links->items)[i];
        height_m[link.to] =
            min_f(height_m[link.to], fall_toward_sea(height_m[link.from], link.steps));
    }
}

static Status build(Shore *shore, Arms *arms, Deposit *deposit) {
    const CoastOptions *options = shore->options;
    for (int64_t m = 0; m < shore->mouths.count; m++) {
        const Mouth mouth = ((const Mouth *)shore->mouths.items)[m];
        const Slot slot = shore->line.slots[mouth.slot];
        add_flanks(shore, mouth, deposit->front, arms);
        const uint32_t seed = hash_stream((uint64_t)options->seed, NOISE_ARMS);
        const Vec2f start = slot_middle(&shore->line, slot);
        grow_arm(shore,
                 (Arm){.mouth = mouth,
                       .node = {vec2f_step(start, start, 0.9F), -1},
                       .end = 0.85F * mouth.length,
                       .key = options->noise > 0 ? hash_at(seed, slot.x, slot.y) : 1},
                 arms);
    }
    TRY(list_status(&arms->nodes));
    deposit->discs = arms->discs.items;
    deposit->count = arms->discs.count;
    TRY(deposit_lay(shore, deposit));
    for (int64_t i = 0; i < arms->tips.count; i++)
        mark_arm(shore, ((const Tip *)arms->tips.items)[i], arms);
    descend(shore, &arms->links);
    TRY(deposit_drain(shore, deposit));
    descend(shore, &arms->links); /* again, since draining may have lowered a reach */
    shore->report->deltas_m3 = deposit_finish(shore, deposit);
    shore->report->deltas = shore->mouths.count;
    return OK;
}

Status deltas_build(Shore *shore) {
    const CoastOptions *options = shore->options;
    const float longest = in_cells(shore, options->delta_m);
    const Fractal lobes =
        shore_noise(shore, shore->frame, NOISE_LOBES, 0.3 * options->delta_m, 4, 0.6);
    Deposit deposit = {.front = max_f(0.22F * longest, 1.5F),
                       .noise = options->noise > 0 ? &lobes : NULL,
                       .noise_cells = 0.025F * longest * (float)options->noise};
    Arms arms = {0};
    Status status = build(shore, &arms, &deposit);
    List *const lists[] = {&arms.nodes, &arms.tips,  &arms.discs,      &arms.path,
                           &arms.loose, &arms.links, &deposit.covered, NULL};
    for (int i = 0; lists[i]; i++) {
        status = status.failed ? status : list_status(lists[i]);
        list_free(lists[i]);
    }
    return status;
}
