#include "grid/grid.h"

#include <string.h>
#include <sys/mman.h>

#include "grid/columns.h"

const char *layer_type_name(LayerType type) {
    static const char *const names[LAYER_TYPES] = {"u8", "u16", "f32", "rgb8", "columns"};
    return names[type];
}

int64_t layer_type_bytes(LayerType type) {
    static const int64_t bytes[LAYER_TYPES] = {1, 2, 4, 3, 0};
    return bytes[type];
}

int64_t layer_bytes(const Frame *frame, const Layer *layer) {
    return layer->type == LAYER_COLUMNS ? layer->column_bytes
                                        : frame_cells(frame) * layer_type_bytes(layer->type);
}

const char *layer_usual_unit(const char *name) {
    static const char *const units[][2] = {
        {"height", "m"}, {"depth", "m"},         {"uplift", "mm/yr"}, {"rain", "m/yr"},
        {"area", "m2"},  {"discharge", "m3/yr"}, {"lake_level", "m"}};
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strcmp(name, units[i][0]) == 0)
            return units[i][1];
    return "1";
}

static void read_tops(const Layer *layer, int64_t first, int64_t count, float *values) {
    const Columns columns = columns_view(layer);
    ColumnCursor cursor = {0};
    for (int64_t i = first; i < first + count; i++)
        *values++ =
            column_top_m(columns_at(&columns, i % columns.width, i / columns.width, &cursor));
}

void layer_read(const Layer *layer, int64_t first, int64_t count, float *values) {
    const void *data = (const uint8_t *)layer->data + first * layer_type_bytes(layer->type);
    const uint8_t *bytes = data;
    if (layer->type == LAYER_F32)
        memcpy(values, data, (size_t)count * sizeof *values);
    else if (layer->type == LAYER_U8)
        for (int64_t i = 0; i < count; i++)
            values[i] = bytes[i];
    else if (layer->type == LAYER_U16)
        for (int64_t i = 0; i < count; i++)
            values[i] = ((const uint16_t *)data)[i];
    else if (layer->type == LAYER_COLUMNS)
        read_tops(layer, first, count, values);
    else
        for (int64_t i = 0; i < count; i++)
            values[i] = (float)(bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2]);
}

const Layer *grid_find(const Grid *grid, const char *name) {
    for (int i = 0; i < grid->layer_count; i++)
        if (strcmp(grid->layers[i].name, name) == 0)
            return &grid->layers[i];
    return NULL;
}

Status layer_describe(Layer *layer, const char *name, LayerType type, const char *unit) {
    const size_t length = strspn(name, LAYER_NAME_LETTERS);
    if (!length || name[length] || length > GRID_MAX_NAME || (*name >= '0' && *name <= '9'))
        return FAIL("\"%.80s\" is not a layer name: use up to %d letters, digits and _, not "
                    "starting with a digit",
                    name, GRID_MAX_NAME);
    if (!*unit || strlen(unit) > GRID_MAX_NAME || strchr(unit, ' ') || !is_printable_line(unit))
        return FAIL("\"%.80s\" is not a unit: use up to %d bytes with no spaces, or 1 for none",
                    unit, GRID_MAX_NAME);
    *layer = (Layer){.type = type};
    memcpy(layer->name, name, length);
    memcpy(layer->unit, unit, strlen(unit));
    return OK;
}

Status layer_label(Layer *layer, ClassLabel label, Pool *pool, uint8_t *code) {
    int at = 0;
    while (at < layer->label_count && strcmp(layer->labels[at].name, label.name) != 0)
        at++;
    *code = (uint8_t)at;
    if (at < layer->label_count)
        return OK;
    if (at == GRID_MAX_CLASSES)
        return FAIL("layer \"%s\" has no room for \"%.100s\"", layer->name, label.name);
    ClassLabel *labels = POOL_ARRAY(pool, ClassLabel, at + 1);
    label.name = pool_text(pool, label.name, strlen(label.name));
    TRY(pool_status(pool));
    for (int i = 0; i <= at; i++)
        labels[i] = i < at ? layer->labels[i] : label;
    layer->labels = labels;
    layer->label_count++;
    return OK;
}

Status grid_put(Grid *grid, const Layer *layer) {
    const Layer copy = *layer; /* it may be one of this grid's own */
    const Layer *old = grid_find(grid, copy.name);
    if (old) {
        grid->layer_count--;
        for (int64_t i = old - grid->layers; i < grid->layer_count; i++)
            grid->layers[i] = grid->layers[i + 1];
    }
    if (grid->layer_count == GRID_MAX_LAYERS)
        return FAIL("a grid holds at most %d layers", GRID_MAX_LAYERS);
    grid->layers[grid->layer_count++] = copy;
    return OK;
}

Status grid_make(Grid *grid, const Layer *model, void **data) {
    if (model->type == LAYER_COLUMNS)
        return FAIL("layer \"%s\" holds rock columns, which this pass cannot carry; leave it out "
                    "with --take",
                    model->name);
    Layer layer = *model;
    layer.checksums = NULL;
    *data = layer.data =
        pool_take(&grid->pool, frame_cells(&grid->frame), (size_t)layer_type_bytes(layer.type));
    TRY(pool_status(&grid->pool));
    return grid_put(grid, &layer);
}

static size_t line_length(const char *line) {
    return strcspn(line, "\n") + 1;
}

void grid_merge_history(Grid *grid, const Grid *other) {
    const size_t own_bytes = (size_t)grid->history.count;
    for (const char *line = text_string(&other->history); *line; line += line_length(line)) {
        const char *own = text_string(&grid->history);
        size_t at = 0;
        while (at < own_bytes && strncmp(own + at, line, line_length(line)) != 0)
            at += line_length(own + at);
        if (at == own_bytes)
            text_add_bytes(&grid->history, line, line_length(line));
    }
}

void grid_free(Grid *grid) {
    if (grid->mapping)
        munmap(grid->mapping, grid->mapping_bytes);
    grid->mapping = NULL;
    grid->layer_count = 0;
    list_free(&grid->history);
    pool_free(&grid->pool);
}
