/* Making levels, and moving data between them and the map. */
#include "fluvial/level.h"

#include "base/parallel.h"

#define MIN_RAIN_M_YR 1e-3F   /* so that a desert still has a direction to drain in */
#define LEAST_CHANNEL_CELLS 4 /* however large cells are, flow spreads from the first few */

static Status allocate(Level *level, int64_t width, int64_t height, bool wrap) {
    const SolveOptions *options = level->problem->options;
    const double cell_m = ldexp(level->problem->data->frame->cell_m, level->depth);
    level->law = (Law){.cell_m = (float)cell_m,
                       .m = (float)options->m,
                       .area_term = (float)portable_pow(cell_m * cell_m, options->m)};
    if (!options->plain) {
        level->law.creep = (float)(options->diffusion_m2_yr / cell_m);
        level->law.inverse_critical = (float)(1 / options->critical_slope);
        level->split =
            (Split){(float)options->mfd_exponent,
                    (float)fmax(options->channel_area_m2 / (cell_m * cell_m), LEAST_CHANNEL_CELLS)};
    }
    TRY(lattice_create(&level->lattice, width, height, wrap, &level->pool));
    level->uplift = POOL_ARRAY(&level->pool, float, level->lattice.size);
    level->k = POOL_ARRAY(&level->pool, float, level->lattice.size);
    if (level->problem->data->rain_m_yr)
        level->rain = POOL_ARRAY(&level->pool, float, level->lattice.size);
    return pool_status(&level->pool);
}

/* Where a run lies in the level's arrays, and in the map's. */
typedef struct {
    int64_t cell, map;
} Place;

static Place place_of(const Level *level, const Run *run) {
    const Frame *frame = level->problem->data->frame;
    const int64_t x = wrap_i64(frame->column + run->column - level->column, frame->world_width);
    return (Place){lattice_at(&level->lattice, x, frame->row + run->row - level->row),
                   run->row * frame->width + run->column};
}

static void load_run(Level *level, const Run *run, float min_uplift_mm_yr) {
    const SolveData *data = level->problem->data;
    const Place at = place_of(level, run);
    const float k = (float)level->problem->options->k;
    memset(level->lattice.kind + at.cell, CELL_FREE, (size_t)run->length);
    for (int64_t i = 0; i < run->length; i++) {
        level->uplift[at.cell + i] =
            1e-3F * max_f(data->uplift_mm_yr[at.map + i], min_uplift_mm_yr);
        level->k[at.cell + i] = data->erodibility ? k * data->erodibility[at.map + i] : k;
    }
    for (int64_t i = 0; level->rain && i < run->length; i++)
        level->rain[at.cell + i] = max_f(data->rain_m_yr[at.map + i], MIN_RAIN_M_YR);
}

Status level_load(Level *level, const Problem *problem, const Landmass *box, const Landmass *masses,
                  int64_t count, double min_uplift_mm_yr) {
    const Frame *frame = problem->data->frame;
    *level = (Level){.problem = problem,
                     .column = wrap_i64(frame->column + box->column, frame->world_width),
                     .row = frame->row + box->row,
                     .scale_x = 1,
                     .scale_y = 1};
    const bool has_sides = !frame_wraps(frame);
    const bool at_edge[4] = {box->row == 0, has_sides && box->column + box->width == frame->width,
                             box->row + box->height == frame->height,
                             has_sides && box->column == 0};
    for (int side = 0; side < 4; side++)
        level->margin[side] = at_edge[side] ? problem->edge_heights[side] : 0;
    TRY(allocate(level, box->width, box->height, box->rings));
    for (const Landmass *mass = masses; mass < masses + count; mass++) {
        PARALLEL_ROWS(mass->cells)
        for (int64_t i = 0; i < mass->run_count; i++)
            load_run(level, &mass->runs[i], (float)min_uplift_mm_yr);
    }
    lattice_finish(&level->lattice);
    return OK;
}

/* The first and last of the `fine` cells along one axis that a coarse cell covers. */
static Span covered(int64_t index, int64_t coarse, int64_t fine) {
    const int64_t first = fine == 2 * coarse ? 2 * index : index * fine / coarse;
    return (Span){first, min_i64(first + 1, fine - 1)};
}

Status level_coarsen(const Level *fine, Level *coarse, int64_t *land_cells) {
    const Lattice *from = &fine->lattice, *to = &coarse->lattice;
    const int64_t width = ceil_div(from->width, 2), height = ceil_div(from->height, 2);
    *coarse = (Level){.problem = fine->problem,
                      .depth = fine->depth + 1,
                      .column = fine->column,
                      .row = fine->row,
                      .scale_x = fine->scale_x * (double)from->width / (double)width,
                      .scale_y = fine->scale_y * (double)from->height / (double)height};
    memcpy(coarse->margin, fine->margin, sizeof fine->margin);
    TRY(allocate(coarse, width, height, from->wrap));
    const float *const sources[] = {fine->uplift, fine->k, fine->rain};
    float *const targets[] = {coarse->uplift, coarse->k, coarse->rain};
    int64_t land = 0;
    PARALLEL_ROWS_WITH(to->size, reduction(+ : land))
    for (int64_t y = 0; y < height; y++) {
        const Span rows = covered(y, height, from->height);
        for (int64_t x = 0; x < width; x++) {
            const Span columns = covered(x, width, from->width);
            const int64_t a = lattice_at(from, columns.first, rows.first),
                          cell = lattice_at(to, x, y);
            const int64_t b = lattice_at(from, columns.end, rows.first);
            const int64_t c = lattice_at(from, columns.first, rows.end), d = b + c - a;
            if (!(from->kind[a] & from->kind[b] & from->kind[c] & from->kind[d] & CELL_FREE))
                continue;
            to->kind[cell] = CELL_FREE;
            land++;
            for (int i = 0; i < COUNT_OF(sources) && sources[i]; i++)
                targets[i][cell] =
                    ((sources[i][a] + sources[i][b]) + (sources[i][c] + sources[i][d])) / 4;
        }
    }
    *land_cells = land;
    lattice_finish(&coarse->lattice);
    return OK;
}

Status level_activate(Level *level) {
    level->height = POOL_ARRAY(&level->pool, float, level->lattice.size);
    level->work = POOL_ARRAY(&level->pool, float, level->lattice.size);
    level->weakness = POOL_ARRAY(&level->pool, uint8_t, level->lattice.size);
    TRY(network_create(&level->network, &level->lattice, &level->pool));
    level->network.column = level->column;
    level->network.row = level->row;
    lattice_set_margin(&level->lattice, level->height, level->margin);
    return OK;
}

void level_start_from_data(Level *level, const Landmass *masses, int64_t count) {
    for (const Landmass *mass = masses; mass < masses + count; mass++)
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
            const Place at = place_of(level, run);
            memcpy(level->height + at.cell, level->problem->data->start_height_m + at.map,
                   (size_t)run->length * sizeof(float));
        }
}

void level_drop_rates(Level *level) {
    const void *const spent[] = {level->uplift, level->k, level->work, level->network.order};
    for (int i = 0; i < COUNT_OF(spent); i++)
        pool_drop(&level->pool, spent[i]);
}

Status level_store(const Level *level, const Landmass *masses, int64_t count) {
    const SolveData *data = level->problem->data;
    const float cell_m2 = (float)(data->frame->cell_m * data->frame->cell_m);
    int unbounded = 0;
    for (const Landmass *mass = masses; mass < masses + count; mass++) {
        PARALLEL_ROWS_WITH(mass->cells, reduction(| : unbounded))
        for (int64_t run = 0; run < mass->run_count; run++) {
            const Place at = place_of(level, &mass->runs[run]);
            for (int64_t i = 0; i < mass->runs[run].length; i++) {
                data->height_m[at.map + i] = level->height[at.cell + i];
                data->discharge_m3_yr[at.map + i] =
                    cell_m2 * flow_cells(level->network.flow[at.cell + i]);
                unbounded |= !(level->height[at.cell + i] <= MAX_HEIGHT);
            }
        }
    }
    return unbounded ? FAIL("the land rises past %g m, since next to nothing erodes it; raise --k "
                            "or the erodibility, or drop --plain",
                            MAX_HEIGHT)
                     : OK;
}

void level_free(Level *level) {
    network_free(&level->network);
    pool_free(&level->pool);
}
