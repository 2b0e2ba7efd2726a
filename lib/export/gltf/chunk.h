/* One square of ground, and its meshes at each level of detail. */
#ifndef GRABEN_EXPORT_GLTF_CHUNK_H
#define GRABEN_EXPORT_GLTF_CHUNK_H

#include "formats/mesh.h"
#include "mosaic/mosaic.h"

/* Level L has every 2^L-th post. Heights are in steps of a chunk's side over CHUNK_STEPS. */
enum {
    CHUNK_QUADS = 128,
    CHUNK_SIDE = CHUNK_QUADS + 1,
    CHUNK_POSTS = CHUNK_SIDE * CHUNK_SIDE,
    CHUNK_LEVELS = 3,
    CHUNK_STEPS = 1 << 14,
    CHUNK_MOST_RIM = 32,
    CHUNK_MOST_SIDE = CHUNK_SIDE + 2 * CHUNK_MOST_RIM,
};

typedef struct {
    double chunk_m;
    double window_m[4]; /* the ground ends here, or up to a coarsest quad further out */
    double land_top_m;  /* for ground with no colour of its own */
    double shift_m;     /* how far east and north its posts are moved; 0 for a chunk's file */
    int finer_steps;    /* how many times the step of heights is halved; 0 for a chunk's file */
} ChunkPlan;

/* Arrays run north row first. Heights are whole steps, so every chunk and level that has a post has
 * the same number there. */
typedef struct {
    ChunkPlan plan;
    int64_t x, y;              /* east and north, from the world's south-west corner */
    float height[CHUNK_POSTS]; /* NaN for no ground */
    float water[CHUNK_POSTS];  /* its surface; on a bank, tucked under the ground; else NaN */
    uint8_t rgb[CHUNK_POSTS][3];
    uint8_t hole[CHUNK_QUADS * CHUNK_QUADS];
    float around[CHUNK_MOST_SIDE * CHUNK_MOST_SIDE]; /* unrounded heights, with a rim, for slopes */
    int64_t rim, cell_posts; /* the rim's width, and that of the source's cells, in posts */
    float low_m, high_m;     /* of the ground; low_m is infinite if there is none */
    float skirt_m;
    float base_m; /* under all its meshes: their heights count from here */
} Chunk;

static inline double chunk_step_m(const ChunkPlan *plan) {
    return plan->chunk_m / (double)((int64_t)CHUNK_STEPS << plan->finer_steps);
}

Posts chunk_posts(double chunk_m, int64_t x, int64_t y, int level);

/* Fills a chunk that has its plan, x and y. */
Status chunk_read(Mosaic *ground, Chunk *chunk);

/* Only its heights and, if it has any, its water and holes. */
Status chunk_read_shape(Mosaic *ground, Chunk *chunk);

/* Whether the quad at a post has water at all its corners, and above the ground at any. */
bool chunk_is_wet(const Chunk *chunk, int64_t post);

/* A unit vector east, up and south, from the heights a quad of that level away, or a cell of the
 * source if that is more. */
void chunk_normal(const Chunk *chunk, int level, int64_t post, float normal[3]);

/* How far a level's triangles lie above or below the posts of level 0, at worst. */
float chunk_error_m(const float *height, int level);

/* The post that is `along` one of four edges, going anticlockwise as seen from above. */
int64_t chunk_edge_post(int edge, int64_t along);

/* The widest gap that can open along the edges between any two levels. */
float chunk_gap_m(const float *height);

/* Meshes from the chunk's north-west corner at base_m. The water is the same at every level. */
Status chunk_ground(const Chunk *chunk, int level, Mesh *ground, Mesh *skirt);
Status chunk_water(const Chunk *chunk, Mesh *water);

#endif
