#include "gis/sheets.h"

#include <string.h>
#include <sys/stat.h>

#include "cli/export/bundle.h"
#include "cli/export/exporter.h"
#include "cli/system.h"
#include "formats/file_names.h"
#include "formats/vrt.h"
#include "grid/read.h"
#include "mosaic/sculpted.h"

static const Grid *load_finished(const char *path) {
    Grid *grid = load_grid(path);
    sculpted_take(grid);
    return grid;
}

GisGround gis_open(const char *path, bool with_tiles) {
    static Mosaic *tiles;
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISDIR(info.st_mode))
        return (GisGround){input_name(path), load_finished(path), NULL};
    if (!exporter_find(path, "world.grid"))
        die("%s holds no world.grid; run graben make, and name its output folder", path);
    if (with_tiles && exporter_find(path, "tiles/tiles.txt"))
        check(mosaic_open(exporter_find(path, "tiles/tiles.txt"), &tiles));
    return (GisGround){path, load_finished(exporter_find(path, "world.grid")),
                       tiles && mosaic_tile_count(tiles) ? tiles : NULL};
}

void gis_need_layers(const GisGround *ground, const List *layers) {
    for (int64_t i = 0; i < layers->count; i++) {
        const Layer *layer = ground->tiles ? mosaic_layer(ground->tiles, word_at(layers, i)) : NULL;
        layer = layer ? layer : need_layer(ground->grid, ground->path, word_at(layers, i));
        if (layer->type == LAYER_COLUMNS)
            die("a GeoTIFF cannot hold the rock columns of layer \"%s\"", layer->name);
    }
}

static bool is_wanted(const List *layers, const char *name, bool in_tile) {
    if (!layers || !layers->count)
        return !layers || !in_tile || strcmp(name, "height") == 0 || strcmp(name, "color") == 0;
    for (int64_t i = 0; i < layers->count; i++)
        if (strcmp(word_at(layers, i), name) == 0)
            return true;
    return false;
}

static const PortableWord *words_of(const Grid *grid) {
    static PortableWord words[GRID_MAX_LAYERS];
    const char *names[GRID_MAX_LAYERS];
    for (int i = 0; i < grid->layer_count; i++)
        names[i] = grid->layers[i].name;
    portable_words(names, grid->layer_count, NULL, words);
    return words;
}

/* A tile is named for its west and south edges in cells, which no other tile shares. */
static const char *tile_file(const char *word, const Frame *frame) {
    return tool_format("%s/%s_%lld_%lld.tif", word, word, (long long)frame->column,
                       (long long)(frame->world_height - frame->row - frame->height));
}

static Grid *map_tile(const GisGround *ground, int64_t tile) {
    static Grid grid;
    grid_free(&grid);
    grid = (Grid){0};
    const char *path = mosaic_tile_path(ground->tiles, tile);
    FILE *file = open_input(path);
    check_in(path, grid_read(fileno(file), &grid));
    fclose(file);
    return &grid;
}

void gis_each_sheet(const GisGround *ground, const List *layers,
                    void (*visit)(const GisSheet *sheet, void *context), void *context) {
    for (int64_t tile = -1; tile < (ground->tiles ? mosaic_tile_count(ground->tiles) : 0); tile++) {
        const Grid *grid = tile < 0 ? ground->grid : map_tile(ground, tile);
        if (tile >= 0)
            check_in(mosaic_tile_path(ground->tiles, tile),
                     grid_verify_rows(grid, 0, grid->frame.height));
        const PortableWord *words = words_of(grid);
        for (int i = 0; i < grid->layer_count; i++) {
            if (!is_wanted(layers, grid->layers[i].name, tile >= 0) ||
                grid->layers[i].type == LAYER_COLUMNS)
                continue;
            const char *name =
                tile < 0 ? tool_format("%s.tif", words[i].text)
                         : tool_format("detail/%s", tile_file(words[i].text, &grid->frame));
            visit(&(GisSheet){name, &grid->frame, &grid->layers[i]}, context);
        }
    }
}

void gis_put_mosaics(const GisGround *ground, const List *layers) {
    if (!ground->tiles)
        return;
    const int64_t count = mosaic_tile_count(ground->tiles);
    const Grid *model = map_tile(ground, 0);
    const PortableWord *words = words_of(model);
    VrtPiece *pieces = tool_array(count, sizeof *pieces);
    for (int i = 0; i < model->layer_count; i++) {
        if (!is_wanted(layers, model->layers[i].name, true))
            continue;
        for (int64_t tile = 0; tile < count; tile++) {
            pieces[tile].frame = mosaic_tile_frame(ground->tiles, tile);
            pieces[tile].path = tile_file(words[i].text, &pieces[tile].frame);
        }
        Text *xml = tool_array(1, sizeof *xml);
        vrt_format_mosaic(xml, &model->layers[i], pieces, count);
        bundle_put_text(tool_format("detail/%s.vrt", words[i].text), xml);
    }
}
