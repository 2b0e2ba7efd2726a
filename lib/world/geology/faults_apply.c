#include "world/geology/faults.h"

#include "base/numeric.h"
#include "base/parallel.h"

/* In proportion to the usual widths of the flanks, so that the rate has no kink on the trace. */
#define HANGING_WALL_SHARE 0.4F

/* A hanging wall takes at most this share of the ground's own rate, and the footwall makes up the
 * step. A plain then keeps its valleys, and only a stack, as in a graben's heart, makes it sink. */
#define MOST_TAKEN 0.77F

/* A stack of faults tends to 1 + KNEE times the largest of them. */
#define KNEE 0.6F

enum { BAND_ROWS = 16 };

typedef struct {
    const Frame *frame;
    const uint8_t *land;
    const float *before;
    float *sum, *largest;
} Field;

/* What a fault adds to the rate of ground that is `x` east and `y` south of its middle. */
SIMD_INLINE float rate_at(const Fault *fault, float x, float y, float before) {
    const float east = (float)fault->east, south = (float)fault->south, steps = (float)fault->steps;
    const float per_half = 1 / fault->half_length, per_footwall = 1 / fault->footwall,
                per_hanging_wall = 1 / fault->hanging_wall;
    const float along = clamp_f((x * east + y * south) * per_half, -1, 1);
    const float place = (along + 1) / 2 * steps;
    const int32_t step = (int32_t)min_f(place, steps - 1);
    const float right = y * east - x * south -
                        lerp_f(fault->offsets[step], fault->offsets[step + 1], place - (float)step);
    const float drop =
        min_f(HANGING_WALL_SHARE * fault->throw_mm_yr, MOST_TAKEN * max_f(before, 0));
    const float out = min_f(right * (right > 0 ? per_footwall : -per_hanging_wall), 1);
    const float flank =
        out * (1 - out) * (1 - out) * (1 - out) * (256.0F / 27); /* 1 at a quarter */
    const float bell = (1 - along * along) * (1 - along * along);
    return (right > 0 ? fault->throw_mm_yr - drop : -drop) * flank * bell;
}

/* `count` cells going east from one that is `dx`, `dy` from the fault's middle. */
SIMD_KERNEL(add_run,
            (Fault fault, float dx, float dy, int32_t count, const float *before, float *sum,
             float *largest),
            (fault, dx, dy, count, before, sum, largest)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const float rate = rate_at(&fault, dx + (float)i, dy, before[i]);
        sum[i] += rate;
        largest[i] = max_f(largest[i], fabsf(rate));
    }
}

static double reach_of(const Fault *fault) {
    return fault->half_length + fault->swing + max_f(fault->footwall, fault->hanging_wall);
}

/* How many columns each way from a fault's middle it may reach in a row of a sphere. */
static double columns_reached(const Frame *globe, const Fault *fault, const Chart *chart,
                              Vec3 row) {
    const double cells = length_of(fault->half_length, reach_of(fault) - fault->half_length);
    const double tangent = cells / (2 * chart->radius_cells); /* of half the angle */
    const double cosine =
        ((1 - tangent * tangent) / (1 + tangent * tangent) - row.z * chart->up.z) /
        fmax(row.x * length_of(chart->up.x, chart->up.y), 1e-12);
    return cosine >= 1 ? 0
                       : angle_deg(sqrt(fmax(1 - cosine * cosine, 0)), cosine) / 360 *
                             frame_turn_cells(globe);
}

/* The longitude turns from cell to cell by a rotation, from the first that the fault reaches. */
static void add_rows_of_sphere(const Field *field, const Fault *fault, int64_t top,
                               int64_t bottom) {
    const Frame *globe = field->frame;
    const Chart chart = fault_chart(globe, fault);
    const double cell_deg = 360 / frame_turn_cells(globe);
    const Vec2 turn = {cos_deg(cell_deg), sin_deg(cell_deg)};
    for (int64_t y = top; y < bottom; y++) {
        const Vec3 row = sphere_direction(0, sphere_latitude_deg(globe, (double)y));
        const double columns = columns_reached(globe, fault, &chart, row);
        const int64_t first = (int64_t)floor(fault->x - columns);
        const int64_t count =
            columns > 0 ? min_i64((int64_t)(2 * columns) + 2, globe->world_width) : 0;
        const double west_deg = ((double)first + 0.5) * cell_deg - 180;
        Vec2 out = {row.x * cos_deg(west_deg), row.x * sin_deg(west_deg)};
        for (int64_t x = first; x < first + count; x++, out = vec2_turn(out, turn)) {
            const int64_t column = wrap_i64(x - globe->column, globe->world_width),
                          at = y * globe->width + column;
            if (column >= globe->width || !field->land[at])
                continue;
            const Vec2 point = chart_point(&chart, (Vec3){out.x, out.y, row.z});
            const float rate = rate_at(fault, (float)point.x, (float)point.y, field->before[at]);
            field->sum[at] += rate;
            field->largest[at] = max_f(field->largest[at], fabsf(rate));
        }
    }
}

/* Narrows the range of x to where `slope` x + `start` is between `low` and `high`. */
static void narrow(double slope, double start, double low, double high, double range[2]) {
    slope = fabs(slope) < 1e-12 ? 1e-12 : slope;
    range[0] = fmax(range[0], ((slope > 0 ? low : high) - start) / slope);
    range[1] = fmin(range[1], ((slope > 0 ? high : low) - start) / slope);
}

static void add_row(const Field *field, const Fault *fault, int64_t y) {
    const Frame *frame = field->frame;
    const double dy = (double)(frame->row + y) + 0.5 - fault->y;
    double range[2] = {-INFINITY, INFINITY};
    narrow(fault->east, dy * fault->south, -fault->half_length, fault->half_length, range);
    narrow(-fault->south, dy * fault->east, -fault->hanging_wall - fault->swing,
           fault->footwall + fault->swing, range);
    if (range[0] >= range[1])
        return;
    const int64_t end = (int64_t)ceil(fault->x + range[1]);
    for (int64_t x = (int64_t)floor(fault->x + range[0]), count; x < end; x += count) {
        const int64_t column = wrap_i64(x - frame->column, frame->world_width);
        const bool is_shown = column < frame->width && (frame->wrap || column == x - frame->column);
        count =
            min_i64(end - x, (column < frame->width ? frame->width : frame->world_width) - column);
        const int64_t at = y * frame->width + column;
        if (is_shown && memchr(field->land + at, 1, (size_t)count))
            add_run(*fault, (float)((double)x + 0.5 - fault->x), (float)dy, (int32_t)count,
                    field->before + at, field->sum + at, field->largest + at);
    }
}

/* Turns the sums into the faulting, and the largest contributions into the new rates. */
SIMD_KERNEL(settle,
            (const uint8_t *land, const float *before, int64_t count, float *sum, float *largest,
             int64_t *sunk),
            (land, before, count, sum, largest, sunk)) {
    int32_t sinking = 0;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float excess = (fabsf(sum[i]) / max_f(largest[i], 1e-30F) - 1) / KNEE;
        const float bent = largest[i] * (1 + KNEE * excess / sqrtf(1 + excess * excess));
        const float stacked = excess > 0 ? copysignf(bent, sum[i]) : sum[i], old = before[i];
        const float added = land[i] ? stacked : 0, rate = added != 0 ? old + added : old;
        sum[i] = added;
        largest[i] = rate;
        sinking += (rate < 0) & (old >= 0);
    }
    *sunk += sinking;
}

int64_t faults_apply(const Faults *faults, const Frame *frame, const uint8_t *land,
                     const float *before, float *faulting, float *after) {
    const Field field = {frame, land, before, faulting, after};
    int64_t sunk = 0;
    PARALLEL_FOR_WITH(band, 0, ceil_div(frame->height, BAND_ROWS), frame_cells(frame),
                      reduction(+ : sunk)) {
        const int64_t top = band * BAND_ROWS, bottom = min_i64(top + BAND_ROWS, frame->height);
        for (const Fault *fault = faults->items; fault < faults->items + faults->count; fault++) {
            if (fabs((double)(frame->row + top) - fault->y) >= reach_of(fault) + BAND_ROWS)
                continue;
            if (frame->sphere)
                add_rows_of_sphere(&field, fault, top, bottom);
            else
                for (int64_t y = top; y < bottom; y++)
                    add_row(&field, fault, y);
        }
        const int64_t at = top * frame->width;
        settle(land + at, before + at, (bottom - top) * frame->width, faulting + at, after + at,
               &sunk);
    }
    return sunk;
}
