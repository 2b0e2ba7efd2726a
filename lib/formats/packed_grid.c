/* Each band of rows is a zlib stream of what a predictor misses, one byte of each sample at a time.
 */
#include "formats/packed_grid.h"

#include <zlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "formats/deflate.h"
#include "grid/header.h"

enum { BAND_SAMPLES = 1 << 19, BAND_JOBS = 16, LENGTH_BYTES = 4, MOST_INFLATION = 1032 };

/* The first byte of a band. */
enum { BY_NOTHING, BY_WEST, BY_PLANE, PREDICTORS };

typedef struct {
    int64_t width, rows;
    LayerType type;
    uint8_t *samples;
    const uint8_t *stream;
    int64_t stream_bytes;
    Text packed;
    Status status;
} Band;

/* A colour is three numbers side by side, and any other sample is one. */
static int64_t channels_of(const Band *band) {
    return band->type == LAYER_RGB8 ? 3 : 1;
}

static int64_t number_bytes(const Band *band) {
    return layer_type_bytes(band->type) / channels_of(band);
}

static int64_t numbers_in(const Band *band) {
    return band->width * band->rows * channels_of(band);
}

/* Orders the bits of floats as their values. It is its own inverse. */
SIMD_INLINE uint32_t ordered(int64_t size, uint32_t bits) {
    return size == sizeof(float) && bits >> 31 ? bits ^ 0x7fffffffU : bits;
}

SIMD_INLINE uint32_t predict(int predictor, const uint32_t *at, bool has_west, bool has_north,
                             int64_t west, int64_t north) {
    const uint32_t beside = has_west && predictor != BY_NOTHING ? at[-west] : 0;
    return predictor == BY_PLANE && has_north
               ? beside + at[-north] - (has_west ? at[-north - west] : 0)
               : beside;
}

/* Misses are folded, 0, -1, 1, -2, so that small ones leave the high bytes 0. */
static void find_misses(const Band *band, int predictor, const uint32_t *numbers, uint8_t *planes) {
    const int64_t west = channels_of(band), north = band->width * west, count = numbers_in(band),
                  size = number_bytes(band);
    for (int64_t y = 0, i = 0; y < band->rows; y++)
        for (int64_t x = 0; x < north; x++, i++) {
            const uint32_t miss =
                numbers[i] - predict(predictor, numbers + i, x >= west, y > 0, west, north);
            const uint32_t folded = miss << 1 ^ (0U - (miss >> (8 * size - 1) & 1));
            for (int64_t plane = 0; plane < size; plane++)
                planes[plane * count + i] = (uint8_t)(folded >> 8 * plane);
        }
}

/* The plane's sum along a row, less the row above, is the sum of the misses. So `north` is all
 * that a row needs of the last, and only that sum runs in order. */
SIMD_INLINE void undo_row(const Band *band, const uint8_t *planes, int64_t size, int64_t channels,
                          uint32_t *restrict row, uint32_t *restrict north, uint8_t *samples) {
    const int64_t length = band->width * channels, count = numbers_in(band);
    const int predictor = *band->stream;
    SIMD_LOOP
    for (int64_t x = 0; x < length; x++) {
        uint32_t folded = 0;
        UNROLLED
        for (int64_t plane = 0; plane < size; plane++)
            folded |= (uint32_t)planes[plane * count + x] << 8 * plane;
        row[x] = folded >> 1 ^ (0U - (folded & 1));
    }
    for (int64_t channel = 0; channel < channels && predictor != BY_NOTHING; channel++) {
        uint32_t sum = 0;
        for (int64_t x = channel; x < length; x += channels)
            row[x] = sum += row[x];
    }
    const uint32_t carried = predictor == BY_PLANE ? ~0U : 0;
    SIMD_LOOP
    for (int64_t x = 0; x < length; x++) {
        north[x] = row[x] + (north[x] & carried);
        const uint32_t bits = ordered(size, north[x]);
        if (size == 4)
            ((uint32_t *)samples)[x] = bits;
        else if (size == 2)
            ((uint16_t *)samples)[x] = (uint16_t)bits;
        else
            samples[x] = (uint8_t)bits;
    }
}

SIMD_KERNEL(undo_misses, (const Band *band, const uint8_t *planes, uint32_t *rows),
            (band, planes, rows)) {
    const int64_t length = band->width * channels_of(band), size = number_bytes(band);
    for (int64_t at = 0; at < numbers_in(band); at += length) {
        uint8_t *samples = band->samples + at * size;
        if (size == 4)
            undo_row(band, planes + at, 4, 1, rows, rows + length, samples);
        else if (size == 2)
            undo_row(band, planes + at, 2, 1, rows, rows + length, samples);
        else
            undo_row(band, planes + at, 1, channels_of(band), rows, rows + length, samples);
    }
}

/* Room for any band of a grid. Bands share it, since fresh pages cost more than their work. */
typedef struct {
    uint32_t *numbers;
    uint8_t *planes;
} BandRoom;

static Status pack_band(Band *band, BandRoom room) {
    const int64_t count = numbers_in(band), size = number_bytes(band);
    uint32_t *numbers = memset(room.numbers, 0, (size_t)count * sizeof *numbers);
    uint8_t *planes = room.planes;
    for (int64_t i = 0; i < count; i++) {
        memcpy(&numbers[i], band->samples + i * size, (size_t)size);
        numbers[i] = ordered(size, numbers[i]);
    }
    for (int predictor = 0; predictor < PREDICTORS; predictor++) {
        Text trial = {0};
        find_misses(band, predictor, numbers, planes);
        text_add_bytes(&trial, &(uint8_t){(uint8_t)predictor}, 1);
        deflate_stream(planes, count * size, &trial);
        const bool is_best = !predictor || trial.count < band->packed.count;
        Text worse = is_best ? band->packed : trial;
        band->packed = is_best ? trial : band->packed;
        TRY(list_end(&worse));
    }
    return list_status(&band->packed);
}

static Status unpack_band(Band *band, BandRoom room) {
    const int64_t count = numbers_in(band), size = number_bytes(band);
    uint32_t *rows =
        memset(room.numbers, 0, (size_t)(2 * band->width * channels_of(band)) * sizeof *rows);
    uint8_t *planes = room.planes;
    uLongf length = (uLongf)(count * size);
    if (band->stream_bytes < 1 || *band->stream >= PREDICTORS ||
        uncompress(planes, &length, band->stream + 1, (uLong)band->stream_bytes - 1) != Z_OK ||
        length != (uLongf)(count * size))
        return FAIL("its samples cannot be unpacked");
    undo_misses(band, planes, rows);
    return OK;
}

static Status list_bands(const Grid *grid, List *bands) {
    const Frame *frame = &grid->frame;
    const int64_t rows = ceil_div(BAND_SAMPLES, frame->width);
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        if (layer->type == LAYER_COLUMNS)
            return FAIL("layer \"%s\" holds rock columns, which cannot be packed", layer->name);
        for (int64_t top = 0; top < frame->height; top += rows)
            LIST_PUSH(bands, Band,
                      (Band){frame->width, min_i64(rows, frame->height - top), layer->type,
                             .samples = (uint8_t *)layer->data +
                                        top * frame->width * layer_type_bytes(layer->type)});
    }
    return list_status(bands);
}

static Status each_band(const Grid *grid, const List *bands, Status (*work)(Band *, BandRoom)) {
    Band *all = bands->items;
    const int64_t parts = min_i64(bands->count, BAND_JOBS);
    PARALLEL_JOBS(frame_cells(&grid->frame))
    for (int64_t part = 0; part < parts; part++) {
        Pool pool = {0};
        const BandRoom room = {POOL_ARRAY(&pool, uint32_t, 3 * all->width * (all->rows + 1)),
                               POOL_ARRAY(&pool, uint8_t, 4 * all->width * all->rows)};
        const Status status = pool_status(&pool);
        for (int64_t i = part; i < bands->count; i += parts)
            all[i].status = status.failed ? status : work(&all[i], room);
        pool_free(&pool);
    }
    for (int64_t i = 0; i < bands->count; i++)
        TRY(all[i].status);
    return OK;
}

/* Frees the chunk. */
static void add_chunk(Text *packed, Text *chunk) {
    const uint32_t length = (uint32_t)chunk->count;
    text_add_bytes(packed, &length, LENGTH_BYTES);
    text_add_bytes(packed, text_string(chunk), length);
    list_free(chunk);
}

static Status take_chunk(const uint8_t **rest, const uint8_t *end, const uint8_t **chunk,
                         int64_t *bytes) {
    uint32_t length = 0;
    if (end - *rest >= LENGTH_BYTES)
        memcpy(&length, *rest, LENGTH_BYTES);
    if (end - *rest - LENGTH_BYTES < (int64_t)length)
        return FAIL("its samples are cut short");
    *chunk = *rest + LENGTH_BYTES;
    *bytes = length;
    *rest = *chunk + length;
    return OK;
}

Status grid_pack(const Grid *grid, Text *packed) {
    Text header = {0};
    List bands = {0};
    Status status = header_format(grid, &header);
    add_chunk(packed, &header);
    status = status.failed ? status : list_bands(grid, &bands);
    status = status.failed ? status : each_band(grid, &bands, pack_band);
    for (int64_t i = 0; i < bands.count; i++)
        add_chunk(packed, &((Band *)bands.items)[i].packed);
    list_free(&bands);
    return status.failed ? status : list_status(packed);
}

static Status take_header(const uint8_t **rest, const uint8_t *end, Grid *grid) {
    const uint8_t *header = NULL;
    int64_t bytes = 0, stated = 0;
    TRY(take_chunk(rest, end, &header, &bytes));
    TRY(header_measure((const char *)header, bytes, &stated));
    return stated == bytes ? header_parse((const char *)header, bytes, grid)
                           : FAIL("its header has the wrong length");
}

Status grid_unpack_header(const uint8_t *packed, int64_t count, Grid *grid) {
    return take_header(&packed, packed + count, grid);
}

static Status unpack_layers(const uint8_t *rest, const uint8_t *end, Grid *grid, List *bands) {
    int64_t room = MOST_INFLATION * (end - rest);
    for (Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        room -= layer_bytes(&grid->frame, layer);
        if (room < 0)
            return FAIL("it is too short for the samples that it claims");
        layer->data = POOL_ARRAY(&grid->pool, uint8_t, layer_bytes(&grid->frame, layer));
    }
    TRY(pool_status(&grid->pool));
    TRY(list_bands(grid, bands));
    for (Band *band = bands->items; band < (Band *)bands->items + bands->count; band++)
        TRY(take_chunk(&rest, end, &band->stream, &band->stream_bytes));
    return rest == end ? each_band(grid, bands, unpack_band) : FAIL("bytes follow its samples");
}

Status grid_unpack(const uint8_t *packed, int64_t count, Grid *grid) {
    const uint8_t *end = packed + count;
    TRY(take_header(&packed, end, grid));
    List bands = {0};
    const Status status = unpack_layers(packed, end, grid, &bands);
    list_free(&bands);
    return status;
}
