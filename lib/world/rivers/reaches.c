/* The graph of channels, cut at its junctions. */
#include "world/rivers/rivers.h"

#include "base/parallel.h"
#include "grid/sphere.h"
#include "world/rivers/crossings.h"

enum { DRY_REACH_CELLS = 2, MOST_TRACES = 8 };

/* After so many more traces, a line that still crosses a kept one moves that too. */
enum { SPARING_TRACES = 5 };

/* On a planet's cells, a river of this basin is worth its place on the map. */
#define GREAT_BASIN_M2 1e10

typedef struct {
    int32_t head, second; /* nodes */
    uint64_t digest;      /* of the stations that its line was last drawn through; 0 before that */
} Start;

void water_options_settle(WaterOptions *options, double cell_m) {
    if (isnan(options->channel_area_m2))
        options->channel_area_m2 =
            clamp_d(GREAT_BASIN_M2, 30 * cell_m * cell_m, fmax(5e5, 250 * cell_m * cell_m));
    if (isnan(options->lake_area_m2))
        options->lake_area_m2 = fmax(5e4, 50 * cell_m * cell_m);
    if (isnan(options->tolerance_m))
        options->tolerance_m = fmin(fmax(cell_m / 4, 2), 10);
}

static bool runs_on(const ChannelNode *node) {
    return node->role == NODE_RUN && !node_starts_reach(node);
}

static Status list_starts(const Drainage *d, Channels *channels, List *starts) {
    ChannelNode *nodes = channels->nodes;
    for (int32_t i = 0; i < channels->count; i++) {
        if (!node_starts_reach(&nodes[i]))
            continue;
        nodes[i].reach = (int32_t)starts->count;
        for (unsigned ways = nodes[i].ways; ways; ways &= ways - 1) {
            const int64_t cell = drainage_step(d, nodes[i].cell, __builtin_ctz(ways));
            const int32_t second = channels_index(channels, cell, false);
            for (ChannelNode *node = &nodes[second]; runs_on(node); node = &nodes[node->down])
                node->reach = (int32_t)starts->count;
            LIST_PUSH(starts, Start, (Start){i, second, 0});
        }
    }
    return list_status(starts);
}

static void set_destination(const Drainage *d, const ChannelNode *foot, Reach *reach) {
    const uint8_t marks = d->marks[foot->cell];
    if (foot->role == NODE_RUN) {
        reach->into = INTO_REACH;
        reach->into_id = foot->reach + 1;
        reach->arms = __builtin_popcount(foot->ways);
    } else if (marks & MARK_LAKE) {
        reach->into = INTO_LAKE;
        reach->into_id = (int32_t)d->label[foot->cell] + 1;
    } else {
        reach->into = marks & MARK_SEA ? INTO_SEA : INTO_EDGE;
    }
}

/* Where a line comes from or goes to beyond its end: along the main stream, or else straight on. */
static Station beyond(const Drainage *d, const ChannelNode *main, Vec3 end, Vec3 inner) {
    return (Station){.at = main ? point_near(d->ground.frame, main->at, end)
                                : point_between(inner, end, 2)};
}

static uint64_t digest_of(const Station *stations, int64_t count) {
    uint64_t digest = 0;
    for (const Station *s = stations; s < stations + count; s++) {
        const double values[] = {s->at.x, s->at.y, s->at.z, s->is_held + 2 * !!s->kept};
        for (int i = 0; i < COUNT_OF(values); i++) {
            uint64_t bits;
            memcpy(&bits, &values[i], sizeof bits);
            digest = ((digest ^ digest >> 32) + bits + 1) * 0x9e3779b97f4a7c15U;
        }
    }
    return digest | 1;
}

static Section section_of(const Channels *channels, const ChannelNode *node) {
    return channels->grafts ? channels->grafts[node - channels->nodes].section : (Section){0};
}

static const KeptStep *kept_between(const Channels *channels, const ChannelNode *from,
                                    const ChannelNode *to) {
    if (!channels->grafts || !channels->grafts[to - channels->nodes].is_pinned)
        return NULL;
    const Graft *graft = &channels->grafts[from - channels->nodes];
    for (int32_t i = 0; graft->is_pinned && i < graft->step_count; i++)
        if (graft->steps[i].is_exact && graft->steps[i].to == to->cell)
            return &graft->steps[i];
    return NULL;
}

/* A reach is wet or dry as a whole: as a lock has it, or else as most of it is. */
static bool runs_dry(const Drainage *d, const Station *stations, int64_t count) {
    int64_t dry = 0, kept = 0, kept_dry = 0;
    for (const Station *s = stations; s < stations + count; s++) {
        dry += ground_has_balance(&d->ground) && s->m3_s < least_river_m3_s(s->area_m2);
        kept += s->section.share == 1;
        kept_dry += s->section.share == 1 && s->section.depth_m == 0;
    }
    return kept ? kept_dry == kept : 2 * dry > count;
}

static double bed_m3_s(const Drainage *d, const Station *s, bool is_dry) {
    if (is_dry)
        return s->area_m2 * WATERED_M_YR / SECONDS_PER_YEAR;
    return ground_has_balance(&d->ground) ? fmax(s->m3_s, least_river_m3_s(s->area_m2)) : s->m3_s;
}

/* A line whose stations have not moved is copied from the last trace. */
static void trace_reach(const Drainage *d, const Channels *channels, Start *start, List *stations,
                        const Waters *waters, Reach *reach, List *vertices) {
    const ChannelNode *nodes = channels->nodes, *head = &nodes[start->head], *last = head, *node;
    const int arms = __builtin_popcount(head->ways);
    Flow flow = {head->out.m3_s / arms, head->out.area_m2 / arms};
    Vec3 at = head->at;
    int64_t drawn = (d->marks[head->cell] & MARK_DRAWN) != 0;
    stations->count = 0;
    for (int i = 0; i < 2; i++)
        LIST_PUSH(
            stations, Station,
            (Station){.at = at,
                      .m3_s = flow.m3_s,
                      .area_m2 = flow.area_m2,
                      .section = section_of(channels, arms > 1 ? &nodes[start->second] : head),
                      .kept = kept_between(channels, head, &nodes[start->second])});
    reach->inflow_m3_s = (float)(head->donors ? head->in.m3_s / arms : flow.m3_s);
    for (node = &nodes[start->second];; last = node, node = &nodes[node->down]) {
        at = point_near(d->ground.frame, node->at, at);
        flow = runs_on(node) ? node->out : flow;
        LIST_PUSH(stations, Station,
                  (Station){.at = at,
                            .m3_s = flow.m3_s,
                            .area_m2 = flow.area_m2,
                            .is_held = node->is_held,
                            .section = section_of(channels, runs_on(node) ? node : last),
                            .kept = runs_on(node) ? kept_between(channels, node, &nodes[node->down])
                                                  : NULL});
        if (!runs_on(node))
            break;
        drawn += (d->marks[node->cell] & MARK_DRAWN) != 0;
    }
    LIST_PUSH(stations, Station, (Station){.at = at});
    if (stations->refused_bytes > 0)
        return;
    Station *s = (Station *)stations->items + 1;
    const int64_t count = stations->count - 2;
    const bool goes_on = node->role == NODE_RUN && &nodes[node->up] == last;
    s[-1] = beyond(d, head->up < 0 ? NULL : &nodes[head->up], s->at, s[1].at);
    s[count] = beyond(d, goes_on ? &nodes[node->down] : NULL, at, s[count - 2].at);
    const uint64_t digest = digest_of(s - 1, count + 2);
    if (digest == start->digest) {
        for (int64_t i = 0; i < reach->count; i++)
            LIST_PUSH(vertices, WaterVertex, *waters_vertex(waters, reach->first + i));
        return;
    }
    start->digest = digest;
    set_destination(d, node, reach);
    reach->order = head->order;
    reach->basin = drainage_basin(d, head->cell);
    reach->drawn = 2 * drawn >= count;
    reach->discharge_m3_s = (float)flow.m3_s;
    reach->area_m2 = (float)flow.area_m2;
    reach->count = -vertices->count;
    const bool is_dry = !drawn && runs_dry(d, s, count);
    for (int64_t i = 0; i < count; i++)
        s[i].bed_m3_s = bed_m3_s(d, &s[i], is_dry);
    line_draw(d, channels, reach, is_dry, s, count, vertices);
    reach->count += vertices->count;
}

static void measure(const Frame *frame, Waters *waters, Reach *reach) {
    const WaterVertex *v = waters_vertex(waters, reach->first);
    double length_m = 0, aside_m = 0; /* how much further its banks lie on the map than in truth */
    for (int64_t i = 1; i < reach->count; i++) {
        const Vec3 middle = {0, (v[i - 1].y + v[i].y) / 2, 0};
        const double breadth = frame_row_breadth(frame, point_from_world(frame, middle).y);
        length_m += length_of((v[i].x - v[i - 1].x) * breadth, v[i].y - v[i - 1].y);
        aside_m = fmax(aside_m, v[i].width_m / 2 * (1 / breadth - 1));
    }
    reach->length_m = (float)length_m;
    reach->width_m = v[reach->count - 1].width_m;
    reach->depth_m = v[reach->count - 1].depth_m;
    reach->box = waters_box(waters, reach->first, reach->count);
    reach->box.west -= fmin(aside_m, waters->wrap_m / 2);
    reach->box.east += fmin(aside_m, waters->wrap_m / 2);
}

static Status trace_all(const Drainage *d, const Channels *channels, const List *starts,
                        Waters *waters) {
    const int64_t count = starts->count;
    for (int32_t i = (int32_t)waters->reaches.count; i < count; i++)
        LIST_PUSH(&waters->reaches, Reach, (Reach){.id = i + 1});
    TRY(list_status(&waters->reaches));
    List parts[PARALLEL_PARTS] = {{0}};
    PARALLEL_JOBS(16 * channels->count)
    for (int64_t part = 0; part < PARALLEL_PARTS; part++) {
        List stations = {0}, vertices = {0};
        for (int64_t i = count * part / PARALLEL_PARTS; i < count * (part + 1) / PARALLEL_PARTS;
             i++)
            trace_reach(d, channels, (Start *)starts->items + i, &stations, waters,
                        waters_reach(waters, i), &vertices);
        vertices.refused_bytes += stations.refused_bytes;
        parts[part] = vertices;
        list_free(&stations);
    }
    int64_t first = waters->vertices.count = 0;
    TRY(list_gather(&waters->vertices, parts, PARALLEL_PARTS, sizeof(WaterVertex)));
    for (int64_t i = 0; i < count; first += waters_reach(waters, i++)->count)
        waters_reach(waters, i)->first = first;
    PARALLEL_FOR(i, 0, count, first)
        measure(d->ground.frame, waters, waters_reach(waters, i));
    return OK;
}

/* Takes the bends out of a reach within `cells` of a point. */
static void straighten(const Drainage *d, Channels *channels, const Start *start, Vec3 point,
                       double cells) {
    for (ChannelNode *node = &channels->nodes[start->second]; runs_on(node);
         node = &channels->nodes[node->down])
        node->is_held |=
            point_distance(point_near(d->ground.frame, node->at, point), point) <= cells;
}

/* The ways from cell to cell do not cross, so lines that do are drawn again, closer to those.
 * A wide bend lies far from its own cells, so one that still crosses is sought ever further off. */
static Status trace_apart(const Drainage *d, Channels *channels, const List *starts,
                          List *crossings, Waters *waters) {
    const Frame *frame = d->ground.frame;
    waters->reaches.count = 0;
    if (!starts->count)
        return trace_all(d, channels, starts, waters);
    for (int trace = 1;; trace++) {
        crossings->count = 0;
        TRY(trace_all(d, channels, starts, waters));
        TRY(crossings_find(frame, waters, JOIN_CELLS / 2, crossings));
        if (!crossings->count || trace == MOST_TRACES + (channels->grafts ? SPARING_TRACES : 0))
            return OK;
        for (int64_t i = 0; i < crossings->count; i++) {
            const Crossing crossing = ((const Crossing *)crossings->items)[i];
            const Vec3 at = point_from_world(frame, (Vec3){crossing.at.x, crossing.at.y, 0});
            channels_hold(d, channels, at, trace > SPARING_TRACES);
            for (int line = 0; line < 2 && trace > 1; line++)
                straighten(d, channels, (const Start *)starts->items + crossing.ids[line] - 1, at,
                           1 << trace);
        }
    }
}

Status reaches_trace(const Drainage *d, Channels *channels, Waters *waters) {
    const Frame *frame = d->ground.frame;
    waters->wrap_m = frame_turn_m(frame);
    List starts = {0}, crossings = {0};
    Status status = list_starts(d, channels, &starts);
    if (!status.failed)
        status = trace_apart(d, channels, &starts, &crossings, waters);
    list_free(&crossings);
    list_free(&starts);
    return status;
}

int64_t drawn_cells_left_dry(const Drainage *d, Vec3 *first) {
    enum { SIDE = 2 * DRY_REACH_CELLS + 1 };
    int64_t dry = 0;
    for (int64_t cell = 0; d->ground.course_m && cell < d->lattice.size; cell++) {
        if (!(d->marks[cell] & MARK_DRAWN))
            continue;
        const Vec3 at = drainage_centre(d, cell);
        unsigned near = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            near |= d->marks[drainage_cell(d, (int64_t)at.x + i % SIDE - DRY_REACH_CELLS,
                                           (int64_t)at.y + i / SIDE - DRY_REACH_CELLS)];
        if (!(near & (MARK_CHANNEL | MARK_LAKE | MARK_SEA)) && dry++ == 0)
            *first = at;
    }
    return dry;
}
