#include "export/gltf/props.h"

#include "base/numeric.h"
#include "export/gltf/shapes.h"

/* A yaw is clockwise from above, and glTF turns the other way. */
GlbCopy prop_copy(const Instance *item, const double origin_m[3]) {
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
        bounds_m[axis] =
            fmin(bounds_m[axis], foot[axis] - (axis == 1 ? SHAPE_DEEPEST_FOOT : 1) * size);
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
        GlbNode node = {kind->name, {origin_m[0], origin_m[1], origin_m[2]}, .copies = copies};
        for (int64_t i = 0; i < count; i++)
            if (items[i].kind == k) {
                copies[node.copy_count++] = prop_copy(&items[i], origin_m);
                hold(kind, &items[i], bounds_m);
            }
        Mesh mesh = {0};
        if (node.copy_count)
            shape_colored(kind, &mesh);
        status = glb_add_simple(glb, &node, &mesh, GLB_MATT);
        mesh_free(&mesh);
    }
    pool_free(&pool);
    return status;
}
