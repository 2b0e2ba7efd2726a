/* plan: what a bake will cost and what it will look like, before it is run. */
#include "base/json_write.h"
#include "base/records.h"
#include "cli/inputs/classes.h"
#include "cli/inputs/measure.h"
#include "cli/inputs/model.h"
#include "cli/jq.h"
#include "cli/output.h"
#include "measure/plan/costs.h"
#include "measure/plan/plan.h"

static Proposal proposal = {.elevation_m = {NAN, NAN}, .erosion = NAN};
static bool json, no_echo, pieces;
static List grounds, landscapes, class_texts;

enum { CAPROCK, VOLCANO, HEIGHT, RADIUS, GLACIERS };
static const SpecKey CLASS_KEYS[] = {
    [CAPROCK] = {"caprock_m", -1e4, 1e5}, [VOLCANO] = {"volcano", 0, VOLCANO_KINDS - 1},
    [HEIGHT] = {"height_m", -1e5, 1e5},   [RADIUS] = {"radius_m", 1e-3, 1e7},
    [GLACIERS] = {"glaciers", 0, 1},      {0}};

static const Option options[] = {
    {"elevation-m", OPTION_REALS(proposal.elevation_m, "LOW,HIGH", -1e9, 1e9),
     "what 16-bit heights span, to be warned of ground that will not fit"},
    {"erosion", OPTION_REAL(&proposal.erosion, 0, 1),
     "measure the layer height in place of uplift, as ground that graben dissect will erode so "
     "much"},
    {"ground", OPTION_TEXTS(&grounds, "MM_YR,K_MULT,CELL_M"),
     "read no grid, and predict even ground of this rate and rock; may be repeated"},
    {"class", OPTION_SPECS(&class_texts, CLASS_KEYS),
     "a class's tableland, volcano or glaciers, as KEY=X,... NAME; may be repeated"},
    {"glaciers", OPTION_FLAG(&proposal.has_glaciers),
     "allow for glaciers on all the land, if no class has its own"},
    {"landscape", OPTION_TEXTS(&landscapes, "JSON"),
     "a class with its landscape's keys written out, to be listed; may be repeated"},
    {"json", OPTION_FLAG(&json), "write JSON, with every landmass"},
    {"no-echo", OPTION_FLAG(&no_echo), "do not repeat the output's warnings on standard error"},
    {"pieces", OPTION_FLAG(&pieces),
     "write only FILE=MB for each input: the memory that solving it whole will need"},
    {0},
};

static Tool tool = {"plan", "predict a bake's cost and its ground", NULL, TOOL_READS | TOOL_WRITES,
                    options};

static const uint8_t *land_from_uplift(const float *uplift, int64_t cells) {
    uint8_t *land = tool_array(cells, 1);
    for (int64_t i = 0; i < cells; i++)
        land[i] = uplift[i] > 0 || isnan(uplift[i]); /* to refuse it */
    return land;
}

static Rates parse_ground(const char *text) {
    Rates ground;
    char *rest = tool_format("%s", text);
    if (!next_real(&rest, ',', -1000, 1000, &ground.uplift_mm_yr) ||
        !next_real(&rest, ',', 0, 1e6, &ground.k_mult) ||
        !next_real(&rest, '\n', FRAME_MIN_CELL_M, FRAME_MAX_CELL_M, &ground.cell_m))
        die("--ground takes a legend's uplift_mm_yr and k_mult and a cell size, such as "
            "0.8,0.35,25, not \"%s\"",
            text);
    return ground;
}

static void add_prediction(Json *list, Prediction p) {
    json_object(list, NULL);
    json_real(list, "divide_deg", "%.7g", p.divide_deg);
    json_real(list, "typical_deg", "%.7g", p.typical_deg);
    json_real(list, "relief_m", "%.7g", p.relief_m);
    json_string(list, "word", p.word);
    json_end(list);
}

static int predict(const Command *command) {
    Text *text = tool_array(1, sizeof *text);
    if (command->inputs.count || command->takes.count)
        die("--ground reads no grid; give one or the other");
    Json list = {.text = text};
    if (json)
        json_array(&list, NULL);
    for (int64_t i = 0; i < grounds.count; i++) {
        const Rates ground = parse_ground(word_at(&grounds, i));
        const SolveOptions model = model_settle(ground.cell_m);
        const Prediction p = predict_ground(&model, ground);
        if (json)
            add_prediction(i ? json_break(&list, 1) : &list, p);
        else
            text_add(text, "%s: typically %.3g deg, %.3g deg at divides, %.0f m of relief\n",
                     p.word, p.typical_deg, p.divide_deg, p.relief_m);
    }
    if (json) {
        json_end(&list);
        text_add(text, "\n");
    }
    output_text(command->out, text);
    return 0;
}

static int list_pieces(const Command *command) {
    if (!command->inputs.count)
        die("--pieces needs the names of the grids, such as those that graben split writes");
    Text *text = tool_array(1, sizeof *text);
    for (int64_t i = 0; i < command->inputs.count; i++) {
        const char *path = word_at(&command->inputs, i);
        Grid *piece = load_grid_unverified(path);
        const Layer *land = grid_find(piece, "land");
        double mb = 0;
        check_in(path, plan_piece_mb(&piece->frame,
                                     land && land->type == LAYER_U8 ? land->data : NULL, &mb));
        text_add(text, "%s=%.0f\n", path, mb);
        grid_free(piece);
    }
    output_text(command->out, text);
    return 0;
}

static const Landform *read_landforms(const Pass *pass) {
    const Spec *specs = classes_named(&pass->in, pass->source, &class_texts, CLASS_KEYS);
    Landform *forms = specs ? tool_array(GRID_MAX_LABELS, sizeof *forms) : NULL;
    for (int i = 0; specs && i < GRID_MAX_LABELS; i++) {
        const double *values = specs[i].values;
        forms[i] = (Landform){values[CAPROCK],
                              !isnan(values[VOLCANO]),
                              {(VolcanoKind)spec_value_or(&specs[i], VOLCANO, 0), values[HEIGHT],
                               .radius_m = values[RADIUS]},
                              values[GLACIERS] > 0};
    }
    return forms;
}

/* Rows of the name, the word, and the class as it could be pasted into a legend. */
static const char LANDSCAPE_LINES[] =
    "def spaced: if type == \"object\" then"
    "  \"{ \\([to_entries[] | \"\\(.key | tojson): \\(.value | spaced)\"] | join(\", \")) }\""
    "  else tojson end;"
    "if [.name, .landscape | strings | select(test(\"[[:cntrl:]]\") | not)] | length == 2"
    "  then [\"row\", .name, .landscape, (del(.landscape) | spaced)] | join(\"\\t\")"
    "  else \"error a class needs a name and a landscape\" end";

static void add_landscapes(Results *results) {
    static const Name columns[] = {
        {"name", "class"}, {"landscape", "word"}, {"class", "stands for"}};
    Text *classes = tool_array(1, sizeof *classes);
    for (int64_t i = 0; i < landscapes.count; i++)
        text_add(classes, "%s\n", word_at(&landscapes, i));
    Table *table = results_add_table(results, (Name){"landscapes", "Landscapes"}, columns,
                                     COUNT_OF(columns), GRID_MAX_CLASSES);
    char *rest = jq_lines((Jq){.program = LANDSCAPE_LINES}, text_string(classes), "--landscape");
    while (*rest) {
        char *fields = next_field(&rest, '\n');
        next_field(&fields, '\t');
        const char *name = next_field(&fields, '\t'), *word = next_field(&fields, '\t');
        table_add_row(table, (Value[]){WORDS(name), WORDS(word), JSON_TEXT(fields)});
    }
}

int main(int argc, char **argv) {
    tool.options = model_options_and(options);
    const Command *command = tool_start(argc, argv, &tool);
    check_elevation(proposal.elevation_m);
    refuse_replacing_inputs(command);
    if (pieces)
        return list_pieces(command);
    if (grounds.count)
        return predict(command);
    Pass *pass = pass_read(command);
    const SolveOptions model = model_settle(pass->frame->cell_m);
    proposal.frame = pass->frame;
    proposal.model = &model;
    proposal.height_m = isnan(proposal.erosion) ? NULL : pass_need_f32(pass, "height");
    if (proposal.height_m)
        need_layer(&pass->in, pass->source, "land");
    const float *uplift = proposal.uplift_mm_yr =
        proposal.height_m ? NULL : pass_need_f32(pass, "uplift");
    const uint8_t *painted = pass_find_mask(pass, "land");
    proposal.land = painted ? painted : land_from_uplift(uplift, frame_cells(pass->frame));
    proposal.classes = pass_find_classes(pass);
    proposal.erodibility = pass_find_f32(pass, "erodibility");
    proposal.summit_m = pass_find_f32(pass, "summit");
    proposal.age_myr = pass_find_f32(pass, "age");
    proposal.depth_m = pass_find_f32(pass, "depth");
    proposal.lake = pass_find_codes(pass, "lake");
    proposal.rain_m_yr = pass_find_f32(pass, "rain");
    proposal.landforms = read_landforms(pass);

    Results *results = tool_array(1, sizeof *results);
    check_in(pass->source, plan_make(&proposal, results));
    if (landscapes.count)
        add_landscapes(results);
    output_results(command, results, NULL, json);
    if (!no_echo)
        echo_warnings(command, results, json);
    if (!painted)
        note("there is no land layer, so land is where uplift is above 0");
    return 0;
}
