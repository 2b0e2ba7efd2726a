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

void upsample_begin(Upsampler *spline, const Patch *patch, PatchField first, PatchField end,
                    const Frame *tile, Strip strip) {
    spline->patch = patch;
    spline->first = (int)first;
    spline->end = (int)end;
    spline->count = strip.count;
    for (int32_t i = 0; i < strip.count; i++) {
        const Position at = window_source_column(&patch->source->frame, tile, strip.left + i);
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
            (Upsampler * spline, int64_t row, int from, const float *w, float base, float *values),
            (spline, row, from, w, base, values)) {
    const float *a = spline->across[(row - 1) & 3][from], *b = spline->across[row & 3][from];
    const float *c = spline->across[(row + 1) & 3][from], *d = spline->across[(row + 2) & 3][from];
    const float wa = w[0], wc = w[2], wd = w[3];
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
    for (int field = spline->first; field < spline->end; field++) {
        const float *points = patch->fields[field] + row * patch->box.width;
        float(*across)[STRIP_WIDTH] = spline->across[row & 3];
        if (is_level(spline, points))
            for (int32_t i = 0; i < spline->count; i++)
                across[field][i] = points[spline->column[0]] + 0.0F;
        else
            blend_across(points, spline->column, spline->weights, 1, spline->count, across[field]);
        if (field < SLOPED_FIELDS)
            blend_across(points, spline->column, spline->slopes, 0, spline->count,
                         across[PATCH_FIELDS + field]);
    }
}

Position upsample_position(const Patch *patch, const Frame *tile, int64_t y) {
    Position at = window_source_row(&patch->source->frame, tile, y);
    at.index -= patch->box.top;
    return at;
}

void upsample_row(Upsampler *spline, Position at) {
    for (int64_t row = at.index - 1; row <= at.index + 2; row++)
        if (spline->held[row & 3] != row)
            hold_row(spline, row);
    float weights[4], slopes[4];
    basis(at.fraction, spline->patch->cell_m, weights, slopes);
    for (int field = spline->first; field < spline->end; field++) {
        blend_down(spline, at.index, field, weights, 1, spline->values[field]);
        if (field >= SLOPED_FIELDS)
            continue;
        blend_down(spline, at.index, PATCH_FIELDS + field, weights, 1, spline->east[field]);
        blend_down(spline, at.index, field, slopes, 0, spline->south[field]);
    }
}

float upsample_point(const Patch *patch, PatchField field, int64_t cell, float east, float south) {
    const int32_t x = floor_i32(east), y = floor_i32(south);
    const int64_t width = patch->box.width;
    float u[4], v[4], unused[4], rows[4];
    basis(east - (float)x, 1, u, unused);
    basis(south - (float)y, 1, v, unused);
    for (int k = 0; k < 4; k++) {
        const float *at = patch->fields[field] + cell + (y + k - 1) * width + x;
        rows[k] = blend(at[-1], at[0], at[1], at[2], 1, u[0], u[2], u[3]);
    }
    return blend(rows[0], rows[1], rows[2], rows[3], 1, v[0], v[2], v[3]);
}
