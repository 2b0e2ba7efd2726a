#include "world/solver/site.h"

enum { MOST_LAYERS = 16 };

typedef struct {
    SolveSite *site;
    ChartLayer items[MOST_LAYERS];
    int count;
} Copies;

static void *copy_of(Copies *copies, const void *from, size_t bytes, ChartRule rule) {
    if (!from)
        return NULL;
    void *to = pool_take(&copies->site->pool, frame_cells(&copies->site->frame), bytes);
    copies->items[copies->count++] = (ChartLayer){from, to, (int64_t)bytes, rule};
    return to;
}

/* The nearest cell keeps every rate as it was given, and a fault as sharp. */
static float *copy_rates(Copies *copies, const float *from) {
    return copy_of(copies, from, sizeof *from, CHART_NEAREST);
}

static float *copy_if_used(Copies *copies, const float *from) {
    const SolveSite *site = copies->site;
    return landmass_uses(site->home->data->frame, site->home_mass, from) ? copy_rates(copies, from)
                                                                         : NULL;
}

static void copy_beds(Copies *copies, const Beds *beds) {
    SolveSite *site = copies->site;
    site->beds.contrast = beds ? copy_if_used(copies, beds->contrast) : NULL;
    if (!site->beds.contrast)
        return;
    site->beds.top_m = copy_rates(copies, beds->top_m);
    site->beds.thickness_m = copy_rates(copies, beds->thickness_m);
    site->beds.scarp = copy_rates(copies, beds->scarp);
    site->data.beds = &site->beds;
}

static void copy_inputs(Copies *copies) {
    const SolveData *from = copies->site->home->data;
    SolveData *to = &copies->site->data;
    to->uplift_mm_yr = copy_rates(copies, from->uplift_mm_yr);
    to->erodibility = copy_rates(copies, from->erodibility);
    to->rain_m_yr = copy_rates(copies, from->rain_m_yr);
    to->age_myr = copy_if_used(copies, from->age_myr);
    to->lake = copy_of(copies, from->lake, 1, CHART_NEAREST);
    to->closed_level_m =
        copies->site->home->has_closed_lake ? copy_rates(copies, from->closed_level_m) : NULL;
    to->grade = copy_if_used(copies, from->grade);
    to->start_height_m = copy_of(copies, from->start_height_m, sizeof(float), CHART_CUBIC);
    to->start_alluvium_m = copy_of(copies, from->start_alluvium_m, sizeof(float), CHART_BILINEAR);
    copy_beds(copies, from->beds);
}

static Status make_results(SolveSite *site) {
    SolveData *data = &site->data;
    const int64_t cells = frame_cells(&site->frame);
    data->height_m = POOL_ARRAY(&site->pool, float, cells);
    data->discharge_m3_yr = POOL_ARRAY(&site->pool, float, cells);
    if (site->home->options->method == METHOD_TRANSIENT) {
        data->lake_level_m = POOL_ARRAY(&site->pool, float, cells);
        data->alluvium_m = POOL_ARRAY(&site->pool, float, cells);
    }
    return pool_status(&site->pool);
}

/* A run of no time only routes the water, which needs no square cells. */
static bool needs_chart(const Problem *problem) {
    const SolveOptions *options = problem->options;
    return problem->data->frame->sphere &&
           !(options->method == METHOD_TRANSIENT && options->duration_yr == 0 &&
             problem->data->start_height_m);
}

Status site_open(SolveSite *site, const Problem *problem, const Landmass *mass) {
    *site = (SolveSite){.problem = problem, .mass = mass, .home = problem, .home_mass = mass};
    const bool is_charted = needs_chart(problem);
    if (!is_charted && !apron_is_needed(problem, mass))
        return OK;
    site->problem = &site->own;
    site->mass = &site->land;
    site->data.frame = &site->frame;
    site->own = (Problem){problem->options, &site->data, .residuals = problem->residuals,
                          .flooding = &site->flooding};
    TRY((is_charted ? chart_site_lay : apron_lay)(site));
    Copies copies = {.site = site};
    copy_inputs(&copies);
    TRY(make_results(site));
    TRY((is_charted ? chart_site_fill : apron_fill)(
        site, (ChartLayers){copies.items, copies.count, problem->data->land}));
    TRY(landmass_of_mask(&site->frame, site->data.land, &site->pool, &site->land));
    site->land = (Landmass){.width = site->frame.width,
                            .height = site->frame.height,
                            .rings = frame_wraps(&site->frame),
                            .cells = site->land.cells,
                            .runs = site->land.runs,
                            .run_count = site->land.run_count};
    problem_release_inputs(problem, mass);
    return OK;
}

void site_drop_rates(SolveSite *site) {
    SolveData *data = &site->data;
    const float **const spent[] = {&data->uplift_mm_yr, &data->erodibility,     &data->rain_m_yr,
                                   &data->age_myr,      &data->grade,           &site->beds.top_m,
                                   &site->beds.scarp,   &site->beds.thickness_m};
    for (int i = 0; i < COUNT_OF(spent); i++) {
        pool_drop(&site->pool, *spent[i]);
        *spent[i] = NULL;
    }
}

Status site_return(SolveSite *site, bool has_sediment) {
    if (site->problem == site->home)
        return OK;
    return (site->charted.map ? chart_site_return : apron_return)(site, has_sediment);
}

void site_free(SolveSite *site) {
    pool_free(&site->charted.pool);
    pool_free(&site->pool);
}
