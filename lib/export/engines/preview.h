/* A quick look at a region's ground, through a coarse net of samples. `coarse` is the region's
 * ground or a coarser grid of the same world. */
#ifndef GRABEN_EXPORT_ENGINES_PREVIEW_H
#define GRABEN_EXPORT_ENGINES_PREVIEW_H

#include "export/engines/region.h"

typedef struct {
    double land, beyond; /* shares of the window: land, and past the ground's edges */
    double coarse_land;  /* the share of that land which no tile of the region's ground covers */
    float heights_m[2];
    bool is_on_globe;
    double latitude_deg[2]; /* of the window's south and north edges */
    double stretch[2];      /* there: how much wider the flat ground is than the globe's */
} Preview;

/* 1 for land, 0 for sea and NaN for no data: the layer `land`, or else heights above 0. */
Status preview_land(Mosaic *ground, Posts posts, float *land);

/* `latitude_deg` gives the world's south and north edges. With NaN, a world that wraps is a globe
 * with its equator along the middle, and any other is flat. */
Status preview_at(const Region *region, Mosaic *coarse, const double latitude_deg[2],
                  Preview *preview);

/* Moves the region to where it holds the most land, as near the middle of that land as it can. */
Status preview_find_land(Region *region, Mosaic *coarse);

#endif
