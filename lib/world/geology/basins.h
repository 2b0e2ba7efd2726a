/* Lakes that the legend does not name: enclosed water, sinking ground, and craters. */
#ifndef GRABEN_WORLD_GEOLOGY_BASINS_H
#define GRABEN_WORLD_GEOLOGY_BASINS_H

#include "field/landmass.h"
#include "flow/lake.h"

typedef struct {
    List runs; /* of Run: the cells of the new lakes. The caller frees it. */
    int64_t lakes;
    double lake_cells; /* their area */
    int64_t specks;    /* bodies too small to be lakes, which became plain land */
} Basins;

/* Makes land of each body of water, joined by sides, whose area is under `most_cells`. It spares
 * those that touch an edge or hold a class marked in `stays_sea`, and the largest if no sea would
 * be left. `land` holds 0 and 1. */
Status basins_enclose(const Frame *frame, const uint8_t *classes, const bool stays_sea[256],
                      double most_cells, uint8_t *land, Basins *basins);

/* Finds the patches that rose `before` and sink `after`, and that do not touch the sea. */
Status basins_find_sinking(const Frame *frame, const uint8_t *land, const float *before,
                           const float *after, Basins *basins);

typedef struct {
    const Frame *frame;
    const uint8_t *land; /* or NULL */
    const float *before, *after;
    uint8_t *lake;
    float *level_m;
} Struck;

/* Takes the spilling lakes off the ground that has changed. Unless it `is_dry`, each hollow that
 * lies partly on that ground then becomes one, full to its sill. Closed lakes keep their level. */
Status basins_flood_struck(const Struck *struck, bool is_dry, int64_t *lakes);

/* Sets LAKE_SPILLS on those of the lakes' cells that have LAKE_NONE. */
void basins_mark(const Frame *frame, const Basins *basins, uint8_t *lake);

#endif
