/* The rivers and lakes of a lock, from the build's table. */
#include "lock/capture.h"

#include "cli/inputs/waters.h"
#include "cli/pass.h"
#include "field/window.h"
#include "world/rivers/kept.h"

enum { FULL_LAKE = 255 }; /* of water_cover */

/* NULL if the grid has none of that type. */
static const void *layer_of(const Grid *grid, const char *name, LayerType type) {
    const Layer *layer = grid_find(grid, name);
    return layer && layer->type == type ? layer->data : NULL;
}

static void capture_records(Capture *capture, const char *name, const List *records, size_t size) {
    Text *bytes = tool_array(1, sizeof *bytes);
    check(list_status(records));
    if (records->count)
        text_add_bytes(bytes, records->items, (size_t)records->count * size);
    capture_part(capture, name, bytes);
}

/* The table does not say whether the edges were open, but its water shows it. */
static bool leaves_by_edge(const Waters *waters) {
    bool leaves = false;
    for (int64_t i = 0; i < waters->reaches.count; i++)
        leaves |= waters_reach(waters, i)->into == INTO_EDGE;
    return leaves;
}

static void capture_lines(Capture *capture, const WaterGround *ground, const Waters *waters) {
    static Drainage drainage;
    static List vertices;
    Finding lost = {0};
    const WaterOptions options = {.open_edges =
                                      ground->frame->georeferenced || leaves_by_edge(waters)};
    check(drainage_load(&drainage, ground, &options));
    check(drainage_link(&drainage));
    check(kept_take_rivers(&drainage, waters, capture->lock, &vertices, &lost));
    drainage_free(&drainage);
    if (lost.count)
        warn("the river from %s does not follow the ground of %s/world.grid, so it is not kept; "
             "finish that build, and lock again",
             place_of(ground->frame, lost.at).text, capture->out);
    capture_records(capture, LOCK_RIVERS, &vertices, sizeof(KeptVertex));
}

static void capture_shores(Capture *capture, const Waters *waters) {
    static List shores;
    for (int64_t l = 0; l < waters->lakes.count; l++)
        for (int64_t i = 0;
             !lake_is_pan(waters_lake(waters, l)) && i < waters_lake(waters, l)->count; i++) {
            const WaterVertex *v = waters_vertex(waters, waters_lake(waters, l)->first + i);
            if (lock_keeps_point(capture->lock, v->x, v->y))
                LIST_PUSH(&shores, Vec2, (Vec2){v->x, v->y});
        }
    capture_records(capture, LOCK_SHORES, &shores, sizeof(Vec2));
}

/* The water of world.grid may be an older lock's, resampled, and so not level. */
static void capture_levels(Capture *capture, const float *height) {
    const char *path = tool_format("%s/grids/rivers.grid", capture->out);
    const Grid *wet = load_grid(path);
    if (frame_differences(&wet->frame, &capture->world->frame, "", tool_array(1, sizeof(Text))))
        die("%s and world.grid are of different builds; finish the build, and lock again", path);
    const float *water = layer_of(wet, "water", LAYER_F32);
    const uint8_t *cover = layer_of(wet, "water_cover", LAYER_U8);
    Grid *lakes = tool_array(1, sizeof *lakes);
    const Frame *frame = &capture->lock->frame;
    lakes->frame = *frame;
    float *level_m = tool_array(frame_cells(frame), sizeof *level_m);
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const int64_t cell =
            window_cell(&capture->world->frame, frame, i % frame->width, i / frame->width);
        level_m[i] = water && cover && cover[cell] == FULL_LAKE ? height[cell] + water[cell] : NAN;
    }
    check(grid_put(lakes, &(Layer){"level", "m", LAYER_F32, .data = level_m}));
    capture_grid(capture, LOCK_LAKES, lakes);
}

void capture_rivers(Capture *capture) {
    if (capture->lock->is_valleys)
        return;
    const Grid *world = capture->world;
    const WaterGround ground = {.frame = &world->frame,
                                .height = layer_of(world, "height", LAYER_F32),
                                .land = layer_of(world, "land", LAYER_U8),
                                .lake = layer_of(world, "lake", LAYER_U8),
                                .distributary = layer_of(world, "distributary", LAYER_U8),
                                .lake_level = layer_of(world, "lake_level", LAYER_F32),
                                .course_m = layer_of(world, "course", LAYER_F32)};
    if (!ground.height)
        die("%s/world.grid has no heights; build it again", capture->out);
    const Waters waters =
        waters_load(tool_format("%s/grids/rivers.table", capture->out), WATER_EVERYWHERE);
    capture_lines(capture, &ground, &waters);
    capture_shores(capture, &waters);
    capture_levels(capture, ground.height);
}
