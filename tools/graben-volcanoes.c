/* volcanoes: cones, shields and calderas, painted or placed, with their gullies and lava. */
#include <math.h>
#include <string.h>

#include "cli/inputs/classes.h"
#include "cli/inputs/renew.h"
#include "cli/inputs/tile_pass.h"
#include "flow/lake.h"
#include "grid/cells.h"
#include "world/volcano/volcano.h"

#define HEIGHT_TOLERANCE 0.03 /* as graben fit has it */

enum { KIND, HEIGHT, RADIUS, CRATER, AGE, LAKE, FLOWS, CONES };
static const SpecKey KEYS[] = {[KIND] = {"kind", 0, VOLCANO_KINDS - 1},
                               [HEIGHT] = {"height_m", -1e5, 1e5},
                               [RADIUS] = {"radius_m", 1e-3, 1e7},
                               [CRATER] = {"crater_m", 0, 1e7},
                               [AGE] = {"age_myr", 0, 1e4},
                               [LAKE] = {"lake", 0, 1},
                               [FLOWS] = {"flows", 0, 100},
                               [CONES] = {"cones", 0, 100},
                               {0}};
static const char *const KINDS[VOLCANO_KINDS] = {"cone", "shield", "caldera"};

static VolcanoWish usual = {VOLCANO_CONE, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
static int kind;
static List placed, classes;
static double mfd_exponent = 1;
static bool draft;
static int64_t seed = 1;

static const Option options[] = {
    {"volcano", OPTION_TEXTS(&placed, "X_M,Y_M[,KEY=VALUE...]"),
     "place a volcano, in world metres east and north; repeat it for more"},
    {"class", OPTION_SPECS(&classes, KEYS),
     "\"KEY=VALUE,... NAME\": build volcanoes on each patch of this class; repeat it for more"},
    {"kind", OPTION_CHOICE(&kind, "cone|shield|caldera"),
     "this and the next seven are the keys, for volcanoes that do not give their own"},
    {"height-m", OPTION_REAL(&usual.height_m, -1e5, 1e5),
     "of the top, above the sea; by default what suits the radius"},
    {"radius-m", OPTION_REAL(&usual.radius_m, 1e-3, 1e7),
     "of the foot; by default what suits the patch, the height or the map"},
    {"crater-m", OPTION_REAL(&usual.crater_m, 0, 1e7), "the crater's diameter; 0 digs none"},
    {"age-myr", OPTION_REAL(&usual.age_myr, 0, 1e4),
     "the time since it died: 0.5 leaves planezes, and 5 a stump"},
    {"lake", OPTION_REAL(&usual.lake, 0, 1), "the share of the crater's depth that is water"},
    {"flows", OPTION_REAL(&usual.flows, 0, 100), "how many young lava flows it has"},
    {"cones", OPTION_REAL(&usual.cones, 0, 100), "how many cinder cones stand on its flanks"},
    {"draft", OPTION_FLAG(&draft), "leave out the gullies and the lava"},
    {"mfd-exponent", OPTION_REAL(&mfd_exponent, 0, 16),
     "slope exponent of the flow split, for routing discharge again"},
    {"seed", OPTION_SEED(&seed), "seed of shapes, gullies and flows"},
    {0},
};

static const Tool tool = {"volcanoes", "cones, shields and calderas, with gullies and lava", NULL,
                          TOOL_PASS, options};

/* A spec's values are numbers, so the word of a kind becomes its index. */
static const char *with_kind_as_number(const char *flag, const char *spec) {
    const char *key = strstr(spec, "kind=");
    if (!key || key > spec + strcspn(spec, " "))
        return spec;
    const char *word = key + strlen("kind=");
    const size_t length = strcspn(word, ", ");
    for (int k = 0; k < VOLCANO_KINDS; k++)
        if (length == strlen(KINDS[k]) && !strncmp(word, KINDS[k], length))
            return tool_format("%.*s%d%s", (int)(word - spec), spec, k, word + length);
    die("--%s: kind is cone, shield or caldera, not \"%.*s\"", flag, (int)length, word);
}

static VolcanoWish wish_of(const Spec *spec) {
    return (VolcanoWish){
        (VolcanoKind)spec_value_or(spec, KIND, kind), spec_value_or(spec, HEIGHT, usual.height_m),
        spec_value_or(spec, RADIUS, usual.radius_m),  spec_value_or(spec, CRATER, usual.crater_m),
        spec_value_or(spec, AGE, usual.age_myr),      spec_value_or(spec, LAKE, usual.lake),
        spec_value_or(spec, FLOWS, usual.flows),      spec_value_or(spec, CONES, usual.cones)};
}

static Volcano parse_volcano(const Frame *frame, const char *text) {
    char *name = tool_format("%s", text), *pairs = next_field(&name, ' ');
    Vec3 at = {0};
    if (!parse_real(next_field(&pairs, ','), &at.x) || !parse_real(next_field(&pairs, ','), &at.y))
        die("--volcano takes east and north in metres and any keys, such as "
            "12000,8000,height_m=1500,kind=shield, not \"%.80s\"",
            text);
    need_in_world(frame, "--volcano", text, at.x, at.y);
    const char *keys = tool_format("%s %s", pairs, *name ? name : tool_format("%g,%g", at.x, at.y));
    const Spec spec = spec_parse("volcano", with_kind_as_number("volcano", keys), KEYS);
    at = point_from_world(frame, at);
    return (Volcano){spec.name, {at.x, at.y}, .wish = wish_of(&spec)};
}

/* `code` is a value of the layer `of`, or that is NULL for all the land. */
static void site_painted(const VolcanoGround *g, const uint8_t *of, int code, const Volcano *model,
                         List *volcanoes) {
    uint8_t *mask = tool_array(frame_cells(g->frame), 1);
    for (int64_t i = 0; i < frame_cells(g->frame); i++)
        mask[i] = (!of || of[i] == code) && (!g->land || g->land[i]) && !isnan(g->before_m[i]) &&
                  g->lake[i] != LAKE_SPILLS && g->lake[i] != LAKE_CLOSED &&
                  !(g->course_m && g->course_m[i] > 0);
    check(volcanoes_site(g->frame, mask, model, seed, volcanoes));
}

static void list_volcanoes(Pass *pass, const VolcanoGround *ground, List *volcanoes) {
    List texts = {0};
    for (int64_t i = 0; i < classes.count; i++)
        LIST_PUSH(&texts, const char *, with_kind_as_number("class", word_at(&classes, i)));
    const Spec *specs = classes_named(&pass->in, pass->source, &texts, KEYS);
    list_free(&texts);
    for (int code = 0; specs && code < GRID_MAX_LABELS; code++)
        if (specs[code].name)
            site_painted(ground, pass_find_codes(pass, "class"), code,
                         &(Volcano){specs[code].name, .wish = wish_of(&specs[code])}, volcanoes);
    usual.kind = (VolcanoKind)kind;
    if (!specs && !placed.count)
        site_painted(ground, NULL, 0, &(Volcano){"the land", .wish = usual}, volcanoes);
    for (int64_t i = 0; i < placed.count; i++)
        LIST_PUSH(volcanoes, Volcano, parse_volcano(pass->frame, word_at(&placed, i)));
}

/* The heights, with a surveyed floor in place of the sea's zeros. */
static const float *with_floor(Pass *pass, const float *height_m) {
    const float *floor_m = pass_find_f32(pass, "floor");
    if (!floor_m)
        return height_m;
    float *both = tool_array(frame_cells(pass->frame), sizeof *both);
    for (int64_t i = 0; i < frame_cells(pass->frame); i++)
        both[i] = isnan(floor_m[i]) ? height_m[i] : floor_m[i];
    return both;
}

static void part_floor(Pass *pass, const VolcanoGround *g) {
    const float *old_floor_m = pass_find_f32(pass, "floor"), *old_m = pass_need_f32(pass, "height");
    float *floor_m = old_floor_m ? pass_make(pass, "floor", LAYER_F32, "m") : NULL;
    for (int64_t i = 0; floor_m && i < frame_cells(pass->frame); i++) {
        const bool is_floor = !isnan(old_floor_m[i]) && g->height_m[i] <= 0;
        floor_m[i] = is_floor ? g->height_m[i] : NAN;
        g->height_m[i] = is_floor ? old_m[i] : g->height_m[i];
    }
}

static VolcanoGround read_ground(Pass *pass) {
    VolcanoGround g = {pass->frame, .before_m = with_floor(pass, pass_need_f32(pass, "height"))};
    g.old_land = pass_find_mask(pass, "land");
    g.jitter = pass_find_bytes(pass, "jitter");
    g.course_m = pass_find_f32(pass, "course");
    const int64_t cells = frame_cells(pass->frame);
    g.land = g.old_land ? pass_make(pass, "land", LAYER_U8, "1") : NULL;
    if (g.land)
        memory_copy(g.land, g.old_land, cells);
    g.lava_m = pass_revise_metres(pass, "lava");
    g.ash_m = pass_revise_metres(pass, "ash");
    g.height_m = pass_make(pass, "height", LAYER_F32, "m");
    memory_copy(g.height_m, g.before_m, cells * (int64_t)sizeof *g.height_m);
    renew_begin_lakes(pass, &g.lake, &g.level_m);
    return g;
}

/* Returns how many were built. */
static int64_t report(const Frame *frame, const List *volcanoes) {
    int64_t built = 0, too_small = 0;
    for (int64_t i = 0; i < volcanoes->count; i++) {
        const Volcano *v = (const Volcano *)volcanoes->items + i;
        const Vec3 at = point_to_world(frame, (Vec3){v->at.x, v->at.y, 0});
        built += v->fate == VOLCANO_BUILT;
        too_small += v->fate == VOLCANO_TOO_SMALL && !v->is_lesser; /* specks are not missed */
        if (v->fate == VOLCANO_TOO_WIDE)
            die("the volcano \"%s\" has a radius of %.0f m, and the most that fits this world is "
                "%.0f m; lower its height_m or radius_m",
                v->name, v->wish.radius_m, floor(volcano_widest_m(frame)));
        if (v->fate == VOLCANO_BURIED && !v->is_lesser)
            warn_at(at.x, at.y,
                    "dropped a volcano of \"%s\": its top, at %.0f m, is under the ground, at %.0f "
                    "m; raise its height_m",
                    v->name, v->wish.height_m, v->top_m);
        if (v->fate == VOLCANO_BUILT && !v->is_lesser &&
            fabs(v->top_m - v->wish.height_m) > HEIGHT_TOLERANCE * fabs(v->wish.height_m))
            warn_at(at.x, at.y,
                    "a volcano of \"%s\" reaches %.0f m and not %.0f m: higher ground, or water "
                    "that must stay, is too near; move it, or change its height_m",
                    v->name, v->top_m, v->wish.height_m);
    }
    if (too_small)
        warn("dropped %lld volcanoes under %d cells wide; paint them larger, or lower --cell-m",
             (long long)too_small, 2 * VOLCANO_LEAST_CELLS);
    return built;
}

int main(int argc, char **argv) {
    static List volcanoes;
    Pass *pass = pass_begin(argc, argv, &tool);
    const VolcanoGround ground = read_ground(pass);
    list_volcanoes(pass, &ground, &volcanoes);
    check_in(pass->source, volcanoes_build(&ground, seed, draft, &volcanoes));
    const int64_t built = report(pass->frame, &volcanoes);
    part_floor(pass, &ground);
    const Reshaped reshaped = {ground.land, pass_need_f32(pass, "height"), ground.height_m};
    renew_discharge(pass, &reshaped, mfd_exponent);
    const int64_t lakes = renew_lakes(pass, &reshaped, false);
    renew_end(pass);
    note("volcanoes: %lld; sites too small or too high for one: %lld; lakes that they dam: %lld",
         (long long)built, (long long)(volcanoes.count - built), (long long)lakes);
    return 0;
}
