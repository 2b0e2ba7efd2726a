/* import: a raster in another format becomes a grid with one layer. */
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/delegate.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "formats/ascii.h"
#include "formats/codes.h"
#include "formats/square_cells.h"

enum { F32, R16, PNG, PNG8, PNG16, ASC, TIF };

static int format = -1;
static int64_t width, height, band;
static double cell_m = NAN, width_km = NAN, range[2] = {NAN, NAN}, nodata = NAN;
static const char *name = "height", *unit, *crs;
static bool wrap, small_cells;

static const Option options[] = {
    {"format", OPTION_CHOICE(&format, "f32|r16|png|png8|png16|asc|tif"),
     "the input's format; only raw samples need it"},
    {"band", OPTION_INTEGER(&band, 1, UINT16_MAX), "the band of a TIFF; by default the first"},
    {"width", OPTION_INTEGER(&width, 1, FRAME_MAX_SIDE), "columns of a raw input"},
    {"height", OPTION_INTEGER(&height, 1, FRAME_MAX_SIDE), "rows of a raw input"},
    {"cell-m", OPTION_REAL(&cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M), "the size of a cell"},
    {"width-km", OPTION_REAL(&width_km, 1e-6, 1e6), "the map's width, in place of --cell-m"},
    {"layer", OPTION_TEXT(&name, "NAME"), "the layer to make"},
    {"unit", OPTION_TEXT(&unit, "UNIT"), "its unit, where its name does not imply one"},
    {"range", OPTION_REALS(range, "LOW,HIGH", -1e30, 1e30),
     "the values of black and white in a PNG, r16 or TIFF"},
    {"nodata", OPTION_REAL(&nodata, -1e39, 1e39), "the stored value or code that means no data"},
    {"wrap", OPTION_FLAG(&wrap), "the east edge meets the west edge"},
    {"crs", OPTION_TEXT(&crs, "TEXT"), "the coordinate system, such as EPSG:32611"},
    {"small-cells", OPTION_FLAG(&small_cells),
     "the cell size is in metres, though it looks like degrees"},
    {0},
};

static const Tool tool = {"import", "a raw, PNG, GeoTIFF or ESRI ASCII raster as a grid", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, options};

static const Command *command;
static const char *source;

/* `frame` has the input's size, and its own cell size if it states one. */
static float *make_layer(Frame frame, Pass **pass) {
    if (tool_given("width-km") && tool_given("cell-m"))
        die("give --cell-m or --width-km, not both; graben resample changes the cell size");
    if (!isnan(cell_m) || !isnan(width_km))
        frame.cell_m = isnan(cell_m) ? 1000 * width_km / (double)frame.width : cell_m;
    if (isnan(frame.cell_m))
        die("--cell-m or --width-km is needed, since %s does not give its scale", source);
    if (!small_cells && isnan(width_km) && ground_looks_like_degrees(&frame, frame.cell_m))
        die("%s: a cell size of %g looks like degrees, not metres; reproject it (gdalwarp -t_srs "
            "with its UTM zone), give the true --cell-m, or pass --small-cells if it is metres",
            source, frame.cell_m);
    frame.wrap = wrap;
    frame.crs = crs && *crs ? crs : NULL;
    *pass = pass_create(command, &frame, NULL);
    return pass_make(*pass, name, LAYER_F32, unit ? unit : layer_usual_unit(name));
}

static Coding coding_up_to(int32_t top) {
    if (!isnan(nodata) && !(nodata >= 0 && nodata <= top && nodata == floor(nodata)))
        die("--nodata must be a code from 0 to %d for this input", top);
    if (isnan(range[0]))
        note("there is no --range, so the values are the codes, from 0 to %d", top);
    return (Coding){isnan(range[0]) ? 0 : range[0], isnan(range[0]) ? top : range[1], top,
                    isnan(nodata) ? -1 : (int32_t)nodata};
}

static Pass *import_raw(const char *path) {
    tool_require("width");
    tool_require("height");
    Pass *pass;
    float *values = make_layer(frame_of_world(width, height, NAN, wrap), &pass);
    const int64_t cells = width * height, bytes = cells * (format == F32 ? 4 : 2);
    void *raw = format == F32 ? values : tool_array(bytes, 1);
    FILE *file = open_input(path);
    const int64_t got = (int64_t)fread(raw, 1, (size_t)bytes, file);
    if (ferror(file))
        die("%s: %s", source, strerror(errno));
    if (got < bytes || fgetc(file) != EOF)
        die("%s: it has %s%lld bytes, but a size of %lld x %lld takes %lld", source,
            got < bytes ? "" : "more than ", (long long)got, (long long)width, (long long)height,
            (long long)bytes);
    if (format == R16)
        codes_decode(coding_up_to(UINT16_MAX), raw, cells, values);
    for (int64_t i = 0; format == F32 && !isnan(nodata) && i < cells; i++)
        values[i] = values[i] == (float)nodata ? NAN : values[i];
    return pass;
}

static Pass *import_png(const Text *file) {
    Picture picture;
    check_in(source, picture_decode(file, 16, tool_array(1, sizeof(Pool)), &picture));
    if (isnan(range[0]) && picture.has_range)
        memcpy(range, picture.range, sizeof range);
    Pass *pass;
    float *values = make_layer(frame_of_world(picture.width, picture.height, NAN, wrap), &pass);
    check_in(source,
             codes_from_picture(coding_up_to((1 << picture.file_bits) - 1), &picture, values));
    return pass;
}

static Pass *import_ascii(const char *text) {
    AsciiHeader header;
    check_in(source, ascii_read_header(text, &header));
    if (!isnan(nodata))
        header.nodata = nodata;
    const double cell_width = header.frame.cell_m;
    Pass *pass;
    float *values = make_layer(header.frame, &pass);
    if (fabs(header.cell_height / cell_width - 1) > 1e-6 && isnan(cell_m) && isnan(width_km))
        die("%s: its cells of %g x %g are not square; resample it (gdalwarp -tr), or give --cell-m",
            source, cell_width, header.cell_height);
    check_in(source, ascii_read_values(&header, values));
    return pass;
}

static _Noreturn void refuse_unknown(const Text *file) {
    const char *other = picture_other_format(file);
    if (!file->count)
        die("%s: empty, where a raster was expected", source);
    if (other)
        die("%s: %s, not a PNG, a TIFF or an ESRI ASCII grid; save it as one of those (for a DEM: "
            "gdal_translate)",
            source, other);
    die("%s: not a PNG, a TIFF or an ESRI ASCII grid; give --format f32 or r16 for raw samples, "
        "and "
        "convert others with gdal_translate",
        source);
}

/* `file` is the input, if that has been read. */
static _Noreturn void import_tiff(const char *path, const Text *file) {
    if (width || height)
        die("a TIFF gives its own size, so it takes no --width or --height");
    struct stat info;
    const bool reads_again = strcmp(path, "-") != 0 && strncmp(path, "/dev/", 5) != 0 &&
                             stat(path, &info) == 0 && S_ISREG(info.st_mode);
    format = -1;
    delegate(command, "import-tiff", reads_again ? NULL : file);
}

static Pass *import_described(const char *path) {
    if (format == TIF)
        import_tiff(path, NULL);
    const Text *file = read_file(path, ASCII_MAX_FILE_BYTES);
    if (format < 0 && picture_is_tiff(file))
        import_tiff(path, file);
    if (format < 0 && strncmp(text_string(file), "\x89PNG", 4) == 0)
        format = PNG;
    if (format >= PNG && format <= PNG16)
        return import_png(file);
    const char *text = as_utf8(file);
    if (format < 0 && !(text && ascii_recognise(text)))
        refuse_unknown(file);
    format = ASC;
    if (!text)
        die("%s: not text, so not an ESRI ASCII grid", source);
    return import_ascii(text);
}

int main(int argc, char **argv) {
    command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    const char *path = only_input(command);
    source = input_name(path);
    if (range[0] == range[1])
        die("--range needs two different values");
    Pass *pass = format == F32 || format == R16 ? import_raw(path) : import_described(path);
    if (band > 1)
        die("%s has one band; --band is for a TIFF", source);
    if (tool_given("range") && (format == F32 || format == ASC))
        die("--range is for codes (png, r16); scale other values with graben calc");
    if ((width && width != pass->frame->width) || (height && height != pass->frame->height))
        die("%s is %lld x %lld, not the size given", source, (long long)pass->frame->width,
            (long long)pass->frame->height);
    return pass_end(pass);
}
