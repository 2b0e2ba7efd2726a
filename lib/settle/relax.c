/* Takes the lattice's directions out of a road, by descent on the same costs in free space. */
#include "settle/corridor.h"

enum { ROUNDS = 24, ROUNDINGS = 3 };

/* In lattice steps: how far apart the points are, and what a bend costs for 1 less its cosine. */
#define SPACING_STEPS 1.5
#define BEND_STEPS 14.0

/* Sets the point's height, and returns its toll: infinite where the way is closed. */
static float sample(const Corridor *corridor, Waypoint *at) {
    const double x = (at->x - corridor->west_m) / corridor->step_m;
    const double y = (at->y - corridor->south_m) / corridor->step_m;
    if (x < 0 || y < 0 || x >= (double)corridor->width - 1 || y >= (double)corridor->height - 1)
        return INFINITY;
    const int64_t south = (int64_t)y * corridor->width + (int64_t)x, north = south + corridor->width;
    const float east = (float)(x - floor(x)), up = (float)(y - floor(y));
    const float *toll = corridor->toll, *z = corridor->height_m;
    if (toll[south] == 0 || toll[south + 1] == 0 || toll[north] == 0 || toll[north + 1] == 0)
        return INFINITY;
    at->z = lerp_f(lerp_f(z[south], z[south + 1], east), lerp_f(z[north], z[north + 1], east), up);
    return lerp_f(lerp_f(toll[south], toll[south + 1], east),
                  lerp_f(toll[north], toll[north + 1], east), up);
}

static double leg_cost(const Corridor *corridor, double grade, Waypoint a, Waypoint b) {
    Waypoint middle = waypoint_between(a, b, 0.5);
    const float toll = sample(corridor, &a) + 2 * sample(corridor, &middle) + sample(corridor, &b);
    const double length_m = fmax(waypoint_distance(a, b), 1e-3);
    return length_m *
           (toll / 4 + route_climb_toll((float)(fabs(b.z - a.z) / (grade * length_m))));
}

static double bend(Waypoint a, Waypoint b, Waypoint c) {
    const double lengths = waypoint_distance(a, b) * waypoint_distance(b, c);
    return 1 - ((b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y)) / fmax(lengths, 1e-6);
}

/* All of the road's cost that depends on point `i`, were it at `at`. */
static double cost_at(const Corridor *corridor, double grade, const Line *line, int64_t i,
                      Waypoint at) {
    const Waypoint *p = line_at(line, i);
    const double bends = (i > 1 ? bend(p[-2], p[-1], at) : 0) + bend(p[-1], at, p[1]) +
                         (i + 2 < line->count ? bend(at, p[1], p[2]) : 0);
    return leg_cost(corridor, grade, p[-1], at) + leg_cost(corridor, grade, at, p[1]) +
           BEND_STEPS * corridor->step_m * bends;
}

/* A point moves only along the bisector of its bend, so that points do not bunch. */
static void nudge(const Corridor *corridor, double grade, Line *line, int64_t i, double shift_m) {
    Waypoint *p = line_at(line, i);
    const double chord_m = fmax(waypoint_distance(p[-1], p[1]), 1e-3);
    const double east = (p[-1].y - p[1].y) / chord_m * shift_m;
    const double north = (p[1].x - p[-1].x) / chord_m * shift_m;
    const double now = cost_at(corridor, grade, line, i, *p);
    for (int side = -1; side <= 1; side += 2) {
        const Waypoint moved = {.x = p->x + side * east, .y = p->y + side * north};
        if (cost_at(corridor, grade, line, i, moved) < now) {
            *p = moved;
            return;
        }
    }
}

void corridor_relax(const Corridor *corridor, const Route *route, Line *line) {
    line_resample(line, SPACING_STEPS * corridor->step_m);
    for (int round = 0; round < ROUNDS; round++)
        for (int64_t i = 1; i + 1 < line->count; i++)
            nudge(corridor, route->grade, line, i, corridor->step_m * 2 / (4 + round));
    line_resample(line, route_step_m(route->ground) / 2);
    line_smooth(line, ROUNDINGS);
}
