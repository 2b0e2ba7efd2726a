/* The creases that averaging smoothed away, and the spline that keeps each cell's mean with them.
 */
#include "tile/detail/survey.h"
#include "tile/refine/strip.h"

#define CELL_MEAN 0.2F    /* three taps that give the spline's mean over a cell */
#define CREASE_MEAN 0.45F /* a crease's mean over its cell, as a share of its depth */
#define RIVER_LIFT 0.4F   /* how far the mean of a river's cell is above it, over its bend */
#define ALONG 0.18F       /* the weight of each neighbour along a crease */
#define CORNER                                                                                     \
    0.325F /* for a mixed derivative: over a quarter, since a diagonal crease is undersampled */

/* The direction is that of the square of the Hessian, which is the same for a ridge and a valley.
 */
void survey_find_bends(const PatchSurvey *survey) {
    const Patch *patch = survey->patch;
    const int64_t w = survey->plane.width;
    const float *z = patch->height_m;
    float *bend_m = patch->fields[FIELD_BEND_M], *whole = survey->a;
    float *cosine = patch->fields[FIELD_ACROSS_COS], *sine = patch->fields[FIELD_ACROSS_SIN];
    blurred_copy(survey, z, bend_m);
    EACH_INNER_CELL(i, survey) {
        const float xx = (z[i - 1] - z[i]) + (z[i + 1] - z[i]);
        const float yy = (z[i - w] - z[i]) + (z[i + w] - z[i]);
        const float xy = CORNER * ((z[i + w + 1] - z[i + w - 1]) - (z[i - w + 1] - z[i - w - 1]));
        bend_m[i] = z[i] - bend_m[i];
        cosine[i] = xx * xx - yy * yy;
        sine[i] = 2 * xy * (xx + yy);
        whole[i] = xx * xx + yy * yy + 2 * xy * xy;
    }
    memset(bend_m, 0, (size_t)(w + 1) * sizeof *bend_m);
    memset(bend_m + survey->cells - w - 1, 0, (size_t)(w + 1) * sizeof *bend_m);
    plane_blur(&survey->plane, cosine, 1);
    plane_blur(&survey->plane, sine, 1);
    plane_blur(&survey->plane, whole, 1);
    EACH_INNER_CELL(i, survey) {
        const float c = cosine[i] / (whole[i] + 1e-9F), s = sine[i] / (whole[i] + 1e-9F);
        const float scale = 1 / max_f(sqrtf(c * c + s * s), 0.5F);
        cosine[i] = c * scale;
        sine[i] = s * scale;
    }
}

/* A valley that crosses the cells aslant is sampled as a string of beads. Smoothing along it, and
 * not across, takes them out. */
static void smooth_along(const PatchSurvey *survey, float *values) {
    const float *cosine = survey->patch->fields[FIELD_ACROSS_COS],
                *sine = survey->patch->fields[FIELD_ACROSS_SIN];
    const float *free = survey->patch->fields[FIELD_FREE], *v = survey->a;
    const int64_t w = survey->plane.width;
    memory_copy(survey->a, values, survey->cells * (int64_t)sizeof *values);
    EACH_INNER_CELL(i, survey) {
        const float xx = (v[i - 1] - v[i]) + (v[i + 1] - v[i]),
                    yy = (v[i - w] - v[i]) + (v[i + w] - v[i]);
        const float xy = CORNER * ((v[i + w + 1] - v[i + w - 1]) - (v[i - w + 1] - v[i - w - 1]));
        const float linear = sqrtf(cosine[i] * cosine[i] + sine[i] * sine[i]);
        values[i] +=
            ALONG * free[i] *
            (0.5F * ((linear - cosine[i]) * xx + (linear + cosine[i]) * yy) - sine[i] * xy);
    }
}

/* A B-spline blunts its control points. They are moved until each cell's mean, with its crease, is
 * the source's height; but not by a shore, where the spline would ring beside a cliff. */
void survey_fit_spline(const PatchSurvey *survey) {
    const Patch *patch = survey->patch;
    float *const *fields = patch->fields, *points = fields[FIELD_HEIGHT_M], *wanted = survey->b;
    const float gullies = (float)survey->options->gullies;
    const float roughness = (float)survey->options->roughness;
    smooth_along(survey, fields[FIELD_BEND_M]);
    blurred_copy(survey, fields[FIELD_BEND_M], wanted);
    PARALLEL_CELLS(survey->cells)
    for (int64_t i = 0; i < survey->cells; i++) {
        const float gain = crease_gain(wanted[i], fields[FIELD_CRESTED][i], gullies, roughness);
        wanted[i] = patch->height_m[i] - CREASE_MEAN * gain * fields[FIELD_FREE][i] * wanted[i];
        if (patch->wet[i]) /* its height is the water's, which must not stand above its valley */
            wanted[i] -= RIVER_LIFT * fields[FIELD_FREE][i] * min_f(fields[FIELD_BEND_M][i], 0);
        points[i] = patch->height_m[i];
    }
    for (int round = 0; round < SHARPENINGS; round++) {
        memory_copy(survey->a, points, survey->cells * (int64_t)sizeof *points);
        plane_filter(&survey->plane, survey->a, CELL_MEAN, 1);
        PARALLEL_CELLS(survey->cells)
        for (int64_t i = 0; i < survey->cells; i++) {
            const float inland = ease_between(1, 3, fields[FIELD_SHORE_M][i] / patch->cell_m);
            points[i] += (wanted[i] - survey->a[i]) * (round ? fields[FIELD_FREE][i] : inland);
        }
    }
}
