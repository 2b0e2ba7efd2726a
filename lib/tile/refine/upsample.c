#include "tile/refine/upsample.h"

static void basis(float t, float cell_m, float weights[4], float slopes[4]) {
    const float s = 1 - t;
    weights[0] = s * s * s / 6;
    weights[1] = (4 + t * t * (3 * t - 6)) / 6;
    weights[2] = (4 + s * s * (3 * s - 6)) / 6;
    weights[3] = t * t * t / 6;
    slopes[0] = -s * s / 2 / cell_m;
    slopes[1] = t * (3 * t - 4) / 2 / cell_m;
    slopes[2] = s * (4 - 3 * s) / 2 / cell_m;
    slopes[3] = t * t / 2 / cell_m;
}

void upsample_begin(Upsampler *spline, const Patch *patch, const Frame *source, const Frame *tile,
                    Strip strip) {
    spline->patch = patch;
    spline->count = strip.count;
    for (int32_t i = 0; i < strip.count; i++) {
        const Position at = window_source_column(source, tile, strip.left + i);
        float weights[4], slopes[4];
        basis(at.fraction, patch->cell_m, weights, slopes);
        spline->column[i] = (int32_t)(at.index - patch->box.left);
        spline->fraction[i] = at.fraction;
        for (int k = 0; k < 4; k++) {
            spline->weights[k][i] = weights[k];
            spline->slopes[k][i] = slopes[k];
        }
    }
    for (int k = 0; k < 4; k++)
        spline->held[k] = -1;
}

/* Sums differences from the second point, so that a level field stays exactly level. `base` is 1
 * for a value and 0 for a slope. */
SIMD_INLINE float blend(float a, float b, float c, float d, float base, float wa, float wc,
                        float wd) {
    return base * b + (wa * (a - b) + wc * (c - b) + wd * (d - b));
}

SIMD_KERNEL(blend_across,
            (const float *row, const int32_t *column, float (*w)[STRIP_WIDTH], float base,
             int32_t count, float *values),
            (row, column, w, base, count, values)) {
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++) {
        const int32_t at = column[i];
        values[i] =
            blend(row[at - 1], row[at], row[at + 1], row[at + 2], base, w[0][i], w[2][i], w[3][i]);
    }
}

SIMD_KERNEL(blend_down,
            (Upsampler * spline, int64_t row, int from, const float *w, float base, int to),
            (spline, row, from, w, base, to)) {
    const float *a = spline->across[(row - 1) & 3][from], *b = spline->across[row & 3][from];
    const float *c = spline->across[(row + 1) & 3][from], *d = spline->across[(row + 2) & 3][from];
    const float wa = w[0], wc = w[2], wd = w[3];
    float *values = spline->values[to];
    const int32_t count = spline->count;
    SIMD_LOOP
    for (int32_t i = 0; i < count; i++)
        values[i] = blend(a[i], b[i], c[i], d[i], base, wa, wc, wd);
}

static bool is_level(const Upsampler *spline, const float *row) {
    const int32_t first = spline->column[0] - 1, last = spline->column[spline->count - 1] + 2;
    return memcmp(row + first, row + first + 1, (size_t)(last - first) * sizeof *row) == 0;
}

static void hold_row(Upsampler *spline, int64_t row) {
    const Patch *patch = spline->patch;
    spline->held[row & 3] = row;
    for (int field = 0; field <= FIELD_EAST_SLOPE; field++) {
        const bool slope = field == FIELD_EAST_SLOPE;
        const float *points =
            patch->fields[slope ? FIELD_HEIGHT_M : field] + row * patch->box.width;
        float *across = spline->across[row & 3][field];
        if (!slope && is_level(spline, points))
            for (int32_t i = 0; i < spline->count; i++)
                across[i] = points[spline->column[0]] + 0.0F;
        else
            blend_across(points, spline->column, slope ? spline->slopes : spline->weights, !slope,
                         spline->count, across);
    }
}

void upsample_row(Upsampler *spline, Position at) {
    for (int64_t row = at.index - 1; row <= at.index + 2; row++)
        if (spline->held[row & 3] != row)
            hold_row(spline, row);
    float weights[4], slopes[4];
    basis(at.fraction, spline->patch->cell_m, weights, slopes);
    for (int field = 0; field <= FIELD_EAST_SLOPE; field++)
        blend_down(spline, at.index, field, weights, 1, field);
    blend_down(spline, at.index, FIELD_HEIGHT_M, slopes, 0, FIELD_SOUTH_SLOPE);
}
