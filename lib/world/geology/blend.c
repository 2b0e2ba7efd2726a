/* A wide blend is made on blocks of cells and interpolated, which is far cheaper and as smooth. */
#include "world/geology/blend.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/blur.h"
#include "field/landmass.h"
#include "field/regrid.h"

/* A blend this close to a cell's own value differs only by rounding, and gets the value exactly. */
#define ROUNDING 2e-5F
#define BLOCKS_PER_SIGMA 4
#define PARTS_PER_THREAD 4

typedef struct {
    const Frame *frame;
    double sigma_cells;
    int count;
    float *const *fields;
} Blend;

/* One landmass's box, in blocks. */
typedef struct {
    const Frame *frame;
    const Landmass *mass;
    int64_t side, columns, rows;
    int64_t span; /* the cells that the columns cover: round a ring, blocks are narrowed to fit */
    int32_t *block,
        *west;   /* for each column of cells: its block, and the last block centre before it */
    float *east; /* and how far it is towards the next */
} Blocks;

static bool varies(const Frame *frame, const Landmass *mass, const float *values) {
    const float first = values[run_start(frame, mass->runs)];
    int differs = 0;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count && !differs; run++)
        for (int64_t x = 0; x < run->length; x++)
            differs |= values[run_start(frame, run) + x] != first;
    return differs;
}

static Status make_blocks(const Blend *blend, const Landmass *mass, Pool *pool, Blocks *blocks) {
    const int64_t side =
        (int64_t)fmin(fmax(1, blend->sigma_cells / BLOCKS_PER_SIGMA), FRAME_MAX_SIDE);
    const int64_t columns = ceil_div(mass->width, side);
    *blocks = (Blocks){blend->frame,
                       mass,
                       side,
                       columns,
                       ceil_div(mass->height, side),
                       mass->rings ? mass->width : columns * side,
                       POOL_ARRAY(pool, int32_t, mass->width),
                       POOL_ARRAY(pool, int32_t, mass->width),
                       POOL_ARRAY(pool, float, mass->width)};
    TRY(pool_status(pool));
    for (int64_t x = 0; x < mass->width; x++) {
        const Position position = regrid_position(x, columns, blocks->span);
        blocks->block[x] = (int32_t)position.index + (position.fraction >= 0.5F);
        blocks->west[x] = (int32_t)position.index;
        blocks->east[x] = position.fraction;
    }
    return OK;
}

static void add_run(const Blocks *blocks, const Run *run, const float *values, float *row) {
    const int64_t from = run_start(blocks->frame, run);
    const int32_t *block = blocks->block + run_box_column(blocks->frame, blocks->mass, run);
    if (blocks->side == 1) {
        for (int64_t x = 0; x < run->length; x++)
            row[*block + x] += values ? values[from + x] : 1;
        return;
    }
    for (int64_t x = 0, end = 0; x < run->length; x = end) {
        double sum = 0;
        for (; end < run->length && block[end] == block[x]; end++)
            sum += values ? values[from + end] : 1;
        row[block[x]] += (float)sum;
    }
}

/* On a sphere they are a window of a coarser one, to within a block. */
static Frame frame_of_blocks(const Blocks *blocks) {
    const Frame *world = blocks->frame;
    const Landmass *mass = blocks->mass;
    Frame frame = frame_of_world(blocks->columns, blocks->rows, 1, mass->rings);
    if (!world->sphere)
        return frame;
    frame.sphere = true;
    frame.world_width = ceil_div(world->world_width, blocks->side);
    frame.world_height = max_i64(ceil_div(world->world_height, blocks->side), frame.height);
    frame.row = clamp_i64((world->row + mass->row + blocks->side / 2) / blocks->side, 0,
                          frame.world_height - frame.height);
    return frame;
}

/* Blurs the landmass's values, or ones if there are none, into an array of blocks. */
static Status blur_blocks(const Blend *blend, const Blocks *blocks, const float *values,
                          float *sums) {
    const Landmass *mass = blocks->mass;
    const int parts = PARTS_PER_THREAD * parallel_threads(mass->cells);
    PARALLEL_FOR(part, 0, parts, mass->cells) {
        const int64_t top = blocks->rows * part / parts, bottom = blocks->rows * (part + 1) / parts;
        memset(sums + top * blocks->columns, 0,
               (size_t)((bottom - top) * blocks->columns) * sizeof *sums);
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
            const int64_t y = run->row - mass->row;
            if (y >= top * blocks->side && y < bottom * blocks->side)
                add_run(blocks, run, values, sums + y / blocks->side * blocks->columns);
        }
    }
    const Frame frame = frame_of_blocks(blocks);
    return blur_frame(&frame, sums, blend->sigma_cells / (double)blocks->side);
}

SIMD_INLINE float mean_of(float sum, float weight) {
    return sum / max_f(weight, 1e-30F);
}

SIMD_INLINE float unless_rounding(float mean, float own) {
    return fabsf(mean - own) <= ROUNDING * fabsf(own) + 1e-10F ? own : mean;
}

SIMD_KERNEL(take_means, (const float *sums, const float *weights, int64_t count, float *out),
            (sums, weights, count, out)) {
    SIMD_LOOP
    for (int64_t x = 0; x < count; x++)
        out[x] = unless_rounding(mean_of(sums[x], weights[x]), out[x]);
}

static void interpolate_run(const Blocks *blocks, const float *means, const Run *run, float *out) {
    const Landmass *mass = blocks->mass;
    const Position y =
        regrid_position(run->row - mass->row, blocks->rows, blocks->rows * blocks->side);
    const float *north = means + max_i64(y.index, 0) * blocks->columns,
                *south = means + min_i64(y.index + 1, blocks->rows - 1) * blocks->columns;
    const int64_t first = run_box_column(blocks->frame, mass, run);
    for (int64_t x = 0; x < run->length;) {
        const int32_t west = blocks->west[first + x];
        const int64_t a = extend_i64(west, blocks->columns, mass->rings),
                      b = extend_i64(west + 1, blocks->columns, mass->rings);
        const float left = lerp_f(north[a], south[a], y.fraction),
                    right = lerp_f(north[b], south[b], y.fraction);
        for (; x < run->length && blocks->west[first + x] == west; x++) {
            out[x] = unless_rounding(lerp_f(left, right, blocks->east[first + x]), out[x]);
        }
    }
}

/* Blocks of one cell need no interpolation. */
static void return_means(const Blocks *blocks, float *sums, const float *weights, float *field) {
    const Landmass *mass = blocks->mass;
    if (blocks->side > 1) {
        PARALLEL_CELLS(blocks->columns * blocks->rows)
        for (int64_t i = 0; i < blocks->columns * blocks->rows; i++)
            sums[i] = mean_of(sums[i], weights[i]);
    }
    PARALLEL_FOR(i, 0, mass->run_count, mass->cells) {
        const Run *run = &mass->runs[i];
        const int64_t at =
            (run->row - mass->row) * blocks->columns + run_box_column(blocks->frame, mass, run);
        float *out = field + run_start(blocks->frame, run);
        if (blocks->side > 1)
            interpolate_run(blocks, sums, run, out);
        else
            take_means(sums + at, weights + at, run->length, out);
    }
}

static Status blend_fields(const Blend *blend, const Landmass *mass, Pool *pool) {
    Blocks blocks;
    float *weights = NULL, *sums = NULL;
    for (float *const *field = blend->fields; field < blend->fields + blend->count; field++) {
        if (!varies(blend->frame, mass, *field))
            continue;
        if (!weights) {
            TRY(make_blocks(blend, mass, pool, &blocks));
            weights = POOL_ARRAY(pool, float, (blocks.columns * blocks.rows));
            sums = POOL_ARRAY(pool, float, (blocks.columns * blocks.rows));
            TRY(pool_status(pool));
            TRY(blur_blocks(blend, &blocks, NULL, weights));
        }
        TRY(blur_blocks(blend, &blocks, *field, sums));
        return_means(&blocks, sums, weights, *field);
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
