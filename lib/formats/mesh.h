/* Triangles in glTF's axes: x east, y up and z south, in metres from a mesh's own origin. */
#ifndef GRABEN_FORMATS_MESH_H
#define GRABEN_FORMATS_MESH_H

#include <math.h>

#include "base/memory.h"

typedef struct {
    float position[3], normal[3];
    uint8_t rgb[3]; /* sRGB */
} MeshVertex;

/* Starts as {0}. A triangle's corners run anticlockwise, seen from its front. */
typedef struct {
    List vertices, indices; /* of MeshVertex and of uint32_t */
} Mesh;

static inline uint32_t mesh_vertex(Mesh *mesh, MeshVertex vertex) {
    LIST_PUSH(&mesh->vertices, MeshVertex, vertex);
    return (uint32_t)mesh->vertices.count - 1;
}

static inline void mesh_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    LIST_PUSH(&mesh->indices, uint32_t, a);
    LIST_PUSH(&mesh->indices, uint32_t, b);
    LIST_PUSH(&mesh->indices, uint32_t, c);
}

/* Corners run north-west, north-east, south-west, south-east. The cut is along the diagonal that
 * joins the first and last if `falling`, and else along the other. */
static inline void mesh_quad(Mesh *mesh, const uint32_t corners[4], bool falling) {
    mesh_triangle(mesh, corners[0], corners[falling ? 3 : 2], corners[1]);
    mesh_triangle(mesh, corners[falling ? 0 : 1], corners[2], corners[3]);
}

/* One of no length points up. */
static inline void mesh_normalise(float normal[3]) {
    const float length =
        sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int k = 0; k < 3; k++)
        normal[k] = length > 0 ? normal[k] / length : k == 1;
}

static inline Status mesh_status(const Mesh *mesh) {
    TRY(list_status(&mesh->vertices));
    return list_status(&mesh->indices);
}

static inline void mesh_free(Mesh *mesh) {
    list_free(&mesh->vertices);
    list_free(&mesh->indices);
    *mesh = (Mesh){0};
}

#endif
