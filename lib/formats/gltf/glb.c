#include "formats/gltf/glb.h"

#include <meshoptimizer.h>

#include "base/numeric.h"

enum { BYTE = 5120, UNSIGNED_BYTE, UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT };
enum { VERTEX_BUFFER = 34962, INDEX_BUFFER };

typedef struct {
    int component, lanes;
    int64_t stride;
    bool normalized;
    int target; /* 0 for what is neither vertices nor indices */
} Format;

static uint8_t linear_of_srgb[256];

void glb_start(void) {
    /* The only versions of the codecs that the extension allows. */
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    for (int i = 0; i < 256; i++) {
        const double value = i / 255.0;
        const double linear =
            value <= 0.04045 ? value / 12.92 : portable_pow((value + 0.055) / 1.055, 2.4);
        linear_of_srgb[i] = (uint8_t)(255 * linear + 0.5);
    }
}

/* Indices come as 32 bits each, whatever their format. */
static void add_bytes(Glb *glb, Format format, const void *data, int64_t count) {
    const bool is_indices = format.target == INDEX_BUFFER;
    const size_t items = (size_t)count, stride = (size_t)format.stride;
    const size_t room = !glb->packed ? items * stride
                        : is_indices ? meshopt_encodeIndexBufferBound(items, UINT32_MAX)
                                     : meshopt_encodeVertexBufferBound(items, stride);
    if (!list_reserve(&glb->binary, (int64_t)room + 1, 1))
        return;
    uint8_t *out = (uint8_t *)glb->binary.items + glb->binary.count;
    size_t used = room;
    if (glb->packed)
        used = is_indices ? meshopt_encodeIndexBuffer(out, room, data, items)
                          : meshopt_encodeVertexBuffer(out, room, data, items, stride);
    else if (is_indices && stride == 2)
        for (size_t i = 0; i < items; i++)
            memcpy(out + 2 * i, (const uint32_t *)data + i, 2);
    else
        memcpy(out, data, room);
    glb->binary.count += (int64_t)used;
}

static int add_view(Glb *glb, Format format, const void *data, int64_t count) {
    const int64_t offset = glb->binary.count, bytes = count * format.stride;
    add_bytes(glb, format, data, count);
    Json json = glb_next_item(&glb->views);
    glb_add_range(&json, glb->packed, glb->packed ? glb->unpacked_bytes : offset, bytes);
    if (format.target)
        json_integer(&json, "target", format.target);
    if (format.target == VERTEX_BUFFER)
        json_integer(&json, "byteStride", format.stride);
    if (glb->packed) {
        json_object(&json, "extensions");
        json_object(&json, GLB_MESHOPT);
        glb_add_range(&json, 0, offset, glb->binary.count - offset);
        json_integer(&json, "byteStride", format.stride);
        json_string(&json, "mode", format.target == INDEX_BUFFER ? "TRIANGLES" : "ATTRIBUTES");
        json_integer(&json, "count", count);
    }
    json_end_all(&json);
    glb->unpacked_bytes += ceil_div(bytes, 4) * 4;
    glb_pad(&glb->binary, 0);
    return glb->views.count - 1;
}

/* `bounds` is NULL, or the three least values and then the three greatest. */
static int add_accessor(Glb *glb, Format format, const void *data, int64_t count,
                        const float *bounds) {
    static const char *const TYPES[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4"};
    Json json = glb_next_item(&glb->accessors);
    json_integer(&json, "bufferView", add_view(glb, format, data, count));
    json_integer(&json, "componentType", format.component);
    json_integer(&json, "count", count);
    json_string(&json, "type", TYPES[format.lanes]);
    if (format.normalized)
        json_bool(&json, "normalized", true);
    if (bounds) {
        JSON_REALS(&json, "min", NULL, bounds[0], bounds[1], bounds[2]);
        JSON_REALS(&json, "max", NULL, bounds[3], bounds[4], bounds[5]);
    }
    json_end(&json);
    return glb->accessors.count - 1;
}

static Status add_positions(Glb *glb, const MeshVertex *vertices, int64_t count, double step_m,
                            void *scratch, int *accessor) {
    float bounds[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    const float per_m = step_m > 0 ? (float)(1 / step_m) : 0;
    for (int64_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            float value = vertices[i].position[axis];
            if (step_m > 0) {
                value = value * per_m + 0.5F;
                if (!(value >= 0 && value < 65536))
                    return FAIL("a mesh spans more than 65535 steps of %g m", step_m);
                value = ((uint16_t *)scratch)[4 * i + axis] = (uint16_t)value;
            } else
                ((float *)scratch)[3 * i + axis] = value;
            bounds[axis] = min_f(bounds[axis], value);
            bounds[3 + axis] = max_f(bounds[3 + axis], value);
        }
    const Format format = {step_m > 0 ? UNSIGNED_SHORT : FLOAT, 3, step_m > 0 ? 8 : 12, false,
                           VERTEX_BUFFER};
    *accessor = add_accessor(glb, format, scratch, count, bounds);
    return OK;
}

static int add_normals(Glb *glb, const MeshVertex *vertices, int64_t count, void *scratch) {
    for (int64_t i = 0; i < count; i++) {
        const float *normal = vertices[i].normal;
        if (!glb->packed)
            memcpy((float *)scratch + 3 * i, normal, sizeof vertices[i].normal);
        for (int axis = 0; axis < 4 && glb->packed; axis++)
            ((int8_t *)scratch)[4 * i + axis] =
                (int8_t)(axis < 3 ? floor_i32(127 * normal[axis] + 0.5F) : 0);
    }
    const Format format = {glb->packed ? BYTE : FLOAT, 3, glb->packed ? 4 : 12, glb->packed,
                           VERTEX_BUFFER};
    return add_accessor(glb, format, scratch, count, NULL);
}

static int add_colors(Glb *glb, const MeshVertex *vertices, int64_t count, uint8_t *scratch) {
    for (int64_t i = 0; i < count; i++)
        for (int c = 0; c < 4; c++)
            scratch[4 * i + c] = c < 3 ? linear_of_srgb[vertices[i].rgb[c]] : 0;
    return add_accessor(glb, (Format){UNSIGNED_BYTE, 3, 4, true, VERTEX_BUFFER}, scratch, count,
                        NULL);
}

static int add_picture_places(Glb *glb, const MeshVertex *vertices, int64_t count, float *scratch) {
    for (int64_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            scratch[2 * i + axis] = vertices[i].position[2 * axis] / glb->picture_m[axis];
    return add_accessor(glb, (Format){FLOAT, 2, 8, false, VERTEX_BUFFER}, scratch, count, NULL);
}

static int add_material(Glb *glb, GlbMaterial material) {
    static const char *const NAMES[] = {
        [GLB_MATT] = "matt", [GLB_WATER] = "water", [GLB_PICTURED] = "map"};
    if (glb->material_numbers[material])
        return glb->material_numbers[material] - 1;
    Json json = glb_next_item(&glb->materials);
    json_string(&json, "name", NAMES[material]);
    if (material == GLB_WATER)
        json_string(&json, "alphaMode", "BLEND");
    json_object(&json, "pbrMetallicRoughness");
    if (material == GLB_WATER) {
        JSON_REALS(&json, "baseColorFactor", NULL, 0.03, 0.14, 0.22, 0.7);
        json_real(&json, "roughnessFactor", NULL, 0.25);
    }
    if (material == GLB_PICTURED)
        json_raw(&json, "baseColorTexture", "{\"index\":0}");
    json_integer(&json, "metallicFactor", 0);
    json_end_all(&json);
    glb->material_numbers[material] = glb->materials.count;
    return glb->materials.count - 1;
}

static void add_copies(Glb *glb, const GlbNode *node, float *scratch, Json *json) {
    static const struct {
        const char *name;
        size_t offset;
        int lanes;
    } PARTS[] = {{"TRANSLATION", offsetof(GlbCopy, translation), 3},
                 {"ROTATION", offsetof(GlbCopy, rotation), 4},
                 {"SCALE", offsetof(GlbCopy, scale), 3}};
    json_object(json, "extensions");
    json_object(json, GLB_INSTANCING);
    json_object(json, "attributes");
    for (int part = 0; part < COUNT_OF(PARTS); part++) {
        const Format format = {FLOAT, PARTS[part].lanes, 4 * PARTS[part].lanes, false, 0};
        for (int64_t i = 0; i < node->copy_count; i++)
            memcpy(scratch + format.lanes * i, (const char *)&node->copies[i] + PARTS[part].offset,
                   (size_t)format.stride);
        json_integer(json, PARTS[part].name,
                     add_accessor(glb, format, scratch, node->copy_count, NULL));
    }
    json_end(json);
    json_end(json);
    json_end(json);
    glb->has_copies = true;
}

static Status add_node(Glb *glb, const GlbNode *node, const Mesh *mesh, void *scratch) {
    const MeshVertex *vertices = mesh->vertices.items;
    const int64_t count = mesh->vertices.count;
    const double step_m = glb->packed ? node->step_m : 0;
    int positions;
    TRY(add_positions(glb, vertices, count, step_m, scratch, &positions));
    Json json = glb_next_item(&glb->meshes);
    json_array(&json, "primitives");
    json_object(&json, NULL);
    json_object(&json, "attributes");
    json_integer(&json, "POSITION", positions);
    json_integer(&json, "NORMAL", add_normals(glb, vertices, count, scratch));
    if (node->material == GLB_MATT)
        json_integer(&json, "COLOR_0", add_colors(glb, vertices, count, scratch));
    if (node->material == GLB_PICTURED)
        json_integer(&json, "TEXCOORD_0", add_picture_places(glb, vertices, count, scratch));
    json_end(&json);
    const bool is_small = count < UINT16_MAX;
    const Format format = {is_small ? UNSIGNED_SHORT : UNSIGNED_INT, 1, is_small ? 2 : 4, false,
                           INDEX_BUFFER};
    json_integer(&json, "indices",
                 add_accessor(glb, format, mesh->indices.items, mesh->indices.count, NULL));
    json_integer(&json, "material", add_material(glb, node->material));
    json_end_all(&json);

    json = glb_next_item(&glb->nodes);
    json_string(&json, "name", node->name);
    json_integer(&json, "mesh", glb->meshes.count - 1);
    json_reals(&json, "translation", NULL, node->origin_m, 3);
    if (step_m > 0)
        JSON_REALS(&json, "scale", NULL, step_m, step_m, step_m);
    if (node->copy_count)
        add_copies(glb, node, scratch, &json);
    json_end(&json);
    return OK;
}

Status glb_add(Glb *glb, const GlbNode *node, const Mesh *mesh) {
    TRY(mesh_status(mesh));
    if (!mesh->indices.count)
        return OK;
    Pool pool = {0};
    float *scratch =
        POOL_ARRAY(&pool, float, max_i64(3 * mesh->vertices.count, 4 * node->copy_count));
    TRY(pool_status(&pool));
    const Status status = add_node(glb, node, mesh, scratch);
    pool_free(&pool);
    return status;
}
