/* The tables of graben stats. */
#include "measure/stats/findings.h"

/* A row of a histogram's table gathers a sixteenth of an octave, and is no narrower than stated. */
enum { BINS_PER_ROW = BINS_PER_OCTAVE / 16 };
#define NARROWEST_M 1.0
#define NARROWEST_DEG 0x1p-6

static void add_histogram(Table *table, const Bins *bins, int64_t weight, double narrowest) {
    int64_t cells = 0, below = 0;
    for (int first = 0, bin = 1; bin <= BIN_COUNT; bin++) {
        cells += bins->counts[bin - 1];
        if (bin % BINS_PER_ROW || fmod(bin_start(bin), narrowest) != 0)
            continue;
        if (cells || (below && below < bins->total))
            table_add_row(table, (Value[]){REAL(bin_start(first)), REAL(bin_start(bin)),
                                           COUNT(round((double)cells / (double)weight))});
        below += cells;
        cells = 0;
        first = bin;
    }
}

static void add_histograms(const Tally *all, int64_t weight, Results *results) {
    static const Name metres[] = {{"from_m", "from"}, {"to_m", "to"}, {"cells", "cells"}};
    static const Name degrees[] = {{"from_deg", "from"}, {"to_deg", "to"}, {"cells", "cells"}};
    add_histogram(results_add_table(results, (Name){"hypsometry", "Heights"}, metres, 3, 0),
                  &all->height_m, weight, NARROWEST_M);
    add_histogram(results_add_table(results, (Name){"slopes", "Slopes"}, degrees, 3, 0),
                  &all->slope_deg, weight, NARROWEST_DEG);
    add_histogram(results_add_table(results, (Name){"relief", "Local relief"}, metres, 3, 0),
                  &all->relief_m, weight, NARROWEST_M);
}

static double power_of_two(double exponent) {
    return portable_pow(2, exponent);
}

static void add_channels(const Tally *all, double cell_m, Results *results) {
    static const Name columns[] = {{"from_m2", "from"}, {"to_m2", "to"},    {"cells", "cells"},
                                   {"area_m2", "area"}, {"slope", "slope"}, {"length_m", "length"}};
    Table *table =
        results_add_table(results, (Name){"channels", "Channels"}, columns, COUNT_OF(columns), 0);
    const double cell_m2 = cell_m * cell_m;
    for (int i = 0; i < REACH_COUNT; i++) {
        const AreaBin *reach = &all->reaches[i];
        if (!reach->cells)
            continue;
        const double per_cell = LOG_UNIT / (double)reach->cells;
        table_add_row(
            table, (Value[]){REAL(cell_m2 * power_of_two((double)i / REACHES_PER_OCTAVE)),
                             REAL(cell_m2 * power_of_two((i + 1.0) / REACHES_PER_OCTAVE)),
                             COUNT(reach->cells),
                             REAL(cell_m2 * power_of_two(per_cell * (double)reach->log_area)),
                             REAL(SLOPE_UNIT * (double)reach->slope / (double)reach->sloped_cells),
                             REAL(cell_m * power_of_two(per_cell * (double)reach->log_length))});
    }
}

static void add_classes(const MeasuredGround *terrain, const Tallies *tallies, Results *results) {
    static const Name columns[] = {{"name", "class"},
                                   {"cells", "cells"},
                                   {"land_share", "of land"},
                                   {"height_mean_m", "mean m"},
                                   {"height_max_m", "top m"},
                                   {"slope_median_deg", "typical slope"},
                                   {"slope_p90_deg", "steep slope"},
                                   {"relief_median_m", "relief m"},
                                   {"slope_area_exponent", "slope power"},
                                   {"drainage_density_per_km", "channels"}};
    Table *table = results_add_table(results, (Name){"classes", "Classes"}, columns,
                                     COUNT_OF(columns), GRID_MAX_CLASSES);
    const double cell_m = terrain->frame->cell_m;
    for (int i = 0; terrain->classes && i < tallies->class_count; i++) {
        const Tally *tally = &tallies->classes[i];
        if (!tally->cells)
            continue;
        table_add_row(
            table,
            (Value[]){WORDS(terrain->classes->labels[i].name), COUNT(tally->cells),
                      REAL((double)tally->height_m.total / (double)tallies->all->height_m.total),
                      REAL(tally_mean_height_m(tally)), REAL(bins_quantile(&tally->height_m, 1)),
                      REAL(bins_quantile(&tally->slope_deg, 0.5)),
                      REAL(bins_quantile(&tally->slope_deg, 0.9)),
                      REAL(bins_quantile(&tally->relief_m, 0.5)),
                      REAL(fit_reaches(tally, 1, OF_SLOPE).exponent),
                      REAL(tally_channel_km(tally, cell_m) / tally_km2(tally, terrain->frame))});
    }
}

void add_stats_tables(const MeasuredGround *terrain, const Tallies *tallies, Results *results) {
    add_classes(terrain, tallies, results);
    add_histograms(tallies->all, full_weight(terrain->frame), results);
    add_channels(tallies->all, terrain->frame->cell_m, results);
}
