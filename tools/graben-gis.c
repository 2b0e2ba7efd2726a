/* gis: a folder of GeoTIFFs, with a build's lines and polygons beside them. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "cli/export/bundle.h"
#include "cli/export/exporter.h"
#include "cli/system.h"
#include "export/engines/layout.h"
#include "formats/crs.h"
#include "formats/geotiff/geotiff.h"
#include "gis/seam.h"
#include "gis/sheets.h"

static const char *out, *checked, *source;
static List layers;
static bool coarse;
static int compression = GEOTIFF_DEFLATE;

static const Option options[] = {
    {"out", OPTION_PATH(&out, "DIR"), "the folder to write, whole or not at all"},
    {"layer", OPTION_TEXTS(&layers, "NAME"),
     "a layer to write; by default all of a grid's, and the tiles' height and color"},
    {"coarse", OPTION_FLAG(&coarse), "leave out a build's detail tiles"},
    {"compress", OPTION_CHOICE(&compression, GEOTIFF_COMPRESSIONS), "the compression"},
    {"check", OPTION_PATH(&checked, "DIR"), "read this export back, as graben check does"},
    {"source", OPTION_PATH(&source, "GROUND"), "the ground that --check compares it with"},
    {0},
};

static const Tool tool = {"gis", "a world as a folder of GeoTIFFs", NULL, TOOL_READS | TOOL_NO_TAKE,
                          options};

static void write_sheet(const GisSheet *sheet, void *context) {
    (void)context;
    FILE *file = fopen(bundle_path(sheet->name), "w+b");
    const GeotiffImage image = {sheet->frame, sheet->layer, (GeotiffCompression)compression, NAN};
    Status status = file ? geotiff_write(&image, file) : FAIL("%s", strerror(errno));
    if (file && fclose(file) != 0 && !status.failed)
        status = FAIL("%s", strerror(errno));
    if (status.failed)
        die("cannot write %s/%s: %s", out, sheet->name, status.cause);
    bundle_put_written(sheet->name);
}

/* Writes the planet's own coordinate system, and says what it is for. */
static const char *put_planet(const Frame *globe) {
    const double radius_m = crs_radius_m(globe);
    Text *prj = tool_array(1, sizeof *prj);
    text_add(prj,
             "GEOGCS[\"Planet\",DATUM[\"Planet\",SPHEROID[\"Planet\",%.9g,0]],"
             "PRIMEM[\"Reference meridian\",0],UNIT[\"degree\",0.0174532925199433]]",
             radius_m);
    bundle_put_text("planet.prj", prj);
    return tool_format(
        "The planet is a sphere of radius %.9g m, and a GIS takes it for the Earth.\r\n"
        "Multiply the lengths that it measures by %.6g, or give the layers planet.prj.\r\n",
        radius_m, radius_m / CRS_EARTH_RADIUS_M);
}

static void write_note(const GisGround *ground) {
    const Frame *frame = &ground->grid->frame;
    double t[6], w[4];
    frame_geotransform(frame, t);
    layout_window_of(frame, w);
    Text *note = tool_array(1, sizeof *note);
    text_add(
        note,
        "GeoTIFFs of %lld x %lld cells of %.10g m. Open them as they are.\r\n\r\n"
        "  Coordinate system   %.60s\r\n  North-west corner   %.12g, %.12g\r\n"
        "  A sample            is an area, and its value is the centre's\r\n"
        "  No data             NaN\r\n  Heights             metres, with the sea at 0\r\n\r\n%s%s"
        "graben check on this folder verifies it.\r\n",
        (long long)frame->width, (long long)frame->height, frame->cell_m,
        frame->crs ? crs_of_frame(frame, &(CrsRoom){0})
                   : "local: metres east and north of the south-west corner",
        t[0], t[3], frame->sphere ? put_planet(frame) : "",
        ground->tiles ? "detail/ has the finer tiles, and a VRT that joins those of each layer.\r\n"
                      : "");
    bundle_put_text(BUNDLE_NOTE, note);
    Json *json = &(Json){.text = tool_array(1, sizeof(Text))};
    json_object(json, NULL);
    json_string(json_break(json, 2), "engine", "gis");
    json_real(json, "spacing_m", JSON_PLAIN, frame->cell_m);
    json_reals(json, "window_m", JSON_PLAIN, w, 4);
    json_string(json_break(json, 2), "unit", "m");
    if (frame->sphere)
        json_real(json, "radius_m", "%.9g", crs_radius_m(frame));
    json_object(json_break(json, 2), "world_to_map");
    json_raw(json, "from", "[\"east_m\", \"north_m\"]");
    JSON_REALS(json, "east_m", NULL, 1, 0, 0);
    JSON_REALS(json, "north_m", NULL, 0, 1, 0);
    JSON_REALS(json_break(json, 4), "u", JSON_PLAIN, 1 / w[2], 0, -w[0] / w[2]);
    JSON_REALS(json, "v", JSON_PLAIN, 0, -1 / w[3], 1 + w[1] / w[3]);
    json_end(json);
    json_finish(json);
    bundle_put_text(REGION_MANIFEST, json->text);
}

static void write_folder(const char *path) {
    static const char *const vectors[] = {"rivers.geojson", "lakes.geojson", "faults.geojson",
                                          "overlay.geojson"};
    const GisGround ground = gis_open(path, !coarse);
    const Status named = geotiff_check_crs(ground.grid->frame.crs);
    gis_need_layers(&ground, &layers);
    bundle_open(out, "gis");
    gis_each_sheet(&ground, &layers, write_sheet, NULL);
    gis_put_mosaics(&ground, &layers);
    for (int i = 0; i < COUNT_OF(vectors); i++) {
        const char *found = exporter_find(path, vectors[i]);
        const Text *file = found ? read_file(found, PICTURE_MAX_FILE_BYTES) : NULL;
        if (file)
            bundle_put_text(vectors[i], ground.grid->frame.sphere ? seam_cut(file) : file);
    }
    write_note(&ground);
    bundle_close();
    if (named.failed)
        warn("%s", named.cause);
    if (coarse)
        note("it has the world's grid and no detail tiles; tiles.window_m in planet.json chooses "
             "ground for those");
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    if (checked)
        return gis_check(command, checked, source) ? 0 : EXIT_DIFFERENT;
    if (!out || source)
        die("give --out, the folder to write; --source is only for --check");
    write_folder(only_input(command));
    return 0;
}
