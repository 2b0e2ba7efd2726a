#include "world/geology/uplift.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/dissolve.h"
#include "field/fabric.h"
#include "field/stretch.h"
#include "world/geology/blend.h"
#include "world/geology/outcrop.h"
#include "world/geology/scale.h"

/* Wide enough for a range to have foothills, and narrow enough to keep a thin one high. */
#define BLEND_SHARE_OF_WIDTH 0.003
#define LEAST_BLEND_CELLS 3

/* A massif's flank spans this many standard deviations of the fabric, centred on its outline. */
#define MASSIF_FLANK 0.9F

enum { LAKE = GRID_MAX_CLASSES }; /* no class has this number */
enum { STREAM_MASSIF = 0x6e0, STREAM_SWELL, STREAM_ROCK };

typedef struct {
    const UpliftOptions *options;
    const UpliftData *data;
    const uint8_t *classes; /* with the lakes dissolved */
    uint8_t *own_rock;      /* or NULL */
    float *mix;             /* each cell's lithology_mix */
    Fabric massif, swell, rock;
    float outlines[256];              /* the fabric's value at the edge of each class's massifs */
    float contacts[GRID_MAX_CLASSES]; /* the fabric's value where each rock gives way to the next */
    float log2_rock_k[GRID_MAX_CLASSES];
} Work;

void uplift_settle(const Frame *frame, UpliftOptions *options) {
    if (isnan(options->blend_m))
        options->blend_m = frame->cell_m * fmax(BLEND_SHARE_OF_WIDTH * (double)frame->world_width,
                                                LEAST_BLEND_CELLS);
    if (isnan(options->massif_m))
        options->massif_m = suited_length_m(frame, 8000, 16);
    if (isnan(options->swell_m))
        options->swell_m = suited_length_m(frame, 30000, 32);
    if (isnan(options->rock_m))
        options->rock_m = suited_length_m(frame, 30000, 32);
}

static Status weave(const Work *work, double wavelength_m, int octaves, double gain,
                    uint32_t stream, Pool *pool, Fabric *fabric) {
    const Frame *frame = work->data->frame;
    const Fractal fractal = fractal_make(frame, wavelength_m / frame->cell_m, octaves, gain,
                                         hash_stream((uint64_t)work->options->seed, stream));
    return fabric_make(frame, &fractal, pool, fabric);
}

static Status weave_fabrics(Work *work, Pool *pool) {
    const UpliftOptions *options = work->options;
    TRY(weave(work, options->massif_m, 4, 0.5, STREAM_MASSIF, pool, &work->massif));
    TRY(weave(work, options->swell_m, 2, 0.4, STREAM_SWELL, pool, &work->swell));
    TRY(weave(work, options->rock_m, 8, 0.47, STREAM_ROCK, pool, &work->rock));
    for (int c = 0; c < 256; c++)
        work->outlines[c] = fabric_quantile(&work->massif, 1 - options->classes[c].massif_fraction);
    double total = 0, below = 0;
    for (int i = 0; i < options->rock_count; i++)
        total += options->rocks[i].share;
    for (int i = 0; i < options->rock_count; i++) {
        below += options->rocks[i].share;
        work->contacts[i] = fabric_quantile(&work->rock, below / total);
        work->log2_rock_k[i] = fast_log2((float)options->rocks[i].k_mult);
    }
    return OK;
}

/* Gives the land that has no rates of its own the class of the land around it. */
static Status dissolve_lakes(Work *work, Pool *pool) {
    const UpliftData *data = work->data;
    const int64_t width = data->frame->width;
    ClassRole roles[256];
    uint8_t on_land[256];
    for (int c = 0; c < 256; c++) {
        const ClassRates *rates = &work->options->classes[c];
        on_land[c] = rates->is_sea || rates->takes_from_around ? LAKE : (uint8_t)c;
        roles[c] = c == LAKE            ? CLASS_DISSOLVES
                   : on_land[c] == LAKE ? CLASS_STANDS_APART
                                        : CLASS_SPREADS;
    }
    uint8_t *classes = POOL_ARRAY(pool, uint8_t, frame_cells(data->frame));
    TRY(pool_status(pool));
    PARALLEL_FOR(y, 0, data->frame->height, frame_cells(data->frame))
        for (int64_t i = y * width, end = i + width, count; i < end; i += count) {
            const uint8_t class = data->classes[i];
            count = stretch_of_both(data->classes + i, data->land + i, end - i);
            memset(classes + i, data->land[i] ? on_land[class] : class, (size_t)count);
        }
    work->classes = classes;
    int64_t dissolved;
    return dissolve_classes(data->frame, roles, classes, &dissolved);
}

SIMD_KERNEL(raise_massifs, (float outline, float floor, float full, int64_t count, float *values),
            (outline, floor, full, count, values)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const float t = clamp_f((values[i] - outline) / MASSIF_FLANK + 0.5F, 0, 1);
        values[i] = t < 1 ? lerp_f(floor, full, SMOOTHSTEP(t)) : full;
    }
}

static void fill(float *values, int64_t count, double value) {
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)value;
}

typedef void Painter(const Work *work, int64_t x, int64_t y, int64_t count);

static const ClassRates *rates_at(const Work *work, int64_t cell) {
    static const ClassRates still = {.k_mult = 1, .massif_fraction = 1};
    const uint8_t class = work->classes[cell];
    return work->data->land[cell] && class != LAKE ? &work->options->classes[class] : &still;
}

static void paint_rates(const Work *work, int64_t x, int64_t y, int64_t count) {
    const int64_t at = y * work->data->frame->width + x;
    const ClassRates *rates = rates_at(work, at);
    fill(work->data->erodibility + at, count, rates->k_mult);
    if (!work->data->land[at])
        return;
    fill(work->mix + at, count, rates->lithology_mix);
    float *uplift = work->data->uplift_mm_yr + at;
    if (rates->massif_fraction < 1) {
        fabric_row(&work->massif, x, y, count, uplift);
        raise_massifs(work->outlines[work->classes[at]], (float)rates->floor_mm_yr,
                      (float)rates->uplift_mm_yr, count, uplift);
    } else {
        fill(uplift, count, rates->uplift_mm_yr);
    }
}

/* Calls `paint` for every run of one class, in pieces that a fabric can fill. */
static void paint_runs(const Work *work, Painter *paint) {
    const Frame *frame = work->data->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame)) {
        const uint8_t *classes = work->classes + y * frame->width,
                      *land = work->data->land + y * frame->width;
        for (int64_t x = 0, end = 0; x < frame->width; x = end) {
            const int64_t most = min_i64(frame->width - x, FABRIC_PIECE);
            end = x + stretch_of_both(classes + x, land + x, most);
            paint(work, x, y, end - x);
        }
    }
}

SIMD_KERNEL(cut_rock,
            (const float *fabric, const float *contacts, int types, int64_t count, uint8_t *rock),
            (fabric, contacts, types, count, rock)) {
    for (int type = 0; type < types - 1; type++) {
        const float contact = contacts[type];
        SIMD_LOOP
        for (int64_t i = 0; i < count; i++)
            rock[i] = (uint8_t)(rock[i] + (fabric[i] > contact));
    }
}

SIMD_KERNEL(apply_rock,
            (const float *log2_k, const uint8_t *rock, const float *mix, int64_t count, float *k),
            (log2_k, rock, mix, count, k)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        k[i] *= fast_exp2(mix[i] * log2_k[rock[i]]);
}

SIMD_KERNEL(apply_swell, (const float *fabric, float swell, int64_t count, float *uplift),
            (fabric, swell, count, uplift)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++)
        uplift[i] *= 1 + swell * fabric[i] / sqrtf(1 + fabric[i] * fabric[i]);
}

static void paint_rock(const Work *work, int64_t x, int64_t y, int64_t count) {
    const UpliftData *data = work->data;
    const int64_t at = y * data->frame->width + x;
    float fabric[FABRIC_PIECE];
    fabric_row(&work->rock, x, y, count, fabric);
    cut_rock(fabric, work->contacts, work->options->rock_count, count, data->rock + at);
    for (int64_t i = at; work->own_rock && i < at + count; i++)
        if (work->own_rock[i])
            data->rock[i] = (uint8_t)(work->own_rock[i] - 1);
}

static void lay_rock(Work *work, Pool *pool) {
    const Frame *frame = work->data->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += FABRIC_PIECE)
            paint_rock(work, x, y, min_i64(FABRIC_PIECE, frame->width - x));
    pool_drop(pool, work->rock.nodes);
}

/* This follows the blend, so that contacts between rocks stay sharp. */
static void paint_rock_and_swell(const Work *work, int64_t x, int64_t y, int64_t count) {
    const UpliftData *data = work->data;
    const int64_t at = y * data->frame->width + x;
    if (!data->land[at])
        return;
    apply_rock(work->log2_rock_k, data->rock + at, work->mix + at, count, data->erodibility + at);
    float fabric[FABRIC_PIECE];
    fabric_row(&work->swell, x, y, count, fabric);
    apply_swell(fabric, (float)work->options->swell, count, work->data->uplift_mm_yr + at);
}

static Status find_own_rocks(Work *work, Pool *pool) {
    bool any = false;
    for (int c = 0; c < 256; c++)
        any |= work->options->classes[c].own_rock > 0;
    if (!any)
        return OK;
    work->own_rock = POOL_ARRAY(pool, uint8_t, frame_cells(work->data->frame));
    TRY(pool_status(pool));
    return outcrops_find(work->options, work->data, work->classes, work->own_rock);
}

static Status make_rates(Work *work, Pool *pool) {
    const UpliftData *data = work->data;
    const double blend_m = work->options->blend_m;
    TRY(weave_fabrics(work, pool));
    TRY(dissolve_lakes(work, pool));
    TRY(find_own_rocks(work, pool));
    lay_rock(work, pool);
    work->mix = POOL_ARRAY(pool, float, frame_cells(data->frame));
    TRY(pool_status(pool));
    paint_runs(work, paint_rates);
    TRY(blend_on_land(data->frame, data->land, blend_m, 3,
                      (float *[]){data->erodibility, work->mix, data->uplift_mm_yr}));
    paint_runs(work, paint_rock_and_swell);
    return OK;
}

Status uplift_make(const UpliftOptions *options, const UpliftData *data) {
    Work work = {.options = options, .data = data};
    Pool pool = {0};
    const Status status = make_rates(&work, &pool);
    pool_free(&pool);
    return status;
}
