#include "gltf/gltf.h"

#include <string.h>

#include "base/parallel.h"
#include "cli/export/bundle.h"
#include "export/gltf/chunk_file.h"
#include "tile/volume/hull.h"

/* One row of chunks is made at a time, with the instances of only the tiles under it. */
typedef struct {
    const Scene *scene;
    const ChunkPlan *plan;
    bool packed;
    Underground *underground; /* or NULL */
    int64_t first_x, count, y;
    bool *is_wanted;
    List *standing; /* for each chunk, of Instance */
    GltfTally *tallies;
    Instances instances;
    bool *is_loaded; /* for each tile */
} Row;

static double turn_m(const Row *row) {
    const Frame *frame = mosaic_frame(row->scene->ground);
    return frame_wraps(frame) ? frame_world_width_m(frame) : 0;
}

/* Marks the chunks that overlap a tile, and says whether there are any. */
static bool want_tile(Row *row, int64_t tile) {
    const Frame frame = mosaic_tile_frame(row->scene->ground, tile);
    const double chunk_m = row->plan->chunk_m;
    double tile_m[4];
    layout_window_of(&frame, tile_m);
    if (tile_m[1] >= (double)(row->y + 1) * chunk_m ||
        tile_m[1] + tile_m[3] <= (double)row->y * chunk_m)
        return false;
    bool any = false;
    for (int64_t i = 0; i < row->count; i++)
        for (int turns = -1; turns <= 1; turns++) {
            const double west_m = (double)(row->first_x + i) * chunk_m + turns * turn_m(row);
            if (west_m < tile_m[0] + tile_m[2] && west_m + chunk_m > tile_m[0])
                any = row->is_wanted[i] = true;
        }
    return any;
}

static void find_tiles(Row *row) {
    Mosaic *ground = row->scene->ground;
    bool changed = false;
    for (int64_t i = 0; i < row->count; i++)
        row->is_wanted[i] = row->scene->is_given;
    for (int64_t tile = 0; tile < mosaic_tile_count(ground); tile++) {
        const bool is_under = want_tile(row, tile);
        changed |= is_under != row->is_loaded[tile];
        row->is_loaded[tile] = is_under;
    }
    if (changed)
        row->instances.items.count = 0;
    for (int64_t tile = 0; tile < mosaic_tile_count(ground) && changed; tile++)
        if (row->is_loaded[tile] && mosaic_tile_path(ground, tile))
            check(instances_read_beside(mosaic_tile_path(ground, tile), &row->instances));
}

static void share_instances(Row *row) {
    const double *window_m = row->plan->window_m, chunk_m = row->plan->chunk_m;
    for (int64_t i = 0; i < row->instances.items.count; i++) {
        const Instance *item = (const Instance *)row->instances.items.items + i;
        if (floor(item->north_m / chunk_m) != (double)row->y || item->north_m < window_m[1] ||
            item->north_m >= window_m[1] + window_m[3])
            continue;
        const int most_turns = turn_m(row) > 0;
        for (int turns = -most_turns; turns <= most_turns; turns++) {
            Instance moved = *item;
            moved.east_m += turns * turn_m(row);
            if (moved.east_m >= window_m[0] && moved.east_m < window_m[0] + window_m[2])
                LIST_PUSH(&row->standing[(int64_t)floor(moved.east_m / chunk_m) - row->first_x],
                          Instance, moved);
        }
    }
}

static void add_entry(const Chunk *chunk, const double bounds_m[6], const Text *levels,
                      GltfTally *tally) {
    double outer_m[6];
    for (int i = 0; i < 6; i++) /* outward to a 64th of a metre, which prints briefly */
        outer_m[i] = (i < 3 ? floor(64 * bounds_m[i]) : ceil(64 * bounds_m[i])) / 64;
    Json *json = &(Json){.text = &tally->entries};
    json_object(json_break(json, 4), NULL);
    json_integer(json, "x", chunk->x);
    json_integer(json, "y", chunk->y);
    json_object(json, "bounds");
    json_reals(json, "min", NULL, outer_m, 3);
    json_reals(json, "max", NULL, outer_m + 3, 3);
    json_end(json);
    json_real(json, "skirt_m", NULL, chunk->skirt_m);
    json_integer(json, "instances", tally->instances);
    json_raw(json, "levels", "[%s]", text_string(levels));
    json_end(json);
    tally->chunks = 1;
    tally->low_m = chunk->low_m;
    tally->high_m = chunk->high_m;
}

static void put_chunk(const Row *row, int64_t index, Chunk *chunk) {
    const List *standing = &row->standing[index];
    Mesh cavities = {0};
    Pool pool = {0};
    Mix *mixes = !row->packed && mosaic_layer(row->scene->ground, MIX_LAYERS[0])
                     ? POOL_ARRAY(&pool, Mix, CHUNK_POSTS)
                     : NULL;
    check(pool_status(&pool));
    const ChunkContents contents = {
        row->packed, &row->instances.kinds, standing->items, standing->count, &cavities, mixes};
    GltfTally *tally = &row->tallies[index];
    check(list_status(standing));
    chunk->plan = *row->plan;
    chunk->x = row->first_x + index;
    chunk->y = row->y;
    check(chunk_read(row->scene->ground, chunk));
    const Posts posts = chunk_posts(row->plan->chunk_m, chunk->x, chunk->y, 0);
    if (mixes)
        check(mosaic_materials(row->scene->ground, posts, mixes));
    if (row->underground)
        check(hull_mesh(row->underground, posts, chunk_step_m(row->plan), &cavities));
    double bounds_m[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    Text levels = {0};
    Json *json = &(Json){.text = &levels};
    for (int level = 0; level < CHUNK_LEVELS && !isinf(chunk->low_m); level++) {
        ChunkFile file;
        if (level && row->underground) /* from afar, the ground closes over a cave */
            memset(chunk->hole, 0, sizeof chunk->hole);
        check(chunk_encode(chunk, level, &contents, &file));
        if (!file.bytes.count)
            continue;
        char name[80];
        snprintf(name, sizeof name, "chunks/x%lld_y%lld_lod%d.glb", (long long)chunk->x,
                 (long long)chunk->y, level);
        bundle_put(name, file.bytes.items, file.bytes.count);
        json_object(json_break(json, 6), NULL);
        json_integer(json, "level", level);
        json_string(json, "file", name);
        json_integer(json, "bytes", file.bytes.count);
        json_integer(json, "triangles", file.triangles);
        json_real(json, "geometric_error_m", NULL, ceil(1000.0 * file.error_m) / 1000);
        json_end(json);
        for (int i = 0; i < 6; i++)
            bounds_m[i] = (i < 3 ? fmin : fmax)(bounds_m[i], file.bounds_m[i]);
        tally->bytes += file.bytes.count;
        tally->instances = standing->count;
        list_free(&file.bytes);
    }
    check(list_status(&levels));
    if (levels.count)
        add_entry(chunk, bounds_m, &levels, tally);
    list_free(&levels);
    mesh_free(&cavities);
    pool_free(&pool);
}

static void gather(Row *row, GltfTally *all) {
    for (int64_t i = 0; i < row->count; i++) {
        GltfTally *one = &row->tallies[i];
        check(list_status(&one->entries));
        if (one->chunks) {
            text_add(&all->entries, "%s%s", all->chunks++ ? "," : "", text_string(&one->entries));
            all->bytes += one->bytes;
            all->instances += one->instances;
            all->low_m = fmin(all->low_m, one->low_m);
            all->high_m = fmax(all->high_m, one->high_m);
        }
        list_free(&one->entries);
        list_free(&row->standing[i]);
        *one = (GltfTally){0};
        row->standing[i] = (List){0};
    }
}

GltfTally gltf_put_chunks(const Scene *scene, const ChunkPlan *plan, bool packed) {
    double first[2], count[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = floor(plan->window_m[axis] / plan->chunk_m);
        count[axis] =
            ceil((plan->window_m[axis] + plan->window_m[axis + 2]) / plan->chunk_m) - first[axis];
    }
    if (count[0] * count[1] > GLTF_MAX_CHUNKS)
        die("that is %.0f by %.0f chunks, and at most %d are written; give a larger --chunk-m or a "
            "smaller --window-m",
            count[0], count[1], GLTF_MAX_CHUNKS);
    Row row = {.scene = scene,
               .plan = plan,
               .packed = packed,
               .first_x = (int64_t)first[0],
               .count = (int64_t)count[0]};
    check(underground_open(scene->ground, &row.underground));
    row.is_wanted = tool_array(row.count, sizeof *row.is_wanted);
    row.standing = tool_array(row.count + 1, sizeof *row.standing);
    row.tallies = tool_array(row.count, sizeof *row.tallies);
    row.is_loaded = tool_array(mosaic_tile_count(scene->ground) + 1, sizeof *row.is_loaded);
    Chunk *chunks = tool_array(omp_get_max_threads(), sizeof *chunks);
    GltfTally all = {.low_m = INFINITY, .high_m = -INFINITY};
    for (int64_t done = 0; done < (int64_t)count[1]; done++) {
        row.y = (int64_t)first[1] + done;
        find_tiles(&row);
        share_instances(&row);
        PARALLEL_JOBS((row.count - 1) * CHUNK_POSTS)
        for (int64_t i = 0; i < row.count; i++)
            if (row.is_wanted[i])
                put_chunk(&row, i, &chunks[omp_get_thread_num()]);
        gather(&row, &all);
        show_progress((double)(done + 1) / count[1]);
    }
    instances_free(&row.instances);
    underground_close(row.underground);
    check(list_status(&all.entries));
    return all;
}
