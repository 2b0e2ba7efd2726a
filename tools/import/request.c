/* The flags, and the frame and the grid that they ask for. */
#include "import/import.h"

#include "base/numeric.h"
#include "cli/inputs/projection.h"
#include "cli/output.h"
#include "cli/system.h"
#include "flow/sea.h"

#define SMALLEST_LIKELY_CELL_M 0.1

ImportFlags import_flags = {.format = -1,
                            .byte_order = -1,
                            .projection = -1,
                            .cell_m = NAN,
                            .width_km = NAN,
                            .else_width_km = NAN,
                            .range = {NAN, NAN},
                            .nodata = NAN,
                            .layer = "height"};

const Option IMPORT_OPTIONS[] = {
    {"format", OPTION_CHOICE(&import_flags.format, IMPORT_FORMATS),
     "the input's format; only raw samples and packed colours need it"},
    {"band", OPTION_INTEGER(&import_flags.band, 1, UINT16_MAX),
     "the band to read; by default the first"},
    {"variable", OPTION_TEXT(&import_flags.variable, "NAME"),
     "the raster to read, of a NetCDF file's"},
    {"width", OPTION_INTEGER(&import_flags.width, 1, FRAME_MAX_SIDE),
     "columns of a raw input; by default it is square"},
    {"height", OPTION_INTEGER(&import_flags.height, 1, FRAME_MAX_SIDE), "rows of a raw input"},
    {"byte-order", OPTION_CHOICE(&import_flags.byte_order, "little|big"),
     "of a raw input; by default little, unless big is far smoother"},
    {"cell-m", OPTION_REAL(&import_flags.cell_m, FRAME_MIN_CELL_M, FRAME_MAX_CELL_M),
     "take the samples as they are, as square cells of this size"},
    {"width-km", OPTION_REAL(&import_flags.width_km, 1e-6, 1e6),
     "the map's width, in place of --cell-m"},
    {"else-width-km", OPTION_REAL(&import_flags.else_width_km, 1e-6, 1e6),
     "the map's width, if the file does not give its scale"},
    {"like", OPTION_PATH(&import_flags.like, "GRID"),
     "a grid whose cells these are, in place of --cell-m"},
    {"layer", OPTION_TEXT(&import_flags.layer, "NAME"), "the layer to make"},
    {"unit", OPTION_TEXT(&import_flags.unit, "UNIT"),
     "the unit of the values; heights and depths are converted from it to metres"},
    {"range", OPTION_REALS(import_flags.range, "LOW,HIGH", -1e30, 1e30),
     "the values of black and white, or of 0 and 1 in floats"},
    {"nodata", OPTION_REAL(&import_flags.nodata, -1e39, 1e39),
     "the stored value or code that means no data, in place of the file's"},
    {"keep-markers", OPTION_FLAG(&import_flags.keep_markers),
     "take untagged marks of no data, such as -9999, as values"},
    {"fill-voids", OPTION_FLAG(&import_flags.fill_voids), "fill the holes from their surroundings"},
    {"smooth-terraces", OPTION_FLAG(&import_flags.smooth_terraces),
     "make slopes of the steps that too few codes leave, within half a code"},
    {"wrap", OPTION_FLAG(&import_flags.wrap), "the east edge meets the west edge"},
    {"projection", OPTION_CHOICE(&import_flags.projection, "flat|sphere"),
     "sphere takes it for an equirectangular map of a globe; by default so is a whole globe in "
     "degrees, unless a scale is given"},
    {"crs", OPTION_TEXT(&import_flags.crs, "TEXT"),
     "the coordinate system, such as EPSG:32611, in place of the file's"},
    {"small-cells", OPTION_FLAG(&import_flags.small_cells),
     "the cell size is in metres, though it looks like degrees"},
    {0},
};

void import_start(int argc, char **argv, const Tool *tool) {
    import_flags.command = tool_start(argc, argv, tool);
    output_refuse_terminal(import_flags.command->out);
    import_flags.path = only_input(import_flags.command);
    import_flags.source = input_name(import_flags.path);
    if (import_flags.range[0] == import_flags.range[1])
        die("--range needs two different values");
    if (tool_given("width-km") && tool_given("cell-m"))
        die("give --cell-m or --width-km, not both; graben resample changes the cell size");
    if (import_flags.like &&
        (tool_given("width-km") || tool_given("cell-m") || import_flags.wrap || import_flags.crs))
        die("--like gives the scale and the place, so it takes no --cell-m, --width-km, --wrap or "
            "--crs");
    if (import_flags.like && import_flags.projection >= 0)
        die("--like gives the projection, so it takes no --projection");
    if (import_flags.like)
        output_refuse_input(import_flags.command->out, import_flags.like);
}

Imported import_begin(Frame frame, float *values) {
    const Frame size = frame_of_world(frame.width, frame.height, 1, false);
    check_in(import_flags.source, frame_check(&size));
    if ((import_flags.width && import_flags.width != frame.width) ||
        (import_flags.height && import_flags.height != frame.height))
        die("%s is %lld x %lld, not the size given", import_flags.source, (long long)frame.width,
            (long long)frame.height);
    frame.wrap |= import_flags.wrap;
    return (Imported){.frame = frame,
                      .values = values ? values : tool_array(frame_cells(&frame), sizeof(float)),
                      .type = LAYER_F32,
                      .nodata = NAN,
                      .scale = 1,
                      .unit = "",
                      .unit_m = NAN};
}

bool import_is_length(void) {
    return strcmp(layer_usual_unit(import_flags.layer), "m") == 0;
}

void import_refuse_degrees(const Frame *frame, double cell_size) {
    const double *t = frame->geotransform;
    const bool on_a_globe = frame->georeferenced && t[1] == cell_size && t[1] <= 1 &&
                            fabs(t[0]) <= 360 && fabs(t[3]) <= 91 &&
                            t[3] + t[5] * (double)frame->height >= -91;
    if (import_flags.small_cells || import_flags.projection == PROJECTION_SPHERE)
        return;
    if (t[1] == cell_size && import_spans_globe(frame))
        die("%s: its cell size of %g looks like degrees of a whole globe; give --projection sphere "
            "and its --width-km, or --crs EPSG:4326 for the Earth, or --small-cells if it is "
            "metres",
            import_flags.source, cell_size);
    if (on_a_globe || cell_size < SMALLEST_LIKELY_CELL_M)
        die("%s: a cell size of %g looks like degrees, not metres; %sgive the true --cell-m, or "
            "pass --small-cells if it is metres",
            import_flags.source, cell_size,
            on_a_globe ? "pass --crs EPSG:4326 if it is, project it with gdalwarp, " : "");
}

bool import_take_given_scale(Imported *raster) {
    Frame *frame = &raster->frame;
    if (import_flags.like) {
        const Frame *model = &load_grid_unverified(import_flags.like)->frame;
        if (model->width != frame->width || model->height != frame->height)
            die("%s is %lld x %lld, and %s is %lld x %lld", import_flags.source,
                (long long)frame->width, (long long)frame->height, import_flags.like,
                (long long)model->width, (long long)model->height);
        *frame = *model;
        return true;
    }
    if (isnan(import_flags.cell_m) && isnan(import_flags.width_km))
        return false;
    frame->cell_m = isnan(import_flags.cell_m) ? 1000 * import_flags.width_km / (double)frame->width
                                               : import_flags.cell_m;
    return true;
}

void import_need_scale(Imported *raster) {
    if (isnan(raster->frame.cell_m))
        raster->frame.cell_m = 1000 * import_flags.else_width_km / (double)raster->frame.width;
    if (isnan(raster->frame.cell_m))
        die("--cell-m or --width-km is needed, since %s does not give its scale",
            import_flags.source);
}

static void put_layer(Pass *pass, const Imported *raster) {
    const char *unit = import_flags.unit && !import_is_length()
                           ? import_flags.unit
                           : layer_usual_unit(import_flags.layer);
    Layer layer;
    check(layer_describe(&layer, import_flags.layer, raster->type, unit));
    if (raster->type == LAYER_F32) {
        layer.data = raster->values;
        check(grid_put(&pass->made, &layer));
        return;
    }
    uint8_t *bytes = pass_make_like(pass, &layer);
    const int64_t size = layer_type_bytes(raster->type);
    for (int64_t i = 0; i < frame_cells(pass->frame); i++)
        for (int64_t k = 0; k < size; k++)
            *bytes++ = (uint8_t)((uint32_t)raster->values[i] >> 8 * (size == 3 ? 2 - k : k));
}

/* A map's sea is marked for every tool that follows. What may have been a layer comes back as it
 * went out, with nothing added. */
static void mark_sea(Pass *pass, const Imported *raster) {
    const Frame *frame = pass->frame;
    if (strcmp(import_flags.layer, "height") != 0 || import_flags.like ||
        !sea_is_in_doubt(frame, raster->values))
        return;
    if (!raster->is_map && !frame->georeferenced) {
        note("%s reaches down to 0 m or below; graben sea marks its sea for every tool",
             import_flags.source);
        return;
    }
    uint8_t *land = pass_make(pass, "land", LAYER_U8, "1");
    if (!raster->points_down)
        check(sea_find(frame, raster->values, land));
    for (int64_t i = 0; raster->points_down && i < frame_cells(frame); i++)
        land[i] = raster->values[i] > 0; /* a chart may have no land at all */
    const SeaShare share = sea_share(frame, raster->values, land);
    note("%s: %s; graben sea overrules that%s", import_flags.source, share.text,
         share.has_low_land ? ", and with --dry-basins-m 50 it keeps closed basins dry" : "");
}

int import_end(Imported *raster) {
    if (import_flags.projection == PROJECTION_SPHERE)
        import_make_sphere(raster);
    else if (import_flags.projection == PROJECTION_FLAT)
        projection_flatten(&raster->frame);
    Pass *pass = pass_create(import_flags.command, &raster->frame, NULL);
    mark_sea(pass, raster);
    put_layer(pass, raster);
    return pass_end(pass);
}
