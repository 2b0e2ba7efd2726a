/* A cell is wide if it lies in a square of 3 x 3 cells of its own kind. It is thin if neither it
 * nor any neighbour of its kind is wide: so the corners and rough edges of large shapes are not. */
#include "base/parallel.h"
#include "flow/lattice.h"
#include "measure/plan/plan.h"

enum { TILE = 256, BAND = 32, HALO = 3, STRIDE = TILE + 64, ROWS = BAND + 2 * HALO };

/* A piece of the map with a halo. Past the map's edges, the edge cells repeat. */
typedef struct {
    uint8_t kind[ROWS * STRIDE], core[ROWS * STRIDE], wide[ROWS * STRIDE];
} Tile;

SIMD_KERNEL(load_kinds, (const uint8_t *land, const uint8_t *classes, int64_t count, uint8_t *kind),
            (land, classes, count, kind)) {
    for (int64_t i = 0; i < count; i++)
        kind[i] = land[i] ? 0 : THIN_SEA;
    for (int64_t i = 0; classes && i < count; i++)
        kind[i] |= classes[i];
}

static void load_tile(const Proposal *p, int64_t left, int64_t top, Tile *tile) {
    const int64_t width = p->frame->width, inside = min_i64(TILE, width - left);
    const uint8_t *classes = p->classes ? p->classes->data : NULL;
    for (int64_t y = 0; y < ROWS; y++) {
        const int64_t row = clamp_i64(top + y - HALO, 0, p->frame->height - 1) * width;
        for (int64_t x = 0, count = 1; x < inside + 2 * HALO; x += count) {
            const int64_t cell = row + extend_i64(left + x - HALO, width, frame_wraps(p->frame));
            count = x == HALO ? inside : 1;
            load_kinds(p->land + cell, classes ? classes + cell : NULL, count,
                       tile->kind + y * STRIDE + x);
        }
    }
}

/* Whether a cell is marked, or a neighbour of its kind is. */
SIMD_INLINE uint8_t is_or_touches(const uint8_t *kind, const uint8_t *mark) {
    uint8_t any = *mark;
    UNROLLED
    for (int k = 0; k < NEIGHBOURS; k++)
        any |= (kind[neighbour_offset(k, STRIDE)] == *kind) & mark[neighbour_offset(k, STRIDE)];
    return any;
}

/* Leaves the thin cells marked in `core`. Each step spoils one more ring of the halo. */
SIMD_KERNEL(mark_thin, (Tile * tile), (tile)) {
    enum { RING = STRIDE + 1, SIZE = ROWS * STRIDE };
    SIMD_LOOP
    for (int i = RING; i < SIZE - RING; i++) {
        uint8_t all = 1;
        UNROLLED
        for (int k = 0; k < NEIGHBOURS; k++)
            all &= tile->kind[i + neighbour_offset(k, STRIDE)] == tile->kind[i];
        tile->core[i] = all;
    }
    SIMD_LOOP
    for (int i = 2 * RING; i < SIZE - 2 * RING; i++)
        tile->wide[i] = is_or_touches(tile->kind + i, tile->core + i);
    SIMD_LOOP
    for (int i = 3 * RING; i < SIZE - 3 * RING; i++)
        tile->core[i] = !is_or_touches(tile->kind + i, tile->wide + i);
}

static void count_band(const Proposal *p, int64_t top, Thin *thin) {
    const Frame *frame = p->frame;
    Tile tile = {0};
    for (int64_t left = 0; left < frame->width; left += TILE) {
        const int64_t count = min_i64(TILE, frame->width - left);
        load_tile(p, left, top, &tile);
        mark_thin(&tile);
        for (int64_t y = 0; y < min_i64(BAND, frame->height - top); y++) {
            const int64_t start = (y + HALO) * STRIDE + HALO;
            const bool has_any = memchr(tile.core + start, 1, (size_t)count);
            for (int64_t x = 0; has_any && x < count; x++) {
                const int64_t cell = (top + y) * frame->width + left + x;
                const int kind = tile.kind[start + x];
                if (tile.core[start + x])
                    thin->first[kind] =
                        thin->cells[kind]++ ? min_i64(thin->first[kind], cell) : cell;
            }
        }
    }
}

void find_thin_features(const Proposal *proposal, Thin *thin) {
    *thin = (Thin){0};
    PARALLEL_JOBS(frame_cells(proposal->frame))
    for (int64_t top = 0; top < proposal->frame->height; top += BAND) {
        Thin band = {0};
        count_band(proposal, top, &band);
#pragma omp critical(thin_features)
        for (int kind = 0; kind < THIN_KINDS; kind++) {
            if (band.cells[kind] && (!thin->cells[kind] || band.first[kind] < thin->first[kind]))
                thin->first[kind] = band.first[kind];
            thin->cells[kind] += band.cells[kind];
        }
    }
}
