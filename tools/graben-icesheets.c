/* icesheets: domes of ice, wherever the climate keeps snow over a wide area. */
#include "base/parallel.h"
#include "cli/inputs/classes.h"
#include "cli/inputs/locks.h"
#include "cli/inputs/renew.h"
#include "cli/inputs/tile_pass.h"
#include "field/window.h"
#include "flow/lake.h"
#include "flow/lattice.h"
#include "world/fit/fit.h"
#include "world/icesheet/icesheet.h"

#define SHEET_DEEP_M 150.0F /* a lock with ice so deep was taken on a sheet */

static IceSheetOptions model = {.lapse_c_km = 6.5, .least_km2 = 50000, .thickness = 1, .seed = 1};
static List class_texts, peak_texts, lock_paths;

static const SpecKey CLASS_KEYS[] = {{"ice", 0, 1}, {0}};

static const Option options[] = {
    {"least-km2", OPTION_REAL(&model.least_km2, 0, 1e12), "the area of the smallest sheet"},
    {"thickness", OPTION_REAL(&model.thickness, 0.1, 4), "multiplies the height of the domes"},
    {"keep-heights", OPTION_FLAG(&model.keeps_heights),
     "take the heights for those of the ice, as a real DEM's are, and only fill its hollows"},
    {"lapse-c-km", OPTION_REAL(&model.lapse_c_km, 0, 1000),
     "cooling for each km of height, as climate was given"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "a class that has no ice (ice=0 NAME), or gathers it in any climate (ice=1 NAME); may be "
     "repeated"},
    {"peak", OPTION_TEXTS(&peak_texts, "EAST,NORTH"),
     "a peak, in world metres, that keeps its height and stands clear of the ice; may be repeated"},
    LOCK_OPTION(&lock_paths),
    {"seed", OPTION_SEED(&model.seed), "seed of the lobes of the margins"},
    {0},
};

static const Tool tool = {"icesheets", "domes of ice on wide, cold land", NULL, TOOL_PASS, options};

/* The top of the hill that a cell is on. */
static int64_t climb(const IceSheetGround *g, int64_t cell) {
    for (int64_t last = -1, around[NEIGHBOURS]; cell != last;) {
        cells_around(&g->frame, last = cell, around);
        for (int k = 0; k < NEIGHBOURS; k++)
            if (around[k] >= 0 && g->bed_m[around[k]] > g->bed_m[cell])
                cell = around[k];
    }
    return cell;
}

static void wish_peaks(const IceSheetGround *g, uint8_t *wish) {
    for (int64_t i = 0; i < peak_texts.count; i++) {
        const char *text = word_at(&peak_texts, i);
        char *rest = tool_format("%s", text);
        Vec3 at = {0};
        if (!parse_real(next_field(&rest, ','), &at.x) || !parse_real(rest, &at.y))
            die("--peak takes east and north in metres, such as 12000,8000, not \"%.80s\"", text);
        need_in_world(&g->frame, "--peak", text, at.x, at.y);
        at = point_from_world(&g->frame, at);
        const int64_t top =
            climb(g, frame_nearest_cell(&g->frame, nearest_i64(at.x), nearest_i64(at.y)));
        wish[top] = wish[top] == WISH_BARE ? WISH_BARE : WISH_PEAK;
    }
}

/* A lock that was taken on a sheet gets its own ice back from graben restore. */
static void wish_locks(const Frame *frame, uint8_t *wish) {
    const Kept *locks = lock_paths.count ? locks_open(&lock_paths, frame) : NULL;
    for (int64_t k = 0; k < lock_paths.count; k++) {
        const Kept *kept = &locks[k];
        const int64_t width = kept->window.width, cells = frame_cells(&kept->window);
        Grid *old = tool_array(1, sizeof *old);
        check_in(word_at(&lock_paths, k), kept_grid(kept, LOCK_WORLD, old));
        const Layer *ice = grid_find(old, "ice");
        const float *ice_m = ice ? layer_as_f32(&kept->window, ice) : NULL;
        bool has_sheet = false;
        for (int64_t i = 0; ice_m && i < cells; i++)
            has_sheet |= ice_m[i] > SHEET_DEEP_M;
        for (int64_t i = 0; !has_sheet && i < cells; i++)
            if (kept->held[i])
                wish[window_cell(frame, &kept->window, i % width, i / width)] = WISH_BARE;
    }
}

static const uint8_t *read_wishes(Pass *pass, const IceSheetGround *g) {
    const int64_t cells = frame_cells(pass->frame);
    const Spec *specs = classes_named(&pass->in, pass->source, &class_texts, CLASS_KEYS);
    const uint8_t *classes = specs ? pass_find_codes(pass, "class") : NULL;
    const float *course_m = pass_find_f32(pass, "course"), *ash_m = pass_find_f32(pass, "ash");
    const float *summit_m = pass_find_f32(pass, "summit");
    uint8_t *wish = tool_array(cells, 1);
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        const double ice = specs ? specs[classes[i]].values[0] : NAN;
        const bool is_summit =
            summit_m && fabsf(g->bed_m[i] - summit_m[i]) < FIT_TOLERANCE * summit_m[i];
        if (ice < 0.5 || (course_m && course_m[i] > 0))
            wish[i] = WISH_BARE;
        else if (is_summit || (ash_m && ash_m[i] > 0))
            wish[i] = WISH_STANDING;
        else if (ice >= 0.5)
            wish[i] = WISH_ICE;
    }
    wish_peaks(g, wish);
    wish_locks(pass->frame, wish);
    return wish;
}

static IceSheetGround read_ground(Pass *pass) {
    const int64_t cells = frame_cells(pass->frame);
    IceSheetGround g = {*pass->frame, pass_need_f32(pass, "height"),
                        .summer_c = pass_need_f32(pass, "temperature_summer")};
    g.year_c = pass_need_f32(pass, "temperature");
    g.rain_m_yr = pass_need_f32(pass, "rain");
    const uint8_t *given = pass_find_mask(pass, "land");
    uint8_t *land = tool_array(cells, 1);
    g.ice_m = tool_array(cells, sizeof(float));
    g.snowpack_m = tool_array(cells, sizeof(float));
    g.height_m = pass_make(pass, "height", LAYER_F32, "m");
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        land[i] = fabsf(g.bed_m[i]) <= MAX_HEIGHT && (given ? given[i] : g.bed_m[i] > 0);
        g.height_m[i] = g.bed_m[i];
    }
    g.land = land;
    g.wish = read_wishes(pass, &g);
    return g;
}

/* A sheet takes the place of the glaciers and the lakes under it. Returns the cells of those lakes.
 */
static int64_t bury(Pass *pass, const IceSheetGround *g) {
    uint8_t *lake = g->lake;
    const int64_t cells = frame_cells(pass->frame);
    float *ice_m = pass_revise_metres(pass, "ice"), *snow_m = pass_revise_metres(pass, "snowpack");
    float *till_m = grid_find(&pass->in, "till") ? pass_revise_metres(pass, "till") : NULL;
    int64_t buried = 0;
    PARALLEL_CELLS_WITH(cells, reduction(+ : buried))
    for (int64_t i = 0; i < cells; i++) {
        if (!(g->ice_m[i] > 0))
            continue;
        ice_m[i] += g->ice_m[i];
        snow_m[i] = max_f(snow_m[i], g->snowpack_m[i]);
        if (till_m)
            till_m[i] = 0;
        buried += lake[i] == LAKE_SPILLS || lake[i] == LAKE_CLOSED;
        lake[i] = LAKE_NONE;
        g->lake_level_m[i] = NAN;
    }
    return buried;
}

int main(int argc, char **argv) {
    Pass *pass = pass_begin(argc, argv, &tool);
    model.lapse_c_km = fmax(model.lapse_c_km, 0.1);
    IceSheetGround ground = read_ground(pass);
    renew_begin_lakes(pass, &ground.lake, &ground.lake_level_m);
    IceSheetReport report;
    check_in(pass->source, icesheets_grow(&model, &ground, &report));
    const int64_t buried = bury(pass, &ground);
    renew_end(pass);
    if (report.area_km2 > 0)
        note("ice covers %.4g km2, up to %.0f m; cells of lakes that it buries: %lld, and dams: "
             "%lld; valleys kept open for peaks and rivers: %lld",
             report.area_km2, report.top_m, (long long)buried, (long long)report.dammed_cells,
             (long long)report.valleys);
    else
        note("no land of %.4g km2 is cold enough for an ice sheet", model.least_km2);
    if (report.area_km2 > 0 && !pass->command->made_only)
        note("the climate is that of the bare ground; graben climate renews it");
    return 0;
}
