/* export: one layer in another format, or as a picture. */
#include <math.h>
#include <string.h>

#include "cli/delegate.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "draw/relief/ramp.h"
#include "field/histogram.h"
#include "formats/ascii.h"
#include "formats/codes.h"
#include "formats/geotiff/geotiff.h"
#include "formats/npy.h"

#define ASCII_NODATA (-9999)

enum { F32, R16, PNG, PNG8, PNG16, ASC, TIF, NPY };

static int format = -1, ramp = -1, axis = -1, compression = -1;
static const char *name;
static double range[2] = {NAN, NAN}, nodata = NAN;
static bool allow_clip;

static const Option options[] = {
    {"format", OPTION_CHOICE(&format, "f32|r16|png|png8|png16|asc|tif|npy"),
     "png is a picture to look at; the others hold the values"},
    {"layer", OPTION_TEXT(&name, "NAME"), "the layer; by default the last one made"},
    {"range", OPTION_REALS(range, "LOW,HIGH", -1e30, 1e30),
     "the values at the ends of the codes or the ramp; by default the layer's own"},
    {"allow-clip", OPTION_FLAG(&allow_clip), "hold values beyond the range to its ends"},
    {"nodata", OPTION_REAL(&nodata, -1e39, 1e39), "the value or code to write for no data"},
    {"ramp", OPTION_CHOICE(&ramp, RAMP_WORDS),
     "a picture's colours; by default what suits the layer"},
    {"scale", OPTION_CHOICE(&axis, "linear|log"),
     "a picture's scale; by default log for area and discharge"},
    {"compress", OPTION_CHOICE(&compression, GEOTIFF_COMPRESSIONS),
     "a GeoTIFF's compression; by default deflate"},
    {0},
};

static const Tool tool = {"export", "a layer as a raster, an array or a picture", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static void refuse_clipping(const Layer *layer, int64_t cells, int64_t clipped) {
    if (!clipped)
        return;
    const Summary summary = summarise(layer, cells);
    const char *extent = tool_format(
        "%lld of %lld samples (%.3g %%): %s runs from %s to %s, and "
        "the range is %g to %g",
        (long long)clipped, (long long)cells, 100 * (double)clipped / (double)cells, layer->name,
        digits_of_float(summary.low).text, digits_of_float(summary.high).text, range[0], range[1]);
    if (!allow_clip)
        die("would clip %s; widen --range%s", extent, by_hand(" or pass --allow-clip"));
    warn("clipped %s; widen --range", extent);
}

static void export_picture(const Pass *pass, const Layer *layer) {
    const int64_t cells = frame_cells(pass->frame);
    Picture picture = {pass->frame->width, pass->frame->height, .channels = 3, .bits = 8,
                       .pixels = layer->data};
    const bool is_styled = ramp >= 0 || axis >= 0 || !isnan(range[0]);
    if (layer->type == LAYER_RGB8 && is_styled)
        die("layer \"%s\" has its own colours, so it takes no --ramp, --scale or --range",
            layer->name);
    const bool has_scale = layer->type != LAYER_RGB8 && (is_styled || !layer->label_count);
    Scale scale = {0};
    if (has_scale) {
        scale = scale_for(layer, cells, axis < 0 ? layer_is_logarithmic(layer) : axis);
        scale.ramp = ramp < 0 ? scale.ramp : (RampName)ramp;
        scale.low = range[0] = isnan(range[0]) ? scale.low : range[0];
        scale.high = range[1] = isnan(range[1]) ? scale.high : range[1];
        if (scale.logarithmic && scale.low <= 0)
            die("a log scale needs a --range above 0; or pass --scale linear");
    }
    if (layer->type != LAYER_RGB8) {
        picture.pixels = tool_array(cells, 4);
        refuse_clipping(layer, cells,
                        paint_layer(layer, cells, has_scale ? &scale : NULL, picture.pixels));
        picture_pack(&picture);
    }
    output_close(picture_write(&picture, output_open(pass->command->out)));
    if (has_scale && layer->type != LAYER_U8)
        note("the picture shows %s from %g to %g%s on a %s scale; --format png16 keeps the values",
             layer->name, scale.low, scale.high,
             strcmp(layer->unit, "1") ? tool_format(" %s", layer->unit) : "",
             scale.logarithmic ? "log" : "linear");
}

static void export_codes(const Pass *pass, const Layer *layer, const float *values) {
    const int64_t cells = frame_cells(pass->frame);
    const int32_t top = format == PNG8 ? UINT8_MAX : UINT16_MAX;
    const Summary summary = summarise(layer, cells);
    if (!isnan(nodata) && !(nodata >= 0 && nodata <= top && nodata == floor(nodata)))
        die("--nodata must be a code from 0 to %d for this format", top);
    const bool needs_alpha = summary.missing && isnan(nodata);
    if (needs_alpha && format == R16)
        die("%lld samples have no data; choose their code with --nodata",
            (long long)summary.missing);
    if (isnan(range[0])) {
        const bool as_is =
            !summary.finite || (layer->type != LAYER_F32 && summary.high <= (float)top);
        range[0] = as_is ? 0 : summary.low;
        range[1] = as_is                        ? top
                   : summary.high > summary.low ? summary.high
                                                : range[0] + fmax(1, fabs(range[0]));
    }
    const Coding coding = {range[0], range[1], top, isnan(nodata) ? -1 : (int32_t)nodata};
    uint16_t *codes = tool_array(cells, sizeof *codes);
    const Clipping clipping = codes_encode(coding, values, cells, codes);
    refuse_clipping(layer, cells, clipping.below + clipping.above);
    if (format == R16) {
        fwrite(codes, sizeof *codes, (size_t)cells, output_open(pass->command->out));
        output_close(OK);
    } else {
        Picture picture = {.width = pass->frame->width, .height = pass->frame->height};
        check(codes_to_picture(coding, codes, needs_alpha ? values : NULL,
                               tool_array(1, sizeof(Pool)), &picture));
        output_close(picture_write(&picture, output_open(pass->command->out)));
    }
    if (clipping.nudged)
        warn("moved %lld samples by one code, off the no-data code", (long long)clipping.nudged);
    if (!tool_given("range"))
        warn("codes 0 to %d stand for --range %s,%s", top, digits_of_double(range[0]).text,
             digits_of_double(range[1]).text);
}

static void export_values(const Pass *pass, const float *values) {
    const int64_t cells = frame_cells(pass->frame);
    if (tool_given("range"))
        die("--range is for codes and pictures; f32 and asc hold the values themselves");
    if (format == ASC && isnan(nodata))
        nodata = ASCII_NODATA;
    for (int64_t i = 0; !isnan(nodata) && i < cells; i++)
        if (values[i] == (float)nodata || (format == ASC && isinf(values[i])))
            die("the sample at column %lld, row %lld is %g, which would not read back; %s",
                (long long)(i % pass->frame->width), (long long)(i / pass->frame->width), values[i],
                isinf(values[i]) ? "use --format f32" : "choose another --nodata");
    if (format == ASC) {
        output_close(ascii_write(pass->frame, values, nodata, output_open(pass->command->out)));
        return;
    }
    float *marked = isnan(nodata) ? NULL : tool_array(cells, sizeof *marked);
    for (int64_t i = 0; marked && i < cells; i++)
        marked[i] = isnan(values[i]) ? (float)nodata : values[i];
    fwrite(marked ? marked : values, sizeof *values, (size_t)cells,
           output_open(pass->command->out));
    output_close(OK);
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    tool_require("format");
    if (range[0] >= range[1])
        die("--range must rise from LOW to HIGH");
    if (format == PNG ? !isnan(nodata) : ramp >= 0 || axis >= 0)
        die("--ramp and --scale are only for --format png, and --nodata only for the others");
    if (format == TIF ? tool_given("range") || allow_clip : compression >= 0)
        die("--compress is only for --format tif, which holds the values and takes no --range");
    if (format == NPY && (tool_given("range") || allow_clip || !isnan(nodata)))
        die("--format npy holds the values themselves, with NaN for no data");
    if (format == TIF) {
        format = -1;
        delegate(command, "export-tiff", NULL);
    }
    if (format != ASC)
        output_refuse_terminal(command->out);
    refuse_replacing_inputs(command);
    Pass *pass = pass_read(command);
    const Layer *layer = name ? need_layer(&pass->in, pass->source, name)
                              : &pass->in.layers[pass->in.layer_count - 1];
    layer = layer_of_samples(pass->frame, layer);
    if (format == NPY) {
        npy_write(pass->frame, layer, output_open(command->out));
        output_close(OK);
    } else if (format == PNG)
        export_picture(pass, layer);
    else if (format == F32 || format == ASC)
        export_values(pass, layer_as_f32(pass->frame, layer));
    else
        export_codes(pass, layer, pass_need_f32(pass, layer->name));
    return 0;
}
