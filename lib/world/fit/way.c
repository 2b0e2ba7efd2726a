/* The way through a range: across it at the mark, and down the valleys that are there already. */
#include "world/fit/col.h"

enum { HEADINGS = 24, RAY_SAMPLES = 12, LEAST_REACH_CELLS = 12, MOST_REACHES = 24 };
enum { MOST_STROKE_POINTS = 4096, HAND_ROUNDS = 3 };

#define FAN_DEG 20.0        /* a ray is three, so that no single valley or spur decides */
#define REACH_GROWTH 1.4142 /* from one scale that is tried to the next */
#define REACH_PER_CREST 30.0
#define CLEAR_SHARE 0.8 /* of the best contrast: the least scale with this much is the range's */

/* Ground is a plain if it is both this gentle and this low. */
#define PLAIN_SLOPE 0.03
#define PLAIN_RELIEF_M 60.0

#define HAND_PER_HEIGHT 3.0 /* how far to each hand the range is looked for */
#define LEAST_HAND_CELLS 30.0
#define HEADROOM 1.1 /* the belt lowers the crest beside it a little too */

#define WIDTH_PER_CREST 0.4
#define LEAST_HALF_WIDTH_CELLS 7.0
#define SWING_WIDTHS 0.22 /* of each of a way's two waves */

static float ground_at(const Col *col, const SolveData *data, Vec3 at) {
    return data->height_m[locale_cell(&col->locale, at)];
}

/* Starts the way as what was painted, in cells of the map. */
static Status take_wish(Col *col, const Frame *frame) {
    col->way.count = 0;
    for (int64_t i = 0; i < col->wish->line.count; i++)
        line_push(&col->way, point_from_world(frame, *line_at(&col->wish->line, i)));
    TRY(list_status(&col->way));
    line_resample(&col->way, fmax(1, line_length(&col->way) / MOST_STROKE_POINTS));
    TRY(list_status(&col->way));
    col->at = *line_at(&col->way, col->way.count / 2);
    col->locale = locale_at(frame, col->at);
    return OK;
}

Status col_place(Col *col, const SolveData *data, const Landmasses *all, const PassWish *wish) {
    const Frame *frame = data->frame;
    Outcome *outcome = col->outcome;
    col->wish = wish;
    TRY(take_wish(col, frame));
    const Vec3 middle = point_to_world(frame, col->at);
    snprintf(outcome->name, sizeof outcome->name, "the pass at %.0f,%.0f", middle.x, middle.y);
    outcome->wanted_m = wish->height_m;
    outcome->is_pass = true;
    for (int64_t i = 0; i < col->way.count; i++)
        if (frame_cell_at(frame, *line_at(&col->way, i)) < 0)
            return FAIL("%s is off the map, which is %.10g by %.10g m from its south-west corner",
                        outcome->name, frame_world_width_m(frame), frame_world_height_m(frame));
    const int64_t cell = frame_cell_at(frame, col->at);
    if (is_under_water(data, cell))
        return FAIL("%s is in %s; move it onto a range", outcome->name,
                    data->land[cell] ? "a lake" : "the sea");
    col->mass = landmass_at(all, cell % frame->width, cell / frame->width);
    return OK;
}

typedef struct {
    double mean_m, least_m, most_m;
} Ray;

static Ray cast(const Col *col, const SolveData *data, Vec3 from, double heading_deg,
                double reach) {
    Ray ray = {0, INFINITY, -INFINITY};
    for (int fan = -2; fan <= 2; fan++) {
        const double degrees = heading_deg + fan * FAN_DEG / 2;
        const Vec3 way = {cos_deg(degrees), sin_deg(degrees), 0};
        for (int i = 1; i <= RAY_SAMPLES; i++) {
            const double z = ground_at(col, data, vec_along(from, way, reach * i / RAY_SAMPLES));
            ray = (Ray){ray.mean_m + z / (5 * RAY_SAMPLES), fmin(ray.least_m, z),
                        fmax(ray.most_m, z)};
        }
    }
    return ray;
}

/* How far the lower hand stands above the higher side. */
static double contrast_m(const Col *col, const SolveData *data, Vec3 at, double heading_deg,
                         double reach) {
    double means[4];
    for (int i = 0; i < 4; i++)
        means[i] = cast(col, data, at, heading_deg + 90 * i, reach).mean_m;
    return fmin(means[1], means[3]) - fmax(means[0], means[2]);
}

/* Gives the scale at which the range shows, and its heading across unless that is given. */
static double find_range(const Col *col, const SolveData *data, Vec3 at, double crest_m,
                         double *heading_deg) {
    const double most = fmin(REACH_PER_CREST * crest_m / data->frame->cell_m,
                             (double)max_i64(data->frame->width, data->frame->height) / 3);
    double best[MOST_REACHES], headings[MOST_REACHES], reaches[MOST_REACHES], clearest = -INFINITY;
    int count = 0;
    for (; count == 0 || (count < MOST_REACHES && reaches[count - 1] < most); count++) {
        reaches[count] = count ? reaches[count - 1] * REACH_GROWTH : LEAST_REACH_CELLS;
        best[count] = -INFINITY;
        headings[count] = 0;
        for (int i = 0; i < (isnan(*heading_deg) ? HEADINGS : 1); i++) {
            const double degrees = isnan(*heading_deg) ? 180.0 * i / HEADINGS : *heading_deg;
            const double contrast = contrast_m(col, data, at, degrees, reaches[count]);
            headings[count] = contrast > best[count] ? degrees : headings[count];
            best[count] = fmax(best[count], contrast);
        }
        clearest = fmax(clearest, best[count]);
    }
    int chosen = 0;
    while (chosen + 1 < count && best[chosen] < clearest - (1 - CLEAR_SHARE) * fabs(clearest))
        chosen++;
    *heading_deg = headings[chosen];
    return reaches[chosen];
}

/* The highest ground within `hand` cells, which grow with it. The height that was asked for has no
 * part in this, so the most that a refusal offers can be had. */
static double top_near(const Col *col, const SolveData *data, Vec3 at, double *hand) {
    double top_m = 0;
    for (int round = 0; round < HAND_ROUNDS; round++) {
        *hand = fmax(HAND_PER_HEIGHT * top_m / data->frame->cell_m, LEAST_HAND_CELLS);
        for (int degrees = 0; degrees < 360; degrees += 45)
            top_m = fmax(top_m, cast(col, data, at, degrees, *hand).most_m);
    }
    return top_m;
}

/* The col of a stroke is where its middle part crosses the highest ground. */
static int64_t highest_point(const Col *col, const SolveData *data, const Line *stroke) {
    const int64_t span = stroke->count / 5;
    int64_t highest = stroke->count / 2;
    double most_m = 0;
    for (int64_t i = span; i < stroke->count - span; i++) {
        double sum_m = 0;
        for (int64_t j = i - span; j <= i + span; j++)
            sum_m += ground_at(col, data, *line_at(stroke, j));
        highest = sum_m > most_m ? i : highest;
        most_m = fmax(most_m, sum_m);
    }
    return highest;
}

static Status refuse_ground(Col *col, const SolveData *data, double heading_deg, double reach) {
    const Outcome *o = col->outcome;
    Ray rays[4];
    double least_m = INFINITY, most_m = -INFINITY;
    for (int i = 0; i < 4; i++) {
        rays[i] = cast(col, data, col->at, heading_deg + 90 * i, reach);
        least_m = fmin(least_m, rays[i].least_m);
        most_m = fmax(most_m, rays[i].most_m);
    }
    const double reach_m = reach * data->frame->cell_m;
    if (most_m - least_m < fmin(PLAIN_SLOPE * reach_m, PLAIN_RELIEF_M))
        return FAIL("%s is on a plain: within %.0f m the ground lies between %.0f and %.0f m; move "
                    "it onto a range, or paint one there",
                    o->name, reach_m, least_m, most_m);
    col->crest_m = fmin(rays[1].most_m, rays[3].most_m);
    if (o->wanted_m * HEADROOM > col->crest_m)
        return FAIL("%s cannot be as high as %g m: the range beside it reaches about %.0f m; ask "
                    "for at most %.0f m, or raise the range",
                    o->name, o->wanted_m, col->crest_m, floor(col->crest_m / HEADROOM));
    return OK;
}

/* Smooths the way, and measures it from the col. */
static void measure_way(Col *col, double cell_m) {
    const double half_width = col->half_width_m / cell_m;
    line_resample(&col->way, half_width / 6);
    line_smooth(&col->way, 12);
    Vec3 *points = col->way.items;
    int64_t nearest = 0;
    points[0].z = 0;
    for (int64_t i = 1; i < col->way.count; i++) {
        points[i].z = points[i - 1].z + cell_m * point_distance(points[i - 1], points[i]);
        if (point_distance(points[i], col->at) < point_distance(points[nearest], col->at))
            nearest = i;
    }
    const double col_m = points[nearest].z;
    for (int64_t i = 0; i < col->way.count; i++)
        points[i].z -= col_m;
}

/* A straight belt would erode into a ruled valley. Bends give it spurs that interlock, and two
 * waves whose lengths have no common measure never repeat. Both are 0 at the col. */
static void wind(Col *col, double cell_m) {
    const double swing = SWING_WIDTHS * col->half_width_m / cell_m;
    for (int64_t i = 0; i < col->way.count; i++) {
        Vec3 *at = line_at(&col->way, i);
        const double widths = at->z / col->half_width_m;
        const double aside = swing * (portable_sin(1.1 * widths) - portable_sin(2.3 * widths));
        at->x -= aside * col->across.y;
        at->y += aside * col->across.x;
    }
}

Status col_survey(Col *col, const SolveData *data) {
    TRY(take_wish(col, data->frame));
    for (int64_t i = 0; i < col->way.count; i++)
        *line_at(&col->way, i) = locale_point(&col->locale, *line_at(&col->way, i));
    const double cell_m = data->frame->cell_m, height_m = col->outcome->wanted_m;
    const Vec3 first = *line_at(&col->way, 0), last = *line_last(&col->way);
    double heading_deg = NAN, hand;
    if (col->way.count > 1) {
        col->at = *line_at(&col->way, highest_point(col, data, &col->way));
        heading_deg = angle_deg(last.y - first.y, last.x - first.x);
    }
    const double top_m = top_near(col, data, col->at, &hand);
    const double reach = find_range(col, data, col->at, top_m, &heading_deg);
    TRY(refuse_ground(col, data, heading_deg, fmax(hand, reach / 2)));
    col->across = (Vec2){cos_deg(heading_deg), sin_deg(heading_deg)};
    for (int sign = -1; sign <= 1; sign += 2) {
        line_reverse(&col->way);
        TRY(col_descend(col, data, (Vec2){sign * col->across.x, sign * col->across.y}, reach));
        const double foot_m = ground_at(col, data, *line_last(&col->way));
        if (foot_m >= height_m)
            return FAIL("%s cannot be as low as %g m: on one side the land beyond the range stands "
                        "at about %.0f m; ask for more than that%s",
                        col->outcome->name, height_m, foot_m,
                        col->wish->line.count > 1 ? ", or paint the stroke across the range" : "");
    }
    if (col->way.count < 3)
        return FAIL("%s has no room for a valley on each side; move it onto a range",
                    col->outcome->name);
    col->half_width_m = fmax(WIDTH_PER_CREST * col->crest_m, LEAST_HALF_WIDTH_CELLS * cell_m);
    TRY(list_status(&col->way));
    measure_way(col, cell_m);
    wind(col, cell_m);
    TRY(list_status(&col->way));
    TRY(col_lay_belt(col, data));
    col->steepness = col_steepness(col, data);
    col->now = (ColTry){0};
    return OK;
}
