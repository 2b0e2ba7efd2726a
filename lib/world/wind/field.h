/* The steps of erg_find, each over the sandy part of one landmass. */
#ifndef GRABEN_WORLD_WIND_FIELD_H
#define GRABEN_WORLD_WIND_FIELD_H

#include "field/landmass.h"
#include "grid/sphere.h"
#include "world/wind/erg.h"

/* The prevailing wind is taken as one within each belt of latitude. */
#define WIND_BELT_DEG 10.0
enum { WIND_BELTS = 19 };

typedef struct {
    const ErgSetting *setting;
    Erg *erg;
    float *rock_m;
    uint8_t forms[GRID_MAX_LABELS][WIND_BELTS]; /* of each class */
    uint8_t *wet;                               /* cells that sand must keep clear of */
} ErgWork;

/* A window round a landmass's sand. No other landmass shows in it, so none can change it. */
typedef struct {
    const ErgWork *work;
    Frame frame;
    int64_t cells;
    int64_t *on_map;       /* each cell's index in the map; -1 off this landmass */
    const float *breadths; /* of its rows */
    bool has_class[GRID_MAX_LABELS];
    double spacing_m; /* the largest that those classes have */
    Pool pool;
} SandField;

/* In spacings: the deviation of the blur by which sand thins out at its class's border. */
#define THINNING_SPACINGS 1.5

/* So many spacings in cells, but no less than a spline can follow. */
static inline double sand_field_cells(const SandField *field, double spacing_m, double spacings) {
    return fmax(spacings * spacing_m / field->frame.cell_m, 1.5);
}

/* Noise with a deviation of 1 and a wavelength in cells. `use` tells one from another. */
void sand_field_noise(const SandField *field, double wavelength, uint32_t use, float *values);

/* Writes the erg's supply and form. */
Status sand_field_supply(SandField *field);

/* Writes its floor and room, once the water is known. */
Status sand_field_floor(SandField *field);

#endif
