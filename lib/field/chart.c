#include "field/chart.h"

#include "base/parallel.h"

#define LN_2 0.69314718055994531
#define LEAST_GAP 1e-12 /* from a direction that has no point */

enum { WORK_PER_CELL = 4 }; /* in the cells that size a team of threads */

Chart chart_about(const Frame *globe, Vec3 up, Frame flat) {
    const Vec3 east = sphere_direction(angle_deg(up.y, up.x) + 90, 0);
    return (Chart){.frame = flat,
                   .up = up,
                   .east = east,
                   .north = vec_cross(up, east),
                   .centre = {(double)(flat.width - 1) / 2, (double)(flat.height - 1) / 2},
                   .radius_cells = sphere_radius_m(globe) / flat.cell_m,
                   .centre_scale = 1};
}

/* atanh(t) / t of `square` = t t, or atan(t) / t of its negative, to 1e-11 while t < 0.2. */
SIMD_INLINE double odd_ratio(double square) {
    double sum = 1.0 / 13;
    UNROLLED
    for (int power = 11; power > 0; power -= 2)
        sum = 1.0 / power + square * sum;
    return sum;
}

/* atan2 with no branch, for vector loops. */
SIMD_INLINE double angle_of(double y, double x) {
    const double across = fabs(y), along = fabs(x);
    const double small = across < along ? across : along, large = across < along ? along : across;
    /* The angle is taken from the nearer of 1/16 and 3/16 of a half turn. */
    const bool is_far = small > 0.41421356237309505 * large;
    const double tangent = is_far ? 0.66817863791929892 : 0.19891236737965801;
    const double t = (small - tangent * large) / (large + tangent * small + 1e-300);
    const double least = (is_far ? 3 * PI / 16 : PI / 16) + t * odd_ratio(-t * t);
    const double acute = across < along ? least : PI / 2 - least;
    return copysign(x < 0 ? PI - acute : acute, y);
}

/* Likewise the natural logarithm. */
SIMD_INLINE double logarithm_of(double value) {
    const int32_t exponent = (int32_t)(float_bits((float)value) - float_bits(SQRT_HALF_F)) >> 23;
    const double power = bits_float((uint32_t)(exponent + 127) << 23);
    const double t = (value - power) / (value + power);
    return LN_2 * exponent + 2 * t * odd_ratio(t * t);
}

/* From the centre, east and north, in radii of the globe. */
SIMD_INLINE Vec2 offset_of(const Chart *chart, double x, double y) {
    const double per_cell = 1 / chart->radius_cells;
    return (Vec2){(x - chart->centre.x) * per_cell, (chart->centre.y - y) * per_cell};
}

SIMD_INLINE double stereographic_scale(Vec2 at) {
    return 4 / (4 + at.x * at.x + at.y * at.y);
}

SIMD_INLINE Vec3 direction_from(const Chart *chart, double up, double east, double north) {
    return vec_along(vec_along(vec_scale(chart->up, up), chart->east, east), chart->north, north);
}

SIMD_INLINE Vec3 stereographic_direction(const Chart *chart, Vec2 at) {
    const double scale = stereographic_scale(at);
    return direction_from(chart, 2 * scale - 1, scale * at.x, scale * at.y);
}

SIMD_INLINE Vec2 stereographic_point(const Chart *chart, Vec3 direction) {
    const double gap = 1 + vec_dot(direction, chart->up);
    const double reach = 2 * chart->radius_cells / (gap > LEAST_GAP ? gap : LEAST_GAP);
    return (Vec2){chart->centre.x + reach * vec_dot(direction, chart->east),
                  chart->centre.y - reach * vec_dot(direction, chart->north)};
}

/* The cosine and the sine of the latitude of a row of Mercator's. */
static Vec2 mercator_parallel(const Chart *chart, double y) {
    const double rise = portable_exp(offset_of(chart, 0, y).y), sum = rise + 1 / rise;
    return (Vec2){2 / sum, (rise - 1 / rise) / sum};
}

static Vec2 mercator_meridian(const Chart *chart, double x) {
    const double longitude = offset_of(chart, x, 0).x;
    return (Vec2){portable_cos(longitude), portable_sin(longitude)};
}

SIMD_INLINE Vec3 mercator_direction(const Chart *chart, Vec2 meridian, Vec2 parallel) {
    return direction_from(chart, parallel.x * meridian.x, parallel.x * meridian.y, parallel.y);
}

SIMD_INLINE Vec2 mercator_point(const Chart *chart, Vec3 direction) {
    const double sine = vec_dot(direction, chart->north);
    const double east = angle_of(vec_dot(direction, chart->east), vec_dot(direction, chart->up));
    const double north = logarithm_of((1 + LEAST_GAP + sine) / (1 + LEAST_GAP - sine)) / 2;
    return (Vec2){chart->centre.x + chart->radius_cells * east,
                  chart->centre.y - chart->radius_cells * north};
}

double chart_scale(const Chart *chart, Vec2 point) {
    return chart->centre_scale * (chart->is_mercator
                                      ? mercator_parallel(chart, point.y).x
                                      : stereographic_scale(offset_of(chart, point.x, point.y)));
}

void chart_row_scales(const Chart *chart, int64_t x, int64_t y, int64_t count, float *scales) {
    const double first = chart_scale(chart, (Vec2){(double)x, (double)y});
    for (int32_t i = 0; i < count; i++) {
        const Vec2 at = offset_of(chart, (double)x + i, (double)y);
        scales[i] =
            (float)(chart->is_mercator ? first : chart->centre_scale * stereographic_scale(at));
    }
}

Vec3 chart_direction(const Chart *chart, Vec2 point) {
    return chart->is_mercator ? mercator_direction(chart, mercator_meridian(chart, point.x),
                                                   mercator_parallel(chart, point.y))
                              : stereographic_direction(chart, offset_of(chart, point.x, point.y));
}

Vec2 chart_point(const Chart *chart, Vec3 direction) {
    return chart->is_mercator ? mercator_point(chart, direction)
                              : stereographic_point(chart, direction);
}

SIMD_INLINE void place_on_globe(Vec3 direction, double rows, ChartBatch *batch, int32_t i) {
    const double east = angle_of(direction.y, direction.x) * (rows / PI) + rows;
    batch->x[i] = (east < 2 * rows ? east : 0) - 0.5;
    batch->y[i] = angle_of(length_of(direction.x, direction.y), direction.z) * (rows / PI) - 0.5;
}

SIMD_KERNEL(place_stereographic, (Chart chart, Vec2 first, double rows, ChartBatch *batch),
            (chart, first, rows, batch)) {
    const int32_t count = (int32_t)batch->count;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        place_on_globe(stereographic_direction(&chart, offset_of(&chart, first.x + i, first.y)),
                       rows, batch, i);
}

SIMD_KERNEL(place_mercator, (Chart chart, Vec2 first, double rows, ChartBatch *batch),
            (chart, first, rows, batch)) {
    const int32_t count = (int32_t)batch->count;
    const Vec2 parallel = mercator_parallel(&chart, first.y),
               step = mercator_meridian(&chart, chart.centre.x + 1);
    Vec2 meridian = mercator_meridian(&chart, first.x);
    for (int32_t i = 0; i < count; i++, meridian = vec2_turn(meridian, step)) {
        batch->x[i] = meridian.x;
        batch->y[i] = meridian.y;
    }
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        place_on_globe(mercator_direction(&chart, (Vec2){batch->x[i], batch->y[i]}, parallel), rows,
                       batch, i);
}

void chart_visit(const Chart *chart, const Frame *globe, ChartVisitor *visit, void *context) {
    const Frame *frame = &chart->frame;
    PARALLEL_FOR(y, 0, frame->height, WORK_PER_CELL * frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += CHART_BATCH) {
            ChartBatch batch;
            batch.cell = y * frame->width + x;
            batch.count = min_i64(CHART_BATCH, frame->width - x);
            (chart->is_mercator ? place_mercator : place_stereographic)(
                *chart, (Vec2){(double)x, (double)y}, (double)globe->world_height, &batch);
            visit(context, &batch);
        }
}

SIMD_INLINE void place_cells(const Chart *chart, bool is_mercator, const Vec2 *meridians,
                             Vec2 parallel, ChartBatch *batch) {
    const int64_t count = batch->count;
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const Vec3 way = {parallel.x * meridians[i].x, parallel.x * meridians[i].y, parallel.y};
        const Vec2 at = is_mercator ? mercator_point(chart, way) : stereographic_point(chart, way);
        batch->x[i] = at.x;
        batch->y[i] = at.y;
    }
}

SIMD_KERNEL(place_in_chart, (Chart chart, const Vec2 *meridians, Vec2 parallel, ChartBatch *batch),
            (chart, meridians, parallel, batch)) {
    if (chart.is_mercator)
        place_cells(&chart, true, meridians, parallel, batch);
    else
        place_cells(&chart, false, meridians, parallel, batch);
}

static Vec2 turn_of(double degrees) {
    return (Vec2){cos_deg(degrees), sin_deg(degrees)};
}

Status chart_visit_map(const Chart *chart, const Frame *map, const Landmass *cells,
                       ChartVisitor *visit, void *context) {
    Pool pool = {0};
    Vec2 *meridians = POOL_ARRAY(&pool, Vec2, cells->width + cells->height);
    TRY(pool_status(&pool));
    Vec2 *parallels = meridians + cells->width;
    for (int64_t x = 0; x < cells->width; x++) {
        const int64_t column = frame_wrap_column(map, map->column + cells->column + x);
        meridians[x] = turn_of(sphere_longitude_deg(map, (double)(column - map->column)));
    }
    for (int64_t y = 0; y < cells->height; y++)
        parallels[y] = turn_of(sphere_latitude_deg(map, (double)(cells->row + y)));
    PARALLEL_FOR(i, 0, cells->run_count, WORK_PER_CELL * cells->cells) {
        const Run *run = &cells->runs[i];
        for (int64_t x = 0; x < run->length; x += CHART_BATCH) {
            ChartBatch batch;
            batch.cell = run_start(map, run) + x;
            batch.count = min_i64(CHART_BATCH, run->length - x);
            place_in_chart(*chart, meridians + run_box_column(map, cells, run) + x,
                           parallels[run->row - cells->row], &batch);
            visit(context, &batch);
        }
    }
    pool_free(&pool);
    return OK;
}
