/* The plots of the report. */
#include "measure/report/plot.h"
#include "measure/stats/findings.h"

#define LOG10_OF_2 0.30102999566398120
#define TAIL_SHARE 1e-3 /* of the cells, which a histogram's plot leaves off its right end */

enum {
    BARS = SERIES_MAX_POINTS / 2,
    EARTH = 0xb0763c,
    LEAF = 0x4f8a5b,
    WATER = 0x2f74b5,
    INK = 0xd1495b
};

static void add_hypsometry(Text *html, const Bins *heights) {
    Series curve = {MARK_AREA, LEAF, .count = heights->total ? SERIES_MAX_POINTS : 0};
    for (int i = 0; i < curve.count; i++) {
        const double t = (double)i / (curve.count - 1), above = t * t; /* it is steep at the top */
        curve.points[i] = (Vec2){100 * above, bins_quantile(heights, 1 - above)};
    }
    plot_add(html,
             (Plot){"Heights", "How much of the land lies above each height.", "land above (%)",
                    "height (m)", false},
             &curve, 1);
}

static void add_histogram(Text *html, Plot plot, const Bins *bins, uint32_t rgb) {
    Series bars = {MARK_AREA, rgb, .count = bins->total ? 2 * BARS : 0};
    const double width = fmax(bins_quantile(bins, 1 - TAIL_SHARE), 0.01) / (BARS - 1);
    for (int i = 0; i < bars.count; i += 2) {
        const double from = width * i / 2, to = from + width;
        const double share = 100 * (bins_share_below(bins, to) - bins_share_below(bins, from));
        bars.points[i] = (Vec2){from, share};
        bars.points[i + 1] = (Vec2){to, share};
    }
    plot_add(html, plot, &bars, 1);
}

/* From base-2 logarithms in cells to base-10 ones in kilometres. */
static Vec2 on_plot(ReachValue value, double cell_m, double log_area, double log_value) {
    const double log_cell_km = portable_log(cell_m / 1000) / portable_log(10);
    return (Vec2){LOG10_OF_2 * log_area + 2 * log_cell_km,
                  LOG10_OF_2 * log_value + (value == OF_LENGTH ? log_cell_km : 0)};
}

/* Fills a series for each tally, and one more for the law. */
static void plot_reaches(const Tally *tallies, int count, ReachValue value, PowerLaw law,
                         double cell_m, Series *series) {
    double ends[2] = {INFINITY, -INFINITY}, x, y;
    for (int i = 0; i < count; i++)
        for (int bin = 0; bin < REACH_COUNT; bin++)
            if (reach_point(&tallies[i].reaches[bin], value, &x, &y)) {
                series[i].points[series[i].count++] = on_plot(value, cell_m, x, y);
                ends[0] = fmin(ends[0], x);
                ends[1] = fmax(ends[1], x);
            }
    series[count] = (Series){MARK_DASHES, INK, .count = isnan(law.exponent) ? 0 : 2};
    for (int i = 0; i < series[count].count; i++)
        series[count].points[i] = on_plot(value, cell_m, ends[i],
                                          law.log_value + law.exponent * (ends[i] - law.log_area));
}

Status findings_add_plots(Text *html, const Findings *findings, const Layer *classes,
                          double cell_m) {
    const Tallies *tallies = &findings->tallies;
    Pool pool = {0};
    Series *slopes = POOL_ARRAY(&pool, Series, tallies->class_count + 1);
    TRY(pool_status(&pool));
    add_hypsometry(html, &tallies->all->height_m);
    add_histogram(html,
                  (Plot){"Slopes", "All but the steepest thousandth of the land.",
                         "slope (degrees)", "land in each bar (%)", false},
                  &tallies->all->slope_deg, EARTH);
    add_histogram(html,
                  (Plot){"Local relief",
                         "The highest land less the lowest, in a window round each cell.",
                         "relief (m)", "land in each bar (%)", false},
                  &tallies->all->relief_m, EARTH);
    for (int i = 0; i < tallies->class_count; i++)
        slopes[i] = (Series){MARK_DOTS, classes ? classes->labels[i].rgb : WATER,
                             .name = classes ? classes->labels[i].name : NULL};
    plot_reaches(tallies->classes, tallies->class_count, OF_SLOPE, findings->slope_area, cell_m,
                 slopes);
    plot_add(html,
             (Plot){"Rivers flatten as they grow",
                    "The slope of channels against their basins, in each class's colour. Where "
                    "rivers keep up with uplift, the line falls by the solver's m.",
                    "basin (square kilometres)", "fall for each metre", true},
             slopes, tallies->class_count + 1);
    Series lengths[2] = {{MARK_DOTS, WATER, .count = 0}};
    plot_reaches(tallies->all, 1, OF_LENGTH, findings->hack, cell_m, lengths);
    plot_add(html,
             (Plot){"Rivers lengthen as they grow",
                    "The longest stream in each basin, which is Hack's law.",
                    "basin (square kilometres)", "length (km)", true},
             lengths, 2);
    pool_free(&pool);
    return OK;
}
