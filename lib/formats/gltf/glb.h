/* Writes binary glTF 2.0: a tree of named nodes, and their meshes. */
#ifndef GRABEN_FORMATS_GLTF_GLB_H
#define GRABEN_FORMATS_GLTF_GLB_H

#include "base/json_write.h"
#include "formats/mesh.h"

typedef enum {
    GLB_MATT,     /* white, for meshes that are coloured by their vertices */
    GLB_WATER,    /* glossy and clear, with one colour */
    GLB_PICTURED, /* under the file's picture */
    GLB_MATERIALS
} GlbMaterial;

/* Some of a mesh's triangles, under one material. */
typedef struct {
    const Mesh *mesh;
    int material;
    bool is_colored;
    float picture_m[4]; /* the x and z where UVs are 0, and their reach to 1; none if that is 0 */
    /* Further sets of colours that hold weights: four bytes a vertex, a set after another. */
    const uint8_t *weights;
    int weight_sets;
} GlbPart;

typedef struct {
    float translation[3], rotation[4], scale[3];
} GlbCopy;

typedef struct {
    const char *name;
    double origin_m[3];
    /* If above 0, a packed file holds positions as 16-bit multiples of this, from 0 up. */
    double step_m;
    /* The mesh is drawn at each of these, if there are any. Only a packed file uses an extension
     * for that; in another, each is a child of this node. */
    const GlbCopy *copies;
    int64_t copy_count;
} GlbNode;

/* A JSON array's items so far. */
typedef struct {
    Text text;
    int count;
} GlbItems;

/* Starts as {0}, but for the first three. */
typedef struct {
    bool packed;     /* with KHR_mesh_quantization and EXT_meshopt_compression */
    const Text *png; /* or NULL */
    FILE *drain;     /* or NULL. It takes the binary part as that is made, and keeps any error */
    Text binary;
    int64_t drained_bytes; /* of the binary part, before what `binary` holds */
    int64_t unpacked_bytes;
    GlbItems views, accessors, meshes, nodes, materials;
    List roots;                          /* of int: the nodes that have no parent yet */
    int material_numbers[GLB_MATERIALS]; /* one more than the index; 0 if unused */
    bool has_copies;
} Glb;

/* Call once, before any thread packs a file. */
void glb_start(void);

/* Each gives a material's index. A paint is matt, shows from both sides, and is `gain` times as
 * bright as its sRGB colour. */
int glb_material(Glb *glb, GlbMaterial material);
int glb_paint(Glb *glb, const char *name, uint32_t rgb, double gain);

/* Adds a node with a mesh of its own. If all the parts are empty, it adds nothing. */
Status glb_add(Glb *glb, const GlbNode *node, const GlbPart *parts, int count);

/* The same for one part, which is coloured if it is matt. */
Status glb_add_simple(Glb *glb, const GlbNode *node, const Mesh *mesh, GlbMaterial material);

/* Adds a parent for the nodes since roots.count was `first`, if there are any. */
void glb_group(Glb *glb, const char *name, const double origin_m[3], int64_t first);

/* Appends all that comes before the binary part, which is then complete. It needs a node. */
Status glb_head(Glb *glb, Text *file);

/* Appends the whole of a file that has no drain. */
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

/* 8-bit sRGB as a share of white's light. */
double glb_linear(int srgb);

/* Ends a view's bytes. */
void glb_end_view(Glb *glb);

/* To a multiple of four bytes. */
static inline void glb_pad(Text *text, char filler) {
    while (text->count % 4 && text->refused_bytes == 0)
        text_add_bytes(text, &filler, 1);
}

#define GLB_MESHOPT "EXT_meshopt_compression"
#define GLB_INSTANCING "EXT_mesh_gpu_instancing"

enum { GLB_MAGIC = 0x46546c67, GLB_JSON = 0x4e4f534a, GLB_BINARY = 0x004e4942 };

#endif
