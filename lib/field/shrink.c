#include "field/shrink.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/sphere.h"

enum { PIECE = 1024 };

Frame shrunk_frame(const Frame *frame, int64_t side, int64_t cells) {
    const double factor = fmax(fmax((double)max_i64(frame->width, frame->height) / (double)side, 1),
                               sqrt((double)frame_cells(frame) / (double)cells));
    Frame globe;
    if (frame_as_world(frame).sphere &&
        !sphere_fit(2, 1, frame_world_width_m(frame),
                    frame_world_height_m(frame) /
                        fmax(floor((double)frame->height / factor + 1e-9), 1),
                    &globe)
             .failed)
        return globe;
    return frame_of_world((int64_t)fmax(round((double)frame->width / factor), 1),
                          (int64_t)fmax(round((double)frame->height / factor), 1),
                          frame->cell_m * factor, frame_wraps(frame));
}

static void read_counted(const Shrinking *s, const Layer *layer, int64_t first, int64_t count,
                         float *values) {
    layer_read(layer, first, count, values);
    for (int64_t i = 0; s->mask && i < count; i++)
        values[i] = s->mask[first + i] == s->wanted ? values[i] : NAN;
}

SIMD_KERNEL(fold_row,
            (const float *row, int64_t count, bool greatest, float *totals, float *weights),
            (row, count, greatest, totals, weights)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const bool counts = fabsf(row[i]) < INFINITY;
        const float folded = greatest ? max_f(totals[i], row[i]) : totals[i] + row[i];
        totals[i] = counts ? (weights[i] > 0 ? folded : row[i]) : totals[i];
        weights[i] += counts ? 1.0F : 0.0F;
    }
}

/* Folds the old rows under new row y into one, for `count` columns from `first`. */
static void fold_rows(const Shrinking *s, const Layer *layer, int64_t y, int64_t first,
                      int64_t count, float *totals, float *weights) {
    memset(totals, 0, PIECE * sizeof *totals);
    memset(weights, 0, PIECE * sizeof *weights);
    for (int64_t row = y * s->from->height / s->to.height;
         row < (y + 1) * s->from->height / s->to.height; row++) {
        float values[PIECE];
        read_counted(s, layer, row * s->from->width + first, count, values);
        fold_row(values, count, s->rule == SHRINK_GREATEST, totals, weights);
    }
}

static void shrink_row(const Shrinking *s, const Layer *layer, int64_t y, float *values) {
    const int64_t width = s->from->width, rows = s->from->height;
    const int64_t middle = (y * rows / s->to.height + (y + 1) * rows / s->to.height) / 2;
    float totals[PIECE], weights[PIECE];
    for (int64_t x = 0, column = 0; x < s->to.width; x++) {
        const int64_t end = (x + 1) * width / s->to.width;
        read_counted(s, layer, middle * width + (column + end) / 2, 1, &values[x]);
        float sum = 0, weight = 0, greatest = values[x];
        for (; s->rule != SHRINK_CENTRE && column < end; column++) {
            const int64_t i = column % PIECE;
            if (i == 0)
                fold_rows(s, layer, y, column, min_i64(PIECE, width - column), totals, weights);
            sum += totals[i];
            weight += weights[i];
            greatest = weights[i] > 0 ? max_f(greatest, totals[i]) : greatest;
        }
        column = end;
        if (!isfinite(values[x]))
            values[x] = NAN;
        else if (s->rule != SHRINK_CENTRE)
            values[x] = s->rule == SHRINK_MEAN ? sum / weight : greatest;
    }
}

void shrink_layer(const Shrinking *shrinking, const Layer *layer, float *values) {
    PARALLEL_FOR(y, 0, shrinking->to.height, frame_cells(shrinking->from))
        shrink_row(shrinking, layer, y, values + y * shrinking->to.width);
}
