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

double glb_linear(int srgb) {
    const double value = srgb / 255.0;
    return value <= 0.04045 ? value / 12.92 : portable_pow((value + 0.055) / 1.055, 2.4);
}

void glb_start(void) {
    /* The only versions of the codecs that the extension allows. */
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
    for (int i = 0; i < 256; i++)
        linear_of_srgb[i] = (uint8_t)(255 * glb_linear(i) + 0.5);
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

void glb_end_view(Glb *glb) {
    glb_pad(&glb->binary, 0);
    if (!glb->drain || !glb->binary.count)
        return;
    fwrite(glb->binary.items, 1, (size_t)glb->binary.count, glb->drain);
    glb->drained_bytes += glb->binary.count;
    glb->binary.count = 0;
}

static int add_view(Glb *glb, Format format, const void *data, int64_t count) {
    const int64_t offset = glb->binary.count, bytes = count * format.stride;
    add_bytes(glb, format, data, count);
    Json json = glb_next_item(&glb->views);
    glb_add_range(&json, glb->packed,
                  glb->packed ? glb->unpacked_bytes : glb->drained_bytes + offset, bytes);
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
    glb_end_view(glb);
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

static int add_picture_places(Glb *glb, const GlbPart *part, float *scratch) {
    const MeshVertex *vertices = part->mesh->vertices.items;
    const int64_t count = part->mesh->vertices.count;
    for (int64_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            scratch[2 * i + axis] = (vertices[i].position[2 * axis] - part->picture_m[axis]) /
                                    part->picture_m[2 + axis];
    return add_accessor(glb, (Format){FLOAT, 2, 8, false, VERTEX_BUFFER}, scratch, count, NULL);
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

static Status add_part(Glb *glb, const GlbPart *part, double step_m, void *scratch, Json *json) {
    const Mesh *mesh = part->mesh;
    const MeshVertex *vertices = mesh->vertices.items;
    const int64_t count = mesh->vertices.count;
    int positions;
    TRY(add_positions(glb, vertices, count, step_m, scratch, &positions));
    json_object(json, NULL);
    json_object(json, "attributes");
    json_integer(json, "POSITION", positions);
    json_integer(json, "NORMAL", add_normals(glb, vertices, count, scratch));
    if (part->is_colored)
        json_integer(json, "COLOR_0", add_colors(glb, vertices, count, scratch));
    for (int set = 0; set < part->weight_sets; set++) {
        char name[24];
        snprintf(name, sizeof name, "COLOR_%d", set + 1);
        json_integer(json, name,
                     add_accessor(glb, (Format){UNSIGNED_BYTE, 4, 4, true, VERTEX_BUFFER},
                                  part->weights + 4 * count * set, count, NULL));
    }
    if (part->picture_m[2] > 0)
        json_integer(json, "TEXCOORD_0", add_picture_places(glb, part, scratch));
    json_end(json);
    const bool is_small = count < UINT16_MAX;
    const Format format = {is_small ? UNSIGNED_SHORT : UNSIGNED_INT, 1, is_small ? 2 : 4, false,
                           INDEX_BUFFER};
    json_integer(json, "indices",
                 add_accessor(glb, format, mesh->indices.items, mesh->indices.count, NULL));
    json_integer(json, "material", part->material);
    json_end(json);
    return OK;
}

static Json begin_node(Glb *glb, const char *name) {
    LIST_PUSH(&glb->roots, int, glb->nodes.count);
    Json json = glb_next_item(&glb->nodes);
    json_string(&json, "name", name);
    return json;
}

void glb_group(Glb *glb, const char *name, const double origin_m[3], int64_t first) {
    const int64_t end = glb->roots.count;
    if (end == first)
        return;
    Json json = glb_next_item(&glb->nodes);
    json_string(&json, "name", name);
    json_reals(&json, "translation", NULL, origin_m, 3);
    json_array(&json, "children");
    for (int64_t i = first; i < end; i++)
        json_integer(&json, NULL, ((const int *)glb->roots.items)[i]);
    json_end_all(&json);
    glb->roots.count = first;
    LIST_PUSH(&glb->roots, int, glb->nodes.count - 1);
}

/* Their names differ, since importers are slow to number those that do not. */
static void add_children(Glb *glb, const GlbNode *node) {
    const int64_t first = glb->roots.count;
    Text name = {0};
    for (int64_t i = 0; i < node->copy_count; i++) {
        const float *at = node->copies[i].translation, *turn = node->copies[i].rotation,
                    *scale = node->copies[i].scale;
        name.count = 0;
        text_add(&name, "%s_%lld", node->name, (long long)i);
        Json json = begin_node(glb, text_string(&name));
        json_integer(&json, "mesh", glb->meshes.count - 1);
        JSON_REALS(&json, "translation", "%.3f", at[0], at[1], at[2]);
        JSON_REALS(&json, "rotation", "%.7g", turn[0], turn[1], turn[2], turn[3]);
        JSON_REALS(&json, "scale", "%.6g", scale[0], scale[1], scale[2]);
        json_end(&json);
    }
    glb->nodes.text.refused_bytes += name.refused_bytes;
    list_free(&name);
    glb_group(glb, node->name, node->origin_m, first);
}

static Status add_node(Glb *glb, const GlbNode *node, const GlbPart *parts, int count,
                       void *scratch) {
    const double step_m = glb->packed ? node->step_m : 0;
    Json json = glb_next_item(&glb->meshes);
    json_string(&json, "name", node->name);
    json_array(&json, "primitives");
    for (int i = 0; i < count; i++)
        if (parts[i].mesh->indices.count)
            TRY(add_part(glb, &parts[i], step_m, scratch, &json));
    json_end_all(&json);
    if (node->copy_count && !glb->packed) {
        add_children(glb, node);
        return OK;
    }
    json = begin_node(glb, node->name);
    json_integer(&json, "mesh", glb->meshes.count - 1);
    json_reals(&json, "translation", NULL, node->origin_m, 3);
    if (step_m > 0)
        JSON_REALS(&json, "scale", NULL, step_m, step_m, step_m);
    if (node->copy_count)
        add_copies(glb, node, scratch, &json);
    json_end(&json);
    return OK;
}

Status glb_add(Glb *glb, const GlbNode *node, const GlbPart *parts, int count) {
    int64_t floats = 4 * node->copy_count, indices = 0;
    for (int i = 0; i < count; i++) {
        TRY(mesh_status(parts[i].mesh));
        floats = max_i64(floats, 3 * parts[i].mesh->vertices.count);
        indices += parts[i].mesh->indices.count;
    }
    if (!indices)
        return OK;
    Pool pool = {0};
    float *scratch = POOL_ARRAY(&pool, float, floats);
    TRY(pool_status(&pool));
    const Status status = add_node(glb, node, parts, count, scratch);
    pool_free(&pool);
    return status;
}

Status glb_add_simple(Glb *glb, const GlbNode *node, const Mesh *mesh, GlbMaterial material) {
    if (!mesh->indices.count)
        return mesh_status(mesh);
    const GlbPart part = {mesh, glb_material(glb, material), .is_colored = material == GLB_MATT};
    return glb_add(glb, node, &part, 1);
}
