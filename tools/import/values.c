/* From what a file stores to what the layer holds. */
#include "import/import.h"

#include <float.h>
#include <strings.h>

#include "base/parallel.h"
#include "field/histogram.h"
#include "field/sheet.h"
#include "flow/lattice.h"

#define FOOT_M 0.3048
#define SURVEY_FOOT_M (1200.0 / 3937)
#define WILDEST_VALUE 1e30F /* of any layer: past it lie only the ends of the floats */
#define MARKER_GAP 0.1F     /* a marker lies beyond all other values by this share of itself */
#define MOST_CODES 256      /* of a map whose terraces are worth a remark */

/* What programs write for no data. Those above 0 are ordinary values of most layers but lengths. */
static const float MARKERS[] = {-999,   -9998,  -9999,  -9999.9F, -9999.99F, -10000,
                                -32766, -32767, -32768, -99999,   -999999,   -9999999,
                                9999,   32767,  32768,  65535,    99999,     999999};

static Summary summary_of(const Imported *raster) {
    return summarise(&(Layer){.type = LAYER_F32, .data = raster->values},
                     frame_cells(&raster->frame));
}

/* Makes holes of the values from `low` to `high`, and counts them. */
static int64_t clear(const Imported *raster, float low, float high) {
    float *values = raster->values;
    int64_t count = 0;
    PARALLEL_CELLS_WITH(frame_cells(&raster->frame), reduction(+ : count))
    for (int64_t i = 0; i < frame_cells(&raster->frame); i++) {
        const bool is_marked = values[i] >= low && values[i] <= high;
        count += is_marked;
        values[i] = is_marked ? NAN : values[i];
    }
    return count;
}

/* The ends of the floats are written with too few digits, or rounded up past them. */
static void clear_nodata(const Imported *raster, double nodata) {
    if (fabs(nodata) > 0.99999 * FLT_MAX)
        clear(raster, nodata < 0 ? -INFINITY : 0.99999F * FLT_MAX,
              nodata < 0 ? -0.99999F * FLT_MAX : INFINITY);
    else if (!isnan(nodata))
        clear(raster, (float)nodata, (float)nodata);
}

static bool is_marker(float value) {
    for (int i = 0; i < COUNT_OF(MARKERS); i++)
        if (value == MARKERS[i])
            return value < 0 || import_is_length();
    return false;
}

static void say_cleared(const char *what, int64_t count) {
    if (count)
        warn("%s: took %s for a mark of no data, in %lld cells; --fill-voids fills them, "
             "and --keep-markers takes it as a value",
             import_flags.source, what, (long long)count);
}

/* Markers of one side go together, since -32767 is no gap from -32768. */
static void clear_beyond_gap(const Imported *raster, float side) {
    const int64_t cells = frame_cells(&raster->frame);
    float last = -INFINITY; /* of the ordinary values, toward that side */
    PARALLEL_CELLS_WITH(cells, reduction(max : last))
    for (int64_t i = 0; i < cells; i++)
        if (side * raster->values[i] > last && !is_marker(raster->values[i]))
            last = side * raster->values[i];
    for (int i = 0; i < COUNT_OF(MARKERS) && isfinite(last); i++)
        if (is_marker(MARKERS[i]) && side * MARKERS[i] > 0 &&
            side * MARKERS[i] * (1 - MARKER_GAP) > last)
            say_cleared(digits_of_float(MARKERS[i]).text, clear(raster, MARKERS[i], MARKERS[i]));
}

static void clear_markers(const Imported *raster) {
    const bool is_length = import_is_length();
    const float wild = is_length && raster->scale == 1 ? just_above(MAX_HEIGHT) : WILDEST_VALUE;
    const float end = is_length ? INFINITY : FLT_MAX;
    const Summary all = summary_of(raster);
    const bool has_infinities = all.finite + all.missing < frame_cells(&raster->frame);
    if (all.low <= -wild || has_infinities)
        say_cleared(all.low <= -wild ? digits_of_float(all.low).text : "-inf",
                    clear(raster, -end, -wild));
    if (all.high >= wild || has_infinities)
        say_cleared(all.high >= wild ? digits_of_float(all.high).text : "inf",
                    clear(raster, wild, end));
    if (all.low <= -wild || is_marker(all.low))
        clear_beyond_gap(raster, -1);
    if (all.high >= wild || is_marker(all.high))
        clear_beyond_gap(raster, 1);
}

static void take_range(Imported *raster) {
    const double *range = import_flags.range;
    const Summary stored = summary_of(raster);
    if (raster->white == 0 || stored.low < -raster->white || stored.high > 2 * raster->white)
        die("%s: --range is for codes, and for floats from 0 to 1, but these run from %g to %g; "
            "scale them with graben calc",
            import_flags.source, stored.low, stored.high);
    raster->scale = (range[1] - range[0]) / raster->white;
    raster->offset = range[0];
}

/* As a file may spell it, as in "Meters above sea level"; NaN for what is no length. */
static double metres_in(const char *unit) {
    static const struct {
        const char *start;
        double metres;
    } units[] = {{"m ", 1},
                 {"m_", 1},
                 {"m. ", 1},
                 {"met", 1},
                 {"masl ", 1},
                 {"dm ", 0.1},
                 {"decimet", 0.1},
                 {"cm ", 0.01},
                 {"centimet", 0.01},
                 {"mm ", 0.001},
                 {"millimet", 0.001},
                 {"km ", 1000},
                 {"kilomet", 1000},
                 {"fathom", 6 * FOOT_M},
                 {"ftus ", SURVEY_FOOT_M},
                 {"us-ft ", SURVEY_FOOT_M},
                 {"foot_us ", SURVEY_FOOT_M},
                 {"us survey f", SURVEY_FOOT_M},
                 {"us_survey_f", SURVEY_FOOT_M},
                 {"ft ", FOOT_M},
                 {"foot ", FOOT_M},
                 {"feet ", FOOT_M},
                 {"international f", FOOT_M}};
    const char *spaced = tool_format("%s ", unit);
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strncasecmp(spaced, units[i].start, strlen(units[i].start)) == 0)
            return units[i].metres;
    return NAN;
}

static void convert_to_metres(Imported *raster) {
    const char *unit = import_flags.unit ? import_flags.unit : raster->unit;
    double metres = import_flags.unit || isnan(raster->unit_m) ? metres_in(unit) : raster->unit_m;
    if (isnan(metres) && import_flags.unit)
        die("%s is kept in metres, so --unit takes m, ft, ftUS, dm, cm, mm, km or fathom, not "
            "\"%.80s\"",
            import_flags.layer, unit);
    if (isnan(metres) && *unit && strcmp(unit, "1") != 0 && strncasecmp(unit, "un", 2) != 0)
        die("%s: its values are in \"%.40s\", which is no length that graben knows; give --unit m "
            "or --unit ft, or another --layer",
            import_flags.source, is_printable_line(unit) ? unit : "?");
    metres = isnan(metres) ? 1 : metres;
    if (metres != 1)
        note("%s: its values are in units of %g m, and are now in metres", import_flags.source,
             metres);
    if (raster->points_down && strcmp(import_flags.layer, "depth") != 0) {
        note("%s: its values are depths, and are now heights", import_flags.source);
        metres = -metres;
    }
    raster->scale *= metres;
    raster->offset *= metres;
}

static void mend_terraces(const Imported *raster, Summary all) {
    const float step = sheet_least_step(&raster->frame, raster->values);
    const float codes = step > 0 ? roundf((all.high - all.low) / step) + 1 : 0;
    if (import_flags.smooth_terraces && step > 0) {
        check(sheet_smooth_terraces(&raster->frame, step, 0, raster->values));
        note("smoothed terraces of %.3g, moving no value by more than half of that", step);
    } else if (codes > 2 && codes <= MOST_CODES && raster->white > 1) {
        note("%s has only %.0f levels, %.3g m apart; --smooth-terraces makes slopes of their steps",
             import_flags.source, codes, step);
    }
}

static void mend(Imported *raster) {
    const Summary all = summary_of(raster);
    if (import_is_length() && isnan(import_flags.range[0]) && !raster->is_decoded && all.low >= 0 &&
        all.high <= 1 && all.high > all.low)
        warn("%s: its values all lie from 0 to 1, and are taken as metres; if they are shares of a "
             "range, give it, as in --range 0,400",
             import_flags.source);
    if (import_flags.smooth_terraces || (import_is_length() && raster->white > 1))
        mend_terraces(raster, all);
    if (import_flags.fill_voids && all.missing) {
        check_in(import_flags.source, sheet_fill_voids(&raster->frame, raster->values));
        note("filled %lld holes from their surroundings", (long long)all.missing);
    }
}

void import_settle_values(Imported *raster) {
    const bool has_range = !isnan(import_flags.range[0]) && !raster->is_decoded;
    if (!raster->is_decoded)
        clear_nodata(raster, isnan(import_flags.nodata) ? raster->nodata : import_flags.nodata);
    if (!raster->is_decoded && !import_flags.keep_markers && !(has_range && raster->white > 1))
        clear_markers(raster);
    if (has_range)
        take_range(raster);
    else if (raster->scale != 1 || raster->offset != 0)
        note("%s: applied its scale of %g and offset of %g", import_flags.source, raster->scale,
             raster->offset);
    if (import_is_length())
        convert_to_metres(raster);
    const double scale = raster->scale, offset = raster->offset;
    const int64_t scaled = scale != 1 || offset != 0 ? frame_cells(&raster->frame) : 0;
    PARALLEL_CELLS(scaled)
    for (int64_t i = 0; i < scaled; i++)
        raster->values[i] = (float)(raster->values[i] * scale + offset);
    if (import_is_length() || import_flags.smooth_terraces || import_flags.fill_voids)
        mend(raster);
    if (scaled || import_is_length() || !isnan(import_flags.nodata) || import_flags.smooth_terraces)
        raster->type = LAYER_F32;
}
