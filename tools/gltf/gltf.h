/* A folder of glTF chunks. Each call dies on trouble. */
#ifndef GRABEN_GLTF_GLTF_H
#define GRABEN_GLTF_GLTF_H

#include "cli/export/scene.h"
#include "export/gltf/chunk.h"

enum { GLTF_MAX_CHUNKS = 1 << 18 };

typedef struct {
    Text entries; /* of the manifest's list */
    int64_t chunks, bytes, instances;
    double low_m, high_m;
} GltfTally;

/* Puts every chunk in the open bundle. */
GltfTally gltf_put_chunks(const Scene *scene, const ChunkPlan *plan, bool packed);

/* Gives the exit status. `source` may be NULL. */
int gltf_check(const char *folder, const char *source);

#endif
