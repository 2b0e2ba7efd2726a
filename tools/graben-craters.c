/* craters: impact craters, seeded or placed, and worn by their age. */
#include <math.h>
#include <string.h>

#include "cli/inputs/renew.h"
#include "world/courses/breach.h"
#include "world/geology/craters.h"

static CraterOptions model = {NAN, {NAN, NAN}, 1.8, NAN, NAN, NAN, NAN, 1};
static double mfd_exponent = 1;
static List placed;
static bool dry;

static const Option options[] = {
    {"crater", OPTION_TEXTS(&placed, "X_M,Y_M,DIAMETER_M[,AGE_MYR]"),
     "place a crater, in world metres east and north; repeat it for more"},
    {"per-1000km2", OPTION_REAL(&model.per_1000km2, 0, 1e12),
     "seeded craters, on land and sea; by default 60 in the world, or none if any is placed"},
    {"diameter-m", OPTION_REALS(model.diameter_m, "LEAST,MOST", 1e-6, 1e9),
     "their sizes; by default from 1/60 to 1/7 of the root of the world's area"},
    {"size-exponent", OPTION_REAL(&model.size_exponent, 0.1, 8),
     "the number wider than D goes as D to the minus this"},
    {"oldest-myr", OPTION_REAL(&model.oldest_myr, 0, 1e6),
     "their ages run evenly up to this; by default three half-lives of the smallest"},
    {"complex-m", OPTION_REAL(&model.complex_m, 1e-6, 1e9),
     "the diameter from which craters have flat floors and peaks; by default 4000, or less on a "
     "small world"},
    {"half-life-myr", OPTION_REAL(&model.half_life_myr, 1e-6, 1e6),
     "the age at which a crater of that diameter is half worn"},
    {"lowest-m", OPTION_REAL(&model.lowest_m, -1e6, 1e6),
     "dig no floor below this; by default just above the sea, where there is one"},
    {"dry", OPTION_FLAG(&dry), "mark no lakes in the hollows that the craters leave"},
    {"mfd-exponent", OPTION_REAL(&mfd_exponent, 0, 16),
     "slope exponent of the flow split, for routing discharge again"},
    {"seed", OPTION_SEED(&model.seed), "seed of places, sizes, ages and shapes"},
    {0},
};

static const Tool tool = {"craters", "impact craters, fresh or worn", NULL, TOOL_PASS, options};

static void check_width(const Frame *frame, const char *flag, double diameter_m) {
    if (diameter_m > craters_widest_m(frame))
        die("%s: a crater of %g m does not fit this world; the widest is %g m", flag, diameter_m,
            floor(craters_widest_m(frame)));
}

static Crater parse_crater(const Frame *frame, const char *text) {
    double numbers[4] = {0};
    char *rest = tool_format("%s", text);
    bool valid = true;
    for (int i = 0; i < 4 && (i < 3 || *rest); i++)
        valid &= parse_real(next_field(&rest, ','), &numbers[i]);
    const Crater crater = {numbers[0], numbers[1], numbers[2], numbers[3]};
    if (!valid || *rest || crater.diameter_m <= 0 || crater.age_myr < 0)
        die("--crater takes east, north and diameter in metres and an age in Myr, such as "
            "12000,8000,1500,10, not \"%.80s\"",
            text);
    need_in_world(frame, "--crater", text, crater.x_m, crater.y_m);
    check_width(frame, "--crater", crater.diameter_m);
    return crater;
}

/* Returns how many were too small to draw. */
static int64_t list_craters(const Frame *frame, List *craters) {
    if (model.diameter_m[0] > model.diameter_m[1])
        die("--diameter-m gives the least diameter first");
    check_width(frame, "--diameter-m", model.diameter_m[1]);
    if (placed.count && isnan(model.per_1000km2))
        model.per_1000km2 = 0;
    craters_settle(&model, frame);
    for (int64_t i = 0; i < placed.count; i++)
        LIST_PUSH(craters, Crater, parse_crater(frame, word_at(&placed, i)));
    check(craters_draw(&model, frame, craters));
    Crater *all = craters->items;
    const int64_t listed = craters->count;
    craters->count = 0;
    for (int64_t i = 0; i < listed; i++)
        if (all[i].diameter_m >= CRATER_LEAST_CELLS * frame->cell_m)
            all[craters->count++] = all[i];
    return listed - craters->count;
}

int main(int argc, char **argv) {
    static List craters;
    Pass *pass = pass_begin(argc, argv, &tool);
    const float *before = pass_need_f32(pass, "height");
    const uint8_t *land = pass_find_mask(pass, "land");
    const int64_t too_small = list_craters(pass->frame, &craters);
    float *height = pass_make(pass, "height", LAYER_F32, "m");
    memory_copy(height, before, frame_cells(pass->frame) * (int64_t)sizeof *height);
    CraterReport report;
    check(craters_strike(&model, pass->frame, land, &craters, height, &report));
    const float *course_m = pass_find_f32(pass, "course");
    if (course_m)
        check(breach_deposits(pass->frame, course_m, before, height));
    const bool has_discharge = renew_discharge(pass, &(Reshaped){land, NULL, height}, mfd_exponent);
    const int64_t lakes = renew_lakes(pass, &(Reshaped){land, before, height}, dry);
    renew_end(pass);
    note("%lld of %lld craters struck land%s", (long long)report.made, (long long)craters.count,
         has_discharge ? "; routed discharge again" : "");
    if (lakes)
        note("hollows that hold a lake: %lld; --dry leaves them empty", (long long)lakes);
    if (report.held_floors)
        note("held %lld floors above %s; --lowest-m lets them go deeper",
             (long long)report.held_floors,
             isnan(model.lowest_m) ? "the sea" : tool_format("%g m", model.lowest_m));
    if (too_small)
        warn("dropped %lld craters under %d cells wide; make them larger, or lower --cell-m",
             (long long)too_small, CRATER_LEAST_CELLS);
    return 0;
}
