/* The document round the nodes that glb.c has added. */
#include "formats/gltf/glb.h"

static void add_picture(Glb *glb, Text *json) {
    text_add(json,
             "\"textures\":[{\"source\":0,\"sampler\":0}],\"samplers\":[{\"magFilter\":9729,"
             "\"minFilter\":9987,\"wrapS\":33071,\"wrapT\":33071}],"
             "\"images\":[{\"mimeType\":\"image/png\",\"bufferView\":%d}],",
             glb_next_item(&glb->views));
    text_add(&glb->views.text, "{\"buffer\":0,\"byteOffset\":%lld,\"byteLength\":%lld}",
             (long long)glb->binary.count, (long long)glb->png->count);
    text_add_bytes(&glb->binary, glb->png->items, (size_t)glb->png->count);
    glb_pad(&glb->binary, 0);
}

static Status add_json(Glb *glb, Text *json) {
    const char *packing = "\"KHR_mesh_quantization\",\"EXT_meshopt_compression\"";
    text_add(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"graben\"},");
    if (glb->packed)
        text_add(json, "\"extensionsRequired\":[%s],", packing);
    if (glb->packed || glb->has_copies)
        text_add(json, "\"extensionsUsed\":[%s%s%s],", glb->packed ? packing : "",
                 glb->packed && glb->has_copies ? "," : "",
                 glb->has_copies ? "\"EXT_mesh_gpu_instancing\"" : "");
    if (glb->png)
        add_picture(glb, json);
    const GlbItems *const lists[] = {&glb->nodes, &glb->meshes, &glb->materials, &glb->accessors,
                                     &glb->views};
    const char *const names[] = {"nodes", "meshes", "materials", "accessors", "bufferViews"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        TRY(list_status(&lists[i]->text));
        text_add(json, "\"%s\":[%s],", names[i], text_string(&lists[i]->text));
    }
    text_add(json, "\"buffers\":[{\"byteLength\":%lld}", (long long)glb->binary.count);
    if (glb->packed)
        text_add(json,
                 ",{\"byteLength\":%lld,\"extensions\":{\"EXT_meshopt_compression\":{\"fallback\":"
                 "true}}}",
                 (long long)glb->unpacked_bytes);
    text_add(json, "],\"scene\":0,\"scenes\":[{\"nodes\":[");
    for (int i = 0; i < glb->nodes.count; i++)
        text_add(json, "%s%d", i ? "," : "", i);
    text_add(json, "]}]}");
    glb_pad(json, ' ');
    TRY(list_status(&glb->binary));
    return list_status(json);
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
