/* import-tiff: one band of a GeoTIFF becomes a grid. graben import runs it for any TIFF. */
#include "base/numeric.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "formats/geotiff/geotiff.h"
#include "formats/picture.h"
#include "formats/square_cells.h"

/* Past this, slopes along a row would be wrong by more than a DEM's own error. */
#define MOST_STRETCH 0.05
#define SQUARE_WITHIN 1e-6
#define WEB_MERCATOR_RADIUS_M 6378137.0

static int64_t band;
static double cell_m = NAN, width_km = NAN, range[2] = {NAN, NAN}, nodata = NAN;
static const char *name = "height", *unit, *crs;
static bool wrap, small_cells;

static const Option options[] = {
    {"band", OPTION_INTEGER(&band, 1, UINT16_MAX), "the band to read; by default the first"},
    {"cell-m", OPTION_REAL(&cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M),
     "take the samples as they are, as square cells of this size"},
    {"width-km", OPTION_REAL(&width_km, 1e-6, 1e6), "the map's width, in place of --cell-m"},
    {"layer", OPTION_TEXT(&name, "NAME"), "the layer to make"},
    {"unit", OPTION_TEXT(&unit, "UNIT"), "its unit, where its name does not imply one"},
    {"range", OPTION_REALS(range, "LOW,HIGH", -1e30, 1e30),
     "the values of black and white, where samples are unsigned codes"},
    {"nodata", OPTION_REAL(&nodata, -1e39, 1e39),
     "the stored value that means no data, in place of the file's"},
    {"wrap", OPTION_FLAG(&wrap), "the east edge meets the west edge"},
    {"crs", OPTION_TEXT(&crs, "TEXT"), "the coordinate system, in place of the file's"},
    {"small-cells", OPTION_FLAG(&small_cells),
     "the cell size is in metres, though it looks like degrees"},
    {0},
};

static const Tool tool = {"import-tiff", "a band of a GeoTIFF as a grid", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static const char *source;

static GroundCell cell_in_degrees(const GeotiffHeader *header) {
    const double *t = header->frame.geotransform;
    const GroundCell cell = ground_cell_of_angles(&header->frame, header->unit_deg,
                                                  header->radius_m, header->flattening);
    if (t[2] != 0 || t[4] != 0 || !(cell.width_m > 0 && cell.stretch <= MOST_STRETCH))
        die("%s: it is in degrees, and is turned or spans too many for one cell size (they vary by "
            "%.0f %%); project it with gdalwarp -t_srs, or give --width-km to take it as flat",
            source, 100 * cell.stretch);
    return cell;
}

static GroundCell cell_of(const GeotiffHeader *header) {
    const double *t = header->frame.geotransform;
    if (!isnan(width_km))
        cell_m = 1000 * width_km / (double)header->frame.width;
    if (!isnan(cell_m))
        return (GroundCell){cell_m, cell_m, 0};
    if (!header->frame.georeferenced)
        die("--cell-m or --width-km is needed, since %s does not give its scale", source);
    if (isnan(header->unit_m))
        return cell_in_degrees(header);
    const double dx = sqrt(t[1] * t[1] + t[4] * t[4]), dy = sqrt(t[2] * t[2] + t[5] * t[5]);
    if (!header->frame.crs && !header->names_unit && !small_cells &&
        ground_looks_like_degrees(&header->frame, dx))
        die("%s: it names no coordinate system, and a cell size of %g looks like degrees; name "
            "one (gdal_edit.py -a_srs), give the true --cell-m, or pass --small-cells if it is "
            "metres",
            source, dx);
    if (fabs(t[1] * t[2] + t[4] * t[5]) > SQUARE_WITHIN * dx * dy)
        die("%s: its cells are sheared; straighten them with gdalwarp", source);
    if (header->is_web_mercator) {
        const double north = t[3] + t[5] * (double)header->frame.height / 2;
        const double e = portable_exp(north / WEB_MERCATOR_RADIUS_M);
        warn("%s: Web Mercator enlarges the ground; give --cell-m %.4g for true slopes", source,
             2 * dx / (e + 1 / e));
    }
    return (GroundCell){dx * header->unit_m, dy * header->unit_m, 0};
}

static void choose_scale(GeotiffHeader *header) {
    const bool wants_metres = strcmp(unit, "m") == 0;
    if (!isnan(range[0])) {
        if (!header->top_code || range[0] == range[1])
            die("--range takes two different values, and is for unsigned whole numbers; scale "
                "other samples with graben calc");
        header->scale = (range[1] - range[0]) / (double)header->top_code;
        header->offset = range[0];
        return;
    }
    if (header->scale != 1 || header->offset != 0)
        note("%s: applied its scale of %g and offset of %g", source, header->scale, header->offset);
    if (wants_metres && fabs(header->value_unit_m - 1) > 0) {
        note("%s: its heights are in units of %g m, and are now in metres", source,
             header->value_unit_m);
        header->scale *= header->value_unit_m;
        header->offset *= header->value_unit_m;
    } else if (wants_metres && isnan(header->value_unit_m) && fabs(header->unit_m - 1) > 0) {
        warn("%s: its map is not in metres, and its heights give no unit; they are taken as metres",
             source);
    }
}

/* A file that is placed as world metres are needs no geotransform of its own. */
static bool is_in_world_metres(const Frame *frame) {
    const double *t = frame->geotransform;
    return !frame->crs && t[0] == 0 && t[1] == frame->cell_m && t[2] == 0 && t[4] == 0 &&
           t[3] == (double)frame->height * frame->cell_m && t[5] == -frame->cell_m;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    if (tool_given("width-km") && tool_given("cell-m"))
        die("give --cell-m or --width-km, not both; graben resample changes the cell size");
    source = input_name(only_input(command));
    const Text *file = read_file(only_input(command), GEOTIFF_MAX_FILE_BYTES);
    if (!picture_is_tiff(file))
        die("%s: %s a TIFF", source, file->count ? "not" : "empty, not");
    const int index = band ? (int)band - 1 : 0;
    GeotiffHeader header;
    check_in(source, geotiff_read_header(file, index, tool_array(1, sizeof(Pool)), &header));
    if (header.is_picture && !band)
        die("%s: it is a picture in colour; --band 1 takes its first band as values", source);
    if (header.bands > 1 && !band)
        note("%s: reading the first of %d bands; --band chooses another", source, header.bands);
    unit = unit ? unit : layer_usual_unit(name);
    header.nodata = isnan(nodata) ? header.nodata : nodata;
    choose_scale(&header);
    const GroundCell cell = cell_of(&header);
    const bool is_square = fabs(cell.width_m / cell.height_m - 1) <= SQUARE_WITHIN;
    Frame frame = header.frame;
    frame.cell_m = cell.width_m;
    frame.wrap |= wrap;
    frame.crs = !crs ? frame.crs : *crs ? crs : NULL;
    float *values = tool_array(frame_cells(&frame), sizeof *values);
    check_in(source, geotiff_read_values(file, index, &header, values));
    ground_put_north_up(&frame, values);
    Frame square = is_square ? frame : ground_square_frame(&frame, cell);
    square.georeferenced &= !is_in_world_metres(&square);
    Pass *pass = pass_create(command, &square, NULL);
    Layer layer;
    check(layer_describe(&layer, name, LAYER_F32, unit));
    layer.data = is_square ? values : tool_array(frame_cells(&square), sizeof *values);
    if (!is_square) {
        ground_make_square(&frame, cell, values, layer.data);
        warn("%s: its cells are %s%.4g x %.4g m, so it is resampled to %lld x %lld square ones; "
             "--cell-m keeps the samples as they are",
             source, isnan(header.unit_m) ? "in degrees, at the middle " : "", cell.width_m,
             cell.height_m, (long long)square.width, (long long)square.height);
    } else if (isnan(header.unit_m) && isnan(cell_m)) {
        note("%s: its cells are in degrees, and %.4g m across at the middle", source, cell.width_m);
    }
    check(grid_put(&pass->made, &layer));
    return pass_end(pass);
}
