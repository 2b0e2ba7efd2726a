/* import: a raster in another format becomes a grid. What needs GDAL or OpenEXR goes on to
 * import-tiff. */
#include <string.h>
#include <strings.h>

#include "cli/delegate.h"
#include "cli/inputs/projection.h"
#include "cli/system.h"
#include "formats/ascii.h"
#include "formats/packed_grid.h"
#include "import/import.h"

static const Tool tool = {"import", "a heightmap, a DEM or any other raster as a grid", NULL,
                          TOOL_READS | TOOL_WRITES | TOOL_NO_TAKE, IMPORT_OPTIONS};

/* Raw samples say nothing of themselves, unless a header lies beside them. */
static int format_by_name(void) {
    const char *dot = strrchr(import_flags.path, '.');
    if (!dot || import_sidecar("hdr"))
        return -1;
    if (strcasecmp(dot, ".r32") == 0 || strcasecmp(dot, ".f32") == 0)
        return IMPORT_F32;
    return strcasecmp(dot, ".r16") == 0 || strcasecmp(dot, ".raw") == 0 ? IMPORT_R16 : -1;
}

/* Whether it has a place that only GDAL can make sense of. */
static bool needs_gdal(int format, const Text *file) {
    const bool has_scale = tool_given("cell-m") || tool_given("width-km") || import_flags.like;
    if (format == IMPORT_PNG)
        return !has_scale &&
               (import_sidecar("pgw") || import_sidecar("wld") || import_sidecar("png.aux.xml"));
    if (format != IMPORT_ASC)
        return format == IMPORT_TIF;
    AsciiHeader header;
    check_in(import_flags.source, ascii_read_header(import_text_of(file), &header));
    const bool is_square = header.cell_height == header.frame.cell_m;
    return (import_sidecar("prj") && !import_flags.crs) ||
           (!has_scale && (!is_square || (import_flags.crs && *import_flags.crs)));
}

static Imported import_described(void) {
    bool is_whole;
    const Text *file = import_read_start(&is_whole);
    if (starts_with(text_string(file), PACKED_HEIGHTS_SIGNATURE))
        return import_packed(is_whole ? file : read_file(import_flags.path, IMPORT_MAX_FILE_BYTES));
    const int asked = import_flags.format;
    const int found = import_format_of(file);
    const int format = asked < 0 || asked >= IMPORT_TERRARIUM ? found
                       : asked <= IMPORT_PNG16                ? IMPORT_PNG
                                                              : asked;
    if (format != IMPORT_TIF && !is_whole)
        file = read_file(import_flags.path, IMPORT_MAX_FILE_BYTES);
    if (needs_gdal(format, file) || (asked >= IMPORT_TERRARIUM && format != IMPORT_PNG))
        delegate(import_flags.command, "import-tiff", is_whole ? file : NULL);
    import_flags.format = asked < 0 ? format : asked;
    return format == IMPORT_PNG   ? import_png(file)
           : format == IMPORT_NPY ? import_npy(file)
                                  : import_ascii(import_text_of(file));
}

int main(int argc, char **argv) {
    import_start(argc, argv, &tool);
    if (import_flags.format < 0)
        import_flags.format = format_by_name();
    const bool is_raw = import_flags.format >= 0 && import_flags.format <= IMPORT_I16;
    if (!is_raw && import_flags.byte_order >= 0)
        die("--byte-order is for raw samples; give their --format");
    Imported raster = is_raw ? import_raw() : import_described();
    if (import_flags.band > 1 || import_flags.variable)
        die("%s has one band, so it takes no --band or --variable", import_flags.source);
    raster.frame.crs = import_flags.crs && *import_flags.crs ? import_flags.crs : NULL;
    if (import_flags.projection == PROJECTION_SPHERE && import_spans_globe(&raster.frame) &&
        !raster.frame.sphere)
        raster.frame.cell_m = NAN; /* that was in degrees */
    if (!import_take_given_scale(&raster) || tool_given("cell-m"))
        import_refuse_degrees(&raster.frame, raster.frame.cell_m);
    import_need_scale(&raster);
    import_settle_values(&raster);
    return import_end(&raster);
}
