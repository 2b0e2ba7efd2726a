/* The ground of a lock of the valleys, and the rates that it was solved from. */
#include <unistd.h>

#include "base/parallel.h"
#include "cli/inputs/history.h"
#include "cli/inputs/solve.h"
#include "cli/inputs/valleys.h"
#include "cli/system.h"
#include "lock/capture.h"
#include "world/climate/climate.h"
#include "world/meet/digest.h"

/* The flow over a hillslope is kept to two bits, which halves the lock. */
#define ROUGH_FLOW_BITS 0xffe00000U
enum { EXACT_FLOW_CELLS = 64, MAX_COMMAND_BYTES = 1 << 20 };

_Noreturn static void refuse_unfinished(const Capture *capture, const char *file) {
    die("%s/%s is missing, or newer than world.grid; run graben make, and keep the valleys then",
        capture->out, file);
}

static const Grid *load_rates(const Capture *capture, const char *file) {
    const char *path = tool_format("%s/%s", capture->out, file);
    const Grid *grid = access(path, F_OK) == 0 ? load_grid(path) : NULL;
    if (!grid || !is_behind_world(capture, grid))
        refuse_unfinished(capture, file);
    return grid;
}

/* A draft brings the rates up to date with an edit, and leaves world.grid behind. Their histories
 * tell of an edit of the legend, but not of the painting. */
static void refuse_repainted(const Capture *capture) {
    const char *file = "grids/classify.grid";
    if (!is_newer(capture, "state/classify.class.witness", "grids/solve.grid"))
        return;
    const Layer *now = grid_find(load_rates(capture, file), "class"),
                *then = grid_find(capture->world, "class");
    if (now && then &&
        memcmp(now->data, then->data, (size_t)frame_cells(&capture->world->frame)) != 0)
        refuse_unfinished(capture, file);
}

/* The layers that a rule of the build took, as its record of the command says. NULL if none did. */
static Pass *layers_taken(const Capture *capture, const char *rule) {
    const char *path = tool_format("%s/state/%s.command", capture->out, rule);
    if (access(path, F_OK) != 0)
        return NULL;
    Pass *pass = tool_array(1, sizeof *pass);
    *pass = (Pass){.source = path, .frame = &capture->world->frame};
    pass->in.frame = *pass->frame;
    for (char *rest = tool_format("%s", read_text_file(path, MAX_COMMAND_BYTES)); *rest;) {
        if (strcmp(next_field(&rest, ' '), "--take") != 0)
            continue;
        char *file = next_field(&rest, rest[strcspn(rest, " \n")]);
        const char *name = next_field(&file, '=');
        const Layer *layer = grid_find(load_rates(capture, file), name);
        if (layer)
            check(grid_put(&pass->in, layer));
    }
    return pass;
}

static void capture_rates(Capture *capture) {
    Pass *pass = layers_taken(capture, "state-pieces.mk"),
         *fit = layers_taken(capture, "grids-fit.grid");
    pass = pass ? pass : layers_taken(capture, "grids-solve.grid");
    if (!pass)
        refuse_unfinished(capture, "state/");
    if (!grid_find(&pass->in, "uplift") || grid_find(&pass->in, "height"))
        return; /* a heightmap's valleys are its own */
    refuse_repainted(capture);
    const SolvedFrom rates = {solve_inputs(pass), pass_need_f32(fit ? fit : pass, "uplift")};
    Grid *digest = tool_array(1, sizeof *digest);
    check(digest_make(&rates, digest));
    capture_grid(capture, LOCK_RATES, digest);
    const char *belts = tool_format("%s/grids/belts.txt", capture->out);
    if (fit && access(belts, F_OK) == 0)
        capture_part(capture, LOCK_PASSES, read_file(belts, LOCK_MAX_BYTES));
}

/* The coast reads the flow along the shore. */
static float flow_to_keep(const Frame *frame, const Solved *ground, int64_t cell) {
    const float flow = ground->discharge_m3_yr[cell];
    bool is_exact = flow == 0 || flow >= EXACT_FLOW_CELLS * frame->cell_m * frame->cell_m;
    int64_t around[NEIGHBOURS];
    if (!is_exact)
        cells_around(frame, cell, around);
    for (int k = 0; !is_exact && k < NEIGHBOURS; k++)
        is_exact = around[k] >= 0 && !ground->land[around[k]];
    return is_exact ? flow
                    : bits_float((float_bits(flow) + ~ROUGH_FLOW_BITS / 2) & ROUGH_FLOW_BITS);
}

/* These two depend on all the world, so that any edit would otherwise change every tile. */
static void capture_air_and_mud(Capture *capture) {
    Solved finished;
    solved_layers(capture->world, &finished);
    Grid *air = tool_array(1, sizeof *air);
    check(climate_ground(
        &(ClimateData){&capture->world->frame, finished.height_m, .land = finished.land}, air));
    capture_grid(capture, LOCK_AIR, air);
    const List lines = history_lines(capture->world, "coast");
    const double fill = lines.count ? history_number(word_at(&lines, 0), "--mud-fill", NAN) : NAN;
    Text *text = tool_array(1, sizeof *text);
    text_add(text, "%s", digits_of_double(fill).text);
    if (fill >= 0)
        capture_part(capture, LOCK_MUD, text);
}

void capture_valleys(Capture *capture) {
    const Grid *solve = capture_solve(capture);
    if (!solve)
        refuse_unfinished(capture, "grids/solve.grid");
    Solved ground;
    Grid *grid = solved_layers(solve, &ground);
    const int64_t cells = frame_cells(&grid->frame);
    float *flow = tool_array(cells, sizeof *flow);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        flow[i] = flow_to_keep(&grid->frame, &ground, i);
    ((Layer *)grid_find(grid, "discharge"))->data = flow;
    const List lines = history_lines(solve, NULL);
    for (int64_t i = 0; i < lines.count && !grid->history.count; i++)
        if (history_says(word_at(&lines, lines.count - 1 - i), "--critical-slope"))
            text_add(&grid->history, "%s\n", word_at(&lines, lines.count - 1 - i));
    capture_grid(capture, LOCK_VALLEYS, grid);
    capture_place(capture);
    capture_rates(capture);
    capture_air_and_mud(capture);
}
