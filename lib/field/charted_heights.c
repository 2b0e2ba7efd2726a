/* Heights from a chart back to the map. */
#include "field/charted.h"

#include "base/parallel.h"

/* Between the sea and the land beside it, ground keeps this share of that land's height. */
#define SHORE_SHARE 0.25F
#define SUMMIT_SHARE 0.25F   /* of the relief of four cells: how far a top between them may rise */
#define LEAST_HEIGHT_M 0.01F /* of land that has none in the chart beside it */

/* Old detail is gone once the ground has moved so many times as far. */
#define DETAIL_LIFE 4.0F

/* A cell with more lower neighbours than this is on a hillside. Cutting those would roughen them.
 */
enum { STREAM_WAYS = 2 };

typedef struct {
    const Charted *charted;
    const float *chart_m;
    float *map_m;
} Return;

/* Holds a height near the four round it, or the cubic would give a cliff a lip and a moat. */
static float without_overshoot(const Return *back, double x, double y, float height_m) {
    const Frame *frame = &back->charted->chart.frame;
    const int64_t left = nearest_i64(x - 0.5), top = nearest_i64(y - 0.5);
    float lowest = INFINITY, highest = -INFINITY;
    bool has_sea = false;
    for (int i = 0; i < 4; i++) {
        const int64_t cell = frame_nearest_cell(frame, left + (i & 1), top + (i >> 1));
        highest = max_f(highest, back->chart_m[cell]);
        has_sea |= !back->charted->land[cell];
        lowest = back->charted->land[cell] ? min_f(lowest, back->chart_m[cell]) : lowest;
    }
    if (lowest == INFINITY)
        return max_f(height_m, LEAST_HEIGHT_M);
    return clamp_f(height_m, has_sea && lowest > 0 ? SHORE_SHARE * lowest : lowest,
                   highest + SUMMIT_SHARE * (highest - lowest));
}

static void interpolate(void *context, const ChartBatch *batch) {
    const Return *back = context;
    const ChartLayer layer = CHART_LAYER(back->chart_m, back->map_m, CHART_CUBIC);
    for (int64_t i = 0; i < batch->count; i++) {
        const int64_t cell = batch->cell + i;
        chart_carry(&back->charted->chart.frame, (Vec2){batch->x[i], batch->y[i]},
                    (ChartLayers){&layer, 1, NULL}, cell);
        back->map_m[cell] = without_overshoot(back, batch->x[i], batch->y[i], back->map_m[cell]);
    }
}

/* The neighbour that a stream falls to most steeply, or -1 if the cell has none. */
static int64_t stream_receiver(const Return *back, int64_t x, int64_t y) {
    const Frame *frame = &back->charted->chart.frame;
    const int64_t cell = y * frame->width + x;
    const bool is_inner = x && y && x + 1 < frame->width && y + 1 < frame->height;
    int64_t receiver = -1;
    int ways = 0;
    float steepest = 0;
    UNROLLED
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t next =
            is_inner ? cell + neighbour_south(k) * frame->width + neighbour_east(k)
                     : frame_nearest_cell(frame, x + neighbour_east(k), y + neighbour_south(k));
        const float slope = (back->chart_m[cell] - back->chart_m[next]) * (k & 1 ? SQRT_HALF_F : 1);
        ways += slope > 0;
        receiver = slope > steepest ? next : receiver;
        steepest = max_f(steepest, slope);
    }
    return ways <= STREAM_WAYS ? receiver : -1;
}

/* The least of several is the same in any order, so threads may meet at a cell. */
static void lower_to(float *height_m, float most_m) {
    float seen_m;
    __atomic_load(height_m, &seen_m, __ATOMIC_RELAXED);
    while (most_m < seen_m && !__atomic_compare_exchange(height_m, &seen_m, &most_m, true,
                                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

/* Lowers a chain of the map's cells to a straight fall from one cell of the chart to the next. */
static void cut_link(const Return *back, int64_t cell, int64_t next, const float *breadths) {
    const Charted *charted = back->charted;
    const Frame *box = &charted->box;
    const Vec2 from = {charted->places[cell].x, charted->places[cell].y};
    const Vec2 to = {seam_nearest(charted->places[next].x, from.x, (double)box->world_width),
                     charted->places[next].y};
    const int64_t x = nearest_i64(from.x), y = nearest_i64(from.y), east = nearest_i64(to.x) - x,
                  south = nearest_i64(to.y) - y,
                  steps = max_i64(max_i64(east, -east), max_i64(south, -south));
    const float top_m = back->chart_m[cell],
                foot_m = charted->land[next] ? back->chart_m[next]
                                             : lerp_f(back->chart_m[next], top_m, SHORE_SHARE);
    const double breadth = breadths[clamp_i64(y - box->row, 0, box->height - 1)],
                 per_step = 1 / (double)max_i64(steps, 1);
    for (int64_t step = 0; step <= steps; step++) {
        const int64_t column = x + nearest_i64((double)(east * step) * per_step),
                      row = clamp_i64(y + nearest_i64((double)(south * step) * per_step), 0,
                                      box->world_height - 1);
        if (!charted->own[chart_map_cell(box, column, row)])
            continue;
        const double along =
            vec2_project((Vec2){breadth * (double)column, (double)row},
                         (Vec2){breadth * from.x, from.y}, (Vec2){breadth * to.x, to.y});
        lower_to(&back->map_m[chart_map_cell(charted->map, column, row)],
                 lerp_f(top_m, foot_m, (float)along));
    }
}

static void cut_streams(const Return *back, const float *breadths) {
    const Frame *frame = &back->charted->chart.frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, cell = y * frame->width; x < frame->width; x++, cell++) {
            const int64_t next = back->charted->land[cell] ? stream_receiver(back, x, y) : -1;
            if (next >= 0)
                cut_link(back, cell, next, breadths);
        }
}

Status charted_give_heights(const Charted *charted, const float *chart_m, float *map_m) {
    Pool pool = {0};
    Return back = {charted, chart_m, map_m};
    const float *breadths = frame_row_breadths(&charted->box, &pool);
    Status status = pool_status(&pool);
    if (!status.failed)
        status = chart_visit_map(&charted->chart, charted->map, charted->mass, interpolate, &back);
    if (!status.failed)
        cut_streams(&back, breadths);
    pool_free(&pool);
    return status;
}

Status charted_give_ground(const Charted *charted, ChartedGround ground) {
    const Landmass *mass = charted->mass;
    float *blurred_m = ground.scratch;
    TRY(charted_give_heights(charted, ground.chart_before_m, blurred_m));
    TRY(charted_give_heights(charted, ground.chart_after_m, ground.after_m));
    PARALLEL_FOR(r, 0, mass->run_count, mass->cells)
        for (int64_t i = run_start(charted->map, &mass->runs[r]), end = i + mass->runs[r].length;
             i < end; i++) {
            const float lost_m = ground.before_m[i] - blurred_m[i],
                        worn_m = fabsf(ground.after_m[i] - blurred_m[i]) / DETAIL_LIFE;
            ground.after_m[i] += lost_m - clamp_f(lost_m, -worn_m, worn_m);
        }
    return OK;
}
