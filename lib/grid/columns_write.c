#include "grid/columns.h"

#include "base/numeric.h"
#include "base/parallel.h"

enum { BAND_ROWS = 16, MOST_NUMBER_BYTES = 5 };

SIMD_INLINE uint8_t *write_number(uint8_t *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

SIMD_INLINE uint64_t without_sign(int64_t value) {
    return value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
}

SIMD_INLINE int64_t gap_under(const Column *column, int i) {
    return i < column->count ? column->slabs[i].foot - (i ? column->slabs[i - 1].top : 0) : 0;
}

SIMD_INLINE int64_t thickness_of(const Column *column, int i) {
    return i < column->count ? column->slabs[i].top - column->slabs[i].foot : 0;
}

void columns_put(ColumnWriter *writer, const Column *column) {
    List *code = &writer->code;
    Column *before = &writer->previous;
    const int count = column->count;
    const int64_t most = (1 + count) * (1 + 2 * (int64_t)MOST_NUMBER_BYTES);
    if ((!code->items || code->count + most > code->capacity) && !list_reserve(code, most, 1))
        return;
    unsigned flags = count != before->count ? COLUMN_NEW_MATERIALS : 0;
    for (int i = 0; i < count; i++) {
        if (i < before->count && column->slabs[i].material != before->slabs[i].material)
            flags |= COLUMN_NEW_MATERIALS;
        if (gap_under(column, i) != gap_under(before, i))
            flags |= COLUMN_NEW_GAPS;
    }
    uint8_t *out = write_number((uint8_t *)code->items + code->count,
                                without_sign(column->fold - before->fold) << 2 | flags);
    if (flags & COLUMN_NEW_MATERIALS) {
        *out++ = (uint8_t)count;
        for (int i = 0; i < count; i++)
            *out++ = column->slabs[i].material;
    }
    for (int i = 0; i < count; i++) {
        if (flags & COLUMN_NEW_GAPS)
            out = write_number(out, without_sign(gap_under(column, i) - gap_under(before, i)));
        out = write_number(out, without_sign(thickness_of(column, i) - thickness_of(before, i)));
    }
    code->count = out - (uint8_t *)code->items;
    before->fold = column->fold;
    before->count = count;
    for (int i = 0; i < count && i < COLUMN_MAX_SLABS; i++) {
        before->slabs[i].foot = column->slabs[i].foot;
        before->slabs[i].top = column->slabs[i].top;
        before->slabs[i].material = column->slabs[i].material;
    }
}

void columns_put_strip(ColumnWriter *writer, const Columns *from, int64_t x, int64_t y) {
    const int64_t strip = y * from->strips + x / COLUMN_STRIP;
    const uint32_t start = strip ? from->ends[strip - 1] : 0;
    text_add_bytes(&writer->code, from->code + start, from->ends[strip] - start);
}

typedef struct {
    List code;
    int64_t start;
} Band;

/* `ends` count from the start of each band. */
static Status join_bands(const Frame *frame, const Pile *pile, Band *bands, const int64_t *ends,
                         Pool *pool, Layer *layer) {
    const int64_t strips = ceil_div(frame->width, COLUMN_STRIP);
    const int64_t count = ceil_div(frame->height, BAND_ROWS);
    const int64_t table =
        COLUMN_PREAMBLE_BYTES + 4 * (pile->contact_count + strips * frame->height);
    int64_t bytes = 0;
    for (int64_t i = 0; i < count; i++) {
        TRY(list_status(&bands[i].code));
        bands[i].start = bytes;
        bytes += bands[i].code.count;
    }
    if (table + bytes > COLUMNS_MAX_BYTES)
        return FAIL("a volume holds at most 4 GiB; make it in smaller tiles");
    uint32_t *words = pool_take(pool, table + bytes, 1);
    TRY(pool_status(pool));
    memcpy(words,
           (uint32_t[]){(uint32_t)frame->width, (uint32_t)frame->height, (uint32_t)pile->bedded,
                        (uint32_t)pile->contact_count},
           COLUMN_PREAMBLE_BYTES);
    for (int64_t i = 0; i < pile->contact_count; i++)
        words[4 + i] = (uint32_t)pile->contacts[i];
    PARALLEL_JOBS(frame_cells(frame) / 16)
    for (int64_t i = 0; i < count; i++) {
        const int64_t end = min_i64((i + 1) * BAND_ROWS, frame->height) * strips;
        for (int64_t strip = i * BAND_ROWS * strips; strip < end; strip++)
            words[4 + pile->contact_count + strip] = (uint32_t)(bands[i].start + ends[strip]);
        memcpy((uint8_t *)words + table + bands[i].start, bands[i].code.items,
               (size_t)bands[i].code.count);
    }
    layer->type = LAYER_COLUMNS;
    layer->data = words;
    layer->column_bytes = table + bytes;
    layer->labels = pile->labels;
    layer->label_count = pile->materials;
    layer->checksums = NULL;
    return OK;
}

Status columns_make(const Frame *frame, const Pile *pile, StripMaker *make, void *context,
                    Pool *pool, Layer *layer) {
    const int64_t strips = ceil_div(frame->width, COLUMN_STRIP);
    const int64_t count = ceil_div(frame->height, BAND_ROWS);
    Pool scratch = {0};
    Band *bands = POOL_ARRAY(&scratch, Band, count);
    int64_t *ends = POOL_ARRAY(&scratch, int64_t, strips * frame->height);
    Status status = pool_status(&scratch);
    if (!status.failed) {
        PARALLEL_JOBS(frame_cells(frame))
        for (int64_t band = 0; band < count; band++) {
            ColumnWriter writer = {0};
            const int64_t end = min_i64((band + 1) * BAND_ROWS, frame->height);
            for (int64_t y = band * BAND_ROWS; y < end; y++)
                for (int64_t x = 0; x < frame->width; x += COLUMN_STRIP) {
                    writer.previous.fold = writer.previous.count = 0;
                    make(context, x, y, min_i64(COLUMN_STRIP, frame->width - x), &writer);
                    ends[y * strips + x / COLUMN_STRIP] = writer.code.count;
                }
            bands[band].code = writer.code;
        }
        status = join_bands(frame, pile, bands, ends, pool, layer);
        for (int64_t band = 0; band < count; band++)
            list_free(&bands[band].code);
    }
    pool_free(&scratch);
    return status;
}

typedef struct {
    Columns whole;
    int64_t left, top;
} Window;

static void cut_strip(void *context, int64_t x, int64_t y, int64_t count, ColumnWriter *writer) {
    const Window *window = context;
    const Columns *whole = &window->whole;
    const int64_t left = wrap_i64(window->left + x, whole->width);
    if (left % COLUMN_STRIP == 0 && count == min_i64(COLUMN_STRIP, whole->width - left)) {
        columns_put_strip(writer, whole, left, window->top + y);
        return;
    }
    ColumnCursor cursor = {0};
    for (int64_t i = 0; i < count; i++)
        columns_put(writer,
                    columns_at(whole, wrap_i64(left + i, whole->width), window->top + y, &cursor));
}

Status columns_cut(const Layer *whole, int64_t left, int64_t top, const Frame *frame, Pool *pool,
                   Layer *part) {
    Window window = {columns_view(whole), left, top};
    *part = *whole;
    return columns_make(frame, &window.whole.pile, cut_strip, &window, pool, part);
}
