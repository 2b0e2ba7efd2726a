/* Reads a mesh back from a binary glTF file, once jq has said where it lies. */
#ifndef GRABEN_FORMATS_GLTF_GLB_READ_H
#define GRABEN_FORMATS_GLTF_GLB_READ_H

#include "base/text.h"

typedef struct {
    const char *json;
    const uint8_t *binary;
    int64_t json_bytes, binary_bytes;
} GlbParts;

Status glb_split(const Text *file, GlbParts *parts);

/* As a file states them, and so not yet to be trusted. */
typedef struct {
    double packed, offset, bytes, count, stride;
} GlbSpan;

/* Three floats for each vertex, before its node's scale and translation. */
Status glb_read_positions(const GlbParts *parts, GlbSpan span, Pool *pool, float **positions);

/* Fails on an index that is not below `vertices`. */
Status glb_read_indices(const GlbParts *parts, GlbSpan span, int64_t vertices, Pool *pool,
                        uint32_t **indices);

#endif
