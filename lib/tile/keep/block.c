#include "tile/keep/block.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "formats/packed_grid.h"
#include "mosaic/mix.h"
#include "tile/refine/window.h"

/* A lock's coarse layer of that name, laid over a block; or NULL if it is none that tiles drape. */
static Status drape(const KeptTiles *kept, const char *name, const Frame *frame, Pool *pool,
                    float **values) {
    *values = NULL;
    if (keep_role(name) != KEEP_COVER)
        return OK;
    if (!kept->world->layer_count && lock_part(kept->lock, LOCK_WORLD))
        TRY(lock_grid(kept->lock, LOCK_WORLD, kept->world));
    const Layer *layer = grid_find(kept->world, name);
    if (!layer || layer->type != LAYER_F32)
        return OK;
    *values = POOL_ARRAY(pool, float, frame_cells(frame));
    TRY(pool_status(pool));
    return window_drape(&kept->world->frame, layer->data, frame, *values);
}

enum { NEEDS_SHAPE = 1, NEEDS_REST = 2 };

static void find_needs(const Handover *handover, uint8_t *needs) {
    const Frame *frame = handover->frame;
    PARALLEL_CELLS(frame_cells(frame))
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const KeepPlace place = keep_place(handover, i % frame->width, i / frame->width);
        needs[i] =
            (place.shape_gone < 1 ? NEEDS_SHAPE : 0) | (place.rest_gone < 1 ? NEEDS_REST : 0);
    }
}

static void blank(const Frame *frame, const uint8_t *needs, const Layer *layer) {
    const int64_t size = layer_type_bytes(layer->type);
    const int need = keep_role(layer->name) == KEEP_SHAPE ? NEEDS_SHAPE : NEEDS_REST;
    uint8_t *samples = layer->data;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        if (!(needs[i] & need))
            memset(samples + i * size, 0, (size_t)size);
}

static Status choose_layers(const Handover *handover, Grid *block, Grid *stored) {
    const Frame *frame = &block->frame;
    uint8_t *needs = POOL_ARRAY(&block->pool, uint8_t, frame_cells(frame));
    TRY(pool_status(&block->pool));
    find_needs(handover, needs);
    for (const Layer *layer = block->layers; layer < block->layers + block->layer_count; layer++) {
        Layer draped = *layer;
        float *values = NULL;
        blank(frame, needs, layer);
        if (layer->type == LAYER_F32)
            TRY(drape(handover->kept, layer->name, frame, &block->pool, &values));
        if ((draped.data = values))
            blank(frame, needs, &draped);
        if (!values || memcmp(values, layer->data, (size_t)layer_bytes(frame, layer)) != 0)
            TRY(grid_put(stored, layer));
    }
    return OK;
}

/* Red and blue are stored less green, and the first weight with the others added, which leaves
 * less to pack. `sign` is 1 to store them so, and -1 to undo it. */
static void decorrelate(const Grid *grid, int sign) {
    const int64_t count = frame_cells(&grid->frame);
    const Layer *color = grid_find(grid, "color"), *first = grid_find(grid, MIX_LAYERS[MIX_SLOTS]);
    for (int64_t i = 0; color && color->type == LAYER_RGB8 && i < count; i++) {
        uint8_t *rgb = (uint8_t *)color->data + 3 * i;
        rgb[0] = (uint8_t)(rgb[0] - sign * rgb[1]);
        rgb[2] = (uint8_t)(rgb[2] - sign * rgb[1]);
    }
    for (int k = 1; first && first->type == LAYER_U8 && k < MIX_SLOTS; k++) {
        const Layer *other = grid_find(grid, MIX_LAYERS[MIX_SLOTS + k]);
        uint8_t *sums = first->data;
        for (int64_t i = 0; other && other->type == LAYER_U8 && i < count; i++)
            sums[i] = (uint8_t)(sums[i] + sign * ((const uint8_t *)other->data)[i]);
    }
}

/* From RAISE_M to twice that, floats are evenly spaced, and are the very steps that erode's depths
 * take. A layer that loses nothing by it is stored that much higher, and then packs as integers do.
 */
#define RAISE_M 512.0F
#define RAISED_UNIT "m+512"

static void raise_layer(const Frame *frame, Layer *layer) {
    float *values = layer->data;
    if (layer->type != LAYER_F32 || strcmp(layer->unit, "m") != 0)
        return;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        if (isnan(values[i]) || float_bits(values[i] + RAISE_M - RAISE_M) != float_bits(values[i]))
            return;
    for (int64_t i = 0; i < frame_cells(frame); i++)
        values[i] += RAISE_M;
    strcpy(layer->unit, RAISED_UNIT);
}

static void lower_layer(const Frame *frame, const Layer *layer) {
    if (layer->type == LAYER_F32 && strcmp(layer->unit, RAISED_UNIT) == 0)
        for (int64_t i = 0; i < frame_cells(frame); i++)
            ((float *)layer->data)[i] -= RAISE_M;
}

Status block_pack(const Handover *handover, Grid *block, Text *packed) {
    Grid *stored = POOL_ARRAY(&block->pool, Grid, 1);
    TRY(pool_status(&block->pool));
    stored->frame = block->frame;
    TRY(choose_layers(handover, block, stored));
    decorrelate(stored, 1);
    for (int i = 0; i < stored->layer_count; i++)
        raise_layer(&stored->frame, &stored->layers[i]);
    return grid_pack(stored, packed);
}

static Status check_layer(const Frame *frame, const Layer *layer, const Layer *like) {
    const bool is_metres = keep_role(layer->name) == KEEP_SHAPE && strcmp(layer->name, "land") != 0;
    if (is_metres ? layer->type != LAYER_F32 : like && layer->type != like->type)
        return FAIL("its layer \"%s\" is of the wrong type", layer->name);
    for (int64_t i = 0; layer->label_count && i < frame_cells(frame); i++)
        if (layer->type != LAYER_U8 || ((const uint8_t *)layer->data)[i] >= layer->label_count)
            return FAIL("its layer \"%s\" has a value with no name", layer->name);
    return OK;
}

static Status unpack(const KeptTiles *kept, const KeepBlock *block, const Grid *like, Grid *grid) {
    TRY(grid_unpack(block->samples->bytes, block->samples->count, grid));
    decorrelate(grid, -1);
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        TRY(check_layer(&grid->frame, layer, grid_find(like, layer->name)));
        lower_layer(&grid->frame, layer);
    }
    for (const Layer *layer = like->layers; layer < like->layers + like->layer_count; layer++) {
        Layer draped = {.type = LAYER_F32};
        float *values = NULL;
        if (layer->type == LAYER_F32 && !grid_find(grid, layer->name))
            TRY(drape(kept, layer->name, &grid->frame, &grid->pool, &values));
        memcpy(draped.name, layer->name, sizeof draped.name);
        if ((draped.data = values))
            TRY(grid_put(grid, &draped));
    }
    return OK;
}

static Status blame_part(const LockPart *part, Status status) {
    return status.failed ? FAIL("its part \"%.40s\" is damaged: %.400s", part->name, status.cause)
                         : OK;
}

Status block_unpack(const KeptTiles *kept, const KeepBlock *block, const Grid *like, Grid *grid) {
    return blame_part(block->samples, unpack(kept, block, like, grid));
}

/* Each thing is six numbers: its kind, and then the five of scatter.txt in thousandths. Each is
 * given as its difference from the last thing's, folded 0, -1, 1, -2, in bytes of seven bits. */
enum { NUMBERS = 6, MOST_BITS = 49 };
#define MOST_THOUSANDTHS ((int64_t)1e13)
#define MOST_SCALE 1000

Status block_pack_things(const List *things, Text *packed) {
    int64_t last[NUMBERS] = {0};
    for (int64_t i = 0; i < things->count; i++) {
        const Instance *at = (const Instance *)things->items + i;
        const double values[NUMBERS] = {at->kind,     at->east_m,  at->north_m,
                                        at->height_m, at->yaw_deg, at->scale};
        for (int k = 0; k < NUMBERS; k++) {
            const int64_t change = llround(values[k] * (k ? 1000 : 1)) - last[k];
            uint64_t rest = (uint64_t)(change < 0 ? -2 * change - 1 : 2 * change);
            last[k] += change;
            do {
                text_add_bytes(packed, &(uint8_t){(rest & 127) | (rest > 127 ? 128 : 0)}, 1);
            } while (rest >>= 7);
        }
    }
    return list_status(packed);
}

static bool add_change(const uint8_t **next, const uint8_t *end, int64_t *number) {
    int64_t folded = 0;
    for (int shift = 0; *next < end && shift < MOST_BITS; shift += 7) {
        folded |= (int64_t)(**next & 127) << shift;
        if (*(*next)++ < 128) {
            *number += folded & 1 ? -(folded + 1) / 2 : folded / 2;
            return llabs(*number) <= MOST_THOUSANDTHS;
        }
    }
    return false;
}

Status block_unpack_things(const KeptTiles *kept, const KeepBlock *block, List *things) {
    const uint8_t *next = block->things->bytes, *end = next + block->things->count;
    for (int64_t n[NUMBERS] = {0}; next < end;) {
        double v[NUMBERS];
        bool is_sound = true;
        for (int k = 0; k < NUMBERS; k++) {
            is_sound = is_sound && add_change(&next, end, &n[k]);
            v[k] = (double)n[k] / 1000;
        }
        if (!is_sound || n[0] < 0 || n[0] >= kept->kinds.count || v[5] < 0 || v[5] > MOST_SCALE)
            return blame_part(block->things, FAIL("a thing cannot be read"));
        LIST_PUSH(things, Instance,
                  (Instance){v[1], v[2], (float)v[3], (float)v[4], (float)v[5], (int32_t)n[0]});
    }
    return list_status(things);
}
