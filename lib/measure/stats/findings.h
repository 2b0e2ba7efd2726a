/* All that graben stats says of a grid. */
#ifndef GRABEN_MEASURE_STATS_FINDINGS_H
#define GRABEN_MEASURE_STATS_FINDINGS_H

#include "measure/report/results.h"
#include "measure/stats/tally.h"

typedef struct {
    MeasuredGround terrain;
    const char *history;
    const uint8_t *painted_land; /* or NULL */
    double elevation_m[2];       /* what 16-bit heights span, or NaN */
} StatsInputs;

typedef struct {
    Tallies tallies;
    PowerLaw slope_area, hack;
    Results results;
    Pool pool;
} Findings;

/* `findings` starts as {0}, and the caller frees it even on failure. */
Status findings_make(const StatsInputs *inputs, Findings *findings);
/* Adds to `a` how far its histograms lie from those of `b`. */
void findings_compare(Findings *a, const Findings *b);

/* Adds five HTML figures. `classes` is the layer that was measured, or NULL. */
Status findings_add_plots(Text *html, const Findings *findings, const Layer *classes,
                          double cell_m);

/* The parts of findings_make. */
void add_range_figures(const StatsInputs *inputs, Results *results);
void add_match_figures(const StatsInputs *inputs, Results *results);
void add_stats_tables(const MeasuredGround *terrain, const Tallies *tallies, Results *results);

double tally_mean_height_m(const Tally *tally);
double tally_km2(const Tally *tally, const Frame *frame);
double tally_channel_km(const Tally *tally, double cell_m);

#endif
