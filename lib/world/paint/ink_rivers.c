/* Rivers that were drawn in the sea's own colour, and would otherwise be arms of it. */
#include "grid/cells.h"
#include "world/paint/reading.h"
#include "world/paint/tone.h"

/* Shares of the map's longer side. */
#define WIDEST_HALF_RIVER 0.003
#define SHORTEST_RIVER 0.06

/* Where a thin part of the water meets the rest. */
typedef struct {
    int64_t sides, first;
    uint32_t water; /* the patch at `first` */
    bool is_strait; /* it meets that patch again, far off */
} Mouth;

static void find_mouths(const Reading *reading, const Patches *patches, int64_t far,
                        Mouth *mouths) {
    const ClassMap *map = &reading->map;
    const Frame frame = frame_of_world(map->width, map->height, 1, false);
    for (int64_t i = 0; i < map->width * map->height; i++) {
        const uint32_t own = patches->of_pixel[i];
        for (int k = 0; k < NEIGHBOURS && patches->items[own].class_index >= PATCH_THIN; k += 2) {
            const int64_t other = frame_neighbour(&frame, i, k);
            if (other < 0 || patches->of_pixel[other] == own ||
                reading->survey.classes[map->classes[other]].kind != GUESS_SEA)
                continue;
            Mouth *mouth = &mouths[own];
            const MapPatch *water = &patches->items[patches->of_pixel[other]];
            if (!mouth->sides++ || water->pixels > patches->items[mouth->water].pixels)
                *mouth = (Mouth){mouth->sides, i, patches->of_pixel[other], false};
            mouth->is_strait |= mouth->water == patches->of_pixel[other] &&
                                point_distance(frame_centre(&frame, i),
                                               frame_centre(&frame, mouth->first)) > (double)far;
        }
    }
}

static Status ink_rivers(Reading *reading, Pool *pool) {
    const double side = (double)class_map_side(&reading->map);
    const int radius = (int)fmax(2, WIDEST_HALF_RIVER * side + 0.5);
    Patches patches;
    TRY(patches_find_thin(&reading->map, radius, pool, &patches));
    Mouth *mouths = POOL_ARRAY(pool, Mouth, patches.count);
    bool *is_inked = POOL_ARRAY(pool, bool, patches.count);
    TRY(pool_status(pool));
    const int64_t shortest = (int64_t)fmax(12 * radius, SHORTEST_RIVER * side);
    find_mouths(reading, &patches, shortest / 2, mouths);
    bool has_rivers = false;
    for (int64_t i = 0; i < patches.count; i++) {
        const MapPatch *patch = &patches.items[i];
        const Guess *guess = &reading->survey.classes[patch->class_index % PATCH_THIN];
        is_inked[i] = patch->class_index >= PATCH_THIN && guess->kind == GUESS_SEA &&
                      color_is_bluish(guess->rgb) && !mouths[i].is_strait &&
                      5 * mouths[i].sides < patch->edge &&
                      max_i64(patch->right - patch->left, patch->bottom - patch->top) >= shortest;
        has_rivers |= is_inked[i];
    }
    reading_ink_patches(reading, &patches, is_inked);
    pool_free(pool);
    return has_rivers ? reading_ink_scraps(reading, pool) : OK;
}

Status reading_find_rivers(Reading *reading) {
    bool has_blue_sea = false;
    for (int i = 0; i < reading->survey.count; i++)
        has_blue_sea |= reading->survey.classes[i].kind == GUESS_SEA &&
                        color_is_bluish(reading->survey.classes[i].rgb);
    if (!has_blue_sea)
        return OK;
    Pool pool = {0};
    const Status status = ink_rivers(reading, &pool);
    pool_free(&pool);
    TRY(status);
    return reading_measure(reading);
}
