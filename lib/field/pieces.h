/* A map's land in pieces that can be solved apart: each large landmass, and batches of islets. */
#ifndef GRABEN_FIELD_PIECES_H
#define GRABEN_FIELD_PIECES_H

#include "field/landmass.h"

typedef struct {
    char name[48]; /* from its own place in the world, so other land never changes it */
    Frame window;  /* holds it, with a rim of sea wherever the map has room for one */
    const Landmass *masses;
    int64_t count, cells;
} Piece;

typedef struct {
    Piece *items; /* the most land first */
    int64_t count;
} Pieces;

/* Reorders the landmasses, which the pieces point into. */
Status pieces_make(const Frame *frame, Landmasses *landmasses, Pool *pool, Pieces *pieces);

/* Copies a piece's own cells, of `size` bytes each, from the whole map into its zeroed window. */
void piece_cut(const Frame *frame, const Piece *piece, const void *map, int64_t size, void *window);

/* Copies a window's cells back where `land`, which is the window's, is not 0. */
void piece_paste(const Frame *frame, const Frame *window, const uint8_t *land, const void *values,
                 int64_t size, void *map);

#endif
