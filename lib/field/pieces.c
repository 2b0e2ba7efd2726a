#include "field/pieces.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/window.h"

/* A landmass is an islet below either of these sizes, which bounds the number of pieces. */
enum { ISLET_CELLS = 1024, ISLETS_PER_WORLD = 1024, BLOCKS_ACROSS = 6 };

typedef struct {
    int64_t block; /* of an islet, in raster order; -1 for a piece of its own */
    int64_t rank;
    Landmass mass;
} Member;

static int64_t block_side(const Frame *frame) {
    return ceil_div(max_i64(frame->width, frame->height), BLOCKS_ACROSS);
}

static int64_t block_of(const Frame *frame, const Landmass *mass) {
    if (mass->cells >= max_i64(ISLET_CELLS, frame_cells(frame) / ISLETS_PER_WORLD))
        return -1;
    return mass->row / block_side(frame) * BLOCKS_ACROSS + mass->column / block_side(frame);
}

static int compare_members(const void *a, const void *b) {
    const Member *p = a, *q = b;
    return p->block != q->block ? COMPARE(p->block, q->block) : COMPARE(p->rank, q->rank);
}

static int compare_pieces(const void *a, const void *b) {
    const Piece *p = a, *q = b;
    return p->cells != q->cells ? COMPARE(q->cells, p->cells) : strcmp(p->name, q->name);
}

static Frame window_around(const Frame *frame, const Landmass *masses, int64_t count) {
    int64_t left = INT64_MAX, top = INT64_MAX, right = 0, bottom = 0;
    for (const Landmass *mass = masses; mass < masses + count; mass++) {
        left = min_i64(left, mass->column - 1);
        top = min_i64(top, mass->row - 1);
        right = max_i64(right, mass->column + mass->width + 1);
        bottom = max_i64(bottom, mass->row + mass->height + 1);
    }
    return window_of_cells(frame, left, top, right, bottom);
}

/* A landmass is named for its first cell in raster order, and a batch for its block. */
static void name_piece(const Frame *frame, int64_t block, Piece *piece) {
    const Landmass *mass = piece->masses;
    int64_t column = frame->width;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        column = run->row == mass->row ? min_i64(column, run->column) : column;
    snprintf(piece->name, sizeof piece->name, "%s-%lld-%lld", block < 0 ? "land" : "islets",
             (long long)(block < 0 ? column : block % BLOCKS_ACROSS),
             (long long)(block < 0 ? mass->row : block / BLOCKS_ACROSS));
}

Status pieces_make(const Frame *frame, Landmasses *landmasses, Pool *pool, Pieces *pieces) {
    const int64_t count = landmasses->count;
    Member *members = POOL_ARRAY(pool, Member, count);
    *pieces =
        (Pieces){POOL_ARRAY(pool, Piece, ISLETS_PER_WORLD * 2 + BLOCKS_ACROSS * BLOCKS_ACROSS), 0};
    TRY(pool_status(pool));
    for (int64_t i = 0; i < count; i++)
        members[i] = (Member){block_of(frame, &landmasses->items[i]), i, landmasses->items[i]};
    qsort(members, (size_t)count, sizeof *members, compare_members);
    for (int64_t i = 0; i < count;) {
        const int64_t block = members[i].block;
        Piece *piece = &pieces->items[pieces->count++];
        piece->masses = &landmasses->items[i];
        do {
            landmasses->items[i] = members[i].mass;
            piece->cells += members[i++].mass.cells;
            piece->count++;
        } while (block >= 0 && i < count && members[i].block == block);
        piece->window = window_around(frame, piece->masses, piece->count);
        name_piece(frame, block, piece);
    }
    qsort(pieces->items, (size_t)pieces->count, sizeof(Piece), compare_pieces);
    pool_drop(pool, members);
    return OK;
}

void piece_cut(const Frame *frame, const Piece *piece, const void *map, int64_t size,
               void *window) {
    const Frame *to = &piece->window;
    for (const Landmass *mass = piece->masses; mass < piece->masses + piece->count; mass++) {
        PARALLEL_FOR(i, 0, mass->run_count, mass->cells) {
            const Run run = mass->runs[i];
            const int64_t x = wrap_i64(frame->column + run.column - to->column, frame->world_width);
            const char *from = (const char *)map + (run.row * frame->width + run.column) * size;
            const size_t bytes = (size_t)(run.length * size);
            /* Memory that only zeros would go to is never touched, and so costs nothing. */
            if (*from || memcmp(from, from + 1, bytes - 1) != 0)
                memcpy((char *)window + ((frame->row + run.row - to->row) * to->width + x) * size,
                       from, bytes);
        }
    }
}

void piece_paste(const Frame *frame, const Frame *window, const uint8_t *land, const void *values,
                 int64_t size, void *map) {
    const int64_t left = wrap_i64(window->column - frame->column, frame->world_width);
    PARALLEL_FOR(y, 0, window->height, frame_cells(window)) {
        const int64_t from = y * window->width, to = (window->row - frame->row + y) * frame->width;
        for (int64_t x = 0, end = 1; x < window->width; x = end++) {
            while (end < window->width && !land[from + end] == !land[from + x] &&
                   left + end != frame->width)
                end++;
            if (land[from + x])
                memcpy((char *)map + (to + wrap_i64(left + x, frame->width)) * size,
                       (const char *)values + (from + x) * size, (size_t)((end - x) * size));
        }
    }
}
