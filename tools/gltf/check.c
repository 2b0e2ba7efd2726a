/* Decodes every chunk, and holds it to its manifest, its other levels, its neighbours and the
 * source. */
#include "gltf/gltf.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "cli/json.h"
#include "formats/gltf/glb_read.h"

/* Starting jq costs as much as decoding many files, so it is given this many at once. */
enum { BATCH_FILES = 768, GROUND = 0, SKIRT = 1 };

/* As manifests.jq gives them. */
typedef struct {
    double translation[3], scale[3];
    GlbSpan positions, indices;
} Located;

typedef struct {
    double x, y, level, error_m, low_m[3], high_m[3];
} Stated;

typedef struct {
    Stated stated;
    const char *name;
    Text bytes;
    GlbParts parts;
    Located meshes[2];
} File;

/* The files of one chunk, and the heights round its finest level. */
typedef struct {
    double x, y;
    File *files;
    int64_t count;
    float edges[4][CHUNK_SIDE];
} Square;

static double chunk_m;
static Mosaic *source;

static double east_of(const File *file, int64_t post) {
    return (file->stated.x + (double)(post % CHUNK_SIDE) / CHUNK_QUADS) * chunk_m;
}

static double north_of(const File *file, int64_t post) {
    const int64_t row = post / CHUNK_SIDE;
    return (file->stated.y + 1 - (double)row / CHUNK_QUADS) * chunk_m;
}

/* Gives the lowest vertex at each post, or NaN where there is none. */
static Status read_mesh(const File *file, int part, Pool *pool, float *height) {
    const Located *mesh = &file->meshes[part];
    const Stated *stated = &file->stated;
    for (int64_t i = 0; i < CHUNK_POSTS; i++)
        height[i] = NAN;
    if (mesh->positions.count == 0)
        return OK;
    float *positions;
    uint32_t *indices;
    TRY(glb_read_positions(&file->parts, mesh->positions, pool, &positions));
    TRY(glb_read_indices(&file->parts, mesh->indices, (int64_t)mesh->positions.count, pool,
                         &indices));
    const int64_t stride = (int64_t)1 << (int)stated->level;
    for (int64_t i = 0; i < (int64_t)mesh->positions.count; i++) {
        double at[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = mesh->translation[axis] + mesh->scale[axis] * positions[3 * i + axis];
            if (!(at[axis] >= stated->low_m[axis] && at[axis] <= stated->high_m[axis]))
                return FAIL("a vertex lies outside the bounds in the manifest");
        }
        const double column = (at[0] / chunk_m - stated->x) * CHUNK_QUADS;
        const double row = (at[2] / chunk_m + stated->y + 1) * CHUNK_QUADS;
        if (!(column >= 0 && column <= CHUNK_QUADS && row >= 0 && row <= CHUNK_QUADS) ||
            (double)((int64_t)column & -stride) != column ||
            (double)((int64_t)row & -stride) != row)
            return FAIL("the vertex at east %g, north %g is off its level's lattice", at[0],
                        -at[2]);
        float *lowest = &height[(int64_t)row * CHUNK_SIDE + (int64_t)column];
        *lowest = min_f(*lowest, (float)at[1]);
    }
    return OK;
}

static Status compare_source(const File *file, const float *height, float *wanted) {
    const Stated *stated = &file->stated;
    TRY(mosaic_values(source, "height",
                      chunk_posts(chunk_m, (int64_t)stated->x, (int64_t)stated->y, 0), wanted));
    for (int64_t i = 0; i < CHUNK_POSTS; i++)
        if (!isnan(height[i]) &&
            !(fabs((double)height[i] - wanted[i]) <= chunk_m / CHUNK_STEPS / 2))
            return FAIL("the vertex at east %g, north %g is at %.7g m, and the source at %.7g m",
                        east_of(file, i), north_of(file, i), height[i], wanted[i]);
    return OK;
}

/* `finest` is filled from the chunk's first file, and the others are held to it. */
static Status check_level(const File *file, bool is_first, Pool *pool, float *finest) {
    float *height = POOL_ARRAY(pool, float, 2 * CHUNK_POSTS), *other = height + CHUNK_POSTS;
    TRY(pool_status(pool));
    TRY(read_mesh(file, GROUND, pool, height));
    TRY(read_mesh(file, SKIRT, pool, other));
    if (is_first)
        memcpy(finest, height, CHUNK_POSTS * sizeof *finest);
    if (is_first && file->meshes[GROUND].positions.count == 0)
        return FAIL("it has no ground");
    for (int64_t i = 0; i < CHUNK_POSTS; i++)
        if (fabsf(height[i] - finest[i]) > 0)
            return FAIL(
                "the vertex at east %g, north %g is at %.7g m, and at %.7g m in the finest level",
                east_of(file, i), north_of(file, i), height[i], finest[i]);
    const float gap_m = chunk_gap_m(finest),
                error_m = chunk_error_m(finest, (int)file->stated.level);
    const int64_t stride = (int64_t)1 << (int)file->stated.level;
    int64_t rims = 0, hung = 0;
    for (int edge = 0; edge < 4; edge++)
        for (int64_t along = 0; along < CHUNK_QUADS; along += stride) {
            const int64_t post = chunk_edge_post(edge, along);
            rims += !isnan(height[post] + height[chunk_edge_post(edge, along + stride)]);
            hung += !isnan(other[post]);
            if (height[post] - other[post] < gap_m)
                return FAIL("its skirt does not close the %g m that can open between levels",
                            gap_m);
        }
    if (2 * hung < rims) /* a hole at the edge leaves some out */
        return FAIL("its skirt is missing");
    if (error_m > file->stated.error_m + 1e-3)
        return FAIL("its geometric error is %g m, and the manifest says %g m", error_m,
                    file->stated.error_m);
    return source && is_first ? compare_source(file, height, other) : OK;
}

static void check_square(Square *square) {
    Pool pool = {0};
    float *finest = POOL_ARRAY(&pool, float, CHUNK_POSTS);
    check(pool_status(&pool));
    bool is_sound = true;
    for (int64_t i = 0; i < square->count && is_sound; i++) {
        const File *file = &square->files[i];
        const Status status = file->parts.json ? check_level(file, i == 0, &pool, finest) : OK;
        if (status.failed)
            scene_fault("%s: %s", file->name, status.cause);
        is_sound = file->parts.json && !status.failed;
    }
    for (int edge = 0; edge < 4; edge++)
        for (int64_t along = 0; along < CHUNK_SIDE; along++)
            square->edges[edge][along] = is_sound ? finest[chunk_edge_post(edge, along)] : NAN;
    pool_free(&pool);
}

static void locate_meshes(const char *folder, File *files, int64_t count) {
    Text all = {0}, one = {0};
    for (int64_t i = 0; i < count; i++) {
        const Status status = scene_read(folder, files[i].name, &files[i].bytes)
                                  ? glb_split(&files[i].bytes, &files[i].parts)
                                  : OK;
        if (status.failed)
            scene_fault("%s: %s", files[i].name, status.cause);
        one.count = 0;
        text_add(&one, "%.*s ", (int)files[i].parts.json_bytes,
                 files[i].parts.json ? files[i].parts.json : "");
        text_add_json(&all, text_string(&one));
    }
    check(list_status(&all));
    for (char *rest =
             tool_format("%s", json_lines(scene_ask("meshes", text_string(&all), folder), "mesh"));
         *rest;) {
        char *words = next_field(&rest, '\n');
        double numbers[2 + sizeof(Located) / sizeof(double)];
        need_reals(&words, COUNT_OF(numbers), numbers, folder);
        memcpy(&files[(int64_t)numbers[0]].meshes[(int)numbers[1]], numbers + 2, sizeof(Located));
    }
    list_free(&all);
    list_free(&one);
}

static int compare_squares(const void *a, const void *b) {
    const Square *one = a, *other = b;
    return one->y != other->y ? COMPARE(one->y, other->y) : COMPARE(one->x, other->x);
}

/* Edges 0 and 1 are the west and the south. A neighbour's runs the other way. */
static void check_seams(Square *squares, int64_t count) {
    qsort(squares, (size_t)count, sizeof *squares, compare_squares);
    for (const Square *square = squares; square < squares + count; square++)
        for (int edge = 0; edge < 2; edge++) {
            const Square key = {.x = square->x - (edge == 0), .y = square->y - (edge == 1)};
            const Square *beside =
                bsearch(&key, squares, (size_t)count, sizeof key, compare_squares);
            for (int64_t along = 0; beside && along < CHUNK_SIDE; along++) {
                const float ours = square->edges[edge][along];
                const float theirs = beside->edges[edge + 2][CHUNK_QUADS - along];
                const int64_t post = chunk_edge_post(edge, along);
                if (fabsf(ours - theirs) > 0)
                    scene_fault(
                        "%s and %s differ on their seam at east %g, north %g: %.7g and %.7g m",
                        square->files->name, beside->files->name, east_of(square->files, post),
                        north_of(square->files, post), ours, theirs);
            }
        }
}

static int64_t read_manifest(char *rest, const char *path, Square **squares) {
    int64_t lines = 1, count = 0;
    for (const char *letter = rest; *letter; letter++)
        lines += *letter == '\n';
    File *file = tool_array(lines, sizeof *file);
    *squares = tool_array(lines, sizeof **squares);
    for (; *rest; file++) {
        char *words = next_field(&rest, '\n');
        double numbers[sizeof(Stated) / sizeof(double)];
        need_reals(&words, COUNT_OF(numbers), numbers, path);
        memcpy(&file->stated, numbers, sizeof numbers);
        file->name = words;
        if (file->stated.level < 0 || file->stated.level >= CHUNK_LEVELS)
            die("%s: there is no level %g; export it again", path, file->stated.level);
        if (!count || file->stated.x != file[-1].stated.x || file->stated.y != file[-1].stated.y)
            (*squares)[count++] = (Square){.x = file->stated.x, .y = file->stated.y, .files = file};
        (*squares)[count - 1].count++;
    }
    return count;
}

int gltf_check(const char *folder, const char *source_path) {
    const char *path = tool_format("%s/" SCENE_MANIFEST, folder),
               *answer = scene_ask_file("gltf", path);
    char *words = tool_format("%s %s", json_lines(answer, "chunk_m"), json_lines(answer, "ground"));
    double numbers[2];
    need_reals(&words, 2, numbers, path);
    chunk_m = numbers[0];
    source = scene_open_ground(source_path, numbers[1]);
    Square *squares;
    const int64_t count =
        read_manifest(tool_format("%s", json_lines(answer, "file")), path, &squares);
    if (!count)
        scene_fault(SCENE_MANIFEST " lists no chunk");
    for (int64_t first = 0, end = 0; first < count; first = end) {
        int64_t files = 0;
        while (end < count && files < BATCH_FILES)
            files += squares[end++].count;
        locate_meshes(folder, squares[first].files, files);
        PARALLEL_JOBS((end - first) * CHUNK_POSTS)
        for (int64_t i = first; i < end; i++)
            check_square(&squares[i]);
        for (int64_t i = 0; i < files; i++)
            list_free(&squares[first].files[i].bytes);
    }
    check_seams(squares, count);
    File world = {0};
    if (scene_read(folder, "world.glb", &world.bytes) &&
        glb_split(&world.bytes, &world.parts).failed)
        scene_fault("world.glb: it is not a whole binary glTF 2.0 file");
    list_free(&world.bytes);
    const char *scene = !gltf_check_scene(folder, answer, source) ? ""
                        : source                                  ? "; " SCENE_FILE
                                   " has no crack, and has the source's ground and things"
                                 : "; " SCENE_FILE " has no crack";
    return scene_verdict(folder,
                         tool_format("%lld chunks, with their seams, levels, skirts and bounds%s%s",
                                     (long long)count,
                                     source ? ", are within half a step of the source" : ", agree",
                                     scene),
                         source);
}
