/* A painting's pixels to the classes of a legend. */
#ifndef GRABEN_WORLD_PAINT_CLASSIFY_H
#define GRABEN_WORLD_PAINT_CLASSIFY_H

#include "grid/grid.h"
#include "world/paint/census.h"

enum { PALETTE_MAX_COLORS = 4096, STRAY_COLORS = 5 };

typedef struct {
    uint32_t rgb;
    uint8_t class_index;
} Swatch;

typedef struct {
    Swatch swatches[PALETTE_MAX_COLORS];
    int swatch_count;
    bool is_stroke[256];
    int transparent; /* the class of transparent pixels, or -1 if there is none */
    double far;      /* a colour further than this from every swatch is a stray */
} Palette;

typedef struct {
    int64_t transparent, inexact, outvoted, strokes, strays; /* pixels */
    Paint commonest_strays[STRAY_COLORS];                    /* those not used have no pixels */
    Paint orphans[STRAY_COLORS]; /* flat paint that is no stray, and only borrows a class */
    uint8_t borrowed[STRAY_COLORS];
} ClassifyReport;

/* Gives each pixel a class that is not a stroke. */
Status classify(const Census *census, const Palette *palette, bool wrap, uint8_t *classes,
                ClassifyReport *report);

#endif
