#include "tile/chart/ground.h"

#include "base/parallel.h"
#include "field/chart_layers.h"
#include "field/regrid.h"
#include "grid/bilinear.h"

enum { LAKE_COVER = 255, MOST_COLUMNS_EACH_SIDE = 64 };
typedef enum { ON_SEA, ON_LAND, ON_LAKE, SIDES } Side;

/* Where a cell of the chart takes its values from. */
typedef struct {
    int64_t column, row; /* of the north-west of the four cells round it */
    float east, south;   /* how far it lies from that one */
    int64_t corners[4];
    float weights[4]; /* 0 for those on another side of a shore */
    bool is_inshore;  /* none is */
    int64_t nearest;  /* of those that count */
    int64_t wettest;  /* of the cells under it: near a pole there are many */
} Source;

typedef struct {
    const Frame *frame;
    const Layer *land, *lake, *cover, *area;
} Globe;

static float value_at(const Layer *layer, int64_t cell, float otherwise) {
    if (layer)
        layer_read(layer, cell, 1, &otherwise);
    return otherwise;
}

static Side side_of(const Globe *globe, int64_t cell) {
    if (value_at(globe->land, cell, 1) == 0)
        return ON_SEA;
    return value_at(globe->lake, cell, 0) > 0 || value_at(globe->cover, cell, 0) == LAKE_COVER
               ? ON_LAKE
               : ON_LAND;
}

static int64_t find_wettest(const Globe *globe, int64_t nearest, double x) {
    const Frame *frame = globe->frame;
    const int64_t row = nearest / frame->width;
    const double reach = fmin(0.5 / frame_row_breadth(frame, (double)row), MOST_COLUMNS_EACH_SIDE);
    int64_t wettest = nearest;
    for (int64_t column = (int64_t)ceil(x - reach); (double)column < x + reach; column++) {
        const int64_t cell = chart_map_cell(frame, column, row);
        if (value_at(globe->area, cell, 0) > value_at(globe->area, wettest, 0) &&
            side_of(globe, cell) == ON_LAND)
            wettest = cell;
    }
    return wettest;
}

static Source source_at(const Globe *globe, Vec3 point) {
    Source at = {(int64_t)floor(point.x), (int64_t)floor(point.y), .is_inshore = true};
    at.east = (float)(point.x - (double)at.column);
    at.south = (float)(point.y - (double)at.row);
    double factors[4], totals[SIDES] = {0};
    bilinear_factors(at.east, at.south, factors);
    Side sides[4], side = ON_SEA;
    for (int k = 0; k < 4; k++) {
        at.corners[k] = chart_map_cell(globe->frame, at.column + k % 2, at.row + k / 2);
        sides[k] = side_of(globe, at.corners[k]);
        totals[sides[k]] += factors[k];
        side = totals[sides[k]] > totals[side] ? sides[k] : side;
    }
    int best = 0;
    for (int k = 0; k < 4; k++) {
        at.weights[k] = sides[k] == side ? (float)(factors[k] / totals[side]) : 0;
        at.is_inshore &= sides[k] == side;
        best = at.weights[k] > at.weights[best] ? k : best;
    }
    at.nearest = at.wettest = at.corners[best];
    if (side == ON_LAND && at.nearest / globe->frame->width == at.row + best / 2)
        at.wettest = find_wettest(globe, at.nearest, point.x);
    return at;
}

static float blend(const Source *at, const float *values) {
    const float nearest = values[at->nearest];
    float change = 0;
    for (int k = 0; k < 4; k++)
        change += at->weights[k] > 0 ? at->weights[k] * (values[at->corners[k]] - nearest) : 0;
    return isfinite(change) ? nearest + change : nearest;
}

/* Cubic, which keeps the relief that a plain blend would lose, but within the four cells' range. */
static float height_at(const Globe *globe, const Source *at, const float *height_m) {
    float rows[4], low = INFINITY, high = -INFINITY;
    for (int y = 0; y < 4; y++) {
        float v[4];
        for (int x = 0; x < 4; x++)
            v[x] = height_m[chart_map_cell(globe->frame, at->column + x - 1, at->row + y - 1)];
        rows[y] = cubic(v[0], v[1], v[2], v[3], at->east);
        low = min_f(low, height_m[at->corners[y]]);
        high = max_f(high, height_m[at->corners[y]]);
    }
    const float smooth = cubic(rows[0], rows[1], rows[2], rows[3], at->south);
    const float found =
        at->is_inshore && isfinite(smooth) ? clamp_f(smooth, low, high) : blend(at, height_m);
    const Side side = side_of(globe, at->nearest);
    if (side == ON_LAKE)
        return height_m[at->nearest]; /* with that cell's depth, it gives the level exactly */
    const bool has_river = side == ON_LAND && value_at(globe->cover, at->wettest, 0) > 0;
    return has_river ? min_f(found, height_m[at->wettest]) : found;
}

typedef enum { TAKE_NEAREST, TAKE_WETTEST, TAKE_BLEND, TAKE_HEIGHT } Taking;

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static Taking taking_of(const Layer *layer) {
    if (is_among(layer->name, (const char *[]){"area", "discharge", "water", "water_cover", "basin",
                                               "course", "distributary", NULL}))
        return TAKE_WETTEST;
    if (layer->type != LAYER_F32 ||
        is_among(layer->name, (const char *[]){"lake_level", "bed_thickness", "salt", NULL}))
        return TAKE_NEAREST;
    return strcmp(layer->name, "height") == 0 ? TAKE_HEIGHT : TAKE_BLEND;
}

static void take(const Globe *globe, const Source *at, Taking taking, const Layer *from, void *to,
                 int64_t cell) {
    const int64_t size = layer_type_bytes(from->type);
    if (taking == TAKE_HEIGHT)
        ((float *)to)[cell] = height_at(globe, at, from->data);
    else if (taking == TAKE_BLEND)
        ((float *)to)[cell] = blend(at, from->data);
    else
        memcpy((char *)to + cell * size,
               (const char *)from->data +
                   (taking == TAKE_WETTEST ? at->wettest : at->nearest) * size,
               (size_t)size);
}

/* The chart's axes are east and north only at its centre. */
static void turn_wind(const Local *local, Grid *chart) {
    const Layer *east = grid_find(chart, "wind_east"), *north = grid_find(chart, "wind_north");
    if (!east || !north || east->type != LAYER_F32 || north->type != LAYER_F32)
        return;
    const Frame *frame = &chart->frame;
    float *x = east->data, *y = north->data;
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const Vec2 wind = vec2_turn(
            (Vec2){x[i], y[i]}, local_east(local, point_to_world(frame, frame_centre(frame, i))));
        x[i] = (float)wind.x;
        y[i] = (float)wind.y;
    }
}

Status chart_ground(const Grid *globe, Grid *chart) {
    const Frame *frame = &chart->frame;
    const Local local = local_of(frame);
    const Globe from = {&globe->frame, grid_find(globe, "land"), grid_find(globe, "lake"),
                        grid_find(globe, "water_cover"), grid_find(globe, "area")};
    Taking takings[GRID_MAX_LAYERS];
    void *samples[GRID_MAX_LAYERS];
    for (int k = 0; k < globe->layer_count; k++) {
        if (globe->layers[k].type == LAYER_COLUMNS)
            return FAIL("layer \"%s\" holds rock columns, which only a tile may have",
                        globe->layers[k].name);
        takings[k] = taking_of(&globe->layers[k]);
        TRY(grid_make(chart, &globe->layers[k], &samples[k]));
    }
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame) * globe->layer_count) {
        for (int64_t x = 0; x < frame->width; x++) {
            const Vec3 place = {frame_east_m(frame, x), frame_north_m(frame, y), 0};
            const Source at =
                source_at(&from, point_from_world(from.frame, local_to_map(&local, place)));
            for (int k = 0; k < globe->layer_count; k++)
                take(&from, &at, takings[k], &globe->layers[k], samples[k], y * frame->width + x);
        }
    }
    turn_wind(&local, chart);
    return OK;
}

double chart_scale_error(const Local *local, const double window_m[4]) {
    double m[4] = {window_m[0], window_m[1], window_m[2], window_m[3]}, error = 0;
    local_window_from_map(local, m);
    for (int k = 0; k < 4; k++) {
        const Vec3 corner = {m[0] + (k & 1) * m[2], m[1] + (k >> 1) * m[3], 0};
        error = fmax(error, 1 - local_scale(local, corner));
    }
    return error;
}
