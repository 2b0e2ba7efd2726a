/* Relief goes with uplift over erodibility, so the belt holds that ratio to a share of the range's.
 * The share on each side is what is fitted. */
#include "world/fit/col.h"

#include "base/heap.h"

#define FIRST_SHARE 0.4

/* A divide moves towards faster uplift, so a sill that rises this much faster holds it at the mark.
 * Without one it flees the belt's middle, to either end. */
#define SILL 1.0

/* The belt can only lower the ground, and a river would go round one that rose. So for a high pass
 * that whole side swells, by this share of the strength, over this many half widths. */
#define SWELL_SHARE 0.5
#define SWELL_WIDTHS 4.0

/* Likewise the crest on both hands rises faster, by these logarithms, or a valley might come in
 * from the side. They grow for as long as the col is astray. */
#define FIRST_SHOULDERS 0.2
#define SHOULDER_STEP 0.15
#define MOST_SHOULDERS 1.0
#define SHOULDER_WIDTHS 2.0
#define ASTRAY_WIDTHS 0.5

#define LEAST_STRENGTH (-7.0)
#define MOST_STRENGTH 2.5
#define MOST_STEP 1.2
#define POWER 0.5          /* heights go about as this power of the share */
#define FALL_PER_WIDTH 0.2 /* a valley falls this share of the pass's height in a half width */

#define CLOSE_SHARE 0.04 /* of the height */
#define CLOSE_WIDTHS 0.4
#define CLOSE_CELLS 2.0

static float erodibility_at(const SolveData *data, int64_t cell) {
    return data->erodibility ? max_f(data->erodibility[cell], 1e-9F) : 1;
}

double col_steepness(const Col *col, const SolveData *data) {
    const BeltCell *belt = col->belt.items;
    double most = 0;
    for (const BeltCell *at = belt; at < belt + col->belt.count; at++)
        if (data->land[at->cell] && fabsf(at->along_m) < col->half_width_m)
            most = fmax(most, data->uplift_mm_yr[at->cell] / erodibility_at(data, at->cell));
    return most;
}

Status col_lay_belt(Col *col, const SolveData *data) {
    const Frame *frame = data->frame;
    const double radius = col->half_width_m / frame->cell_m;
    const int64_t span = (int64_t)(1.2 * radius) + 2;
    Pool pool = {0};
    uint32_t *places = POOL_ARRAY(&pool, uint32_t, frame_cells(frame)); /* in the belt, from 1 */
    TRY(pool_status(&pool));
    for (int64_t i = 1; i < col->way.count; i++) {
        const Vec3 a = *line_at(&col->way, i - 1), b = *line_at(&col->way, i);
        const LocaleBox near = locale_box(&col->locale, a, span);
        for (int64_t y = near.rows.first; y < near.rows.end; y++)
            for (int64_t x = near.columns.first; x < near.columns.end; x++) {
                const Vec3 at = locale_point(&col->locale, (Vec3){(double)x, (double)y, 0});
                const Vec3 on = point_between(a, b, point_project(at, a, b));
                const BeltCell found = {frame_cell(frame, x, y), (float)on.z,
                                        (float)(point_distance(at, on) / radius)};
                if (found.cell < 0 || found.away >= 1)
                    continue;
                if (!places[found.cell]) {
                    LIST_PUSH(&col->belt, BeltCell, found);
                    places[found.cell] = (uint32_t)col->belt.count;
                } else if (found.away < ((BeltCell *)col->belt.items)[places[found.cell] - 1].away)
                    ((BeltCell *)col->belt.items)[places[found.cell] - 1] = found;
            }
    }
    pool_free(&pool);
    return list_status(&col->belt);
}

static double bell(double share) {
    return fabs(share) < 1 ? (1 - share * share) * (1 - share * share) : 0;
}

/* Between the two sides' strengths, so that the rates have no step at the col. */
static double strength_at(const Col *col, double along_m, double blend_m) {
    const double share = smoothstep_d(-blend_m, blend_m, along_m);
    return col->now.strength[0] + share * (col->now.strength[1] - col->now.strength[0]);
}

static void swell(const Col *col, const SolveData *data, float *uplift_mm_yr) {
    const Frame *frame = data->frame;
    const double radius = SWELL_WIDTHS * col->half_width_m / frame->cell_m;
    const int64_t span = (int64_t)radius + 1;
    const LocaleBox near = locale_box(
        &col->locale, col->at,
        frame_wraps(frame) && !frame->sphere ? min_i64(span, (frame->width - 1) / 2) : span);
    for (int64_t y = near.rows.first; y < near.rows.end; y++)
        for (int64_t x = near.columns.first; x < near.columns.end; x++) {
            const Vec3 at = locale_point(&col->locale, (Vec3){(double)x, (double)y, 0});
            const double east = at.x - col->at.x, south = at.y - col->at.y;
            const double along_m = (east * col->across.x + south * col->across.y) * frame->cell_m;
            const double strength = fmax(strength_at(col, along_m, col->half_width_m), 0);
            const int64_t cell = frame_cell(frame, x, y);
            const double crest = (FIRST_SHOULDERS + col->now.shoulders) *
                                 bell(along_m / (SHOULDER_WIDTHS * col->half_width_m));
            if (cell >= 0 && data->land[cell])
                uplift_mm_yr[cell] *= (float)portable_exp((SWELL_SHARE * strength + crest) *
                                                          bell(length_of(east, south) / radius));
        }
}

void col_apply(const Col *col, const SolveData *data, float *uplift_mm_yr) {
    swell(col, data, uplift_mm_yr);
    const BeltCell *belt = col->belt.items;
    for (const BeltCell *at = belt; at < belt + col->belt.count; at++) {
        if (!data->land[at->cell])
            continue;
        const double share =
            FIRST_SHARE * portable_exp(strength_at(col, at->along_m, col->half_width_m / 2));
        const double sill = 1 + SILL * bell(at->along_m / col->half_width_m);
        const double rate = uplift_mm_yr[at->cell];
        const double slow = fmin(rate, share * col->steepness * erodibility_at(data, at->cell));
        uplift_mm_yr[at->cell] = (float)(rate + (sill * slow - rate) * bell(at->away));
    }
}

/* Water that rises from the first foot spills over the col, and runs down to the other. */
static int64_t spill(const SolveData *data, int64_t from, int64_t to, uint8_t *open, List *queue) {
    int64_t top = from;
    queue_push(queue, data->height_m[from], from);
    for (int64_t cell = from; cell != to && queue->count;) {
        float height_m;
        cell = queue_pop(queue, &height_m);
        top = height_m > data->height_m[top] ? cell : top;
        for (int k = 0; k < NEIGHBOURS; k++) {
            const int64_t next = frame_neighbour(data->frame, cell, k);
            if (next >= 0 && open[next]) {
                open[next] = 0;
                queue_push(queue, data->height_m[next], next);
            }
        }
    }
    return top;
}

/* The lowest cell across one end of the belt. */
static int64_t foot_of(const Col *col, const SolveData *data, const Vec3 *end) {
    const BeltCell *belt = col->belt.items;
    int64_t lowest = locale_cell(&col->locale, *end);
    for (const BeltCell *at = belt; at < belt + col->belt.count; at++)
        if (at->along_m == (float)end->z && data->height_m[at->cell] < data->height_m[lowest])
            lowest = at->cell;
    return lowest;
}

Status col_measure(Col *col, const SolveData *data, uint8_t *marks) {
    const BeltCell *belt = col->belt.items;
    for (const BeltCell *at = belt; at < belt + col->belt.count; at++)
        marks[at->cell] = 1;
    List queue = {0};
    const int64_t top = spill(data, foot_of(col, data, line_at(&col->way, 0)),
                              foot_of(col, data, line_last(&col->way)), marks, &queue);
    for (const BeltCell *at = belt; at < belt + col->belt.count; at++) {
        marks[at->cell] = 0;
        col->now.along_m = at->cell == top ? at->along_m : col->now.along_m;
    }
    const Vec3 place = locale_centre(&col->locale, top, col->at);
    col->outcome->reached_m = data->height_m[top];
    col->outcome->offset_m = point_distance(place, col->at) * data->frame->cell_m;
    return list_end(&queue);
}

double col_error(const Col *col, double cell_m) {
    const Outcome *o = col->outcome;
    const double slack_m = fmax(CLOSE_WIDTHS * col->half_width_m, CLOSE_CELLS * cell_m);
    const double astray = o->offset_m / slack_m; /* which matters less and less beside the height */
    return fmax(fabs(o->reached_m / o->wanted_m - 1) / CLOSE_SHARE, fmin(astray, sqrt(astray)));
}

/* Each side is judged by the height that it would have at the mark: the valley that stops short of
 * it is the higher. A side's gain shrinks when it overshoots, and grows while it does not. */
void col_adjust(Col *col) {
    ColTry *now = &col->now;
    const double wanted_m = col->outcome->wanted_m;
    const double shortfall_m =
        wanted_m * clamp_d(FALL_PER_WIDTH * now->along_m / col->half_width_m, -0.5, 0.5);
    if (col->outcome->offset_m > ASTRAY_WIDTHS * col->half_width_m)
        now->shoulders = fmin(now->shoulders + SHOULDER_STEP, MOST_SHOULDERS);
    for (int side = 0; side < 2; side++) {
        const double height_m = col->outcome->reached_m + (side ? shortfall_m : -shortfall_m);
        const double miss = portable_log(wanted_m / fmax(height_m, wanted_m / 4));
        const double gain = now->gain[side] * (miss * now->miss[side] < 0 ? 0.6 : 1.3);
        now->gain[side] = gain > 0 ? clamp_d(gain, 0.3, 3) : 1;
        now->miss[side] = miss;
        const double step = clamp_d(now->gain[side] * miss / POWER, -MOST_STEP, MOST_STEP);
        now->strength[side] = clamp_d(now->strength[side] + step, LEAST_STRENGTH, MOST_STRENGTH);
    }
}
