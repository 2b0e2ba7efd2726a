/* Making levels. */
#include "world/solver/level.h"

#include "base/parallel.h"
#include "world/solver/lakes.h"
#include "world/solver/layered.h"

#define MIN_RAIN_M_YR 1e-3F    /* so that a desert still has a direction to drain in */
#define LEAST_FLOW_CELLS 4e-6F /* that the network can count */
#define LEAST_CHANNEL_CELLS 4  /* however large cells are, flow spreads from the first few */

static Status allocate(Level *level, int64_t width, int64_t height, bool wrap) {
    const SolveOptions *options = level->problem->options;
    const double cell_m = ldexp(level->problem->data->frame->cell_m, level->depth);
    level->law = law_make(options, cell_m);
    if (!options->plain)
        level->split =
            (Split){(float)options->mfd_exponent,
                    (float)fmax(options->channel_area_m2 / (cell_m * cell_m), LEAST_CHANNEL_CELLS)};
    if (level->problem->data->frame->sphere) {
        const Frame box = landmass_window(level->problem->data->frame, level->mass, 0);
        return lattice_of_frame(&level->lattice, &box, &level->pool);
    }
    return lattice_create(&level->lattice, width, height, wrap, &level->pool);
}

RunStart level_place(const Level *level, const Run *run) {
    const Frame *frame = level->problem->data->frame;
    return (RunStart){lattice_at(&level->lattice, run_box_column(frame, level->mass, run),
                                 run->row - level->mass->row),
                      run_start(frame, run)};
}

float *level_sparse_field(Level *level) {
    float *field = level_field(level);
    memory_expect_sparse(field, level->lattice.size * (int64_t)sizeof *field);
    return field;
}

static bool level_uses(const Level *level, const float *layer) {
    return landmass_uses(level->problem->data->frame, level->mass, layer);
}

static bool has_lake(const Level *level, int kind) {
    const uint8_t *lake = level->problem->data->lake;
    const Landmass *mass = level->mass;
    for (const Run *run = mass->runs; lake && run < mass->runs + mass->run_count; run++)
        if (memchr(lake + level_place(level, run).map, kind, (size_t)run->length))
            return true;
    return false;
}

static void load_water(Level *level, const Run *run) {
    const SolveData *data = level->problem->data;
    const RunStart at = level_place(level, run);
    memset(level->lattice.kind + at.cell, CELL_FREE, (size_t)run->length);
    for (int64_t i = 0; level->rain && i < run->length; i++)
        level->rain[at.cell + i] =
            data->rain_m_yr ? max_f(data->rain_m_yr[at.map + i], MIN_RAIN_M_YR) : 1;
    for (int64_t i = 0; data->guide && i < run->length; i++)
        if (data->guide[at.map + i].role == GUIDE_OUTLET)
            level->lattice.kind[at.cell + i] = 0;
    for (int64_t i = 0; level->lake && i < run->length; i++)
        if (data->lake[at.map + i] == LAKE_SPILLS)
            level->lake[at.cell + i] = 1;
    for (int64_t i = 0; level->base && i < run->length; i++)
        if (data->lake[at.map + i] == LAKE_CLOSED) {
            level->lattice.kind[at.cell + i] = 0;
            level->base[at.cell + i] = data->closed_level_m[at.map + i];
        }
    for (int64_t i = 0; level->course && i < run->length; i++)
        if (data->course_m[at.map + i] > 0)
            level->course[at.cell + i] = data->course_m[at.map + i];
}

Status level_load_water(Level *level, const Problem *problem, const Landmass *box) {
    const Frame *frame = problem->data->frame;
    *level = (Level){.problem = problem,
                     .mass = box,
                     .column = frame_wrap_column(frame, frame->column + box->column),
                     .row = frame->row + box->row,
                     .scale_x = 1,
                     .scale_y = 1};
    for (int side = 0; side < 4; side++)
        level->margin[side] =
            landmass_is_at_edge(frame, box, side) ? problem->edge_heights[side] : 0;
    TRY(allocate(level, box->width, box->height, box->rings));
    level->rain = problem->data->rain_m_yr || problem->chart ? level_field(level) : NULL;
    level->lake = has_lake(level, LAKE_SPILLS) ? level_sparse_field(level) : NULL;
    level->base = has_lake(level, LAKE_CLOSED) ? level_sparse_field(level) : NULL;
    level->course = level_uses(level, problem->data->course_m) ? level_sparse_field(level) : NULL;
    TRY(pool_status(&level->pool));
    PARALLEL_FOR(i, 0, box->run_count, box->cells)
        load_water(level, &box->runs[i]);
    lattice_finish(&level->lattice);
    return OK;
}

static void load_rates(Level *level, const Run *run, float min_uplift_mm_yr) {
    const SolveData *data = level->problem->data;
    const RunStart at = level_place(level, run);
    const float k = (float)level->problem->options->k;
    for (int64_t i = 0; i < run->length; i++) {
        level->uplift[at.cell + i] =
            1e-3F * max_f(data->uplift_mm_yr[at.map + i], min_uplift_mm_yr);
        level->k[at.cell + i] = data->erodibility ? k * data->erodibility[at.map + i] : k;
    }
    for (int64_t i = 0; level->plateau && i < run->length; i++) {
        const float age_yr = 1e6F * data->age_myr[at.map + i];
        level->plateau[at.cell + i] = age_yr > 0 ? age_yr * level->uplift[at.cell + i] : MAX_HEIGHT;
    }
    for (int64_t i = 0; level->lake && i < run->length; i++)
        if (data->lake[at.map + i] == LAKE_SPILLS)
            level->uplift[at.cell + i] *= LAKE_UPLIFT_SHARE;
    for (int64_t i = 0; level->grade && i < run->length; i++)
        if (data->grade[at.map + i] > 0)
            level->grade[at.cell + i] = data->grade[at.map + i];
}

/* A chart's slopes are falls over the law's cell, and so `scale` times the true ones. */
static void apply_scale(Level *level, int64_t y) {
    const Lattice *lattice = &level->lattice;
    const Span row = lattice_row(lattice, y);
    const float power = level->law.reference > 0 ? 1 : level->law.n;
    chart_row_scales(level->problem->chart, lattice->spans[y].first, y, row.end - row.first,
                     level->scale + row.first);
    for (int64_t cell = row.first; cell < row.end; cell++) {
        const float scale = level->scale[cell];
        level->k[cell] /= power == 1 ? scale : fast_pow(scale, power);
        level->rain[cell] = max_f(level->rain[cell] * scale * scale, LEAST_FLOW_CELLS);
        if (level->grade && level->grade[cell] > 0)
            level->grade[cell] *= scale;
    }
}

Status level_load(Level *level, const Problem *problem, const Landmass *box,
                  double min_uplift_mm_yr) {
    TRY(level_load_water(level, problem, box));
    level->uplift = level_field(level);
    level->k = level_field(level);
    level->scale = problem->chart ? level_field(level) : NULL;
    level->plateau = level_uses(level, problem->data->age_myr) ? level_field(level) : NULL;
    level->grade = level_uses(level, problem->data->grade) ? level_sparse_field(level) : NULL;
    TRY(pool_status(&level->pool));
    PARALLEL_FOR(i, 0, box->run_count, box->cells)
        load_rates(level, &box->runs[i], (float)min_uplift_mm_yr);
    if (level->scale) {
        PARALLEL_FOR(y, 0, box->height, box->cells)
            apply_scale(level, y);
    }
    TRY(layered_load(level));
    problem_release_inputs(problem, box);
    return OK;
}

typedef enum { BY_MEAN, BY_LEAST, BY_LEAST_GIVEN } Merge;

/* Of two values, the lesser that is not 0. */
static float least_given(float a, float b) {
    return a == 0 || (b != 0 && b < a) ? b : a;
}

/* Gives each cell of `coarse` one value from the four of `fine` that it covers. */
static float *coarsen_field(const Level *fine, const float *values, Merge merge, Level *coarse) {
    const Lattice *from = &fine->lattice, *to = &coarse->lattice;
    float *result = values ? level_field(coarse) : NULL;
    if (!result)
        return NULL;
    PARALLEL_FOR(y, 0, to->height, to->size) {
        const Span rows = level_covered(y, to->height, from->height);
        const float *north = values + lattice_at(from, 0, rows.first),
                    *south = values + lattice_at(from, 0, rows.end);
        for (int64_t x = to->spans[y].first; x < to->spans[y].end; x++) {
            const Span columns = level_covered(x, to->width, from->width);
            const float a = north[columns.first], b = north[columns.end], c = south[columns.first],
                        d = south[columns.end];
            result[lattice_at(to, x, y)] = merge == BY_MEAN ? ((a + b) + (c + d)) / 4
                                           : merge == BY_LEAST
                                               ? min_f(min_f(a, b), min_f(c, d))
                                               : least_given(least_given(a, b), least_given(c, d));
        }
    }
    return result;
}

static int64_t coarsen_land(const Lattice *from, Lattice *to) {
    int64_t land = 0;
    PARALLEL_FOR_WITH(y, 0, to->height, to->size, reduction(+ : land)) {
        const Span rows = level_covered(y, to->height, from->height);
        const uint8_t *north = from->kind + lattice_at(from, 0, rows.first),
                      *south = from->kind + lattice_at(from, 0, rows.end);
        for (int64_t x = 0; x < to->width; x++) {
            const Span columns = level_covered(x, to->width, from->width);
            land += to->kind[lattice_at(to, x, y)] = north[columns.first] & north[columns.end] &
                                                     south[columns.first] & south[columns.end] &
                                                     CELL_FREE;
        }
    }
    lattice_finish(to);
    return land;
}

Status level_coarsen(const Level *fine, Level *coarse, int64_t *land_cells) {
    const Lattice *from = &fine->lattice;
    const int64_t width = ceil_div(from->width, 2), height = ceil_div(from->height, 2);
    *coarse = (Level){.problem = fine->problem,
                      .mass = fine->mass,
                      .depth = fine->depth + 1,
                      .column = fine->column,
                      .row = fine->row,
                      .scale_x = fine->scale_x * (double)from->width / (double)width,
                      .scale_y = fine->scale_y * (double)from->height / (double)height};
    memcpy(coarse->margin, fine->margin, sizeof fine->margin);
    TRY(allocate(coarse, width, height, from->wrap));
    *land_cells = coarsen_land(from, &coarse->lattice);
    coarse->uplift = coarsen_field(fine, fine->uplift, BY_MEAN, coarse);
    coarse->k = coarsen_field(fine, fine->k, BY_MEAN, coarse);
    coarse->scale = coarsen_field(fine, fine->scale, BY_MEAN, coarse);
    coarse->rain = coarsen_field(fine, fine->rain, BY_MEAN, coarse);
    coarse->plateau = coarsen_field(fine, fine->plateau, BY_LEAST, coarse);
    coarse->lake = coarsen_field(fine, fine->lake, BY_MEAN, coarse);
    coarse->base = coarsen_field(fine, fine->base, BY_LEAST_GIVEN, coarse);
    coarse->grade = coarsen_field(fine, fine->grade, BY_MEAN, coarse);
    coarse->course = coarsen_field(fine, fine->course, BY_LEAST_GIVEN, coarse);
    return layered_coarsen(fine, coarse);
}

Status level_activate(Level *level) {
    level->height = level_field(level);
    level->work = level_field(level);
    level->weakness = POOL_ARRAY(&level->pool, uint8_t, level->lattice.size);
    TRY(network_create(&level->network, &level->lattice, &level->pool));
    level->network.column = level->column;
    level->network.row = level->row;
    lattice_set_margin(&level->lattice, level->height, level->margin);
    return OK;
}

void level_start_from(Level *level, const float *height_m) {
    for (const Run *run = level->mass->runs; run < level->mass->runs + level->mass->run_count;
         run++) {
        const RunStart at = level_place(level, run);
        memcpy(level->height + at.cell, height_m + at.map, (size_t)run->length * sizeof(float));
    }
}

void level_pin_outlets(Level *level) {
    for (int64_t cell = 0; level->base && cell < level->lattice.size; cell++)
        if (level->base[cell] != 0)
            level->height[cell] = level->base[cell];
}

void level_drop_rates(Level *level) {
    const void *const spent[] = {level->uplift,        level->k,          level->work,
                                 level->network.order, level->beds.top_m, level->beds.thickness_m,
                                 level->beds.contrast, level->beds.scarp, level->scale};
    for (int i = 0; i < COUNT_OF(spent); i++)
        pool_drop(&level->pool, spent[i]);
}

void level_free(Level *level) {
    network_free(&level->network);
    list_free(&level->links);
    list_free(&level->sides);
    list_free(&level->rim);
    pool_free(&level->pool);
}
