/* dissect: valleys cut into given ground, whose masses stay where they are. */
#include <math.h>

#include "cli/pass.h"
#include "flow/sea.h"
#include "world/dissect/dissect.h"

static DissectOptions model = {.erosion = 1, .mass_m = NAN, .seed = 1};

static const Option options[] = {
    {"erosion", OPTION_REAL(&model.erosion, 0, 1),
     "0 changes nothing, 0.3 cuts gorges, and 1 leaves only ridges and valleys"},
    {"mass-m", OPTION_REAL(&model.mass_m, 1e-3, 1e9),
     "the width of the smallest form to keep; by default a twelfth of the map's"},
    {"draft", OPTION_INTEGER(&model.draft, 1, 16),
     "stop this many halvings short of the cell size, and enlarge the result"},
    {"seed", OPTION_SEED(&model.seed), "seed of the valleys"},
    {0},
};

static const Tool tool = {"dissect", "cut valleys into a blockout, and keep its masses", NULL,
                          TOOL_PASS, options};

static const uint8_t *land_of(Pass *pass, const float *height_m) {
    const uint8_t *given = pass_find_mask(pass, "land");
    uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
    if (given)
        memory_copy(land, given, frame_cells(pass->frame));
    else
        check(sea_find(pass->frame, height_m, land));
    return land;
}

static const float *course_of(Pass *pass) {
    const float *course_m = pass_find_f32(pass, "course");
    for (int64_t i = 0; course_m && i < frame_cells(pass->frame); i++) {
        if (course_m[i] > 0 && model.erosion == 0)
            die("a river is drawn at %.0f, %.0f m, but with --erosion at 0 nothing may cut its "
                "valley; raise that, or remove the river",
                frame_east_m(pass->frame, i % pass->frame->width),
                frame_north_m(pass->frame, i / pass->frame->width));
        if (course_m[i] > 0)
            return course_m;
    }
    return NULL;
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    DissectData data = {pass->frame, .old_height_m = pass_need_f32(pass, "height")};
    data.erodibility = pass_find_f32(pass, "erodibility");
    data.course_m = course_of(pass);
    data.land = land_of(pass, data.old_height_m);
    data.uplift_mm_yr = pass_make(pass, "uplift", LAYER_F32, "mm/yr");
    data.discharge_m3_yr = pass_make(pass, "discharge", LAYER_F32, "m3/yr");
    data.height_m = pass_make(pass, "height", LAYER_F32, "m");
    DissectReport report;
    check_in(pass->source, dissect(&model, &data, &report));
    pass_end(pass);
    if (model.erosion == 0)
        note("--erosion is 0, so the heights are as they came");
    else if (isfinite(report.correlation))
        note("masses over %.0f m wide stay with a correlation of %.3f; the mean is %.0f %% of what "
             "it was, and the top %.0f %%",
             model.mass_m, report.correlation, 100 * report.mean_ratio, 100 * report.top_ratio);
    return 0;
}
