/* Takes the lattice's directions out of a road, by descent on the same costs in free space. */
#include "world/settle/corridor.h"

#include "grid/bilinear.h"

enum { ROUNDS = 10, WIDEST_SPAN = 16, ROUNDINGS = 4 };

/* In lattice steps: how far apart the points are, and what a bend costs for 1 less its cosine. */
#define SPACING_STEPS 1.5
#define BEND_STEPS 14.0

/* Sets the point's height, and returns its toll: infinite where the way is closed. */
static float sample(const Corridor *corridor, Vec3 *at) {
    const double x = (at->x - corridor->west_m) / corridor->step_m;
    const double y = (at->y - corridor->south_m) / corridor->step_m;
    if (x < 0 || y < 0 || x >= (double)corridor->width - 1 || y >= (double)corridor->height - 1)
        return INFINITY;
    const int64_t south = (int64_t)y * corridor->width + (int64_t)x,
                  north = south + corridor->width;
    const float east = (float)(x - floor(x)), up = (float)(y - floor(y));
    const float *toll = corridor->toll;
    if (toll[south] == 0 || toll[south + 1] == 0 || toll[north] == 0 || toll[north + 1] == 0)
        return INFINITY;
    at->z = bilerp_at(corridor->height_m + south, corridor->width, east, up);
    return bilerp_at(toll + south, corridor->width, east, up);
}

static double leg_cost(const Corridor *corridor, double grade, Vec3 a, Vec3 b) {
    Vec3 middle = point_between(a, b, 0.5);
    const float toll = sample(corridor, &a) + 2 * sample(corridor, &middle) + sample(corridor, &b);
    const double length_m = fmax(point_distance(a, b), 1e-3);
    return length_m * (toll / 4 + route_climb_toll((float)(fabs(b.z - a.z) / (grade * length_m))));
}

static double bend(Vec3 a, Vec3 b, Vec3 c) {
    const double lengths = point_distance(a, b) * point_distance(b, c);
    return 1 - ((b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y)) / fmax(lengths, 1e-6);
}

/* All of the cost that depends on the points from `first` to `last`, which are inner ones. */
static double cost_of(const Corridor *corridor, double grade, const Line *line, int64_t first,
                      int64_t last) {
    const Vec3 *p = line->items;
    double cost = 0;
    for (int64_t i = first; i <= last + 1; i++)
        cost += leg_cost(corridor, grade, p[i - 1], p[i]);
    for (int64_t i = max_i64(first - 1, 1); i <= min_i64(last + 1, line->count - 2); i++)
        cost += BEND_STEPS * corridor->step_m * bend(p[i - 1], p[i], p[i + 1]);
    return cost;
}

/* Bows the road within `span` points of `middle` to whichever side makes it cheaper, if either. */
static void bow(const Corridor *corridor, double grade, Line *line, int64_t middle, int64_t span,
                double shift_m) {
    Vec3 *p = line_at(line, middle), before[2 * WIDEST_SPAN];
    const double chord_m = fmax(point_distance(p[-span], p[span]), 1e-3);
    const double east = (p[-span].y - p[span].y) / chord_m * shift_m;
    const double north = (p[span].x - p[-span].x) / chord_m * shift_m;
    const double now = cost_of(corridor, grade, line, middle - span + 1, middle + span - 1);
    memcpy(before, p - span, (size_t)(2 * span) * sizeof *p);
    for (int side = -1; side <= 1; side += 2) {
        for (int64_t i = 1 - span; i < span; i++) {
            const double hump = 1 - (double)(i * i) / (double)(span * span);
            p[i].x = before[i + span].x + side * east * hump * hump;
            p[i].y = before[i + span].y + side * north * hump * hump;
        }
        if (cost_of(corridor, grade, line, middle - span + 1, middle + span - 1) < now)
            return;
    }
    memcpy(p - span, before, (size_t)(2 * span) * sizeof *p);
}

/* Long bows free the straight runs of a plain, and short ones the corners between them. */
void corridor_relax(const Corridor *corridor, const Route *route, Line *line) {
    line_resample(line, SPACING_STEPS * corridor->step_m);
    for (int round = 0; round < ROUNDS; round++)
        for (int64_t span = WIDEST_SPAN; span >= 1; span /= 2)
            for (int64_t i = span + round * 3 % span; i + span < line->count; i += span)
                bow(corridor, route->grade, line, i, span,
                    corridor->step_m * sqrt((double)span) / (1 + round));
    line_resample(line, route_step_m(route->ground) / 2);
    line_smooth(line, ROUNDINGS);
}
