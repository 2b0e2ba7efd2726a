/* mark: an overlay's painted and generated marks, placed and graded on the ground. */
#include "cli/inputs/locks.h"
#include "cli/inputs/marks.h"
#include "cli/inputs/terrain.h"
#include "cli/output.h"
#include "mark/listed.h"
#include "mark/passes.h"
#include "world/keep/keep.h"

enum { SHOWN_STROKES = 20 };

/* Less than this only eats into a road's freeboard. */
#define MOST_FLOOD_M 0.5

static OverlayFiles files;
static const char *bake, *rivers, *geojson_path, *draft_path, *earthworks_path;
static int64_t seed = 1, planet_seed = 1;
static List lock_paths;
static bool is_heightmap;

static const Option options[] = {
    OVERLAY_OPTIONS(files),
    {"bake", OPTION_PATH(&bake, "GRID"),
     "use this ground instead of the input's, if it is there and is of the same painting"},
    {"rivers", OPTION_PATH(&rivers, "TABLE"),
     "the bake's rivers, from graben rivers --table; by default the painted ones"},
    {"seed", OPTION_SEED(&seed), "seed of the generated marks"},
    {"planet-seed", OPTION_SEED(&planet_seed),
     "the seed if there is no --seed, and no lock of the valleys"},
    LOCK_OPTION(&lock_paths),
    {"heightmap", OPTION_FLAG(&is_heightmap),
     "the ground is a heightmap's, so say that of a pass that it lacks"},
    {"geojson", OPTION_PATH(&geojson_path, "FILE"), "also write the features as GeoJSON"},
    {"draft", OPTION_PATH(&draft_path, "PNG"), "also write the generated marks as an overlay"},
    {"works", OPTION_PATH(&earthworks_path, "FILE"), "also write what graben carve needs"},
    {0},
};

static const Tool tool = {"mark", "towns, roads, woods and zones, painted or generated", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static void write_extras(const Overlay *overlay, const Terrain *ground, const Frame *frame) {
    Text *geojson = tool_array(1, sizeof *geojson), *text = tool_array(1, sizeof *text);
    if (earthworks_path) {
        Earthworks *works = tool_array(1, sizeof *works);
        check(earthworks_gather(works, overlay, ground));
        earthworks_add_text(text, works);
        output_text(earthworks_path, text);
    }
    if (geojson_path) {
        overlay_add_geojson(geojson, overlay, frame);
        output_text(geojson_path, geojson);
    }
    if (draft_path) {
        const Picture picture = {.width = overlay->pixels.width,
                                 .height = overlay->pixels.height,
                                 .channels = 4,
                                 .bits = 8,
                                 .pixels = tool_array(frame_cells(&overlay->pixels), 4)};
        overlay_color(overlay, overlay->drafted, picture.pixels);
        output_close(picture_write(&picture, output_open(draft_path)));
    }
}

static void report_paint(const Overlay *overlay) {
    const int64_t width = overlay->pixels.width;
    Vec3 at = overlay_pixel_place(overlay, overlay->first_dropped);
    if (overlay->dropped)
        warn_at(at.x, at.y,
                "%s: dropped %lld opaque pixels that match no mark, the first #%06x at %lld,%lld; "
                "paint them in a mark's exact colour, with a hard brush",
                files.overlay, (long long)overlay->dropped, overlay->first_dropped_rgb,
                (long long)(overlay->first_dropped % width),
                (long long)(overlay->first_dropped / width));
    for (int64_t i = 0; i < min_i64(overlay->faint.count, SHOWN_STROKES); i++) {
        const FaintStroke *stroke = (const FaintStroke *)overlay->faint.items + i;
        at = overlay_pixel_place(overlay, stroke->at);
        warn_at(at.x, at.y,
                "%s: dropped %lld pixels of %s at %lld,%lld, which are under half opaque; paint at "
                "full opacity",
                files.overlay, (long long)stroke->pixels,
                stroke->mark ? tool_format("\"%s\"", overlay->marks->items[stroke->mark].name)
                             : "paint",
                (long long)(stroke->at % width), (long long)(stroke->at / width));
    }
    if (overlay->faint.count > SHOWN_STROKES) {
        at = overlay_pixel_place(overlay,
                                 ((const FaintStroke *)overlay->faint.items)[SHOWN_STROKES].at);
        warn_at(at.x, at.y,
                "%s: dropped %lld more strokes that are under half opaque; paint at full opacity",
                files.overlay, (long long)overlay->faint.count - SHOWN_STROKES);
    }
    at = overlay_pixel_place(overlay, overlay->a_speck);
    if (overlay->specks)
        warn_at(at.x, at.y,
                "%s: left out %lld dabs of road or river that are too short to be lines; draw them "
                "longer, or erase them",
                files.overlay, (long long)overlay->specks);
}

static void report_marks(const Overlay *overlay, const SettleReport *report) {
    for (int i = 1; i < overlay->marks->count; i++) {
        const Mark *mark = &overlay->marks->items[i];
        if (!mark->generate.is_on || mark->kind == MARK_ROAD)
            continue;
        if (mark->generate.is_listed)
            note("placed %lld \"%s\" as listed, and generated no more", (long long)report->towns[i],
                 mark->name);
        else if (mark->kind == MARK_SETTLEMENT && (double)report->towns[i] < mark->generate.count)
            warn("%s: found room for only %lld of %.0f \"%s\"; lower its spacing_m or "
                 "pad_radius_m, raise its max_slope_deg, or paint more level land",
                 files.marks, (long long)report->towns[i], mark->generate.count, mark->name);
        else if (mark->kind == MARK_SETTLEMENT)
            note("generated %lld \"%s\"", (long long)report->towns[i], mark->name);
        else if (report->woods[i])
            note("generated %lld pixels of \"%s\", below a treeline at %.0f m",
                 (long long)report->woods[i], mark->name, report->treeline_m[i]);
        else
            warn("%s: found no ground for \"%s\"; raise its cover or treeline", files.marks,
                 mark->name);
    }
}

static const char *cure_for_no_road(const Blob *blob, const Terrain *ground) {
    if (blob_is_locked(blob))
        return "paint a road to one that leaves the lock, or remove the lock";
    return terrain_is_open(ground, terrain_cell(ground, blob->centre), NULL)
               ? "move it, or paint a road there"
               : "move it onto land, or paint land under it";
}

static void report_strays(const Overlay *overlay, const Terrain *ground) {
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(overlay, i);
        if (!blob->no_road)
            continue;
        Text *name = tool_array(1, sizeof *name);
        overlay_add_name(name, overlay, blob);
        warn_at(blob->centre.x, blob->centre.y,
                "no legal road reaches \"%s\" at %.0f, %.0f m: %s; %s", text_string(name),
                blob->centre.x, blob->centre.y, blob->no_road, cure_for_no_road(blob, ground));
    }
}

static void report_roads(const Overlay *overlay, int64_t stretches, const GradeReport *report) {
    double length_m = 0;
    for (int64_t i = 0; i < overlay->paths.count; i++)
        if (overlay_kind(overlay, overlay_path(overlay, i)->mark) == MARK_ROAD)
            length_m += line_true_length(&overlay->map, &overlay_path(overlay, i)->line);
    if (stretches)
        note("gave new lines to %lld steep stretches of painted road", (long long)stretches);
    if (length_m > 0)
        note("%.1f km of road with %lld bridges; the deepest cut is %.1f m at %.0f, %.0f and the "
             "highest fill %.1f m at %.0f, %.0f",
             length_m / 1000, (long long)overlay->bridges.count, report->deepest_cut_m,
             report->deepest_cut_at.x, report->deepest_cut_at.y, report->highest_fill_m,
             report->highest_fill_at.x, report->highest_fill_at.y);
}

static void report_locks(const Keeping *keep, const Overlay *overlay, const GradeReport *graded) {
    for (int64_t i = 0; i < keep->notices.count; i++) {
        const KeepNotice *notice = (const KeepNotice *)keep->notices.items + i;
        warn_at(notice->at.x, notice->at.y, "%s", notice->text);
    }
    const Vec3 at = graded->deepest_flood_at;
    if (graded->deepest_flood_m > MOST_FLOOD_M)
        warn_at(
            at.x, at.y,
            "a lock holds the road at %.0f, %.0f m too low for the new water beside it, by %.1f m; "
            "take back the edit that raised the water, or lock more of the road",
            at.x, at.y, graded->deepest_flood_m);
    double held_m = 0;
    for (int64_t p = 0; p < overlay->paths.count; p++)
        for (int64_t i = 0; i < overlay_path(overlay, p)->legs.count; i++) {
            const Leg *leg = path_leg(overlay_path(overlay, p), i);
            held_m += leg ? map_leg_m(&overlay->map, leg->from, leg->to) : 0;
        }
    if (keep->valleys)
        note("kept %lld towns of the valleys, of which %lld have new levels and %lld moved aside, "
             "and "
             "%.1f km of road as it was built",
             (long long)keep->tally.towns, (long long)keep->tally.relevelled,
             (long long)keep->tally.moved, held_m / 1000);
}

/* NULL if no lock holds marks. Tiles are carved only in a world that has a legend of marks. */
static Keeping *read_locks(const Frame *frame, const Layer *classes, Overlay *overlay) {
    if (!lock_paths.count)
        return NULL;
    Keeping *keep = tool_array(1, sizeof *keep);
    check(keep_start(keep, locks_load(&lock_paths, frame), lock_paths.count, files.seed, classes,
                     overlay));
    if (!files.marks && overlay->marks->count > 1)
        die("%s; so keep \"marks\" in planet.json, if only with an empty list in its file, or "
            "remove the lock",
            ((const KeepNotice *)keep->notices.items)->text);
    seed = keep->valleys && files.marks ? keep->valleys->record.seed : seed;
    return keep->valleys || keep->area_count ? keep : NULL;
}

static void place_marks(Keeping *keep, Overlay *overlay, const Terrain *ground,
                        SettleReport *settled, GradeReport *graded) {
    if (keep) {
        check(keep_settle(keep, overlay, ground, seed, settled, graded));
        return;
    }
    check(settle(overlay, ground, seed, settled));
    overlay_name_towns(overlay, seed);
    check(grade_roads(overlay, ground, graded));
    check(find_bridges(overlay, ground));
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    refuse_replacing_inputs(command);
    const char *const outputs[] = {command->out, geojson_path, draft_path, earthworks_path};
    for (int i = 0; i < COUNT_OF(outputs); i++)
        overlay_refuse_output(&files, outputs[i]);
    for (int64_t i = 0; i < lock_paths.count * COUNT_OF(outputs); i++)
        output_refuse_input(outputs[i % COUNT_OF(outputs)],
                            word_at(&lock_paths, i / COUNT_OF(outputs)));
    Pass *pass = pass_read(command);
    pass = bake ? terrain_choose(pass, bake) : pass;
    const Frame *frame = pass->frame;
    if (frame->width != frame->world_width || frame->height != frame->world_height)
        die("%s is a window, and marks are placed on a whole world; give world.grid", pass->source);
    const bool is_baked = grid_find(&pass->in, "height");
    const Layer *classes = grid_find(&pass->in, "class");
    files.seed = tool_given("seed") ? &seed : NULL;
    Overlay *overlay = overlay_load(&files, frame, classes ? classes : &(Layer){0});
    seed = tool_given("seed") ? seed : planet_seed;
    Keeping *keep = read_locks(frame, classes, overlay);

    const Terrain *ground = NULL;
    SettleReport settled = {0};
    GradeReport graded = {0};
    if (overlay->marks->count > 1) {
        ground = terrain_read(pass, is_baked ? rivers : NULL, overlay);
        note(is_baked ? "placing marks on the baked ground"
                      : "placing marks on the painting alone, with no bake: heights are guesses");
        place_marks(keep, overlay, ground, &settled, &graded);
    }
    write_extras(overlay, ground, frame);
    Text *json = tool_array(1, sizeof *json);
    overlay_add_json(json, overlay, seed, is_baked);
    output_text(command->out, json);
    report_paint(overlay);
    report_marks(overlay, &settled);
    report_strays(overlay, ground);
    report_listed(overlay, ground);
    if (is_baked)
        report_passes(overlay, ground, is_heightmap);
    report_roads(overlay, settled.stretches, &graded);
    if (keep)
        report_locks(keep, overlay, &graded);
    return 0;
}
