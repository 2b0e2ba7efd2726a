#include "world/paint/census.h"

#include "base/numeric.h"
#include "base/parallel.h"

enum {
    MOST_SOLIDS = 4096, /* only the commonest colours are compared */
    NEXT_COLOR2 = 12,   /* two codes in each channel */
};

static void pack_colors(const Census *census) {
    PARALLEL_FOR(y, 0, census->height, census->width * census->height) {
        uint32_t *row = census->pixels + y * census->width;
        for (int64_t x = 0; x < census->width; x++) /* alpha is the top byte */
            row[x] = row[x] >> 31 ? __builtin_bswap32(row[x]) >> 8 : COLOR_CLEAR;
    }
}

static bool has_flat_square(const Census *census, int64_t y, int64_t first, int64_t end) {
    const uint32_t *row = census->pixels + y * census->width;
    int64_t columns = 0;
    for (int64_t x = first; y > 0 && y + 1 < census->height && x < end && columns < 3; x++)
        columns =
            row[x - census->width] == row[x] && row[x + census->width] == row[x] ? columns + 1 : 0;
    return columns == 3;
}

/* `slots` holds, for each colour, one more than its place in `paints`. */
static void count_row(const Census *census, int64_t y, uint32_t *slots, List *paints) {
    const uint32_t *row = census->pixels + y * census->width;
    for (int64_t x = 0, end = 0; x < census->width; x = end) {
        while (end < census->width && row[end] == row[x])
            end++;
        if (!slots[row[x]]) {
            LIST_PUSH(paints, Paint, (Paint){.rgb = row[x], .first = y * census->width + x});
            slots[row[x]] = (uint32_t)paints->count;
        }
        if (!paints->items || paints->refused_bytes > 0)
            return;
        Paint *paint = (Paint *)paints->items + slots[row[x]] - 1;
        paint->pixels += end - x;
        paint->is_flat = paint->is_flat || has_flat_square(census, y, x, end);
    }
}

static int compare_paints(const void *a, const void *b) {
    const Paint *p = a, *q = b;
    return p->pixels != q->pixels ? COMPARE(q->pixels, p->pixels) : COMPARE(p->rgb, q->rgb);
}

static Status index_pixels(Census *census, uint32_t *slots, List *paints, Pool *pool) {
    for (int64_t y = 0; y < census->height; y++)
        count_row(census, y, slots, paints);
    TRY(list_status(paints));
    list_sort(paints, sizeof(Paint), compare_paints);
    census->count = paints->count;
    census->paints = POOL_ARRAY(pool, Paint, census->count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < census->count; i++) {
        census->paints[i] = ((const Paint *)paints->items)[i];
        slots[census->paints[i].rgb] = (uint32_t)i;
    }
    PARALLEL_FOR(y, 0, census->height, census->width * census->height)
        for (int64_t i = y * census->width; i < (y + 1) * census->width; i++)
            census->pixels[i] = slots[census->pixels[i]];
    return OK;
}

static void find_solids(const Census *census) {
    const int64_t count = min_i64(census->count, MOST_SOLIDS);
    for (Paint *paint = census->paints; paint < census->paints + count; paint++) {
        int64_t beside = 0;
        for (int64_t i = 0; i < count && paint->is_flat && 2 * beside < paint->pixels; i++)
            if (census->paints + i != paint && census->paints[i].rgb != COLOR_CLEAR &&
                color_distance2(census->paints[i].rgb, paint->rgb) <= NEXT_COLOR2)
                beside += census->paints[i].pixels;
        paint->is_solid = paint->is_flat && 2 * beside < paint->pixels;
    }
}

Status census_take(Picture *picture, Pool *pool, Census *census) {
    *census = (Census){picture->width, picture->height, (uint32_t *)picture->pixels, NULL, 0};
    uint32_t *slots = POOL_ARRAY(pool, uint32_t, COLOR_CLEAR + 1);
    TRY(pool_status(pool));
    memory_expect_sparse(slots, (COLOR_CLEAR + 1) * (int64_t)sizeof *slots);
    pack_colors(census);
    List paints = {0};
    const Status status = index_pixels(census, slots, &paints, pool);
    list_free(&paints);
    pool_drop(pool, slots);
    if (!status.failed)
        find_solids(census);
    return status;
}
