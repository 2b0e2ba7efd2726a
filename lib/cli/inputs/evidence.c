#include "cli/inputs/evidence.h"

#include <string.h>

#include "cli/inputs/history.h"
#include "cli/inputs/solve.h"

#define STEEPEST_LIMIT 3.0 /* a critical slope above this is as good as none */

/* "" if the tool never ran. */
static const char *last_line(const Grid *grid, const char *tool) {
    const List lines = history_lines(grid, tool);
    return lines.count ? word_at(&lines, lines.count - 1) : "";
}

static const char *solve_line(const Grid *grid) {
    const char *revised = last_line(grid, "revise");
    return *revised ? revised : last_line(grid, "solve");
}

bool history_asks_for_blades(const Grid *grid) {
    const char *line = solve_line(grid);
    return history_says(line, "--plain") ||
           history_number(line, "--critical-slope", 0) > STEEPEST_LIMIT;
}

/* A heightmap's world may have a solve too, but only for its rain. */
static const SolveOptions *model_of(const Grid *grid) {
    const char *line = solve_line(grid);
    if (!*line || *last_line(grid, "heights"))
        return NULL;
    SolveOptions *model = tool_array(1, sizeof *model);
    *model = (SolveOptions)SOLVE_DEFAULTS;
    model->plain = history_says(line, "--plain");
    model->k = history_number(line, "--k", model->k);
    model->m = history_number(line, "--m", model->m);
    model->n = history_number(line, "--n", model->n);
    model->deposition = history_number(line, "--deposition", model->deposition);
    model->critical_slope = history_number(line, "--critical-slope", model->critical_slope);
    return model;
}

/* Each --class is "KEY=VALUE,... NAME". This gives ",KEY=VALUE,...", or NULL. */
static const char *keys_of(const List *specs, const char *name) {
    for (int64_t i = 0; i < specs->count; i++) {
        const char *spec = word_at(specs, i), *space = strchr(spec, ' ');
        if (space && strcmp(space + 1, name) == 0)
            return tool_format(",%.*s", (int)(space - spec), spec);
    }
    return NULL;
}

static double value_of(const char *keys, const char *key, double otherwise) {
    const char *found = keys ? strstr(keys, tool_format(",%s=", key)) : NULL;
    char *rest = tool_format("%s", found ? strchr(found, '=') + 1 : "");
    double value;
    return parse_real(next_field(&rest, ','), &value) ? value : otherwise;
}

static const ClassOrders *orders_of(const Grid *grid, const MeasuredGround *terrain) {
    const char *glaciers = last_line(grid, "glaciers");
    const List rates = history_values(last_line(grid, "uplift"), "--class"),
               icy = history_values(glaciers, "--class");
    ClassOrders *orders = tool_array(terrain_class_count(terrain), sizeof *orders);
    for (int i = 0; i < terrain_class_count(terrain); i++) {
        const char *name = terrain->classes ? terrain->classes->labels[i].name : "";
        const char *keys = keys_of(&rates, name);
        orders[i] =
            (ClassOrders){value_of(keys, "uplift_mm_yr", NAN), value_of(keys, "k_mult", 1),
                          .has_summit = value_of(keys, "summit_m", 0) > 0,
                          .has_glaciers = *glaciers && (!icy.count || keys_of(&icy, name)),
                          .is_water = value_of(keys, "sea", 0) + value_of(keys, "lake", 0) > 0};
    }
    return orders;
}

/* Any grid can be measured, so a layer that is not what its name suggests is passed over. */
static const float *floats_of(const Grid *grid, const char *name) {
    const Layer *layer = grid_find(grid, name);
    return layer && layer->type == LAYER_F32 ? layer->data : NULL;
}

Evidence evidence_read(Pass *pass, const MeasuredGround *terrain) {
    const Grid *grid = &pass->in;
    const bool has_beds = grid_find(grid, "bed_top") && grid_find(grid, "bed_thickness") &&
                          grid_find(grid, "bed_scarp");
    return (Evidence){terrain,
                      orders_of(grid, terrain),
                      model_of(grid),
                      history_asks_for_blades(grid),
                      .uplift_mm_yr = floats_of(grid, "uplift"),
                      .erodibility = floats_of(grid, "erodibility"),
                      .lava_m = floats_of(grid, "lava"),
                      .ash_m = floats_of(grid, "ash"),
                      .ice_m = floats_of(grid, "ice"),
                      .beds = has_beds ? solve_beds(pass) : NULL};
}
