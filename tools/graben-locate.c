/* locate: where on the globe a grid lies. */
#include "base/json_write.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "formats/gdal/warp.h"

static const Option options[] = {{0}};

static const Tool tool = {"locate", "the latitudes of a georeferenced grid", NULL,
                          TOOL_READS | TOOL_WRITES, options};

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    refuse_replacing_inputs(command);
    const Pass *pass = pass_read(command);
    if (!pass->frame->georeferenced || !pass->frame->crs)
        die("%s has no coordinate system; graben import --crs gives it one", pass->source);
    const Frame frame = frame_as_world(pass->frame);
    double latitude_deg[2];
    check_in(pass->source, warp_latitudes(&frame, latitude_deg));
    Text *text = tool_array(1, sizeof *text);
    text_add(text, "%.4f,%.4f\n", latitude_deg[0], latitude_deg[1]);
    output_text(command->out, text);
    return 0;
}
