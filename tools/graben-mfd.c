/* mfd: drainage area by multiple flow directions (Freeman 1991). */
#include "base/parallel.h"
#include "cli/pass.h"
#include "flow/area.h"
#include "flow/lake.h"

static AreaOptions routing = {.exponent = 1};
static bool keep_filled;

static const Option options[] = {
    {"exponent", OPTION_REAL(&routing.exponent, 0, 16), "slope exponent of the split; 0 is D8"},
    {"open-edges", OPTION_FLAG(&routing.open_edges),
     "make every edge cell an outlet, even on a map with a sea"},
    {"filled", OPTION_FLAG(&keep_filled), "also write the filled surface, as the layer filled"},
    {0},
};

static const Tool tool = {"mfd", "drainage area of every cell", NULL, TOOL_PASS, options};

/* A closed lake ends its rivers as the sea does. */
static const uint8_t *draining_land(Pass *pass) {
    const uint8_t *land = pass_find_mask(pass, "land");
    const uint8_t *lake = pass_find_codes(pass, "lake");
    if (!lake)
        return land;
    routing.open_edges |= !land;
    const int64_t cells = frame_cells(pass->frame);
    uint8_t *draining = tool_array(cells, sizeof *draining);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        draining[i] = (!land || land[i]) && lake[i] != LAKE_CLOSED;
    pass_release(pass, "land");
    pass_release(pass, "lake");
    return draining;
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    const float *height = pass_need_f32(pass, "height");
    const uint8_t *land = draining_land(pass);
    float *filled = keep_filled ? pass_make(pass, "filled", LAYER_F32, "m") : NULL;
    float *area = pass_make(pass, "area", LAYER_F32, "m2");
    AreaReport report;
    check_in(pass->source, flow_area(pass->frame, height, land, routing, area, filled, &report));
    pass_end(pass);
    if (report.raised_cells)
        note("routed over %lld cells of depressions, up to %.3g m deep",
             (long long)report.raised_cells, report.deepest_fill_m);
    return 0;
}
