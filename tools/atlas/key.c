#include "atlas/atlas.h"

#include "draw/relief/ramp.h"
#include "draw/relief/washes.h"

/* Köppen's letters in words. */
static const char *koppen_words(const char *code) {
    static const char *const WHOLE[][2] = {
        {"Af", "rainforest"},   {"Am", "monsoon"},      {"Aw", "savanna"},
        {"BWh", "hot desert"},  {"BWk", "cold desert"}, {"BSh", "hot steppe"},
        {"BSk", "cold steppe"}, {"ET", "tundra"},       {"EF", "ice cap"}};
    static const char *const SUMMERS[] = {"hot summer", "warm summer", "cool summer",
                                          "bitter winter"};
    for (int i = 0; i < COUNT_OF(WHOLE); i++)
        if (strcmp(code, WHOLE[i][0]) == 0)
            return WHOLE[i][1];
    if (strlen(code) != 3 || code[2] < 'a' || code[2] > 'd')
        return "";
    return tool_format("%s, %s, %s", code[0] == 'C' ? "mild" : "cold",
                       code[1] == 's'   ? "dry summer"
                       : code[1] == 'w' ? "dry winter"
                                        : "humid",
                       SUMMERS[code[2] - 'a']);
}

static void measure_classes(Mosaic *ground, const char *name, const MapRaster *patch, bool is_round,
                            double areas[256]) {
    const Frame *frame = &patch->frame;
    uint8_t *labels = tool_array(frame->width, 1);
    for (int64_t y = 0; y < frame->height; y++) {
        const Posts row = {patch->west_m + frame->cell_m / 2,
                           patch->north_m - ((double)y + 0.5) * patch->row_m, frame->cell_m,
                           .width = frame->width, .height = 1};
        const double breadth =
            is_round ? cos_deg(globe_degrees(&patch->globe, (Vec2){0, row.north_m}).y) : 1;
        check(mosaic_labels(ground, name, row, labels));
        for (int64_t x = 0; x < frame->width; x++)
            areas[labels[x]] += breadth;
    }
}

static KeyEntry entry_of(const ClassLabel *label, bool is_koppen, double percent) {
    KeyEntry entry = {.rgb = label->rgb};
    const char *words =
        is_koppen ? tool_format("%s  %s", label->name, koppen_words(label->name)) : label->name;
    snprintf(entry.text, sizeof entry.text, "%.60s  %s%.*f %%", words, percent < 0.1 ? "< " : "",
             percent < 9.95, fmax(percent, 0.1));
    for (char *at = entry.text; (at = strchr(at, '_'));)
        *at = ' ';
    return entry;
}

/* The classes that the map has, each with its share of the land. */
static int list_classes(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                        KeyEntry *entries) {
    const char *name = STYLE_NAMES[layer->look.style];
    const Layer *classes = mosaic_layer(atlas->scene->ground, name);
    double areas[256] = {0}, land = 0;
    measure_classes(atlas->scene->ground, name, patch,
                    patch->globe.is_sphere || layer->projection != PROJECTION_PLAIN, areas);
    for (int i = 0; i < classes->label_count; i++)
        land += areas[i] = label_is_blank(&classes->labels[i]) ? 0 : areas[i];
    int count = 0;
    for (int i = 0; i < classes->label_count; i++)
        if (areas[i] > 0)
            entries[count++] = entry_of(&classes->labels[i], layer->look.style == STYLE_KOPPEN,
                                        100 * areas[i] / land);
    return count;
}

static bool has_sea_ice(const MapRaster *patch) {
    for (int64_t i = 0; i < frame_cells(&patch->frame); i++)
        if (patch->sea[i] == 255 && patch_wash(patch, i).frozen > 0.15F)
            return true;
    return false;
}

static int list_washes(const MapRaster *patch, KeyEntry *entries) {
    float driest = 0, coldest = 0;
    for (int64_t i = 0; patch->emphasis.land > 1 && i < frame_cells(&patch->frame); i++) {
        driest = max_f(patch_wash(patch, i).harsh, driest);
        coldest = max_f(-patch_wash(patch, i).harsh, coldest);
    }
    int count = 0;
    if (driest > 0.4F)
        entries[count++] = (KeyEntry){color_code(height_color(patch, 0, driest)), "dry lowland"};
    if (coldest > 0.4F)
        entries[count++] = (KeyEntry){color_code(height_color(patch, 0, -coldest)), "cold lowland"};
    if (patch->ice && memchr(patch->ice, 255, (size_t)frame_cells(&patch->frame)))
        entries[count++] = (KeyEntry){ICE_SHEET_RGB, "ice sheet"};
    return count;
}

static int list_sea_ice(const MapRaster *patch, Style style, KeyEntry *entries) {
    if (style == STYLE_KOPPEN || !has_sea_ice(patch))
        return 0;
    const Color sea = sea_color_at(patch, style, (float)patch->emphasis.deep_m / 4);
    entries[0] = (KeyEntry){color_code(frosted_sea(sea, 0.3F)), "sea ice in winter"};
    entries[1] = (KeyEntry){color_code(frosted_sea(sea, 1)), "sea ice for most of the year"};
    return 2;
}

double atlas_draw_key(const Atlas *atlas, const AtlasLayer *layer, const MapRaster *patch,
                      const KeyRoom *room, Canvas *canvas) {
    const Style style = layer->look.style;
    static KeyEntry entries[256 + 3];
    KeyRoom rest = *room;
    int count = 0;
    if (style == STYLE_RELIEF) {
        const Bands bands = relief_bands(patch, layer->look.land_top_m);
        rest.corner.y += draw_band_key(room, &bands, canvas) + 8 * room->pen;
        count = list_washes(patch, entries);
    } else if (style == STYLE_BIOME || style == STYLE_KOPPEN) {
        count = list_classes(atlas, layer, patch, entries);
    } else {
        return 0;
    }
    count += list_sea_ice(patch, style, entries + count);
    return rest.corner.y - room->corner.y + draw_class_key(&rest, entries, count, canvas);
}
