#include "measure/report/describe.h"

#include "field/histogram.h"
#include "grid/columns.h"
#include "grid/header.h"

typedef struct {
    int64_t columns, cavities;
    double m3;
} Hollows;

/* The air that has rock over it. */
static Hollows count_hollows(const Frame *frame, const Layer *layer) {
    const Columns columns = columns_view(layer);
    ColumnCursor cursor = {0};
    Hollows hollows = {0};
    for (int64_t y = 0; y < frame->height; y++)
        for (int64_t x = 0; x < frame->width; x++) {
            const Column *column = columns_at(&columns, x, y, &cursor);
            const int64_t before = hollows.cavities;
            for (const Slab *slab = column->slabs + 1; slab < column->slabs + column->count;
                 slab++) {
                hollows.cavities += slab->foot > slab[-1].top;
                hollows.m3 += m_of_steps(slab->foot - slab[-1].top);
            }
            hollows.columns += hollows.cavities > before;
        }
    hollows.m3 *= frame->cell_m * frame->cell_m;
    return hollows;
}

static void describe_layer(Text *text, const Frame *frame, const Layer *layer) {
    text_add(text, "layer %s: %s", layer->name, layer_type_name(layer->type));
    if (strcmp(layer->unit, "1") != 0)
        text_add(text, " in %s", layer->unit);
    const Summary summary = summarise(layer, frame_cells(frame));
    if (summary.finite && layer->type != LAYER_RGB8)
        text_add(text, ", %s%g to %g, mean %g", layer->type == LAYER_COLUMNS ? "tops " : "",
                 summary.low, summary.high, summary.mean);
    if (summary.missing)
        text_add(text, ", %lld with no data", (long long)summary.missing);
    if (summary.finite + summary.missing < frame_cells(frame))
        text_add(text, ", %lld infinite",
                 (long long)(frame_cells(frame) - summary.finite - summary.missing));
    if (layer->type == LAYER_COLUMNS) {
        const Hollows hollows = count_hollows(frame, layer);
        text_add(
            text,
            "\n  steps of 1/%d m; %.2f bytes a column; %lld cavities in %lld columns hold %.0f m3",
            COLUMN_STEPS_PER_M, (double)layer->column_bytes / (double)frame_cells(frame),
            (long long)hollows.cavities, (long long)hollows.columns, hollows.m3);
    }
    text_add(text, "\n");
    for (int i = 0; i < layer->label_count; i++)
        text_add(text, "  %3d #%06x %s\n", i, layer->labels[i].rgb, layer->labels[i].name);
}

void describe_in_words(Text *text, const Grid *grid) {
    const Frame *frame = &grid->frame;
    text_add(text, "%lld x %lld cells of %g m (%g x %g km)%s\n", (long long)frame->width,
             (long long)frame->height, frame->cell_m, (double)frame->width * frame->cell_m / 1000,
             (double)frame->height * frame->cell_m / 1000,
             frame->wrap ? ", in a world that wraps" : "");
    if (frame->width != frame->world_width || frame->height != frame->world_height)
        text_add(text, "a window at column %lld, row %lld of %lld x %lld\n",
                 (long long)frame->column, (long long)frame->row, (long long)frame->world_width,
                 (long long)frame->world_height);
    if (frame->crs)
        text_add(text, "crs %s\n", frame->crs);
    double transform[6];
    frame_geotransform(frame, transform);
    if (frame->georeferenced)
        text_add(text, "north-west corner at %.12g, %.12g\n", transform[0], transform[3]);
    for (int i = 0; i < grid->layer_count; i++)
        describe_layer(text, frame, &grid->layers[i]);
    for (const char *line = text_string(&grid->history); *line; line += strcspn(line, "\n") + 1)
        text_add(text, "made by %.*s\n", (int)strcspn(line, "\n"), line);
}

static void add_number(Text *text, const char *before, double value, Digits digits) {
    text_add(text, "%s%s", before, isfinite(value) ? digits.text : "null");
}

static void add_json_layer(Text *text, const Frame *frame, const Layer *layer) {
    const Summary summary = summarise(layer, frame_cells(frame));
    text_add(text, "{\"name\": \"%s\", \"type\": \"%s\", \"unit\": ", layer->name,
             layer_type_name(layer->type));
    text_add_json(text, layer->unit);
    add_number(text, ", \"min\": ", summary.low, digits_of_float(summary.low));
    add_number(text, ", \"max\": ", summary.high, digits_of_float(summary.high));
    add_number(text, ", \"mean\": ", summary.mean, digits_of_double(summary.mean));
    if (layer->type == LAYER_COLUMNS) {
        const Hollows hollows = count_hollows(frame, layer);
        text_add(text,
                 ", \"step_m\": %g, \"bytes\": %lld, \"cavities\": %lld, \"hollow_columns\": %lld, "
                 "\"cavity_m3\": %s",
                 m_of_steps(1), (long long)layer->column_bytes, (long long)hollows.cavities,
                 (long long)hollows.columns, digits_of_double(hollows.m3).text);
    }
    text_add(text, ", \"nodata\": %lld, \"classes\": [", (long long)summary.missing);
    for (int i = 0; i < layer->label_count; i++) {
        text_add(text, "%s{\"color\": \"#%06x\", \"name\": ", i ? ", " : "", layer->labels[i].rgb);
        text_add_json(text, layer->labels[i].name);
        text_add(text, "}");
    }
    text_add(text, "]}");
}

static void add_json_history(Text *text, const Grid *grid) {
    Text lines = {0};
    text_add(&lines, "%s", text_string(&grid->history));
    const char *separator = "";
    for (char *rest = lines.items; rest && *rest; separator = ",") {
        text_add(text, "%s\n    ", separator);
        text_add_json(text, next_field(&rest, '\n'));
    }
    text->refused_bytes += lines.refused_bytes;
    list_free(&lines);
}

void describe_in_json(Text *text, const Grid *grid) {
    const Frame *frame = &grid->frame;
    text_add(text,
             "{\n  \"version\": %d,\n  \"width\": %lld,\n  \"height\": %lld,\n  \"cell_m\": %s,\n",
             GRID_VERSION, (long long)frame->width, (long long)frame->height,
             digits_of_double(frame->cell_m).text);
    text_add(
        text,
        "  \"origin\": [%lld, %lld],\n  \"world\": [%lld, %lld],\n  \"wrap\": %s,\n  \"crs\": ",
        (long long)frame->column, (long long)frame->row, (long long)frame->world_width,
        (long long)frame->world_height, frame->wrap ? "true" : "false");
    if (frame->crs)
        text_add_json(text, frame->crs);
    else
        text_add(text, "null");
    double transform[6];
    frame_geotransform(frame, transform);
    for (int i = 0; i < 6; i++)
        add_number(text, i ? ", " : ",\n  \"geotransform\": [", transform[i],
                   digits_of_double(transform[i]));
    text_add(text, "],\n  \"layers\": [");
    for (int i = 0; i < grid->layer_count; i++) {
        text_add(text, i ? ",\n    " : "\n    ");
        add_json_layer(text, frame, &grid->layers[i]);
    }
    text_add(text, "\n  ],\n  \"history\": [");
    add_json_history(text, grid);
    text_add(text, "\n  ]\n}\n");
}
