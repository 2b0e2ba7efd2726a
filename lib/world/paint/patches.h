/* The shapes on a map of classes: its connected patches, and how thick they are. */
#ifndef GRABEN_WORLD_PAINT_PATCHES_H
#define GRABEN_WORLD_PAINT_PATCHES_H

#include "base/memory.h"

typedef struct {
    int64_t width, height;
    uint8_t *classes; /* of each pixel */
} ClassMap;

typedef struct {
    int32_t left, top, right, bottom; /* the last two are inside it */
    int64_t pixels;
    int64_t edge;   /* the sides of its pixels that face other classes */
    int64_t border; /* those that face off the map */
    uint8_t class_index;
    uint8_t depth;   /* in steps of a king from its innermost pixel to another class, up to 255 */
    bool is_in_word; /* see patches_find_words */
} MapPatch;

typedef struct {
    uint32_t *of_pixel;
    MapPatch *items;
    int64_t count;
} Patches;

/* Pixels of a class join by their sides, and by their corners too if `by_corners`. */
Status patches_find(const ClassMap *map, bool by_corners, Pool *pool, Patches *patches);

/* The same, but what is no more than 2 `radius` pixels across has this added to its class. */
enum { PATCH_THIN = 128 };
Status patches_find_thin(const ClassMap *map, int radius, Pool *pool, Patches *patches);

/* Marks the patches that stand like letters: three or more of one class, slender, and close
 * together on one line. */
Status patches_find_words(const ClassMap *map, Patches *patches);

/* Whether it is a line rather than a blot: eight times as long as it is wide, or so. */
static inline bool patch_is_slender(const MapPatch *patch) {
    return patch->edge * patch->edge >= 40 * patch->pixels;
}

static inline int64_t class_map_side(const ClassMap *map) {
    return map->width > map->height ? map->width : map->height;
}

#endif
