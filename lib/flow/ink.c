#include "flow/ink.h"

#include <stdlib.h>

void ink_add(Ink *ink, int64_t cell) {
    if (!ink->marks[cell])
        LIST_PUSH(&ink->cells, int64_t, cell);
    ink->marks[cell] = 1;
}

static int compare_cells(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void drop_cleared(Ink *ink) {
    int64_t *cells = ink->cells.items, kept = 0;
    for (int64_t i = 0; i < ink->cells.count; i++)
        if (ink->marks[cells[i]])
            cells[kept++] = cells[i];
    ink->cells.count = kept;
}

Status ink_tidy(Ink *ink) {
    drop_cleared(ink);
    list_sort(&ink->cells, sizeof(int64_t), compare_cells);
    return list_status(&ink->cells);
}

int64_t ink_index(const Ink *ink, int64_t cell) {
    const int64_t *cells = ink->cells.items;
    return (const int64_t *)bsearch(&cell, cells, (size_t)ink->cells.count, sizeof cell,
                                    compare_cells) -
           cells;
}

static bool has_ink(const Ink *ink, int64_t cell, int k) {
    const int64_t other = map_neighbour(&ink->frame, cell, k);
    return other >= 0 && ink->marks[other];
}

static unsigned inked_neighbours(const Ink *ink, int64_t cell) {
    unsigned bits = 0;
    for (int k = 0; k < NEIGHBOURS; k++)
        bits |= (unsigned)has_ink(ink, cell, k) << k;
    return bits;
}

unsigned ink_links(const Ink *ink, int64_t cell) {
    const unsigned bits = inked_neighbours(ink, cell), straight = bits & 0x55;
    return bits & ~(straight << 1 | straight >> 1 | straight << 7);
}

int64_t ink_downstream(const Ink *ink, const float *course_m, int64_t cell) {
    int64_t next = cell;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t other = map_neighbour(&ink->frame, cell, k);
        next = has_ink(ink, cell, k) && course_m[other] < course_m[next] ? other : next;
    }
    return next;
}

/* A cell can go if it is no tip and its neighbours stay one piece (Yokoi's number is 1). */
static bool is_spare(unsigned bits) {
    const unsigned twice = bits | bits << 8;
    return __builtin_popcount(~bits & (twice >> 1 | twice >> 2) & 0x55) == 1 &&
           __builtin_popcount(bits) > 1;
}

/* Takes one layer off the side that faces neighbour `side`, and returns how many cells went. */
static int64_t peel(Ink *ink, int side, int64_t round, List *exposed) {
    exposed->count = 0;
    for (int64_t i = 0; i < ink->cells.count; i++)
        if (!has_ink(ink, ink_cell(ink, i), side) &&
            is_spare(inked_neighbours(ink, ink_cell(ink, i))))
            LIST_PUSH(exposed, int64_t, ink_cell(ink, i));
    for (int64_t i = 0; i < exposed->count; i++) {
        const int64_t cell = ((const int64_t *)exposed->items)[i];
        const unsigned bits = inked_neighbours(ink, cell);
        ink->marks[cell] = 0;
        for (int k = 0; k < NEIGHBOURS; k++)
            if (bits >> k & 1)
                ink->marks[map_neighbour(&ink->frame, cell, k)] = (uint8_t)min_i64(round, 255);
    }
    drop_cleared(ink);
    return exposed->count;
}

/* Clears the cells from a tip to the first fork, if they are no more than `widths` of the stroke.
 */
static void cut_shoot(Ink *ink, int64_t tip, double widths, List *shoot) {
    int64_t cell = tip;
    shoot->count = 0;
    for (unsigned onward = ink_links(ink, cell); __builtin_popcount(onward) == 1;) {
        const int k = __builtin_ctz(onward);
        LIST_PUSH(shoot, int64_t, cell);
        cell = map_neighbour(&ink->frame, cell, k);
        onward = ink_links(ink, cell) & ~(1U << (k ^ 4));
    }
    if (__builtin_popcount(ink_links(ink, cell)) < 3 ||
        (double)shoot->count > 2 * widths * ink->marks[cell])
        return;
    for (int64_t i = 0; i < shoot->count; i++)
        ink->marks[((const int64_t *)shoot->items)[i]] = 0;
}

Status ink_thin(Ink *ink) {
    static const int sides[] = {6, 2, 0, 4};
    List cells = {0};
    TRY(ink_tidy(ink));
    for (int64_t round = 1, peeled = 1; peeled; round++) {
        peeled = 0;
        for (int i = 0; i < COUNT_OF(sides); i++)
            peeled += peel(ink, sides[i], round, &cells);
    }
    for (int quarters = 1; quarters <= 4; quarters++) /* of two at one fork, the longer stays */
        for (int64_t i = 0; i < ink->cells.count; i++)
            if (ink->marks[ink_cell(ink, i)])
                cut_shoot(ink, ink_cell(ink, i), quarters / 4.0, &cells);
    drop_cleared(ink);
    for (int i = 0; i < COUNT_OF(sides); i++)
        peel(ink, sides[i], 1, &cells);
    const Status status = list_status(&cells);
    list_free(&cells);
    return status;
}
