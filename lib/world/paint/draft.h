/* The first planet.json and legend.json of a world. */
#ifndef GRABEN_WORLD_PAINT_DRAFT_H
#define GRABEN_WORLD_PAINT_DRAFT_H

#include "base/json_write.h"
#include "world/paint/survey.h"

typedef struct {
    double width_km, cell_m;
    bool wrap, sphere;
    int64_t seed;
    double summit_m;                /* that the highest class is meant to reach */
    double aspect;                  /* the height over the width */
    const char *painting, *proof;   /* the files' names; the second may be NULL */
    double shore_grey, summit_grey; /* of a grey map, from 0 for black to 1 for white */
    double k_mult, top_uplift_mm_yr;
    bool has_heightmap; /* so that its classes raise no ground */
} Draft;

/* A number with no more than `digits` significant ones. */
double draft_round(double value, int digits);

/* Whether a map of that many samples, if it wraps, is taken for a globe. */
bool draft_is_planet(double width_km, int64_t width_px, int64_t height_px);

/* The key wrap, and projection for a sphere. */
void draft_shape(Json *json, const Draft *draft);

/* Chooses the cell size, if it is NaN, and rates that suit the world's size. */
void draft_scale(Draft *draft, int64_t width_px, int64_t height_px);

/* The low end of elevation_m, for a sea whose floor is laid. */
double draft_floor_m(const Draft *draft);

/* Whether its classes take their words of "landscape", in place of rates. */
bool draft_has_words(const Draft *draft);

/* With no survey, the painting is a greyscale map of uplift. */
void draft_planet(Text *text, const Draft *draft, const Survey *survey);
void draft_legend(Text *text, const Draft *draft, const Survey *survey);

/* The key palette, for ground with that top and that relief. */
void draft_palette(Json *json, double top_m, double relief_m, double cell_m);

#endif
