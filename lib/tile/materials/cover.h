/* Rules over a site: each covers a cell by its strength times the product of its tests. */
#ifndef GRABEN_TILE_MATERIALS_COVER_H
#define GRABEN_TILE_MATERIALS_COVER_H

#include "tile/materials/site.h"

enum { COVER_MAX_TERMS = 9 };

typedef enum {
    TEST_RANGE,    /* of a sum of fields: 1 from min to max, and 0 from `falloff` beyond them */
    TEST_LABELS,   /* 1 where the first field's value is admitted */
    TEST_MATERIALS /* the weight of the admitted materials; the fields are the eight of a Mix */
} TestKind;

typedef struct {
    TestKind kind;
    int fields[COVER_MAX_TERMS], field_count;
    float factors[COVER_MAX_TERMS];
    float min, max, falloff;
    bool admitted[256];
} CoverTest;

typedef struct {
    const char *place; /* in its file, for messages */
    int target;        /* a material, or a kind */
    float strength;
    int64_t rgb; /* in place of the material's own; -1 for none */
    const CoverTest *tests;
    int test_count;
} CoverRule;

/* Fills `cover` with values from 0 to 1. If they would all be 0 it may return false instead. */
bool cover_piece(const CoverRule *rule, const SitePiece *piece, float *cover);

#endif
