/* The winds turn two gyres in each ocean. The subtropical one takes warm water poleward along the
 * ocean's west side and brings cold water back along its east; the subpolar one does the reverse.
 */
#include "world/climate/circulation.h"

#define SHORE_KM 1800.0F /* this much land turns half of a current */
#define GYRE_KM 820.0F   /* and this far out to sea, half of that is felt */

/* What an endless continent would do to the sea beside it. A real one does about half. */
#define EASTERN_COLD_C 12.0F
#define WESTERN_WARM_C 5.0F
#define SUBTROPICAL_GYRE_DEG 35.7F
#define EASTERN_WARM_C 20.0F
#define WESTERN_COLD_C 12.0F
#define SUBPOLAR_GYRE_DEG 60.0F
#define GYRE_HALF_DEG 9.32F

#define EARTH_CONTRAST_C 28.7F /* between the equator and 60 degrees */

/* How near land is, from 0 to 1, on the side from which `way` (1 for eastward) comes. */
static void find_shores(const float *land, float cell_km, int way, float *nearness) {
    const float building = 1 - fast_exp2(-cell_km / SHORE_KM),
                fading = 1 - fast_exp2(-cell_km / GYRE_KM);
    float kept = 1, gained = 0; /* once round the globe, a value v becomes kept * v + gained */
    for (int lap = 0; lap < 2; lap++) {
        gained /= lap ? max_f(1 - kept, 1e-6F) : 1;
        for (int k = 0; k < GLOBE_WIDTH; k++) {
            const int x = way > 0 ? k : GLOBE_WIDTH - 1 - k;
            const float keeps = 1 - lerp_f(fading, building, land[x]);
            kept = max_f(kept * keeps, 1e-20F);
            nearness[x] = gained = gained * keeps + building * land[x];
        }
    }
}

void currents_find(Circulation *air) {
    const ClimateOptions *o = air->options;
    const float contrast =
        clamp_f((climate_sea_level_c(o, 0) - climate_sea_level_c(o, 60)) / EARTH_CONTRAST_C, -2, 2);
    for (int y = 0, i = 0; y < GLOBE_HEIGHT; y++) {
        const float cell_km = GLOBE_CELL_KM * globe_breadth((float)y);
        const float latitude = fabsf(globe_latitude_deg(y)) * belts_crowding(o);
        const float subtropical = contrast * belt(latitude, SUBTROPICAL_GYRE_DEG, GYRE_HALF_DEG);
        const float subpolar = contrast * belt(latitude, SUBPOLAR_GYRE_DEG, GYRE_HALF_DEG);
        const float east_side_c = EASTERN_WARM_C * subpolar - EASTERN_COLD_C * subtropical;
        const float west_side_c = WESTERN_WARM_C * subtropical - WESTERN_COLD_C * subpolar;
        float to_west[GLOBE_WIDTH], to_east[GLOBE_WIDTH];
        find_shores(air->land + i, cell_km, 1, to_west);
        find_shores(air->land + i, cell_km, -1, to_east);
        for (int x = 0; x < GLOBE_WIDTH; x++, i++) {
            const float side = to_east[x] - to_west[x];
            air->current_c[i] = fabsf(side) * (side > 0 ? east_side_c : west_side_c);
            air->side[i] = side;
        }
    }
}
