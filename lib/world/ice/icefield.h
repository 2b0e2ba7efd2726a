/* The part of a landmass that its ice can reach, in a window of its own, and the steps that shape
 * it. */
#ifndef GRABEN_WORLD_ICE_ICEFIELD_H
#define GRABEN_WORLD_ICE_ICEFIELD_H

#include "base/hash.h"
#include "field/landmass.h"
#include "flow/network.h"
#include "grid/sphere.h"
#include "world/ice/ice.h"

/* A class's ground on the whole landmass. */
typedef struct {
    float low_m, relief_m;
    float slope;              /* the mean, weighted by itself, so that plains hardly count */
    float snowline_m[EPOCHS]; /* NaN leaves one to the climate */
} IceSurvey;

typedef struct {
    const IceOptions *options;
    const IceData *data;
    Frame frame;
    int64_t cells;
    float cell_m;
    float scale; /* of all lengths: under 1 on a world too small for real glaciers */
    uint8_t *land, *classes, *lake; /* all other land counts as sea */
    float *old_m, *height_m, *ice_m, *till_m;
    float *snowline_m[EPOCHS];
    float *snowpack_m; /* takes over the array of the ice age's line */
    uint8_t *pinned;   /* or NULL */
    uint8_t *freedom;  /* from 0 by a drawn river or a given lake, to 255; NULL if there is none */
    float *grain;      /* noise, with a standard deviation of about 1 */
    uint8_t *mask;     /* scratch */
    float *spare[3];   /* likewise; the last covers the lattice, and routing spoils it */
    List summits;      /* of int64_t: the cells that keep their heights */
    IceSurvey surveys[GRID_MAX_LABELS];
    IceSurvey main; /* of the commonest class that gathers ice */
    Lattice lattice;
    Network network;
    float *filled_m; /* on the lattice */
    IceReport report;
    Pool pool;
} Icefield;

enum { ICE_NEW_LAKE = UINT8_MAX }; /* in `lake`; its level is `filled_m` */

enum { ICE_USE_GRAIN = 0x1ce0, ICE_USE_SWELLS, ICE_USE_STEMS, ICE_USE_COULOIRS };

static inline uint32_t icefield_seed(const Icefield *f, uint32_t use) {
    return hash_stream((uint64_t)f->options->seed, use);
}

static inline float icefield_freedom(const Icefield *f, int64_t cell) {
    return f->freedom ? (float)f->freedom[cell] / UINT8_MAX : 1;
}

/* The window's index of the first cell of a run on the map. */
static inline int64_t icefield_run_start(const Icefield *f, const Run *run) {
    const Frame *map = f->data->frame;
    return (run->row + map->row - f->frame.row) * f->frame.width +
           wrap_i64(run->column + map->column - f->frame.column, map->world_width);
}

static inline int64_t icefield_on_lattice(const Icefield *f, int64_t cell) {
    return lattice_at(&f->lattice, cell % f->frame.width, cell / f->frame.width);
}

/* The area of a row's cells, as a whole number, so that sums are the same in any order. */
enum { ICE_FULL_WEIGHT = 64 };
static inline int64_t icefield_row_weight(const Frame *frame, int64_t row) {
    return max_i64(nearest_i64(ICE_FULL_WEIGHT * frame_row_breadth(frame, (double)row)), 1);
}

/* The least snowfield that feeds a glacier. */
static inline float icefield_least_m2(const Icefield *f) {
    return max_f(9e4F * f->scale * f->scale, 12 * f->cell_m * f->cell_m);
}

/* Half the width of a glacier that is fed by so much snowfield. Its width goes with its flux, as in
 * Hergarten (2021). */
static inline float glacier_half_width_m(const Icefield *f, float flux_m2) {
    return 330 * f->scale * fast_pow(max_f(flux_m2 / (f->scale * f->scale), 1) * 1e-6F, 0.3F);
}

/* That of the least glacier: the scale of a cirque, and of all that is smoothed. */
static inline float icefield_cirque_cells(const Icefield *f) {
    return glacier_half_width_m(f, icefield_least_m2(f)) / f->cell_m;
}

/* From 0 where a cell is wider than a cirque, to 1 where it shows one. A coarse cell holds crags as
 * well as firn, and ice on it would smooth them all away in the tiles. */
static inline float icefield_resolution(const Icefield *f) {
    return smoothstep_f(0.8F, 1.8F, icefield_cirque_cells(f));
}

static inline double icefield_turn(const Icefield *f) {
    return frame_wraps(&f->frame) ? (double)f->frame.width : 0;
}

/* Takes all but `freedom` and `snowpack_m`, for the field's frame. */
Status icefield_take_arrays(Icefield *f);
void icefield_free(Icefield *f);

/* Runs a step that needs square cells: on a sphere, in a chart. */
Status icefield_on_square_cells(Icefield *f, Status (*step)(Icefield *));

/* Fills the hollows of `height_m` into `filled_m`, and gives each cell one receiver. */
Status icefield_route(Icefield *f);

/* Blurs over the land alone. `weights` is scratch. */
Status icefield_blur(const Icefield *f, const float *values, float sigma_cells, float *blurred,
                     float *weights);

/* The steepest slope of a surface at each cell, or 0 beside no data. */
void icefield_slopes(const Icefield *f, const float *surface_m, float *slopes);

/* The same for one run of any frame. */
void run_slopes(const Frame *frame, const float *surface_m, Run run, float *slopes);

/* Those of `height_m`, blurred. */
Status icefield_smooth_slopes(const Icefield *f, float sigma_cells, float *slopes, float *weights);

/* Adds octaves of noise by world position. */
void icefield_add_noise(const Icefield *f, uint32_t use, float wavelength_cells, int octaves,
                        float amplitude, float *values);

static inline void icefield_add_grain(const Icefield *f) {
    icefield_add_noise(f, ICE_USE_GRAIN, 3 * icefield_cirque_cells(f), 4, 1, f->grain);
}

/* These two need no arrays. The second marks a landmass's cells that are above either snowline,
 * and gives their area in cells. */
void snowlines_survey(Icefield *f, const Landmass *mass);
int64_t snowlines_mark(const Icefield *f, const Landmass *mass, uint8_t *is_snowy);

/* Takes as much from a depth of wear or ice, round each summit, as leaves none on it. */
void summits_spare(const Icefield *f, float *depth_m);

/* Roughens the steep parts of `height_m` that have been worn. */
Status couloirs_cut(const Icefield *f);

/* The steps, in order. A piece's runs are on the map. */
Status icefield_load(Icefield *f, const Landmass *piece);
Status snowlines_find(Icefield *f, const Landmass *piece);
Status summits_find(Icefield *f, const Landmass *piece);
Status troughs_carve(Icefield *f);
Status fjords_flood(Icefield *f);
Status tongues_lay(Icefield *f);
Status hollows_settle(Icefield *f);
Status forefields_strew(Icefield *f);
void icefield_store(Icefield *f, const Landmass *piece);

#endif
