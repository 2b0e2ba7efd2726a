#include "paint/classify.h"

#include "base/numeric.h"

typedef struct {
    int64_t pixel;
    int class_index;
} Front;

/* Neighbour `n` of the nine in a square, or -1 past an edge. */
static int64_t neighbour(const Frame *frame, int64_t pixel, int n) {
    const int64_t x = pixel % frame->width + n % 3 - 1, y = pixel / frame->width + n / 3 - 1;
    if (y < 0 || y >= frame->height || (!frame->wrap && (x < 0 || x >= frame->width)))
        return -1;
    return y * frame->width + wrap_i64(x, frame->width);
}

/* Or -1 if there are only strokes around it. A side counts for more than a corner. */
static int commonest_beside(const Frame *frame, const bool *is_stroke, const uint8_t *classes,
                            int64_t pixel) {
    int around[9], best = -1, most = 0;
    for (int n = 0; n < 9; n++) {
        const int64_t other = neighbour(frame, pixel, n);
        around[n] = other < 0 || is_stroke[classes[other]] ? -1 : classes[other];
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
static int64_t peel(const Frame *frame, const bool *is_stroke, uint8_t *classes, uint8_t *listed,
                    const List *ring, List *next) {
    Front *front = ring->items;
    for (int64_t i = 0; i < ring->count; i++)
        front[i].class_index = commonest_beside(frame, is_stroke, classes, front[i].pixel);
    for (int64_t i = 0; i < ring->count; i++) {
        classes[front[i].pixel] = (uint8_t)front[i].class_index;
        for (int n = 0; n < 9; n++) {
            const int64_t other = neighbour(frame, front[i].pixel, n);
            if (other >= 0 && is_stroke[classes[other]] && !listed[other]) {
                listed[other] = 1;
                LIST_PUSH(next, Front, (Front){other, -1});
            }
        }
    }
    return ring->count;
}

Status dissolve_strokes(const Frame *frame, const bool is_stroke[256], uint8_t *classes,
                        int64_t *count) {
    *count = 0;
    if (!memchr(is_stroke, true, 256))
        return OK;
    Pool pool = {0};
    uint8_t *listed = POOL_ARRAY(&pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&pool));
    List rings[2] = {0};
    for (int64_t pixel = 0; pixel < frame_cells(frame); pixel++)
        if (is_stroke[classes[pixel]] && commonest_beside(frame, is_stroke, classes, pixel) >= 0) {
            listed[pixel] = 1;
            LIST_PUSH(&rings[0], Front, (Front){pixel, -1});
        }
    for (int turn = 0; rings[turn].count; turn = 1 - turn) {
        *count += peel(frame, is_stroke, classes, listed, &rings[turn], &rings[1 - turn]);
        rings[turn].count = 0;
    }
    const Status status = list_status(&rings[rings[1].refused_bytes > 0]);
    list_free(&rings[0]);
    list_free(&rings[1]);
    pool_free(&pool);
    TRY(status);
    return is_stroke[classes[0]]
               ? FAIL("every pixel is a stroke, so there is no class for them to take")
               : OK;
}
