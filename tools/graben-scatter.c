/* scatter: trees, rocks and the like, spaced as blue noise, from rules over the ground. */
#include <math.h>

#include "cli/inputs/keeps.h"
#include "cli/inputs/rulebook.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/places.h"
#include "tile/keep/things.h"
#include "tile/refine/core.h"
#include "tile/scatter/scatter.h"

static bool csv;
static List lock_paths;

static const Option options[] = {
    RULEBOOK_OPTIONS,
    {"csv", OPTION_FLAG(&csv), "write a table, and not the form that other tools read"},
    LOCK_OPTION(&lock_paths),
    {0},
};

static const Tool tool = {"scatter", "instances of trees, rocks and landmarks", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static void read_species(const Rulebook *book, Scatter *scatter) {
    static Species species[INSTANCES_MAX_KINDS];
    scatter->species = species;
    for (char *rest = tool_format("%s", json_lines(book->flattened, "kind")); *rest;) {
        char *fields = next_field(&rest, '\n');
        Species *next = &species[scatter->species_count++];
        next->spacing_m = need_real(&fields, '\t', RULES);
        next->scale[0] = need_real(&fields, '\t', RULES);
        next->scale[1] = need_real(&fields, '\t', RULES);
        if (!instance_kind_parse(fields, &next->kind))
            die("%s: .kinds[%d] cannot be read", book->path, scatter->species_count - 1);
    }
}

static void read_landmarks(const Rulebook *book, const Frame *frame, Scatter *scatter) {
    static List landmarks;
    const Local local = local_of(frame);
    const double width_m = frame_world_width_m(frame), height_m = frame_world_height_m(frame);
    for (char *rest = tool_format("%s", json_lines(book->flattened, "landmark")); *rest;) {
        char *fields = next_field(&rest, '\n');
        Instance at = {.kind = (int32_t)need_real(&fields, '\t', RULES)};
        Vec3 place = {.x = need_real(&fields, '\t', RULES)};
        place.y = need_real(&fields, '\t', RULES);
        place = local_from_map(&local, place);
        at.east_m = floor(place.x * 1000 + 0.5) / 1000;
        at.north_m = floor(place.y * 1000 + 0.5) / 1000;
        at.yaw_deg = (float)need_real(&fields, '\t', RULES);
        if (local.is_chart)
            at.yaw_deg += (float)local_north_deg(&local, place);
        at.scale = (float)need_real(&fields, '\t', RULES);
        const bool is_outside = at.north_m < 0 || at.north_m > height_m ||
                                (!frame->wrap && (at.east_m < 0 || at.east_m > width_m));
        if (is_outside && local.is_chart)
            continue;
        if (is_outside)
            die("%s: .landmarks[%lld] is outside the world, which is %g by %g m", book->path,
                (long long)landmarks.count, width_m, height_m);
        LIST_PUSH(&landmarks, Landmark, (Landmark){at, need_real(&fields, '\t', RULES)});
    }
    check(list_status(&landmarks));
    scatter->landmarks = landmarks.items;
    scatter->landmark_count = landmarks.count;
}

static void report(const Rulebook *book, const Scatter *scatter, const ScatterTally *tally) {
    const char *idle = "";
    for (int i = 0; i < book->rule_count; i++)
        if (!tally->admitted[i] && book->rules[i].strength > 0)
            idle = tool_format("%s%s%s (%s)", idle, *idle ? ", " : "", book->rules[i].place,
                               scatter->species[book->rules[i].target].kind.name);
    if (*idle)
        (rulebook_path ? warn : note)("%s%sno spot here is admitted by %s",
                                      rulebook_path ? rulebook_path : "", rulebook_path ? ": " : "",
                                      idle);
    if (tally->over_budget)
        warn("%lld instances were dropped to keep within budget_per_chunk, which is %lld; raise "
             "it, or lower the densities",
             (long long)tally->over_budget, (long long)scatter->budget);
    if (tally->wet_landmarks)
        warn_at(tally->wet_east_m, tally->wet_north_m,
                "%lld landmarks stand in water or on a road, where they are kept; move them",
                (long long)tally->wet_landmarks);
}

static void check_apron(const Frame *frame, const uint8_t *core) {
    const CoreBox box = core_box(frame, core);
    const int64_t needed = rulebook_site.reach + 1 + (int64_t)ceil(SCATTER_REACH_M / frame->cell_m);
    if (core && box.top > 0 && box.top < needed)
        warn("the apron is %lld samples, and tiles agree exactly only with %lld; raise tiles.apron",
             (long long)box.top, (long long)needed);
}

static void keep_things(Pass *pass, const Scatter *scatter, Instances *instances) {
    Join join = {keeps_load(&lock_paths, pass->frame), lock_paths.count, .tile = &pass->in};
    const Status status = things_keep(&join, scatter, instances);
    if (status.failed)
        check_in(join.culprit->lock->source, status);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    Rulebook *book = rulebook_read(command);
    refuse_replacing_inputs(command);
    for (int64_t i = 0; i < lock_paths.count; i++)
        output_refuse_input(command->out, word_at(&lock_paths, i));
    Pass *pass = pass_read(command);
    need_flat(pass->frame, pass->source);
    if (!rulebook_path && !grid_find(&pass->in, "material0"))
        die("%s has no materials for the usual rules; run graben splat first", pass->source);
    rulebook_bind(book, pass);
    Scatter scatter = {
        .rules = book->rules, .rule_count = book->rule_count, .core = pass_find_mask(pass, "core")};
    char *budget = tool_format("%s", json_lines(book->flattened, "budget"));
    scatter.budget = (int64_t)need_real(&budget, '\t', RULES);
    read_species(book, &scatter);
    read_landmarks(book, pass->frame, &scatter);

    static Instances instances;
    ScatterTally tally = {.admitted = tool_array(book->rule_count + 1, sizeof(int64_t))};
    check(scatter_place(&book->site, &scatter, &instances, &tally));
    if (lock_paths.count)
        keep_things(pass, &scatter, &instances);
    FILE *file = output_open(command->out);
    output_close(csv ? instances_write_csv(&instances, file) : instances_write(&instances, file));
    check_apron(pass->frame, scatter.core);
    report(book, &scatter, &tally);
    return 0;
}
