/* The window as one file that needs no extension. Its meshes pass through a scratch file, since
 * the document that describes them has to come first. */
#include "gltf/gltf.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/parallel.h"
#include "cli/export/bundle.h"
#include "export/gltf/props.h"
#include "export/gltf/scene_paint.h"
#include "export/gltf/scene_things.h"
#include "formats/file_names.h"

/* Up to this error, the things' buried feet hide it, and they keep the scatter's own heights. */
#define UNSEATED_ERROR_M 0.5

enum { EARTH = 0x5c5044 };

typedef struct {
    Mosaic *mosaic;
    SceneGround ground;
    SceneThings things;
    Underground *underground; /* or NULL */
    Glb glb;
    int64_t triangles, bytes;
    double moved_m;
} Writer;

static const double HERE[3] = {0, 0, 0};

static void need(bool is_done) {
    if (!is_done)
        die("cannot write " SCENE_FILE ": %s", strerror(errno));
}

static void add_piece(Writer *writer, const char *name, int64_t piece, const GlbPart *parts,
                      int count) {
    const Rtin *lattice = &writer->ground.ground;
    char numbered[INSTANCES_MAX_NAME + 48];
    snprintf(numbered, sizeof numbered, "%s_x%lld_y%lld", name,
             (long long)(piece % lattice->columns), (long long)(piece / lattice->columns));
    check(glb_add(&writer->glb, &(GlbNode){.name = numbered}, parts, count));
    for (int i = 0; i < count; i++)
        writer->triangles += parts[i].mesh->indices.count / 3;
    need(!ferror(writer->glb.drain));
}

/* With no surface, it adds the cavities. */
static void add_surface(Writer *writer, const char *name, const Rtin *surface,
                        GlbMaterial material) {
    const SceneGround *ground = &writer->ground;
    const int64_t first = writer->glb.roots.count, pieces = scene_pieces(ground);
    double reach_m[4];
    scene_uv_window_m(ground->posts, reach_m);
    PARALLEL_JOBS_WITH((pieces - 1) * PARALLEL_MIN_CELLS, ordered)
    for (int64_t piece = 0; piece < pieces; piece++) {
        Mesh mesh = {0};
        check(surface ? scene_surface_mesh(ground, surface, piece, &mesh)
                      : scene_cavities_mesh(ground, writer->underground, piece, &mesh));
#pragma omp ordered
        if (mesh.indices.count) {
            const GlbPart part = {
                &mesh, glb_material(&writer->glb, material), !surface,
                .picture_m = {(float)(reach_m[0] - ground->origin_m[0]),
                              (float)(-reach_m[1] - reach_m[3] - ground->origin_m[2]),
                              surface ? (float)reach_m[2] : 0, (float)reach_m[3]}};
            add_piece(writer, name, piece, &part, 1);
        }
        mesh_free(&mesh);
    }
    glb_group(&writer->glb, name, HERE, first);
}

static void add_sides(Writer *writer) {
    Mesh earth = {0}, water = {0};
    scene_sides_mesh(&writer->ground, &earth, &water);
    Glb *glb = &writer->glb;
    const GlbPart parts[] = {
        {&earth, .material = earth.indices.count ? glb_paint(glb, "earth", EARTH, 1) : 0},
        {&water, .material = water.indices.count ? glb_material(glb, GLB_WATER) : 0}};
    check(glb_add(glb, &(GlbNode){.name = "sides"}, parts, 2));
    writer->triangles += (earth.indices.count + water.indices.count) / 3;
    mesh_free(&earth);
    mesh_free(&water);
}

static void add_singly(Writer *writer, const char *name, const GlbPart parts[2],
                       const Instance *items, int64_t count) {
    GlbCopy *copies = tool_array(count, sizeof *copies);
    for (int64_t i = 0; i < count; i++)
        copies[i] = prop_copy(&items[i], writer->ground.origin_m);
    check(glb_add(&writer->glb, &(GlbNode){name, .copies = copies, .copy_count = count}, parts, 2));
    writer->triangles += count * (parts[0].mesh->indices.count + parts[1].mesh->indices.count) / 3;
}

static void add_merged(Writer *writer, const char *name, const Shape *shape, const GlbPart parts[2],
                       const int64_t *starts) {
    const Instance *items = writer->things.instances.items.items;
    const int64_t first = writer->glb.roots.count, pieces = scene_pieces(&writer->ground);
    PARALLEL_JOBS_WITH(starts[pieces] - starts[0], ordered)
    for (int64_t piece = 0; piece < pieces; piece++) {
        Shape merged = {0};
        for (int64_t i = starts[piece]; i < starts[piece + 1]; i++)
            scene_thing_add(&items[i], shape, writer->ground.origin_m, &merged);
        GlbPart own[] = {parts[0], parts[1]};
        own[0].mesh = &merged.body;
        own[1].mesh = &merged.trunk;
#pragma omp ordered
        add_piece(writer, name, piece, own, 2);
        shape_free(&merged);
    }
    glb_group(&writer->glb, name, HERE, first);
}

/* A kind's colour is in its material and only its shading in the vertices, which some importers
 * leave out. */
static void add_things(Writer *writer, Json *json) {
    const SceneThings *things = &writer->things;
    const int64_t first = writer->glb.roots.count;
    int bark = -1;
    json_array(json_break(json, 4), "kinds");
    for (int k = 0; k < things->instances.kinds.count; k++) {
        const InstanceKind *kind = (const InstanceKind *)things->instances.kinds.items + k;
        const KindTally tally = things->tallies[k];
        const int64_t *starts = things->starts + k * scene_pieces(&writer->ground);
        if (!tally.kept)
            continue;
        Shape shape = shape_make(kind, tally.is_merged ? things->grade : SHAPES_FINE);
        check(mesh_status(&shape.body));
        check(mesh_status(&shape.trunk));
        if (shape.trunk.indices.count && bark < 0)
            bark = glb_paint(&writer->glb, "bark", SHAPE_BARK, 1);
        const GlbPart parts[] = {{&shape.body,
                                  glb_paint(&writer->glb, kind->name, kind->rgb, SHAPE_GAIN),
                                  .is_colored = true},
                                 {&shape.trunk, .material = bark}};
        if (tally.is_merged)
            add_merged(writer, kind->name, &shape, parts, starts);
        else
            add_singly(writer, kind->name, parts,
                       (const Instance *)things->instances.items.items + *starts, tally.kept);
        json_object(json_break(json, 6), NULL);
        json_string(json, "name", kind->name);
        json_integer(json, "count", tally.kept);
        json_integer(json, "left_out", tally.found - tally.kept);
        json_bool(json, "merged", tally.is_merged);
        json_integer(json, "vertices", shape.body.vertices.count);
        json_end(json);
        shape_free(&shape);
    }
    json_end(json);
    glb_group(&writer->glb, "things", HERE, first);
}

static void finish(Writer *writer, double land_top_m) {
    Text png = {0}, head = {0};
    check(scene_texture(writer->mosaic, &writer->ground, land_top_m, &png));
    writer->glb.png = &png;
    const Status status = glb_head(&writer->glb, &head);
    if (status.failed)
        die(SCENE_FILE ": %s; give a smaller scene_window_m%s", status.cause,
            by_hand(" (--scene-window-m)"));
    need(!ferror(writer->glb.drain));
    FILE *file = fopen(bundle_path(SCENE_FILE), "wbx");
    need(file && fwrite(head.items, (size_t)head.count, 1, file) == 1);
    need(fseek(writer->glb.drain, 0, SEEK_SET) == 0);
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, writer->glb.drain));)
        need(fwrite(block, count, 1, file) == 1);
    need(!ferror(writer->glb.drain) && fclose(file) == 0);
    fclose(writer->glb.drain);
    bundle_put_written(SCENE_FILE);
    writer->bytes = head.count + writer->glb.drained_bytes;
    writer->glb.png = NULL;
    list_free(&png);
    list_free(&head);
}

static void put_weights(const Writer *writer, Json *json) {
    const Layer *layer = mosaic_layer(writer->mosaic, MIX_LAYERS[0]);
    const int count = layer ? layer->label_count : 0;
    const char **names = tool_array(count + 1, sizeof *names);
    PortableWord *words = tool_array(count + 1, sizeof *words);
    Text *pngs = tool_array(count + 1, sizeof *pngs);
    for (int i = 0; i < count; i++)
        names[i] = layer->labels[i].name;
    portable_words(names, count, (const char *[]){NULL}, words);
    if (count)
        check(scene_weights(writer->mosaic, &writer->ground, count, pngs));
    json_array(json_break(json, 4), "weights");
    for (int i = 0; i < count; i++)
        if (pngs[i].count) {
            const char *name = tool_format("weights/%s.png", words[i].text);
            bundle_put_text(name, &pngs[i]);
            list_free(&pngs[i]);
            json_object(json_break(json, 6), NULL);
            json_string(json, "material", names[i]);
            json_string(json, "file", name);
            json_end(json);
        }
    json_end(json);
}

static void describe(const Writer *writer, const double window_m[4], Json *json) {
    const SceneGround *ground = &writer->ground;
    double reach_m[4];
    scene_uv_window_m(ground->posts, reach_m);
    json_string(json_break(json, 4), "file", SCENE_FILE);
    json_reals(json_break(json, 4), "window_m", NULL, window_m, 4);
    json_reals(json_break(json, 4), "uv_window_m", NULL, reach_m, 4);
    json_reals(json_break(json, 4), "origin", NULL, ground->origin_m, 3);
    json_real(json_break(json, 4), "spacing_m", NULL, ground->posts.step_m);
    json_real(json_break(json, 4), "shift_m", NULL, ground->posts.east_m);
    json_bool(json_break(json, 4), "coarsened", ground->is_coarsened);
    json_real(json_break(json, 4), "error_m", NULL,
              ceil(1000 * (ground->error_m + ground->step_m / 2)) / 1000);
    json_real(json_break(json, 4), "moved_m", NULL, ceil(1000 * writer->moved_m) / 1000);
    json_object(json_break(json, 4), "rim_vertices");
    json_integer(json, "ground", rtin_rim(&ground->ground));
    json_integer(json, "water", rtin_rim(&ground->water));
    json_end(json);
}

static void report(const Writer *writer, const double window_m[4]) {
    const SceneGround *ground = &writer->ground;
    const SceneThings *things = &writer->things;
    const long long kept = things->instances.items.count;
    const char *flag = by_hand(" (--scene-window-m)");
    note(SCENE_FILE " has %lld triangles and %lld scattered things in %.1f MB; its ground "
                    "is within %.2g m of the source every %g m",
         (long long)writer->triangles, kept, (double)writer->bytes / 1e6, ground->error_m,
         ground->posts.step_m);
    if (ground->is_coarsened)
        warn(SCENE_FILE " samples ground of %g m every %g m%s, to stay of a size that opens; a "
                        "smaller scene_window_m%s keeps all its detail",
             mosaic_frame(writer->mosaic)->cell_m, ground->posts.step_m,
             writer->underground ? " and has no caves" : "", flag);
    if (kept < things->found)
        warn(SCENE_FILE " has only %lld of the %lld scattered things, to stay of a size that "
                        "opens; a scene_window_m%s of about %.2g square km holds all of its own",
             kept, (long long)things->found, flag,
             0.8 * window_m[2] * window_m[3] / 1e6 * (double)kept / (double)things->found);
}

void gltf_put_scene(const Scene *scene, double land_top_m, Text *entry) {
    Writer *writer = tool_array(1, sizeof *writer);
    SceneGround *ground = &writer->ground;
    writer->mosaic = scene->ground;
    check(scene_ground_read(scene->ground, scene->window_m, ground));
    if (!rtin_rim(&ground->ground))
        die("%s has no ground in the scene's window; give another scene_window_m%s", scene->source,
            by_hand(" (--scene-window-m)"));
    check(scene_things_read(scene->ground, scene->window_m, ground->posts, &writer->things));
    if (ground->is_coarsened || ground->error_m > UNSEATED_ERROR_M)
        check(scene_things_seat(scene->ground, ground, &writer->things, &writer->moved_m));
    check(underground_open(scene->ground, &writer->underground));
    const char *path = bundle_path(SCENE_FILE);
    writer->glb.drain = fopen(path, "w+bx");
    need(writer->glb.drain && unlink(path) == 0);

    Json *json = &(Json){.text = entry};
    json_object(json, NULL);
    describe(writer, scene->window_m, json);
    add_surface(writer, "ground", &ground->ground, GLB_PICTURED);
    add_surface(writer, "water", &ground->water, GLB_WATER);
    if (writer->underground && !ground->is_coarsened)
        add_surface(writer, "cavities", NULL, GLB_MATT);
    add_sides(writer);
    add_things(writer, json);
    glb_group(&writer->glb, "terrain", ground->origin_m, 0);
    finish(writer, land_top_m);
    put_weights(writer, json);
    json_integer(json_break(json, 4), "triangles", writer->triangles);
    json_integer(json_break(json, 4), "bytes", writer->bytes);
    json_end(json_break(json, 2));
    check(list_status(entry));
    report(writer, scene->window_m);
    glb_free(&writer->glb);
    underground_close(writer->underground);
    scene_things_free(&writer->things);
    pool_free(&ground->pool);
}
