/* steer: the things in an overlay that the geology reads. */
#include "cli/inputs/marks.h"
#include "cli/inputs/projection.h"
#include "cli/output.h"
#include "cli/system.h"
#include "world/overlay/crossing.h"
#include "world/paint/shore.h"

enum { RIVERS, JITTER, PASSES };

static OverlayFiles files;
static const char *mask_path;
static int what = -1;
static double width_km = NAN, cell_m = NAN;
static bool wrap;
static int projection;

static const Option options[] = {
    {"what", OPTION_CHOICE(&what, "rivers|jitter|passes"),
     "GeoJSON for graben course, a mask for graben classify, or a list for graben fit"},
    OVERLAY_OPTIONS(files),
    {"width-km", OPTION_REAL(&width_km, 1e-6, 1e6), "the map's width, or a planet's circumference"},
    {"cell-m", OPTION_REAL(&cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M),
     "the size of a cell; by default that of a pixel"},
    PROJECTION_OPTION(&projection),
    {"wrap", OPTION_FLAG(&wrap), "the east edge meets the west edge"},
    {"coast-jitter-mask", OPTION_PATH(&mask_path, "PNG"),
     "another mask to join with the overlay's: the darker wins"},
    {0},
};

static const Tool tool = {"steer", "extract an overlay's drawn rivers, pinned coasts or passes", "",
                          TOOL_WRITES, options};

static void write_rivers(Overlay *overlay, const Frame *frame, const char *out) {
    Overlay *rivers = tool_array(1, sizeof *rivers);
    rivers->marks = overlay->marks;
    for (int64_t i = 0; i < overlay->paths.count; i++)
        if (overlay_kind(overlay, overlay_path(overlay, i)->mark) == MARK_RIVER)
            LIST_PUSH(&rivers->paths, Path, *overlay_path(overlay, i));
    check(list_status(&rivers->paths));
    Text *text = tool_array(1, sizeof *text);
    overlay_add_geojson(text, rivers, frame);
    output_text(out, text);
}

static void write_jitter(const Overlay *overlay, const char *out) {
    Picture masks[2] = {{.width = overlay->pixels.width,
                         .height = overlay->pixels.height,
                         .pixels = tool_array(frame_cells(&overlay->pixels), 4)}};
    for (int64_t i = 0; i < frame_cells(&overlay->pixels); i++) /* black, as opaque as it pins */
        masks[0].pixels[4 * i + 3] =
            (uint8_t)(UINT8_MAX * (1 - overlay->marks->items[overlay->painted[i]].coast_jitter) +
                      0.5);
    if (mask_path)
        check_in(mask_path, picture_decode(read_file(mask_path, PICTURE_MAX_FILE_BYTES), 8,
                                           tool_array(1, sizeof(Pool)), &masks[1]));
    const Picture *finer = &masks[masks[1].width > masks[0].width];
    const Frame frame = frame_of_world(finer->width, finer->height, 1, false);
    uint8_t *grey = tool_array(frame_cells(&frame), 1), *other = tool_array(frame_cells(&frame), 1);
    shore_read_mask(&masks[0], &frame, grey);
    if (mask_path)
        shore_read_mask(&masks[1], &frame, other);
    for (int64_t i = 0; mask_path && i < frame_cells(&frame); i++)
        grey[i] = other[i] < grey[i] ? other[i] : grey[i];
    const Picture picture = {
        .width = frame.width, .height = frame.height, .channels = 1, .bits = 8, .pixels = grey};
    output_close(picture_write(&picture, output_open(out)));
}

static void write_passes(const Overlay *overlay, const char *out) {
    Text *text = tool_array(1, sizeof *text);
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(overlay, i);
        if (overlay_kind(overlay, blob->mark) != MARK_PASS)
            continue;
        Line *line = tool_array(1, sizeof *line);
        check(crossing_line(overlay, blob, line));
        for (int64_t p = 0; p < line->count; p++)
            text_add(text, "%.2f,%.2f,", line_at(line, p)->x, line_at(line, p)->y);
        text_add(text, "%.10g\n", overlay->marks->items[blob->mark].height_m);
    }
    output_text(out, text);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("what");
    tool_require("overlay");
    tool_require("width-km");
    overlay_refuse_output(&files, command->out);
    if (mask_path)
        output_refuse_input(command->out, mask_path);
    if (what == JITTER)
        output_refuse_terminal(command->out);
    const Frame pixels = overlay_pixels(&files, NULL);
    Frame world;
    check(projection_fit(projection, pixels.width, pixels.height, 1000 * width_km,
                         isnan(cell_m) ? 1000 * width_km / (double)pixels.width : cell_m, wrap,
                         &world));
    Overlay *overlay = overlay_load(&files, &world, NULL);
    if (what == RIVERS)
        write_rivers(overlay, &world, command->out);
    else if (what == PASSES)
        write_passes(overlay, command->out);
    else
        write_jitter(overlay, command->out);
    return 0;
}
