#include "field/compare.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/columns.h"

enum { BLOCK = 2048 };

static double change_of(float a, float b, bool are_colors) {
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    if (!are_colors)
        return (double)b - a;
    double furthest = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double change = ((int32_t)b >> shift & 0xff) - ((int32_t)a >> shift & 0xff);
        furthest = fabs(change) > fabs(furthest) ? change : furthest;
    }
    return furthest;
}

/* Adds the count and the box of samples that come after all of `d`'s. */
static void widen(Difference *d, const Difference *later) {
    d->left = d->count ? min_i64(d->left, later->left) : later->left;
    d->top = d->count ? d->top : later->top;
    d->right = max_i64(d->right, later->right);
    d->bottom = later->bottom;
    d->count += later->count;
}

typedef struct {
    Difference d;
    double squares;
    int64_t compared;
} Part;

static void compare_block(const float *from, const float *to, int64_t first, int64_t count,
                          int64_t width, bool are_colors, double tolerance, float *changes,
                          Part *part) {
    Difference *d = &part->d;
    int64_t x = first % width, y = first / width;
    for (int64_t i = 0; i < count; i++) {
        const double change = change_of(from[i], to[i], are_colors);
        const bool has_data = !isnan(from[i]) && !isnan(to[i]);
        if (changes)
            changes[first + i] = isnan(change) ? NAN : (float)change;
        if (!(fabs(change) <= tolerance) ||
            (tolerance == 0 && has_data && float_bits(from[i]) != float_bits(to[i])))
            widen(d, &(Difference){.count = 1, .left = x, .top = y, .right = x, .bottom = y});
        d->holes += isnan(change) != 0;
        part->compared += has_data;
        part->squares += has_data ? change * change : 0;
        if (fabs(change) > d->maximum) {
            d->maximum = fabs(change);
            d->maximum_at = first + i;
        }
        y += ++x == width;
        x = x == width ? 0 : x;
    }
}

static Part compare_part(const Frame *frame, const Layer *a, const Layer *b, double tolerance,
                         int64_t index, float *changes) {
    const bool are_colors = a->type == LAYER_RGB8 && b->type == LAYER_RGB8;
    const int64_t end = frame_cells(frame) * (index + 1) / PARALLEL_PARTS;
    Part part = {0};
    for (int64_t first = frame_cells(frame) * index / PARALLEL_PARTS; first < end; first += BLOCK) {
        float from[BLOCK], to[BLOCK];
        const int64_t count = min_i64(BLOCK, end - first);
        layer_read(a, first, count, from);
        layer_read(b, first, count, to);
        if (changes || memcmp(from, to, (size_t)count * sizeof *from) != 0)
            compare_block(from, to, first, count, frame->width, are_colors, tolerance, changes,
                          &part);
        else
            for (int64_t i = 0; i < count; i++)
                part.compared += from[i] == from[i];
    }
    return part;
}

Difference compare_layers(const Frame *frame, const Layer *a, const Layer *b, double tolerance,
                          float *changes) {
    Part parts[PARALLEL_PARTS], all = {0};
    PARALLEL_JOBS(frame_cells(frame) / 4)
    for (int64_t i = 0; i < PARALLEL_PARTS; i++)
        parts[i] = compare_part(frame, a, b, tolerance, i, changes);
    for (const Part *part = parts; part < parts + PARALLEL_PARTS; part++) {
        if (part->d.count)
            widen(&all.d, &part->d);
        if (part->d.maximum > all.d.maximum) {
            all.d.maximum = part->d.maximum;
            all.d.maximum_at = part->d.maximum_at;
        }
        all.d.holes += part->d.holes;
        all.squares += part->squares;
        all.compared += part->compared;
    }
    all.d.rms = all.compared ? sqrt(all.squares / (double)all.compared) : 0;
    return all.d;
}

static bool are_alike(const Column *a, const Column *b) {
    bool alike = a->fold == b->fold && a->count == b->count;
    for (int i = 0; alike && i < a->count; i++)
        alike = a->slabs[i].foot == b->slabs[i].foot && a->slabs[i].top == b->slabs[i].top &&
                a->slabs[i].material == b->slabs[i].material;
    return alike;
}

/* All that is solid in either, less what is solid in both with one material. */
static int64_t steps_unlike(const List intervals[2]) {
    const Slab *a = intervals[0].items, *b = intervals[1].items;
    int64_t steps = 0;
    for (int side = 0; side < 2; side++)
        for (int64_t i = 0; i < intervals[side].count; i++)
            steps += (side ? b : a)[i].top - (side ? b : a)[i].foot;
    for (int64_t i = 0, j = 0; i < intervals[0].count && j < intervals[1].count;) {
        const int64_t shared = min_i64(a[i].top, b[j].top) - max_i64(a[i].foot, b[j].foot);
        steps -= max_i64(shared, 0) * (1 + (a[i].material == b[j].material));
        ++*(a[i].top < b[j].top ? &i : &j);
    }
    return steps;
}

Status compare_columns(const Frame *frame, const Layer *a, const Layer *b, double tolerance,
                       float *changes, Difference *difference) {
    const Columns views[] = {columns_view(a), columns_view(b)};
    const Pile *ours = &views[0].pile, *theirs = &views[1].pile;
    const bool share_beds =
        ours->bedded == theirs->bedded && ours->contact_count == theirs->contact_count &&
        memcmp(ours->contacts, theirs->contacts, (size_t)ours->contact_count * 4) == 0;
    ColumnCursor cursors[2] = {0};
    List intervals[2] = {0};
    Part all = {0};
    for (int64_t y = 0, i = 0; y < frame->height; y++)
        for (int64_t x = 0; x < frame->width; x++, i++) {
            const Column *pair[] = {columns_at(&views[0], x, y, &cursors[0]),
                                    columns_at(&views[1], x, y, &cursors[1])};
            if (share_beds && are_alike(pair[0], pair[1]))
                continue;
            for (int side = 0; side < 2; side++) {
                intervals[side].count = 0;
                column_intervals(&views[side].pile, pair[side], &intervals[side]);
            }
            const float unlike_m = (float)m_of_steps(steps_unlike(intervals));
            compare_block(&(float){0}, &unlike_m, i, 1, frame->width, false, tolerance, changes,
                          &all);
        }
    *difference = all.d;
    difference->rms = sqrt(all.squares / (double)frame_cells(frame));
    const Status status = list_status(&intervals[intervals[1].refused_bytes > 0]);
    list_free(&intervals[0]);
    list_free(&intervals[1]);
    return status;
}
