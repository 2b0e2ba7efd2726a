/* atlas: maps for a game's screens, in the projection of one of its exports, and plates to print.
 */
#include <unistd.h>

#include "atlas/atlas.h"
#include "base/hash.h"
#include "cli/export/bundle.h"
#include "cli/json.h"

static const char *layers, *export, *overlay, *rivers, *font, *checked, *source;
static double land_top_m = NAN;
static double latitude_deg[2] = {NAN, NAN};
static int64_t seed;

static const Option options[] = {
    {"layers", OPTION_PATH(&layers, "JSON"), "what to draw; by default the usual maps and plates"},
    {"export", OPTION_PATH(&export, "DIR"),
     "the export, or its manifest, whose projection the maps copy; by default they show all the "
     "ground"},
    {"rivers", OPTION_PATH(&rivers, "TABLE"), "the rivers and lakes, from graben rivers"},
    {"overlay", OPTION_PATH(&overlay, "JSON"), "the towns and roads, from graben mark"},
    {"font", OPTION_PATH(&font, "FILE"), "a TrueType or OpenType font for the names"},
    {"land-top-m", OPTION_REAL(&land_top_m, 0.001, 1e6),
     "where the colours by height end; by default a percentile of the land"},
    {"latitude-deg", OPTION_REALS(latitude_deg, "SOUTH,NORTH", -90, 90),
     "of the edges of a cylinder, on its globe; by default those that its shape gives"},
    {"seed", OPTION_SEED(&seed), "varies the paper, the trees and the regions"},
    GROUND_OPTIONS,
    {"check", OPTION_PATH(&checked, "DIR"), "write nothing, and check earlier maps"},
    {"source", OPTION_PATH(&source, "PATH"), "the ground that --check compares them with"},
    {0},
};

static const Tool tool = {"atlas", "draw maps, globes and keyed plates, and a region mask", NULL,
                          TOOL_READS | TOOL_NO_TAKE | TOOL_WRITES, options};

/* Gives the export's world_to_map. */
static const char *copy_projection(double window_m[4]) {
    static const char *const MANIFESTS[] = {"Region.json", SCENE_MANIFEST};
    const char *path = export;
    for (int i = 0; i < COUNT_OF(MANIFESTS); i++)
        if (access(tool_format("%s/%s", export, MANIFESTS[i]), F_OK) == 0)
            path = tool_format("%s/%s", export, MANIFESTS[i]);
    const char *answer = scene_ask_file("projection", path);
    char *words = tool_format("%s", json_lines(answer, "window"));
    need_reals(&words, 4, window_m, path);
    return json_lines(answer, "transform");
}

static void put_note(const Atlas *atlas) {
    const double *window_m = atlas->scene->window_m;
    const Frame *frame = &atlas->patch.frame;
    Text text = {0};
    text_add(
        &text,
        "Each of the manifest's layers is %lld by %lld pixels of %.6g m, with north up%s.\n"
        "A place, in metres east and north of the world's south-west corner, is at\n\n"
        "  u = (east - %.10g) / %.10g      0 at the left edge, 1 at the right\n"
        "  v = (%.10g - north) / %.10g      0 at the top edge, 1 at the bottom\n\n"
        "regions.png covers the same ground. Its grey values are ids, so import it with no sRGB,\n"
        "filtering, mipmaps or compression. Show a pixel of a map once the player has been in\n"
        "the region under it. manifest.json lists the regions, their neighbours and the markers.\n"
        "Its plates are for printing: they have margins, and it gives each one's projection.\n",
        (long long)frame->width, (long long)frame->height, frame->cell_m,
        frame->wrap ? ", and repeats from east to west" : "", window_m[0], window_m[2],
        atlas->patch.north_m, window_m[3]);
    bundle_put_text(BUNDLE_NOTE, &text);
    list_free(&text);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (checked)
        return atlas_check(checked, source);
    if (source)
        die("--source needs --check; name the ground to draw as an input");
    double window_m[4] = {NAN, NAN, NAN, NAN};
    const char *world_to_map = export ? copy_projection(window_m) : NULL;
    const Scene scene = scene_open(command, window_m);
    Atlas *atlas = tool_array(1, sizeof *atlas);
    *atlas = (Atlas){.scene = &scene, .seed = hash_stream((uint64_t)seed, 0xa71a5)};
    atlas_plan(atlas, layers, overlay, rivers, scene_land_top_m(&scene, land_top_m), latitude_deg);

    Json manifest = {.text = tool_array(1, sizeof(Text))};
    bundle_open(command->out, tool.name);
    scene_begin_manifest(&scene, tool.name,
                         export ? world_to_map : scene_world_to_map(&scene, false), &manifest);
    atlas_put_layers(atlas, font, &manifest);
    atlas_put_regions(atlas, &manifest);
    atlas_add_probes(atlas, &manifest);
    json_finish(&manifest);
    bundle_put_text(SCENE_MANIFEST, manifest.text);
    put_note(atlas);
    bundle_close();

    return 0;
}
