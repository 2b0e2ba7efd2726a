/* Puts the nodes of kept rivers where they were, and eases the rivers beyond them to meet those. */
#include "world/rivers/kept.h"

enum { LEAST_EASING_CELLS = 6, EVENING_ROUNDS = 2 };
#define EASING_PER_CELL_ASIDE 4.0 /* so that a river comes back to its valley at a slight angle */
#define HELD_SHARE 0.7            /* bends start again where less of the shift is left than this */
#define VALLEY_ROOM 1.2           /* in cells: so near, a node's own cell is still beside it */

/* Two numbers that some nodes are given, and that fade along the river from those. */
typedef struct {
    double weight, values[2];
    bool is_given;
} Fade;

typedef struct {
    const KeptWaters *kept;
    Channels *channels;
    Fade *shifts, *sections;
    const KeptStep *step; /* that is guiding */
    float *misfits;       /* of the step that has guided each node */
} Grafting;

static Vec3 vertex_near(const Drainage *d, const WaterVertex *v, Vec3 near) {
    const Frame *frame = d->ground.frame;
    return point_near(frame, point_from_world(frame, (Vec3){v->x, v->y, 0}), near);
}

static Fade given(double first, double second) {
    return (Fade){1, {first, second}, true};
}

/* The level is the old one, unless the ground beyond the rim would have the river climb. */
static void pin(const Grafting *g, int32_t index, const WaterVertex *v) {
    const Drainage *d = g->kept->d;
    ChannelNode *node = &g->channels->nodes[index];
    if (g->channels->grafts[index].is_pinned)
        return;
    g->channels->grafts[index].is_pinned = true;
    const Vec3 at = node->role == NODE_RUN ? vertex_near(d, v, node->at) : node->at;
    g->shifts[index] = given(at.x - node->at.x, at.y - node->at.y);
    node->at.z = node_level(d, node, v->z);
}

/* Returns whether both have a node. */
static bool find_ends(const Grafting *g, const KeptStep *step, int32_t *from, int32_t *to) {
    *from = channels_index(g->channels, step->from, g->kept->d->marks[step->from] & MARK_LAKE);
    *to = channels_index(g->channels, step->to, false);
    return step->is_exact && *from >= 0 && *to >= 0;
}

static bool is_fork(const ChannelNode *node) {
    return __builtin_popcount(node->ways) > 1;
}

static void copy_step(const Grafting *g, const KeptStep *step) {
    int32_t from, to;
    if (!find_ends(g, step, &from, &to))
        return;
    Graft *graft = &g->channels->grafts[from];
    graft->steps = graft->steps ? graft->steps : step;
    graft->step_count = (int32_t)(step - graft->steps) + 1;
    pin(g, from, &step->first->at);
    pin(g, to, &step->last->at);
    g->sections[from] = given(step->first->at.width_m, step->first->at.depth_m);
    if (g->channels->nodes[to].up == from && !g->sections[to].is_given)
        g->sections[to] = given(step->last->at.width_m, step->last->at.depth_m);
}

/* A node follows the step whose cells lie nearest, and whose flow is most like its own. */
static void guide_node(const KeptWaters *kept, Vec3 centre, void *context) {
    const Grafting *g = context;
    const Drainage *d = kept->d;
    const KeptStep *step = g->step;
    const int32_t index = channels_index(g->channels, drainage_cell_at(d, centre), false);
    if (index < 0 || g->channels->grafts[index].is_pinned)
        return;
    const ChannelNode *node = &g->channels->nodes[index];
    const Vec3 from =
        point_near(d->ground.frame, kept_centre(kept, step->lock, step->first), node->at);
    const Vec3 to = point_near(d->ground.frame, kept_centre(kept, step->lock, step->last), from);
    const double share = point_project(node->at, from, to);
    const double was = step->first->at.discharge_m3_s, is = node->out.m3_s;
    const float misfit = (float)(point_distance(node->at, point_between(from, to, share)) /
                                     kept_corridor(kept, step->lock) +
                                 fabs(was - is) / fmax(fmax(was, is), 1e-30));
    if (node->role != NODE_RUN || !(d->kept[node->cell] & KEPT_GROUND) ||
        (g->sections[index].is_given && misfit >= g->misfits[index]))
        return;
    g->misfits[index] = misfit;
    const double along = share * (double)(step->last - step->first);
    const KeptVertex *v = step->first + min_i64((int64_t)along, step->last - step->first - 1);
    const Vec3 at =
        point_between(vertex_near(d, &v->at, node->at), vertex_near(d, &v[1].at, node->at),
                      along - (double)(v - step->first));
    g->shifts[index] = given(at.x - node->at.x, at.y - node->at.y);
    g->sections[index] = given(v->at.width_m, v->at.depth_m);
}

/* Guided nodes bunch where the old line turns, and a spline through those would curl. */
static void even_out(const Grafting *g, int32_t index) {
    const ChannelNode *nodes = g->channels->nodes, *node = &nodes[index];
    Fade *own = &g->shifts[index];
    if (!own->is_given || g->channels->grafts[index].is_pinned || node->up < 0)
        return;
    Vec3 pull = {0};
    for (int side = 0; side < 2; side++) {
        const int32_t other = side ? node->up : node->down;
        const Vec3 at = point_near(g->kept->d->ground.frame, nodes[other].at, node->at);
        const Fade *shift = g->shifts[other].is_given ? &g->shifts[other] : own;
        pull.x += at.x + shift->values[0] - node->at.x - own->values[0];
        pull.y += at.y + shift->values[1] - node->at.y - own->values[1];
    }
    *own = given(own->values[0] + pull.x / 4, own->values[1] + pull.y / 4);
}

/* The next node of the main stream, or -1. */
static int32_t next_of(const ChannelNode *nodes, int32_t index, bool goes_up) {
    const int32_t next = goes_up ? nodes[index].up : nodes[index].down;
    return next >= 0 && nodes[next].role == NODE_RUN && (goes_up || nodes[next].up == index) ? next
                                                                                             : -1;
}

/* The first node beyond a kept line goes half way to where that line is heading, so that a bend
 * that is cut off at the rim is finished over two steps. */
static void lead_on(const Grafting *g, int32_t end, const KeptVertex *piece, bool goes_up) {
    const ChannelNode *nodes = g->channels->nodes;
    const int32_t next = next_of(nodes, end, goes_up);
    if (next < 0 || g->shifts[next].is_given)
        return;
    const Vec3 at = point_near(g->kept->d->ground.frame, nodes[next].at, nodes[end].at);
    const double east = piece[1].at.x - piece->at.x, south = piece->at.y - piece[1].at.y;
    const double ahead = (goes_up ? -1 : 1) * point_distance(at, nodes[end].at) /
                         fmax(length_of(east, south), SAME_PLACE_M);
    g->shifts[next] =
        given(g->shifts[end].values[0] + (nodes[end].at.x + ahead * east - at.x) / 2,
              g->shifts[end].values[1] + (nodes[end].at.y + ahead * south - at.y) / 2);
}

/* The weights grow without bound near their own node, so that each of two that are close together
 * is still met. A fade ends by the river's head, and at a fork. */
static void spread(const ChannelNode *nodes, Fade *fades, int32_t start, bool goes_up, int length) {
    for (int32_t i = 1, at = start;
         i < length && goes_up && at >= 0 && (at == start || !fades[at].is_given); i++) {
        length = nodes[at].up < 0 ? i : length;
        at = next_of(nodes, at, true);
    }
    for (int32_t i = 1, at = next_of(nodes, start, goes_up);
         i < length && at >= 0 && !fades[at].is_given && !is_fork(&nodes[at]);
         i++, at = next_of(nodes, at, goes_up)) {
        const double t = (double)i / length, gone = t * t * (3 - 2 * t), weight = 1 / gone - 1;
        fades[at].weight += weight;
        for (int k = 0; k < 2; k++)
            fades[at].values[k] += weight * fades[start].values[k];
    }
}

static double share_of(const Fade *fade) {
    return fade->is_given ? 1 : fade->weight / (1 + fade->weight);
}

/* A node that no lock pins stays on the floor of its valley, and a head on its cell. */
static void shift_node(const Drainage *d, const Fade *shift, bool is_pinned, ChannelNode *node) {
    double share = share_of(shift);
    node->is_held |= share > HELD_SHARE;
    for (; share > 0.01 && (is_pinned || node->up >= 0); share *= 0.8) {
        const Vec3 at = {node->at.x + share * shift->values[0] / shift->weight,
                         node->at.y + share * shift->values[1] / shift->weight, node->at.z};
        if (is_pinned || is_floor(d, drainage_cell_at(d, at), at.z) ||
            (point_distance(at, drainage_centre(d, node->cell)) <= VALLEY_ROOM &&
             frame_cell_at(d->ground.frame, at) >= 0)) {
            node->at = at;
            return;
        }
    }
}

Status kept_graft(const KeptWaters *kept, Channels *channels) {
    Pool *pool = &kept->d->pool;
    const int64_t count = channels->count;
    channels->grafts = POOL_ARRAY(pool, Graft, count);
    Grafting g = {kept, channels, POOL_ARRAY(pool, Fade, count), POOL_ARRAY(pool, Fade, count),
                  .misfits = POOL_ARRAY(pool, float, count)};
    TRY(pool_status(pool));
    for (int64_t i = 0; i < kept->steps.count; i++)
        copy_step(&g, kept_step(kept, i));
    for (int64_t i = 0; i < kept->steps.count; i++)
        if (!(g.step = kept_step(kept, i))->is_exact)
            kept_visit(kept, kept_corridor_box(kept, g.step), guide_node, &g);
    for (int64_t i = 0; i < EVENING_ROUNDS * count; i++)
        even_out(&g, (int32_t)(i % count));
    for (int64_t i = 0; i < kept->steps.count; i++) {
        int32_t from, to;
        if (!find_ends(&g, kept_step(kept, i), &from, &to))
            continue;
        lead_on(&g, from, kept_step(kept, i)->first, true);
        if (channels->nodes[to].up == from)
            lead_on(&g, to, kept_step(kept, i)->last - 1, false);
    }
    for (int32_t i = 0; i < count; i++)
        for (int up = 0; up < 2; up++) {
            const double aside = length_of(g.shifts[i].values[0], g.shifts[i].values[1]);
            if (g.shifts[i].is_given)
                spread(channels->nodes, g.shifts, i, up,
                       LEAST_EASING_CELLS + (int)fmin(EASING_PER_CELL_ASIDE * aside, 1e3));
            if (g.sections[i].is_given && !is_fork(&channels->nodes[i]))
                spread(channels->nodes, g.sections, i, up, LOCK_COLLAR_CELLS);
        }
    for (int64_t i = 0; i < count; i++) {
        const Fade *fade = &g.sections[i];
        if (fade->weight > 0)
            channels->grafts[i].section =
                (Section){(float)share_of(fade), (float)(fade->values[0] / fade->weight),
                          (float)(fade->values[1] / fade->weight)};
        shift_node(kept->d, &g.shifts[i], channels->grafts[i].is_pinned, &channels->nodes[i]);
    }
    pool_drop(pool, g.shifts);
    pool_drop(pool, g.sections);
    pool_drop(pool, g.misfits);
    return OK;
}
