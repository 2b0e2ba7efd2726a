#include "mosaic/table.h"

#include <math.h>
#include <string.h>

Status table_begin_header(const SampleTable *table, Text *text) {
    text_add(text, "%s",
             table->json ? "[" : "east_m,north_m,height_m,normal_east,normal_north,normal_up");
    for (int i = 0; !table->json && mosaic_layer(table->ground, MIX_LAYERS[0]) && i < MIX_SLOTS;
         i++)
        text_add(text, ",%s,%s", MIX_LAYERS[i], MIX_LAYERS[MIX_SLOTS + i]);
    for (int64_t i = 0; i < table->layer_count; i++) {
        if (!mosaic_layer(table->ground, table->layers[i]))
            return FAIL("the ground has no layer \"%s\"; graben info lists them", table->layers[i]);
        if (!table->json)
            text_add(text, ",%s", table->layers[i]);
    }
    return list_status(text);
}

/* Nine digits give any float back exactly. */
void table_add_number(const SampleTable *table, float value, Text *text) {
    if (isfinite(value))
        text_add(text, "%.9g", value);
    else if (table->json)
        text_add(text, "null");
}

void table_add_label(const SampleTable *table, const Layer *layer, int value, Text *text) {
    const char *name = value < layer->label_count ? layer->labels[value].name : NULL;
    if (!name)
        text_add(text, table->json ? "\"%d\"" : "%d", value);
    else if (table->json)
        text_add_json(text, name);
    else if (!strpbrk(name, ",\"") && !is_formula(name))
        text_add(text, "%s", name);
    else
        text_add_csv(text, name);
}

static Status add_materials(const SampleTable *table, const Layer *names, Posts at, Text *text) {
    Mix mix;
    TRY(mosaic_materials(table->ground, at, &mix));
    for (int slot = 0; slot < MIX_SLOTS; slot++) {
        if (!mix.weight[slot]) {
            text_add(text, "%s", table->json ? "" : ",,0");
            continue;
        }
        text_add(text, "%s", table->json && !slot ? ",\"materials\":{" : ",");
        table_add_label(table, names, mix.material[slot], text);
        text_add(text, table->json ? ":%d" : ",%d", mix.weight[slot]);
    }
    text_add(text, "%s", table->json ? "}" : "");
    return OK;
}

static Status add_layer(const SampleTable *table, const Layer *layer, Posts at, Text *text) {
    if (layer->type == LAYER_RGB8) {
        uint8_t rgb[3];
        TRY(mosaic_colors(table->ground, layer->name, at, rgb));
        text_add(text, table->json ? "\"#%02x%02x%02x\"" : "#%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
        return OK;
    }
    float value;
    TRY(mosaic_values(table->ground, layer->name, at, &value));
    if (layer->label_count && value >= 0 && value < 256)
        table_add_label(table, layer, (int)value, text);
    else
        table_add_number(table, value, text);
    return OK;
}

Status table_begin_row(const SampleTable *table, Vec2 shown_m, Posts at, Text *text) {
    float height_m, normal[3];
    TRY(mosaic_values(table->ground, "height", at, &height_m));
    TRY(mosaic_normals(table->ground, at, 0, normal));
    text_add(text,
             table->json ? "{\"east_m\":%.15g,\"north_m\":%.15g,\"height_m\":" : "%.15g,%.15g,",
             shown_m.x, shown_m.y);
    table_add_number(table, height_m, text);
    text_add(text, table->json ? ",\"normal\":[%.9g,%.9g,%.9g]" : ",%.9g,%.9g,%.9g", normal[0],
             normal[1], normal[2]);
    const Layer *names = mosaic_layer(table->ground, MIX_LAYERS[0]);
    if (names)
        TRY(add_materials(table, names, at, text));
    else if (table->like && mosaic_layer(table->like, MIX_LAYERS[0]) && !table->json)
        for (int slot = 0; slot < MIX_SLOTS; slot++)
            text_add(text, ",,0");
    for (int64_t i = 0; i < table->layer_count; i++) {
        text_add(text, table->json ? ",\"%s\":" : ",", table->layers[i]);
        const Layer *layer = mosaic_layer(table->ground, table->layers[i]);
        if (layer)
            TRY(add_layer(table, layer, at, text));
        else
            table_add_number(table, NAN, text);
    }
    return list_status(text);
}
