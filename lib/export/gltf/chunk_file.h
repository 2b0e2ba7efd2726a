/* A chunk as glTF files. */
#ifndef GRABEN_EXPORT_GLTF_CHUNK_FILE_H
#define GRABEN_EXPORT_GLTF_CHUNK_FILE_H

#include "export/gltf/chunk.h"
#include "mosaic/scatter/instances.h"

typedef struct {
    bool packed;
    const List *kinds; /* of the things that stand in the chunk */
    const Instance *items;
    int64_t item_count;
    Mesh *cavities;   /* for level 0, from the north-west corner at the sea's level; or NULL */
    const Mix *mixes; /* the materials at each post; or NULL */
} ChunkContents;

typedef struct {
    Text bytes; /* empty if the level has nothing to draw */
    int64_t triangles;
    float error_m;
    double bounds_m[6]; /* the three least coordinates, and the three greatest */
} ChunkFile;

/* Encodes one level of a chunk that has been read. The caller frees the bytes. */
Status chunk_encode(const Chunk *chunk, int level, const ChunkContents *contents, ChunkFile *file);

/* A window as one small file that needs no extension: a mesh with a picture on it. */
Status overview_encode(Mosaic *ground, const double window_m[4], double land_top_m, Text *file);

#endif
