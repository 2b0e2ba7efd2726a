#include "export/gltf/props.h"

#include "base/numeric.h"

enum { SIDES = 6, MOST_RINGS = 6, BARK = 0x5a4430 };

/* Each shape is turned from a profile, in shares of its kind's radius and height. It starts under
 * the ground, so that no foot shows on a slope. */
static const struct {
    int rings, bark_rings;
    float radius[MOST_RINGS], height[MOST_RINGS];
} PROFILES[] = {
    [SHAPE_CONIFER] = {6,
                       1,
                       {0.12F, 0.1F, 1, 0.42F, 0.66F, 0},
                       {-0.05F, 0.18F, 0.16F, 0.56F, 0.54F, 1}},
    [SHAPE_BROADLEAF] = {6,
                         1,
                         {0.1F, 0.08F, 0.8F, 1, 0.66F, 0},
                         {-0.05F, 0.32F, 0.4F, 0.64F, 0.9F, 1}},
    [SHAPE_BUSH] = {4, 0, {0.6F, 1, 0.65F, 0}, {-0.2F, 0.4F, 0.85F, 1}},
    [SHAPE_ROCK] = {4, 0, {0.9F, 1, 0.55F, 0}, {-0.4F, 0.25F, 0.9F, 1}},
    [SHAPE_PILLAR] = {3, 0, {1, 0.8F, 0}, {-0.1F, 0.94F, 1}},
};
#define DEEPEST_FOOT 0.4

static void make_shape(const InstanceKind *kind, Mesh *mesh) {
    const float *radius = PROFILES[kind->shape].radius, *height = PROFILES[kind->shape].height;
    const float wide = (float)kind->radius_m, tall = (float)kind->height_m;
    for (int ring = 0; ring + 1 < PROFILES[kind->shape].rings; ring++) {
        const uint32_t rgb = ring < PROFILES[kind->shape].bark_rings ? BARK : kind->rgb;
        const float out = tall * (height[ring + 1] - height[ring]);
        const float up = wide * (radius[ring] - radius[ring + 1]) + 1e-6F;
        const float length = sqrtf(out * out + up * up);
        const uint32_t first = (uint32_t)mesh->vertices.count;
        for (int i = 0; i < 2 * SIDES; i++) {
            const double angle = 2 * PI * (i % SIDES) / SIDES;
            const float x = (float)portable_sin(angle), z = (float)portable_cos(angle);
            const float reach = wide * radius[ring + i / SIDES];
            mesh_vertex(mesh,
                        (MeshVertex){{x * reach, tall * height[ring + i / SIDES], z * reach},
                                     {x * out / length, up / length, z * out / length},
                                     {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb}});
        }
        for (uint32_t side = 0; side < SIDES; side++) {
            const uint32_t here = first + side, next = first + (side + 1) % SIDES;
            mesh_triangle(mesh, here, next, here + SIDES);
            if (radius[ring + 1] > 0)
                mesh_triangle(mesh, next, next + SIDES, here + SIDES);
        }
    }
}

/* A yaw is clockwise from above, and glTF turns the other way. */
static GlbCopy copy_of(const Instance *item, const double origin_m[3]) {
    const double half_turn = -item->yaw_deg * PI / 360;
    return (GlbCopy){{(float)(item->east_m - origin_m[0]), (float)(item->height_m - origin_m[1]),
                      (float)(-item->north_m - origin_m[2])},
                     {0, (float)portable_sin(half_turn), 0, (float)portable_cos(half_turn)},
                     {item->scale, item->scale, item->scale}};
}

static void hold(const InstanceKind *kind, const Instance *item, double bounds_m[6]) {
    const double foot[] = {item->east_m, item->height_m, -item->north_m};
    for (int axis = 0; axis < 3; axis++) {
        const double size = item->scale * (axis == 1 ? kind->height_m : kind->radius_m);
        bounds_m[axis] = fmin(bounds_m[axis], foot[axis] - (axis == 1 ? DEEPEST_FOOT : 1) * size);
        bounds_m[3 + axis] = fmax(bounds_m[3 + axis], foot[axis] + size);
    }
}

Status props_add(Glb *glb, const List *kinds, const Instance *items, int64_t count,
                 const double origin_m[3], double bounds_m[6]) {
    Pool pool = {0};
    GlbCopy *copies = POOL_ARRAY(&pool, GlbCopy, count + 1);
    Status status = pool_status(&pool);
    for (int32_t k = 0; k < kinds->count && !status.failed; k++) {
        const InstanceKind *kind = (const InstanceKind *)kinds->items + k;
        GlbNode node = {kind->name, GLB_MATT, {origin_m[0], origin_m[1], origin_m[2]},
                        0,          copies,   0};
        for (int64_t i = 0; i < count; i++)
            if (items[i].kind == k) {
                copies[node.copy_count++] = copy_of(&items[i], origin_m);
                hold(kind, &items[i], bounds_m);
            }
        Mesh mesh = {0};
        if (node.copy_count)
            make_shape(kind, &mesh);
        status = glb_add(glb, &node, &mesh);
        mesh_free(&mesh);
    }
    pool_free(&pool);
    return status;
}
