/* A sand sea, or erg: where its sand lies, as smooth layers that dunes can be drawn from at any
 * spacing. graben-dunes(1) gives the model. */
#ifndef GRABEN_WORLD_WIND_ERG_H
#define GRABEN_WORLD_WIND_ERG_H

#include "flow/sand.h"
#include "grid/grid.h"
#include "world/climate/belts.h"
#include "world/lock/lock.h"
#include "world/rivers/drainage.h"

/* What one pattern of dunes is drawn from. */
typedef struct {
    double wind_from_deg; /* clockwise from north */
    double spacing_m;     /* of the main ridges */
    double variability; /* of the wind: 0 is steady, 0.5 has two seasons, and 1 is from all sides */
    uint32_t seed;
} DuneForm;

/* The variabilities from which dunes are linear, and stars. Both are giants, as draa are. */
#define LINEAR_FROM (1.0 / 3)
#define STARS_FROM (2.0 / 3)

/* A unit vector, east and north. */
static inline Vec2 dune_downwind(const DuneForm *form) {
    return (Vec2){-sin_deg(form->wind_from_deg), -cos_deg(form->wind_from_deg)};
}

enum { ERG_FLOOR, ERG_SUPPLY, ERG_ROOM, ERG_FORM, ERG_LAYERS };
const char *erg_layer_name(int layer);

typedef struct {
    const Frame *frame;
    float *floor_m; /* the level of the sand between the dunes, which may be under the rock */
    float *supply;  /* from 0 to 1 */
    float *room;
    uint8_t *form; /* an index of `forms`; 0 where there is no sand near */
    DuneForm forms[GRID_MAX_LABELS];
    int form_count;
} Erg;

/* What a class asks for. A wind of NaN goes by latitude. */
typedef struct {
    DuneForm form;
    double supply;
} SandSource;

typedef struct {
    WaterGround ground;
    WaterOptions water;
    const float *water_m;      /* water that was found already; or NULL */
    const uint8_t *classes;    /* NULL makes every cell of class 0 */
    const SandSource *sources; /* one for each of 256 classes */
    ClimateOptions climate;    /* for its latitudes and its spin */
    uint32_t seed;
    const Lock *locks; /* whose rivers are kept */
    int64_t lock_count;
} ErgSetting;

/* Sand, and the rock under it, are in whole steps. So taking one off their sum gives the other to
 * the bit, as a river's way across a flat needs. */
#define ERG_STEP_M 0x1p-10F

/* The erg's arrays start as zeros. `rock_m` gets the ground, raised to a step where there is any
 * supply. */
Status erg_find(const ErgSetting *setting, Erg *erg, float *rock_m);

#endif
