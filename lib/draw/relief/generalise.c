#include "draw/relief/generalise.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "field/histogram.h"
#include "grid/sphere.h"

/* The steep tenth of the land, and of the sea floor, is brought to these slopes. */
#define STEEP_SHARE 0.9
#define LAND_SLOPE 0.47
#define FLOOR_SLOPE 0.3

/* Real slopes fall about so with the size of a cell. Exaggeration may undo that and no more, so
 * that a plain stays a plain. */
#define RESOLVING_CELL_M 100.0
#define SLOPE_FALL 0.85

#define FULLY_GENERAL_FROM 3.0 /* times exaggerated */
#define TOP_SHARE 0.98         /* of the land lies under the height that has full contrast */
#define LOWLAND_CONTRAST 0.4F
#define MAP_GRAINS 1500.0 /* across a map, however many cells it has */
#define CALM_FROM_DEG 74.0
#define CALM_AT_DEG 89.0

enum { SURVEY_SIDE = 512 };

/* Each copy is blurred from the one before, by so many grains. */
static const struct {
    double sigma;
    float weight;
} SCALES[] = {{0, 0.85F}, {1.3, 0.4F}, {4.5, 0.8F}};

typedef struct {
    Histogram heights, depths, slopes[2]; /* of the sea floor, and of the land */
} Survey;

float polar_calm(const Frame *frame, int64_t y) {
    if (!frame->sphere)
        return 1;
    const double latitude_deg = fabs(sphere_latitude_deg(frame, (double)y));
    return (float)(1 - smoothstep_d(CALM_FROM_DEG, CALM_AT_DEG, latitude_deg));
}

/* Samples are spread evenly over the ground, and none spans the shore. */
static void take_survey(const Frame *frame, const float *height, Survey *survey) {
    const int64_t stride = ceil_div(max_i64(frame->width, frame->height), SURVEY_SIDE);
    for (int64_t y = 0; y + 1 < frame->height; y += stride) {
        const double breadth = frame_row_breadth(frame, (double)y);
        for (int64_t i = 0, x = 0; x + 1 < frame->width;
             x = (int64_t)((double)(++i * stride) / breadth)) {
            const float *at = height + y * frame->width + x, z = *at;
            const double slope =
                length_of((at[1] - z) / breadth, at[frame->width] - z) / frame->cell_m;
            if (!isfinite(slope) || (at[1] > 0) != (z > 0) || (at[frame->width] > 0) != (z > 0))
                continue;
            (z > 0 ? &survey->heights : &survey->depths)->counts[histogram_bin(fabsf(z))]++;
            survey->slopes[z > 0].counts[histogram_bin((float)slope)]++;
        }
    }
}

static double exaggeration_for(const Histogram *slopes, double wanted, double most) {
    return clamp_d(wanted / fmax(histogram_quantile(slopes, STEEP_SHARE), 1e-9), 1, fmax(most, 1));
}

static void stretch(const float *height, int64_t cells, Emphasis emphasis, float top_m,
                    float general, float *stretched) {
    const float low = lerp_f(1, LOWLAND_CONTRAST, general), gain = 1.3F * (1 - low) / top_m;
    const float land = (float)emphasis.land, floor = (float)emphasis.floor;
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const float z = isfinite(height[i]) ? height[i] : 0, under = min_f(z, top_m);
        stretched[i] = z > 0 ? land * (low * z + gain * under * (z - under / 2)) : floor * z;
    }
}

static Status blend(const Frame *frame, double source_cells, float general, float *copy,
                    float *surface) {
    const int64_t cells = frame_cells(frame);
    const double grain = fmax(source_cells, (double)frame->width / MAP_GRAINS);
    for (int i = 0; i < COUNT_OF(SCALES); i++) {
        /* The first hides the facets of cells that are several pixels wide. */
        const double sigma = i ? SCALES[i].sigma * grain : 0.35 * (source_cells - 1.5);
        const float weight = lerp_f(!i, SCALES[i].weight, general);
        if (sigma > 0)
            TRY(blur_frame_level(frame, copy, sigma));
        PARALLEL_CELLS(cells)
        for (int64_t cell = 0; cell < cells; cell++)
            surface[cell] += weight * copy[cell];
    }
    return OK;
}

static Status shape(const Frame *frame, const float *height, double source_m, Pool *pool,
                    float *surface, Emphasis *emphasis) {
    const int64_t cells = frame_cells(frame);
    const double cell_m = fmax(source_m, frame->cell_m);
    const double most = portable_pow(cell_m / RESOLVING_CELL_M, SLOPE_FALL);
    Survey *survey = POOL_ARRAY(pool, Survey, 1);
    TRY(pool_status(pool));
    if (most > 1)
        take_survey(frame, height, survey);
    *emphasis = (Emphasis){exaggeration_for(&survey->slopes[1], LAND_SLOPE, most), 1, 0};
    if (emphasis->land == 1) {
        memory_copy(surface, height, cells * (int64_t)sizeof *surface);
        return OK;
    }
    emphasis->floor = exaggeration_for(&survey->slopes[0], FLOOR_SLOPE, emphasis->land);
    emphasis->deep_m = fmax(histogram_quantile(&survey->depths, 0.7), 0);
    const float general = (float)fmin((emphasis->land - 1) / (FULLY_GENERAL_FROM - 1), 1);
    const float top_m = fmaxf(histogram_quantile(&survey->heights, TOP_SHARE), 1);
    float *copy = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    stretch(height, cells, *emphasis, top_m, general, copy);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        surface[i] = isfinite(height[i]) ? 0 : NAN;
    return blend(frame, cell_m / frame->cell_m, general, copy, surface);
}

Status generalise(const Frame *frame, const float *height, double source_m, float *surface,
                  Emphasis *emphasis) {
    Pool pool = {0};
    const Status status = shape(frame, height, source_m, &pool, surface, emphasis);
    pool_free(&pool);
    return status;
}
