#include "cli/inputs/mosaic.h"

#include <string.h>

#include "cli/output.h"
#include "cli/pass.h"
#include "cli/places.h"
#include "cli/system.h"
#include "grid/bilinear.h"

List ground_fallbacks;

Mosaic *open_ground(const Command *command) {
    static Mosaic *ground;
    const char *path = only_input(command);
    check(strcmp(path, "-") == 0 ? mosaic_of_grid(load_grid_unverified(path), &ground)
                                 : mosaic_open(path, &ground));
    if (mosaic_omission(ground))
        warn("left out: %s", mosaic_omission(ground));
    for (int64_t i = 0; i < ground_fallbacks.count; i++) {
        output_refuse_input(command->out, word_at(&ground_fallbacks, i));
        check(mosaic_add_fallback(ground, word_at(&ground_fallbacks, i)));
    }
    if (!mosaic_layer(ground, "height"))
        die("%s has %s", input_name(path),
            mosaic_tile_count(ground) ? "no layer \"height\"; run graben solve first" : "no tiles");
    warnings_lie_on(mosaic_frame(ground));
    return ground;
}

void warn_of_clay(const Mosaic *ground) {
    if (mosaic_is_partial(ground, "color"))
        warn(
            "the ground beyond the tiles has no colour, and is drawn as clay; %s paints it",
            ground_fallbacks.count
                ? "a --fallback that has been through graben splat, such as a build's surface.grid,"
                : "graben make surface.grid");
}

void need_point_on(const Mosaic *ground, const char *what, double east_m, double north_m) {
    const Frame *frame = mosaic_frame(ground);
    const double west_m = (double)frame->column * frame->cell_m;
    const double top_m = (double)(frame->world_height - frame->row) * frame->cell_m;
    const Local local = local_of(frame);
    const Vec3 on_map = local_to_map(&local, (Vec3){east_m, north_m, 0});
    if (local.is_chart && !bilinear_covers(frame, east_m, north_m))
        die("%s, %.0f,%.0f, is off the chart, which reaches about %.0f km from the tiles' window",
            what, on_map.x, on_map.y, local.middle_m / 1000);
    if (!bilinear_covers(frame, east_m, north_m))
        die("%s, %.10g,%.10g, is off the ground, which runs from %.10g to %.10g m east and %.10g "
            "to "
            "%.10g m north",
            what, east_m, north_m, west_m, west_m + (double)frame->width * frame->cell_m,
            top_m - (double)frame->height * frame->cell_m, top_m);
}
