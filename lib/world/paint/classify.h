/* A painting's pixels to the classes of a legend. */
#ifndef GRABEN_WORLD_PAINT_CLASSIFY_H
#define GRABEN_WORLD_PAINT_CLASSIFY_H

#include "grid/grid.h"
#include "world/paint/palette.h"

enum { STRAY_COLORS = 5 };

typedef struct {
    int64_t transparent, inexact, outvoted, strokes, strays; /* pixels */
    Paint commonest_strays[STRAY_COLORS];                    /* those not used have no pixels */
    Paint orphans[STRAY_COLORS]; /* flat paint that is no stray, and only borrows a class */
    uint8_t borrowed[STRAY_COLORS];
} ClassifyReport;

/* Whether any of the picture is in blends too wide for a fringe: soft brushes, grain or noise. */
Status classify_finds_softness(const Census *census, const Palette *palette, bool *is_soft);

/* Gives each pixel a class that is not a stroke. */
Status classify(const Census *census, const Palette *palette, bool wrap, uint8_t *classes,
                ClassifyReport *report);

#endif
