/* Faults as differences in the rate of uplift. */
#ifndef GRABEN_WORLD_GEOLOGY_FAULTS_H
#define GRABEN_WORLD_GEOLOGY_FAULTS_H

#include "field/chart.h"

/* A shorter fault would be a bump on the grid, and is left out. */
enum { FAULT_LEAST_CELLS = 4 };

typedef struct {
    const char *name;
    double per_1000km2, throw_m, length_m;
    double footwall_m, hanging_wall_m;
} FaultClass;

typedef struct {
    FaultClass classes[256];
    double duration_myr;
    double grain_deg; /* the mean strike, clockwise from north; NaN takes it from the seed */
    int64_t seed;
} FaultOptions;

/* Lengths are in cells, from the world's north-west corner. The trace swings about a straight axis,
 * and the footwall is on its right for someone who walks along that. On a sphere it is drawn in
 * the chart that is true at its middle. */
typedef struct {
    double x, y, east, south; /* the middle, and the axis as a unit vector */
    float half_length, footwall, hanging_wall;
    float bend;            /* how far the trace has turned at its tips, in radians */
    float throw_mm_yr;     /* the whole step across it */
    float *offsets, swing; /* how far right the trace is at even steps, and the most either way */
    int32_t steps;
    uint8_t class_index;
} Fault;

typedef struct {
    Fault *items;
    int64_t count;
} Faults;

/* On a sphere, the chart whose point (0, 0) is the fault's middle. */
Chart fault_chart(const Frame *globe, const Fault *fault);

/* The place that is so far along the axis from the middle, and so far right of it. On a sphere it
 * is within half a turn of the middle. */
Vec2 fault_place(const Frame *frame, const Fault *fault, double along, double right);

/* Gives the flanks that are NaN a width that suits the world and the faults' length. */
void faults_suit_flanks(const Frame *frame, FaultClass *class);

/* Draws the faults whose middles are on land of their class. No fault depends on any other cell. */
Status faults_draw(const FaultOptions *options, const Frame *frame, const uint8_t *classes,
                   const uint8_t *land, Pool *pool, Faults *faults);

/* Sets `faulting` to the rate that the faults add to `before` on land, and `after` to the sum. Both
 * start as zeros. Returns how many cells the faults made sink. */
int64_t faults_apply(const Faults *faults, const Frame *frame, const uint8_t *land,
                     const float *before, float *faulting, float *after);

/* The traces in world metres, cut at the seam and at the map's edges. */
void faults_add_geojson(Text *text, const FaultOptions *options, const Frame *frame,
                        const Faults *faults);

#endif
