/* Writes binary glTF 2.0: a flat list of named nodes, each with a mesh of its own. */
#ifndef GRABEN_FORMATS_GLTF_GLB_H
#define GRABEN_FORMATS_GLTF_GLB_H

#include "base/json_write.h"
#include "formats/mesh.h"

typedef enum {
    GLB_MATT,     /* coloured by its vertices */
    GLB_WATER,    /* glossy and clear, with one colour */
    GLB_PICTURED, /* under the file's picture, which covers `picture_m` from the mesh's origin */
    GLB_MATERIALS
} GlbMaterial;

typedef struct {
    float translation[3], rotation[4], scale[3];
} GlbCopy;

typedef struct {
    const char *name;
    GlbMaterial material;
    double origin_m[3];
    /* If above 0, a packed file holds positions as 16-bit multiples of this, from 0 up. */
    double step_m;
    const GlbCopy *copies; /* the mesh is drawn at each of these, if there are any */
    int64_t copy_count;
} GlbNode;

/* A JSON array's items so far. */
typedef struct {
    Text text;
    int count;
} GlbItems;

/* Starts as {0}, but for the first three. */
typedef struct {
    bool packed;        /* with KHR_mesh_quantization and EXT_meshopt_compression */
    const Text *png;    /* or NULL */
    float picture_m[2]; /* east and south */
    Text binary;
    int64_t unpacked_bytes;
    GlbItems views, accessors, meshes, nodes, materials;
    int material_numbers[GLB_MATERIALS]; /* one more than the index; 0 if unused */
    bool has_copies;
} Glb;

/* Call once, before any thread packs a file. */
void glb_start(void);

/* An empty mesh adds nothing. */
Status glb_add(Glb *glb, const GlbNode *node, const Mesh *mesh);

/* Appends the file's bytes. It needs at least one node. */
Status glb_finish(Glb *glb, Text *file);
void glb_free(Glb *glb);

/* Opens the next item's object. */
static inline Json glb_next_item(GlbItems *items) {
    Json json = {&items->text, .is_compact = true, .has_item = items->count++ > 0};
    json_object(&json, NULL);
    return json;
}

/* Where a view's bytes lie. */
static inline void glb_add_range(Json *json, int buffer, int64_t offset, int64_t bytes) {
    json_integer(json, "buffer", buffer);
    json_integer(json, "byteOffset", offset);
    json_integer(json, "byteLength", bytes);
}

/* To a multiple of four bytes. */
static inline void glb_pad(Text *text, char filler) {
    while (text->count % 4 && text->refused_bytes == 0)
        text_add_bytes(text, &filler, 1);
}

#define GLB_MESHOPT "EXT_meshopt_compression"
#define GLB_INSTANCING "EXT_mesh_gpu_instancing"

enum { GLB_MAGIC = 0x46546c67, GLB_JSON = 0x4e4f534a, GLB_BINARY = 0x004e4942 };

#endif
