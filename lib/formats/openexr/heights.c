#include "formats/openexr/heights.h"

#include <OpenEXR/openexr.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "formats/raw.h"

static int64_t read_bytes(exr_const_context_t context, void *data, void *bytes, uint64_t count,
                          uint64_t offset, exr_stream_error_func_ptr_t on_error) {
    (void)context, (void)on_error;
    const Text *file = data;
    const uint64_t left = offset < (uint64_t)file->count ? (uint64_t)file->count - offset : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(bytes, (const char *)file->items + offset, count);
    return (int64_t)count;
}

static int64_t size_of(exr_const_context_t context, void *data) {
    (void)context;
    return ((const Text *)data)->count;
}

static void stay_silent(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

static Status status_of(exr_result_t result) {
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return FAIL("this OpenEXR library cannot read its compression; save it with ZIP");
    return result ? FAIL("a damaged or cut EXR: %s", exr_get_default_error_message(result)) : OK;
}

typedef struct {
    exr_context_t context;
    exr_attr_box2i_t window;
    bool is_tiled;
    int32_t block_width, block_height;
    int index; /* of the channel */
} ExrPart;

static Status choose_channel(ExrPart *part, int number, Pool *pool, ExrChannel *channel) {
    const exr_attr_chlist_t *list;
    TRY(status_of(exr_get_channels(part->context, 0, &list)));
    channel->channels = list->num_channels;
    if (number > list->num_channels)
        return FAIL("it has no band %d, only %d", number, list->num_channels);
    part->index = number ? number - 1 : list->num_channels == 1 ? 0 : -1;
    for (const char *wanted = "YRZ"; *wanted && part->index < 0; wanted++)
        for (int i = list->num_channels - 1; i >= 0; i--) {
            const char *name = list->entries[i].name.str, *dot = strrchr(name, '.');
            part->index = strcmp(dot ? dot + 1 : name, (char[]){*wanted, 0}) ? part->index : i;
        }
    part->index = (int)max_i64(part->index, 0);
    const char *name = list->entries[part->index].name.str;
    channel->name = pool_text(pool, name, strlen(name));
    exr_compression_t packing;
    TRY(status_of(exr_get_compression(part->context, 0, &packing)));
    for (int i = 0; i < list->num_channels; i++) {
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return FAIL("it has subsampled channels; save it as RGB or grey");
        /* Version 3.1 of the library mixes these up, with no error. */
        if ((packing == EXR_COMPRESSION_B44 || packing == EXR_COMPRESSION_B44A) &&
            list->entries[i].pixel_type != EXR_PIXEL_HALF)
            return status_of(EXR_ERR_FEATURE_NOT_IMPLEMENTED);
    }
    return OK;
}

static Status describe(ExrPart *part, ExrChannel *channel) {
    exr_storage_t storage;
    TRY(status_of(exr_get_storage(part->context, 0, &storage)));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return FAIL("a deep EXR, which is no raster");
    TRY(status_of(exr_get_data_window(part->context, 0, &part->window)));
    channel->width = (int64_t)part->window.max.x - part->window.min.x + 1;
    channel->height = (int64_t)part->window.max.y - part->window.min.y + 1;
    const Frame frame = frame_of_world(channel->width, channel->height, 1, false);
    TRY(frame_check(&frame));
    part->is_tiled = storage == EXR_STORAGE_TILED;
    part->block_width = (int32_t)channel->width;
    return status_of(
        part->is_tiled
            ? exr_get_tile_sizes(part->context, 0, 0, 0, &part->block_width, &part->block_height)
            : exr_get_scanlines_per_chunk(part->context, 0, &part->block_height));
}

/* Each row holds its channels in turn. Version 3.1 of the library cannot pick out just one. */
static void unpack(const exr_decode_pipeline_t *decoder, int index, int64_t stride, float *values) {
    const uint8_t *bytes = decoder->unpacked_buffer;
    for (int64_t y = 0; y < decoder->chunk.height; y++)
        for (int i = 0; i < decoder->channel_count; i++) {
            const exr_coding_channel_info_t *own = &decoder->channels[i];
            const RawType type = {own->data_type == EXR_PIXEL_UINT ? 'u' : 'f',
                                  own->bytes_per_element, false};
            if (i == index)
                raw_decode(type, bytes, own->width, values + y * stride);
            bytes += (int64_t)own->width * type.bytes;
        }
}

static exr_result_t read_block(const ExrPart *part, const ExrChannel *channel, int across,
                               int down) {
    const int top = down * part->block_height;
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = {0};
    exr_result_t result =
        part->is_tiled
            ? exr_read_tile_chunk_info(part->context, 0, across, down, 0, 0, &chunk)
            : exr_read_scanline_chunk_info(part->context, 0, part->window.min.y + top, &chunk);
    if (result || (result = exr_decoding_initialize(part->context, 0, &chunk, &decoder)))
        return result;
    result = exr_decoding_choose_default_routines(part->context, 0, &decoder);
    decoder.unpack_and_convert_fn = NULL;
    result = result ? result : exr_decoding_run(part->context, 0, &decoder);
    if (!result)
        unpack(&decoder, part->index, channel->width,
               channel->values + top * channel->width + (int64_t)across * part->block_width);
    exr_decoding_destroy(part->context, &decoder);
    return result;
}

static Status read_part(ExrPart *part, int number, Pool *pool, ExrChannel *channel) {
    TRY(describe(part, channel));
    TRY(choose_channel(part, number, pool, channel));
    const int64_t cells = channel->width * channel->height;
    channel->values = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    const int64_t across = ceil_div(channel->width, part->block_width);
    exr_result_t worst = EXR_ERR_SUCCESS;
    PARALLEL_JOBS_WITH(cells, reduction(max : worst))
    for (int64_t down = 0; down < ceil_div(channel->height, part->block_height); down++)
        for (int i = 0; i < across && worst <= EXR_ERR_SUCCESS; i++)
            worst = read_block(part, channel, i, (int)down);
    return status_of(worst);
}

Status openexr_read(const Text *file, int number, Pool *pool, ExrChannel *channel) {
    exr_context_initializer_t start = EXR_DEFAULT_CONTEXT_INITIALIZER;
    start.user_data = (void *)file;
    start.read_fn = read_bytes;
    start.size_fn = size_of;
    start.error_handler_fn = stay_silent;
    ExrPart part = {0};
    TRY(status_of(exr_start_read(&part.context, "input", &start)));
    const Status status = read_part(&part, number, pool, channel);
    exr_finish(&part.context);
    return status;
}
