/* What a bake will cost. The rates were measured on two threads of a 2.6 GHz Xeon with AVX-512. */
#include "measure/plan/costs.h"

#include "field/window.h"
#include "measure/plan/plan.h"
#include "world/ice/ice.h"
#include "world/solver/site.h"

#define SOLVE_S_PER_LAND_CELL 0.56e-6
#define SOLVE_S_PER_BOX_CELL 0.07e-6
#define RETURN_S_PER_MAP_CELL 0.17e-6 /* of a sphere's land, from its chart */
#define DISSECT_S_PER_LAND_CELL 2e-6
#define STEP_S_PER_LAND_CELL 0.05e-6 /* of one step in time */
#define START_S 1.5                  /* to read the settings, and start every pass */
#define OTHER_S_PER_CELL 0.6e-6      /* of the world, for all other passes together */

/* Memory is peak resident size, with the pages of mapped inputs. Each rate is about a tenth over
 * what was measured. */
#define PROGRAM_MB 12.0
#define PAGE_MB 60.0    /* the most that the report's pictures take */
#define EXPORT_MB 250.0 /* beside the ground that it reads */
#define SOLVE_BYTES_PER_BOX_CELL 40.0
#define CHART_BYTES_PER_CELL 26.0  /* beside those */
#define RETURN_BYTES_PER_CELL 12.0 /* of the box on the map, beside its chart */
#define RATES_BYTES_PER_CELL 28.0
#define JOIN_BYTES_PER_CELL 102.0  /* of the world, with all its layers */
#define JOIN_HOLDS_CELLS 8.4e6     /* a longer layer is let go as it is written */
#define REPORT_BYTES_PER_CELL 50.0 /* and in the hungriest other pass */
#define TILE_BYTES_PER_SAMPLE 88.0 /* with the margin, in the passes of a pipe that overlap */
#define CUT_BYTES_PER_SAMPLE 35.0  /* in tile alone */
#define CUT_BYTES_PER_PATCH_CELL 110.0
#define REROUTING_BYTES_PER_CELL 68.0 /* of the world, when the ice has been laid */
#define ICE_BYTES_PER_CELL 30.0       /* and while it is */
#define ICE_BYTES_PER_REACH_CELL 66.0
#define ICE_BYTES_PER_SNOW_CELL 45.0 /* for the flowlines */

#define SMALL_FILES_MB 5.0
#define RATES_DISK_BYTES_PER_CELL 40.0
#define DISK_BYTES_PER_CELL 260.0 /* with ice sheets; a world with none takes a quarter less */
#define DISK_BYTES_PER_LAND_CELL 30.0
#define SOLVE_DISK_BYTES_PER_BOX_CELL 30.0
#define RELEASE_DISK_BYTES_PER_CELL 50.0
#define TILE_DISK_BYTES_PER_SAMPLE 65.0
#define ERODED_DISK_BYTES_PER_SAMPLE 35.0 /* with the apron */

Cost cost_of_rates(double cells) {
    return (Cost){PROGRAM_MB + RATES_BYTES_PER_CELL * cells / 1e6,
                  SMALL_FILES_MB + RATES_DISK_BYTES_PER_CELL * cells / 1e6};
}

Cost cost_of_solve(double box_cells) {
    return (Cost){ceil(PROGRAM_MB + SOLVE_BYTES_PER_BOX_CELL * box_cells / 1e6),
                  SOLVE_DISK_BYTES_PER_BOX_CELL * box_cells / 1e6};
}

Cost cost_of_bake(double cells, double largest_box_cells, double land_cells) {
    const double report_mb = REPORT_BYTES_PER_CELL * cells / 1e6;
    const double other_mb = fmax(JOIN_BYTES_PER_CELL * fmin(cells, JOIN_HOLDS_CELLS) / 1e6,
                                 report_mb + fmin(report_mb, PAGE_MB));
    return (Cost){fmax(cost_of_solve(largest_box_cells).memory_mb, ceil(PROGRAM_MB + other_mb)),
                  SMALL_FILES_MB +
                      (DISK_BYTES_PER_CELL * cells + DISK_BYTES_PER_LAND_CELL * land_cells) / 1e6};
}

double cost_of_glaciers_mb(double cells, double reach_cells, double snow_cells) {
    const double shaping = ICE_BYTES_PER_CELL * cells + ICE_BYTES_PER_REACH_CELL * reach_cells +
                           ICE_BYTES_PER_SNOW_CELL * snow_cells;
    return ceil(PROGRAM_MB + fmax(REROUTING_BYTES_PER_CELL * cells, shaping) / 1e6);
}

Cost cost_of_release(double cells) {
    return (Cost){cost_of_rates(cells).memory_mb, RELEASE_DISK_BYTES_PER_CELL * cells / 1e6};
}

static double grown(double columns, double rows, double rim) {
    return (columns + 2 * rim) * (rows + 2 * rim);
}

Cost cost_of_tile(double columns, double rows, double apron, double margin, double patch_cells) {
    const double samples = grown(columns, rows, apron + margin);
    const double cutting = CUT_BYTES_PER_SAMPLE * samples + CUT_BYTES_PER_PATCH_CELL * patch_cells;
    return (Cost){PROGRAM_MB + fmax(TILE_BYTES_PER_SAMPLE * samples, cutting) / 1e6,
                  (TILE_DISK_BYTES_PER_SAMPLE * columns * rows +
                   ERODED_DISK_BYTES_PER_SAMPLE * grown(columns, rows, apron)) /
                      1e6};
}

double cost_of_export_mb(double world_mb, double tile_mb) {
    return world_mb + tile_mb + EXPORT_MB;
}

enum { SHOWN_LANDMASSES = 10, STRETCH_CELLS = 32 };

static double box_cells(const Landmass *mass) {
    return (double)(mass->width * mass->height);
}

double landmass_area_cells(const Frame *frame, const Landmass *mass) {
    double area = 0;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        area += run->length * frame_row_breadth(frame, run->row);
    return area;
}

/* The cells that a landmass is solved on: those of its chart, or with its apron. */
typedef struct {
    double land, box;
    double memory_box; /* the box that would take as much memory on a flat map */
} Work;

static Work work_on_plane(const Frame *frame, const Landmass *mass) {
    double sides[2] = {(double)mass->height, (double)mass->width};
    for (int side = 0; side < 4 && !frame->wrap; side++)
        sides[side % 2] += landmass_is_at_edge(frame, mass, side) ? (double)apron_cells(mass) : 0;
    const double box = sides[0] * sides[1];
    return (Work){(double)mass->cells * box / box_cells(mass), box, box};
}

/* From the middle of each stretch of a run. */
static double charted_land_cells(const Frame *frame, const Landmass *mass, const Chart *chart) {
    double cells = 0;
    for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++)
        for (int64_t x = 0; x < run->length; x += STRETCH_CELLS) {
            const double length = (double)min_i64(STRETCH_CELLS, run->length - x);
            const Vec3 way = sphere_direction_at(
                frame, (Vec3){run->column + (double)x + (length - 1) / 2, run->row, 0});
            const double scale = chart_scale(chart, chart_point(chart, way));
            cells += length * length_of(way.x, way.y) / (scale * scale);
        }
    return cells;
}

static Status work_of(const Frame *frame, const Landmass *mass, Work *work) {
    if (!frame->sphere) {
        *work = work_on_plane(frame, mass);
        return OK;
    }
    Chart chart;
    TRY(chart_fit(frame, mass, 0, &chart));
    const double box = (double)frame_cells(&chart.frame);
    const double land = fmin(charted_land_cells(frame, mass, &chart), box);
    *work = (Work){land, box,
                   box + (CHART_BYTES_PER_CELL * box + RETURN_BYTES_PER_CELL * box_cells(mass)) /
                             SOLVE_BYTES_PER_BOX_CELL};
    work->memory_box = fmax(work->memory_box, box_cells(mass) + CHART_BYTES_PER_CELL * box /
                                                                    SOLVE_BYTES_PER_BOX_CELL);
    return OK;
}

Status plan_piece_mb(const Frame *frame, const uint8_t *land, double *mb) {
    Landmass whole = {frame->column, frame->row, frame->width, frame->height, .cells = 1};
    const Frame world =
        frame_of_world(frame->world_width, frame->world_height, frame->cell_m, frame->wrap);
    Work work = work_on_plane(&world, &whole);
    Pool pool = {0};
    Landmasses masses = {0};
    Status status = frame->sphere && land ? landmasses_find(frame, land, &pool, &masses) : OK;
    if (!status.failed && masses.count)
        status = work_of(frame, masses.items, &work);
    *mb = cost_of_solve(fmax(work.memory_box, box_cells(&whole))).memory_mb;
    pool_free(&pool);
    return status;
}

static double solve_s(const Proposal *proposal, const Landmass *mass, Work work) {
    const SolveOptions *model = proposal->model;
    const double return_s =
        proposal->frame->sphere ? RETURN_S_PER_MAP_CELL * (double)mass->cells : 0;
    if (proposal->height_m)
        return proposal->erosion > 0 ? DISSECT_S_PER_LAND_CELL * work.land + return_s : 0;
    if (model->method == METHOD_TRANSIENT)
        return STEP_S_PER_LAND_CELL * work.land * ceil(model->duration_yr / model->time_step_yr) +
               return_s;
    return SOLVE_S_PER_LAND_CELL * work.land + SOLVE_S_PER_BOX_CELL * work.box + return_s;
}

/* The snowlines are not known yet, so all of a class with glaciers counts as snow. */
static Status foresee_glaciers(const Proposal *proposal, const Landmasses *masses, double *mb) {
    const Frame *frame = proposal->frame;
    bool has_own = false;
    for (int c = 0; proposal->landforms && c < proposal_class_count(proposal); c++)
        has_own |= proposal->landforms[c].has_glaciers;
    if (!masses->count || !(has_own || proposal->has_glaciers))
        return OK;
    Pool pool = {0};
    uint8_t *is_snowy = POOL_ARRAY(&pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&pool));
    double snowy = 0;
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        is_snowy[i] =
            proposal->land[i] &&
            (!has_own || proposal->landforms[proposal_class_at(proposal, i)].has_glaciers);
        snowy += is_snowy[i];
    }
    const float reach = ice_reach_cells(frame, (float)(snowy * frame->cell_m * frame->cell_m), 1);
    Frame box = {0};
    const Status status = snowy > 0 ? window_of_mask(frame, is_snowy, (int64_t)reach, &box) : OK;
    pool_free(&pool);
    const double reached = fmin((double)frame_cells(&box), box_cells(masses->items));
    *mb = cost_of_glaciers_mb((double)frame_cells(frame), reached, fmin(snowy, reached));
    return status;
}

static Status add_costs(const Proposal *proposal, const Landmasses *masses, const Work *works,
                        Results *results) {
    const double cells = (double)frame_cells(proposal->frame);
    double seconds = 0, largest = 0;
    for (int64_t i = 0; i < masses->count; i++) {
        seconds += solve_s(proposal, &masses->items[i], works[i]);
        largest = fmax(largest, works[i].memory_box);
    }
    const Cost cost = cost_of_bake(cells, largest, (double)masses->cells);
    double ice_mb = 0;
    TRY(foresee_glaciers(proposal, masses, &ice_mb));
    results->section = "Expected cost, on two cores";
    results_add(results, "solve_s", "solving (s)", REAL(seconds));
    results_add(results, "time_s", "the whole bake (s)",
                REAL(START_S + seconds + OTHER_S_PER_CELL * cells));
    results_add(results, "memory_mb", "memory (MB)", REAL(fmax(cost.memory_mb, ice_mb)));
    results_add(results, "disk_mb", "disk (MB)", REAL(cost.disk_mb));
    return OK;
}

static void add_landmasses(const Proposal *proposal, const Landmasses *masses, const Work *works,
                           Results *results) {
    static const Name columns[] = {{"column", "column"},    {"row", "row"},
                                   {"width", "width"},      {"height", "height"},
                                   {"cells", "land cells"}, {"area_km2", "km2"},
                                   {"solve_s", "time s"},   {"memory_mb", "memory MB"},
                                   {"disk_mb", "disk MB"}};
    Table *table =
        results_add_table(results, (Name){"landmasses", "Landmasses, the largest box first"},
                          columns, COUNT_OF(columns), SHOWN_LANDMASSES);
    const double cell_km = proposal->frame->cell_m / 1000;
    for (const Landmass *mass = masses->items; mass < masses->items + masses->count; mass++) {
        const Work work = works[mass - masses->items];
        table_add_row(
            table, (Value[]){COUNT(mass->column), COUNT(mass->row), COUNT(mass->width),
                             COUNT(mass->height), COUNT(mass->cells),
                             REAL(landmass_area_cells(proposal->frame, mass) * cell_km * cell_km),
                             REAL(solve_s(proposal, mass, work)),
                             REAL(cost_of_solve(work.memory_box).memory_mb),
                             REAL(cost_of_solve(box_cells(mass)).disk_mb)});
    }
}

Status plan_add_costs(const Proposal *proposal, const Landmasses *masses, Pool *pool,
                      Results *results) {
    Work *works = POOL_ARRAY(pool, Work, masses->count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < masses->count; i++)
        TRY(work_of(proposal->frame, &masses->items[i], &works[i]));
    TRY(add_costs(proposal, masses, works, results));
    add_landmasses(proposal, masses, works, results);
    return OK;
}
