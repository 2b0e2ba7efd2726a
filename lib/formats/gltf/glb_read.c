#include "formats/gltf/glb_read.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#include "formats/gltf/glb.h"

enum { MOST_ITEMS = 1 << 22 };

Status glb_split(const Text *file, GlbParts *parts) {
    const char *bytes = file->items;
    uint32_t head[5] = {0}, middle[2] = {0};
    if (file->count >= (int64_t)sizeof head)
        memcpy(head, bytes, sizeof head);
    const int64_t json_end = (int64_t)sizeof head + head[3],
                  start = json_end + (int64_t)sizeof middle;
    if (start <= file->count)
        memcpy(middle, bytes + json_end, sizeof middle);
    if (head[0] != GLB_MAGIC || head[1] != 2 || head[2] != file->count || head[4] != GLB_JSON ||
        middle[1] != GLB_BINARY || start + middle[0] != file->count)
        return FAIL("it is not a whole binary glTF 2.0 file");
    *parts = (GlbParts){bytes + sizeof head, (const uint8_t *)bytes + start, head[3], middle[0]};
    return OK;
}

static Status unpack(const GlbParts *parts, GlbSpan span, bool is_indices, Pool *pool,
                     uint8_t **raw) {
    const bool has_stride =
        is_indices ? span.stride == 2 || span.stride == 4 : span.stride == 8 || span.stride == 12;
    if (!has_stride || span.offset < 0 || span.bytes < 0 || span.count < 1 ||
        (span.packed != 0 && span.count > MOST_ITEMS) ||
        span.offset + span.bytes > (double)parts->binary_bytes ||
        (is_indices && fmod(span.count, 3) != 0) ||
        (span.packed == 0 && span.bytes < span.count * span.stride))
        return FAIL("a mesh's data does not fit its description");
    const size_t count = (size_t)span.count, stride = (size_t)span.stride,
                 bytes = (size_t)span.bytes;
    const uint8_t *from = parts->binary + (int64_t)span.offset;
    *raw = pool_take(pool, (int64_t)count, stride);
    TRY(pool_status(pool));
    if (span.packed == 0)
        memcpy(*raw, from, count * stride);
    else if (is_indices ? meshopt_decodeIndexBuffer(*raw, count, stride, from, bytes)
                        : meshopt_decodeVertexBuffer(*raw, count, stride, from, bytes))
        return FAIL("a mesh does not decode");
    return OK;
}

Status glb_read_positions(const GlbParts *parts, GlbSpan span, Pool *pool, float **positions) {
    uint8_t *raw;
    TRY(unpack(parts, span, false, pool, &raw));
    *positions =
        span.stride == 12 ? (float *)raw : POOL_ARRAY(pool, float, 3 * (int64_t)span.count);
    TRY(pool_status(pool));
    for (int64_t i = 0; span.stride == 8 && i < (int64_t)span.count; i++)
        for (int axis = 0; axis < 3; axis++)
            (*positions)[3 * i + axis] = ((const uint16_t *)raw)[4 * i + axis];
    return OK;
}

Status glb_read_indices(const GlbParts *parts, GlbSpan span, int64_t vertices, Pool *pool,
                        uint32_t **indices) {
    uint8_t *raw;
    TRY(unpack(parts, span, true, pool, &raw));
    *indices = POOL_ARRAY(pool, uint32_t, (int64_t)span.count);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < (int64_t)span.count; i++) {
        (*indices)[i] = span.stride == 2 ? ((const uint16_t *)raw)[i] : ((const uint32_t *)raw)[i];
        if ((*indices)[i] >= vertices)
            return FAIL("a triangle names a vertex that is not there");
    }
    return OK;
}
