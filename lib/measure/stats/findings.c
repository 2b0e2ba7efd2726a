#include "measure/stats/findings.h"

#include "grid/sphere.h"

double tally_mean_height_m(const Tally *tally) {
    return HEIGHT_UNIT * (double)(int64_t)tally->height_sum / (double)tally->height_m.total;
}

double tally_channel_km(const Tally *tally, double cell_m) {
    return LENGTH_UNIT * (double)tally->channel_length * cell_m / 1000;
}

double tally_km2(const Tally *tally, const Frame *frame) {
    return (double)tally->height_m.total / (double)full_weight(frame) * frame->cell_m *
           frame->cell_m / 1e6;
}

/* A draft that only gave other ground its rain or its start does not count. */
static bool is_draft(const char *history) {
    int solves = 0, drafts = 0;
    for (const char *line = history; *line;) {
        const size_t length = strcspn(line, "\n");
        if (starts_with(line, "solve ") || starts_with(line, "revise ") ||
            starts_with(line, "dissect ")) {
            const char *flag = strstr(line, " --draft ");
            solves++;
            drafts += flag && flag < line + length && flag[9] != '0';
        }
        line += length + (line[length] != 0);
    }
    return drafts > 0 && drafts == solves;
}

static void add_state(const StatsInputs *inputs, const Tallies *tallies, Results *results) {
    const Frame *frame = inputs->terrain.frame;
    const bool is_window = frame->width < frame->world_width || frame->height < frame->world_height;
    const bool partial = is_window || tallies->unsolved_cells, draft = is_draft(inputs->history);
    results->section = "Grid";
    results_add(
        results, "bake", "bake",
        WORDS(partial ? (draft ? "PARTIAL DRAFT" : "PARTIAL") : (draft ? "DRAFT" : "whole")));
    if (tallies->unsolved_cells)
        text_add(&results->warnings,
                 "PARTIAL: %lld of the %lld land cells have no height; solve every landmass, or "
                 "fill the holes\n",
                 (long long)tallies->unsolved_cells,
                 (long long)tallies->unsolved_cells + tallies->all->cells);
    if (is_window)
        text_add(&results->warnings,
                 "PARTIAL: this is a window of %lld x %lld cells on a world of %lld x %lld; "
                 "measure the whole world to judge it\n",
                 (long long)frame->width, (long long)frame->height, (long long)frame->world_width,
                 (long long)frame->world_height);
    if (draft)
        text_add(&results->warnings,
                 "DRAFT: the solve stopped at a coarse level, so its slopes and "
                 "streams are not those of the full bake; solve it in full to judge it\n");
    results_add(results, "width", "columns", COUNT(frame->width));
    results_add(results, "height", "rows", COUNT(frame->height));
    results_add(results, "cell_m", "cell size (m)", REAL(frame->cell_m));
}

static void add_land(const Frame *frame, const Tallies *tallies, Results *results) {
    const double km2 = tally_km2(tallies->all, frame);
    double rows = 0;
    for (int64_t y = 0; y < frame->height; y++)
        rows += frame_row_breadth(frame, (double)y);
    results_add(results, "landmass_count", "landmasses", COUNT(tallies->landmasses));
    results_add(results, "land_cells", "land cells", COUNT(tallies->all->cells));
    results_add(results, "unsolved_cells", "land cells with no height",
                COUNT(tallies->unsolved_cells));
    results_add(results, "land_km2", "land (square kilometres)", REAL(km2));
    results_add(results, "land_share", "share of the grid",
                REAL((double)tallies->all->height_m.total /
                     (rows * (double)(frame->width * full_weight(frame)))));
}

static void add_heights(const Tally *all, Results *results) {
    const double low = bins_quantile(&all->height_m, 0), high = bins_quantile(&all->height_m, 1);
    results->section = "Heights of the land";
    results_add(results, "height_min_m", "lowest (m)", REAL(low));
    results_add(results, "height_median_m", "half is under (m)",
                REAL(bins_quantile(&all->height_m, 0.5)));
    results_add(results, "height_mean_m", "mean (m)", REAL(tally_mean_height_m(all)));
    results_add(results, "height_p90_m", "nine tenths is under (m)",
                REAL(bins_quantile(&all->height_m, 0.9)));
    results_add(results, "height_max_m", "highest (m)", REAL(high));
    results_add(results, "hypsometric_integral", "mean, from lowest 0 to highest 1",
                REAL((tally_mean_height_m(all) - low) / (high - low)));
}

static void add_slopes(const Tallies *tallies, Results *results) {
    const Bins *slope = &tallies->all->slope_deg, *relief = &tallies->all->relief_m;
    results->section = "Slopes";
    results_add(results, "slope_median_deg", "half is under (degrees)",
                REAL(bins_quantile(slope, 0.5)));
    results_add(results, "slope_p90_deg", "nine tenths is under (degrees)",
                REAL(bins_quantile(slope, 0.9)));
    results_add(results, "slope_p99_deg", "99 % is under (degrees)",
                REAL(bins_quantile(slope, 0.99)));
    results_add(results, "slope_max_deg", "steepest (degrees)", REAL(bins_quantile(slope, 1)));
    results->section = "Local relief";
    results_add(results, "relief_window_m", "window (m)", REAL(tallies->window_m));
    results_add(results, "relief_median_m", "half is under (m)", REAL(bins_quantile(relief, 0.5)));
    results_add(results, "relief_p90_m", "nine tenths is under (m)",
                REAL(bins_quantile(relief, 0.9)));
    results_add(results, "relief_max_m", "greatest (m)", REAL(bins_quantile(relief, 1)));
}

static void add_rivers(const MeasuredGround *terrain, const Findings *findings, Results *results) {
    const Tally *all = findings->tallies.all;
    const double cell_m = terrain->frame->cell_m, length_km = tally_channel_km(all, cell_m);
    results->section = "Rivers";
    results_add(results, "channel_area_m2", "least basin (square metres)",
                REAL(terrain->channel_area_m2));
    results_add(results, "channel_km", "length of channels (km)", REAL(length_km));
    results_add(results, "drainage_density_per_km", "km of channel in a square km",
                REAL(length_km / tally_km2(all, terrain->frame)));
    results_add(results, "slope_area_exponent", "slope goes as basin to the power",
                REAL(findings->slope_area.exponent));
    results_add(results, "hack_exponent", "length goes as basin to the power",
                REAL(findings->hack.exponent));
}

Status findings_make(const StatsInputs *inputs, Findings *findings) {
    const MeasuredGround *terrain = &inputs->terrain;
    Tallies *tallies = &findings->tallies;
    Results *results = &findings->results;
    TRY(tally_terrain(terrain, &findings->pool, tallies));
    findings->slope_area = fit_reaches(tallies->classes, tallies->class_count, OF_SLOPE);
    findings->hack = fit_reaches(tallies->all, 1, OF_LENGTH);
    add_state(inputs, tallies, results);
    add_land(terrain->frame, tallies, results);
    add_heights(tallies->all, results);
    add_slopes(tallies, results);
    add_rivers(terrain, findings, results);
    if (!isnan(inputs->elevation_m[0]))
        add_range_figures(inputs, results);
    if (inputs->painted_land)
        add_match_figures(inputs, results);
    add_stats_tables(terrain, tallies, results);
    return results_status(results);
}

/* Kolmogorov and Smirnov's: the widest gap between the two cumulative shares. */
static Value distance(const Bins *a, const Bins *b) {
    double widest = 0, below_a = 0, below_b = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        below_a += (double)a->counts[bin];
        below_b += (double)b->counts[bin];
        widest = fmax(widest, fabs(below_a / (double)a->total - below_b / (double)b->total));
    }
    return REAL(a->total && b->total ? widest : NAN);
}

void findings_compare(Findings *a, const Findings *b) {
    const Tally *p = a->tallies.all, *q = b->tallies.all;
    Results *results = &a->results;
    results->section = "Distance between the histograms, from 0 to 1";
    results_add(results, "height_distance", "heights", distance(&p->height_m, &q->height_m));
    results_add(results, "slope_distance", "slopes", distance(&p->slope_deg, &q->slope_deg));
    results_add(results, "relief_distance", "local relief", distance(&p->relief_m, &q->relief_m));
}
