/* import-tiff: a band of any raster that GDAL or OpenEXR reads becomes a grid. graben import runs
 * it for those. */
#include "base/numeric.h"
#include "cli/system.h"
#include "formats/ascii.h"
#include "formats/gdal/raster.h"
#include "formats/openexr/heights.h"
#include "import/import.h"
#include "import/place.h"

enum { GREY_TOLERANCE = 2, MAX_PRJ_BYTES = 1 << 20 };

static const Tool tool = {"import-tiff", "a raster that GDAL or OpenEXR reads as a grid", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, IMPORT_OPTIONS};

/* Three bands are a web map's packed heights, or else must be one grey. */
static void join_colors(const RasterFile *file, Imported *raster) {
    const int64_t cells = frame_cells(&raster->frame);
    float *red = raster->values, *green = tool_array(2 * cells, sizeof *green);
    float *blue = green + cells;
    check_in(import_flags.source, raster_read(file, 2, green));
    check_in(import_flags.source, raster_read(file, 3, blue));
    const bool is_packed = import_flags.format >= IMPORT_TERRARIUM;
    const float tolerance = GREY_TOLERANCE * (float)raster->white / UINT8_MAX;
    for (int64_t i = 0; i < cells; i++) {
        if (!is_packed && max_f(fabsf(red[i] - green[i]), fabsf(blue[i] - green[i])) > tolerance)
            die("%s: it is a picture in colour; --band 1 takes its first band as values%s",
                import_flags.source,
                raster->white == UINT8_MAX ? import_packing_advice((int)red[i]) : "");
        red[i] = is_packed ? import_packed_height(red[i], green[i], blue[i]) : green[i];
    }
    raster->white = is_packed ? 0 : raster->white;
    raster->nodata = is_packed ? NAN : raster->nodata;
}

static Imported import_gdal(const Text *bytes) {
    static RasterFile file;
    check_in(import_flags.source,
             bytes ? raster_open_bytes(bytes, import_flags.variable, &file)
                   : raster_open(import_flags.path, import_flags.variable, &file));
    const int number = import_flags.band ? (int)import_flags.band : 1;
    const bool is_packed = import_flags.format >= IMPORT_TERRARIUM;
    RasterBand band;
    check_in(import_flags.source, raster_describe(&file, number, &band));
    if (is_packed && (file.bands < 3 || band.top_code != UINT8_MAX || import_flags.band))
        die("%s: packed heights are three bands of bytes, and take no --band", import_flags.source);
    if (band.is_colored && !import_flags.band)
        die("%s: it is a picture in colour; --band 1 takes its first band as values",
            import_flags.source);
    Imported raster = import_begin(file.frame, NULL);
    check_in(import_flags.source, raster_read(&file, number, raster.values));
    raster.frame.crs = file.crs;
    raster.white = band.is_float ? 1 : (double)band.top_code;
    raster.nodata = band.nodata;
    raster.scale = band.scale;
    raster.offset = band.offset;
    raster.unit = band.unit;
    raster.points_down = band.points_down;
    if (is_packed || (file.is_rgb && !import_flags.band))
        join_colors(&file, &raster);
    else if (file.bands > 1 && !import_flags.band)
        note("%s: reading the first of %d bands; --band chooses another", import_flags.source,
             file.bands);
    raster_close(&file);
    return raster;
}

static Imported import_exr(const Text *file) {
    ExrChannel channel;
    check_in(import_flags.source,
             openexr_read(file, (int)import_flags.band, tool_array(1, sizeof(Pool)), &channel));
    if (channel.channels > 1 && !import_flags.band && is_printable_line(channel.name))
        note("%s: reading %.40s, of %d channels; --band chooses another", import_flags.source,
             channel.name, channel.channels);
    Imported raster =
        import_begin(frame_of_world(channel.width, channel.height, NAN, false), channel.values);
    raster.white = 1;
    return raster;
}

/* GDAL's own reader takes a word that is no number for 0, and knows no UTF-16. */
static Imported import_placed_ascii(const char *text) {
    Imported raster = import_ascii(text);
    AsciiHeader header;
    check(ascii_read_header(text, &header));
    if (!raster.frame.georeferenced)
        memcpy(raster.frame.geotransform,
               (double[]){0, header.frame.cell_m, 0,
                          (double)header.frame.height * header.cell_height, 0, -header.cell_height},
               sizeof raster.frame.geotransform);
    raster.frame.georeferenced = true;
    const char *prj = import_flags.crs ? NULL : import_sidecar("prj");
    if (prj)
        check_in(prj, crs_of_prj(read_text_file(prj, MAX_PRJ_BYTES), tool_array(1, sizeof(Pool)),
                                 &raster.frame.crs));
    return raster;
}

int main(int argc, char **argv) {
    import_start(argc, argv, &tool);
    if ((import_flags.format >= 0 && import_flags.format <= IMPORT_I16) ||
        import_flags.format == IMPORT_NPY)
        die("graben import reads raw samples and arrays");
    bool is_whole;
    const Text *file = import_read_start(&is_whole);
    const bool is_exr = starts_with(text_string(file), OPENEXR_SIGNATURE);
    const bool is_ascii = import_format_of(file) == IMPORT_ASC;
    if (!is_whole && (is_exr || is_ascii))
        file = read_file(import_flags.path, IMPORT_MAX_FILE_BYTES);
    if ((is_exr || is_ascii) && import_flags.format >= IMPORT_TERRARIUM)
        die("%s: packed heights are three bands of bytes", import_flags.source);
    Imported raster = is_exr     ? import_exr(file)
                      : is_ascii ? import_placed_ascii(import_text_of(file))
                                 : import_gdal(is_whole ? file : NULL);
    raster.is_map = !raster.frame.georeferenced;
    const Crs crs = place_read_crs(&raster);
    const Frame square = place_square_cells(&raster, &crs);
    import_settle_values(&raster);
    place_resample(&raster, &square);
    return import_end(&raster);
}
