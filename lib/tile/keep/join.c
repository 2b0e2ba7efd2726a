#include "tile/keep/join.h"

#include "base/parallel.h"
#include "grid/seam.h"
#include "mosaic/mix.h"
#include "tile/keep/blend.h"
#include "tile/keep/block.h"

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

static void find_places(BlockOnTile *meeting, bool as_owner) {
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

static void join_shape(BlockOnTile *meeting) {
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
static void weigh_cover(BlockOnTile *meeting) {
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

static void settle_shape(const BlockOnTile *meeting) {
    EACH_SAMPLE(meeting, x, y)
    if (meeting->places[in_block(meeting, x, y)].shape_gone <= 0)
        shape_settle(&meeting->old, in_block(meeting, x, y), &meeting->now, in_tile(meeting, x, y));
}

static Status join_layers(BlockOnTile *meeting) {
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
        TRY(blend_layer(meeting, old, now));
    }
    return stage == JOIN_COVER || stage == JOIN_SURFACE ? blend_mixes(meeting) : OK;
}

static Status join_block(BlockOnTile *meeting, const KeepBlock *block, bool as_owner) {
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
        const Status status =
            join_block(&(BlockOnTile){join, kept, .block = grid}, block, as_owner);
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
            TRY(layer_label(layer, ((const ClassLabel *)kept->materials.items)[i], &tile->pool,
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
