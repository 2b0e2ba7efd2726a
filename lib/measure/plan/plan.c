#include "measure/plan/plan.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "measure/stats/tally.h"

/* Under this share of its summit, a class is taken not to reach it. */
#define SUMMIT_SHORTFALL 0.9

/* With a shoulder_share under the first, and an uncut share within the second of a half, a few per
 * cent more tableland or gorge move the median slope several times over. */
#define SHARP_SHOULDER 0.2
#define SHARP_DOUBT 0.2

/* Every ragged outline has slivers. Thin cells matter when they are this share of a class, or when
 * those of the sea would reach this share of the way across the land. */
#define THIN_CLASS_SHARE 0.25
#define THIN_SEA_SHARE 0.25

#define LEAST_FACTOR 4 /* of the sketch's cells to the grid's */

static void add_world(const Proposal *p, const Landmasses *masses, double top_m, Results *results) {
    const Frame *frame = p->frame;
    results->section = "World";
    results_add(results, "width", "columns", COUNT(frame->width));
    results_add(results, "height", "rows", COUNT(frame->height));
    results_add(results, "cell_m", "cell size (m)", REAL(frame->cell_m));
    results_add(results, "landmass_count", "landmasses", COUNT(masses->count));
    results_add(results, "land_cells", "land cells", COUNT(masses->cells));
    results_add(results, "land_share", "share of the grid",
                REAL((double)masses->cells / (double)frame_cells(frame)));
    double area_cells = 0;
    for (int64_t i = 0; i < masses->count; i++)
        area_cells += landmass_area_cells(frame, &masses->items[i]);
    results_add(results, "land_km2", "land (km2)",
                REAL(area_cells * frame->cell_m * frame->cell_m / 1e6));
    results_add(results, "top_m", "expected top (m)", REAL(top_m));
    results_add(results, "relief_window_m", "relief is taken over (m)",
                REAL(fitted_window_m(usual_window_m(frame->cell_m), frame->cell_m)));
}

static void add_classes(const Proposal *p, const Outlook *outlooks, const Thin *thin,
                        Results *results) {
    static const Name columns[] = {
        {"name", "class"},        {"cells", "cells"},           {"uplift_mm_yr", "mm/yr"},
        {"k_mult", "k_mult"},     {"divide_deg", "divide deg"}, {"typical_deg", "typical deg"},
        {"relief_m", "relief m"}, {"top_m", "top m"},           {"thin_cells", "thin"},
        {"word", "ground"}};
    Table *table = results_add_table(results, (Name){"classes", "Classes"}, columns,
                                     COUNT_OF(columns), GRID_MAX_CLASSES);
    for (int i = 0; i < proposal_class_count(p); i++) {
        const Outlook *o = &outlooks[i];
        if (o->cells)
            table_add_row(table,
                          (Value[]){WORDS(proposal_class_name(p, i)), COUNT(o->cells),
                                    REAL(o->uplift_mm_yr), REAL(o->k_mult),
                                    REAL(o->prediction.divide_deg), REAL(o->prediction.typical_deg),
                                    REAL(o->prediction.relief_m), REAL(o->top_m),
                                    COUNT(thin->cells[i]), WORDS(o->prediction.word)});
    }
}

/* Places a warning where a class's land is highest, or else where it rises fastest. */
static Text *warning_in_class(const Proposal *p, int class, Results *results) {
    const float *values = p->height_m ? p->height_m : p->uplift_mm_yr;
    int64_t top = -1;
    for (int64_t cell = 0; cell < frame_cells(p->frame); cell++)
        if (p->land[cell] && proposal_class_at(p, cell) == class &&
            (top < 0 || values[cell] > values[top]))
            top = cell;
    return top < 0 ? &results->warnings : results_warning_at(results, p->frame, top);
}

static void warn_of_heights(const Proposal *p, const Outlook *outlooks, Results *results) {
    for (int i = 0; i < proposal_class_count(p); i++) {
        const Outlook *o = &outlooks[i];
        if (o->summit_m > 0 && o->top_m < SUMMIT_SHORTFALL * o->summit_m)
            text_add(warning_in_class(p, i, results),
                     "class \"%s\" reaches only about %.0f m of its summit_m of %g; paint it wider "
                     "or further inland, or ask for less\n",
                     proposal_class_name(p, i), o->top_m, o->summit_m);
        if (o->cells && o->top_m > p->elevation_m[1])
            text_add(warning_in_class(p, i, results),
                     "class \"%s\" is too hot for elevation_m: it will reach about %.0f m, and "
                     "heights clip at %g m; %s, or widen elevation_m\n",
                     proposal_class_name(p, i), o->top_m, p->elevation_m[1],
                     p->height_m                       ? "lower the heightmap"
                     : isnan(o->prediction.divide_deg) ? "give it a lower summit_m"
                     : o->summit_m > 0                 ? "lower its summit_m"
                                                       : "lower its uplift, raise its k_mult");
    }
}

static void warn_of_rims(const Proposal *p, const Outlook *outlooks, Text *warnings) {
    if (p->model->method == METHOD_STEADY && p->model->shoulder_share >= SHARP_SHOULDER)
        return;
    for (int i = 0; i < proposal_class_count(p); i++)
        if (outlooks[i].cells && fabs(outlooks[i].uncut_share - 0.5) < SHARP_DOUBT)
            text_add(warnings,
                     "class \"%s\" will be about half tableland and half gorge, with sharp rims, "
                     "so its median slope may be that of either; change its age_myr, or judge it "
                     "from the bake\n",
                     proposal_class_name(p, i));
}

static void warn_of_depths(const Proposal *p, Text *warnings) {
    const int64_t width = p->frame->width;
    uint32_t deepest = float_rank(0);
    PARALLEL_FOR_WITH(y, 0, p->frame->height, frame_cells(p->frame), reduction(max : deepest))
        for (int64_t cell = y * width; cell < (y + 1) * width; cell++)
            deepest = max_u32(deepest, float_rank(max_f(p->depth_m[cell], 0)));
    if (rank_float(deepest) > 0 && -rank_float(deepest) < p->elevation_m[0])
        text_add(warnings,
                 "the sea is too deep for elevation_m: it reaches %g m, and heights clip at %g m; "
                 "lessen depth_m, or widen elevation_m\n",
                 -rank_float(deepest), p->elevation_m[0]);
}

static void warn_of_thin(const Proposal *p, const Outlook *outlooks, const Thin *thin,
                         int64_t land_cells, Results *results) {
    const int64_t width = p->frame->width;
    for (int i = 0; i < proposal_class_count(p); i++) {
        if (!outlooks[i].cells ||
            (double)thin->cells[i] <= THIN_CLASS_SHARE * (double)outlooks[i].cells)
            continue;
        results_warning_at(results, p->frame, thin->first[i]);
        text_add(&results->warnings,
                 "%lld of the %lld cells of class \"%s\" lie in features under three cells wide "
                 "(one is at "
                 "column %lld, row %lld); a smaller cell_m would give them room\n",
                 (long long)thin->cells[i], (long long)outlooks[i].cells, proposal_class_name(p, i),
                 (long long)(thin->first[i] % width), (long long)(thin->first[i] / width));
    }
    if ((double)thin->cells[THIN_SEA] <= THIN_SEA_SHARE * sqrt((double)land_cells))
        return;
    results_warning_at(results, p->frame, thin->first[THIN_SEA]);
    text_add(&results->warnings,
             "%lld sea cells lie in straits, inlets or pools under three cells wide (one is at "
             "column %lld, row %lld); a smaller cell_m would give them room\n",
             (long long)thin->cells[THIN_SEA], (long long)(thin->first[THIN_SEA] % width),
             (long long)(thin->first[THIN_SEA] / width));
}

static Status plan_with(const Proposal *p, Pool *pool, Results *results) {
    Landmasses masses;
    Sketch sketch = {0};
    Thin thin;
    Outlook outlooks[GRID_MAX_CLASSES] = {{0}};
    TRY(landmasses_find(p->frame, p->land, pool, &masses));
    if (p->height_m) {
        TRY(plan_given_classes(p, pool, outlooks));
    } else {
        TRY(sketch_make(p, p->frame,
                        fmax(sqrt((double)frame_cells(p->frame) / SKETCH_MOST_CELLS), LEAST_FACTOR),
                        pool, &sketch));
        TRY(plan_classes(p, &masses, &sketch, pool, outlooks));
    }
    TRY(plan_landforms(p, pool, outlooks));
    find_thin_features(p, &thin);
    double top_m = 0;
    for (int i = 0; i < proposal_class_count(p); i++)
        top_m = fmax(top_m, outlooks[i].cells ? outlooks[i].top_m : 0);

    add_world(p, &masses, top_m, results);
    results_add(results, "thin_sea_cells", "sea cells in narrows", COUNT(thin.cells[THIN_SEA]));
    TRY(plan_add_costs(p, &masses, pool, results));
    add_classes(p, outlooks, &thin, results);
    if (!masses.count)
        text_add(&results->warnings, "there is no land, so the world is all sea; paint some in the "
                                     "colour of a land class\n");
    warn_of_heights(p, outlooks, results);
    warn_of_rims(p, outlooks, &results->warnings);
    if (p->depth_m && !isnan(p->elevation_m[0]))
        warn_of_depths(p, &results->warnings);
    if (sketch.negative_rates && p->model->method == METHOD_STEADY)
        text_add(&results->warnings,
                 "the negative uplift of %lld land cells will be floored; give them an "
                 "uplift_mm_yr above 0, or use the transient method, in which ground can sink\n",
                 (long long)sketch.negative_rates);
    warn_of_thin(p, outlooks, &thin, masses.cells, results);
    return results_status(results);
}

Status plan_make(const Proposal *proposal, Results *results) {
    Pool pool = {0};
    const Status status = plan_with(proposal, &pool, results);
    pool_free(&pool);
    return status;
}
