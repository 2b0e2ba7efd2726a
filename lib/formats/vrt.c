#include "formats/vrt.h"

#include "base/numeric.h"
#include "formats/crs.h"
#include "grid/read.h"

static void add_element(Text *xml, const char *indent, const char *name, const char *content) {
    text_add(xml, "%s<%s>", indent, name);
    text_add_xml(xml, content);
    text_add(xml, "</%s>\n", name);
}

static void add_classes(Text *xml, const Layer *layer) {
    text_add(xml, "    <ColorInterp>Palette</ColorInterp>\n    <CategoryNames>\n");
    for (int i = 0; i < layer->label_count; i++)
        add_element(xml, "      ", "Category", layer->labels[i].name);
    text_add(xml, "    </CategoryNames>\n    <ColorTable>\n");
    for (int i = 0; i < layer->label_count; i++) {
        const uint32_t rgb = layer->labels[i].rgb;
        text_add(xml, "      <Entry c1=\"%u\" c2=\"%u\" c3=\"%u\" c4=\"255\"/>\n", rgb >> 16,
                 rgb >> 8 & 0xff, rgb & 0xff);
    }
    text_add(xml, "    </ColorTable>\n");
}

static void start_band(Text *xml, const Layer *layer, int band, int channel, const char *kind) {
    static const char *const types[LAYER_TYPES] = {"Byte", "UInt16", "Float32", "Byte"};
    static const char *const channels[] = {"Red", "Green", "Blue"};
    text_add(xml, "  <VRTRasterBand dataType=\"%s\" band=\"%d\" subClass=\"%s\">\n",
             types[layer->type], band, kind);
    add_element(xml, "    ", "Description", layer->name);
    add_element(xml, "    ", "UnitType", layer->unit);
    if (layer->type == LAYER_F32)
        add_element(xml, "    ", "NoDataValue", "nan");
    if (layer->type == LAYER_RGB8)
        add_element(xml, "    ", "ColorInterp", channels[channel]);
    if (layer->label_count)
        add_classes(xml, layer);
}

static void add_band(Text *xml, const Grid *grid, const Layer *layer, int band, int channel,
                     const char *path) {
    const long long step = layer_type_bytes(layer->type);
    start_band(xml, layer, band, channel, "VRTRawRasterBand");
    text_add(xml, "    <SourceFilename relativeToVRT=\"%d\">", *path != '/');
    text_add_xml(xml, path);
    text_add(xml,
             "</SourceFilename>\n    <ImageOffset>%lld</ImageOffset>\n"
             "    <PixelOffset>%lld</PixelOffset>\n    <LineOffset>%lld</LineOffset>\n"
             "    <ByteOrder>LSB</ByteOrder>\n  </VRTRasterBand>\n",
             (long long)grid_layer_offset(grid, layer) + channel, step, step * grid->frame.width);
}

static void start_dataset(Text *xml, const Frame *frame) {
    text_add(xml, "<VRTDataset rasterXSize=\"%lld\" rasterYSize=\"%lld\">\n",
             (long long)frame->width, (long long)frame->height);
    add_element(xml, "  ", "SRS", crs_of_frame(frame, &(CrsRoom){0}));
    double transform[6];
    frame_geotransform(frame, transform);
    for (int i = 0; i < 6; i++)
        text_add(xml, i ? ", %s" : "  <GeoTransform>%s", digits_of_double(transform[i]).text);
    text_add(xml, "</GeoTransform>\n  <Metadata><MDI key=\"AREA_OR_POINT\">Area</MDI>");
    if (crs_radius_m(frame) > 0)
        text_add(xml, "<MDI key=\"" CRS_RADIUS_ITEM "\">%.15g</MDI>", crs_radius_m(frame));
    text_add(xml, "</Metadata>\n");
}

void vrt_format(Text *xml, const Grid *grid, const Layer *layers, int count, const char *path) {
    start_dataset(xml, &grid->frame);
    int band = 0;
    for (const Layer *layer = layers; layer < layers + count; layer++)
        for (int channel = 0; channel < (layer->type == LAYER_RGB8 ? 3 : 1); channel++)
            add_band(xml, grid, layer, ++band, channel, path);
    text_add(xml, "</VRTDataset>\n");
}

void vrt_format_mosaic(Text *xml, const Layer *layer, const VrtPiece *pieces, int64_t count) {
    Frame box = pieces->frame;
    int64_t right = INT64_MIN, bottom = INT64_MIN;
    for (const VrtPiece *piece = pieces; piece < pieces + count; piece++) {
        box.column = min_i64(box.column, piece->frame.column);
        box.row = min_i64(box.row, piece->frame.row);
        right = max_i64(right, piece->frame.column + piece->frame.width);
        bottom = max_i64(bottom, piece->frame.row + piece->frame.height);
    }
    box.width = right - box.column;
    box.height = bottom - box.row;
    start_dataset(xml, &box);
    for (int channel = 0; channel < (layer->type == LAYER_RGB8 ? 3 : 1); channel++) {
        start_band(xml, layer, channel + 1, channel, "VRTSourcedRasterBand");
        for (const VrtPiece *piece = pieces; piece < pieces + count; piece++) {
            const long long width = piece->frame.width, height = piece->frame.height;
            text_add(xml, "    <SimpleSource>\n      <SourceFilename relativeToVRT=\"1\">");
            text_add_xml(xml, piece->path);
            text_add(xml,
                     "</SourceFilename>\n      <SourceBand>%d</SourceBand>\n"
                     "      <SrcRect xOff=\"0\" yOff=\"0\" xSize=\"%lld\" ySize=\"%lld\"/>\n"
                     "      <DstRect xOff=\"%lld\" yOff=\"%lld\" xSize=\"%lld\" ySize=\"%lld\"/>\n"
                     "    </SimpleSource>\n",
                     channel + 1, width, height, (long long)(piece->frame.column - box.column),
                     (long long)(piece->frame.row - box.row), width, height);
        }
        text_add(xml, "  </VRTRasterBand>\n");
    }
    text_add(xml, "</VRTDataset>\n");
}
