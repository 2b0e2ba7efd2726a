/* The look of ground that has no colour of its own. */
#ifndef GRABEN_DRAW_RELIEF_CLAY_H
#define GRABEN_DRAW_RELIEF_CLAY_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline void paint_clay(bool is_wet, uint8_t *rgb) {
    static const uint8_t clay[3] = {158, 148, 132}, water[3] = {20, 62, 90};
    memcpy(rgb, is_wet ? water : clay, 3);
}

#endif
