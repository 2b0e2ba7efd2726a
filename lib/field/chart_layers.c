#include "field/chart_layers.h"

#include "field/regrid.h"
#include "grid/bilinear.h"

int64_t chart_map_cell(const Frame *map, int64_t column, int64_t row) {
    const int64_t turn = map->world_width;
    int64_t x = wrap_i64(column - map->column, turn);
    if (frame_wraps(map) && (row < 0 || row >= map->world_height)) {
        x = wrap_i64(x + turn / 2, turn);
        row = (row < 0 ? 0 : 2 * map->world_height) - 1 - row;
    }
    if (x >= map->width)
        x = x - map->width < turn - x ? map->width - 1 : 0;
    return clamp_i64(row - map->row, 0, map->height - 1) * map->width + x;
}

/* The four by four cells round a point. */
typedef struct {
    const Frame *frame;
    const uint8_t *mask;
    int64_t x, y;  /* of the second in each direction, in the whole globe or the chart */
    int64_t first; /* the index of that, if the others lie round it in the array; or else -1 */
    float east, south;
} Patch;

SIMD_INLINE Patch patch_at(const Frame *frame, const uint8_t *mask, Vec2 point) {
    const int64_t x = nearest_i64(point.x - 0.5), y = nearest_i64(point.y - 0.5);
    const int64_t column = frame->sphere ? wrap_i64(x - frame->column, frame->world_width) : x,
                  row = frame->sphere ? y - frame->row : y;
    const bool is_inner =
        column > 0 && column + 2 < frame->width && row > 0 && row + 2 < frame->height;
    return (Patch){frame,
                   mask,
                   x,
                   y,
                   is_inner ? row * frame->width + column : -1,
                   (float)(point.x - (double)x),
                   (float)(point.y - (double)y)};
}

/* What lies over a pole need not be joined to this side, so a mask's cells end there. */
static int64_t outer_cell(const Patch *patch, int64_t x, int64_t y) {
    const Frame *frame = patch->frame;
    if (!frame->sphere)
        return frame_nearest_cell(frame, x, y);
    return chart_map_cell(frame, x, patch->mask ? clamp_i64(y, 0, frame->world_height - 1) : y);
}

SIMD_INLINE int64_t patch_cell(const Patch *patch, int east, int south) {
    return patch->first >= 0 ? patch->first + south * patch->frame->width + east
                             : outer_cell(patch, patch->x + east, patch->y + south);
}

SIMD_INLINE float patch_value(const Patch *patch, const float *values, int east, int south) {
    const int64_t cell = patch_cell(patch, east, south);
    return patch->mask && !patch->mask[cell] ? NAN : values[cell];
}

/* Of the middle four that may be read; -1 if none may. */
SIMD_INLINE int64_t nearest_cell(const Patch *patch) {
    const int nearest = bilinear_nearest(patch->east, patch->south);
    const bool across_first = fabsf(patch->east - 0.5F) <= fabsf(patch->south - 0.5F);
    const int flips[4] = {0, across_first ? 1 : 2, across_first ? 2 : 1, 3};
    for (int i = 0; i < 4; i++) {
        const int corner = nearest ^ flips[i];
        const int64_t cell = patch_cell(patch, corner & 1, corner >> 1);
        if (!patch->mask || patch->mask[cell])
            return cell;
    }
    return -1;
}

static float blend_known(const Patch *patch, const float corners[4]) {
    double factors[4], sum = 0, weight = 0;
    bilinear_factors(patch->east, patch->south, factors);
    for (int i = 0; i < 4; i++)
        if (!isnan(corners[i])) {
            sum += (factors[i] + 1e-9) * corners[i];
            weight += factors[i] + 1e-9;
        }
    return (float)(sum / weight);
}

SIMD_INLINE float bilinear_at(const Patch *patch, const float *values, int64_t nearest) {
    float z[4];
    UNROLLED
    for (int i = 0; i < 4; i++)
        z[i] = patch_value(patch, values, i & 1, i >> 1);
    const float value = bilerp_f(z[0], z[1], z[2], z[3], patch->east, patch->south);
    return !isnan(value) ? value : isnan(values[nearest]) ? NAN : blend_known(patch, z);
}

SIMD_INLINE float cubic_at(const Patch *patch, const float *values, int64_t nearest) {
    float z[4][4], columns[4];
    UNROLLED
    for (int y = 0; y < 4; y++) {
        UNROLLED
        for (int x = 0; x < 4; x++)
            z[y][x] = patch_value(patch, values, x - 1, y - 1);
    }
    for (int x = 0; x < 4; x++)
        columns[x] = cubic(z[0][x], z[1][x], z[2][x], z[3][x], patch->south);
    const float value = cubic(columns[0], columns[1], columns[2], columns[3], patch->east);
    return isnan(value) ? bilinear_at(patch, values, nearest) : value;
}

SIMD_INLINE void copy_cell(const ChartLayer *layer, int64_t from, int64_t to) {
    const char *source = (const char *)layer->from + from * layer->bytes;
    char *target = (char *)layer->to + to * layer->bytes;
    if (layer->bytes == 4)
        memcpy(target, source, 4);
    else if (layer->bytes == 1)
        *target = *source;
    else
        memcpy(target, source, (size_t)layer->bytes);
}

void chart_carry(const Frame *from, Vec2 point, ChartLayers layers, int64_t cell) {
    const Patch patch = patch_at(from, layers.mask, point);
    const int64_t nearest = nearest_cell(&patch);
    for (int i = 0; nearest >= 0 && i < layers.count; i++) {
        const ChartLayer *layer = &layers.items[i];
        if (layer->from && layer->rule == CHART_NEAREST)
            copy_cell(layer, nearest, cell);
        else if (layer->from)
            ((float *)layer->to)[cell] = layer->rule == CHART_CUBIC
                                             ? cubic_at(&patch, layer->from, nearest)
                                             : bilinear_at(&patch, layer->from, nearest);
    }
}

typedef struct {
    const Frame *from;
    ChartLayers layers;
} Carrier;

static void carry_batch(void *context, const ChartBatch *batch) {
    const Carrier *carrier = context;
    for (int64_t i = 0; i < batch->count; i++)
        chart_carry(carrier->from, (Vec2){batch->x[i], batch->y[i]}, carrier->layers,
                    batch->cell + i);
}

void chart_take(const Chart *chart, const Frame *map, ChartLayers layers) {
    chart_visit(chart, map, carry_batch, &(Carrier){map, layers});
}

Status chart_give(const Chart *chart, const Frame *map, const Landmass *cells, ChartLayers layers) {
    return chart_visit_map(chart, map, cells, carry_batch, &(Carrier){&chart->frame, layers});
}
