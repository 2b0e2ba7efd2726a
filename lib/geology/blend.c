#include "geology/blend.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/landmass.h"

/* A blend this close to a cell's own value differs only by rounding, and gets the value exactly. */
#define ROUNDING 2e-5F

typedef struct {
    const Frame *frame;
    double sigma_cells;
    int count;
    float *const *fields;
} Blend;

static int64_t map_index(const Blend *blend, const Run *run) {
    return run->row * blend->frame->width + run->column;
}

static int64_t box_index(const Blend *blend, const Landmass *mass, const Run *run) {
    return (run->row - mass->row) * mass->width + run_box_column(blend->frame, mass, run);
}

static bool varies(const Blend *blend, const Landmass *mass, const float *values) {
    const float first = values[map_index(blend, mass->runs)];
    int differs = 0;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count && !differs; run++)
        for (int64_t x = 0; x < run->length; x++)
            differs |= values[map_index(blend, run) + x] != first;
    return differs;
}

/* Blurs the landmass's values, or ones if there are none, into a new array over its box. */
static Status blur_box(const Blend *blend, const Landmass *mass, const float *values, Pool *pool,
                       float **blurred) {
    float *box = *blurred = POOL_ARRAY(pool, float, mass->width * mass->height);
    TRY(pool_status(pool));
    PARALLEL_ROWS(mass->cells)
    for (int64_t i = 0; i < mass->run_count; i++) {
        const Run *run = &mass->runs[i];
        const int64_t from = map_index(blend, run), to = box_index(blend, mass, run);
        for (int64_t x = 0; x < run->length; x++)
            box[to + x] = values ? values[from + x] : 1;
    }
    return blur(box, mass->width, mass->height, mass->rings, blend->sigma_cells);
}

static void divide(const Blend *blend, const Landmass *mass, const float *sums,
                   const float *weights, float *result) {
    PARALLEL_ROWS(mass->cells)
    for (int64_t i = 0; i < mass->run_count; i++) {
        const int64_t from = box_index(blend, mass, &mass->runs[i]);
        float *out = result + map_index(blend, &mass->runs[i]);
        for (int64_t x = 0; x < mass->runs[i].length; x++) {
            const float mean = sums[from + x] / weights[from + x];
            out[x] = fabsf(mean - out[x]) <= ROUNDING * fabsf(out[x]) + 1e-10F ? out[x] : mean;
        }
    }
}

static Status blend_fields(const Blend *blend, const Landmass *mass, Pool *pool) {
    float *weights = NULL, *sums = NULL;
    for (int field = 0; field < blend->count; field++) {
        float *result = blend->fields[field];
        if (!varies(blend, mass, result))
            continue;
        if (!weights)
            TRY(blur_box(blend, mass, NULL, pool, &weights));
        TRY(blur_box(blend, mass, result, pool, &sums));
        divide(blend, mass, sums, weights, result);
        pool_drop(pool, sums);
    }
    return OK;
}

static Status blend_landmass(void *blend, const Landmass *mass) {
    Pool pool = {0};
    const Status status = blend_fields(blend, mass, &pool);
    pool_free(&pool);
    return status;
}

Status blend_on_land(const Frame *frame, const uint8_t *land, double blend_m, int count,
                     float *const *fields) {
    if (blend_m == 0)
        return OK;
    Blend blend = {frame, blend_m / frame->cell_m, count, fields};
    Pool pool = {0};
    Landmasses landmasses;
    Status status = landmasses_find(frame, land, &pool, &landmasses);
    if (!status.failed)
        status = landmasses_each(&landmasses, blend_landmass, &blend);
    pool_free(&pool);
    return status;
}
