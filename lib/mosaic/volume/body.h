/* A body in a volume: the floor that it stands on, and where it can go from there. It goes from a
 * column only to one that shares a side, and only to air that touches its own. So it cannot pass
 * through rock, and it keeps to its level. */
#ifndef GRABEN_MOSAIC_VOLUME_BODY_H
#define GRABEN_MOSAIC_VOLUME_BODY_H

#include "mosaic/volume/underground.h"

typedef struct {
    double step_m, head_m;
    double steepest[GRID_MAX_LABELS]; /* rise over run, for each material */
} Walker;

typedef enum {
    FOOTING_FIRM,
    FOOTING_STEEP,
    FOOTING_LOW,  /* the roof is too near */
    FOOTING_ROCK, /* a wall, or too tall a step; or the body is inside the rock */
    FOOTING_DROP,
    FOOTING_NONE, /* there is no volume there */
} Footing;

const char *footing_name(Footing footing);

typedef struct {
    double east_m, north_m;
    double floor_m; /* blended as heights are, among the floors that join; NaN for none */
    Cell cell;
    Gap gap;
    Footing footing;
} Stance;

/* The highest floor that is at most a step above the feet, with no rock between. */
Stance body_stand(Probe *probe, const Walker *body, double east_m, double north_m, double feet_m);

/* Sweeps along a straight line, by the shorter way round the world. If that is barred, the body
 * ends just short of the column that barred it, and `footing` says why. */
Stance body_move(Probe *probe, const Walker *body, Stance from, double east_m, double north_m);

/* Whether a floor has room and is level enough. */
Footing body_footing(Probe *probe, const Walker *body, Cell cell, Gap gap);

/* One step to a cell that shares a side. Between firm floors it can always be taken back. */
Footing body_step(Probe *probe, const Walker *body, Cell from, Gap gap, Cell to, Gap *next);

#endif
