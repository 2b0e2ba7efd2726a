/* A peak: a cusp of uplift on one landmass. */
#include "world/fit/goal.h"

#include "base/numeric.h"
#include "base/vector.h"
#include "grid/seam.h"

/* A mountain is this many times as wide, from top to foot, as it is high; on a world too large
 * for that to be seen, it is this many cells. */
#define RADIUS_PER_HEIGHT 4.0
#define LEAST_RADIUS_CELLS 40.0
#define SEARCH_SHARE 0.12 /* of the radius: the highest ground this near is the peak's top */
#define FIRST_SHARPNESS 4.0
#define MOST_SHARPNESS 9.0
#define LEAST_RATE_MM_YR 0.01F

/* East of `x` to `column`, the shorter way round. */
static double east_of(const Frame *frame, double x, double column) {
    return seam_offset(x, column, frame_wraps(frame) && !frame->sphere ? (double)frame->width : 0);
}

typedef struct {
    int64_t cell;
    double east, south, reach; /* the last is a share of the disc's radius */
} PeakCell;

typedef void Visit(void *context, PeakCell spot);

/* Visits the cells of a peak's landmass that lie in a disc. */
static void each_within(const Frame *frame, const Goal *goal, double x, double y, double radius,
                        Visit *visit, void *context) {
    const LocaleBox near = locale_box(&goal->locale, (Vec3){x, y, 0}, (int64_t)radius + 1);
    for (const Run *run = goal->mass->runs; run < goal->mass->runs + goal->mass->run_count; run++)
        for (int64_t i = 0;
             run->row >= near.rows.first && run->row < near.rows.end && i < run->length; i++) {
            const int64_t column = run->column + i;
            if (frame_wrap_x(frame, column - near.columns.first) >=
                near.columns.end - near.columns.first)
                continue;
            const Vec3 at = locale_point(&goal->locale, (Vec3){(double)column, run->row, 0});
            const double east = east_of(frame, x, at.x), south = at.y - y;
            const double reach = length_of(east, south) / radius;
            if (reach < 1)
                visit(context, (PeakCell){run_start(frame, run) + i, east, south, reach});
        }
}

const Landmass *landmass_at(const Landmasses *all, int64_t column, int64_t row) {
    for (const Landmass *mass = all->items; mass < all->items + all->count; mass++)
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
            if (run->row == row && column >= run->column && column < run->column + run->length)
                return mass;
    return NULL;
}

Status peak_place(Goals *goals, const Peak *peak, Goal *goal) {
    const Frame *frame = goals->data->frame;
    Outcome *outcome = goal->outcome;
    snprintf(outcome->name, sizeof outcome->name, "the peak at %.10g,%.10g", peak->east_m,
             peak->north_m);
    outcome->wanted_m = peak->height_m;
    int64_t column = (int64_t)floor(peak->east_m / frame->cell_m) - frame->column;
    const int64_t row =
        frame->world_height - 1 - (int64_t)floor(peak->north_m / frame->cell_m) - frame->row;
    column = frame_wrap_column(frame, column);
    if (column < 0 || column >= frame->width || row < 0 || row >= frame->height)
        return FAIL("%s is off the map, which is %.10g by %.10g m from its south-west corner",
                    outcome->name, frame_world_width_m(frame), frame_world_height_m(frame));
    goal->mass = landmass_at(&goals->landmasses, column, row);
    if (!goal->mass)
        return FAIL(
            "%s is in the sea; positions are metres east and north of the south-west corner",
            outcome->name);
    goal->is_peak = true;
    goal->sharpness = FIRST_SHARPNESS;
    goal->x = goal->centre_x = (double)column;
    goal->y = goal->centre_y = (double)row;
    goal->locale = locale_at(frame, (Vec3){goal->x, goal->y, 0});
    goal->radius = fmax(RADIUS_PER_HEIGHT * peak->height_m / frame->cell_m, LEAST_RADIUS_CELLS);
    goal->rate_mm_yr =
        max_f(goals->data->uplift_mm_yr[row * frame->width + column], LEAST_RATE_MM_YR);
    return OK;
}

typedef struct {
    float *uplift;
    float strength, sharpness, added_mm_yr;
} Shaping;

/* A cusp draws the divides to its point. A cut is broad instead, or it would leave a crater. */
static void shape(void *context, PeakCell spot) {
    const Shaping *s = context;
    const float near = 1 - (float)spot.reach, bell = 1 - (float)(spot.reach * spot.reach);
    if (s->strength > 0)
        s->uplift[spot.cell] += s->added_mm_yr * fast_pow(max_f(near, 1e-6F), s->sharpness);
    else
        s->uplift[spot.cell] *= fast_exp2(1.44269504F * s->strength * bell * bell);
}

void peak_apply(const Goals *goals, const Goal *goal, float *uplift_mm_yr) {
    Shaping shaping = {uplift_mm_yr, (float)goal->strength, (float)goal->sharpness,
                       goal->rate_mm_yr * (float)(portable_exp(goal->strength) - 1)};
    each_within(goals->data->frame, goal, goal->centre_x, goal->centre_y, goal->radius, shape,
                &shaping);
}

typedef struct {
    const float *height;
    PeakCell top;
} Search;

static void consider(void *context, PeakCell spot) {
    Search *search = context;
    if (search->top.cell < 0 || search->height[spot.cell] > search->height[search->top.cell])
        search->top = spot;
}

void peak_measure(const Goals *goals, Goal *goal, const float *height_m) {
    const Frame *frame = goals->data->frame;
    Search search = {height_m, {.cell = -1}};
    each_within(frame, goal, goal->x, goal->y, SEARCH_SHARE * goal->radius, consider, &search);
    goal->top_x = search.top.east;
    goal->top_y = search.top.south;
    goal->outcome->reached_m = height_m[(int64_t)goal->y * frame->width + (int64_t)goal->x];
    goal->outcome->offset_m = search.top.reach * SEARCH_SHARE * goal->radius * frame->cell_m;
}

void peak_steer(Goal *goal) {
    const double most = goal->radius / 4;
    goal->centre_x = fmin(fmax(goal->centre_x - 0.7 * goal->top_x, goal->x - most), goal->x + most);
    goal->centre_y = fmin(fmax(goal->centre_y - 0.7 * goal->top_y, goal->y - most), goal->y + most);
    goal->sharpness = fmin(goal->sharpness + 0.5, MOST_SHARPNESS);
}

static void clear(void *counts, PeakCell spot) {
    ((uint8_t *)counts)[spot.cell] = 0;
}

void peak_set_apart(const Goals *goals, const Goal *goal) {
    each_within(goals->data->frame, goal, goal->x, goal->y, goal->radius, clear, goals->counts);
}
