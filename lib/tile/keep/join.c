#include "tile/keep/join.h"

#include "base/parallel.h"
#include "grid/seam.h"
#include "mosaic/mix.h"
#include "tile/keep/block.h"
#include "tile/keep/shape.h"

/* One block, where it meets the tile. Arrays are over the block. */
typedef struct {
    Join *join;
    const KeptTiles *kept;
    Grid *block;
    Overlap overlap;
    KeepPlace *places;
    uint8_t *share; /* of the kept value, in 255ths */
    ShapeLayers old, now;
} Meeting;

#define EACH_SAMPLE(meeting, x, y)                                                                 \
    for (int64_t y = (meeting)->overlap.box.top;                                                   \
         y < (meeting)->overlap.box.top + (meeting)->overlap.box.height; y++)                      \
        for (int64_t x = (meeting)->overlap.box.left;                                              \
             x < (meeting)->overlap.box.left + (meeting)->overlap.box.width; x++)

static int64_t in_block(const Meeting *meeting, int64_t x, int64_t y) {
    return y * meeting->block->frame.width + x;
}

static int64_t in_tile(const Meeting *meeting, int64_t x, int64_t y) {
    return overlap_sample(&meeting->overlap, &meeting->join->tile->frame, x, y);
}

bool join_changes(JoinStage stage, const Layer *layer) {
    const KeepRole role = keep_role(layer->name);
    if (stage == JOIN_SHARE || layer->type == LAYER_COLUMNS || strcmp(layer->name, "core") == 0)
        return false;
    if (stage == JOIN_SURFACE) /* the coarse ground and its climate are kept by other passes */
        return role == KEEP_COVER && layer->type != LAYER_F32;
    return role == KEEP_SHAPE || role == (stage == JOIN_GROUND ? KEEP_GROUND : KEEP_COVER);
}

const KeptTiles *join_owner(const Join *join, double east_m, double north_m) {
    const KeptTiles *owner = join->locks;
    const bool is_detail = join->stage != JOIN_SURFACE;
    double least_m = INFINITY;
    for (const KeptTiles *kept = owner; join->count > 1 && kept < join->locks + join->count;
         kept++) {
        const double away_m = (is_detail ? kept->detail.count : kept->surface.count)
                                  ? keep_away_m(kept, is_detail, east_m, north_m)
                                  : INFINITY;
        const bool is_nearer = away_m < least_m && away_m < lock_rim_m(kept->lock);
        owner = is_nearer ? kept : owner;
        least_m = is_nearer ? away_m : least_m;
    }
    return owner;
}

static void find_places(Meeting *meeting, bool as_owner) {
    const Frame *frame = &meeting->block->frame;
    const CoreBox box = meeting->overlap.box;
    const Handover handover =
        keep_handover(meeting->kept, meeting->join->stage != JOIN_SURFACE, frame);
    PARALLEL_FOR(y, box.top, box.top + box.height, 16 * box.width * box.height)
        for (int64_t x = box.left; x < box.left + box.width; x++) {
            const KeptTiles *owner =
                join_owner(meeting->join, frame_wrapped_east_m(frame, x), frame_north_m(frame, y));
            meeting->places[in_block(meeting, x, y)] = (owner == meeting->kept) == as_owner
                                                           ? keep_place(&handover, x, y)
                                                           : (KeepPlace){1, 1};
        }
}

static uint8_t byte_of(float share) {
    return (uint8_t)(255 * share + 0.5F);
}

static void join_shape(Meeting *meeting) {
    EACH_SAMPLE(meeting, x, y) {
        const int64_t i = in_block(meeting, x, y);
        const KeepPlace place = meeting->places[i];
        meeting->share[i] = byte_of(1 - smoothstep_f(0, 1, place.rest_gone));
        if (meeting->old.height_m && place.shape_gone < 1)
            shape_hand_over(&meeting->old, i, place.shape_gone, &meeting->now,
                            in_tile(meeting, x, y));
    }
}

/* A sample's slope changes with its neighbours, so it follows those that have moved. */
static void weigh_cover(Meeting *meeting) {
    const bool has_shape = meeting->old.height_m && meeting->now.height_m;
    EACH_SAMPLE(meeting, x, y) {
        const int64_t i = in_block(meeting, x, y);
        const float gone = meeting->places[i].rest_gone;
        float stays = 1;
        for (int n = 0; has_shape && gone < 1 && n < 9; n++) {
            const int64_t near_x = x + n % 3 - 1, near_y = y + n / 3 - 1;
            if (core_holds(meeting->overlap.box, near_x, near_y) &&
                meeting->places[in_block(meeting, near_x, near_y)].shape_gone <= 0)
                stays = min_f(stays, shape_stays(&meeting->old, in_block(meeting, near_x, near_y),
                                                 &meeting->now, in_tile(meeting, near_x, near_y)));
        }
        meeting->share[i] = byte_of(stays * (1 - smoothstep_f(0, 1, gone)));
        if (meeting->join->share && meeting->places[i].shape_gone < 1)
            meeting->join->share[in_tile(meeting, x, y)] = meeting->share[i];
    }
}

static void settle_shape(const Meeting *meeting) {
    EACH_SAMPLE(meeting, x, y)
    if (meeting->places[in_block(meeting, x, y)].shape_gone <= 0)
        shape_settle(&meeting->old, in_block(meeting, x, y), &meeting->now, in_tile(meeting, x, y));
}

/* Each of a block's codes as the tile's, plus 1; or 0 until it is needed. */
typedef int Codes[GRID_MAX_LABELS];

static Status translate(const Meeting *meeting, const Layer *old, Layer *now, Codes codes,
                        uint8_t code) {
    uint8_t found = code;
    if (old->label_count)
        TRY(keep_label(now, old->labels[code], &meeting->join->tile->pool, &found));
    codes[code] = found + 1;
    return OK;
}

static Status join_labels(const Meeting *meeting, const Layer *old, Layer *now) {
    Codes codes = {0};
    EACH_SAMPLE(meeting, x, y) {
        const uint8_t code = ((const uint8_t *)old->data)[in_block(meeting, x, y)];
        if (meeting->share[in_block(meeting, x, y)] < 128)
            continue;
        if (!codes[code])
            TRY(translate(meeting, old, now, codes, code));
        ((uint8_t *)now->data)[in_tile(meeting, x, y)] = (uint8_t)(codes[code] - 1);
    }
    return OK;
}

static void join_numbers(const Meeting *meeting, const Layer *old, const Layer *now) {
    const int64_t size = layer_type_bytes(old->type);
    EACH_SAMPLE(meeting, x, y) {
        const int share = meeting->share[in_block(meeting, x, y)];
        const uint8_t *from = (const uint8_t *)old->data + in_block(meeting, x, y) * size;
        uint8_t *to = (uint8_t *)now->data + in_tile(meeting, x, y) * size;
        float kept = NAN, made = NAN;
        if (!share)
            continue;
        if (old->type == LAYER_F32) {
            memcpy(&kept, from, sizeof kept);
            memcpy(&made, to, sizeof made);
            made = kept == made ? made : lerp_f(made, kept, (float)share / 255);
        }
        if (old->type == LAYER_U8 || old->type == LAYER_RGB8)
            for (int64_t c = 0; c < size; c++)
                to[c] = (uint8_t)((from[c] * share + to[c] * (255 - share) + 127) / 255);
        else if (share < 255 && isfinite(made))
            memcpy(to, &made, sizeof made);
        else if (share >= 128)
            memcpy(to, from, (size_t)size);
    }
}

/* Renumbered materials may break a tie the other way. */
static void sort_ties(Mix *mix) {
    for (int pass = 1; pass < MIX_SLOTS; pass++)
        for (int i = 1; i < MIX_SLOTS && mix->weight[i]; i++)
            if (mix->weight[i] == mix->weight[i - 1] && mix->material[i] < mix->material[i - 1]) {
                const uint8_t first = mix->material[i];
                mix->material[i] = mix->material[i - 1];
                mix->material[i - 1] = first;
            }
    for (int i = 1; i < MIX_SLOTS; i++)
        mix->material[i] = mix->weight[i] ? mix->material[i] : mix->material[0];
}

static Status join_mixes(const Meeting *meeting) {
    const Layer *old[2 * MIX_SLOTS];
    Layer *now[2 * MIX_SLOTS];
    Codes codes[MIX_SLOTS] = {{0}};
    for (int k = 0; k < 2 * MIX_SLOTS; k++) {
        old[k] = grid_find(meeting->block, MIX_LAYERS[k]);
        now[k] = (Layer *)grid_find(meeting->join->tile, MIX_LAYERS[k]);
        if (!old[k] || !now[k] || now[k]->type != LAYER_U8)
            return OK;
    }
    EACH_SAMPLE(meeting, x, y) {
        const int64_t from = in_block(meeting, x, y), to = in_tile(meeting, x, y);
        const double share = meeting->share[from] / 255.0;
        Mix mixes[4] = {{{0}, {0}}};
        if (!share)
            continue;
        for (int k = 0; k < MIX_SLOTS; k++) {
            const uint8_t code = ((const uint8_t *)old[k]->data)[from];
            if (!codes[k][code])
                TRY(translate(meeting, old[k], now[k], codes[k], code));
            mixes[0].material[k] = (uint8_t)(codes[k][code] - 1);
            mixes[0].weight[k] = ((const uint8_t *)old[MIX_SLOTS + k]->data)[from];
            mixes[1].material[k] = ((const uint8_t *)now[k]->data)[to];
            mixes[1].weight[k] = ((const uint8_t *)now[MIX_SLOTS + k]->data)[to];
        }
        sort_ties(mixes);
        const Mix mix = share == 1 || memcmp(&mixes[0], &mixes[1], sizeof(Mix)) == 0
                            ? mixes[0]
                            : mix_blend(mixes, (double[]){share, 1 - share, 0, 0});
        for (int k = 0; k < MIX_SLOTS; k++) {
            ((uint8_t *)now[k]->data)[to] = mix.material[k];
            ((uint8_t *)now[MIX_SLOTS + k]->data)[to] = mix.weight[k];
        }
    }
    return OK;
}

static Status join_layers(Meeting *meeting) {
    const JoinStage stage = meeting->join->stage;
    Grid *tile = meeting->join->tile;
    (stage == JOIN_GROUND ? join_shape : weigh_cover)(meeting);
    if (stage == JOIN_COVER && meeting->old.sculpt_m && meeting->old.height_m)
        settle_shape(meeting);
    for (Layer *now = tile->layers; now < tile->layers + tile->layer_count; now++) {
        const Layer *old = grid_find(meeting->block, now->name);
        if (!old || !join_changes(stage, now) || keep_role(now->name) == KEEP_SHAPE ||
            starts_with(now->name, "material") || starts_with(now->name, "weight"))
            continue;
        if (old->label_count)
            TRY(join_labels(meeting, old, now));
        else
            join_numbers(meeting, old, now);
    }
    return stage == JOIN_COVER || stage == JOIN_SURFACE ? join_mixes(meeting) : OK;
}

static Status join_block(Meeting *meeting, const KeepBlock *block, bool as_owner) {
    Grid *grid = meeting->block, *tile = meeting->join->tile;
    TRY(block_unpack(meeting->kept, block, tile, grid));
    meeting->places = POOL_ARRAY(&grid->pool, KeepPlace, frame_cells(&grid->frame));
    meeting->share = POOL_ARRAY(&grid->pool, uint8_t, frame_cells(&grid->frame));
    TRY(pool_status(&grid->pool));
    meeting->old = shape_of(grid);
    meeting->now = shape_of(tile);
    while (core_next_overlap(&grid->frame, &tile->frame, &meeting->overlap)) {
        find_places(meeting, as_owner);
        TRY(join_layers(meeting));
    }
    return OK;
}

static Status join_lock(Join *join, const KeptTiles *kept, bool as_owner) {
    const Frame *frame = &join->tile->frame;
    const List *blocks = join->stage == JOIN_SURFACE ? &kept->surface : &kept->detail;
    bool reaches;
    if (join->stage != JOIN_SURFACE)
        TRY(keep_reaches(kept, frame, &reaches));
    for (int64_t i = 0; i < blocks->count; i++) {
        const KeepBlock *block = (const KeepBlock *)blocks->items + i;
        if (!keep_fits(block, frame) || !core_overlaps(&block->frame, frame))
            continue;
        Grid *grid = POOL_ARRAY(&join->tile->pool, Grid, 1);
        TRY(pool_status(&join->tile->pool));
        const Status status = join_block(&(Meeting){join, kept, .block = grid}, block, as_owner);
        grid_free(grid);
        pool_drop(&join->tile->pool, grid);
        TRY(status);
    }
    return OK;
}

static Status add_materials(Grid *tile, const KeptTiles *kept) {
    uint8_t code;
    for (int k = 0; k < MIX_SLOTS; k++) {
        Layer *layer = (Layer *)grid_find(tile, MIX_LAYERS[k]);
        for (int64_t i = 0; layer && layer->label_count && i < kept->materials.count; i++)
            TRY(keep_label(layer, ((const ClassLabel *)kept->materials.items)[i], &tile->pool,
                           &code));
    }
    return OK;
}

/* Where rims overlap, each lock hands over to what the farther ones have made of the ground. */
Status join_locks(Join *join) {
    const KeptTiles *end = join->locks + join->count;
    const bool has_cover = join->stage == JOIN_COVER || join->stage == JOIN_SURFACE;
    for (join->culprit = join->locks; has_cover && join->culprit < end; join->culprit++)
        TRY(add_materials(join->tile, join->culprit));
    for (int as_owner = join->count == 1 || join->stage == JOIN_SHARE; as_owner <= 1; as_owner++)
        for (join->culprit = join->locks; join->culprit < end; join->culprit++)
            TRY(join_lock(join, join->culprit, as_owner));
    return OK;
}
