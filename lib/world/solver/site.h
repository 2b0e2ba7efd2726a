/* Where a landmass is solved. Most are solved on the map. One on a sphere is solved in a chart, and
 * one that the map's edge cuts is solved with an apron of more land beyond that edge. */
#ifndef GRABEN_WORLD_SOLVER_SITE_H
#define GRABEN_WORLD_SOLVER_SITE_H

#include "field/charted.h"
#include "world/solver/level.h"

/* It points into itself, so it stays where it is opened. */
typedef struct {
    const Problem *problem; /* to solve, and the land in that */
    const Landmass *mass;

    const Problem *home; /* the map's */
    const Landmass *home_mass;
    Problem own;
    SolveData data;
    Beds beds;
    Frame frame, rock_frame;
    Landmass land;
    Flooding flooding;
    Charted charted;
    int64_t apron[4]; /* in cells, to the north, east, south and west */
    Pool pool;
} SolveSite;

/* The caller frees it, even if this fails. */
Status site_open(SolveSite *site, const Problem *problem, const Landmass *mass);
void site_free(SolveSite *site);

/* Frees the copies of those rates that only level_load reads. */
void site_drop_rates(SolveSite *site);

/* Takes what has been stored in the site's results to the map's. */
Status site_return(SolveSite *site, bool has_sediment);

/* Each kind of site has three steps. The first sets `frame` and the land. The second fills the
 * layers, whose arrays are then those of `data`. */
Status chart_site_lay(SolveSite *site);
Status chart_site_fill(SolveSite *site, ChartLayers layers);
Status chart_site_return(SolveSite *site, bool has_sediment);

/* How far the land goes on beyond each edge that it reaches. */
int64_t apron_cells(const Landmass *mass);

bool apron_is_needed(const Problem *problem, const Landmass *mass);
Status apron_lay(SolveSite *site);
Status apron_fill(SolveSite *site, ChartLayers layers);
Status apron_return(SolveSite *site, bool has_sediment);

#endif
