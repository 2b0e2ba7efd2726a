/* The text files of a walk, as graben-walk(1) describes them. */
#ifndef GRABEN_TILE_WALK_TABLES_H
#define GRABEN_TILE_WALK_TABLES_H

#include "tile/walk/regions.h"

/* What a window's files are called, but for their endings. */
typedef struct {
    char text[64];
} WindowName;
WindowName walk_window_name(const Frame *window);

void walk_add_json(Text *text, const Regions *regions, const Frame *windows, int64_t count);
void walk_add_regions(Text *text, const Regions *regions);
void walk_add_jumps(Text *text, const Regions *regions);

#endif
