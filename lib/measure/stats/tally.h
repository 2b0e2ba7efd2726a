/* What is counted on finished ground. Every sum is an integer, and a landmass is measured from its
 * own cells and its shore alone, so tallies add exactly across landmasses and threads. */
#ifndef GRABEN_MEASURE_STATS_TALLY_H
#define GRABEN_MEASURE_STATS_TALLY_H

#include "field/bins.h"
#include "field/landmass.h"
#include "grid/grid.h"

typedef struct {
    const Frame *frame;
    const float *height;    /* NaN where there is none */
    const uint8_t *land;    /* 0 or 1; or NULL, and all that has a height is land */
    const Layer *classes;   /* u8 with labels, or NULL */
    const float *water_m;   /* the depth of lakes, or NULL */
    const uint8_t *cover;   /* or NULL: water is a river, and no lake, where this is under 255 */
    double window_m;        /* the side of the square that local relief is taken over */
    double channel_area_m2; /* the drainage area at which a channel starts */
} MeasuredGround;

/* The defaults of those two lengths. */
double usual_window_m(double cell_m);
double usual_channel_area_m2(double cell_m);

enum { REACHES_PER_OCTAVE = 2, REACH_COUNT = 32 * REACHES_PER_OCTAVE + 1 };

#define LOG_UNIT 0x1p-16    /* of the sums of base-2 logarithms */
#define SLOPE_UNIT 0x1p-26  /* of the sums of slopes */
#define HEIGHT_UNIT 0x1p-10 /* of the sum of heights, in metres */

#define LENGTH_UNIT 0x1p-24 /* of the sum of lengths, in cells */

/* What a cell of the equator counts for in the histograms. On a sphere, others count for less. */
static inline int64_t full_weight(const Frame *frame) {
    return frame->sphere ? 1024 : 1;
}

/* The channel cells in one bin of drainage area. Areas and lengths are in cells. */
typedef struct {
    int64_t cells, log_area, log_length;
    int64_t sloped_cells, slope; /* of those that drain to land and lie in no lake */
} AreaBin;

typedef struct {
    Bins height_m, slope_deg, relief_m;
    uint64_t height_sum; /* weighted, as they are */
    int64_t cells;
    AreaBin reaches[REACH_COUNT];
    int64_t channel_length;
} Tally;

typedef struct {
    Tally *classes, *all; /* one for each label, or just one where there are no classes */
    int class_count;
    int64_t landmasses, unsolved_cells; /* the last is land that has no height */
    double window_m;                    /* as it was fitted to whole cells */
} Tallies;

Status tally_terrain(const MeasuredGround *terrain, Pool *pool, Tallies *tallies);
void tally_add(Tally *sum, const Tally *more);

static inline int terrain_class_count(const MeasuredGround *terrain) {
    return terrain->classes ? terrain->classes->label_count : 1;
}

static inline int terrain_class_at(const MeasuredGround *terrain, int64_t cell) {
    return terrain->classes ? ((const uint8_t *)terrain->classes->data)[cell] : 0;
}

static inline bool terrain_has_lake(const MeasuredGround *terrain, int64_t cell) {
    return terrain->water_m && terrain->water_m[cell] > 0 &&
           (!terrain->cover || terrain->cover[cell] == UINT8_MAX);
}

/* The calling thread's own tallies, out of a set for each thread. */
Tally *tallies_of_thread(const MeasuredGround *terrain, Tally *sets);

/* The parts of tally_terrain. Each adds one landmass to `sets`. */
Status tally_surface(const MeasuredGround *terrain, const Landmass *mass, Tally *sets);
Status tally_rivers(const MeasuredGround *terrain, const Landmass *mass, Tally *sets);

/* The side of the window, in metres, once it is fitted to whole cells. */
double fitted_window_m(double window_m, double cell_m);

/* A straight line through base-2 logarithms. NaN where there are too few channels. */
typedef struct {
    double exponent;
    double log_area, log_value; /* a point on it */
} PowerLaw;

typedef enum { OF_SLOPE, OF_LENGTH } ReachValue;

/* The logarithms of a bin's area and value; false if it has too few cells to give them. */
bool reach_point(const AreaBin *reach, ReachValue value, double *log_area, double *log_value);

/* Fits channels with one exponent, and an intercept for each tally: otherwise large rivers that
 * cross slow plains would pass for a steeper law. */
PowerLaw fit_reaches(const Tally *tallies, int count, ReachValue value);

#endif
