#include "cli/inputs/volume_pass.h"

#include "cli/output.h"
#include "cli/places.h"
#include "cli/system.h"
#include "grid/read.h"
#include "tile/volume/carve.h"

const char *volume_pass_world;
double volume_pass_window_m[4] = {NAN};
bool volume_pass_lists;

static const Layer *take(const Grid *from, const char *source, const char *name, Grid *taken) {
    const Layer *layer = grid_find(from, name);
    if (layer && (layer->type > LAYER_F32 || (layer->type != LAYER_U8 && !strcmp(name, "rock"))))
        die("%s: layer \"%s\" cannot be of type %s", source, name, layer_type_name(layer->type));
    if (layer)
        check(grid_put(taken, layer));
    return layer;
}

static void read_coarse_ground(const Grid *grid, const char *source, Extent near, bool verify,
                               CoarseGround *coarse) {
    const Frame *frame = &grid->frame;
    Grid *taken = tool_array(1, sizeof *taken);
    taken->frame = coarse->frame = *frame;
    need_flat(frame, source);
    need_layer(grid, source, "height");
    const Layer *height = take(grid, source, "height", taken);
    coarse->rock = take(grid, source, "rock", taken);
    coarse->land = take(grid, source, "land", taken);
    coarse->water = take(grid, source, "water", taken);
    coarse->exposure = take(grid, source, "exposure", taken);
    const double north_m = extent_of_frame(frame).north, rows = (double)frame->height;
    const int64_t top = (int64_t)fmin(fmax((north_m - near.north) / frame->cell_m - 2, 0), rows);
    const int64_t end = (int64_t)fmin(fmax((north_m - near.south) / frame->cell_m + 3, 0), rows);
    if (verify)
        check_in(source, grid_verify_rows(taken, top, end - top));
    coarse->height_m = layer_as_f32(frame, height);
}

static void need_same_world(const Frame *coarse, const Pass *pass) {
    const Frame *fine = pass->frame;
    if (fine->wrap != coarse->wrap ||
        fabs(frame_world_width_m(fine) - frame_world_width_m(coarse)) >
            fmax(fine->cell_m, coarse->cell_m))
        die("%s and %s are of different worlds", pass->source, volume_pass_world);
}

VolumePass *volume_pass_begin(const Command *command, double reach_m) {
    VolumePass *carving = tool_array(1, sizeof *carving);
    const double *window_m = volume_pass_window_m;
    if (tool_given("window-m") && !volume_pass_lists)
        die("--window-m goes with --list; a volume is carved in the whole of its own window");
    if (tool_given("window-m") && (window_m[2] <= 0 || window_m[3] <= 0))
        die("--window-m needs a width and a height above 0");
    if (volume_pass_lists && volume_pass_world && command->inputs.count)
        die("--list plans from --world or from an input, not both");
    if (volume_pass_world)
        output_refuse_input(command->out, volume_pass_world);
    if (!volume_pass_lists) {
        output_refuse_terminal(command->out);
        Pass *pass = carving->pass = pass_read(command);
        if (need_layer(&pass->in, pass->source, "volume")->type != LAYER_COLUMNS)
            die("%s: layer \"volume\" does not hold rock columns; run graben volume first",
                pass->source);
    }
    const char *path = volume_pass_world || carving->pass ? volume_pass_world : only_input(command);
    const bool is_own = carving->pass && !path;
    const Grid *ground = is_own ? &carving->pass->in : load_grid_unverified(path);
    const Frame *frame = carving->pass ? carving->pass->frame : &ground->frame;
    carving->window = tool_given("window-m")
                          ? (Extent){window_m[0], window_m[1], window_m[0] + window_m[2],
                                     window_m[1] + window_m[3]}
                          : extent_of_frame(frame);
    if (carving->pass && path)
        need_same_world(&ground->frame, carving->pass);
    read_coarse_ground(ground, is_own ? carving->pass->source : input_name(path),
                       extent_grown(carving->window, reach_m), !is_own, &carving->coarse);
    return carving;
}

void volume_pass_end(const VolumePass *carving, List *cuts) {
    Pass *pass = carving->pass;
    const Frame *frame = pass->frame;
    const uint8_t *old = pass_find_bytes(pass, "hole");
    uint8_t *hole = pass_make(pass, "hole", LAYER_U8, "1");
    if (old)
        memory_copy(hole, old, frame_cells(frame));
    Layer carved;
    check_in(pass->source,
             volume_carve(frame, grid_find(&pass->in, "volume"), pass_need_f32(pass, "height"),
                          cuts, hole, &pass->made.pool, &carved));
    check(grid_put(&pass->made, &carved));
    pass_end(pass);
    if (!volume_pass_world &&
        (frame->width != frame->world_width || frame->height != frame->world_height))
        note("planned from this window alone; give --world to match its neighbours");
}
