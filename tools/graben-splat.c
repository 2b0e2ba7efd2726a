/* splat: material weights and a satellite colour, from rules over the ground. */
#include <string.h>

#include "cli/inputs/rulebook.h"
#include "cli/json.h"
#include "cli/output.h"
#include "tile/materials/aerial.h"
#include "tile/materials/splat.h"

static const char *marks_path;
static double aerial = NAN;

static const Option options[] = {
    RULEBOOK_OPTIONS,
    {"marks", OPTION_PATH(&marks_path, "FILE"),
     "the legend of marks, for the materials that they list"},
    {"aerial", OPTION_REAL(&aerial, 0, 1),
     "the share of the colour that follows the climate and not the rules; by default none with "
     "--rules, and otherwise more on larger cells"},
    {0},
};

static const Tool tool = {"splat", "material weights and colour from rules", NULL, TOOL_PASS,
                          options};

static bool is_painted(const Rulebook *book, int material) {
    for (int i = 0; i < book->rule_count; i++)
        if (book->rules[i].target == material && book->rules[i].strength > 0)
            return true;
    return material == 0;
}

/* An optional material that no rule can paint is left out, and those after it move up. */
static int read_materials(Rulebook *book, Material *materials, ClassLabel *labels) {
    int count = 0;
    for (char *rest = tool_format("%s", json_lines(book->flattened, "material")); *rest;) {
        char *fields = next_field(&rest, '\n');
        labels[count].name = next_field(&fields, '\t');
        labels[count].rgb = materials[count].rgb = need_color(&fields, '\t', RULES);
        materials[count].mottle = (float)need_real(&fields, '\t', RULES);
        materials[count].grain = (float)need_real(&fields, '\t', RULES);
        materials[count].shows_from_afar = aerial_shows(labels[count].name);
        if (!*fields || is_painted(book, count))
            count++;
        else
            for (int i = 0; i < book->rule_count; i++)
                book->rules[i].target -= book->rules[i].target >= count;
    }
    return count;
}

/* For each value of the layer mark, the materials that it lists, each as its index plus 1. */
typedef uint8_t Grounds[256][256];

static int find_label(const ClassLabel *labels, int count, const char *name) {
    while (count-- && strcmp(labels[count].name, name) != 0)
        continue;
    return count;
}

static void read_grounds(const Layer *marks, const ClassLabel *labels, int count, Grounds grounds) {
    const char *lines = json_lines(json_flatten("grounds.jq", marks_path), "ground");
    for (char *rest = tool_format("%s", lines); *rest;) {
        char *fields = next_field(&rest, '\n');
        const char *name = next_field(&fields, '\t');
        const int mark = find_label(marks->labels, marks->label_count, name);
        for (int listed = 0; mark >= 0 && *fields && listed < COUNT_OF(grounds[0]);) {
            const char *word = next_field(&fields, '\t');
            const int material = find_label(labels, count, word);
            if (material >= 0)
                grounds[mark][listed++] = (uint8_t)(material + 1);
            else
                warn("\"%s\" lists \"%s\", which is left out; add it to the rules' materials", name,
                     word);
        }
    }
}

/* A rule of_mark becomes one for each material that some mark has at that place in its list. */
static void expand_rules(Rulebook *book, const ClassLabel *labels, int count) {
    static Grounds grounds;
    const Layer *marks = marks_path ? grid_find(book->site.grid, "mark") : NULL;
    CoverTest blank = {.kind = TEST_LABELS, .field_count = 1};
    if (marks) {
        read_grounds(marks, labels, count, grounds);
        check(site_want(&book->site, "mark", blank.fields));
    }
    const CoverRule *rule = book->rules, *end = rule + book->rule_count;
    book->rules = tool_array((int64_t)book->rule_count * count + 1, sizeof *rule);
    for (book->rule_count = 0; rule < end; rule++) {
        if (rule->target >= 0)
            book->rules[book->rule_count++] = *rule;
        for (int material = 0; marks && rule->target < 0 && material < count; material++) {
            CoverTest own = blank;
            for (int mark = 0; mark < COUNT_OF(grounds); mark++)
                own.admitted[mark] = grounds[mark][-rule->target - 1] == material + 1;
            if (!memchr(own.admitted, true, sizeof own.admitted))
                continue;
            CoverTest *tests = tool_array(rule->test_count + 1, sizeof *tests);
            tests[0] = own;
            memcpy(tests + 1, rule->tests, (size_t)rule->test_count * sizeof *tests);
            book->rules[book->rule_count++] = (CoverRule){
                rule->place, material, rule->strength, rule->rgb, tests, rule->test_count + 1};
        }
    }
}

int main(int argc, char **argv) {
    static Material materials[SPLAT_MAX_MATERIALS];
    static ClassLabel labels[SPLAT_MAX_MATERIALS];
    const Command *command = tool_start(argc, argv, &tool);
    Rulebook *book = rulebook_read(command);
    output_refuse_terminal(command->out);
    if (marks_path)
        output_refuse_input(command->out, marks_path);
    Pass *pass = pass_read(command);
    rulebook_bind(book, pass);
    const int count = read_materials(book, materials, labels);
    expand_rules(book, labels, count);

    if (isnan(aerial))
        aerial = rulebook_path ? 0 : aerial_share_for(pass->frame->cell_m);
    Splat splat = {.aerial = (float)aerial,
                   .materials = materials,
                   .rules = book->rules,
                   .rule_count = book->rule_count};
    for (int i = 0; i < COUNT_OF(MIX_LAYERS); i++) {
        Layer model;
        check(layer_describe(&model, MIX_LAYERS[i], LAYER_U8, "1"));
        model.labels = i < MIX_SLOTS ? labels : NULL;
        model.label_count = i < MIX_SLOTS ? count : 0;
        splat.mix[i] = pass_make_like(pass, &model);
    }
    splat.color = pass_make(pass, "color", LAYER_RGB8, "1");
    check(splat_paint(&book->site, &splat));
    return pass_end(pass);
}
