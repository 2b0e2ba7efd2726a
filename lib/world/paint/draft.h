/* The first planet.json and legend.json of a world. */
#ifndef GRABEN_WORLD_PAINT_DRAFT_H
#define GRABEN_WORLD_PAINT_DRAFT_H

#include "world/paint/survey.h"

typedef struct {
    double width_km, cell_m;
    bool wrap;
    int64_t seed;
    double summit_m;                /* that the highest class is meant to reach */
    double aspect;                  /* the height over the width */
    const char *painting, *proof;   /* the files' names; the second may be NULL */
    double shore_grey, summit_grey; /* of a grey map, from 0 for black to 1 for white */
    double k_mult, top_uplift_mm_yr;
} Draft;

/* Chooses the cell size, if it is NaN, and rates that suit the world's size. */
void draft_scale(Draft *draft, int64_t width_px, int64_t height_px);

/* With no survey, the painting is a greyscale map of uplift. */
void draft_planet(Text *text, const Draft *draft, const Survey *survey);
void draft_legend(Text *text, const Draft *draft, const Survey *survey);

#endif
