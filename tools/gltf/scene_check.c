/* Decodes the scene's file, and holds it to its manifest, to itself and to the source. */
#include "gltf/gltf.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "cli/json.h"
#include "export/gltf/scene_things.h"
#include "formats/gltf/glb_read.h"

/* As manifests.jq gives them. */
typedef struct {
    double window_m[4], origin_m[3], spacing_m, shift_m, error_m, moved_m, rims[2];
} Stated;

typedef struct {
    GlbSpan positions, indices;
} Located;

typedef struct {
    Stated stated;
    Posts posts;
    Mosaic *source; /* or NULL */
    GlbParts parts;
    const char *found; /* what jq found in the file */
} Reader;

typedef struct {
    int64_t x, y;
    float height;
} Corner;

/* The lines that have a tag, as an array of `count` numbers each. */
static List table_of(const char *lines, const char *tag, int count) {
    List table = {0};
    for (char *rest = tool_format("%s", json_lines(lines, tag)); *rest; table.count++) {
        char *words = next_field(&rest, '\n');
        list_reserve(&table, 1, (size_t)count * sizeof(double));
        check(list_status(&table));
        need_reals(&words, count, (double *)table.items + table.count * count, SCENE_FILE);
    }
    return table;
}

#define TABLE_OF(lines, tag, type) table_of(lines, tag, (int)(sizeof(type) / sizeof(double)))

static uint32_t hash_of(Corner corner) {
    return hash_at(float_bits(corner.height), (int32_t)corner.x, (int32_t)corner.y);
}

static int64_t area_of(Corner a, Corner b, Corner c) {
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

/* `wanted` has the source's heights on the posts of `box`. */
static Status compare_triangle(const Reader *reader, const Corner at[3], Posts box,
                               const float *wanted) {
    const int64_t left = box.column - reader->posts.column, top = box.row - reader->posts.row;
    const int64_t west = min_i64(min_i64(at[0].x, at[1].x), at[2].x);
    const int64_t east = max_i64(max_i64(at[0].x, at[1].x), at[2].x);
    const int64_t south = max_i64(max_i64(at[0].y, at[1].y), at[2].y);
    const double area = (double)area_of(at[0], at[1], at[2]);
    for (int64_t y = min_i64(min_i64(at[0].y, at[1].y), at[2].y); y <= south; y++)
        for (int64_t x = west; x <= east; x++) {
            const Corner post = {x, y, wanted[(y - top) * box.width + x - left]};
            const int64_t a = area_of(at[1], at[2], post), b = area_of(at[2], at[0], post),
                          c = area_of(at[0], at[1], post);
            if ((a | b | c) < 0)
                continue;
            const double height_m =
                ((double)a * at[0].height + (double)b * at[1].height + (double)c * at[2].height) /
                area;
            if (!(fabs(height_m - post.height) <=
                  reader->stated.error_m + 1e-6 * fabs(height_m) + 1e-4))
                return FAIL("at east %g, north %g it is at %.7g m, and the source at %.7g m",
                            box.east_m + (double)(reader->posts.column + x) * box.step_m,
                            box.north_m - (double)(reader->posts.row + y) * box.step_m, height_m,
                            post.height);
        }
    return OK;
}

/* Gives each vertex's post, and the box round them. */
static Status find_corners(const Reader *reader, const float *positions, int64_t count,
                           Corner *corners, Posts *box) {
    const Posts posts = reader->posts;
    int64_t west = INT64_MAX, north = INT64_MAX, east = 0, south = 0;
    for (int64_t i = 0; i < count; i++) {
        const float *at = positions + 3 * i;
        const double *origin_m = reader->stated.origin_m;
        const Vec2 spot = scene_spot(posts, origin_m[0] + at[0], -(origin_m[2] + at[2]));
        const double column = floor(spot.x + 0.5), row = floor(spot.y + 0.5);
        if (!(column >= 0 && column < (double)posts.width && row >= 0 &&
              row < (double)posts.height) ||
            fabs(spot.x - column) + fabs(spot.y - row) > 0.002 || !isfinite(at[1]))
            return FAIL("a vertex is off the lattice");
        corners[i] = (Corner){(int64_t)column, (int64_t)row, at[1]};
        west = min_i64(west, corners[i].x);
        east = max_i64(east, corners[i].x);
        north = min_i64(north, corners[i].y);
        south = max_i64(south, corners[i].y);
    }
    *box = (Posts){posts.east_m,      posts.north_m,   posts.step_m,     posts.column + west,
                   posts.row + north, east - west + 1, south - north + 1};
    return OK;
}

/* Round a vertex that triangles enclose, each neighbour ends one triangle's edge and starts
 * another's. So a post's `balance` of their hashes is 0 unless the surface is open there. */
static Status check_piece(const Reader *reader, Located mesh, bool is_ground, Pool *pool,
                          uint32_t *balance) {
    float *positions;
    uint32_t *indices;
    TRY(glb_read_positions(&reader->parts, mesh.positions, pool, &positions));
    const int64_t count = (int64_t)mesh.positions.count;
    TRY(glb_read_indices(&reader->parts, mesh.indices, count, pool, &indices));
    Corner *corners = POOL_ARRAY(pool, Corner, count);
    TRY(pool_status(pool));
    Posts box;
    TRY(find_corners(reader, positions, count, corners, &box));
    float *wanted =
        reader->source && is_ground ? POOL_ARRAY(pool, float, box.width *box.height) : NULL;
    TRY(pool_status(pool));
    if (wanted)
        TRY(mosaic_values(reader->source, "height", box, wanted));
    for (int64_t i = 0; i < (int64_t)mesh.indices.count; i += 3) {
        const Corner at[] = {corners[indices[i]], corners[indices[i + 1]], corners[indices[i + 2]]};
        if (area_of(at[0], at[1], at[2]) <= 0)
            return FAIL("a triangle does not face up");
        for (int k = 0; k < 3; k++) {
            const uint32_t change = hash_of(at[(k + 1) % 3]) - hash_of(at[(k + 2) % 3]);
#pragma omp atomic
            balance[at[k].y * reader->posts.width + at[k].x] += change;
        }
        if (wanted)
            TRY(compare_triangle(reader, at, box, wanted));
    }
    return OK;
}

static void check_surface(const Reader *reader, const char *name, bool is_ground) {
    List meshes = TABLE_OF(reader->found, name, Located);
    const int64_t posts = reader->posts.width * reader->posts.height;
    Pool pool = {0};
    uint32_t *balance = POOL_ARRAY(&pool, uint32_t, posts);
    check(pool_status(&pool));
    PARALLEL_JOBS(posts)
    for (int64_t i = 0; i < meshes.count; i++) {
        Pool own = {0};
        const Status status =
            check_piece(reader, ((const Located *)meshes.items)[i], is_ground, &own, balance);
        if (status.failed)
            scene_fault(SCENE_FILE ": the %s: %s", name, status.cause);
        pool_free(&own);
    }
    int64_t open = 0;
    for (int64_t i = 0; i < posts; i++)
        open += balance[i] != 0;
    if ((double)open != reader->stated.rims[!is_ground])
        scene_fault(SCENE_FILE
                    ": the %s has a crack or lacks a piece: it is open at %lld vertices, "
                    "and its rim has %.0f",
                    name, (long long)open, reader->stated.rims[!is_ground]);
    pool_free(&pool);
    list_free(&meshes);
}

typedef struct {
    double at[3];
} Place;

/* The feet of a kind that has a node for each, or else the tops of those that are merged. */
static List find_places(const Reader *reader, int64_t kind, int64_t vertices) {
    List places = TABLE_OF(reader->found, tool_format("node%lld", (long long)kind), Place);
    List meshes = TABLE_OF(reader->found, tool_format("merged%lld", (long long)kind), Located);
    for (int64_t i = 0; i < meshes.count; i++) {
        const GlbSpan span = ((const Located *)meshes.items)[i].positions;
        Pool pool = {0};
        float *at;
        const Status status = glb_read_positions(&reader->parts, span, &pool, &at);
        if (status.failed)
            scene_fault(SCENE_FILE ": %s", status.cause);
        for (int64_t top = vertices - 1; !status.failed && top < (int64_t)span.count;
             top += vertices)
            LIST_PUSH(&places, Place, (Place){{at[3 * top], at[3 * top + 1], at[3 * top + 2]}});
        pool_free(&pool);
    }
    list_free(&meshes);
    check(list_status(&places));
    return places;
}

static bool is_in_place(const Reader *reader, Place place, const Instance *item, double up_m) {
    const double *origin_m = reader->stated.origin_m, *at = place.at;
    const double slack_m = 0.002 + 1e-6 * (fabs(at[0]) + fabs(at[1]) + fabs(at[2]));
    return fabs(origin_m[0] + at[0] - item->east_m) <= slack_m &&
           fabs(origin_m[2] + at[2] + item->north_m) <= slack_m &&
           fabs(at[1] - item->height_m - item->scale * up_m) <= slack_m + reader->stated.moved_m;
}

static void check_things(const Reader *reader, const char *manifest) {
    typedef struct {
        double count, vertices;
    } Listed;
    List listed = TABLE_OF(manifest, "kind", Listed);
    SceneThings *things = tool_array(1, sizeof *things);
    /* Ground that came down a pipe had nothing beside it, whatever lies beside the source now. */
    if (reader->source && listed.count)
        check(scene_things_read(reader->source, reader->stated.window_m, reader->posts, things));
    const Instance *items = things->instances.items.items;
    const InstanceKind *kinds = things->instances.kinds.items;
    int64_t done = 0, astray = 0;
    for (int64_t k = 0; k < listed.count; k++) {
        const Listed kind = ((const Listed *)listed.items)[k];
        List places = find_places(reader, k, (int64_t)clamp_d(kind.vertices, 1, INT32_MAX));
        if ((double)places.count != kind.count)
            scene_fault(SCENE_FILE ": it has %lld things of a kind, and the manifest says %.0f",
                        (long long)places.count, kind.count);
        for (int64_t i = 0; i < places.count; i++, done++) {
            if (done >= things->instances.items.count)
                continue;
            const Instance *item = &items[done];
            const double up_m =
                things->tallies[item->kind].is_merged ? kinds[item->kind].height_m : 0;
            if (!is_in_place(reader, ((const Place *)places.items)[i], item, up_m) && !astray++)
                scene_fault(SCENE_FILE ": the %s at east %.10g, north %.10g is not in its place",
                            kinds[item->kind].name, item->east_m, item->north_m);
        }
        list_free(&places);
    }
    if (reader->source && done != things->instances.items.count)
        scene_fault(SCENE_FILE ": it has %lld scattered things, and the source %lld",
                    (long long)done, (long long)things->instances.items.count);
    scene_things_free(things);
    list_free(&listed);
}

static void check_document(const Reader *reader) {
    typedef struct {
        double extensions, origin_m[3], picture_offset, picture_bytes;
    } Document;
    List table = TABLE_OF(reader->found, "document", Document);
    const Document found = table.count == 1 ? *(const Document *)table.items : (Document){0};
    list_free(&table);
    if (found.extensions != 0)
        scene_fault(SCENE_FILE ": it uses an extension");
    for (int axis = 0; axis < 3; axis++)
        if (found.origin_m[axis] != reader->stated.origin_m[axis]) {
            scene_fault(SCENE_FILE ": it does not lie where the manifest says");
            break;
        }
    PictureHead head = {0};
    if (found.picture_offset >= 0 && found.picture_bytes > 0 &&
        found.picture_offset + found.picture_bytes <= (double)reader->parts.binary_bytes) {
        const Text png = {.items = (uint8_t *)reader->parts.binary + (int64_t)found.picture_offset,
                          .count = (int64_t)found.picture_bytes};
        head = picture_read_head(&png, &head).failed ? (PictureHead){0} : head;
    }
    if (head.width != reader->posts.width || head.height != reader->posts.height)
        scene_fault(SCENE_FILE ": it has no texture with a pixel for each post");
}

bool gltf_check_scene(const char *folder, const char *manifest, Mosaic *source) {
    List table = TABLE_OF(manifest, "scene", Stated);
    if (!table.count)
        return false;
    Reader reader = {*(const Stated *)table.items, .source = source};
    list_free(&table);
    if (!scene_posts(reader.stated.window_m, reader.stated.spacing_m, reader.stated.shift_m,
                     &reader.posts))
        die("%s/" SCENE_MANIFEST ": no scene has that window and spacing; export it again", folder);
    Text file = {0};
    Status status = file_read(tool_format("%s/" SCENE_FILE, folder), INT32_MAX, &file);
    status = status.failed ? status : glb_split(&file, &reader.parts);
    if (status.failed)
        scene_fault(SCENE_FILE ": %s", status.cause);
    else {
        Text json = {0};
        text_add_json(&json, tool_format("%.*s", (int)reader.parts.json_bytes, reader.parts.json));
        check(list_status(&json));
        reader.found = scene_ask("scene", text_string(&json), folder);
        list_free(&json);
        check_document(&reader);
        check_surface(&reader, "ground", true);
        check_surface(&reader, "water", false);
        check_things(&reader, manifest);
    }
    list_free(&file);
    return true;
}
