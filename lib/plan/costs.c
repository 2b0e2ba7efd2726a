/* What a bake will cost. The rates were measured on two threads of a 2 GHz Xeon with AVX-512. */
#include "base/numeric.h"
#include "plan/plan.h"

#define SOLVE_S_PER_LAND_CELL 0.55e-6
#define SOLVE_S_PER_BOX_CELL 0.1e-6
#define STEP_S_PER_LAND_CELL 0.05e-6 /* of one step in time */
#define OTHER_S_PER_CELL 0.3e-6      /* of the world, for all other passes together */

#define SOLVE_BYTES_PER_BOX_CELL 31.0
#define OTHER_BYTES_PER_CELL 30.0 /* of the world, in the hungriest other pass */
#define DISK_BYTES_PER_CELL 50.0
#define DISK_BYTES_PER_BOX_CELL 0.0

enum { SHOWN_LANDMASSES = 10 };

static double box_cells(const Landmass *mass) {
    return (double)(mass->width * mass->height);
}

static double solve_s(const SolveOptions *model, const Landmass *mass) {
    if (model->method == METHOD_TRANSIENT)
        return STEP_S_PER_LAND_CELL * (double)mass->cells *
               ceil(model->duration_yr / model->time_step_yr);
    return SOLVE_S_PER_LAND_CELL * (double)mass->cells + SOLVE_S_PER_BOX_CELL * box_cells(mass);
}

void plan_add_costs(const Proposal *proposal, const Landmasses *masses, Sheet *sheet) {
    const double cells = (double)frame_cells(proposal->frame);
    double seconds = 0, boxes = 0;
    for (int64_t i = 0; i < masses->count; i++) {
        seconds += solve_s(proposal->model, &masses->items[i]);
        boxes += box_cells(&masses->items[i]);
    }
    const double largest = masses->count ? box_cells(masses->items) : 0;
    sheet->section = "Expected cost, on two cores";
    sheet_add(sheet, "solve_s", "solving (s)", REAL(seconds));
    sheet_add(sheet, "time_s", "the whole bake (s)", REAL(seconds + OTHER_S_PER_CELL * cells));
    sheet_add(sheet, "memory_mb", "memory (MB)",
              REAL(fmax(SOLVE_BYTES_PER_BOX_CELL * largest, OTHER_BYTES_PER_CELL * cells) / 1e6));
    sheet_add(sheet, "disk_mb", "disk (MB)",
              REAL((DISK_BYTES_PER_CELL * cells + DISK_BYTES_PER_BOX_CELL * boxes) / 1e6));
}

void plan_add_landmasses(const Proposal *proposal, const Landmasses *masses, Sheet *sheet) {
    static const Name columns[] = {{"column", "column"},    {"row", "row"},
                                   {"width", "width"},      {"height", "height"},
                                   {"cells", "land cells"}, {"area_km2", "km2"},
                                   {"solve_s", "time s"},   {"memory_mb", "memory MB"},
                                   {"disk_mb", "disk MB"}};
    Table *table = sheet_add_table(sheet, (Name){"landmasses", "Landmasses, the largest box first"},
                                   columns, COUNT_OF(columns), SHOWN_LANDMASSES);
    const double cell_km = proposal->frame->cell_m / 1000;
    for (const Landmass *mass = masses->items; mass < masses->items + masses->count; mass++)
        table_add_row(table, (Value[]){COUNT(mass->column), COUNT(mass->row), COUNT(mass->width),
                                       COUNT(mass->height), COUNT(mass->cells),
                                       REAL((double)mass->cells * cell_km * cell_km),
                                       REAL(solve_s(proposal->model, mass)),
                                       REAL(SOLVE_BYTES_PER_BOX_CELL * box_cells(mass) / 1e6),
                                       REAL(DISK_BYTES_PER_BOX_CELL * box_cells(mass) / 1e6)});
}
