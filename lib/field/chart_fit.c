/* Choosing a chart. Its centre, turn and scale are taken from coarse steps, so that a small repaint
 * seldom changes them. */
#include "field/chart.h"

enum { BINS_ACROSS = 32, START_STEP_DEG = 24, FINEST_STEP_DEG = 3 };

#define COMPACT_COSINE 0.97  /* cells within 14 degrees of their middle need no search */
#define MERCATOR_SAVING 0.97 /* it has to need this share of the cells, or less */
#define COARSEST_SCALE 1.15  /* cells any larger than the map's would show as a blur */
#define SCALE_STEPS 64       /* to a factor of 1 */
#define WRAPS_FROM 0.9       /* of a turn */
#define POLE_CAP_CELLS 0.7   /* the radius of what Mercator's leaves out round each of its poles */

/* Where a chart's rows run along the map's, resampling is sharp and soft in broad bands. */
static const double TURNS_DEG[] = {20, 36, 54, 70};

/* The cells in one part of the box. Sums of integers are the same in any order. */
typedef struct {
    int64_t count, columns, rows;
    Vec3 direction;
    double area;
} Bin;

typedef struct {
    Bin *bins;
    int64_t count;
    double area;
    double least_scale; /* the bins are too far apart to tell a lower one */
} Sample;

static Status sample_cells(const Frame *map, const Landmass *cells, Pool *pool, Sample *sample) {
    const int64_t wide = ceil_div(cells->width, BINS_ACROSS), across = ceil_div(cells->width, wide),
                  high = ceil_div(cells->height, BINS_ACROSS),
                  count = across * ceil_div(cells->height, high);
    *sample = (Sample){.bins = POOL_ARRAY(pool, Bin, count),
                       .least_scale = (double)high / (double)map->world_height};
    TRY(pool_status(pool));
    for (const Run *run = cells->runs; run < cells->runs + cells->run_count; run++)
        for (int64_t x = run_box_column(map, cells, run), end = x + run->length; x < end;) {
            const int64_t length = min_i64(end, (x / wide + 1) * wide) - x;
            Bin *bin = &sample->bins[(run->row - cells->row) / high * across + x / wide];
            bin->count += length;
            bin->columns += length * x + length * (length - 1) / 2;
            bin->rows += length * (map->row + run->row);
            x += length;
        }
    Frame globe = *map;
    globe.column = frame_wrap_column(map, map->column + cells->column);
    globe.row = 0;
    for (int64_t i = 0; i < count; i++) {
        Bin bin = sample->bins[i];
        if (!bin.count)
            continue;
        const double members = (double)bin.count;
        bin.direction = sphere_direction_at(
            &globe, (Vec3){(double)bin.columns / members, (double)bin.rows / members, 0});
        bin.area = members * length_of(bin.direction.x, bin.direction.y);
        sample->area += bin.area;
        sample->bins[sample->count++] = bin;
    }
    return OK;
}

/* A projection, by the direction of its centre or of Mercator's axis. */
typedef struct {
    bool is_mercator;
    double longitude_deg, latitude_deg;
    double most_scale; /* over that at the centre */
    double cost;       /* the cells that it needs for none to be too large, over the fewest */
} Aspect;

static Aspect weigh(const Sample *sample, Aspect aspect) {
    const Vec3 axis = sphere_direction(aspect.longitude_deg, aspect.latitude_deg);
    double cells = 0, most = 0;
    for (const Bin *bin = sample->bins; bin < sample->bins + sample->count; bin++) {
        const double cosine = vec_dot(axis, bin->direction);
        const double square = aspect.is_mercator
                                  ? 1 - cosine * cosine + sample->least_scale * sample->least_scale
                                  : (1 + cosine) * (1 + cosine) / 4 + 1e-12;
        cells += bin->area / square;
        most = square > most ? square : most;
    }
    aspect.most_scale = sqrt(most);
    aspect.cost = cells * most / sample->area;
    return aspect;
}

static bool improve(const Sample *sample, Aspect *best, double longitude_deg, double latitude_deg) {
    const Aspect other =
        weigh(sample, (Aspect){best->is_mercator, longitude_deg, latitude_deg, 0, 0});
    const bool is_better = other.cost < best->cost;
    *best = is_better ? other : *best;
    return is_better;
}

static Aspect search(const Sample *sample, bool is_mercator) {
    Aspect best = {.is_mercator = is_mercator, .cost = INFINITY};
    for (int latitude = 90; latitude > (is_mercator ? -START_STEP_DEG : -100);
         latitude -= START_STEP_DEG)
        for (int longitude = 0; longitude < 360; longitude += START_STEP_DEG)
            improve(sample, &best, longitude, latitude);
    for (int step = START_STEP_DEG / 2; step >= FINEST_STEP_DEG;) {
        const Aspect from = best;
        bool has_moved = false;
        for (int k = 0; k < NEIGHBOURS; k++)
            has_moved |= improve(sample, &best, from.longitude_deg + step * neighbour_east(k),
                                 from.latitude_deg + step * neighbour_south(k));
        step = has_moved ? step : step / 2;
    }
    return best;
}

static double in_steps(double degrees) {
    return FINEST_STEP_DEG * floor(degrees / FINEST_STEP_DEG + 0.5);
}

static Aspect choose_aspect(const Sample *sample) {
    Vec3 sum = {0};
    for (const Bin *bin = sample->bins; bin < sample->bins + sample->count; bin++)
        sum = vec_along(sum, bin->direction, bin->area);
    const Vec3 middle = vec_unit(sum);
    bool is_compact = true;
    for (const Bin *bin = sample->bins; bin < sample->bins + sample->count; bin++)
        is_compact &= vec_dot(middle, bin->direction) > COMPACT_COSINE;
    if (is_compact)
        return weigh(sample, (Aspect){false, in_steps(angle_deg(sum.y, sum.x)),
                                      in_steps(angle_deg(sum.z, length_of(sum.x, sum.y))), 0, 0});
    const Aspect round = search(sample, false), long_one = search(sample, true);
    return long_one.cost < MERCATOR_SAVING * round.cost ? long_one : round;
}

typedef struct {
    Vec2 low, high;
} Bounds;

static const Bounds NO_BOUNDS = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void include(Bounds *bounds, Vec2 point) {
    bounds->low.x = point.x < bounds->low.x ? point.x : bounds->low.x;
    bounds->low.y = point.y < bounds->low.y ? point.y : bounds->low.y;
    bounds->high.x = point.x > bounds->high.x ? point.x : bounds->high.x;
    bounds->high.y = point.y > bounds->high.y ? point.y : bounds->high.y;
}

static void include_batch(void *all, const ChartBatch *batch) {
    Bounds bounds = NO_BOUNDS;
    for (int64_t i = 0; i < batch->count; i++)
        include(&bounds, (Vec2){batch->x[i], batch->y[i]});
#pragma omp critical(chart_bounds)
    {
        include(all, bounds.low);
        include(all, bounds.high);
    }
}

/* Turns a chart about its centre, or moves the centre of Mercator's along its equator. */
static Chart turned(Chart chart, double degrees) {
    const Vec3 east = chart.east;
    Vec3 *other = chart.is_mercator ? &chart.up : &chart.north;
    chart.east = vec_along(vec_scale(east, cos_deg(degrees)), *other, sin_deg(degrees));
    *other = vec_along(vec_scale(*other, cos_deg(degrees)), east, -sin_deg(degrees));
    return chart;
}

static Chart turn_to_fit(const Sample *sample, Chart chart) {
    Chart best = chart;
    double least = INFINITY;
    for (int i = 0; i < (chart.is_mercator ? 360 / START_STEP_DEG : COUNT_OF(TURNS_DEG)); i++) {
        const Chart other = turned(chart, chart.is_mercator ? i * START_STEP_DEG : TURNS_DEG[i]);
        Bounds bounds = NO_BOUNDS;
        for (const Bin *bin = sample->bins; bin < sample->bins + sample->count; bin++)
            include(&bounds, chart_point(&other, bin->direction));
        const double cells = (bounds.high.x - bounds.low.x) * (bounds.high.y - bounds.low.y);
        if (cells < 0.9 * least) { /* a later one has to be clearly better */
            least = cells;
            best = other;
        }
    }
    return best;
}

static Chart chart_of(const Frame *map, Aspect aspect) {
    const Vec3 axis = sphere_direction(aspect.longitude_deg, aspect.latitude_deg),
               east = sphere_direction(aspect.longitude_deg + 90, 0);
    const double scale = fmin(sqrt(aspect.cost), COARSEST_SCALE) / aspect.most_scale;
    const double turn =
        ceil((double)map->world_width * SCALE_STEPS / floor(scale * SCALE_STEPS + 0.5));
    return (Chart){.frame = {.cell_m = map->cell_m},
                   .up = aspect.is_mercator ? vec_cross(east, axis) : axis,
                   .east = east,
                   .north = aspect.is_mercator ? axis : vec_cross(axis, east),
                   .radius_cells = turn / (2 * PI),
                   .centre_scale = (double)map->world_width / turn,
                   .is_mercator = aspect.is_mercator};
}

/* The row that a cell of the map reaches, whose centre is at `y`, on the side of the sign. */
static double mercator_reach(const Chart *chart, double y, double sign, double margin) {
    const double last = chart->radius_cells * portable_log(2 * chart->radius_cells *
                                                           chart->centre_scale / POLE_CAP_CELLS);
    const double scale = chart_scale(chart, (Vec2){0, y});
    return sign * fmin(sign * y + 2 / scale + margin, last);
}

static Status frame_chart(Chart *chart, Bounds bounds, int64_t margin) {
    const double turn = floor(2 * PI * chart->radius_cells + 0.5);
    const Vec2 corner = {fmax(-bounds.low.x, bounds.high.x), fmax(-bounds.low.y, bounds.high.y)};
    const double rim = (double)margin + 1 / chart_scale(chart, corner);
    const bool wraps =
        chart->is_mercator && bounds.high.x - bounds.low.x + 2 * rim > WRAPS_FROM * turn;
    const double top = floor(chart->is_mercator
                                 ? mercator_reach(chart, bounds.low.y, -1, (double)margin)
                                 : bounds.low.y - rim),
                 bottom = ceil(chart->is_mercator
                                   ? mercator_reach(chart, bounds.high.y, 1, (double)margin)
                                   : bounds.high.y + rim);
    const double left = wraps ? -(turn - 1) / 2 : floor(bounds.low.x - rim),
                 width = wraps ? turn : ceil(bounds.high.x + rim) - left + 1;
    if (width * (bottom - top + 1) > (double)FRAME_MAX_CELLS)
        return FAIL("a chart of this land would have %.0f x %.0f cells; use larger ones", width,
                    bottom - top + 1);
    chart->frame =
        frame_of_world((int64_t)width, (int64_t)(bottom - top) + 1, chart->frame.cell_m, wraps);
    chart->centre = (Vec2){-left, -top};
    return OK;
}

Status chart_fit(const Frame *map, const Landmass *cells, int64_t margin, Chart *chart) {
    Pool pool = {0};
    Sample sample;
    TRY(sample_cells(map, cells, &pool, &sample));
    *chart = turn_to_fit(&sample, chart_of(map, choose_aspect(&sample)));
    pool_free(&pool);
    Bounds bounds = NO_BOUNDS;
    TRY(chart_visit_map(chart, map, cells, include_batch, &bounds));
    return frame_chart(chart, bounds, margin);
}
