#include "world/volcano/plot.h"

#include "grid/cells.h"

/* Composite cones are 0.1 to 0.27 as high as they are wide, and shields under 0.1 (Grosse and
 * others 2009, 2014). Summit craters are on the large side, to show on a world's cells. */
static const VolcanoBuild BUILDS[VOLCANO_KINDS] = {
    [VOLCANO_CONE] = {0.34, 20000, 3500, 0.06, 0.6, 0.25, 0, 0.36, 9, 5},
    [VOLCANO_SHIELD] = {0.11, 50000, 4200, 0.09, 0.25, 0.75, 0, 0.1, 14, 9},
    [VOLCANO_CALDERA] = {0.17, 20000, 2000, 0.36, 0.27, 0.6, 0.25, 0, 3, 4},
};

/* Young flows are overgrown by the first of these ages, and cinder cones are gone by the second. */
#define LAVA_LASTS_MYR 0.1
#define CINDER_LASTS_MYR 1.0

/* With a radius of fewer cells it gets fewer flows, since none can be under two cells wide. */
#define FULL_FLOWS_CELLS 100.0

/* Of its circumference. The chart of a volcano with this radius is 10 % too large at the foot. */
#define WIDEST_OF_GLOBE 0.1

const VolcanoBuild *volcano_build_of(VolcanoKind kind) {
    return &BUILDS[kind];
}

double volcano_widest_m(const Frame *frame) {
    const double width_m = frame_world_width_m(frame);
    if (frame->sphere)
        return width_m * WIDEST_OF_GLOBE;
    return fmin(frame_world_height_m(frame), frame->wrap ? width_m / (2 * PLOT_REACH) : width_m);
}

static double or_else(double wish, double otherwise) {
    return isnan(wish) ? otherwise : wish;
}

/* Gives all but the height a value. That needs the base, which needs the radius. */
static VolcanoFate settle(const VolcanoGround *ground, Volcano *volcano) {
    const Frame *frame = ground->frame;
    VolcanoWish *wish = &volcano->wish;
    const VolcanoBuild *build = &BUILDS[wish->kind];
    const double widest_m = volcano_widest_m(frame);
    volcano->top_m = or_else(ground->before_m[frame_nearest_cell(frame, nearest_i64(volcano->at.x),
                                                                 nearest_i64(volcano->at.y))],
                             0);
    if (wish->height_m <= volcano->top_m)
        return VOLCANO_BURIED;
    const double suited_m = (wish->height_m - volcano->top_m) / build->rise;
    if (volcano->is_painted && !volcano->is_lesser &&
        !isnan(suited_m)) /* it may be a quarter steeper than usual */
        wish->radius_m = fmax(wish->radius_m, 0.8 * suited_m);
    const double usual_m = fmin(fmin(frame_world_width_m(frame), frame_world_height_m(frame)) / 4,
                                fmax(build->widest_m / 4, 2 * VOLCANO_LEAST_CELLS * frame->cell_m));
    wish->radius_m = or_else(wish->radius_m, or_else(suited_m, fmin(usual_m, widest_m)));
    if (volcano->is_painted)
        wish->radius_m = fmin(wish->radius_m, widest_m);
    wish->age_myr = or_else(wish->age_myr, 0);
    const double steep_m =
        fmin(wish->radius_m, build->tallest_m / build->rise); /* past it, all is apron */
    wish->crater_m = or_else(wish->crater_m, 2 * build->crater * steep_m);
    wish->lake = or_else(wish->lake, build->lake);
    const double fine = fmin(wish->radius_m / frame->cell_m / FULL_FLOWS_CELLS, 1);
    wish->flows =
        or_else(wish->flows, fine * build->flows * fmax(1 - wish->age_myr / LAVA_LASTS_MYR, 0));
    wish->cones =
        or_else(wish->cones, build->cones * fmax(1 - wish->age_myr / CINDER_LASTS_MYR, 0));
    return wish->radius_m > widest_m                              ? VOLCANO_TOO_WIDE
           : wish->radius_m < VOLCANO_LEAST_CELLS * frame->cell_m ? VOLCANO_TOO_SMALL
                                                                  : VOLCANO_BUILT;
}

static Status raise_one(VolcanoPlot *plot, bool is_draft, List *vents) {
    TRY(edifice_raise(plot, is_draft, vents));
    return plot->volcano->fate == VOLCANO_BUILT ? cinders_scatter(plot, vents) : OK;
}

static Status finish_one(const VolcanoGround *ground, VolcanoPlot *plot, bool is_draft,
                         List *vents) {
    TRY(list_status(vents));
    if (!is_draft)
        TRY(lava_erupt(plot, vents));
    return plot_drain(plot, vents, ground);
}

/* All stand before any erupts, so that lava runs down the saddles between them. */
static Status build_all(const VolcanoGround *ground, int64_t seed, bool is_draft, List *volcanoes,
                        List *vents) {
    for (int round = 0; round < 2; round++)
        for (int64_t i = 0; i < volcanoes->count; i++) {
            Volcano *volcano = (Volcano *)volcanoes->items + i;
            if (round == 0)
                volcano->fate = settle(ground, volcano);
            if (volcano->fate != VOLCANO_BUILT)
                continue;
            VolcanoPlot plot;
            Status status = plot_cut(ground, volcano, seed, &plot);
            if (!status.failed)
                status = round == 0 ? raise_one(&plot, is_draft, &vents[i])
                                    : finish_one(ground, &plot, is_draft, &vents[i]);
            if (!status.failed)
                status = plot_paste(ground, &plot);
            pool_free(&plot.pool);
            TRY(status);
        }
    return spillways_cut(ground, volcanoes);
}

Status volcanoes_build(const VolcanoGround *ground, int64_t seed, bool is_draft, List *volcanoes) {
    Pool pool = {0};
    List *vents = POOL_ARRAY(&pool, List, volcanoes->count + 1);
    TRY(pool_status(&pool));
    const Status status = build_all(ground, seed, is_draft, volcanoes, vents);
    for (int64_t i = 0; i < volcanoes->count; i++)
        list_free(&vents[i]);
    pool_free(&pool);
    return status;
}
