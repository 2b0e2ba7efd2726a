/* A heightfield in few triangles: a right-triangulated irregular network (Evans, Kirkpatrick and
 * Townsend 2001). A triangle is halved at the middle of its long side together with the one across
 * that side, so no vertex ever lies on another triangle's edge, within a piece or between two. */
#ifndef GRABEN_EXPORT_GLTF_RTIN_H
#define GRABEN_EXPORT_GLTF_RTIN_H

#include "formats/mesh.h"

enum { RTIN_PIECE = 512 /* quads along the side of the largest triangles' square */ };

/* Arrays have a value for each post, north row first. A quad's is at its north-west corner. */
typedef struct {
    int64_t columns, rows; /* of pieces */
    int64_t stride;        /* posts in a row */
    float *height;         /* a number at every corner of a quad that is there */
    const float *across; /* the heights of a surface that crosses this one, and NaN away from it */
    bool is_water;       /* that one is its bed; otherwise it is the water over this */
    uint8_t *has_quad, *is_vertex;
} Rtin;

/* Room for so many quads, with none of them there and no heights. */
Status rtin_make(int64_t width, int64_t height, Pool *pool, Rtin *rtin);

/* Chooses vertices so that no post is more than `error_m` from the triangles. Close to the surface
 * `across` it is stricter, so that the two meet where they should. It gives up, and is false, once
 * there are more than `most_vertices`. */
bool rtin_fit(Rtin *rtin, float error_m, int64_t most_vertices);

/* The number of posts where the surface ends, which are all vertices. */
int64_t rtin_rim(const Rtin *rtin);

/* Appends a piece's triangles. Pieces count along each row. A vertex's x and z are its post's
 * column and row, and it has no normal. */
Status rtin_mesh(const Rtin *rtin, int64_t piece, Mesh *mesh);

/* The triangles' height at a place in columns and rows; NaN where there are none. */
float rtin_height(const Rtin *rtin, double x, double y);

#endif
