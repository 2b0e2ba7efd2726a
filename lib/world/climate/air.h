/* The air over a map, on a lattice that is much coarser than its cells. */
#ifndef GRABEN_WORLD_CLIMATE_AIR_H
#define GRABEN_WORLD_CLIMATE_AIR_H

#include "world/climate/options.h"

enum { AIR_SIDE = 512 }; /* the most cells that a lattice has each way */

/* The half-years, by the hemisphere that has its summer. */
enum { NORTHERN, SOUTHERN, HALVES };

#define AIR_MOST_BARRIERS 30.0F
#define AIR_RIDGE_DOUBLINGS                                                                        \
    0.6F /* of rain, for a barrier of height above the ground round about                          \
          */

/* The ground as the air sees it. */
typedef struct {
    Frame lattice;
    float *height_m;  /* 0 at sea, and NaN where there are no data */
    float *land;      /* the share of each cell */
    double north_deg; /* the latitude of the lattice's north edge */
    double step_deg;  /* and how much less each row's is */
    bool rings_planet;
} AirGround;

static inline float air_latitude_deg(const AirGround *ground, int64_t y) {
    return (float)(ground->north_deg - ((double)y + 0.5) * ground->step_deg);
}

/* Each of the first two is a field for each half-year. */
enum {
    AIR_CELSIUS = 0,       /* at sea level, at the height of the season */
    AIR_RAIN = HALVES,     /* log2 of m/yr, less what a cell's own height adds */
    AIR_EAST = 2 * HALVES, /* the year's wind, in m/s */
    AIR_NORTH,
    AIR_FIELDS
};

typedef struct {
    float *fields[AIR_FIELDS];
    float lowest_m; /* barriers are measured from here, so a DEM of a plateau is no desert */
} Air;

/* `map` is the frame that the lattice covers, which places the chance differences. */
Status air_find(const ClimateOptions *options, const Frame *map, const AirGround *ground,
                Pool *pool, Air *air);

/* Takes `before` wherever `air` is nearly that. */
void air_keep(const Air *before, int64_t cells, Air *air);

#endif
