#include "tile/scatter/spots.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/bilinear.h"

/* The least distance is this many lattice cells, so rivals lie within NEAR cells. A round looks
 * that far twice, and after three rounds under 2 % of the places are still open. */
#define SPACING_CELLS 1.5
enum { NEAR = 2, ROUNDS = 3, MARGIN = 2 * NEAR * ROUNDS, SIDE = 256, INNER = SIDE - 2 * MARGIN };

typedef struct {
    float x[SIDE * SIDE], y[SIDE * SIDE]; /* within its cell */
    int32_t rank[SIDE * SIDE];            /* 0 once it is out, and STAYS once it is in */
    int32_t rival[SIDE * SIDE];           /* the highest rank near it */
} Board;

#define STAYS INT32_MAX

typedef struct {
    double cell_m;
    int64_t period; /* cells round the world, or 0 */
    uint32_t seed;
} Darts;

static int64_t column_of(const Darts *darts, int64_t column) {
    return darts->period ? wrap_i64(column, darts->period) : column;
}

static uint32_t luck_of(const Darts *darts, int64_t column, int64_t row) {
    return hash_at(darts->seed, (int32_t)column_of(darts, column), (int32_t)row);
}

SIMD_KERNEL(find_rivals, (Board * board, int rows), (board, rows)) {
    for (int y = NEAR; y < rows - NEAR; y++) {
        int32_t *rival = board->rival + y * SIDE;
        memset(rival, 0, SIDE * sizeof *rival);
        for (int dy = -NEAR; dy <= NEAR; dy++)
            for (int dx = -NEAR; dx <= NEAR; dx++) {
                if (!dx && !dy)
                    continue;
                SIMD_LOOP
                for (int x = NEAR; x < SIDE - NEAR; x++) {
                    const int own = y * SIDE + x, other = own + dy * SIDE + dx;
                    const float east = board->x[other] - board->x[own] + (float)dx;
                    const float north = board->y[other] - board->y[own] + (float)dy;
                    const int32_t rank = board->rank[other];
                    const bool close =
                        east * east + north * north < (float)(SPACING_CELLS * SPACING_CELLS);
                    rival[x] = (close & (rank > rival[x])) ? rank : rival[x];
                }
            }
    }
}

static void play(const Darts *darts, int64_t column, int64_t row, int rows, Board *board) {
    const int cells = rows * SIDE;
    for (int i = 0; i < cells; i++) {
        const uint32_t luck = luck_of(darts, column + i % SIDE, row + i / SIDE);
        board->x[i] = (float)(luck & 0xffff) * 0x1p-16F;
        board->y[i] = (float)(luck >> 16) * 0x1p-16F;
        board->rank[i] = (int32_t)(hash_mix(luck) >> 2) + 1;
    }
    for (int round = 0; round < ROUNDS; round++) {
        find_rivals(board, rows);
        for (int i = 0; i < cells; i++)
            board->rank[i] = board->rank[i] > board->rival[i] ? STAYS : board->rank[i];
        if (round == ROUNDS - 1)
            break;
        find_rivals(board, rows);
        for (int i = 0; i < cells; i++)
            board->rank[i] = board->rival[i] == STAYS ? 0 : board->rank[i];
    }
}

static double millimetres(double metres) {
    return floor(metres * 1000) / 1000;
}

static void collect(const Frame *frame, const Darts *darts, const Board *board, int64_t column,
                    int64_t row, int64_t columns, int rows, List *spots) {
    for (int y = MARGIN; y < rows - MARGIN; y++)
        for (int x = MARGIN; x < MARGIN + columns; x++) {
            const int i = y * SIDE + x;
            if (board->rank[i] != STAYS)
                continue;
            const Dart spot = {
                millimetres(((double)column_of(darts, column + x) + board->x[i]) * darts->cell_m),
                millimetres(((double)(row + y) + board->y[i]) * darts->cell_m),
                hash_mix(~luck_of(darts, column + x, row + y))};
            if (bilinear_covers(frame, spot.east_m, spot.north_m) && spot.east_m >= 0 &&
                spot.north_m >= 0 && spot.east_m < frame_world_width_m(frame) &&
                spot.north_m < frame_world_height_m(frame))
                LIST_PUSH(spots, Dart, spot);
        }
}

Status spots_find(const Frame *frame, double spacing_m, uint32_t seed, List *spots) {
    Darts darts = {.cell_m = (spacing_m + 0.002) / SPACING_CELLS, .seed = seed};
    const double world_m = frame_world_width_m(frame);
    if (frame->wrap && world_m < darts.cell_m)
        return OK;
    if (frame->wrap) {
        darts.period = (int64_t)(world_m / darts.cell_m);
        darts.cell_m = world_m / (double)darts.period;
    }
    const double scale = frame->cell_m / darts.cell_m;
    const double count = ((double)frame->width * scale + 2) * ((double)frame->height * scale + 2);
    if (count > SPOTS_MAX_DARTS)
        return FAIL(
            "a spacing of %g m is too fine for so much ground, which would take %.2g trials "
            "of at most %.2g; scatter tiles, or a smaller window",
            spacing_m, count, SPOTS_MAX_DARTS);
    const int64_t west = (int64_t)floor((double)frame->column * scale) - 1;
    const int64_t south =
        (int64_t)floor((double)(frame->world_height - frame->row - frame->height) * scale) - 1;
    const int64_t width = min_i64((int64_t)((double)frame->width * scale) + 4,
                                  darts.period ? darts.period : INT64_MAX);
    const int64_t height = (int64_t)((double)frame->height * scale) + 4;
    const int64_t across = ceil_div(width, INNER), boards = across * ceil_div(height, INNER);
    Pool pool = {0};
    Board *scratch = POOL_ARRAY(&pool, Board, parallel_threads(width * height));
    List *found = POOL_ARRAY(&pool, List, boards);
    Status status = pool_status(&pool);
    if (!status.failed) {
        PARALLEL_JOBS(width * height)
        for (int64_t i = 0; i < boards; i++) {
            const int64_t x = i % across * INNER, y = i / across * INNER;
            const int rows = (int)min_i64(INNER, height - y) + 2 * MARGIN;
            Board *board = &scratch[omp_get_thread_num()];
            play(&darts, west + x - MARGIN, south + y - MARGIN, rows, board);
            collect(frame, &darts, board, west + x - MARGIN, south + y - MARGIN,
                    min_i64(INNER, width - x), rows, &found[i]);
        }
        status = list_gather(spots, found, boards, sizeof(Dart));
    }
    pool_free(&pool);
    return status;
}
