#include "base/parallel.h"
#include "grid/bilinear.h"
#include "grid/sphere.h"
#include "mosaic/store.h"

/* Posts are read in square patches of this side, whose scratch fits a thread's stack. */
enum { PATCH = 32, CORNERS = 2 * PATCH, STRIP = 32 * PATCH };

/* After a colour's three bytes: how much of it, in 255ths, is of places that have none. */
enum { GAP = 3 };

typedef struct {
    const char *layer;
    ReadKind kind;
} Request;

/* Positions in metres along each axis, and a datum for each place where they cross. */
typedef struct {
    double east_m[PATCH], north_m[PATCH];
    int64_t width, height, stride;
    Datum *data;
} Patch;

/* The cells that positions along one axis lie between. Neighbours share theirs. */
typedef struct {
    int64_t cells[CORNERS], count;
    Between at[PATCH]; /* as indices into `cells` */
} Axis;

static Status read_patch(Mosaic *mosaic, Request request, const Patch *patch);

static int64_t index_of(Axis *axis, int64_t cell) {
    for (int64_t i = max_i64(axis->count - 2, 0); i < axis->count; i++)
        if (axis->cells[i] == cell)
            return i;
    axis->cells[axis->count] = cell;
    return axis->count++;
}

static void lay_axis(const Frame *frame, Between rule(const Frame *, double), const double *metres,
                     int64_t count, Axis *axis) {
    axis->count = 0;
    for (int64_t i = 0; i < count; i++) {
        axis->at[i] = rule(frame, metres[i]);
        axis->at[i].first = index_of(axis, axis->at[i].first);
        axis->at[i].second = index_of(axis, axis->at[i].second);
    }
}

/* At most PATCH crossings each way, which no tile holds. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the fallbacks
static Status read_absent(Mosaic *mosaic, Request request, Crossings at) {
    Mosaic *behind = mosaic->fallback;
    while (behind && !grid_find(&behind->model, request.layer))
        behind = behind->fallback;
    if (!behind) {
        const Datum nothing = request.kind == READ_MIX     ? (Datum){.mix.weight = {MIX_TOTAL}}
                              : request.kind == READ_COLOR ? (Datum){.bytes = {[GAP] = 255}}
                                                           : (Datum){.number = NAN};
        for (int64_t i = 0; i < at.width * at.height; i++)
            at.data[i / at.width * at.stride + i % at.width] = nothing;
        return OK;
    }
    const Frame *frame = &mosaic->frame;
    Patch centres = {.width = at.width, .height = at.height, .stride = at.stride, .data = at.data};
    for (int64_t x = 0; x < at.width; x++)
        centres.east_m[x] = frame_east_m(frame, at.columns[x]);
    for (int64_t y = 0; y < at.height; y++)
        centres.north_m[y] = frame_north_m(frame, at.rows[y]);
    return read_patch(behind, request, &centres);
}

// NOLINTNEXTLINE(misc-no-recursion)
static Status gather(Mosaic *mosaic, Request request, const Axis *columns, const Axis *rows,
                     Datum *data) {
    const bool has_layer = grid_find(&mosaic->model, request.layer);
    Crossings at = {.stride = columns->count};
    for (int64_t y = 0; y < rows->count; y += at.height) {
        at.rows = rows->cells + y;
        at.height = store_run(mosaic, 1, at.rows, min_i64(rows->count - y, PATCH));
        for (int64_t x = 0; x < columns->count; x += at.width) {
            at.columns = columns->cells + x;
            at.width = store_run(mosaic, 0, at.columns, min_i64(columns->count - x, PATCH));
            at.data = data + y * at.stride + x;
            const int64_t tile = has_layer ? store_owner(mosaic, *at.columns, *at.rows) : -1;
            TRY(tile < 0 ? read_absent(mosaic, request, at)
                         : store_read(mosaic, tile, request.layer, request.kind, at));
        }
    }
    return OK;
}

static inline Datum blend(ReadKind kind, const Datum c[4], double east, double south) {
    if (kind == READ_LABEL || (east == 0 && south == 0))
        return c[bilinear_nearest(east, south)];
    if (kind == READ_NUMBER)
        return (Datum){
            .number = bilinear_blend((float[]){c[0].number, c[1].number, c[2].number, c[3].number},
                                     east, south)};
    double f[4];
    bilinear_factors(east, south, f);
    if (kind == READ_MIX)
        return (Datum){.mix = mix_blend((Mix[]){c[0].mix, c[1].mix, c[2].mix, c[3].mix}, f)};
    Datum color = {.bytes = {0}};
    for (int i = 0; i <= GAP; i++)
        color.bytes[i] = (uint8_t)(f[0] * c[0].bytes[i] + f[1] * c[1].bytes[i] +
                                   f[2] * c[2].bytes[i] + f[3] * c[3].bytes[i] + 0.5);
    return color;
}

// NOLINTNEXTLINE(misc-no-recursion)
static Status read_patch(Mosaic *mosaic, Request request, const Patch *patch) {
    const Layer *own = grid_find(&mosaic->model, request.layer);
    if (own && own->type == LAYER_COLUMNS)
        return FAIL("layer \"%s\" holds rock columns, not samples", own->name);
    if (own && (own->type == LAYER_RGB8) != (request.kind == READ_COLOR))
        return FAIL("layer \"%s\" holds %s", own->name,
                    request.kind == READ_COLOR ? "numbers, not colours" : "colours, not numbers");
    Axis columns, rows;
    Datum data[CORNERS * CORNERS];
    lay_axis(&mosaic->frame, bilinear_column, patch->east_m, patch->width, &columns);
    lay_axis(&mosaic->frame, bilinear_row, patch->north_m, patch->height, &rows);
    TRY(gather(mosaic, request, &columns, &rows, data));
    for (int64_t y = 0; y < patch->height; y++) {
        const Datum *above = data + rows.at[y].first * columns.count,
                    *below = data + rows.at[y].second * columns.count;
        for (int64_t x = 0; x < patch->width; x++) {
            const Between *at = &columns.at[x];
            patch->data[y * patch->stride + x] = blend(
                request.kind,
                (Datum[]){above[at->first], above[at->second], below[at->first], below[at->second]},
                at->share, rows.at[y].share);
        }
    }
    return OK;
}

/* What a call wants: `bytes` of each datum, or one byte for its number, or a normal. */
typedef struct {
    Request request;
    size_t bytes;
    double normal_reach_m;
    void *out;
    bool is_over; /* colours are laid over those in `out` */
} Order;

/* The metres between two positions, once each is held to the frame's window. */
static double span_m(const Frame *frame, int axis, double from_m, double to_m) {
    if (!axis && frame_wraps(frame))
        return to_m - from_m;
    const Between a = (axis ? bilinear_row : bilinear_column)(frame, from_m),
                  b = (axis ? bilinear_row : bilinear_column)(frame, to_m);
    return fabs((double)(b.first - a.first) + b.share - a.share) * frame->cell_m;
}

/* Where one side has no data, the slope is that of the other side alone. */
static Status find_slopes(Mosaic *mosaic, const Order *order, const Patch *centre, int axis,
                          float *slopes) {
    const double reach_m = order->normal_reach_m, *metres = axis ? centre->north_m : centre->east_m;
    Datum sides[2][PATCH * PATCH];
    double spans_m[PATCH];
    for (int side = 0; side < 2; side++) {
        Patch moved = *centre;
        moved.data = sides[side];
        for (int64_t i = 0; i < (axis ? centre->height : centre->width); i++) {
            (axis ? moved.north_m : moved.east_m)[i] += side ? reach_m : -reach_m;
            spans_m[i] = span_m(&mosaic->frame, axis, metres[i] - reach_m, metres[i] + reach_m);
        }
        TRY(read_patch(mosaic, order->request, &moved));
    }
    for (int64_t y = 0; y < centre->height; y++)
        for (int64_t x = 0, i = y * PATCH; x < centre->width; x++, i++) {
            const double low = sides[0][i].number, high = sides[1][i].number,
                         middle = centre->data[i].number;
            const double slope = isnan(low)    ? (high - middle) / reach_m
                                 : isnan(high) ? (middle - low) / reach_m
                                               : (high - low) / spans_m[axis ? y : x];
            slopes[i] = isfinite(slope) ? (float)slope : 0;
        }
    return OK;
}

static void lay_over(const Datum *color, uint8_t *rgb) {
    for (int c = 0; c < 3; c++)
        rgb[c] = (uint8_t)min_i64(color->bytes[c] + (rgb[c] * color->bytes[GAP] + 127) / 255, 255);
}

/* On a globe. Within the last row of centres it is that row's. */
static float breadth_at(const Mosaic *mosaic, double north_m) {
    const Between row = bilinear_row(&mosaic->frame, north_m);
    return (float)frame_row_breadth(&mosaic->frame, (double)row.first + row.share);
}

static Status fill_patch(Mosaic *mosaic, const Order *order, const Posts *posts, int64_t left,
                         int64_t top) {
    Datum data[PATCH * PATCH];
    float slopes[2][PATCH * PATCH];
    Patch patch = {.width = min_i64(PATCH, posts->width - left),
                   .height = min_i64(PATCH, posts->height - top),
                   .stride = PATCH,
                   .data = data};
    for (int64_t x = 0; x < patch.width; x++)
        patch.east_m[x] = posts->east_m + (double)(posts->column + left + x) * posts->step_m;
    for (int64_t y = 0; y < patch.height; y++)
        patch.north_m[y] = posts->north_m - (double)(posts->row + top + y) * posts->step_m;
    TRY(read_patch(mosaic, order->request, &patch));
    for (int axis = 0; axis < 2 && order->normal_reach_m > 0; axis++)
        TRY(find_slopes(mosaic, order, &patch, axis, slopes[axis]));
    for (int64_t y = 0; y < patch.height; y++) {
        uint8_t *out =
            (uint8_t *)order->out + (size_t)((top + y) * posts->width + left) * order->bytes;
        const float breadth = order->normal_reach_m > 0 ? breadth_at(mosaic, patch.north_m[y]) : 1;
        for (int64_t i = y * PATCH; i < y * PATCH + patch.width; i++, out += order->bytes)
            if (order->normal_reach_m > 0) {
                const float east = slopes[0][i] / breadth, north = slopes[1][i];
                const float up = 1 / sqrtf(1 + east * east + north * north);
                memcpy(out, (float[]){0 - east * up, 0 - north * up, up}, 3 * sizeof up);
            } else if (order->is_over)
                lay_over(&data[i], out);
            else if (order->bytes == 1)
                *out = (uint8_t)(data[i].number > 0 ? min_f(data[i].number, 255) : 0);
            else if (order->bytes == sizeof(float))
                memcpy(out, &data[i], sizeof(float));
            else
                memcpy(out, &data[i], order->bytes);
    }
    return OK;
}

/* The first of `count` posts along an axis, if they are that many samples in a row; else -1. */
static int64_t first_sample(Between first, Between last, int64_t count) {
    return first.share == 0 && last.share == 0 && last.first - first.first == count - 1
               ? first.first
               : -1;
}

/* Patches side by side. Where they are a tile's own samples, they are copied in one go. */
// NOLINTNEXTLINE(misc-no-recursion): it halves the width
static Status fill_strip(Mosaic *mosaic, const Order *order, const Posts *posts, int64_t left,
                         int64_t top, int64_t width) {
    const Frame *frame = &mosaic->frame;
    const double step_m = posts->step_m;
    Block block = {
        .width = width, .height = min_i64(PATCH, posts->height - top), .stride = posts->width};
    bool copied = false;
    if (step_m == frame->cell_m && order->normal_reach_m == 0 &&
        (order->bytes == sizeof(float) || order->request.kind == READ_MIX)) {
        const int64_t x = posts->column + left, y = posts->row + top;
        block.column = first_sample(
            bilinear_column(frame, posts->east_m + (double)x * step_m),
            bilinear_column(frame, posts->east_m + (double)(x + width - 1) * step_m), width);
        block.row = first_sample(
            bilinear_row(frame, posts->north_m - (double)y * step_m),
            bilinear_row(frame, posts->north_m - (double)(y + block.height - 1) * step_m),
            block.height);
        block.out = (uint8_t *)order->out + (size_t)(top * posts->width + left) * order->bytes;
        if (block.column >= 0 && block.row >= 0)
            TRY(store_copy(mosaic, order->request.layer, order->request.kind, block, &copied));
    }
    if (copied || width <= PATCH)
        return copied ? OK : fill_patch(mosaic, order, posts, left, top);
    const int64_t half = ceil_div(width, 2 * (int64_t)PATCH) * PATCH;
    TRY(fill_strip(mosaic, order, posts, left, top, half));
    return fill_strip(mosaic, order, posts, left + half, top, width - half);
}

static Status fill(Mosaic *mosaic, Order order, Posts posts) {
    if (!mosaic_layer(mosaic, order.request.layer))
        return FAIL("the ground has no layer \"%s\"%s", order.request.layer,
                    order.request.kind >= READ_COLOR ? "; run graben splat first" : "");
    /* Columns of patches keep to a few tiles at a time, however wide the window is. */
    const int64_t down = ceil_div(posts.height, PATCH), count = down * ceil_div(posts.width, STRIP);
    if (count == 1)
        return fill_strip(mosaic, &order, &posts, 0, 0, posts.width);
    const int64_t band = min_i64(down, 8), across = count / max_i64(down, 1);
    Status status = OK;
    for (int64_t top = 0; top < down && !status.failed; top += band) {
        const int64_t rows = min_i64(band, down - top);
        PARALLEL_JOBS(rows * PATCH * posts.width)
        for (int64_t i = 0; i < rows * across; i++) {
            const Status filled =
                fill_strip(mosaic, &order, &posts, i / rows * STRIP, (top + i % rows) * PATCH,
                           min_i64(STRIP, posts.width - i / rows * STRIP));
            if (filled.failed) {
#pragma omp critical(mosaic_failure)
                status = filled;
            }
        }
    }
    return status;
}

Status mosaic_values(Mosaic *mosaic, const char *layer, Posts posts, float *values) {
    static const char *const masks[] = {"land", "class", "mark", "biome", "lake"};
    const Layer *model = mosaic_layer(mosaic, layer);
    bool is_label = model && model->label_count;
    for (int i = 0; i < COUNT_OF(masks); i++)
        is_label |= strcmp(layer, masks[i]) == 0;
    const Request request = {layer, is_label ? READ_LABEL : READ_NUMBER};
    return fill(mosaic, (Order){request, sizeof *values, .out = values}, posts);
}

Status mosaic_labels(Mosaic *mosaic, const char *layer, Posts posts, uint8_t *labels) {
    return fill(mosaic, (Order){{layer, READ_LABEL}, 1, .out = labels}, posts);
}

Status mosaic_colors(Mosaic *mosaic, const char *layer, Posts posts, uint8_t *rgb) {
    return fill(mosaic, (Order){{layer, READ_COLOR}, 3, .out = rgb}, posts);
}

Status mosaic_colors_over(Mosaic *mosaic, const char *layer, Posts posts, uint8_t *rgb) {
    return fill(mosaic, (Order){{layer, READ_COLOR}, 3, .out = rgb, .is_over = true}, posts);
}

Status mosaic_materials(Mosaic *mosaic, Posts posts, Mix *mixes) {
    return fill(mosaic, (Order){{MIX_LAYERS[0], READ_MIX}, sizeof *mixes, .out = mixes}, posts);
}

Status mosaic_normals(Mosaic *mosaic, Posts posts, double reach_m, float *normals) {
    reach_m = reach_m > 0 ? reach_m : mosaic->frame.cell_m;
    return fill(mosaic,
                (Order){{"height", READ_NUMBER}, 3 * sizeof *normals, reach_m, .out = normals},
                posts);
}
