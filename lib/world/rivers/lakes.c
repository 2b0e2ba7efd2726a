/* A shore has a vertex between each lake cell and each dry cell beside it. It starts where the
 * ground crosses the level, and smoothing only slides it between those two centres. So every
 * centre stays on its own side, and no ring can cross or touch another. */
#include "world/rivers/rivers.h"

#include "world/rivers/salt.h"

enum { SMOOTHING_ROUNDS = 8 };
#define LEAST_SHARE 0.08 /* of the way between the centres */
#define GROUND_PULL 0.05 /* how much each round goes back to the crossing */

typedef struct {
    Vec3 wet, dry;
    double crossing, share, next_share;
    bool is_edge; /* of the map */
} Post;

typedef struct {
    Drainage *d;
    Range cells; /* in `pond_cells` */
    float level_m;
    bool is_pan;
    uint32_t index; /* of the pond, or of the pan */
    int64_t west;   /* the lake is traced in the map's width of columns from here */
    List posts;
} Shore;

/* -1 off the map. */
static int64_t cell_at(const Shore *s, int64_t x, int64_t y) {
    const Lattice *lattice = &s->d->lattice;
    return x < s->west || x >= s->west + lattice->width || y < 0 || y >= lattice->height
               ? -1
               : drainage_cell(s->d, x, y);
}

static Vec3 beside(Vec3 point, int k) {
    const int64_t east = neighbour_offset(k & 7, 0), south = neighbour_offset(k & 7, 1) - east;
    return (Vec3){point.x + (double)east, point.y + (double)south, 0};
}

static bool is_in_lake(const Shore *s, Vec3 centre) {
    const int64_t cell = cell_at(s, (int64_t)centre.x, (int64_t)centre.y);
    if (cell >= 0 && s->is_pan)
        return s->d->pan[cell] == s->index + 1;
    return cell >= 0 && s->d->marks[cell] & MARK_LAKE && s->d->label[cell] == s->index;
}

static double held(double share) {
    return fmin(fmax(share, LEAST_SHARE), 1 - LEAST_SHARE);
}

/* A pan meets its lake where the lake's own shore starts. */
static double pan_share(const Drainage *d, int64_t cell, int64_t other) {
    if (other < 0 || !(d->marks[other] & MARK_LAKE))
        return 0.5;
    const double depth = d->surface[other] - d->ground.height[drainage_on_map(d, other)];
    const double rise = d->surface[cell] - d->surface[other];
    return rise > 0 ? held(rise / (depth + rise)) : 0.5;
}

static Post post_at(const Shore *s, int64_t cell, Vec3 wet, int side) {
    const Vec3 dry = beside(wet, side);
    const int64_t other = cell_at(s, (int64_t)dry.x, (int64_t)dry.y);
    const double depth = s->level_m - s->d->ground.height[drainage_on_map(s->d, cell)];
    const double rise = other < 0 ? 0 : s->d->surface[other] - s->level_m;
    const double share = s->is_pan  ? pan_share(s->d, cell, other)
                         : rise > 0 ? held(depth / (depth + rise))
                                    : 0.5;
    return (Post){wet, dry, share, share, share, other < 0};
}

static Vec3 point_of(const Post *post) {
    return point_between(post->wet, post->dry, post->share);
}

static void smooth(Post *posts, int64_t count) {
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        for (int64_t i = 0; i < count; i++) {
            Post *post = &posts[i];
            const Vec3 middle = point_between(point_of(&posts[wrap_i64(i - 1, count)]),
                                              point_of(&posts[wrap_i64(i + 1, count)]), 0.5);
            const double evened = (post->share + point_project(middle, post->wet, post->dry)) / 2;
            if (!post->is_edge)
                post->next_share = held(evened + (post->crossing - evened) * GROUND_PULL);
        }
        for (int64_t i = 0; i < count; i++)
            posts[i].share = posts[i].next_share;
    }
}

/* Goes round with the water on the left, and ticks off each side of a cell in the scratch. Cells
 * that touch at a corner are one lake. */
static void trace_ring(Shore *s, Vec3 at, int side, Waters *waters) {
    s->posts.count = 0;
    for (;;) {
        const int64_t cell = cell_at(s, (int64_t)at.x, (int64_t)at.y);
        if (s->d->scratch[cell] >> side & 1)
            break;
        s->d->scratch[cell] |= (uint8_t)(1 << side);
        LIST_PUSH(&s->posts, Post, post_at(s, cell, at, side));
        if (is_in_lake(s, beside(at, side + 7))) {
            at = beside(at, side + 7);
            side = (side + 2) % NEIGHBOURS;
        } else if (is_in_lake(s, beside(at, side + 6))) {
            at = beside(at, side + 6);
        } else {
            side = (side + 6) % NEIGHBOURS;
        }
    }
    const int64_t count = s->posts.count;
    Post *posts = s->posts.items;
    if (!count)
        return;
    smooth(posts, count);
    LIST_PUSH(&waters->rings, WaterRing, (WaterRing){waters->vertices.count, count + 1});
    for (int64_t i = 0; i <= count; i++) {
        const Vec3 world = point_to_world(s->d->ground.frame, point_of(&posts[i % count]));
        LIST_PUSH(&waters->vertices, WaterVertex,
                  (WaterVertex){.x = world.x, .y = world.y, .z = s->level_m});
    }
}

/* A column that a lake across the seam leaves free. One that girdles the world is cut at 0. */
static int64_t free_column(const Drainage *d, const int64_t *cells, int64_t count) {
    bool at_seam = false;
    for (int64_t i = 0; i < count; i++)
        at_seam |= (d->lattice.kind[cells[i]] & CELL_WEST_SEAM) != 0;
    if (!at_seam)
        return 0;
    uint8_t *taken = d->scratch; /* its first row lies in the margin */
    for (int64_t i = 0; i < count; i++)
        taken[(int64_t)drainage_centre(d, cells[i]).x] = 1;
    int64_t west = d->lattice.width;
    while (west > 0 && taken[west - 1])
        west--;
    memset(taken, 0, (size_t)d->lattice.width);
    return west;
}

/* The first cell is its northernmost, so the outer shore is traced first. */
static void trace_rings(Shore *s, Waters *waters) {
    const int64_t *cells = (const int64_t *)s->d->pond_cells.items + s->cells.first;
    s->west = free_column(s->d, cells, s->cells.count);
    for (int64_t i = 0; i < s->cells.count; i++) {
        Vec3 at = drainage_centre(s->d, cells[i]);
        at.x += at.x < (double)s->west ? (double)s->d->lattice.width : 0;
        for (int side = 6; side >= 0; side -= 2)
            if (!is_in_lake(s, beside(at, side)))
                trace_ring(s, at, side, waters);
    }
}

static void set_outflow(const Drainage *d, const Channels *channels, const Pond *pond, Lake *lake) {
    const int32_t source = pond->exit < 0 ? -1 : channels_index(channels, pond->exit, true);
    double m3_s = 0;
    if (source >= 0) {
        lake->into = INTO_REACH;
        lake->into_id = channels->nodes[source].reach + 1;
        m3_s = channels->nodes[source].out.m3_s;
    } else if (pond->exit >= 0) {
        lake->into = INTO_GROUND;
        m3_s = drainage_m3_s(d, pond->exit);
    } else {
        lake->into = pond->closed ? INTO_NONE : INTO_EDGE;
        for (int64_t i = 0; i < pond->cells.count; i++) {
            const int64_t cell = pond_cell(d, pond, i); /* a delta's arm may bring it more */
            const int32_t end =
                d->marks[cell] & MARK_CHANNEL ? channels_index(channels, cell, false) : -1;
            m3_s += fmax(drainage_m3_s(d, cell), end < 0 ? 0 : channels->nodes[end].in.m3_s);
        }
    }
    lake->discharge_m3_s = (float)m3_s;
}

static void add_lake(Shore *s, Lake lake, Waters *waters) {
    lake.first = waters->vertices.count;
    lake.first_ring = waters->rings.count;
    lake.id = (int32_t)waters->lakes.count + 1;
    s->level_m = lake.level_m;
    trace_rings(s, waters);
    lake.count = waters->vertices.count - lake.first;
    lake.rings = waters->rings.count - lake.first_ring;
    lake.box = waters_box(waters, lake.first, lake.count);
    LIST_PUSH(&waters->lakes, Lake, lake);
}

static void add_pan(Shore *s, uint32_t index, Lake lake, Waters *waters) {
    const Pan *pan = drainage_pan(s->d, index);
    *s = (Shore){s->d, pan->cells, .is_pan = true, .index = index, .posts = s->posts};
    lake.kind = LAKE_KIND_PAN;
    lake.basin = pan->basin;
    lake.level_m = pan->level_m;
    lake.area_m2 = (float)pan->area_m2;
    add_lake(s, lake, waters);
}

static void add_pond(Shore *s, const Channels *channels, uint32_t index, Waters *waters) {
    const Pond *pond = drainage_pond(s->d, index);
    Lake lake = {0};
    set_outflow(s->d, channels, pond, &lake);
    if (pond->is_pan) {
        add_pan(s, s->d->pan[pond_cell(s->d, pond, 0)] - 1, lake, waters);
        return;
    }
    *s = (Shore){s->d, pond->cells, .index = index, .posts = s->posts};
    lake.kind = pond->is_salt ? LAKE_KIND_SALT : LAKE_KIND_FRESH;
    lake.basin = pond->basin;
    lake.level_m = pond->level_m;
    lake.depth_m = pond->depth_m;
    lake.area_m2 = (float)pond->area_m2;
    lake.volume_m3 = (float)pond->volume_m3;
    add_lake(s, lake, waters);
}

Status lakes_trace(Drainage *d, const Channels *channels, Waters *waters) {
    TRY(salt_find_pans(d, channels, waters));
    Shore shore = {.d = d};
    for (uint32_t p = 0; p < d->ponds.count; p++)
        add_pond(&shore, channels, p, waters);
    for (uint32_t p = 0; p < d->pans.count; p++)
        if (drainage_pan(d, p)->pond < 0)
            add_pan(&shore, p, (Lake){.into = INTO_NONE}, waters);
    const Status status = list_status(&shore.posts);
    list_free(&shore.posts);
    return status.failed ? status : waters_status(waters);
}
