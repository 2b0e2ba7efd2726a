/* The document round the nodes that glb.c has added. */
#include "formats/gltf/glb.h"

static void add_picture(Glb *glb, Json *json) {
    json_raw(json, "textures", "[{\"source\":0,\"sampler\":0}]");
    json_raw(json, "samplers",
             "[{\"magFilter\":9729,\"minFilter\":9987,\"wrapS\":33071,\"wrapT\":33071}]");
    json_raw(json, "images", "[{\"mimeType\":\"image/png\",\"bufferView\":%d}]", glb->views.count);
    Json view = glb_next_item(&glb->views);
    glb_add_range(&view, 0, glb->binary.count, glb->png->count);
    json_end(&view);
    text_add_bytes(&glb->binary, glb->png->items, (size_t)glb->png->count);
    glb_pad(&glb->binary, 0);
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
        json_integer(json, "byteLength", fallback ? glb->unpacked_bytes : glb->binary.count);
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
    for (int i = 0; i < glb->nodes.count; i++)
        json_integer(json, NULL, i);
    json_end_all(json);
    glb_pad(text, ' ');
    TRY(list_status(&glb->binary));
    return list_status(text);
}

Status glb_finish(Glb *glb, Text *file) {
    Text json = {0};
    const Status status = add_json(glb, &json);
    if (!status.failed) {
        const uint32_t head[] = {GLB_MAGIC, 2, (uint32_t)(28 + json.count + glb->binary.count),
                                 (uint32_t)json.count, GLB_JSON};
        const uint32_t middle[] = {(uint32_t)glb->binary.count, GLB_BINARY};
        text_add_bytes(file, head, sizeof head);
        text_add_bytes(file, json.items, (size_t)json.count);
        text_add_bytes(file, middle, sizeof middle);
        text_add_bytes(file, glb->binary.items, (size_t)glb->binary.count);
    }
    list_free(&json);
    TRY(status);
    return list_status(file);
}

void glb_free(Glb *glb) {
    list_free(&glb->binary);
    list_free(&glb->views.text);
    list_free(&glb->accessors.text);
    list_free(&glb->meshes.text);
    list_free(&glb->nodes.text);
    list_free(&glb->materials.text);
}
