#include "field/dissolve.h"

#include "base/numeric.h"
#include "base/parallel.h"

typedef struct {
    int64_t cell;
    int class_index;
} Front;

/* Neighbour `n` of the nine in a square, or -1 past an edge. */
static int64_t neighbour(const Frame *frame, int64_t cell, int n) {
    const int64_t x = cell % frame->width + n % 3 - 1, y = cell / frame->width + n / 3 - 1;
    if (y < 0 || y >= frame->height || (!frame->wrap && (x < 0 || x >= frame->width)))
        return -1;
    return y * frame->width + wrap_i64(x, frame->width);
}

/* Or -1 if nothing around it spreads. A side counts for more than a corner. */
static int commonest_beside(const Frame *frame, const ClassRole *roles, const uint8_t *classes,
                            int64_t cell) {
    int around[9], best = -1, most = 0;
    for (int n = 0; n < 9; n++) {
        const int64_t other = neighbour(frame, cell, n);
        around[n] = other < 0 || roles[classes[other]] != CLASS_SPREADS ? -1 : classes[other];
    }
    for (int n = 0; n < 9; n++) {
        int votes = 0;
        for (int m = 0; m < 9 && around[n] >= 0; m++)
            votes += around[m] == around[n] ? 2 + m % 2 : 0;
        if (votes > most || (votes == most && around[n] < best)) {
            most = votes;
            best = around[n];
        }
    }
    return best;
}

/* Settles one ring at once, so that the result has no direction, and lists the next in `next`. */
static int64_t peel(const Frame *frame, const ClassRole *roles, uint8_t *classes, uint8_t *listed,
                    const List *ring, List *next) {
    Front *front = ring->items;
    for (int64_t i = 0; i < ring->count; i++)
        front[i].class_index = commonest_beside(frame, roles, classes, front[i].cell);
    for (int64_t i = 0; i < ring->count; i++) {
        classes[front[i].cell] = (uint8_t)front[i].class_index;
        for (int n = 0; n < 9; n++) {
            const int64_t other = neighbour(frame, front[i].cell, n);
            if (other >= 0 && roles[classes[other]] == CLASS_DISSOLVES && !listed[other]) {
                listed[other] = 1;
                LIST_PUSH(next, Front, (Front){other, -1});
            }
        }
    }
    return ring->count;
}

/* The first ring: the cells of a row that dissolve and touch one that spreads. */
static void list_row(const Frame *frame, const ClassRole *roles, const uint8_t *classes, int64_t y,
                     uint8_t *listed, List *ring) {
    const uint8_t *row = classes + y * frame->width, *end = row + frame->width;
    for (int c = 0; c < 256; c++)
        for (const uint8_t *at = row;
             roles[c] == CLASS_DISSOLVES && (at = memchr(at, c, (size_t)(end - at))); at++)
            if (commonest_beside(frame, roles, classes, at - classes) >= 0) {
                listed[at - classes] = 1;
                LIST_PUSH(ring, Front, (Front){at - classes, -1});
            }
}

Status dissolve_classes(const Frame *frame, const ClassRole roles[256], uint8_t *classes,
                        int64_t *count) {
    *count = 0;
    Pool pool = {0};
    uint8_t *listed = POOL_ARRAY(&pool, uint8_t, frame_cells(frame));
    List *rows = POOL_ARRAY(&pool, List, frame->height), rings[2] = {0};
    Status status = pool_status(&pool);
    if (!status.failed) {
        PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
            list_row(frame, roles, classes, y, listed, &rows[y]);
        status = list_gather(rings, rows, frame->height, sizeof(Front));
    }
    for (int turn = 0; rings[turn].count; turn = 1 - turn) {
        *count += peel(frame, roles, classes, listed, &rings[turn], &rings[1 - turn]);
        rings[turn].count = 0;
    }
    if (!status.failed)
        status = list_status(&rings[rings[1].refused_bytes > 0]);
    list_free(&rings[0]);
    list_free(&rings[1]);
    pool_free(&pool);
    return status;
}
