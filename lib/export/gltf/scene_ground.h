/* The ground and the water of a whole window, each as one surface within a budget of triangles. */
#ifndef GRABEN_EXPORT_GLTF_SCENE_GROUND_H
#define GRABEN_EXPORT_GLTF_SCENE_GROUND_H

#include "base/vector.h"
#include "export/gltf/rtin.h"
#include "mosaic/mosaic.h"
#include "mosaic/volume/underground.h"

/* Past the first two the posts lie twice as far apart, and past the others the error grows. A
 * surface has about two triangles for each vertex. */
enum {
    SCENE_MOST_QUADS = 4100 * 4100,
    SCENE_MOST_SIDE = 8200,
    SCENE_GROUND_VERTICES = 1000000,
    SCENE_WATER_VERTICES = 250000,
};

/* Starts as {0}. */
typedef struct {
    Posts posts;        /* the corners of the quads, which cover the window */
    double origin_m[3]; /* of the meshes: the post at the middle, at the sea's level */
    double step_m;      /* heights are whole multiples of it */
    bool is_coarsened;  /* the posts lie further apart than the source's cells; holes are closed */
    Rtin ground, water;
    float error_m, water_error_m; /* the most that a post is from its surface */
    Pool pool;
} SceneGround;

/* The posts over a window, on a lattice moved east and north by `shift_m`; false if too many. */
bool scene_posts(const double window_m[4], double spacing_m, double shift_m, Posts *posts);

/* The window of a picture that has a pixel centred on each post. */
void scene_uv_window_m(Posts posts, double window_m[4]);

/* A place in columns and rows. */
static inline Vec2 scene_spot(Posts posts, double east_m, double north_m) {
    return (Vec2){(east_m - posts.east_m) / posts.step_m - (double)posts.column,
                  (posts.north_m - north_m) / posts.step_m - (double)posts.row};
}

Status scene_ground_read(Mosaic *mosaic, const double window_m[4], SceneGround *scene);

static inline int64_t scene_pieces(const SceneGround *scene) {
    return scene->ground.columns * scene->ground.rows;
}

/* The ground's, at a post. */
void scene_normal(const SceneGround *scene, int64_t x, int64_t y, float normal[3]);

/* A piece of the ground or the water, and of the caves under it. */
Status scene_surface_mesh(const SceneGround *scene, const Rtin *surface, int64_t piece, Mesh *mesh);
Status scene_cavities_mesh(const SceneGround *scene, Underground *underground, int64_t piece,
                           Mesh *mesh);

/* Walls under the window's edges, which make a block of it: earth from the ground down to a level
 * below all of it, and water from its surface down to the ground. */
void scene_sides_mesh(const SceneGround *scene, Mesh *earth, Mesh *water);

#endif
