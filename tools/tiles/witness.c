#include "tiles/witness.h"

#include "base/checksum.h"
#include "tile/earthworks/channel.h"
#include "tile/refine/window.h"

/* A checksum for each row, folded into 64 bits as FNV-1a does. */
static uint64_t fold(uint64_t sum, uint64_t part) {
    return (sum ^ part) * 0x100000001b3U + 1;
}

void witness_add_frame(Text *text, const Frame *frame) {
    for (int key = 0; key < FRAME_KEYS; key++) {
        frame_add_value(text, frame, key);
        text_add(text, key < FRAME_KEYS - 1 ? "; " : "\n");
    }
}

void witness_add_layer(Text *text, const Frame *source, const Layer *layer, CoreBox box) {
    const int64_t size = layer_type_bytes(layer->type);
    uint64_t sum = 0;
    for (int64_t x = box.left, run; x < box.left + box.width; x += run) {
        const int64_t column = window_fold_column(source, x);
        const int64_t step = window_fold_column(source, x + 1) < column ? -1 : 1;
        for (run = 1; x + run < box.left + box.width; run++)
            if (window_fold_column(source, x + run) != column + step * run)
                break;
        const int64_t west = step > 0 ? column : column - run + 1;
        for (int64_t y = box.top; y < box.top + box.height; y++) {
            const int64_t first = window_fold_row(source, y) * source->width + west;
            sum = fold(sum, checksum_of((const char *)layer->data + first * size, run * size));
        }
    }
    text_add(text, "%s %s %016llx\n", layer->name, layer_type_name(layer->type),
             (unsigned long long)sum);
    for (int i = 0; i < layer->label_count; i++)
        text_add(text, "  %06x %s\n", layer->labels[i].rgb, layer->labels[i].name);
}

Status witness_add_decal(Text *text, const Frame *frame, const Decal *decal) {
    const CoreBox rows = decal_rows(decal, frame);
    Pool pool = {0};
    float *values = POOL_ARRAY(&pool, float, 2 * frame->width);
    TRY(pool_status(&pool));
    float *base = values + frame->width;
    uint64_t sum = 0;
    for (int64_t y = rows.top; y < rows.top + rows.height; y++) {
        if (!decal_row(decal, decal->values, frame, y, values))
            continue;
        if (decal->base_m)
            decal_row(decal, decal->base_m, frame, y, base);
        for (int64_t x = 0; x < frame->width; x++)
            base[x] = values[x] != 0 ? base[x] : 0;
        sum = fold(fold(sum, (uint64_t)y),
                   checksum_of(values, 2 * frame->width * (int64_t)sizeof *values));
    }
    if (sum)
        text_add(text, "decal %016llx\n", (unsigned long long)sum);
    if (sum && decal->base_m) /* a warning of drift names it */
        text_add(text, "  %s\n", decal->name);
    pool_free(&pool);
    return list_status(text);
}

void witness_add_segments(Text *text, const List *segments) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < segments->count; i++) {
        const ChannelSegment *segment = (const ChannelSegment *)segments->items + i;
        sum += fold(checksum_of(&segment->from, offsetof(ChannelEnd, reach)) * 0x100000001U,
                    checksum_of(&segment->to, offsetof(ChannelEnd, reach)));
    }
    text_add(text, "rivers %016llx\n", (unsigned long long)sum);
}

uint64_t witness_of_lock(const Lock *lock) {
    const LockPart *parts = lock->parts.items;
    uint64_t sum = 0;
    for (int64_t i = 0; i < lock->parts.count; i++)
        sum = fold(sum, checksum_of(parts[i].bytes, parts[i].count));
    return sum;
}
