/* Of a row's marked cells, the nearest in longitude is the nearest to every cell of a column. Seen
 * in the plane of that column's meridian these are points, one for each row, and the nearest to a
 * cell is the one that lies furthest in its direction: a corner of their convex hull. */
#include "field/great_circle.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "grid/sphere.h"

enum { STRIP = 16 }; /* columns that are copied out together: a cache line of each row */

#define NO_MARK (-1.0F)

typedef struct {
    double out, up; /* from the globe's axis, and along it */
    double across;  /* the haversine of the longitude, times the cosine of the mark's latitude */
    int64_t y;
} Mark;

typedef struct {
    const Frame *frame;
    float reach;
    double *haversines;      /* of so many cells of a great circle */
    double *sines, *cosines; /* of each row's latitude */
} Survey;

/* Leaves the columns to the row's nearest mark, or NO_MARK where that is out of reach. */
static void measure_row(const Survey *survey, const uint8_t *mask, int64_t y, float *columns) {
    const int64_t width = survey->frame->width, turn = max_i64(survey->frame->world_width, width);
    const uint8_t *first = NULL;
    int64_t last = width - 1;
    while (last >= 0 && !mask[last])
        last--;
    for (first = mask; last >= 0 && !*first;)
        first++;
    /* A mark is no nearer than the meridian's plane is, and past a quarter turn than the pole. */
    const double radius = (double)turn / (2 * PI), reach = survey->reach / radius;
    const double sine = reach / fmax(survey->cosines[y], 1e-12);
    const int64_t most = sine < 1 ? (int64_t)(sine * PI / 2 * radius) + 1 : turn;
    if (last < 0) {
        for (int64_t x = 0; x < width; x++)
            columns[x] = NO_MARK;
        return;
    }
    for (int64_t x = 0, west = last - turn; x < width; x++) {
        west = mask[x] ? x : west;
        columns[x] = (float)(x - west);
    }
    for (int64_t x = width - 1, east = first - mask + turn; x >= 0; x--) {
        east = mask[x] ? x : east;
        const float least = min_f(columns[x], (float)(east - x));
        columns[x] = least > (float)most ? NO_MARK : least;
    }
}

/* Returns how many marks make up the side of the hull that faces the column. */
static int64_t find_hull(const Survey *survey, const float *column, Mark *hull) {
    int64_t count = 0;
    for (int64_t y = 0; y < survey->frame->height; y++) {
        if (column[y] < 0)
            continue;
        const double across = survey->cosines[y] * survey->haversines[(int64_t)column[y]];
        const Mark next = {survey->cosines[y] - 2 * across, survey->sines[y], across, y};
        for (; count > 1; count--) {
            const Mark *a = &hull[count - 2], *b = &hull[count - 1];
            if ((b->out - a->out) * (a->up - next.up) > (next.out - a->out) * (a->up - b->up))
                break;
        }
        hull[count++] = next;
    }
    return count;
}

static inline double haversine_to(const Survey *survey, const Mark *mark, int64_t y) {
    return survey->haversines[llabs(y - mark->y)] + survey->cosines[y] * mark->across;
}

/* From the columns to each row's nearest mark, to the haversine of the way to the nearest of all.
 */
static void measure_column(const Survey *survey, float *column, Mark *hull) {
    const int64_t count = find_hull(survey, column, hull);
    for (int64_t y = 0, at = 0; y < survey->frame->height; y++) {
        double least = count ? haversine_to(survey, &hull[at], y) : 1;
        for (; at + 1 < count && haversine_to(survey, &hull[at + 1], y) <= least; at++)
            least = haversine_to(survey, &hull[at + 1], y);
        column[y] = count ? (float)least : NO_MARK;
    }
}

/* The arcsine is its power series, folded at 30 degrees. Whole cells, as along
 * a meridian, come out whole. */
SIMD_KERNEL(arcs_of_haversines, (float *values, int64_t count, float radius, float reach),
            (values, count, radius, reach)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float sine = sqrtf(clamp_f(values[i], 0, 1));
        const float square = sine > 0.5F ? (1 - sine) / 2 : sine * sine;
        float series = 1;
        UNROLLED
        for (int odd = 15; odd > 0; odd -= 2)
            series = 1 + series * square * ((float)(odd * odd) / (float)((odd + 1) * (odd + 2)));
        const float angle = series * sqrtf(square);
        const float cells = 2 * radius * (sine > 0.5F ? (float)(PI / 2) - 2 * angle : angle);
        const float whole = (float)(int32_t)(cells + 0.5F);
        const float arc = fabsf(cells - whole) < 1e-6F * whole ? whole : cells;
        values[i] = values[i] < 0 ? reach : min_f(arc, reach);
    }
}

static void measure_strip(const Survey *survey, float *distance, int64_t count, float *columns,
                          Mark *hull) {
    const int64_t width = survey->frame->width, height = survey->frame->height;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < count; x++)
            columns[x * height + y] = distance[y * width + x];
    for (int64_t x = 0; x < count; x++)
        measure_column(survey, columns + x * height, hull);
    arcs_of_haversines(columns, count * height, (float)((double)survey->frame->world_height / PI),
                       survey->reach);
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < count; x++)
            distance[y * width + x] = columns[x * height + y];
}

Status great_circle_to_mask(const Frame *globe, const uint8_t *mask, float reach, float *distance) {
    const int64_t width = globe->width, height = globe->height, cells = frame_cells(globe);
    const int64_t longest = max_i64(width, height), threads = parallel_threads(cells);
    Pool pool = {0};
    const Survey survey = {globe, reach, POOL_ARRAY(&pool, double, longest),
                           POOL_ARRAY(&pool, double, height), POOL_ARRAY(&pool, double, height)};
    float *columns = POOL_ARRAY(&pool, float, (STRIP * height * threads));
    Mark *hulls = POOL_ARRAY(&pool, Mark, (height * threads));
    TRY(pool_status(&pool));
    for (int64_t i = 0; i < longest; i++) {
        const double half = sin_deg((double)i * 90 / (double)globe->world_height);
        survey.haversines[i] = half * half;
    }
    PARALLEL_FOR(y, 0, height, cells) {
        survey.sines[y] = sin_deg(sphere_latitude_deg(globe, (double)y));
        survey.cosines[y] = frame_row_breadth(globe, (double)y);
        measure_row(&survey, mask + y * width, y, distance + y * width);
    }
    PARALLEL_FOR(strip, 0, ceil_div(width, STRIP), cells) {
        const int64_t x = strip * STRIP, own = height * omp_get_thread_num();
        measure_strip(&survey, distance + x, min_i64(STRIP, width - x), columns + STRIP * own,
                      hulls + own);
    }
    pool_free(&pool);
    return OK;
}
