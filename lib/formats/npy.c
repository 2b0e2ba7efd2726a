#include "formats/npy.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"

enum { SIGNATURE_BYTES = 6, MAX_HEADER_BYTES = 4096, HEADER_ALIGN = 64 };

/* The header is a Python dictionary of three keys. */
static const char *value_after(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": (") : "";
}

static Status read_type(const char *descr, RawType *type) {
    const bool is_short = *descr && descr[1] && descr[2] && descr[3] && strchr("'\"", descr[3]);
    if (!is_short || !strchr("<>|=", *descr) || !strchr("biuf", descr[1]) ||
        !strchr(descr[1] == 'f' ? "248" : "1248", descr[2]))
        return FAIL("its values are not plain real numbers; save array.astype(\"f4\")");
    *type = (RawType){(char)(descr[1] == 'b' ? 'u' : descr[1]), descr[2] - '0', *descr == '>'};
    return OK;
}

static Status read_shape(const char *shape, NpyArray *array) {
    int64_t sides[3] = {0}, count = 0;
    for (char *end; *shape >= '0' && *shape <= '9'; shape = end + strspn(end, "L, "))
        sides[min_i64(count++, 2)] = strtoll(shape, &end, 10);
    /* rasterio gives even one band an axis of its own. */
    const int skip = count == 3 && sides[0] == 1 && sides[2] != 3;
    const bool is_color = count == 3 && sides[2] == 3 && array->type.kind == 'u' &&
                          array->type.bytes == 1 && !array->by_columns;
    if (count != 2 + skip && !is_color && !(count == 3 && sides[2] == 1))
        return FAIL("it has %lld axes; save an array of rows and columns", (long long)count);
    array->height = sides[skip];
    array->width = sides[skip + 1];
    array->channels = is_color ? 3 : 1;
    const Frame frame = frame_of_world(array->width, array->height, 1, false);
    return frame_check(&frame);
}

Status npy_read(const Text *file, NpyArray *array) {
    const uint8_t *bytes = file->items;
    if (file->count < 12 || memcmp(bytes, NPY_SIGNATURE, SIGNATURE_BYTES) != 0)
        return FAIL("not a .npy file");
    const int64_t start = bytes[SIGNATURE_BYTES] == 1 ? 10 : 12;
    uint32_t length = 0;
    memcpy(&length, bytes + 8, (size_t)start - 8);
    if (length >= MAX_HEADER_BYTES || start + length > file->count)
        return FAIL("a damaged or cut .npy: its header is over %d bytes, or is not all there",
                    MAX_HEADER_BYTES);
    char header[MAX_HEADER_BYTES] = {0};
    memcpy(header, bytes + start, length);
    *array = (NpyArray){.by_columns = starts_with(value_after(header, "fortran_order"), "True"),
                        .samples = bytes + start + length};
    TRY(read_type(value_after(header, "descr"), &array->type));
    TRY(read_shape(value_after(header, "shape"), array));
    const int64_t wanted = array->width * array->height * array->channels * array->type.bytes;
    if (file->count - start - length != wanted)
        return FAIL("a damaged or cut .npy: it has %lld bytes of samples, and its shape takes %lld",
                    (long long)(file->count - start - length), (long long)wanted);
    return OK;
}

Status npy_decode(const NpyArray *array, float *values) {
    const int64_t width = array->width, height = array->height, cells = width * height;
    if (array->channels == 3) {
        layer_read(&(Layer){.type = LAYER_RGB8, .data = (void *)array->samples}, 0, cells, values);
        return OK;
    }
    Pool pool = {0};
    float *stored = array->by_columns ? POOL_ARRAY(&pool, float, cells) : values;
    TRY(pool_status(&pool));
    raw_decode(array->type, array->samples, cells, stored);
    PARALLEL_FOR(y, 0, array->by_columns ? height : 0, cells)
        for (int64_t x = 0; x < width; x++)
            values[y * width + x] = stored[x * height + y];
    pool_free(&pool);
    return OK;
}

void npy_write(const Frame *frame, const Layer *layer, FILE *file) {
    char header[2 * HEADER_ALIGN];
    const int length = (int)sizeof header - 10;
    snprintf(
        header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%lld, %lld%s), }",
        layer->type == LAYER_F32   ? "<f4"
        : layer->type == LAYER_U16 ? "<u2"
                                   : "|u1",
        (long long)frame->height, (long long)frame->width, layer->type == LAYER_RGB8 ? ", 3" : "");
    fprintf(file, NPY_SIGNATURE "%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, header);
    fwrite(layer->data, (size_t)layer_bytes(frame, layer), 1, file);
}
