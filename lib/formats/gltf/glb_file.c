/* The materials, and the document round the nodes that glb.c has added. */
#include "formats/gltf/glb.h"

#include <math.h>

int glb_material(Glb *glb, GlbMaterial material) {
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

int glb_paint(Glb *glb, const char *name, uint32_t rgb, double gain) {
    double factor[4] = {0, 0, 0, 1};
    for (int c = 0; c < 3; c++)
        factor[c] = fmin(gain * glb_linear((int)(rgb >> (16 - 8 * c) & 0xff)), 1);
    Json json = glb_next_item(&glb->materials);
    json_string(&json, "name", name);
    json_bool(&json, "doubleSided", true);
    json_object(&json, "pbrMetallicRoughness");
    json_reals(&json, "baseColorFactor", "%.4g", factor, 4);
    json_integer(&json, "metallicFactor", 0);
    json_end_all(&json);
    return glb->materials.count - 1;
}

static void add_picture(Glb *glb, Json *json) {
    json_raw(json, "textures", "[{\"source\":0,\"sampler\":0}]");
    json_raw(json, "samplers",
             "[{\"magFilter\":9729,\"minFilter\":9987,\"wrapS\":33071,\"wrapT\":33071}]");
    json_raw(json, "images", "[{\"name\":\"map\",\"mimeType\":\"image/png\",\"bufferView\":%d}]",
             glb->views.count);
    Json view = glb_next_item(&glb->views);
    glb_add_range(&view, 0, glb->drained_bytes + glb->binary.count, glb->png->count);
    json_end(&view);
    text_add_bytes(&glb->binary, glb->png->items, (size_t)glb->png->count);
    glb_end_view(glb);
}

static void add_extensions(Json *json, const char *key, bool packed, bool has_copies) {
    if (!packed && !has_copies)
        return;
    json_array(json, key);
    if (packed) {
        json_string(json, NULL, "KHR_mesh_quantization");
        json_string(json, NULL, GLB_MESHOPT);
    }
    if (has_copies)
        json_string(json, NULL, GLB_INSTANCING);
    json_end(json);
}

static void add_buffers(const Glb *glb, Json *json) {
    json_array(json, "buffers");
    for (int fallback = 0; fallback <= glb->packed; fallback++) {
        json_object(json, NULL);
        json_integer(json, "byteLength",
                     fallback ? glb->unpacked_bytes : glb->drained_bytes + glb->binary.count);
        if (fallback)
            json_raw(json, "extensions", "{\"" GLB_MESHOPT "\":{\"fallback\":true}}");
        json_end(json);
    }
    json_end(json);
}

static Status add_json(Glb *glb, Text *text) {
    Json *json = &(Json){text, .is_compact = true};
    json_object(json, NULL);
    json_raw(json, "asset", "{\"version\":\"2.0\",\"generator\":\"graben\"}");
    add_extensions(json, "extensionsRequired", glb->packed, false);
    add_extensions(json, "extensionsUsed", glb->packed, glb->has_copies);
    if (glb->png)
        add_picture(glb, json);
    const GlbItems *const lists[] = {&glb->nodes, &glb->meshes, &glb->materials, &glb->accessors,
                                     &glb->views};
    const char *const names[] = {"nodes", "meshes", "materials", "accessors", "bufferViews"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        TRY(list_status(&lists[i]->text));
        json_raw(json, names[i], "[%s]", text_string(&lists[i]->text));
    }
    add_buffers(glb, json);
    json_integer(json, "scene", 0);
    json_array(json, "scenes");
    json_object(json, NULL);
    json_array(json, "nodes");
    for (int64_t i = 0; i < glb->roots.count; i++)
        json_integer(json, NULL, ((const int *)glb->roots.items)[i]);
    json_end_all(json);
    glb_pad(text, ' ');
    TRY(list_status(&glb->roots));
    TRY(list_status(&glb->binary));
    return list_status(text);
}

Status glb_head(Glb *glb, Text *file) {
    Text json = {0};
    Status status = add_json(glb, &json);
    const int64_t binary_bytes = glb->drained_bytes + glb->binary.count;
    const int64_t bytes = 28 + json.count + binary_bytes;
    if (!status.failed && bytes > INT32_MAX)
        status = FAIL("it would be %.1f GB, and importers take a glTF file of 2 GB at most",
                      (double)bytes / 1e9);
    if (!status.failed) {
        const uint32_t head[] = {GLB_MAGIC, 2, (uint32_t)bytes, (uint32_t)json.count, GLB_JSON};
        const uint32_t middle[] = {(uint32_t)binary_bytes, GLB_BINARY};
        text_add_bytes(file, head, sizeof head);
        text_add_bytes(file, json.items, (size_t)json.count);
        text_add_bytes(file, middle, sizeof middle);
    }
    list_free(&json);
    TRY(status);
    return list_status(file);
}

Status glb_finish(Glb *glb, Text *file) {
    TRY(glb_head(glb, file));
    text_add_bytes(file, glb->binary.items, (size_t)glb->binary.count);
    return list_status(file);
}

void glb_free(Glb *glb) {
    list_free(&glb->binary);
    list_free(&glb->roots);
    list_free(&glb->views.text);
    list_free(&glb->accessors.text);
    list_free(&glb->meshes.text);
    list_free(&glb->nodes.text);
    list_free(&glb->materials.text);
}
