#include "field/skeleton.h"

#include <stdlib.h>

void skeleton_add(Skeleton *skeleton, int64_t cell) {
    if (!skeleton->marks[cell])
        LIST_PUSH(&skeleton->cells, int64_t, cell);
    skeleton->marks[cell] = 1;
}

static void drop_cleared(Skeleton *skeleton) {
    int64_t *cells = skeleton->cells.items, kept = 0;
    for (int64_t i = 0; i < skeleton->cells.count; i++)
        if (skeleton->marks[cells[i]])
            cells[kept++] = cells[i];
    skeleton->cells.count = kept;
}

Status skeleton_tidy(Skeleton *skeleton) {
    drop_cleared(skeleton);
    list_sort(&skeleton->cells, sizeof(int64_t), compare_i64);
    return list_status(&skeleton->cells);
}

int64_t skeleton_index(const Skeleton *skeleton, int64_t cell) {
    const int64_t *cells = skeleton->cells.items;
    return (const int64_t *)bsearch(&cell, cells, (size_t)skeleton->cells.count, sizeof cell,
                                    compare_i64) -
           cells;
}

static bool is_marked(const Skeleton *skeleton, int64_t cell, int k) {
    const int64_t other = frame_neighbour(&skeleton->frame, cell, k);
    return other >= 0 && skeleton->marks[other];
}

static unsigned marked_neighbours(const Skeleton *skeleton, int64_t cell) {
    unsigned bits = 0;
    for (int k = 0; k < NEIGHBOURS; k++)
        bits |= (unsigned)is_marked(skeleton, cell, k) << k;
    return bits;
}

unsigned skeleton_links(const Skeleton *skeleton, int64_t cell) {
    const unsigned bits = marked_neighbours(skeleton, cell), straight = bits & 0x55;
    return bits & ~(straight << 1 | straight >> 1 | straight << 7);
}

int64_t skeleton_downstream(const Skeleton *skeleton, const float *course_m, int64_t cell) {
    int64_t next = cell;
    for (int k = 0; k < NEIGHBOURS; k++) {
        const int64_t other = frame_neighbour(&skeleton->frame, cell, k);
        next = is_marked(skeleton, cell, k) && course_m[other] < course_m[next] ? other : next;
    }
    return next;
}

/* A cell can go if it is no tip and its neighbours stay one piece (Yokoi's number is 1). */
static bool is_spare(unsigned bits) {
    const unsigned twice = bits | bits << 8;
    return __builtin_popcount(~bits & (twice >> 1 | twice >> 2) & 0x55) == 1 &&
           __builtin_popcount(bits) > 1;
}

/* Takes one layer off each side in turn, and returns how many cells went. */
static int64_t peel(Skeleton *skeleton, int64_t round, List *exposed) {
    static const int sides[] = {6, 2, 0, 4};
    const int64_t before = skeleton->cells.count;
    for (const int *side = sides; side < sides + COUNT_OF(sides); side++) {
        exposed->count = 0;
        for (int64_t i = 0; i < skeleton->cells.count; i++)
            if (!is_marked(skeleton, skeleton_cell(skeleton, i), *side) &&
                is_spare(marked_neighbours(skeleton, skeleton_cell(skeleton, i))))
                LIST_PUSH(exposed, int64_t, skeleton_cell(skeleton, i));
        for (int64_t i = 0; i < exposed->count; i++) {
            const int64_t cell = ((const int64_t *)exposed->items)[i];
            const unsigned bits = marked_neighbours(skeleton, cell);
            if (!is_spare(bits)) /* it has become a tip */
                continue;
            skeleton->marks[cell] = 0;
            for (int k = 0; k < NEIGHBOURS; k++)
                if (bits >> k & 1)
                    skeleton->marks[frame_neighbour(&skeleton->frame, cell, k)] =
                        (uint8_t)min_i64(round + 1, UINT8_MAX);
        }
        drop_cleared(skeleton);
    }
    return before - skeleton->cells.count;
}

/* Clears the cells from a tip to the first fork, if they are no more than `widths` of the stroke.
 */
static void cut_shoot(Skeleton *skeleton, int64_t tip, double widths, List *shoot) {
    int64_t cell = tip;
    shoot->count = 0;
    for (unsigned onward = skeleton_links(skeleton, cell); __builtin_popcount(onward) == 1;) {
        const int k = __builtin_ctz(onward);
        LIST_PUSH(shoot, int64_t, cell);
        cell = frame_neighbour(&skeleton->frame, cell, k);
        onward = skeleton_links(skeleton, cell) & ~(1U << (k ^ 4));
    }
    if (__builtin_popcount(skeleton_links(skeleton, cell)) < 3 ||
        (double)shoot->count > 2 * widths * skeleton_half_width(skeleton, cell))
        return;
    for (int64_t i = 0; i < shoot->count; i++)
        skeleton->marks[((const int64_t *)shoot->items)[i]] = 0;
}

Status skeleton_thin(Skeleton *skeleton) {
    List exposed = {0};
    TRY(skeleton_tidy(skeleton));
    for (int64_t round = 1; peel(skeleton, round, &exposed);)
        round++;
    return list_end(&exposed);
}

Status skeleton_prune(Skeleton *skeleton) {
    List cells = {0};
    for (int quarters = 1; quarters <= 4; quarters++) /* of two at one fork, the longer stays */
        for (int64_t i = 0; i < skeleton->cells.count; i++)
            if (skeleton->marks[skeleton_cell(skeleton, i)])
                cut_shoot(skeleton, skeleton_cell(skeleton, i), quarters / 4.0, &cells);
    drop_cleared(skeleton);
    peel(skeleton, 1, &cells);
    return list_end(&cells);
}
