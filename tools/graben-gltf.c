/* gltf: the ground as glTF: a window as one scene and in chunks, and the world as one small file.
 */
#include <math.h>
#include <string.h>

#include "cli/export/bundle.h"
#include "cli/places.h"
#include "export/gltf/chunk_file.h"
#include "formats/gltf/glb.h"
#include "gltf/gltf.h"

static int64_t chunk_m = 256;
static double window_m[4] = {NAN, NAN, NAN, NAN}, elevation_m[2] = {NAN, NAN}, land_top_m = NAN;
static double scene_window_m[4] = {NAN, NAN, NAN, NAN};
static bool plain, no_scene;
static const char *checked, *source;

static const Option options[] = {
    {"window-m", OPTION_REALS(window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e9, 1e9),
     "the ground to export; by default all of the tiles, or of the grid"},
    {"chunk-m", OPTION_INTEGER(&chunk_m, 16, 65536), "a chunk's side, a power of two"},
    {"plain", OPTION_FLAG(&plain),
     "write chunks that need no extension, with UVs and the materials' weights"},
    {"scene-window-m", OPTION_REALS(scene_window_m, "WEST,SOUTH,WIDTH,HEIGHT", -1e9, 1e9),
     "the ground of scene.glb; by default that of the chunks"},
    {"no-scene", OPTION_FLAG(&no_scene), "leave out scene.glb and its weights"},
    {"elevation-m", OPTION_REALS(elevation_m, "LOW,HIGH", -1e6, 1e6),
     "refuse heights outside this range"},
    {"land-top-m", OPTION_REAL(&land_top_m, 0.001, 1e6),
     "the snow line of ground that has no colour; by default a percentile of the land"},
    GROUND_OPTIONS,
    {"check", OPTION_PATH(&checked, "DIR"), "write nothing, and check an earlier export"},
    {"source", OPTION_PATH(&source, "PATH"), "the ground that --check compares it with"},
    {0},
};

static const Tool tool = {"gltf",
                          "export glTF: one scene that opens anywhere, and chunks for streaming",
                          NULL, TOOL_READS | TOOL_NO_TAKE | TOOL_WRITES, options};

static void put_manifest(const Scene *scene, const ChunkPlan *plan, const GltfTally *tally,
                         const Text *entry) {
    Text text = {0};
    Json *json = &(Json){.text = &text};
    scene_begin_manifest(scene, tool.name, scene_world_to_map(scene, true), json);
    json_raw(json_break(json, 2), "axes", "{\"x\": \"east\", \"y\": \"up\", \"z\": \"south\"}");
    json_integer(json_break(json, 2), "chunk_m", chunk_m);
    JSON_REALS(json_break(json, 2), "level_vertices", NULL, 129, 65, 33);
    json_real(json_break(json, 2), "height_step_m", NULL, chunk_step_m(plan));
    json_bool(json_break(json, 2), "compressed", !plain);
    json_string(json_break(json, 2), "world", "world.glb");
    const Layer *materials = mosaic_layer(scene->ground, MIX_LAYERS[0]);
    json_array(json_break(json, 2), "materials");
    for (int i = 0; materials && i < materials->label_count; i++)
        json_string(json, NULL, materials->labels[i].name);
    json_end(json);
    if (entry->count)
        json_raw(json_break(json, 2), "scene", "%s", text_string(entry));
    json_raw(json_break(json, 2), "chunks", "[%s\n  ]", text_string(&tally->entries));
    json_finish(json);
    bundle_put_text(SCENE_MANIFEST, &text);
    list_free(&text);
}

static void put_note(const ChunkPlan *plan, const GltfTally *tally) {
    const double quad_m = plan->chunk_m / CHUNK_QUADS;
    Text text = {0};
    text_add(
        &text,
        "Import every file with scale 1 and position 0, 0, 0: each holds its own place.\n"
        "Units are metres. X is east, Y is up with the sea at 0, and north is -Z.\n\n%s"
        "world.glb       the whole map, for any viewer\n"
        "chunks/         %lld chunks of %g m; chunk X, Y starts at east %g X, north %g Y\n"
        "  _lod0 to 2    vertices %g, %g and %g m apart; heights in steps of %g m, from %g to %g "
        "m\n"
        "  nodes         ground (use it for collision), skirt, water, and one for each kind of\n"
        "                scattered thing, whose mesh is a stand-in for your own\n"
        "  cavities      in _lod0 where there are caves; use it for collision with ground\n"
        "manifest.json   each chunk's bounds, and each level's geometric_error_m\n\n"
        "Show the coarsest level for which this is under a pixel or two:\n"
        "  geometric_error_m * screen height / (2 * distance * tan(vertical field of view / 2))\n"
        "Any two levels may lie side by side, since the skirts close the gaps.\n\n%s",
        no_scene
            ? ""
            : "scene.glb       the window in one file, for Blender, Godot, Unreal or any viewer\n"
              "  terrain       its top node, which holds its place: clear that to centre the "
              "scene\n"
              "  in Blender    set Clip End to 100000 m in the sidebar's View tab and on the "
              "camera,\n"
              "                press Home, and choose Material Preview\n"
              "weights/        where the ground has materials, a mask for each on the scene's "
              "UVs\n",
        (long long)tally->chunks, plan->chunk_m, plan->chunk_m, plan->chunk_m, quad_m, 2 * quad_m,
        4 * quad_m, chunk_step_m(plan), tally->low_m, tally->high_m,
        plain ? "The chunks need no extension. COLOR_1 and on hold the weights of the manifest's\n"
                "materials, four to each.\n"
              : "The chunks need EXT_meshopt_compression and KHR_mesh_quantization, and scattered\n"
                "things use EXT_mesh_gpu_instancing. In three.js, call\n"
                "loader.setMeshoptDecoder(MeshoptDecoder). For Godot, Unreal or a Blender before "
                "5.2,\n"
                "export again with --plain, or set pipeline.gltf.plain in planet.json.\n");
    bundle_put_text(BUNDLE_NOTE, &text);
    list_free(&text);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (checked)
        return gltf_check(checked, source);
    if (source)
        die("--source needs --check; name the ground to export as an input");
    if (no_scene && !isnan(scene_window_m[0]))
        die("no_scene leaves out the scene that scene_window_m asks for; give only one of them");
    const int64_t below_m = (int64_t)1 << (63 - __builtin_clzll((uint64_t)chunk_m));
    if (below_m != chunk_m)
        die("--chunk-m %lld is not a power of two; the nearest are %lld and %lld",
            (long long)chunk_m, (long long)below_m, 2 * (long long)below_m);
    const Scene scene = scene_open(command, window_m);
    need_flat(mosaic_frame(scene.ground), scene.source);
    const Scene framed = scene_within(scene, scene_window_m);
    const Frame *frame = mosaic_frame(scene.ground);
    Scene whole = scene;
    layout_window_of(frame, whole.window_m);
    ChunkPlan plan = {.chunk_m = (double)chunk_m,
                      .land_top_m = scene_land_top_m(&whole, land_top_m)};
    memcpy(plan.window_m, scene.window_m, sizeof plan.window_m);

    glb_start();
    bundle_open(command->out, tool.name);
    GltfTally tally = gltf_put_chunks(&scene, &plan, !plain);
    if (!tally.chunks)
        die("%s has no heights in the window", scene.source);
    scene_refuse_outside(elevation_m, tally.low_m, tally.high_m);
    Text world = {0};
    check(overview_encode(scene.ground, whole.window_m, plan.land_top_m, &world));
    bundle_put("world.glb", world.items, world.count);
    const double world_mb = (double)world.count / 1e6;
    list_free(&world);
    Text entry = {0};
    if (!no_scene)
        gltf_put_scene(&framed, plan.land_top_m, &entry);
    put_manifest(&scene, &plan, &tally, &entry);
    put_note(&plan, &tally);
    bundle_close();
    note("%lld chunks with %lld scattered things in %.1f MB, and world.glb in %.1f MB",
         (long long)tally.chunks, (long long)tally.instances, (double)tally.bytes / 1e6, world_mb);
    if (frame->cell_m > 4 * plan.chunk_m / CHUNK_QUADS)
        note(
            "the cells are %g m and the vertices %g m apart; a larger --chunk-m would lose nothing",
            frame->cell_m, plan.chunk_m / CHUNK_QUADS);
    list_free(&entry);
    list_free(&tally.entries);
    return 0;
}
