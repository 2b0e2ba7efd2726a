/* export-tiff: one layer as a GeoTIFF. graben export runs it for --format tif. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "cli/output.h"
#include "cli/pass.h"
#include "formats/geotiff/geotiff.h"

static const char *name;
static int compression = GEOTIFF_DEFLATE;
static double nodata = NAN;

static const Option options[] = {
    {"layer", OPTION_TEXT(&name, "NAME"), "the layer; by default the last one made"},
    {"compress", OPTION_CHOICE(&compression, GEOTIFF_COMPRESSIONS), "the compression"},
    {"nodata", OPTION_REAL(&nodata, -3.4028235e38, 3.4028235e38),
     "the value to write for no data; by default NaN"},
    {0},
};

static const Tool tool = {"export-tiff", "a layer as a GeoTIFF", NULL, TOOL_READS | TOOL_WRITES,
                          options};

static void check_nodata(const Frame *frame, const Layer *layer) {
    const double top = layer->type == LAYER_U16 ? UINT16_MAX : UINT8_MAX;
    if (layer->type != LAYER_F32 && !(nodata >= 0 && nodata <= top && nodata == floor(nodata)))
        die("--nodata must be a whole number from 0 to %g for this layer", top);
    for (int64_t i = 0; layer->type == LAYER_F32 && i < frame_cells(frame); i++)
        if (((const float *)layer->data)[i] == (float)nodata)
            die("the sample at column %lld, row %lld is %g, which would not read back; choose "
                "another --nodata",
                (long long)(i % frame->width), (long long)(i / frame->width), nodata);
}

/* A TIFF is written out of order, and the output may be a pipe. */
static Status write_through_copy(const GeotiffImage *image, FILE *out) {
    FILE *copy = tmpfile();
    if (!copy)
        return FAIL("no temporary file: %s", strerror(errno));
    Status status = geotiff_write(image, copy);
    rewind(copy);
    char block[1 << 16];
    for (size_t got; !status.failed && (got = fread(block, 1, sizeof block, copy));)
        fwrite(block, 1, got, out);
    if (!status.failed && ferror(copy))
        status = FAIL("%s", strerror(errno));
    fclose(copy);
    return status;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    refuse_replacing_inputs(command);
    const Pass *pass = pass_read(command);
    const Layer *layer = name ? need_layer(&pass->in, pass->source, name)
                              : &pass->in.layers[pass->in.layer_count - 1];
    layer = layer_of_samples(pass->frame, layer);
    if (!isnan(nodata))
        check_nodata(pass->frame, layer);
    const Status named = geotiff_check_crs(pass->frame->crs);
    if (named.failed)
        warn("%s", named.cause);
    const GeotiffImage image = {pass->frame, layer, (GeotiffCompression)compression, nodata};
    output_close(write_through_copy(&image, output_open(command->out)));
    return 0;
}
