#include "export/gltf/scene_things.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "grid/extent.h"

/* How much darker a thing may be, in sRGB, and how much of that may turn it yellow or blue. */
#define TINT_DARKER 0.2F
#define TINT_HUE 0.14F

static bool is_over(const Frame *tile, const double window_m[4], double turn_m) {
    const Extent own = extent_of_frame(tile);
    return own.west + turn_m <= window_m[0] + window_m[2] && own.east + turn_m >= window_m[0] &&
           own.south <= window_m[1] + window_m[3] && own.north >= window_m[1];
}

/* With `quotas`, it keeps so many of each kind, evenly through the `found` of an earlier count.
 * Without, it counts, and keeps all until they are too many. */
static void keep_tile(const List *items, const double window_m[4], double turn_m,
                      const KindTally *quotas, SceneThings *things) {
    for (int64_t i = 0; i < items->count; i++) {
        Instance item = ((const Instance *)items->items)[i];
        item.east_m += turn_m;
        if (item.east_m < window_m[0] || item.east_m >= window_m[0] + window_m[2] ||
            item.north_m < window_m[1] || item.north_m >= window_m[1] + window_m[3])
            continue;
        KindTally *tally = &things->tallies[item.kind];
        things->found++;
        tally->found++;
        if (quotas ? tally->kept * quotas[item.kind].found < tally->found * quotas[item.kind].kept
                   : things->found <= SCENE_MOST_THINGS) {
            LIST_PUSH(&things->instances.items, Instance, item);
            tally->kept++;
        }
    }
}

static Status read_tiles(Mosaic *mosaic, const double window_m[4], const KindTally *quotas,
                         SceneThings *things) {
    const Frame *world = mosaic_frame(mosaic);
    const int most_turns = frame_wraps(world);
    Instances read = {0};
    Status status = OK;
    for (int64_t tile = 0; tile < mosaic_tile_count(mosaic) && !status.failed; tile++)
        for (int turns = -most_turns; turns <= most_turns && !status.failed; turns++) {
            const Frame frame = mosaic_tile_frame(mosaic, tile);
            const double turn_m = turns * frame_world_width_m(world);
            if (!mosaic_tile_path(mosaic, tile) || !is_over(&frame, window_m, turn_m))
                continue;
            read.items.count = 0;
            status = instances_read_beside(mosaic_tile_path(mosaic, tile), &read);
            keep_tile(&read.items, window_m, turn_m, quotas, things);
        }
    list_free(&read.items);
    things->instances.kinds = read.kinds;
    TRY(status);
    return list_status(&things->instances.items);
}

/* The kinds' numbers, the rarest first. */
static void rank_kinds(const SceneThings *things, int order[INSTANCES_MAX_KINDS]) {
    for (int kind = 0; kind < things->instances.kinds.count; kind++) {
        int at = kind;
        for (; at && things->tallies[order[at - 1]].found > things->tallies[kind].found; at--)
            order[at] = order[at - 1];
        order[at] = kind;
    }
}

static int64_t merged_triangles(const SceneThings *things, ShapeGrade grade) {
    int64_t triangles = 0;
    for (int kind = 0; kind < things->instances.kinds.count; kind++) {
        Shape shape = shape_make((const InstanceKind *)things->instances.kinds.items + kind, grade);
        if (things->tallies[kind].is_merged)
            triangles += things->tallies[kind].kept *
                         (shape.body.indices.count + shape.trunk.indices.count) / 3;
        shape_free(&shape);
    }
    return triangles;
}

/* Kinds that are rare enough to have nodes stay whole, and the others lose equal shares. */
static Status thin(Mosaic *mosaic, const double window_m[4], int64_t nodes, SceneThings *things) {
    KindTally quotas[INSTANCES_MAX_KINDS];
    memcpy(quotas, things->tallies, sizeof quotas);
    for (int kind = 0; kind < INSTANCES_MAX_KINDS; kind++) {
        KindTally *quota = &quotas[kind];
        quota->kept = quota->is_merged
                          ? quota->found * (SCENE_MOST_THINGS - nodes) / (things->found - nodes)
                          : quota->found;
        things->tallies[kind].found = things->tallies[kind].kept = 0;
    }
    things->found = 0;
    instances_free(&things->instances);
    return read_tiles(mosaic, window_m, quotas, things);
}

static int64_t group_of(Posts posts, const Instance *item) {
    const Vec2 spot = scene_spot(posts, item->east_m, item->north_m);
    const int64_t row = clamp_i64((int64_t)spot.y, 0, posts.height - 2) / RTIN_PIECE;
    const int64_t column = clamp_i64((int64_t)spot.x, 0, posts.width - 2) / RTIN_PIECE;
    return (item->kind * ceil_div(posts.height - 1, RTIN_PIECE) + row) *
               ceil_div(posts.width - 1, RTIN_PIECE) +
           column;
}

/* A counting sort, which keeps the order within each group. */
static Status group(Posts posts, SceneThings *things) {
    const int64_t count = things->instances.items.count;
    const int64_t groups = things->instances.kinds.count * ceil_div(posts.width - 1, RTIN_PIECE) *
                           ceil_div(posts.height - 1, RTIN_PIECE);
    int64_t *starts = things->starts = POOL_ARRAY(&things->pool, int64_t, groups + 2);
    Instance *items = things->instances.items.items;
    Instance *unsorted = POOL_ARRAY(&things->pool, Instance, count + 1);
    TRY(pool_status(&things->pool));
    for (int64_t i = 0; i < count; i++) {
        unsorted[i] = items[i];
        starts[group_of(posts, &items[i]) + 2]++;
    }
    for (int64_t i = 2; i < groups + 2; i++)
        starts[i] += starts[i - 1];
    for (int64_t i = 0; i < count; i++)
        items[starts[group_of(posts, &unsorted[i]) + 1]++] = unsorted[i];
    pool_drop(&things->pool, unsorted);
    return OK;
}

Status scene_things_read(Mosaic *mosaic, const double window_m[4], Posts posts,
                         SceneThings *things) {
    TRY(read_tiles(mosaic, window_m, NULL, things));
    int order[INSTANCES_MAX_KINDS] = {0};
    rank_kinds(things, order);
    int64_t nodes = 0;
    for (int i = 0; i < things->instances.kinds.count; i++) {
        KindTally *tally = &things->tallies[order[i]];
        tally->is_merged = nodes + tally->found > SCENE_MOST_NODES;
        nodes += tally->is_merged ? 0 : tally->found;
    }
    if (things->found > SCENE_MOST_THINGS)
        TRY(thin(mosaic, window_m, nodes, things));
    while (things->grade < SHAPES_CRUDE &&
           merged_triangles(things, things->grade) > SCENE_THING_TRIANGLES)
        things->grade++;
    return group(posts, things);
}

void scene_things_free(SceneThings *things) {
    instances_free(&things->instances);
    pool_free(&things->pool);
}

Status scene_things_seat(Mosaic *mosaic, const SceneGround *scene, SceneThings *things,
                         double *moved_m) {
    *moved_m = 0;
    for (int64_t i = 0; i < things->instances.items.count; i++) {
        Instance *item = (Instance *)things->instances.items.items + i;
        const Vec2 spot = scene_spot(scene->posts, item->east_m, item->north_m);
        float ground_m;
        TRY(mosaic_values(mosaic, "height", posts_at(item->east_m, item->north_m), &ground_m));
        const float move_m = rtin_height(&scene->ground, spot.x, spot.y) - ground_m;
        if (!isnan(move_m)) {
            item->height_m += move_m;
            *moved_m = fmax(*moved_m, fabsf(move_m));
        }
    }
    return OK;
}

typedef struct {
    float foot[3], sine, cosine, scale, tint[3];
} Pose;

/* Clockwise from above. */
static void turn(const Pose *pose, float vector[3]) {
    const float x = vector[0], z = vector[2];
    vector[0] = x * pose->cosine - z * pose->sine;
    vector[2] = x * pose->sine + z * pose->cosine;
}

static void add_posed(const Mesh *part, const Pose *pose, Mesh *mesh) {
    const uint32_t first = (uint32_t)mesh->vertices.count;
    for (int64_t i = 0; i < part->vertices.count; i++) {
        MeshVertex vertex = ((const MeshVertex *)part->vertices.items)[i];
        turn(pose, vertex.position);
        turn(pose, vertex.normal);
        for (int k = 0; k < 3; k++) {
            vertex.position[k] = pose->foot[k] + pose->scale * vertex.position[k];
            vertex.rgb[k] = (uint8_t)(pose->tint[k] * (float)vertex.rgb[k]);
        }
        mesh_vertex(mesh, vertex);
    }
    for (int64_t i = 0; i < part->indices.count; i++)
        LIST_PUSH(&mesh->indices, uint32_t, first + ((const uint32_t *)part->indices.items)[i]);
}

void scene_thing_add(const Instance *item, const Shape *shape, const double origin_m[3],
                     Shape *merged) {
    const uint32_t hash = hash_at(float_bits(item->yaw_deg), (int32_t)float_bits(item->scale),
                                  (int32_t)float_bits((float)item->north_m));
    const float light = 1 - TINT_DARKER * hash_unit(hash);
    const float hue = TINT_HUE * hash_unit(hash_mix(hash));
    const Pose pose = {
        {(float)(item->east_m - origin_m[0]), (float)(item->height_m - origin_m[1]),
         (float)(-item->north_m - origin_m[2])},
        (float)sin_deg(item->yaw_deg),
        (float)cos_deg(item->yaw_deg),
        item->scale,
        {light * (1 - hue), light * (1 - TINT_HUE / 3), light * (1 - TINT_HUE + hue / 2)}};
    add_posed(&shape->body, &pose, &merged->body);
    add_posed(&shape->trunk, &pose, &merged->trunk);
}
