/* New land must not dam the old. It is blended into the shore behind it, and then cut down along
 * the lowest ways to the sea wherever water would still stand. The old land is never touched. */
#include "base/heap.h"
#include "base/parallel.h"
#include "field/landmass.h"
#include "world/coast/deposit.h"

#define UNEVENNESS 0.45F  /* of a delta's plain, in doublings of its height */
#define SWALE_DELTAS 0.08 /* the size of its hollows, in lengths of the largest delta */
#define LEAST_SWALE_CELLS 9

enum { BLEND_ROUNDS = 24, WIDEN_ROUNDS = 3, REACHED = NEW_LAND + 1, BLOCK_CELLS = 16 };

typedef struct {
    int64_t cell, receiver; /* the receiver is -1 beside the sea */
    int32_t steps;          /* to the sea */
    float level_m;
} Way;

/* Relaxes toward a harmonic surface, which has no pits. */
static void blend(const Shore *shore, Way *ways, int64_t count, int rounds, bool may_rise) {
    const CoastData *data = shore->data;
    for (int round = 0; round < rounds; round++) {
        PARALLEL_FOR(i, 0, count, count) {
            const int64_t cell = ways[i].cell;
            int64_t around[8];
            cells_around(shore->frame, cell, around);
            float sum_m = 0;
            for (int k = 0; k < 8; k++) {
                const float beside_m = data->height_m[around[k] < 0 ? cell : around[k]];
                sum_m += (k & 1 ? 1.0F : 2.0F) * clamp_f(beside_m, 0, BERM_M);
            }
            ways[i].level_m = max_f((sum_m + 4 * data->height_m[cell]) / 16, SHALLOWEST_M);
        }
        PARALLEL_CELLS(count)
        for (int64_t i = 0; i < count; i++)
            if (!data->distributary[ways[i].cell] &&
                (may_rise || ways[i].level_m < data->height_m[ways[i].cell]))
                data->height_m[ways[i].cell] = ways[i].level_m;
    }
}

/* Creeks wind between the swells of an uneven plain. Over a smooth one they would be ruled lines.
 */
static void roughen(const Shore *shore, const Way *ways, int64_t count) {
    const Frame *frame = shore->frame;
    const double swale_m =
        fmax(SWALE_DELTAS * shore->options->delta_m, LEAST_SWALE_CELLS * frame->cell_m);
    const Fractal swales = shore_noise(shore, frame, NOISE_SWALES, swale_m, 3, 0.5);
    const float strength = UNEVENNESS * (float)shore->options->noise;
    float *height_m = shore->data->height_m;
    PARALLEL_FOR(i, 0, count, count) {
        const int64_t cell = ways[i].cell, x = cell % frame->width, y = cell / frame->width;
        if (!shore->data->distributary[cell])
            height_m[cell] = min_f(
                BERM_M, height_m[cell] * fast_exp2(strength * fractal_at(&swales, (double)x,
                                                                         noise_row(frame, y))));
    }
}

static bool comes_first(const void *first, const void *second) {
    const Way *a = first, *b = second;
    return a->level_m != b->level_m ? a->level_m < b->level_m
           : a->steps != b->steps   ? a->steps < b->steps
                                    : a->cell < b->cell;
}

static bool touches_sea(const Shore *shore, const int64_t around[8]) {
    for (int k = 0; k < 8; k++)
        if (around[k] >= 0 && shore->data->land[around[k]] == SEA)
            return true;
    return false;
}

/* Spreads from the sea, always at the lowest cell in reach, so ways keep to the floors of hollows.
 * It puts them in order, each after its receiver. */
static void flood(const Shore *shore, Way *ways, int64_t count, Way *spare) {
    const CoastData *data = shore->data;
    List heap = {.items = spare, .capacity = count}; /* each way is pushed once */
    int64_t around[8];
    for (int64_t i = 0; i < count; i++) {
        const int64_t cell = ways[i].cell;
        cells_around(shore->frame, cell, around);
        if (touches_sea(shore, around)) {
            data->land[cell] = REACHED;
            heap_push(&heap, &(Way){cell, -1, 1, data->height_m[cell]}, sizeof(Way), comes_first);
        }
    }
    for (int64_t i = 0; heap.count; i++) {
        heap_pop(&heap, &ways[i], sizeof(Way), comes_first);
        const Way way = ways[i];
        cells_around(shore->frame, way.cell, around);
        for (int k = 0; k < 8; k++)
            if (around[k] >= 0 && data->land[around[k]] == NEW_LAND) {
                data->land[around[k]] = REACHED;
                heap_push(&heap,
                          &(Way){around[k], way.cell, way.steps + 1, data->height_m[around[k]]},
                          sizeof(Way), comes_first);
            }
    }
}

/* The lowest new cell beside an old one that has lost the sea, or -1 if it has not. */
static int64_t new_outlet(const Shore *shore, int64_t cell) {
    const CoastData *data = shore->data;
    int64_t around[8], lowest = -1;
    cells_around(shore->frame, cell, around);
    if (touches_sea(shore, around))
        return -1;
    for (int k = 0; k < 8; k++)
        if (around[k] >= 0 && data->land[around[k]] == REACHED &&
            (lowest < 0 || data->height_m[around[k]] < data->height_m[lowest]))
            lowest = around[k];
    return lowest;
}

static void carve(const Shore *shore, Way *ways, int64_t count) {
    const CoastData *data = shore->data;
    float *height_m = data->height_m;
    PARALLEL_FOR(i, 0, count, count) {
        int64_t around[8];
        cells_around(shore->frame, ways[i].cell, around);
        ways[i].level_m = height_m[ways[i].cell];
        for (int k = 0; k < 8; k++)
            if (around[k] >= 0 && data->land[around[k]] == LAND &&
                height_m[around[k]] <= height_m[ways[i].cell] &&
                new_outlet(shore, around[k]) == ways[i].cell)
                ways[i].level_m =
                    min_f(ways[i].level_m, fall_toward_sea(height_m[around[k]], ways[i].steps));
    }
    PARALLEL_CELLS(count)
    for (int64_t i = 0; i < count; i++)
        height_m[ways[i].cell] = ways[i].level_m;
    for (int64_t i = count - 1; i >= 0; i--) {
        const Way way = ways[i];
        if (way.receiver >= 0 && height_m[way.receiver] >= height_m[way.cell])
            height_m[way.receiver] = fall_toward_sea(height_m[way.cell], way.steps - 1);
        data->land[way.cell] = NEW_LAND;
    }
}

/* The new land, in patches that do not touch, so that threads can flood one each. */
typedef struct {
    Way *ways;
    int64_t count, patches;
    int64_t *starts; /* each patch's first way, and then `count` */
} NewLand;

static int64_t block_of(const Frame *frame, const Frame *blocks, int64_t cell) {
    return cell / frame->width / BLOCK_CELLS * blocks->width + cell % frame->width / BLOCK_CELLS;
}

/* A patch is the new land in a connected set of blocks. */
static Status find_patches(const Shore *shore, const List *covered, Pool *pool, NewLand *land) {
    const Frame *frame = shore->frame;
    const Covered *items = covered->items;
    Frame blocks = *frame;
    blocks.width = blocks.world_width = ceil_div(frame->width, BLOCK_CELLS);
    blocks.height = blocks.world_height = ceil_div(frame->height, BLOCK_CELLS);
    uint8_t *is_used = POOL_ARRAY(pool, uint8_t, frame_cells(&blocks));
    int64_t *next = POOL_ARRAY(pool, int64_t, frame_cells(&blocks)); /* a count, and then a way */
    TRY(pool_status(pool));
    for (int64_t i = 0; i < covered->count; i++)
        if (shore->data->land[items[i].cell] == NEW_LAND) {
            const int64_t block = block_of(frame, &blocks, items[i].cell);
            is_used[block] = 1;
            next[block]++;
            land->count++;
        }
    Landmasses patches;
    TRY(landmasses_find(&blocks, is_used, pool, &patches));
    land->ways = POOL_ARRAY(pool, Way, 2 * land->count);
    land->starts = POOL_ARRAY(pool, int64_t, patches.count + 1);
    TRY(pool_status(pool));
    for (int64_t way = 0; land->patches < patches.count; land->starts[++land->patches] = way) {
        const Landmass *patch = &patches.items[land->patches];
        for (const Run *run = patch->runs; run < patch->runs + patch->run_count; run++)
            for (int64_t x = run->column; x < run->column + run->length; x++) {
                const int64_t cells = next[run->row * blocks.width + x];
                next[run->row * blocks.width + x] = way;
                way += cells;
            }
    }
    for (int64_t i = 0; i < covered->count; i++)
        if (shore->data->land[items[i].cell] == NEW_LAND)
            land->ways[next[block_of(frame, &blocks, items[i].cell)]++].cell = items[i].cell;
    return OK;
}

static void cut_ways(const Shore *shore, const NewLand *land) {
    PARALLEL_JOBS(land->count)
    for (int64_t patch = 0; patch < land->patches; patch++) {
        Way *ways = land->ways + land->starts[patch];
        flood(shore, ways, land->starts[patch + 1] - land->starts[patch], ways + land->count);
    }
    carve(shore, land->ways, land->count);
}

Status deposit_drain(const Shore *shore, const Deposit *deposit) {
    Pool pool = {0};
    NewLand land = {0};
    const Status status = find_patches(shore, &deposit->covered, &pool, &land);
    if (!status.failed) {
        blend(shore, land.ways, land.count, BLEND_ROUNDS, true);
        if (deposit->noise)
            roughen(shore, land.ways, land.count);
        cut_ways(shore, &land);
        blend(shore, land.ways, land.count, WIDEN_ROUNDS, false); /* gives the cuts banks */
        cut_ways(shore, &land);
    }
    pool_free(&pool);
    return status;
}
