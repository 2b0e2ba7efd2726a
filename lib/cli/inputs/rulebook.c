#include "cli/inputs/rulebook.h"

#include <stdlib.h>
#include <string.h>

#include "base/checksum.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/system.h"
#include "grid/local.h"
#include "mosaic/mix.h"

enum { MAX_USUAL_BYTES = 1 << 20 };

const char *rulebook_path;
bool rulebook_print;
SiteOptions rulebook_site = {.seed = 1, .reach = 32, .latitude_deg = {45, 45}};

/* A globe has its own latitudes, and so has a chart of one along its middle line. */
static void find_latitudes(const Frame *frame, double edges_deg[2]) {
    const Local local = local_of(frame);
    for (int edge = 0; edge < 2; edge++)
        if (local.is_chart)
            edges_deg[edge] =
                local.centre_deg.y + (2 * edge - 1) * 360 * local.middle_m / local.round_m;
        else if (frame->sphere)
            edges_deg[edge] = edge ? 90 : -90;
}

Rulebook *rulebook_read(const Command *command) {
    Rulebook *book = tool_array(1, sizeof *book);
    const char *usual = shared_file(tool_format("%s.json", command->tool->name));
    if (rulebook_print) {
        output_text(command->out, read_file(usual, MAX_USUAL_BYTES));
        exit(0);
    }
    book->path = rulebook_path ? rulebook_path : usual;
    output_refuse_input(command->out, book->path);
    book->flattened = json_flatten_rules(command->tool->name, rulebook_path);
    json_warn(book->flattened, book->path);
    return book;
}

static Status add_term(Site *site, const char *name, double factor, CoverTest *test) {
    test->factors[test->field_count] = (float)factor;
    return site_want(site, name, &test->fields[test->field_count++]);
}

static Status bind_range(Rulebook *book, const CoverRule *rule, char *fields, CoverTest *test) {
    TRY(add_term(&book->site, next_field(&fields, '\t'), 1, test));
    test->min = (float)need_real(&fields, '\t', RULES);
    test->max = (float)need_real(&fields, '\t', RULES);
    test->falloff = (float)need_real(&fields, '\t', RULES);
    while (*fields) {
        const char *name = next_field(&fields, '\t');
        TRY(add_term(&book->site, name, need_real(&fields, '\t', RULES), test));
    }
    const double reach_m = (double)rulebook_site.reach * book->site.grid->frame.cell_m;
    const double asked_m = test->max < 1e30F ? test->max + test->falloff : test->min;
    if (rulebook_path && test->fields[0] == FIELD_WATER_DISTANCE && asked_m > reach_m)
        warn("%s: %s asks about water %g m away, but all beyond %g m counts as far; ask for less%s",
             book->path, rule->place, asked_m, reach_m, by_hand(", or raise --reach"));
    return OK;
}

static Status admit(const Layer *layer, const char *name, CoverTest *test) {
    const char *nearest = NULL;
    for (int i = 0; i < layer->label_count; i++) {
        if (strcmp(name, layer->labels[i].name) == 0) {
            test->admitted[i] = true;
            return OK;
        }
        if (!nearest || edit_distance(name, layer->labels[i].name) < edit_distance(name, nearest))
            nearest = layer->labels[i].name;
    }
    if (!nearest)
        return FAIL("layer \"%s\" has no names; test it with min and max", layer->name);
    return FAIL("layer \"%s\" has no \"%s\"; the nearest is \"%s\"", layer->name, name, nearest);
}

/* A layer of labels that the ground lacks matches no name. */
static Status bind_labels(Site *site, bool optional, char *fields, CoverTest *test) {
    const char *name = next_field(&fields, '\t');
    const bool negated = need_real(&fields, '\t', RULES) != 0;
    const bool is_mix = strcmp(name, "material") == 0;
    test->kind = is_mix ? TEST_MATERIALS : TEST_LABELS;
    for (int i = 0; i < (is_mix ? COUNT_OF(MIX_LAYERS) : 1); i++) {
        if (is_mix && !grid_find(site->grid, MIX_LAYERS[i]))
            return FAIL("the ground has no materials; run graben splat first");
        TRY(add_term(site, is_mix ? MIX_LAYERS[i] : name, 1, test));
    }
    const Layer *layer = site->fields[test->fields[0]].layer;
    if (!layer && test->fields[0] < FIELDS_BUILT_IN)
        return FAIL("\"%s\" is a number; test it with min and max", name);
    while (layer && *fields) {
        const Status status = admit(layer, next_field(&fields, '\t'), test);
        if (status.failed && !optional)
            return status;
    }
    for (int i = 0; negated && i < COUNT_OF(test->admitted); i++)
        test->admitted[i] = !test->admitted[i];
    return OK;
}

static bool admits_nothing(const CoverTest *test) {
    return test->kind != TEST_RANGE && !memchr(test->admitted, true, sizeof test->admitted);
}

static void report_stand_ins(const Rulebook *book, const char *source) {
    const char *names = "";
    for (int i = FIELD_FLOW; i < book->site.field_count; i++) {
        const SiteField *field = &book->site.fields[i];
        const bool is_layer = i >= FIELDS_BUILT_IN || i == FIELD_FLOW || i == FIELD_TEMPERATURE ||
                              i == FIELD_RAIN || i == FIELD_SAND;
        if (is_layer && field->wanted && !field->layer)
            names = tool_format("%s%s%s", names, *names ? ", " : "", field->name);
    }
    if (*names && rulebook_path)
        note("%s lacks %s, so the rules see stand-ins", source, names);
}

void rulebook_bind(Rulebook *book, Pass *pass) {
    pass_need_f32(pass, "height");
    find_latitudes(pass->frame, rulebook_site.latitude_deg);
    check_in(pass->source, site_start(&book->site, &pass->in, rulebook_site));
    char *lines = tool_format("%s", json_lines(book->flattened, "cover"));
    int64_t count = 1;
    for (const char *c = lines; *c; c++)
        count += *c == '\n';
    CoverTest *test = tool_array(count, sizeof *test);
    CoverRule *rule = book->rules = tool_array(count, sizeof *rule);
    for (bool optional = false; *lines;) {
        char *fields = next_field(&lines, '\n');
        const char *kind = next_field(&fields, '\t');
        if (strcmp(kind, "rule") == 0) {
            rule = &book->rules[book->rule_count++];
            *rule = (CoverRule){.place = next_field(&fields, '\t'), .tests = test};
            rule->target = (int)need_real(&fields, '\t', RULES);
            rule->strength = (float)need_real(&fields, '\t', RULES);
            optional = need_real(&fields, '\t', RULES) != 0;
            rule->rgb = *fields ? (int64_t)need_color(&fields, '\t', RULES) : -1;
            continue;
        }
        const Status status = strcmp(kind, "range") == 0
                                  ? bind_range(book, rule, fields, test)
                                  : bind_labels(&book->site, optional, fields, test);
        if (status.failed && !optional)
            die("%s: %s: %s", book->path, rule->place, status.cause);
        if (status.failed || admits_nothing(test))
            rule->strength = 0;
        rule->test_count++;
        test++;
    }
    report_stand_ins(book, pass->source);
    text_add(&pass->in.history, "rules of %s with checksum %08x\n", pass->command->tool->name,
             checksum_of(book->flattened, (int64_t)strlen(book->flattened)));
}
