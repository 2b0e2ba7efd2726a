#include "export/gltf/chunk.h"

#include "base/numeric.h"

/* Quads are listed in strips this wide, whose last row of vertices is still in a GPU's cache, and
 * in the index codec's, when the next row needs it. */
enum { STRIP_QUADS = 7 };

typedef struct {
    const Chunk *chunk;
    int level;
    Mesh *mesh;
    uint32_t *numbers; /* one more than each post's index in the mesh; 0 until it is used */
} Builder;

static void find_corners(int64_t post, int64_t across, int64_t down, int64_t corners[4]) {
    for (int i = 0; i < 4; i++)
        corners[i] = post + (i & 1) * across + (i >> 1) * down * CHUNK_SIDE;
}

/* A quad is cut along its more level diagonal, which follows ridges and valleys. */
static bool is_falling(const float *height, const int64_t corners[4]) {
    return fabsf(height[corners[0]] - height[corners[3]]) <=
           fabsf(height[corners[1]] - height[corners[2]]);
}

static float height_in_quad(const float *height, const int64_t corners[4], float east,
                            float south) {
    const float nw = height[corners[0]], ne = height[corners[1]], sw = height[corners[2]],
                se = height[corners[3]];
    if (is_falling(height, corners))
        return east > south ? nw + east * (ne - nw) + south * (se - ne)
                            : nw + south * (sw - nw) + east * (se - sw);
    return east + south < 1 ? nw + east * (ne - nw) + south * (sw - nw)
                            : se + (1 - east) * (sw - se) + (1 - south) * (ne - se);
}

float chunk_error_m(const float *height, int level) {
    const int64_t stride = (int64_t)1 << level;
    float worst = 0;
    for (int64_t y = 0; y < CHUNK_SIDE && level; y++)
        for (int64_t x = 0; x < CHUNK_SIDE; x++) {
            const int64_t left = min_i64(x, CHUNK_QUADS - 1) & -stride;
            const int64_t top = min_i64(y, CHUNK_QUADS - 1) & -stride;
            int64_t corners[4];
            find_corners(top * CHUNK_SIDE + left, stride, stride, corners);
            const float coarse = height_in_quad(height, corners, (float)(x - left) / (float)stride,
                                                (float)(y - top) / (float)stride);
            worst = max_f(fabsf(coarse - height[y * CHUNK_SIDE + x]), worst);
        }
    return worst;
}

int64_t chunk_edge_post(int edge, int64_t along) {
    const int64_t post = edge & 1 ? CHUNK_QUADS * CHUNK_SIDE + along : along * CHUNK_SIDE;
    return edge < 2 ? post : CHUNK_POSTS - 1 - post;
}

float chunk_gap_m(const float *height) {
    float widest = 0;
    for (int edge = 0; edge < 4; edge++)
        for (int64_t along = 0; along < CHUNK_QUADS; along++) {
            float low = INFINITY, high = -INFINITY;
            for (int64_t stride = 1; stride < 1 << CHUNK_LEVELS; stride *= 2) {
                const int64_t from = along & -stride;
                const float here = lerp_f(height[chunk_edge_post(edge, from)],
                                          height[chunk_edge_post(edge, from + stride)],
                                          (float)(along - from) / (float)stride);
                low = min_f(here, low);
                high = max_f(here, high);
            }
            widest = max_f(high - low, widest);
        }
    return widest;
}

static MeshVertex vertex_at(const Chunk *chunk, int64_t post, float height_m) {
    const int64_t row = post / CHUNK_SIDE, column = post % CHUNK_SIDE;
    const double quad_m = chunk->plan.chunk_m / CHUNK_QUADS;
    return (MeshVertex){
        {(float)((double)column * quad_m), height_m - chunk->base_m, (float)((double)row * quad_m)},
        {0, 1, 0},
        {chunk->rgb[post][0], chunk->rgb[post][1], chunk->rgb[post][2]}};
}

static MeshVertex ground_vertex(const Chunk *chunk, int level, int64_t post, float drop_m) {
    MeshVertex vertex = vertex_at(chunk, post, chunk->height[post] - drop_m);
    chunk_normal(chunk, level, post, vertex.normal);
    return vertex;
}

/* `level` is -1 for the water. Vertices are numbered as they are first used, which packs best. */
static void add_quad(const Builder *builder, const int64_t corners[4], bool falling) {
    static const int ORDER[2][4] = {{0, 2, 1, 3}, {0, 3, 1, 2}};
    const Chunk *chunk = builder->chunk;
    uint32_t numbers[4];
    for (int i = 0; i < 4; i++) {
        const int64_t post = corners[ORDER[falling][i]];
        if (!builder->numbers[post])
            builder->numbers[post] =
                1 + mesh_vertex(builder->mesh, builder->level < 0
                                                   ? vertex_at(chunk, post, chunk->water[post])
                                                   : ground_vertex(chunk, builder->level, post, 0));
        numbers[ORDER[falling][i]] = builder->numbers[post] - 1;
    }
    mesh_quad(builder->mesh, numbers, falling);
}

/* A coarse quad stays unless all of it is a hole, so that distance opens no gaps round a cave. */
static bool has_quad(const Chunk *chunk, int64_t left, int64_t top, int64_t stride) {
    const float *corner = &chunk->height[top * CHUNK_SIDE + left];
    if (isnan(corner[0] + corner[stride] + corner[stride * CHUNK_SIDE] +
              corner[stride * (CHUNK_SIDE + 1)]))
        return false;
    for (int64_t y = top; y < top + stride; y++)
        for (int64_t x = left; x < left + stride; x++)
            if (!chunk->hole[y * CHUNK_QUADS + x])
                return true;
    return false;
}

static void add_skirt(const Chunk *chunk, int level, Mesh *skirt) {
    const int64_t stride = (int64_t)1 << level;
    for (int edge = 0; edge < 4; edge++) {
        bool is_joined = false;
        uint32_t quad[4] = {0};
        for (int64_t along = 0; along < CHUNK_QUADS; along += stride) {
            const int64_t ends[] = {chunk_edge_post(edge, along),
                                    chunk_edge_post(edge, along + stride)};
            const int64_t first = min_i64(ends[0], ends[1]), last = CHUNK_QUADS - stride;
            const bool has_ground = has_quad(chunk, min_i64(first % CHUNK_SIDE, last),
                                             min_i64(first / CHUNK_SIDE, last), stride);
            for (int end = 0; end < 2 && has_ground; end++)
                for (int low = 0; low < 2; low++)
                    quad[end + 2 * low] =
                        end == 0 && is_joined
                            ? quad[1 + 2 * low]
                            : mesh_vertex(skirt, ground_vertex(chunk, level, ends[end],
                                                               low ? chunk->skirt_m : 0));
            if (has_ground)
                mesh_quad(skirt, quad, false);
            is_joined = has_ground;
        }
    }
}

Status chunk_ground(const Chunk *chunk, int level, Mesh *ground, Mesh *skirt) {
    Pool pool = {0};
    const Builder builder = {chunk, level, ground, POOL_ARRAY(&pool, uint32_t, CHUNK_POSTS)};
    TRY(pool_status(&pool));
    const int64_t stride = (int64_t)1 << level, strip = STRIP_QUADS * stride;
    for (int64_t start = 0; start < CHUNK_QUADS; start += strip)
        for (int64_t top = 0; top < CHUNK_QUADS; top += stride)
            for (int64_t left = start; left < min_i64(start + strip, CHUNK_QUADS); left += stride) {
                int64_t corners[4];
                find_corners(top * CHUNK_SIDE + left, stride, stride, corners);
                if (has_quad(chunk, left, top, stride))
                    add_quad(&builder, corners, is_falling(chunk->height, corners));
            }
    pool_free(&pool);
    add_skirt(chunk, level, skirt);
    return OK;
}

bool chunk_is_wet(const Chunk *chunk, int64_t post) {
    int64_t corners[4];
    find_corners(post, 1, 1, corners);
    bool shows = false;
    for (int i = 0; i < 4; i++) {
        if (isnan(chunk->water[corners[i]]))
            return false;
        shows |= chunk->water[corners[i]] > chunk->height[corners[i]];
    }
    return shows;
}

static bool is_level_at(const Chunk *chunk, int64_t post, float level_m) {
    const float *water = chunk->water + post;
    return water[0] == level_m && water[1] == level_m && water[CHUNK_SIDE] == level_m &&
           water[CHUNK_SIDE + 1] == level_m;
}

/* A run of level quads becomes one, so open water costs a quad for each row. */
Status chunk_water(const Chunk *chunk, Mesh *water) {
    Pool pool = {0};
    const Builder builder = {chunk, -1, water, POOL_ARRAY(&pool, uint32_t, CHUNK_POSTS)};
    TRY(pool_status(&pool));
    for (int64_t top = 0; top < CHUNK_QUADS; top++)
        for (int64_t left = 0, run; left < CHUNK_QUADS; left += run) {
            const int64_t post = top * CHUNK_SIDE + left;
            run = 1;
            if (!chunk_is_wet(chunk, post))
                continue;
            while (left + run < CHUNK_QUADS && is_level_at(chunk, post, chunk->water[post]) &&
                   is_level_at(chunk, post + run, chunk->water[post]) &&
                   chunk_is_wet(chunk, post + run))
                run++;
            int64_t corners[4];
            find_corners(post, run, 1, corners);
            add_quad(&builder, corners, is_falling(chunk->height, corners));
        }
    pool_free(&pool);
    return OK;
}
