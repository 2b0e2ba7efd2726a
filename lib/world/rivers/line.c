/* A reach's line: a Catmull-Rom spline through its nodes, with bends laid over it where it is a
 * lowland river with room to swing. The bends die away at both ends, so junctions stay put. */
#include "world/rivers/channels.h"

#include "base/hash.h"

/* Leopold and Wolman (1960) found 10 to 14 widths to a wavelength. */
#define WAVELENGTH_WIDTHS 14.0
#define EXTRA_WAVELENGTH_CELLS 3.0 /* so that the least bend can be seen on the grid */
#define SWING_WAVELENGTHS 1.0      /* half the width of the belt */
#define LOOP_SHARE 0.3             /* of that, the swing of a usual bend */
#define LEAST_VIGOUR 0.12    /* what is left of that in the quiet runs between trains of bends */
#define BELT_WAVELENGTHS 3.7 /* bends to one swing of their belt */
#define OCTAVES_OF_SIZE 0.9  /* how much longer or shorter than usual a bend can be */
#define FULLNESS 0.26        /* a shift along the valley that rounds a sine's crests into loops */
#define SKEW 0.3             /* another, which leans them upstream, as Kinoshita's curve does */
#define SWING_GROWTH 0.5     /* the most that the swing changes in a cell's length */

/* Bends fade out between these slopes, as pools and riffles give way to steps. */
#define LOWLAND_SLOPE 0.008
#define UPLAND_SLOPE 0.02

/* A bend that leaves the floor, or turns by over 45 degrees at one vertex, is narrowed in steps. */
#define KINK_TANGENT 1.0
#define NARROWING 0.6
#define LEAST_SWING 0.05 /* in cells */

/* Between stations, a vertex is kept where the line has turned by 5 degrees. */
#define KEPT_TURN_TANGENT 0.09

typedef struct {
    const Drainage *d;
    const Channels *channels;
    const Reach *reach;
    Station *stations;
    int64_t count;
    uint32_t seed;
    bool is_dry;
} Line;

static double unit_clamp(double value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static Vec3 moved(Vec3 point, Vec3 direction, double by) {
    return (Vec3){point.x + direction.x * by, point.y + direction.y * by, point.z};
}

/* The true width of the cells at a point, over their height. Directions and lengths are true, and
 * only places are in the map's cells. */
static double breadth_at(const Line *line, Vec3 point) {
    const Lattice *lattice = &line->d->lattice;
    return lattice->breadth
               ? lattice->breadth[clamp_i64(nearest_i64(point.y), 0, lattice->height - 1)]
               : 1;
}

static Vec3 walked(const Line *line, Vec3 point, Vec3 direction, double by) {
    return moved(point, (Vec3){direction.x / breadth_at(line, point), direction.y, 0}, by);
}

static Vec3 way_between(const Line *line, Vec3 from, Vec3 to) {
    return (Vec3){(to.x - from.x) * breadth_at(line, point_between(from, to, 0.5)), to.y - from.y,
                  0};
}

static double length_between(const Line *line, Vec3 from, Vec3 to) {
    const Vec3 way = way_between(line, from, to);
    return length_of(way.x, way.y);
}

/* How far the floor goes to one side, up to `most`. Another river gets half of the way to it. */
static double floor_room(const Line *line, const Station *s, double side, double most) {
    const double step = 0.5;
    for (int i = 1; i * step < 2 * most + step; i++) {
        const int64_t cell =
            drainage_cell_at(line->d, walked(line, s->at, s->left, side * i * step));
        if (!is_floor(line->d, cell, s->at.z))
            return fmin((i - 1) * step, most);
        if (line->d->marks[cell] & MARK_CHANNEL &&
            line->channels->nodes[channels_index(line->channels, cell, false)].reach !=
                line->reach->id - 1)
            return (i - 1) * step / 2;
    }
    return most;
}

static void survey(const Line *line, int64_t i) {
    const double cell_m = line->d->ground.frame->cell_m;
    Station *s = &line->stations[i];
    const double natural = WAVELENGTH_WIDTHS * river_width_m(line->d, s->bed_m3_s) / cell_m;
    s->wavelength = natural + EXTRA_WAVELENGTH_CELLS;
    s->swing[0] = s->swing[1] = 0;
    const int64_t half = (int64_t)fmin(s->wavelength / 2 + 1, (double)line->count);
    const Vec3 a = line->stations[max_i64(i - half, 0)].at;
    const Vec3 b = line->stations[min_i64(i + half, line->count - 1)].at;
    const double chord = fmax(length_between(line, a, b), 1e-6),
                 slope = (a.z - b.z) / (chord * cell_m);
    s->left = (Vec3){(b.y - a.y) / chord, way_between(line, b, a).x / chord, 0};
    /* Bends that are in truth much shorter than a cell are left out. */
    const double most = line->d->options.meander * SWING_WAVELENGTHS * s->wavelength *
                        unit_clamp((UPLAND_SLOPE - slope) / (UPLAND_SLOPE - LOWLAND_SLOPE)) *
                        unit_clamp(natural - 0.5);
    if (most == 0 || line->reach->drawn || s->is_held || i == 0 || i == line->count - 1)
        return;
    s->swing[0] = floor_room(line, s, 1, most);
    s->swing[1] = floor_room(line, s, -1, most);
}

/* Only ever narrows the swing, so that it stays on the floor. */
static void even_out(Station *s, int64_t count, int side) {
    for (int64_t i = 1; i < count; i++)
        s[i].swing[side] = fmin(s[i].swing[side], s[i - 1].swing[side] + SWING_GROWTH);
    for (int64_t i = count - 2; i >= 0; i--)
        s[i].swing[side] = fmin(s[i].swing[side], s[i + 1].swing[side] + SWING_GROWTH);
    for (int round = 0; round < 2; round++)
        for (int64_t i = 1; i < count - 1; i++)
            s[i].swing[side] =
                fmin(s[i].swing[side], (s[i - 1].swing[side] + s[i + 1].swing[side]) / 2);
}

static double spline(double before, double from, double to, double after, double t) {
    return from + t / 2 *
                      (to - before +
                       t * (2 * before - 5 * from + 4 * to - after +
                            t * (3 * (from - to) + after - before)));
}

/* Smooth, from -1 to 1, with a new value at each whole `place`. */
static double wander(const Line *line, int use, double place) {
    const int32_t knot = (int32_t)place;
    const double t = place - knot, from = hash_unit(hash_at(line->seed, knot, use));
    const double to = hash_unit(hash_at(line->seed, knot + 1, use));
    return 2 * (from + (to - from) * t * t * (3 - 2 * t)) - 1;
}

/* Lays the bends along the reach, for a room of one cell. They vary in length, long ones swing
 * wider, and their belt itself wanders over what is left of the room. */
static void lay_bends(const Line *line) {
    double turns = hash_unit(line->seed), belt_turns = 0;
    for (Station *s = line->stations; s + 1 < line->stations + line->count; s++)
        for (int i = 0; i < STATION_SAMPLES; i++) {
            const double step =
                length_between(line, s->at, s[1].at) / STATION_SAMPLES / s->wavelength;
            const double size = fast_exp2((float)(OCTAVES_OF_SIZE * wander(line, 0, 1.5 * turns)));
            turns += step / size;
            belt_turns += step / BELT_WAVELENGTHS;
            const double angle = 2 * PI * (turns - floor(turns)), sine = portable_sin(angle);
            const double vigour =
                LEAST_VIGOUR +
                (1 - LEAST_VIGOUR) * unit_clamp(0.55 + 1.1 * wander(line, 3, 1.3 * belt_turns));
            const double swing = sine * LOOP_SHARE * vigour * fmin(size, 1.6) *
                                 (0.9 + 0.4 * wander(line, 1, 2 * turns));
            const double belt =
                (wander(line, 2, 2 * belt_turns) + wander(line, 4, 0.7 * belt_turns)) / SQRT2_F;
            s->bends[i] = (Bend){-swing * (FULLNESS * 2 * portable_cos(angle) + SKEW * sine),
                                 swing + (1 - LOOP_SHARE) * belt};
        }
}

static double share_of(int sample) {
    return (sample + 1.0) / STATION_SAMPLES;
}

/* The point `by` cells from `point` in the direction of a kept line's piece. */
static Vec3 along_kept(Vec3 point, const KeptVertex *from, double by) {
    const double east = from[1].at.x - from->at.x, south = from->at.y - from[1].at.y;
    return moved(point, (Vec3){east, south, 0}, by / fmax(length_of(east, south), SAME_PLACE_M));
}

/* It leaves a kept line, and meets one, in that line's own direction. */
static Vec3 on_axis(const Station *s, int sample) {
    const double t = share_of(sample);
    const Vec3 before =
        s[-1].kept ? along_kept(s[1].at, s[-1].kept->last - 1, -2 * point_distance(s->at, s[1].at))
                   : s[-1].at;
    const Vec3 after = s[1].kept
                           ? along_kept(s->at, s[1].kept->first, 2 * point_distance(s->at, s[1].at))
                           : s[2].at;
    return (Vec3){spline(before.x, s->at.x, s[1].at.x, after.x, t),
                  spline(before.y, s->at.y, s[1].at.y, after.y, t),
                  s->at.z + (s[1].at.z - s->at.z) * t};
}

static bool swings(const Station *s) {
    return s->swing[0] + s->swing[1] + s[1].swing[0] + s[1].swing[1] > 0;
}

static Vec3 on_line(const Line *line, const Station *s, int sample) {
    if (!swings(s))
        return on_axis(s, sample);
    const double t = share_of(sample);
    const double ease = s == line->stations                     ? t * t
                        : s + 2 == line->stations + line->count ? t * (2 - t)
                                                                : t;
    const double left = s->swing[0] + (s[1].swing[0] - s->swing[0]) * ease;
    const double right = s->swing[1] + (s[1].swing[1] - s->swing[1]) * ease;
    const double room = (left + right) / 2;
    const Vec3 across = point_between(s->left, s[1].left, t);
    const Vec3 aside =
        walked(line, on_axis(s, sample), across, left - room + room * s->bends[sample].left);
    return walked(line, aside, (Vec3){-across.y, across.x, 0}, room * s->bends[sample].ahead);
}

static bool turns_by(const Line *line, Vec3 from, Vec3 at, Vec3 to, double tangent) {
    const Vec3 a = way_between(line, from, at), b = way_between(line, at, to);
    return fabs(a.x * b.y - a.y * b.x) > tangent * (a.x * b.x + a.y * b.y);
}

/* Narrows the swing wherever the line leaves the floor or kinks, and returns whether it did. */
static bool narrow_faults(const Line *line) {
    Vec3 before = line->stations->at, here = before;
    bool found = false;
    for (Station *s = line->stations; s + 1 < line->stations + line->count; s++) {
        bool is_faulty = false;
        for (int i = 0; i < STATION_SAMPLES; i++) {
            const Vec3 next = on_line(line, s, i);
            is_faulty |=
                swings(s) && (turns_by(line, before, here, next, KINK_TANGENT) ||
                              (!is_floor(line->d, drainage_cell_at(line->d, next), next.z) &&
                               point_distance(next, on_axis(s, i)) > LEAST_SWING));
            before = here;
            here = next;
        }
        for (int i = 0; is_faulty && i < 4; i++) {
            double *swing = &s[i / 2].swing[i % 2];
            *swing = *swing > LEAST_SWING ? *swing * NARROWING : 0;
        }
        found |= is_faulty;
    }
    return found;
}

static void fit_bends(const Line *line) {
    bool has_room = false;
    for (int64_t i = 0; i < line->count; i++) {
        survey(line, i);
        has_room |= line->stations[i].swing[0] + line->stations[i].swing[1] > 0;
    }
    if (!has_room)
        return;
    lay_bends(line);
    do {
        even_out(line->stations, line->count, 0);
        even_out(line->stations, line->count, 1);
    } while (narrow_faults(line));
}

static void add_vertex(const Line *line, Vec3 point, const Station *s, List *vertices) {
    const Drainage *d = line->d;
    const Section kept = s->section;
    const float depth_m = lerp_f(river_depth_m(d, s->bed_m3_s), kept.depth_m, kept.share);
    const Vec3 world = point_to_world(d->ground.frame, point);
    LIST_PUSH(vertices, WaterVertex,
              (WaterVertex){world.x, world.y, (float)point.z,
                            lerp_f(river_width_m(d, s->bed_m3_s), kept.width_m, kept.share),
                            line->is_dry ? 0 : depth_m, (float)s->m3_s});
}

/* The vertex before is at the station, and is replaced. Each end stays on its station, which
 * another lock or the ground beyond the rim may have moved. */
static void add_kept(const Drainage *d, const Station *s, List *vertices) {
    const Frame *frame = d->ground.frame;
    if (!vertices->count)
        return;
    WaterVertex before = ((const WaterVertex *)vertices->items)[--vertices->count];
    for (const KeptVertex *old = s->kept->first; old <= s->kept->last; old++) {
        const bool is_first = old == s->kept->first, is_last = old == s->kept->last;
        const Vec3 end = point_to_world(frame, s[is_last].at);
        WaterVertex v = old->at;
        v.x = seam_nearest(v.x, end.x, frame_turn_m(frame));
        if ((is_first || is_last) && length_of(v.x - end.x, v.y - end.y) > SAME_PLACE_M) {
            v.x = end.x;
            v.y = end.y;
        }
        v.z =
            is_first || is_last ? (float)s[is_last].at.z : clamp_f(v.z, (float)s[1].at.z, before.z);
        v.discharge_m3_s = is_first ? before.discharge_m3_s : (float)s[is_last].m3_s;
        LIST_PUSH(vertices, WaterVertex, before = v);
    }
}

void line_draw(const Drainage *d, const Channels *channels, const Reach *reach, bool is_dry,
               Station *stations, int64_t count, List *vertices) {
    const Frame *frame = d->ground.frame;
    const uint32_t seed = hash_at(hash_stream((uint64_t)d->options.seed, 0x72697672),
                                  (int32_t)(frame->column + nearest_i64(stations->at.x)),
                                  (int32_t)(frame->row + nearest_i64(stations->at.y)));
    const Line line = {d, channels, reach, stations, count, seed, is_dry};
    fit_bends(&line);
    Vec3 kept = stations->at;
    Station head = *stations;
    head.m3_s = reach->inflow_m3_s;
    head.bed_m3_s = ground_has_balance(&d->ground) ? head.bed_m3_s : head.m3_s;
    add_vertex(&line, kept, &head, vertices);
    for (const Station *s = stations; s + 1 < stations + count; s++) {
        if (s->kept) {
            add_kept(d, s, vertices);
            kept = s[1].at;
            continue;
        }
        Vec3 here = on_line(&line, s, 0);
        for (int i = 1; i < STATION_SAMPLES; i++) {
            const Vec3 next = on_line(&line, s, i);
            if (turns_by(&line, kept, here, next, KEPT_TURN_TANGENT))
                add_vertex(&line, kept = here, s, vertices);
            here = next;
        }
        kept = s + 2 == stations + count ? s[1].at : here;
        add_vertex(&line, kept, s + 1, vertices);
    }
}
