#include "field/compare.h"

#include "base/numeric.h"

enum { BLOCK = 2048 };

static double change_of(float a, float b, bool are_colors) {
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    if (!are_colors)
        return (double)b - a;
    double furthest = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double change = ((int32_t)b >> shift & 0xff) - ((int32_t)a >> shift & 0xff);
        furthest = fabs(change) > fabs(furthest) ? change : furthest;
    }
    return furthest;
}

static void mark(Difference *d, int64_t x, int64_t y) {
    d->left = d->count ? min_i64(d->left, x) : x;
    d->top = d->count ? d->top : y;
    d->right = max_i64(d->right, x);
    d->bottom = y;
    d->count++;
}

Difference compare_layers(const Frame *frame, const Layer *a, const Layer *b, double tolerance,
                          float *changes) {
    const bool are_colors = a->type == LAYER_RGB8 && b->type == LAYER_RGB8;
    Difference d = {0};
    double squares = 0, compared = 0;
    for (int64_t first = 0; first < frame_cells(frame); first += BLOCK) {
        float from[BLOCK], to[BLOCK];
        const int64_t count = min_i64(BLOCK, frame_cells(frame) - first);
        layer_read(a, first, count, from);
        layer_read(b, first, count, to);
        for (int64_t i = 0, cell = first; i < count; i++, cell++) {
            const double change = change_of(from[i], to[i], are_colors);
            const bool has_data = !isnan(from[i]) && !isnan(to[i]);
            if (changes)
                changes[cell] = (float)change;
            if (!(fabs(change) <= tolerance) ||
                (tolerance == 0 && has_data && float_bits(from[i]) != float_bits(to[i])))
                mark(&d, cell % frame->width, cell / frame->width);
            d.holes += isnan(change) != 0;
            compared += has_data;
            squares += has_data ? change * change : 0;
            if (fabs(change) > d.maximum) {
                d.maximum = fabs(change);
                d.maximum_at = cell;
            }
        }
    }
    d.rms = compared > 0 ? sqrt(squares / compared) : 0;
    return d;
}
