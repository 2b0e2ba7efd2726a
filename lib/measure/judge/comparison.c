/* The part of the report that sets each figure beside those of real terrain. */
#include <string.h>

#include "measure/judge/judge.h"
#include "measure/judge/real.h"

/* Beyond this window, a plain's relief is that of hills, and the kinds are named by relief alone.
 */
#define WIDEST_NAMED_WINDOW_M 2500.0
#define HEADROOM 1.12      /* of a bar, beyond its greatest value */
#define WIDE_GAP_RATIO 4.0 /* between two sizes of cell that were measured */

typedef struct {
    const char *name, *unit;
    const char *less, *more; /* the words for a figure under the range, and over it */
    bool is_watched;         /* more than any real ground has is worth a look */
} Gauge;

static const Gauge SQUARE_GAUGES[SQUARE_FIGURES] = {
    {"Typical slope", "&#176;", "gentler", "steeper", true},
    {"Steep slopes", "&#176;", "gentler", "steeper", true},
    {"Valley to ridge", "&#160;m", "less", "more", true}};

static const Gauge REGION_GAUGES[REGION_FIGURES] = {
    {"Highest point", "&#160;m", "lower", "higher", false},
    {"Between streams", "&#160;m", "closer", "wider", false},
    {"Big rivers flatten", "&#160;times", "less", "more", false},
    {"Big rivers lengthen", "&#160;times", "less", "more", false}};

static const char *const KIND_NAMES[2][REAL_REGIONS] = {
    {"plains", "hills", "mountains"},
    {"ground of low relief", "ground of middling relief", "ground of high relief"}};

static const char *shown(double value, Digits *digits) {
    return number_rounded(value, value < 100 ? 2 : 3, digits);
}

static void add_band(Text *html, double from, double to, double end) {
    text_add(html, "<span style='left:%.1f%%;width:%.1f%%'></span>", 100 * from / end,
             100 * (to - from) / end);
}

static void add_range(Text *html, const Gauge *gauge, double value, RealRange real) {
    const double end = HEADROOM * fmax(value, real.most);
    text_add(html, "<div class='bar' aria-hidden='true'>");
    add_band(html, real.least, real.most, end);
    add_band(html, real.low, real.high, end);
    text_add(html, "<span class='ours' style='left:%.1f%%'></span></div>",
             100 * fmax(value, 0) / end);
    Digits low, high;
    text_add(html, "<small>real: %s to %s%s", shown(real.low, &low), shown(real.high, &high),
             gauge->unit);
    Digits ours;
    const bool reads_as_an_end = !strcmp(shown(value, &ours), shown(real.low, &low)) ||
                                 !strcmp(shown(value, &ours), shown(real.high, &high));
    if ((value < real.low || value > real.high) && !reads_as_an_end)
        text_add(html, "; <em%s>this is %s than %s</em>",
                 value > real.most && gauge->is_watched ? " class='beyond'" : "",
                 value < real.low ? gauge->less : gauge->more,
                 value < real.least || value > real.most ? "any measured" : "most");
    text_add(html, "</small>");
}

/* `real` is NULL where there is nothing to compare with. */
static void add_gauge(Text *html, const Gauge *gauge, double value, const RealRange *real) {
    Digits digits;
    text_add(html, "<div class='gauge'><small>%s</small> ", gauge->name);
    if (isfinite(value))
        text_add(html, "<b>%s%s</b> ", shown(value, &digits), gauge->unit);
    if (!isfinite(value))
        text_add(html, "<small>There is too little to measure.</small>");
    else if (real)
        add_range(html, gauge, value, *real);
    else
        text_add(html, "<small>real: not measured</small>");
    text_add(html, "</div>\n");
}

typedef struct {
    const Evidence *evidence;
    const Tallies *tallies;
    bool has_usual_window; /* the real ground was measured with no other */
    const char *const *kind_names;
    bool is_used[REAL_KINDS];
} Comparison;

static void add_class(Text *html, Comparison *c, const Tally *tally, const ClassLabel *label) {
    const double values[SQUARE_FIGURES] = {bins_quantile(&tally->slope_deg, 0.5),
                                           bins_quantile(&tally->slope_deg, 0.9),
                                           bins_quantile(&tally->relief_m, 0.5)};
    const RealKind kind = real_kind(values[SQUARE_RELIEF_M]);
    const RealGround real = real_ground(kind, c->evidence->terrain->frame->cell_m);
    c->is_used[kind] |= c->has_usual_window;
    Digits digits;
    text_add(html, "<figure class='beside'><div><h3>");
    if (label)
        text_add(html, "<i style='background:#%06x'></i>", label->rgb);
    text_add_xml(html, label ? label->name : "All the land");
    text_add(html, "</h3> <small>%s&#160;%% of the land",
             shown(100 * (double)tally->height_m.total / (double)c->tallies->all->height_m.total,
                   &digits));
    text_add(html, ", up to %s&#160;m</small> ",
             shown(bins_quantile(&tally->height_m, 1), &digits));
    if (c->has_usual_window)
        text_add(html, "<small>beside real %s</small>", c->kind_names[kind]);
    text_add(html, "</div>\n");
    for (int i = 0; i < SQUARE_FIGURES; i++)
        add_gauge(html, &SQUARE_GAUGES[i], values[i],
                  c->has_usual_window && real.finer ? &real.ranges[i] : NULL);
    text_add(html, "</figure>\n");
}

static void add_in_km(Text *html, Gauge gauge, double value_m, const RealRange *real) {
    const RealRange m = real ? *real : (RealRange){0};
    const RealRange km = {m.least / 1000, m.low / 1000, m.high / 1000, m.most / 1000};
    gauge.unit = "&#160;km";
    add_gauge(html, &gauge, value_m / 1000, real ? &km : NULL);
}

static void add_region(Text *html, Comparison *c, const Findings *findings) {
    const MeasuredGround *terrain = c->evidence->terrain;
    const double cell_m = terrain->frame->cell_m;
    const Tally *all = c->tallies->all;
    const double values[REGION_FIGURES] = {
        bins_quantile(&all->height_m, 1),
        1000 * tally_km2(all, terrain->frame) / tally_channel_km(all, cell_m),
        isnan(findings->slope_area.exponent) ? NAN
                                             : portable_pow(10, -findings->slope_area.exponent),
        isnan(findings->hack.exponent) ? NAN : portable_pow(10, findings->hack.exponent)};
    const RealGround real = real_ground(REAL_REGIONS, cell_m);
    const bool has_usual_channels = terrain->channel_area_m2 == usual_channel_area_m2(cell_m);
    c->is_used[REAL_REGIONS] = true;
    text_add(html, "<h3 class='whole'>The whole world</h3>\n<p class='aside'>The real regions are "
                   "few and all have mountains, so a lower world is no worse. A big river has ten "
                   "times the basin of a small one.</p>\n<figure class='beside'>\n");
    for (int i = 0; i < REGION_FIGURES; i++) {
        const RealRange *range =
            real.finer && (has_usual_channels || i == REGION_TOP_M) ? &real.ranges[i] : NULL;
        if (i == REGION_SPACING_M && values[i] >= 1e4)
            add_in_km(html, REGION_GAUGES[i], values[i], range);
        else
            add_gauge(html, &REGION_GAUGES[i], values[i], range);
    }
    text_add(html, "</figure>\n");
}

static void add_samples(Text *html, const Surveyed *surveyed, RealKind kind) {
    Digits count, size;
    text_add(html, "%s on cells of %s", value_shown(COUNT(surveyed->kinds[kind].count), "", &count),
             length_rounded(surveyed->cell_m, 3, &size));
}

static void add_sources(Text *html, const Comparison *c, RealKind kind) {
    const double cell_m = c->evidence->terrain->frame->cell_m;
    const RealGround real = real_ground(kind, cell_m);
    text_add(html, " %s%s: ", kind == REAL_REGIONS ? "Regions" : "Squares of ",
             kind == REAL_REGIONS ? "" : c->kind_names[kind]);
    if (!real.finer) {
        text_add(html, "none was measured on cells near this size.");
        return;
    }
    add_samples(html, real.finer, kind);
    if (real.coarser != real.finer) {
        text_add(html, " and ");
        add_samples(html, real.coarser, kind);
    }
    if (real.coarser->cell_m > WIDE_GAP_RATIO * real.finer->cell_m)
        text_add(html, ", with nothing between, so the range is an estimate");
    else if (real.coarser == real.finer && real.finer->cell_m != cell_m)
        text_add(html, ", which is the nearest size");
    text_add(html, ".");
}

static void add_footnote(Text *html, const Comparison *c) {
    Digits digits;
    text_add(html,
             "<p class='aside'>Half the ground is steeper than its typical slope, and a tenth is "
             "steeper than its steep slopes. The rise from valley to ridge is taken within %s.",
             length_rounded(c->tallies->window_m, 3, &digits));
    if (!c->has_usual_window)
        text_add(html, " Real ground was not measured in such a window.");
    for (int kind = 0; kind < REAL_KINDS; kind++)
        if (c->is_used[kind])
            add_sources(html, c, (RealKind)kind);
    text_add(html,
             "</p>\n<p class='aside'>The real ground is the San Gabriel Mountains, the Colorado "
             "Front Range and the &#214;tztal Alps (NASA SRTM), the Grand Canyon (Terrain Tiles on "
             "AWS), Meghalaya (LSDTopoTools), Gabilan Mesa (NCALM) and Wallace Creek (B4 Lidar "
             "Project) through OpenTopography, Alpine slopes (Land Tirol, data.tirol.gv.at, and "
             "AvaFrame), and the whole Earth (NOAA ETOPO5). It has few plains, and no volcanoes or "
             "dunes.</p>\n");
}

void judge_add_comparison(Text *html, const Evidence *evidence, const Findings *findings) {
    const MeasuredGround *terrain = evidence->terrain;
    const Tallies *tallies = &findings->tallies;
    const double cell_m = terrain->frame->cell_m;
    if (!tallies->all->cells)
        return;
    Comparison c = {evidence,
                    tallies,
                    tallies->window_m == fitted_window_m(usual_window_m(cell_m), cell_m),
                    KIND_NAMES[tallies->window_m > WIDEST_NAMED_WINDOW_M],
                    {false}};
    text_add(html,
             "<h2>Beside real terrain</h2>\n<p class='aside'>Each kind of ground is set beside "
             "real ground of like relief, measured in the same way on cells of like size. "
             "The mark is this world. The dark band holds nine real samples in ten, and the "
             "pale one all of them. To lie outside them is no fault.</p>\n");
    bool has_any = false;
    for (int i = 0; terrain->classes && i < tallies->class_count; i++)
        if (class_is_judged(evidence, tallies, i)) {
            add_class(html, &c, &tallies->classes[i], &terrain->classes->labels[i]);
            has_any = true;
        }
    if (!has_any)
        add_class(html, &c, tallies->all, NULL);
    add_region(html, &c, findings);
    add_footnote(html, &c);
}
