#include "export/gltf/scene_ground.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "export/gltf/chunk.h"
#include "tile/volume/hull.h"

#define COARSEST_STEP_M (1.0 / 64)

/* The first error that is tried, in posts' spacings. Each try allows this many times more. */
#define LEAST_ERROR (1.0F / 64)
#define ERROR_GROWTH 1.5F

/* The sides end this share of the window's width under its lowest ground. */
#define BASE_SHARE 0.01

bool scene_posts(const double window_m[4], double spacing_m, double shift_m, Posts *posts) {
    const double hair = 1e-6; /* a window that ends on a post gains no quad by rounding */
    double first[2], quads[2];
    for (int axis = 0; axis < 2; axis++) {
        const double from_m = window_m[axis] - shift_m;
        first[axis] = floor(from_m / spacing_m + hair);
        quads[axis] = fmax(ceil((from_m + window_m[axis + 2]) / spacing_m - hair) - first[axis], 1);
    }
    if (!(spacing_m > 0 && fabs(first[0]) + fabs(first[1]) < 1e15) ||
        quads[0] * quads[1] > SCENE_MOST_QUADS || fmax(quads[0], quads[1]) > SCENE_MOST_SIDE)
        return false;
    *posts = (Posts){shift_m,
                     shift_m,
                     spacing_m,
                     (int64_t)first[0],
                     (int64_t) - (first[1] + quads[1]),
                     (int64_t)quads[0] + 1,
                     (int64_t)quads[1] + 1};
    return true;
}

void scene_uv_window_m(Posts posts, double window_m[4]) {
    window_m[0] = posts.east_m + ((double)posts.column - 0.5) * posts.step_m;
    window_m[1] = posts.north_m - ((double)(posts.row + posts.height) - 0.5) * posts.step_m;
    window_m[2] = (double)posts.width * posts.step_m;
    window_m[3] = (double)posts.height * posts.step_m;
}

/* A chunk's last row and column are left to its neighbours. */
static void keep_chunk(const Chunk *chunk, SceneGround *scene) {
    const Posts own = chunk_posts(chunk->plan.chunk_m, chunk->x, chunk->y, 0), all = scene->posts;
    for (int64_t row = 0; row < CHUNK_QUADS; row++)
        for (int64_t column = 0; column < CHUNK_QUADS; column++) {
            const int64_t x = own.column + column - all.column, y = own.row + row - all.row;
            if (x < 0 || y < 0 || x >= all.width || y >= all.height)
                continue;
            const int64_t from = row * CHUNK_SIDE + column, to = y * scene->ground.stride + x;
            const float *height = chunk->height + from;
            scene->ground.height[to] = *height;
            scene->water.height[to] = chunk->water[from];
            if (x + 1 == all.width || y + 1 == all.height)
                continue;
            scene->ground.has_quad[to] =
                !isnan(height[0] + height[1] + height[CHUNK_SIDE] + height[CHUNK_SIDE + 1]) &&
                (scene->is_coarsened || !chunk->hole[row * CHUNK_QUADS + column]);
            scene->water.has_quad[to] = chunk_is_wet(chunk, from);
        }
}

static int64_t chunk_of(int64_t post) {
    return (post - wrap_i64(post, CHUNK_QUADS)) / CHUNK_QUADS;
}

static Status read_chunks(Mosaic *mosaic, SceneGround *scene) {
    const Posts posts = scene->posts;
    ChunkPlan plan = {.chunk_m = CHUNK_QUADS * posts.step_m,
                      .window_m = {-1e18, -1e18, 2e18, 2e18}, /* keep_chunk cuts it */
                      .shift_m = posts.east_m};
    while (chunk_step_m(&plan) > COARSEST_STEP_M)
        plan.finer_steps++;
    scene->step_m = chunk_step_m(&plan);
    const int64_t left = chunk_of(posts.column), top = chunk_of(posts.row);
    const int64_t across = chunk_of(posts.column + posts.width - 1) - left + 1;
    const int64_t count = across * (chunk_of(posts.row + posts.height - 1) - top + 1);
    Pool pool = {0};
    Chunk *chunks = POOL_ARRAY(&pool, Chunk, parallel_threads(count * CHUNK_POSTS));
    TRY(pool_status(&pool));
    Status status = OK;
    PARALLEL_JOBS(count * CHUNK_POSTS)
    for (int64_t i = 0; i < count; i++) {
        Chunk *chunk = &chunks[omp_get_thread_num()];
        chunk->plan = plan;
        chunk->x = left + i % across;
        chunk->y = -(top + i / across) - 1;
        const Status read = chunk_read_shape(mosaic, chunk);
        if (read.failed) {
#pragma omp critical(scene_ground_failure)
            status = read;
        } else if (!isinf(chunk->low_m))
            keep_chunk(chunk, scene);
    }
    pool_free(&pool);
    return status;
}

/* Gives the least error that fits the budget; NaN if the rims of holes alone pass it. */
static float fit_surface(Rtin *surface, double spacing_m, int64_t budget) {
    float error_m = LEAST_ERROR * (float)spacing_m;
    while (!rtin_fit(surface, error_m, budget))
        if ((error_m *= ERROR_GROWTH) > spacing_m)
            return NAN;
    return error_m;
}

/* Posts lie on the cells' centres, since between them a brook's bed is lost in its banks. Holes
 * need posts on the cells' corners, so ground with holes has both, if that many fit. */
Status scene_ground_read(Mosaic *mosaic, const double window_m[4], SceneGround *scene) {
    const double cell_m = mosaic_frame(mosaic)->cell_m;
    const bool has_holes = mosaic_layer(mosaic, "hole");
    for (int64_t halves = has_holes ? 1 : 2;; halves *= 2) {
        const double shift_m = has_holes && halves <= 2 ? 0 : cell_m / 2;
        Posts posts;
        if (!scene_posts(window_m, cell_m / 2 * (double)halves, shift_m, &posts))
            continue;
        pool_free(&scene->pool);
        const int64_t x = posts.column + posts.width / 2, z = posts.row + posts.height / 2;
        *scene = (SceneGround){
            posts,
            {(double)x * posts.step_m + shift_m, 0, (double)z * posts.step_m - shift_m},
            .is_coarsened = halves > 2};
        TRY(rtin_make(posts.width - 1, posts.height - 1, &scene->pool, &scene->ground));
        TRY(rtin_make(posts.width - 1, posts.height - 1, &scene->pool, &scene->water));
        scene->ground.across = scene->water.height;
        scene->water.across = scene->ground.height;
        scene->water.is_water = true;
        TRY(read_chunks(mosaic, scene));
        scene->error_m = fit_surface(&scene->ground, posts.step_m, SCENE_GROUND_VERTICES);
        scene->water_error_m = fit_surface(&scene->water, posts.step_m, SCENE_WATER_VERTICES);
        if (!isnan(scene->error_m + scene->water_error_m))
            return OK;
    }
}

static float slope_of(const float *here, int64_t offset, bool has_behind, bool has_ahead) {
    const float behind = has_behind ? *here - here[-offset] : NAN;
    const float ahead = has_ahead ? here[offset] - *here : NAN;
    return isnan(behind)  ? (isnan(ahead) ? 0 : ahead)
           : isnan(ahead) ? behind
                          : (ahead + behind) / 2;
}

void scene_normal(const SceneGround *scene, int64_t x, int64_t y, float normal[3]) {
    const float *here = scene->ground.height + y * scene->ground.stride + x;
    normal[0] = 0 - slope_of(here, 1, x > 0, x + 1 < scene->posts.width);
    normal[1] = (float)scene->posts.step_m;
    normal[2] = 0 - slope_of(here, scene->ground.stride, y > 0, y + 1 < scene->posts.height);
    mesh_normalise(normal);
}

static void place(const SceneGround *scene, int64_t x, int64_t y, MeshVertex *vertex) {
    const int64_t east = x - scene->posts.width / 2, south = y - scene->posts.height / 2;
    vertex->position[0] = (float)((double)east * scene->posts.step_m);
    vertex->position[2] = (float)((double)south * scene->posts.step_m);
}

Status scene_surface_mesh(const SceneGround *scene, const Rtin *surface, int64_t piece,
                          Mesh *mesh) {
    TRY(rtin_mesh(surface, piece, mesh));
    for (int64_t i = 0; i < mesh->vertices.count; i++) {
        MeshVertex *vertex = (MeshVertex *)mesh->vertices.items + i;
        const int64_t x = (int64_t)vertex->position[0], y = (int64_t)vertex->position[2];
        place(scene, x, y, vertex);
        vertex->normal[1] = 1; /* the water's tucked edges must not tilt its light */
        if (surface == &scene->ground)
            scene_normal(scene, x, y, vertex->normal);
    }
    return OK;
}

Status scene_cavities_mesh(const SceneGround *scene, Underground *underground, int64_t piece,
                           Mesh *mesh) {
    const int64_t x = piece % scene->ground.columns * RTIN_PIECE;
    const int64_t y = piece / scene->ground.columns * RTIN_PIECE;
    Posts posts = scene->posts;
    posts.column += x;
    posts.row += y;
    posts.width = min_i64(posts.width - x, RTIN_PIECE + 1);
    posts.height = min_i64(posts.height - y, RTIN_PIECE + 1);
    TRY(hull_mesh(underground, posts, scene->step_m, mesh));
    for (int64_t i = 0; i < mesh->vertices.count; i++) {
        float *at = ((MeshVertex *)mesh->vertices.items)[i].position;
        at[0] = (float)(at[0] +
                        (posts.east_m + (double)posts.column * posts.step_m - scene->origin_m[0]));
        at[2] = (float)(at[2] +
                        ((double)posts.row * posts.step_m - posts.north_m - scene->origin_m[2]));
    }
    return OK;
}

/* Seen from outside, the wall runs from its first post on the left to its second on the right. */
static void add_wall(const SceneGround *scene, const int64_t posts[2], const float top_m[2],
                     const float foot_m[2], const float normal[3], Mesh *mesh) {
    uint32_t corners[4];
    for (int i = 0; i < 4; i++) {
        MeshVertex vertex = {
            {0, i < 2 ? top_m[i] : foot_m[i - 2], 0}, {normal[0], 0, normal[2]}, {0}};
        place(scene, posts[i % 2] % scene->ground.stride, posts[i % 2] / scene->ground.stride,
              &vertex);
        corners[i] = mesh_vertex(mesh, vertex);
    }
    mesh_quad(mesh, corners, false);
}

void scene_sides_mesh(const SceneGround *scene, Mesh *earth, Mesh *water) {
    const int64_t stride = scene->ground.stride;
    const int64_t quads[] = {scene->posts.height - 1, scene->posts.width - 1};
    const int64_t steps[] = {stride, 1, -stride, -1}, to_quad[] = {0, -stride, -stride - 1, -1};
    const float normals[4][3] = {{-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 0, -1}};
    const float *ground = scene->ground.height, *level = scene->water.height;
    float base_m = INFINITY;
    for (int64_t i = 0; i < stride * scene->posts.height; i++)
        base_m = min_f(ground[i], base_m);
    base_m -= (float)(BASE_SHARE * (double)min_i64(quads[0], quads[1]) * scene->posts.step_m);
    int64_t post = 0;
    for (int side = 0; side < 4; side++)
        for (int64_t i = 0; i < quads[side % 2]; i++, post += steps[side]) {
            const int64_t ends[] = {post, post + steps[side]};
            const float ground_m[] = {ground[ends[0]], ground[ends[1]]};
            const float level_m[] = {max_f(level[ends[0]], ground_m[0]),
                                     max_f(level[ends[1]], ground_m[1])};
            if (scene->ground.has_quad[post + to_quad[side]])
                add_wall(scene, ends, ground_m, (float[]){base_m, base_m}, normals[side], earth);
            if (scene->water.has_quad[post + to_quad[side]])
                add_wall(scene, ends, level_m, ground_m, normals[side], water);
        }
}
