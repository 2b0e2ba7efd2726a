/* Putting an overlay on the ground: generating its marks, and finding lines for its roads. */
#ifndef GRABEN_WORLD_SETTLE_SETTLE_H
#define GRABEN_WORLD_SETTLE_SETTLE_H

#include "world/settle/blocks.h"

typedef struct {
    int64_t towns[256]; /* generated, by mark */
    int64_t woods[256]; /* pixels */
    double treeline_m[256];
    int64_t stretches; /* of painted road that were too steep, and were given a new line */
} SettleReport;

/* Does all that follows, in order. The ground is prepared. Afterwards roads have lines but not yet
 * levels. */
Status settle(Overlay *overlay, const Terrain *ground, int64_t seed, SettleReport *report);

/* Sets a place's height to the mean of the ground under its pad. */
void settle_level(const Terrain *ground, Blob *blob);

/* Moves each painted place's centre onto its own dry paint, and leads painted roads there. */
Status settle_painted_places(Overlay *overlay, const Terrain *ground);

/* Gives the painted roads switchbacks where they are too steep, and counts those stretches. */
Status settle_painted_roads(Overlay *overlay, const Terrain *ground, int64_t *stretches);

Status settle_towns(Overlay *overlay, const Blocks *blocks, int mark, uint32_t seed,
                    int64_t *placed);

/* Joins the towns and painted roads of each landmass, and says why where it cannot. */
Status settle_roads(Overlay *overlay, Blocks *blocks, int mark);

/* Plants the pixels that are blank in both `areas` and `drafted`. */
Status settle_woods(Overlay *overlay, const Blocks *blocks, int mark, uint32_t seed,
                    SettleReport *report);

#endif
