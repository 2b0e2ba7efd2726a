/* The levels of all the roads and pads of a world, found together. */
#ifndef GRABEN_WORLD_EARTHWORKS_GRADE_H
#define GRABEN_WORLD_EARTHWORKS_GRADE_H

#include "world/settle/terrain.h"

typedef struct {
    double deepest_cut_m, highest_fill_m;
    Vec3 deepest_cut_at, highest_fill_at;
    double deepest_flood_m; /* where a locked level holds a road below the water beside it */
    Vec3 deepest_flood_at;
    bool has_misfit; /* it failed on account of locked levels */
    Vec3 misfit_at;
} GradeReport;

/* Sets z for each point of a road and the centre of each pad. It fails if locked levels leave the
 * road between them no legal grade. */
Status grade_roads(Overlay *overlay, const Terrain *ground, GradeReport *report);

/* Lists where graded roads cross rivers, lakes and the sea. */
Status find_bridges(Overlay *overlay, const Terrain *ground);

/* The lowest that a road or pad which reaches `radius_m` from a point can lie and stay dry.
 * `scratch` is a List for spatial_hash_find. */
double level_above_water(const Terrain *ground, Vec3 at, double radius_m, List *scratch);

#endif
