#include "cli/inputs/terrain.h"

#include <unistd.h>

#include "cli/inputs/waters.h"
#include "cli/pass.h"

/* NULL if nothing is. */
static const char *what_differs(const Pass *painted, const Pass *bake) {
    Text *differences = tool_array(1, sizeof *differences);
    if (frame_differences(bake->frame, painted->frame, ", ", differences))
        return tool_format("it covers other ground (%s)", text_string(differences));
    const Layer *now = need_layer(&painted->in, painted->source, "class");
    const Layer *then = grid_find(&bake->in, "class");
    if (!then || then->type != LAYER_U8 || now->type != LAYER_U8 || !grid_find(&bake->in, "height"))
        return "it has no classes and heights to compare with the painting";
    int64_t changed = 0;
    for (int64_t i = 0; i < frame_cells(bake->frame); i++)
        changed += ((const uint8_t *)now->data)[i] != ((const uint8_t *)then->data)[i];
    return changed ? tool_format("it was made from a different painting (the classes of %lld cells "
                                 "differ)",
                                 (long long)changed)
                   : NULL;
}

Pass *terrain_choose(Pass *painted, const char *path) {
    if (access(path, F_OK) != 0)
        return painted;
    const Grid *grid = load_grid(path);
    Pass *bake = pass_create(painted->command, &grid->frame, NULL);
    bake->source = path;
    for (int i = 0; i < grid->layer_count; i++)
        check(grid_put(&bake->in, &grid->layers[i]));
    const char *reason = what_differs(painted, bake);
    if (reason)
        warn("ignored the bake %s: %s", path, reason);
    return reason ? painted : bake;
}

static void add_reaches(Terrain *ground, const char *path) {
    Waters waters = waters_load(path, WATER_EVERYWHERE);
    for (int64_t r = 0; r < waters.reaches.count; r++) {
        const Reach *reach = waters_reach(&waters, r);
        if (reach_is_dry(reach))
            continue;
        for (int64_t i = reach->first + 1; i < reach->first + reach->count; i++) {
            const WaterVertex *a = waters_vertex(&waters, i - 1), *b = waters_vertex(&waters, i);
            LIST_PUSH(&ground->streams, Stream,
                      (Stream){{a->x, a->y, a->z}, {b->x, b->y, b->z}, b->width_m});
        }
    }
}

/* Their levels come later, once the ground is prepared. */
static void add_painted_rivers(Terrain *ground, const Overlay *overlay) {
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        for (int64_t i = 1; overlay_kind(overlay, path->mark) == MARK_RIVER && i < path->line.count;
             i++)
            LIST_PUSH(&ground->streams, Stream,
                      (Stream){*line_at(&path->line, i - 1), *line_at(&path->line, i),
                               fmin(path->stroke_m, ground->frame->cell_m)});
    }
}

static const uint8_t *land_of(Pass *pass, const float *height) {
    if (!height)
        need_layer(&pass->in, pass->source, "land");
    const uint8_t *land = pass_find_mask(pass, "land");
    return land ? land
                : memset(tool_array(frame_cells(pass->frame), 1), 1,
                         (size_t)frame_cells(pass->frame));
}

/* NULL if the ground has none of those layers. */
static const uint8_t *find_barren(Pass *pass) {
    static const struct {
        const char *layer;
        float over_m;
        uint8_t kind;
    } COVERS[] = {{"ice", 0, BARREN_ICE},
                  {"lava", 1, BARREN_GROUND},
                  {"ash", 4, BARREN_GROUND},
                  {"dune", 0.1F, BARREN_GROUND},
                  {"salt", 0, BARREN_GROUND}};
    const int64_t cells = frame_cells(pass->frame);
    uint8_t *barren = NULL;
    for (int k = 0; k < COUNT_OF(COVERS); k++) {
        const float *depth_m = pass_find_f32(pass, COVERS[k].layer);
        barren = depth_m && !barren ? tool_array(cells, 1) : barren;
        for (int64_t i = 0; depth_m && i < cells; i++)
            barren[i] |= depth_m[i] > COVERS[k].over_m ? COVERS[k].kind : 0;
    }
    return barren;
}

Terrain *terrain_read(Pass *pass, const char *rivers, const Overlay *overlay) {
    Terrain *ground = tool_array(1, sizeof *ground);
    *ground = (Terrain){.frame = pass->frame,
                        .height = pass_find_f32(pass, "height"),
                        .area = pass_find_f32(pass, "area"),
                        .lake_level = pass_find_f32(pass, "lake_level"),
                        .water = rivers ? pass_find_f32(pass, "water") : NULL,
                        .lake = pass_find_codes(pass, "lake"),
                        .classes = pass_find_codes(pass, "class"),
                        .biome = pass_find_codes(pass, "biome"),
                        .koppen = pass_find_codes(pass, "koppen"),
                        .barren = find_barren(pass)};
    ground->land = land_of(pass, ground->height);
    if (!ground->height) {
        float *height = tool_array(frame_cells(pass->frame), sizeof *height);
        check(terrain_guess(pass->frame, ground->land, pass_find_f32(pass, "uplift"),
                            pass_find_f32(pass, "erodibility"), height));
        ground->height = height;
    }
    if (rivers)
        add_reaches(ground, rivers);
    else
        add_painted_rivers(ground, overlay);
    check(terrain_prepare(ground));
    for (int64_t i = 0; !rivers && i < ground->streams.count; i++) {
        Stream *stream = (Stream *)ground->streams.items + i;
        stream->from.z = terrain_height(ground, stream->from);
        stream->to.z = terrain_height(ground, stream->to);
    }
    return ground;
}
