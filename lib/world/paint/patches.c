#include "world/paint/patches.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/sets.h"

enum { LEAST_LETTER_PX = 5, LETTERS_A_SIDE = 7, LEAST_WORD = 3 };

/* A sweep of a chamfer distance, down the map (1) or up it (-1). Another class counts as 0 if
 * `others_are_near`, and is otherwise a wall. */
static void sweep(const ClassMap *map, int way, bool others_are_near, uint8_t *steps) {
    const int64_t width = map->width, height = map->height;
    for (int64_t row = 0; row < height; row++)
        for (int64_t column = 0; column < width; column++) {
            const int64_t x = way > 0 ? column : width - 1 - column;
            const int64_t i = (way > 0 ? row : height - 1 - row) * width + x;
            const int64_t before[4] = {column ? i - way : i, row ? i - way * width : i,
                                       row && x ? i - way * width - 1 : i,
                                       row && x + 1 < width ? i - way * width + 1 : i};
            int least = steps[i];
            for (int n = 0; n < 4; n++) {
                const int through = map->classes[before[n]] == map->classes[i]
                                        ? steps[before[n]] + 1
                                    : others_are_near ? 1
                                                      : 255;
                least = through < least ? through : least;
            }
            steps[i] = (uint8_t)least;
        }
}

/* How many steps of a king each pixel is from another class, up to 255. */
static void class_map_depths(const ClassMap *map, uint8_t *depths) {
    memory_set(depths, 255, map->width * map->height);
    sweep(map, 1, true, depths);
    sweep(map, -1, true, depths);
    sweep(map, 1, true, depths); /* an edge that only the upward sweep saw reaches downward too */
}

/* What an opening by a square leaves out, but for a pixel round it, where a square rounds badly. */
static void class_map_thin_parts(const ClassMap *map, int radius, uint8_t *is_thin) {
    class_map_depths(map, is_thin);
    for (int64_t i = 0; i < map->width * map->height; i++)
        is_thin[i] = is_thin[i] > radius ? 0 : 255;
    sweep(map, 1, false, is_thin);
    sweep(map, -1, false, is_thin);
    for (int64_t i = 0; i < map->width * map->height; i++)
        is_thin[i] = is_thin[i] > radius + 1;
}

/* Returns the number of patches. */
static int64_t number_pixels(const ClassMap *map, bool by_corners, uint32_t *parents) {
    const int64_t width = map->width;
    const uint8_t *classes = map->classes;
    for (int64_t y = 0, i = 0; y < map->height; y++)
        for (int64_t x = 0; x < width; x++, i++) {
            const bool runs_on = x && classes[i - 1] == classes[i];
            parents[i] = runs_on ? parents[i - 1] : (uint32_t)i;
            if (y && classes[i - width] == classes[i]) {
                if (!runs_on || classes[i - width - 1] != classes[i])
                    sets_join(parents, i, i - width);
                continue;
            }
            for (int east = -1; east <= 1 && y && by_corners; east += 2)
                if (x + east >= 0 && x + east < width && classes[i - width + east] == classes[i])
                    sets_join(parents, i, i - width + east);
        }
    uint32_t count = 0; /* a parent comes before its child, so it has its number by then */
    for (int64_t i = 0; i < width * map->height; i++)
        parents[i] = parents[i] == i ? count++ : parents[parents[i]];
    return count;
}

Status patches_find(const ClassMap *map, bool by_corners, Pool *pool, Patches *patches) {
    const int64_t width = map->width, height = map->height;
    const uint8_t *classes = map->classes;
    patches->of_pixel = POOL_ARRAY(pool, uint32_t, width * height);
    uint8_t *depths = POOL_ARRAY(pool, uint8_t, width * height);
    TRY(pool_status(pool));
    patches->count = number_pixels(map, by_corners, patches->of_pixel);
    patches->items = POOL_ARRAY(pool, MapPatch, patches->count);
    TRY(pool_status(pool));
    class_map_depths(map, depths);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++) {
            const int64_t i = y * width + x;
            MapPatch *patch = &patches->items[patches->of_pixel[i]];
            if (!patch->pixels++)
                *patch = (MapPatch){x, y, x, y, 1, .class_index = classes[i]};
            patch->left = x < patch->left ? x : patch->left;
            patch->right = x > patch->right ? x : patch->right;
            patch->bottom = y;
            patch->depth = depths[i] > patch->depth ? depths[i] : patch->depth;
            patch->border += !x + !y + (x + 1 == width) + (y + 1 == height);
            if (depths[i] == 1)
                patch->edge += (x && classes[i - 1] != classes[i]) +
                               (y && classes[i - width] != classes[i]) +
                               (x + 1 < width && classes[i + 1] != classes[i]) +
                               (y + 1 < height && classes[i + width] != classes[i]);
        }
    pool_drop(pool, depths);
    return OK;
}

Status patches_find_thin(const ClassMap *map, int radius, Pool *pool, Patches *patches) {
    const ClassMap split = {map->width, map->height,
                            POOL_ARRAY(pool, uint8_t, map->width * map->height)};
    TRY(pool_status(pool));
    class_map_thin_parts(map, radius, split.classes);
    for (int64_t i = 0; i < map->width * map->height; i++)
        split.classes[i] = (uint8_t)(map->classes[i] + PATCH_THIN * split.classes[i]);
    return patches_find(&split, true, pool, patches);
}

static int64_t height_of(const MapPatch *patch) {
    return patch->bottom - patch->top + 1;
}

/* An I or an l is stouter than a line, and so is a bold letter. */
static bool may_be_letter(const ClassMap *map, const MapPatch *patch) {
    const int64_t height = height_of(patch);
    return height >= LEAST_LETTER_PX && height * LETTERS_A_SIDE <= class_map_side(map) &&
           !patch->border && 12 * patch->pixels >= height * (patch->right - patch->left) &&
           patch->right - patch->left < 6 * height && 4 * patch->depth <= height + 3 &&
           patch->edge * patch->edge >= 22 * patch->pixels;
}

/* Two letters share their foot, or their head if one hangs below the line. */
static bool are_next_letters(const MapPatch *a, const MapPatch *b) {
    const int64_t tall = max_i64(height_of(a), height_of(b)),
                  low = min_i64(height_of(a), height_of(b)), slack = 1 + low / 16;
    const int64_t gap = max_i64(a->left - b->right, b->left - a->right);
    return a->class_index == b->class_index && tall <= 2 * low && gap > -low / 4 && gap <= tall &&
           (llabs(a->bottom - b->bottom) <= slack || llabs(a->top - b->top) <= slack);
}

Status patches_find_words(const ClassMap *map, Patches *patches) {
    Pool pool = {0};
    uint32_t *letters = POOL_ARRAY(&pool, uint32_t, patches->count);
    uint32_t *words = POOL_ARRAY(&pool, uint32_t, patches->count);
    uint32_t *lengths = POOL_ARRAY(&pool, uint32_t, patches->count);
    const Status status = pool_status(&pool);
    int64_t count = 0;
    for (int64_t i = 0; i < patches->count && !status.failed; i++)
        if (may_be_letter(map, &patches->items[i]))
            letters[count++] = (uint32_t)i;
    sets_start(words, count);
    for (int64_t a = 0; a < count; a++) { /* they are in the order of their tops */
        const MapPatch *letter = &patches->items[letters[a]];
        for (int64_t b = a + 1; b < count && patches->items[letters[b]].top < letter->bottom; b++)
            if (are_next_letters(letter, &patches->items[letters[b]]))
                sets_join(words, a, b);
    }
    for (int64_t i = 0; i < count; i++) {
        const MapPatch *letter = &patches->items[letters[i]];
        /* Letters that touch are one patch, which counts for two. */
        lengths[sets_root(words, i)] +=
            2 * (letter->right - letter->left) > 3 * height_of(letter) ? 2 : 1;
    }
    for (int64_t i = 0; i < count; i++)
        patches->items[letters[i]].is_in_word = lengths[sets_root(words, i)] >= LEAST_WORD;
    pool_free(&pool);
    return status;
}
