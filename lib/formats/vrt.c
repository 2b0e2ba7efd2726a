#include "formats/vrt.h"

#include "grid/wire.h"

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

static void add_band(Text *xml, const Grid *grid, const Layer *layer, int band, int channel,
                     const char *path) {
    static const char *const types[LAYER_TYPES] = {"Byte", "UInt16", "Float32", "Byte"};
    static const char *const channels[] = {"Red", "Green", "Blue"};
    const long long step = layer_type_bytes(layer->type);
    text_add(xml, "  <VRTRasterBand dataType=\"%s\" band=\"%d\" subClass=\"VRTRawRasterBand\">\n",
             types[layer->type], band);
    add_element(xml, "    ", "Description", layer->name);
    add_element(xml, "    ", "UnitType", layer->unit);
    if (layer->type == LAYER_F32)
        add_element(xml, "    ", "NoDataValue", "nan");
    if (layer->type == LAYER_RGB8)
        add_element(xml, "    ", "ColorInterp", channels[channel]);
    if (layer->label_count)
        add_classes(xml, layer);
    text_add(xml, "    <SourceFilename relativeToVRT=\"%d\">", *path != '/');
    text_add_xml(xml, path);
    text_add(xml,
             "</SourceFilename>\n    <ImageOffset>%lld</ImageOffset>\n"
             "    <PixelOffset>%lld</PixelOffset>\n    <LineOffset>%lld</LineOffset>\n"
             "    <ByteOrder>LSB</ByteOrder>\n  </VRTRasterBand>\n",
             (long long)grid_layer_offset(grid, layer) + channel, step, step * grid->frame.width);
}

void vrt_format(Text *xml, const Grid *grid, const Layer *layers, int count, const char *path) {
    text_add(xml, "<VRTDataset rasterXSize=\"%lld\" rasterYSize=\"%lld\">\n",
             (long long)grid->frame.width, (long long)grid->frame.height);
    if (grid->frame.crs)
        add_element(xml, "  ", "SRS", grid->frame.crs);
    double transform[6];
    frame_geotransform(&grid->frame, transform);
    for (int i = 0; i < 6; i++)
        text_add(xml, i ? ", %s" : "  <GeoTransform>%s", digits_of_double(transform[i]).text);
    text_add(xml,
             "</GeoTransform>\n  <Metadata><MDI key=\"AREA_OR_POINT\">Area</MDI></Metadata>\n");
    int band = 0;
    for (const Layer *layer = layers; layer < layers + count; layer++)
        for (int channel = 0; channel < (layer->type == LAYER_RGB8 ? 3 : 1); channel++)
            add_band(xml, grid, layer, ++band, channel, path);
    text_add(xml, "</VRTDataset>\n");
}
