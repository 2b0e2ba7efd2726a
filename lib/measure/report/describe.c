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
             frame->sphere ? ", on a sphere"
             : frame->wrap ? ", in a world that wraps"
                           : "");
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

void describe_labels(Json *json, const char *key, const Layer *layer) {
    json_array(json, key);
    for (int i = 0; i < layer->label_count; i++) {
        json_object(json, NULL);
        json_color(json, "color", layer->labels[i].rgb);
        json_string(json, "name", layer->labels[i].name);
        json_end(json);
    }
    json_end(json);
}

static void add_json_layer(Json *json, const Frame *frame, const Layer *layer) {
    const Summary summary = summarise(layer, frame_cells(frame));
    json_object(json_break(json, 4), NULL);
    json_string(json, "name", layer->name);
    json_string(json, "type", layer_type_name(layer->type));
    json_string(json, "unit", layer->unit);
    json_raw(json, "min", "%s", isfinite(summary.low) ? digits_of_float(summary.low).text : "null");
    json_raw(json, "max", "%s",
             isfinite(summary.high) ? digits_of_float(summary.high).text : "null");
    json_real(json, "mean", NULL, summary.mean);
    if (layer->type == LAYER_COLUMNS) {
        const Hollows hollows = count_hollows(frame, layer);
        json_real(json, "step_m", "%g", m_of_steps(1));
        json_integer(json, "bytes", layer->column_bytes);
        json_integer(json, "cavities", hollows.cavities);
        json_integer(json, "hollow_columns", hollows.columns);
        json_real(json, "cavity_m3", NULL, hollows.m3);
    }
    json_integer(json, "nodata", summary.missing);
    describe_labels(json, "classes", layer);
    json_end(json);
}

void describe_in_json(Text *text, const Grid *grid) {
    const Frame *frame = &grid->frame;
    Json *json = &(Json){.text = text};
    double transform[6];
    frame_geotransform(frame, transform);
    json_object(json, NULL);
    json_integer(json_break(json, 2), "version", GRID_VERSION);
    json_integer(json_break(json, 2), "width", frame->width);
    json_integer(json_break(json, 2), "height", frame->height);
    json_real(json_break(json, 2), "cell_m", NULL, frame->cell_m);
    JSON_REALS(json_break(json, 2), "origin", "%.0f", (double)frame->column, (double)frame->row);
    JSON_REALS(json_break(json, 2), "world", "%.0f", (double)frame->world_width,
               (double)frame->world_height);
    json_bool(json_break(json, 2), "wrap", frame->wrap);
    json_string(json_break(json, 2), "projection", frame->sphere ? "sphere" : "flat");
    json_string(json_break(json, 2), "crs", frame->crs);
    json_reals(json_break(json, 2), "geotransform", NULL, transform, COUNT_OF(transform));
    json_array(json_break(json, 2), "layers");
    for (int i = 0; i < grid->layer_count; i++)
        add_json_layer(json, frame, &grid->layers[i]);
    json_end(json_break(json, 2));
    json_array(json_break(json, 2), "history");
    Text lines = {0};
    text_add(&lines, "%s", text_string(&grid->history));
    for (char *rest = lines.items; rest && *rest;)
        json_string(json_break(json, 4), NULL, next_field(&rest, '\n'));
    text->refused_bytes += lines.refused_bytes;
    list_free(&lines);
    json_end(json_break(json, 2));
    json_finish(json);
}
