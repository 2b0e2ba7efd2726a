#include "tile/earthworks/course.h"

#include "base/hash.h"
#include "base/span.h"
#include "base/vector.h"
#include "grid/seam.h"
#include "tile/refine/strip.h"

#define LEAST_HALF_WIDTH 0.8F /* in cells: the water of a brook is unbroken, side to side */
#define LEAST_DEPTH_M 0.15F
#define DRY_BED_DEPTH 0.25F /* of one that is 1 m wide; it grows with the square root */
#define WIDEST_BANK_M 60.0F
#define WIDEST_TREAD_M 200.0F
#define WIDEST_LOOP_M 100.0F /* the radius of an old bend */
#define FARTHEST_M 450.0     /* that any of those lies from a river */
#define RUN_ON_M 20.0 /* into a lake or the sea, whose fine shore is not quite the coarse one */
/* A river is all lowland under the first of these falls, and has steps above the second. */
#define LOWLAND_FALL 0.012F
#define TORRENT_FALL 0.04F
#define OXBOW_SHARE 0.45F
#define HIGHEST_FALL_M 6.0F
#define LOOP_WIDTHS 22.0F /* the length of lowland river that has one old bend */

enum { USE_WIDTH, USE_STEP, USE_LEVEE, USE_LOOP, USE_TREADS = 16, LOOP_POINTS = 20 };

float channel_bank_m(float half_width_m, float cell_m) {
    return min_f(14 + 2 * half_width_m, WIDEST_BANK_M) + 3 * cell_m;
}

double channel_span_cells(const Frame *frame, const ChannelSegment *segment) {
    const float half_m = max_f(segment->from.half_width_m, segment->to.half_width_m);
    float beyond_m = channel_bank_m(half_m, (float)frame->cell_m);
    for (int side = 0; side < 2; side++)
        beyond_m =
            max_f(beyond_m, CHANNEL_RISER_M + max_f(segment->from.tread_m[CHANNEL_TREADS - 1][side],
                                                    segment->to.tread_m[CHANNEL_TREADS - 1][side]));
    return (half_m + beyond_m) / frame->cell_m;
}

Extent channel_box(const Frame *frame) {
    const double cell_m = frame->cell_m, rim_m = FARTHEST_M + 5 * cell_m;
    const double west = (double)frame->column * cell_m;
    const double north = (double)(frame->world_height - frame->row) * cell_m;
    return (Extent){west - rim_m, north - (double)frame->height * cell_m - rim_m,
                    west + (double)frame->width * cell_m + rim_m, north + rim_m};
}

/* A vertex of the reach in hand. */
typedef struct {
    ChannelEnd end;
    float width_m;  /* the table's */
    double along_m; /* from the reach's head */
    uint32_t key;   /* of its place in the world */
} Station;

typedef struct {
    const Frame *frame;
    Station *stations;
    int64_t count;
    List *segments;
} RiverLine;

static Station station_of(const Frame *frame, const WaterVertex *vertex, int32_t reach) {
    /* The odd offset keeps a vertex that lies on a coarse cell's edge from rounding both ways. */
    const double x = to_lattice(vertex->x / frame->cell_m + 1e-4),
                 y = to_lattice(vertex->y / frame->cell_m);
    const double home = seam_wrap(x, frame_turn_cells(frame));
    const bool is_dry = vertex->depth_m == 0;
    const float depth_m = is_dry ? DRY_BED_DEPTH * sqrtf(vertex->width_m) : vertex->depth_m;
    return (Station){{x - (double)frame->column - 0.5,
                      (double)(frame->world_height - frame->row) - y - 0.5, vertex->z,
                      .depth_m = max_f(depth_m, LEAST_DEPTH_M), .is_dry = is_dry, .reach = reach},
                     vertex->width_m,
                     0,
                     hash_at(0xc0a5e, (int32_t)floor(home), (int32_t)floor(y))};
}

static float drawn(const Station *station, uint32_t use) {
    return hash_unit(hash_mix(station->key + use * 0x9e3779b9U));
}

/* The stations within `reach_m` of one, and at least its neighbours. */
static Span stations_near(const RiverLine *line, int64_t i, double reach_m) {
    const Station *s = line->stations;
    Span near = {max_i64(i - 1, 0), min_i64(i + 2, line->count)};
    while (near.first > 0 && s[i].along_m - s[near.first - 1].along_m < reach_m)
        near.first--;
    while (near.end < line->count && s[near.end].along_m - s[i].along_m < reach_m)
        near.end++;
    return near;
}

/* A noise along the river, with a deviation of about 1, that changes over `reach_m`. */
static float wander(const RiverLine *line, int64_t i, double reach_m, uint32_t use) {
    const Span near = stations_near(line, i, reach_m);
    float sum = 0, squares = 0;
    for (int64_t k = near.first; k < near.end; k++) {
        const double off = fabs(line->stations[k].along_m - line->stations[i].along_m) / reach_m;
        const float weight = (float)fmax(1 - off, 0);
        sum += weight * (drawn(&line->stations[k], use) - 0.5F);
        squares += weight * weight;
    }
    return 3.46F * sum / sqrtf(squares);
}

/* Brooks shape their valleys as if they were a little wider, since they do it in flood. */
static float flood_width_m(const Station *station) {
    return station->width_m + 2.5F;
}

static float find_bend(const RiverLine *line, int64_t i, float widths) {
    const Station *s = line->stations;
    const Span near = stations_near(line, i, widths * flood_width_m(&s[i]));
    const ChannelEnd *a = &s[near.first].end, *b = &s[i].end, *c = &s[near.end - 1].end;
    const double turn = (b->x - a->x) * (c->y - b->y) - (b->y - a->y) * (c->x - b->x);
    const double sides = length_of(b->x - a->x, b->y - a->y) * length_of(c->x - b->x, c->y - b->y) *
                         length_of(c->x - a->x, c->y - a->y);
    const double curvature = 2 * turn / (sides * line->frame->cell_m + 1e-9);
    return (float)clamp_d((3 + 1.5F * widths) * flood_width_m(&s[i]) * curvature, -1, 1);
}

static void shape_station(const RiverLine *line, int64_t i) {
    Station *s = line->stations;
    ChannelEnd *end = &s[i].end;
    const float flood_m = flood_width_m(&s[i]);
    const Span near = stations_near(line, i, 30 + 3 * flood_m);
    const float fall = (s[near.first].end.surface_m - s[near.end - 1].end.surface_m) /
                       (float)(s[near.end - 1].along_m - s[near.first].along_m + 1e-3);
    end->lowland = 1 - smoothstep_f(LOWLAND_FALL, TORRENT_FALL, fall);
    end->bend = find_bend(line, i, 2);
    end->scroll = find_bend(line, i, 6);
    end->levee_m = end->lowland * (0.1F + 0.5F * end->depth_m) *
                   max_f(1 + 0.45F * wander(line, i, 5 * flood_m, USE_LEVEE), 0);
    end->step = smoothstep_f(0.6F * TORRENT_FALL, 2 * TORRENT_FALL, fall) *
                min_f(1.8F * drawn(&s[i], USE_STEP), 1);
    const float drop_m = end->surface_m - s[min_i64(i + 1, line->count - 1)].end.surface_m;
    end->step *= end->is_dry ? 0 : HIGHEST_FALL_M / max_f(drop_m, HIGHEST_FALL_M);
    const float swell = clamp_f(1 + 0.17F * wander(line, i, 3 * flood_m, USE_WIDTH), 0.65F, 1.4F);
    end->half_width_m =
        max_f(swell * s[i].width_m / 2, LEAST_HALF_WIDTH * (float)line->frame->cell_m);
    for (uint32_t side = 0; side < 2; side++) {
        float reach_m = 0;
        for (uint32_t tread = 0; tread < CHANNEL_TREADS; tread++) {
            const float own = wander(line, i, 30 + 5 * flood_m, USE_TREADS + 2 * tread + side);
            reach_m += end->lowland * flood_m * clamp_f(3 + 1.5F * own, 0, 7);
            end->tread_m[tread][side] = min_f(reach_m, WIDEST_TREAD_M);
        }
    }
}

static void add_stretch(const RiverLine *line, ChannelSegment s) {
    const Frame *frame = line->frame;
    const double span = channel_span_cells(frame, &s);
    if (fmax(s.from.x, s.to.x) > -span && fmin(s.from.x, s.to.x) < (double)frame->width + span &&
        fmax(s.from.y, s.to.y) > -span && fmin(s.from.y, s.to.y) < (double)frame->height + span)
        LIST_PUSH(line->segments, ChannelSegment, s);
}

static void run_on(const RiverLine *line, ChannelEnd before, ChannelEnd last) {
    const double dx = last.x - before.x, dy = last.y - before.y;
    const double scale = RUN_ON_M / line->frame->cell_m / sqrt(dx * dx + dy * dy + 1e-9);
    ChannelEnd beyond = last;
    beyond.x += to_lattice(dx * scale);
    beyond.y += to_lattice(dy * scale);
    add_stretch(line, (ChannelSegment){last, beyond});
}

/* The radius of the bend that the river has cut off here, or 0. */
static float loop_radius_m(const RiverLine *line, int64_t i) {
    const Station *at = &line->stations[i];
    const float flood_m = flood_width_m(at), size = drawn(at, USE_LOOP + 1);
    const float chance = (float)(at[1].along_m - at->along_m) / (LOOP_WIDTHS * flood_m);
    const float radius_m = min_f(flood_m * (2 + 5 * size * size), WIDEST_LOOP_M);
    return at->end.lowland == 1 && drawn(at, USE_LOOP) < chance &&
                   radius_m >= 5 * line->frame->cell_m
               ? radius_m
               : 0;
}

static bool is_young(const Station *at) {
    return drawn(at, USE_LOOP + 4) < OXBOW_SHARE;
}

/* Two oxbows that met would have two levels. One keeps clear of those upstream, and of junctions.
 */
static bool has_room(const RiverLine *line, int64_t i, float radius_m) {
    const Station *s = line->stations;
    for (int64_t k = stations_near(line, i, 20 * WIDEST_LOOP_M).first; k < i; k++)
        if (is_young(&s[k]) && loop_radius_m(line, k) > 0 &&
            length_of(s[k].end.x - s[i].end.x, s[k].end.y - s[i].end.y) * line->frame->cell_m <
                3 * (radius_m + loop_radius_m(line, k)))
            return false;
    return fmin(s[i].along_m, s[line->count - 1].along_m - s[i].along_m) > 4 * radius_m;
}

/* It is a horseshoe on the river's outer side, open toward it. The youngest still hold water, a
 * little under the river's. */
static void add_loop(const RiverLine *line, int64_t i) {
    const Station *s = line->stations, *at = &s[i];
    const float flood_m = flood_width_m(at), cell_m = (float)line->frame->cell_m;
    const float radius_m = loop_radius_m(line, i);
    if (radius_m == 0)
        return;
    const Span near = stations_near(line, i, 2 * radius_m);
    const ChannelEnd *above = &s[near.first].end, *below = &s[near.end - 1].end;
    const double length = length_of(below->x - above->x, below->y - above->y) + 1e-9;
    const double along[2] = {(below->x - above->x) / length, (below->y - above->y) / length};
    const double side = at->end.bend > 0 ? -1 : 1, radius = radius_m / cell_m;
    const double skew = drawn(at, USE_LOOP + 2) - 0.5,
                 stretch = 0.7 + 0.4 * drawn(at, USE_LOOP + 3);
    const bool holds = above->surface_m - below->surface_m < 0.5F && is_young(at) &&
                       has_room(line, i, radius_m) && at->width_m > cell_m && !at->end.is_dry;
    const double sweep_deg = 85 + 45 * drawn(at, USE_LOOP + 5),
                 wobble_deg = 360 * drawn(at, USE_LOOP + 6);
    ChannelEnd last = {0};
    for (int k = 0; k <= LOOP_POINTS; k++) {
        const double t = 2.0 * k / LOOP_POINTS - 1, degrees = sweep_deg * t + 50 * skew;
        const double out =
            (at->end.half_width_m + 0.8 * flood_m) / cell_m +
            radius * stretch *
                (0.8 + cos_deg(degrees) + 0.07 * sin_deg(2.6 * degrees + wobble_deg));
        const double on = radius * sin_deg(degrees) + 0.5 * skew * out;
        const float full = (float)(1 - t * t * t * t);
        const ChannelEnd next = {
            at->end.x + to_lattice(on * along[0] - side * out * along[1]),
            at->end.y + to_lattice(on * along[1] + side * out * along[0]),
            below->surface_m - 0.05F,
            max_f(min_f(0.5F * flood_m, 0.3F * radius_m) * (0.5F + 0.5F * full), 1.2F * cell_m),
            (holds ? 0.8F : 0.2F + 0.5F * drawn(at, USE_LOOP + 7)) * (0.3F + at->end.depth_m) *
                full,
            .kind = holds ? CHANNEL_OXBOW : CHANNEL_DRY,
            .reach = at->end.reach};
        if (k)
            add_stretch(line, (ChannelSegment){last, next});
        last = next;
    }
}

static void add_reach(RiverLine *line, const Reach *reach, const WaterVertex *vertices) {
    Station *s = line->stations;
    line->count = reach->count;
    for (int64_t i = 0; i < reach->count; i++) {
        s[i] = station_of(line->frame, &vertices[i], reach->id);
        if (i)
            s[i].along_m =
                s[i - 1].along_m + line->frame->cell_m * length_of(s[i].end.x - s[i - 1].end.x,
                                                                   s[i].end.y - s[i - 1].end.y);
    }
    for (int64_t i = 0; i < reach->count; i++)
        shape_station(line, i);
    for (int64_t i = 1; i < reach->count; i++) {
        add_stretch(line, (ChannelSegment){s[i - 1].end, s[i].end});
        if (!reach->drawn) /* the author's river is all as it was drawn */
            add_loop(line, i - 1);
        if (i == reach->count - 1 && reach->into != INTO_REACH)
            run_on(line, s[i - 1].end, s[i].end);
    }
}

Status channel_segments(const Frame *frame, const Waters *waters, List *segments) {
    int64_t most = 1;
    for (int64_t r = 0; r < waters->reaches.count; r++)
        most = max_i64(most, waters_reach(waters, r)->count);
    Pool pool = {0};
    RiverLine line = {frame, POOL_ARRAY(&pool, Station, most), 0, segments};
    TRY(pool_status(&pool));
    for (int64_t r = 0; r < waters->reaches.count; r++) {
        const Reach *reach = waters_reach(waters, r);
        add_reach(&line, reach, waters_vertex(waters, reach->first));
    }
    pool_free(&pool);
    return list_status(segments);
}
