/* faults: range fronts and grabens, as differences in the rate of uplift. */
#include <string.h>

#include "cli/inputs/classes.h"
#include "cli/output.h"
#include "world/geology/basins.h"
#include "world/geology/faults.h"
#include "world/geology/scale.h"

static const char *legend, *traces;
static List class_texts;
static double footwall_m = NAN, hanging_wall_m = NAN;
static FaultOptions model = {.duration_myr = 1, .grain_deg = NAN, .seed = 1};

enum { DENSITY, THROW, LENGTH };
static const SpecKey CLASS_KEYS[] = {
    {"per_1000km2", 0, 1e6}, {"throw_m", 0, 1e5}, {"length_km", 1e-3, 1e6}, {0}};

static const Option options[] = {
    {"legend", OPTION_PATH(&legend, "FILE"), "the legend, in JSON"},
    {"seed", OPTION_SEED(&model.seed), "seed of the faults' places and shapes"},
    {"duration-myr", OPTION_REAL(&model.duration_myr, 0.001, 10000),
     "the time that a throw takes, which makes it a rate"},
    {"footwall-m", OPTION_REAL(&footwall_m, 0.001, 1e9),
     "width of the side that rises; by default 6000 on a world of 100 km, or half the faults' "
     "length if that is less"},
    {"hanging-wall-m", OPTION_REAL(&hanging_wall_m, 0.001, 1e9),
     "width of the side that drops; by default two thirds of the footwall's"},
    {"grain-deg", OPTION_REAL(&model.grain_deg, -360, 360),
     "the mean strike, clockwise from north; by default the seed chooses"},
    {"traces", OPTION_PATH(&traces, "FILE"), "also write the traces, as GeoJSON"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "in place of --legend, once for each class: per_1000km2=X,throw_m=X,length_km=X NAME"},
    {0},
};

static const Tool tool = {"faults", "range fronts and grabens in the rates of uplift", NULL,
                          TOOL_PASS, options};

static FaultClass class_of(const Frame *frame, const Spec *spec) {
    FaultClass class = {spec->name,          spec_value_or(spec, DENSITY, 0),
                        spec->values[THROW], 1000 * spec->values[LENGTH],
                        footwall_m,          hanging_wall_m};
    if (class.per_1000km2 == 0)
        return class;
    if (isnan(class.throw_m) || isnan(class.length_m))
        die("--class \"%s\" has faults, so it needs throw_m and length_km", class.name);
    const double longest_m = world_size_m(frame) / (frame->sphere ? 4 : 1);
    if (class.length_m > longest_m) {
        class.length_m = longest_m;
        warn("the faults of \"%s\" are longer than %sthe world, so their length_km is cut to %g; "
             "lower it",
             class.name, frame->sphere ? "a quarter of " : "", class.length_m / 1000);
    }
    if (class.length_m < FAULT_LEAST_CELLS * frame->cell_m) {
        class.per_1000km2 = 0;
        warn("the faults of \"%s\" are left out: on these cells they need a length_km of %s; raise "
             "it, or lower --cell-m",
             class.name,
             digits_of_double(floor(FAULT_LEAST_CELLS * frame->cell_m + 1) / 1000).text);
    }
    faults_suit_flanks(frame, &class);
    return class;
}

static void report(const Faults *faults, int64_t sunk, int64_t lakes) {
    int64_t counts[256] = {0};
    for (int64_t i = 0; i < faults->count; i++)
        counts[faults->items[i].class_index]++;
    for (int c = 0; c < 256; c++) {
        const FaultClass *class = &model.classes[c];
        if (class->per_1000km2 > 0)
            note("%lld on %s, with a step of %.3g mm/yr and flanks of %.0f and %.0f m",
                 (long long)counts[c], class->name, class->throw_m / model.duration_myr / 1000,
                 class->footwall_m, class->hanging_wall_m);
    }
    if (sunk)
        note("%lld cells now sink, where hanging walls overlap; basins that hold a lake: %lld",
             (long long)sunk, (long long)lakes);
}

/* Writes the lakes that there were, with any new ones. Returns how many are new. */
static int64_t add_lakes(Pass *pass, const uint8_t *land, const float *before, const float *after,
                         bool any_sunk) {
    Basins basins = {0};
    if (any_sunk)
        check(basins_find_sinking(pass->frame, land, before, after, &basins));
    const Layer *old = grid_find(&pass->in, "lake");
    if (!old && !basins.lakes)
        return 0;
    if (old && old->type != LAYER_U8)
        die("%s: layer \"lake\" must be u8, as graben uplift makes it", pass->source);
    uint8_t *lake = pass_make(pass, "lake", LAYER_U8, "1");
    if (old)
        memory_copy(lake, old->data, frame_cells(pass->frame));
    basins_mark(pass->frame, &basins, lake);
    list_free(&basins.runs);
    const Layer newest = *grid_find(&pass->made, "uplift");
    check(grid_put(&pass->made, &newest));
    return basins.lakes;
}

static void write_traces(const Frame *frame, const Faults *faults) {
    Text text = {0};
    faults_add_geojson(&text, &model, frame, faults);
    check(list_status(&text));
    output_text(traces, &text);
    list_free(&text);
}

static void check_traces_path(const Command *command) {
    if (strcmp(traces, command->out ? command->out : "-") == 0)
        die("--traces needs a file of its own, apart from the grid's");
    if (legend)
        output_refuse_input(traces, legend);
    for (int64_t i = 0; i < command->inputs.count; i++)
        output_refuse_input(traces, word_at(&command->inputs, i));
}

int main(int argc, char **argv) {
    Command *command = tool_start(argc, argv, &tool);
    if (traces)
        check_traces_path(command);
    Pass *pass = classes_begin(command, legend, &class_texts);
    const Frame *frame = pass->frame;
    const Classes classes = classes_match(pass, &class_texts, CLASS_KEYS);
    need_layer(&pass->in, pass->source, "land");
    const uint8_t *land = pass_find_mask(pass, "land");
    const float *before = pass_need_f32(pass, "uplift");
    if (footwall_m < FAULT_LEAST_CELLS * frame->cell_m ||
        hanging_wall_m < FAULT_LEAST_CELLS * frame->cell_m)
        die("a flank under %d cells wide would be a wall; make it at least %s m", FAULT_LEAST_CELLS,
            digits_of_double(FAULT_LEAST_CELLS * frame->cell_m).text);
    for (int c = 0; c < classes.count; c++)
        model.classes[c] = class_of(frame, &classes.specs[c]);

    Faults faults;
    check(faults_draw(&model, frame, classes.cells, land, &command->pool, &faults));
    float *faulting = pass_make(pass, "faulting", LAYER_F32, "mm/yr");
    float *after = pass_make(pass, "uplift", LAYER_F32, "mm/yr");
    const int64_t sunk = faults_apply(&faults, frame, land, before, faulting, after);
    const int64_t lakes = add_lakes(pass, land, before, after, sunk > 0);
    if (traces)
        write_traces(frame, &faults);
    pass_end(pass);
    if (grid_find(&pass->in, "faulting"))
        warn("%s was already faulted; these faults add to those", pass->source);
    if (frame_cells(frame) < frame->world_width * frame->world_height)
        warn("this is a window of a world, so faults whose middles are outside it are missing");
    report(&faults, sunk, lakes);
    return 0;
}
