/* A reach's line: a Catmull-Rom spline through its nodes, with bends laid over it where it is a
 * lowland river with room to swing. The bends die away at both ends, so junctions stay put. */
#include "water/channels.h"

#include "base/hash.h"

/* Leopold and Wolman (1960) found 10 to 14 widths to a wavelength. */
#define WAVELENGTH_WIDTHS 14.0
#define EXTRA_WAVELENGTH_CELLS 3.0 /* so that the least bend can be seen on the grid */
#define SWING_WAVELENGTHS 0.7      /* half the width of the belt */
#define LOOP_SHARE 0.4       /* of that, a usual bend's own: it gives a sinuosity of about 1.4 */
#define BELT_WAVELENGTHS 3.7 /* bends to one swing of their belt */
#define OCTAVES_OF_SIZE 0.9  /* how much longer or shorter than usual a bend can be */
#define FULLNESS 0.26        /* a shift along the valley that rounds a sine's crests into loops */
#define SKEW 0.3             /* another, which leans them upstream, as Kinoshita's curve does */
#define SWING_GROWTH 0.5     /* the most that the swing changes in a cell's length */

/* Bends fade out between these slopes, as pools and riffles give way to steps. */
#define LOWLAND_SLOPE 0.008
#define UPLAND_SLOPE 0.02

#define KEPT_TURN_RADIANS 0.09
enum { SAMPLES = 4 }; /* between two stations */

typedef struct {
    const Drainage *d;
    const Channels *channels;
    const Reach *reach;
    Station *stations;
    int64_t count;
    uint32_t seed;
    double turns, belt_turns; /* the phases of the bends and of their belt */
} Line;

static double unit_clamp(double value) {
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static Point moved(Point point, Point direction, double by) {
    return (Point){point.x + direction.x * by, point.y + direction.y * by, point.z};
}

static int64_t cell_under(const Drainage *d, Point point) {
    return drainage_cell(d, nearest_i64(point.x), nearest_i64(point.y));
}

/* How far the floor goes to one side, up to `most`. Another river gets half of the way to it. */
static double floor_room(const Line *line, const Station *s, double side, double most) {
    const double step = 0.5;
    for (int i = 1; i * step < 2 * most + step; i++) {
        const int64_t cell = cell_under(line->d, moved(s->at, s->left, side * i * step));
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
    const double natural = WAVELENGTH_WIDTHS * river_width_m(line->d, s->m3_s) / cell_m;
    s->wavelength = natural + EXTRA_WAVELENGTH_CELLS;
    s->swing[0] = s->swing[1] = 0;
    const int64_t half = (int64_t)fmin(s->wavelength / 2 + 1, (double)line->count);
    const Point a = line->stations[max_i64(i - half, 0)].at;
    const Point b = line->stations[min_i64(i + half, line->count - 1)].at;
    const double chord = fmax(point_distance(a, b), 1e-6), slope = (a.z - b.z) / (chord * cell_m);
    s->left = (Point){(b.y - a.y) / chord, (a.x - b.x) / chord, 0};
    /* Bends that are in truth much shorter than a cell are left out. */
    const double most = line->d->options.meander * SWING_WAVELENGTHS * s->wavelength *
                        unit_clamp((UPLAND_SLOPE - slope) / (UPLAND_SLOPE - LOWLAND_SLOPE)) *
                        unit_clamp(natural - 0.5);
    if (most == 0 || line->reach->drawn || i == 0 || i == line->count - 1)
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

/* Moves on by a step, and returns the shift along the valley as x and to its left as y. Bends vary
 * in length, long ones swing wider, and their belt itself wanders over what is left of the room. */
static Point bend(Line *line, double step, double wavelength, double room) {
    const double size = fast_exp2((float)(OCTAVES_OF_SIZE * wander(line, 0, 1.5 * line->turns)));
    line->turns += step / (wavelength * size);
    line->belt_turns += step / (wavelength * BELT_WAVELENGTHS);
    const double angle = 2 * PI * (line->turns - floor(line->turns));
    const double share =
        LOOP_SHARE * fmin(size, 1.6) * (0.75 + 0.45 * wander(line, 1, 2 * line->turns));
    const double sine = portable_sin(angle), cosine = portable_cos(angle), swing = share * room;
    return (Point){-swing * sine * (FULLNESS * 2 * cosine + SKEW * sine),
                   swing * sine + (1 - LOOP_SHARE) * room * wander(line, 2, 2 * line->belt_turns),
                   0};
}

/* The point a share `t` of the way from a station to the next. */
static Point sample(Line *line, const Station *s, double t) {
    const Point axis = {spline(s[-1].at.x, s->at.x, s[1].at.x, s[2].at.x, t),
                        spline(s[-1].at.y, s->at.y, s[1].at.y, s[2].at.y, t),
                        s->at.z + (s[1].at.z - s->at.z) * t};
    const double ease = s == line->stations                     ? t * t
                        : s + 2 == line->stations + line->count ? t * (2 - t)
                                                                : t;
    const double left = s->swing[0] + (s[1].swing[0] - s->swing[0]) * ease;
    const double right = s->swing[1] + (s[1].swing[1] - s->swing[1]) * ease;
    if (left + right == 0)
        return axis;
    const Point shift =
        bend(line, point_distance(s->at, s[1].at) / SAMPLES, s->wavelength, (left + right) / 2);
    const Point across = point_between(s->left, s[1].left, t);
    Point bent = moved(axis, across, (left - right) / 2 + shift.y);
    bent = moved(bent, (Point){-across.y, across.x, 0}, shift.x);
    while (point_distance(bent, axis) > 0.05 &&
           !is_floor(line->d, cell_under(line->d, bent), axis.z))
        bent = point_between(axis, bent, 0.8);
    return bent;
}

static bool turns_at(Point from, Point at, Point to) {
    const double ax = at.x - from.x, ay = at.y - from.y, bx = to.x - at.x, by = to.y - at.y;
    return fabs(ax * by - ay * bx) > KEPT_TURN_RADIANS * (ax * bx + ay * by);
}

static void add_vertex(const Drainage *d, Point point, double m3_s, List *vertices) {
    const Point world = point_to_world(d->ground.frame, point);
    LIST_PUSH(vertices, WaterVertex,
              (WaterVertex){world.x, world.y, (float)point.z, river_width_m(d, m3_s),
                            river_depth_m(d, m3_s), (float)m3_s});
}

void line_draw(const Drainage *d, const Channels *channels, const Reach *reach, Station *stations,
               int64_t count, List *vertices) {
    const Frame *frame = d->ground.frame;
    const uint32_t seed = hash_at(hash_stream((uint64_t)d->options.seed, 0x72697672),
                                  (int32_t)(frame->column + nearest_i64(stations->at.x)),
                                  (int32_t)(frame->row + nearest_i64(stations->at.y)));
    Line line = {d, channels, reach, stations, count, seed, hash_unit(seed), 0};
    for (int64_t i = 0; i < count; i++)
        survey(&line, i);
    even_out(stations, count, 0);
    even_out(stations, count, 1);
    Point kept = stations->at;
    add_vertex(d, kept, reach->inflow_m3_s, vertices);
    for (const Station *s = stations; s + 1 < stations + count; s++) {
        Point here = sample(&line, s, 1.0 / SAMPLES);
        for (int i = 2; i <= SAMPLES; i++) {
            const Point next = sample(&line, s, (double)i / SAMPLES);
            if (turns_at(kept, here, next))
                add_vertex(d, kept = here, s->m3_s, vertices);
            here = next;
        }
        kept = s + 2 == stations + count ? s[1].at : here;
        add_vertex(d, kept, s[1].m3_s, vertices);
    }
}
