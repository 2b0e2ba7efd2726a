#include "export/gltf/shapes.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "formats/color.h"

enum { MOST_RINGS = 10 };

/* In hundredths of the kind's radius and height, and of white in sRGB. One of no radius is a point.
 */
typedef struct {
    int radius, height, shade;
} Ring;

/* Rings from the bottom up, each joined to the one before unless `starts` has its bit. The last is
 * the top. Each vertex strays by up to `rough` hundredths, so that copies differ as they turn. */
typedef struct {
    int sides, rough;
    unsigned starts;
    Ring rings[MOST_RINGS];
} Profile;

// clang-format off
static const Profile BODIES[][SHAPE_GRADES] = {
    [SHAPE_CONIFER] = {
        {6, 22, 0, {{0, 22, 45}, {100, 13, 80}, {38, 43, 58}, {76, 38, 88}, {22, 68, 66},
                    {48, 63, 95}, {0, 100, 100}}},
        {5, 22, 1 << 2 | 1 << 4, {{100, 13, 80}, {0, 62, 50}, {76, 38, 88}, {0, 82, 58},
                                  {48, 63, 90}, {0, 100, 100}}},
        {4, 10, 0, {{100, -5, 62}, {0, 100, 100}}}},
    [SHAPE_BROADLEAF] = {
        {7, 26, 0, {{0, 26, 50}, {72, 32, 62}, {100, 51, 76}, {90, 72, 88}, {54, 90, 97},
                    {0, 100, 100}}},
        {5, 28, 0, {{0, 31, 50}, {100, 40, 68}, {80, 85, 94}, {0, 100, 100}}},
        {3, 0, 0, {{0, -10, 45}, {100, 68, 82}, {0, 100, 100}}}},
    [SHAPE_BUSH] = {
        {6, 30, 0, {{60, -25, 55}, {100, 35, 74}, {68, 80, 92}, {0, 100, 100}}},
        {5, 25, 0, {{100, -25, 58}, {82, 68, 86}, {0, 100, 100}}},
        {4, 20, 0, {{100, -25, 65}, {0, 100, 100}}}},
    [SHAPE_ROCK] = {
        {6, 35, 0, {{85, -40, 62}, {100, 30, 76}, {62, 85, 86}, {0, 100, 90}}},
        {4, 30, 0, {{100, -40, 62}, {85, 70, 82}, {0, 100, 90}}},
        {4, 20, 0, {{100, -40, 68}, {0, 100, 90}}}},
    [SHAPE_PILLAR] = {
        {6, 0, 0, {{100, -10, 74}, {80, 94, 82}, {0, 100, 84}}},
        {4, 0, 0, {{100, -10, 74}, {80, 94, 82}, {0, 100, 84}}},
        {4, 0, 0, {{100, -10, 74}, {0, 100, 84}}}},
};

/* Each ends inside its crown. */
static const Profile TRUNKS[SHAPE_GRADES] = {
    {5, 0, 0, {{11, -10, 100}, {0, 85, 100}}},
    {3, 0, 0, {{12, -10, 100}, {0, 80, 100}}},
};
// clang-format on

/* Rough rings are staggered, which gives rounder outlines from the same vertices. */
static void add_ring(const InstanceKind *kind, const Profile *profile, int index, Mesh *mesh) {
    const Ring ring = profile->rings[index];
    const float rough = ring.radius ? (float)profile->rough / 100 : 0;
    for (int side = 0; side < (ring.radius ? profile->sides : 1); side++) {
        const uint32_t hash = hash_at(kind->rgb, index, side);
        const float stray = rough * hash_unit(hash), lift = rough * hash_unit(hash_mix(hash));
        const double turn = (side + (rough > 0 ? index / 2.0 : 0)) / profile->sides;
        const double reach_m = kind->radius_m * ring.radius / 100 * (1 - stray);
        const double up_m = kind->height_m * (ring.height / 100.0 + lift / 4);
        const uint8_t shade = (uint8_t)(2.55F * (float)ring.shade * (1 - stray / 3));
        mesh_vertex(mesh, (MeshVertex){{(float)(reach_m * sin_deg(360 * turn)), (float)up_m,
                                        (float)(reach_m * cos_deg(360 * turn))},
                                       .rgb = {shade, shade, shade}});
    }
}

static void spin(const InstanceKind *kind, const Profile *profile, Mesh *mesh) {
    const uint32_t sides = (uint32_t)profile->sides;
    uint32_t below = 0;
    for (int i = 0; i < MOST_RINGS && profile->rings[i].shade; i++) {
        const uint32_t above = (uint32_t)mesh->vertices.count;
        add_ring(kind, profile, i, mesh);
        for (uint32_t side = 0; side < sides && i && !(profile->starts >> i & 1); side++) {
            const uint32_t next = (side + 1) % sides;
            const bool is_base = profile->rings[i - 1].radius, is_cap = profile->rings[i].radius;
            if (is_base)
                mesh_triangle(mesh, below + side, below + next, above + (is_cap ? side : 0));
            if (is_cap)
                mesh_triangle(mesh, below + (is_base ? next : 0), above + next, above + side);
        }
        below = above;
    }
}

/* Gives each triangle vertices of its own. */
static void facet(Mesh *mesh) {
    if (mesh_status(mesh).failed)
        return;
    Mesh flat = {0};
    const MeshVertex *vertices = mesh->vertices.items;
    const uint32_t *indices = mesh->indices.items;
    for (uint32_t i = 0; i < mesh->indices.count; i++) {
        mesh_vertex(&flat, vertices[indices[i]]);
        LIST_PUSH(&flat.indices, uint32_t, i);
    }
    mesh_free(mesh);
    *mesh = flat;
}

static void find_normals(Mesh *mesh) {
    if (mesh_status(mesh).failed)
        return;
    MeshVertex *vertices = mesh->vertices.items;
    const uint32_t *indices = mesh->indices.items;
    for (int64_t i = 0; i < mesh->indices.count; i += 3) {
        const float *a = vertices[indices[i]].position, *b = vertices[indices[i + 1]].position,
                    *c = vertices[indices[i + 2]].position;
        for (int k = 0; k < 9; k++) {
            const int u = (k + 1) % 3, v = (k + 2) % 3;
            vertices[indices[i + k / 3]].normal[k % 3] +=
                (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        }
    }
    for (int64_t i = 0; i < mesh->vertices.count; i++)
        mesh_normalise(vertices[i].normal);
}

Shape shape_make(const InstanceKind *kind, ShapeGrade grade) {
    Shape shape = {0};
    spin(kind, &BODIES[kind->shape][grade], &shape.body);
    if (kind->shape == SHAPE_CONIFER || kind->shape == SHAPE_BROADLEAF)
        spin(kind, &TRUNKS[grade], &shape.trunk);
    if (grade == SHAPES_FINE && (kind->shape == SHAPE_ROCK || kind->shape == SHAPE_PILLAR))
        facet(&shape.body);
    find_normals(&shape.body);
    find_normals(&shape.trunk);
    return shape;
}

void shape_free(Shape *shape) {
    mesh_free(&shape->body);
    mesh_free(&shape->trunk);
}

static void add_colored(const Mesh *part, uint32_t rgb, float gain, Mesh *mesh) {
    const uint32_t first = (uint32_t)mesh->vertices.count;
    mesh->vertices.refused_bytes += part->vertices.refused_bytes + part->indices.refused_bytes;
    for (int64_t i = 0; i < part->vertices.count; i++) {
        MeshVertex vertex = ((const MeshVertex *)part->vertices.items)[i];
        Color color = color_hex(rgb);
        for (int c = 0; c < 3; c++)
            color.channel[c] *= gain * (float)vertex.rgb[c] / 255;
        color_write(color, vertex.rgb);
        mesh_vertex(mesh, vertex);
    }
    for (int64_t i = 0; i < part->indices.count; i++)
        LIST_PUSH(&mesh->indices, uint32_t, first + ((const uint32_t *)part->indices.items)[i]);
}

void shape_colored(const InstanceKind *kind, Mesh *mesh) {
    Shape shape = shape_make(kind, SHAPES_FINE);
    add_colored(&shape.trunk, SHAPE_BARK, 1, mesh);
    add_colored(&shape.body, kind->rgb, sqrtf((float)SHAPE_GAIN), mesh);
    shape_free(&shape);
}
