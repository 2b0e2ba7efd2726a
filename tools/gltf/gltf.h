/* A folder of glTF files. Each call dies on trouble. */
#ifndef GRABEN_GLTF_GLTF_H
#define GRABEN_GLTF_GLTF_H

#include "cli/export/scene.h"
#include "export/gltf/chunk.h"

#define SCENE_FILE "scene.glb"

enum { GLTF_MAX_CHUNKS = 1 << 18 };

typedef struct {
    Text entries; /* of the manifest's list */
    int64_t chunks, bytes, instances;
    double low_m, high_m;
} GltfTally;

/* Puts every chunk in the open bundle. */
GltfTally gltf_put_chunks(const Scene *scene, const ChunkPlan *plan, bool packed);

/* Puts the scene's file and its pictures in the open bundle, and appends their part of the
 * manifest. */
void gltf_put_scene(const Scene *scene, double land_top_m, Text *entry);

/* Reports the scene's faults, given jq's lines for the manifest. False if that has no scene. */
bool gltf_check_scene(const char *folder, const char *manifest, Mosaic *source);

/* Gives the exit status. `source` may be NULL. */
int gltf_check(const char *folder, const char *source);

#endif
