#include "grid/header.h"

#include <zlib.h>

#include "base/numeric.h"
#include "grid/columns.h"

static const char MAGIC[] = "graben grid ";
#define LENGTH_LINE "header_bytes %08lld\n"
#define CHECKSUM_LINE "header_crc32 %08lx\n"
enum { LINE_BYTES = 22 }; /* of each of those two */

void header_add_layer(Text *text, const Frame *frame, const Layer *layer) {
    text_add(text, "layer %s %s %s %lld\n", layer->name, layer_type_name(layer->type), layer->unit,
             (long long)layer_bytes(frame, layer));
    for (int i = 0; i < layer->label_count; i++)
        text_add(text, "class %d #%06x %s\n", i, layer->labels[i].rgb, layer->labels[i].name);
}

static void add_body(Text *body, const Grid *grid) {
    for (int key = 0; key < FRAME_KEYS; key++) {
        Text value = {0};
        frame_add_value(&value, &grid->frame, key);
        if (value.count)
            text_add(body, "%s %s\n", frame_key(key), text_string(&value));
        body->refused_bytes += value.refused_bytes;
        list_free(&value);
    }
    for (int i = 0; i < grid->layer_count; i++)
        header_add_layer(body, &grid->frame, &grid->layers[i]);
    for (const char *line = text_string(&grid->history); *line; line += strcspn(line, "\n") + 1)
        text_add(body, "pass %.*s\n", (int)strcspn(line, "\n"), line);
}

Status header_format(const Grid *grid, Text *header) {
    Text body = {0};
    add_body(&body, grid);
    text_add(header, "%s%d\n", MAGIC, GRID_VERSION);
    const int64_t used = header->count + body.count + LINE_BYTES + LINE_BYTES;
    const int64_t bytes = ceil_div(used, GRID_ALIGN) * GRID_ALIGN;
    text_add(header, LENGTH_LINE "%s", (long long)bytes, text_string(&body));
    header->refused_bytes += body.refused_bytes + grid->history.refused_bytes;
    list_free(&body);
    if (bytes > GRID_MAX_HEADER)
        return FAIL("the header would be longer than the limit of %d bytes", GRID_MAX_HEADER);
    text_add(header, CHECKSUM_LINE, crc32(0, header->items, (uInt)header->count));
    for (int64_t i = used; i < bytes; i++)
        text_add_bytes(header, "\n", 1);
    return list_status(header);
}

Status header_measure(const char *start, int64_t length, int64_t *header_bytes) {
    if (length == 0)
        return FAIL("empty, where a grid was expected; did the pass before this one fail?");
    if (length >= 4 && memcmp(start, "\x89PNG", 4) == 0)
        return FAIL("a PNG, not a grid; read it with graben classify or graben import");
    if (memcmp(start, MAGIC, (size_t)min_i64(length, sizeof MAGIC - 1)) != 0)
        return FAIL("not a graben grid; other formats come in through graben import");
    if (length < GRID_ALIGN)
        return FAIL("the grid is cut short inside its header");
    char lines[64] = {0}, *rest = lines;
    memcpy(lines, start + sizeof MAGIC - 1, sizeof lines - 1);
    int64_t version;
    const bool has_version = parse_integer(next_field(&rest, '\n'), &version);
    if (has_version && version > GRID_VERSION)
        return FAIL("grid format %lld is newer than this graben, which reads up to %d",
                    (long long)version, GRID_VERSION);
    if (!has_version || version < 1 || strcmp(next_field(&rest, ' '), "header_bytes") != 0 ||
        !parse_integer(next_field(&rest, '\n'), header_bytes) || *header_bytes < GRID_ALIGN ||
        *header_bytes % GRID_ALIGN || *header_bytes > GRID_MAX_HEADER)
        return FAIL("the grid's header is damaged: its first two lines are wrong");
    return OK;
}

static bool parse_pair(char *value, int64_t *first, int64_t *second) {
    return parse_integer(next_field(&value, ' '), first) && parse_integer(value, second);
}

/* The inverse of frame_add_value. */
static bool parse_frame_value(Frame *frame, int key, char *value) {
    switch (key) {
    case 0:
        return parse_pair(value, &frame->width, &frame->height);
    case 1:
        return parse_real(value, &frame->cell_m);
    case 2:
        return parse_pair(value, &frame->column, &frame->row);
    case 3:
        return parse_pair(value, &frame->world_width, &frame->world_height);
    case 4:
        frame->wrap = strcmp(value, "1") == 0;
        return frame->wrap || strcmp(value, "0") == 0;
    case 5:
        frame->crs = value;
        return *value != 0;
    default:
        frame->georeferenced = true;
        for (int i = 0; i < 6; i++)
            if (!parse_real(next_field(&value, ' '), &frame->geotransform[i]))
                return false;
        return !*value;
    }
}

static Status parse_frame(char **rest, Frame *frame) {
    enum { REQUIRED_KEYS = 5 };
    for (int key = 0; key < FRAME_KEYS; key++) {
        const size_t length = strlen(frame_key(key));
        const bool present = strncmp(*rest, frame_key(key), length) == 0 && (*rest)[length] == ' ';
        if (!present && key >= REQUIRED_KEYS)
            continue;
        char *line = next_field(rest, '\n');
        if (!present || !is_printable_line(line) ||
            !parse_frame_value(frame, key, line + length + 1))
            return FAIL("its \"%s\" line is missing or malformed", frame_key(key));
    }
    TRY(frame_check(frame));
    frame_recognise_sphere(frame);
    return OK;
}

static Status parse_layer(Grid *grid, char *value) {
    const char *name = next_field(&value, ' '), *type_name = next_field(&value, ' ');
    LayerType type = 0;
    while (type < LAYER_TYPES && strcmp(type_name, layer_type_name(type)) != 0)
        type++;
    if (type == LAYER_TYPES)
        return FAIL("layer \"%.63s\" has the unknown type \"%.20s\"", name, type_name);
    Layer layer;
    TRY(layer_describe(&layer, name, type, next_field(&value, ' ')));
    int64_t bytes = 0;
    const bool is_number = parse_integer(value, &bytes);
    layer.column_bytes = type == LAYER_COLUMNS ? clamp_i64(bytes, 1, COLUMNS_MAX_BYTES) : 0;
    if (!is_number || bytes != layer_bytes(&grid->frame, &layer))
        return FAIL("the length of layer \"%s\" does not match the grid's size", name);
    return grid_find(grid, name) ? FAIL("there are two layers \"%s\"", name)
                                 : grid_put(grid, &layer);
}

static Status parse_class(Grid *grid, char *value) {
    Layer *layer = grid->layer_count ? &grid->layers[grid->layer_count - 1] : NULL;
    int64_t index;
    uint32_t rgb;
    if (!layer || (layer->type != LAYER_U8 && layer->type != LAYER_COLUMNS) ||
        !parse_integer(next_field(&value, ' '), &index) || index != layer->label_count ||
        index >= GRID_MAX_LABELS || !parse_color(next_field(&value, ' '), &rgb) || !*value)
        return FAIL("a \"class\" line is malformed or out of place");
    if (!layer->labels)
        layer->labels = POOL_ARRAY(&grid->pool, ClassLabel, GRID_MAX_LABELS);
    TRY(pool_status(&grid->pool));
    ((ClassLabel *)layer->labels)[layer->label_count++] = (ClassLabel){value, rgb};
    return OK;
}

static Status parse_lines(char *rest, Grid *grid) {
    next_field(&rest, '\n'); /* header_measure has read these two */
    next_field(&rest, '\n');
    TRY(parse_frame(&rest, &grid->frame));
    while (*rest) {
        char *value = next_field(&rest, '\n');
        if (!is_printable_line(value))
            return FAIL("a line is not text");
        const char *key = next_field(&value, ' ');
        if (strcmp(key, "layer") == 0)
            TRY(parse_layer(grid, value));
        else if (strcmp(key, "class") == 0)
            TRY(parse_class(grid, value));
        else if (strcmp(key, "pass") == 0)
            text_add(&grid->history, "%s\n", value);
        else
            return FAIL("the key \"%.40s\" is unknown or out of place", key);
    }
    return grid->layer_count ? list_status(&grid->history) : FAIL("it lists no layers");
}

Status header_parse(const char *header, int64_t header_bytes, Grid *grid) {
    int64_t end = header_bytes;
    while (end > 0 && header[end - 1] == '\n')
        end--;
    const int64_t checked = max_i64(end + 1 - LINE_BYTES, 0);
    char expected[LINE_BYTES + 16];
    snprintf(expected, sizeof expected, CHECKSUM_LINE,
             crc32(0, (const Bytef *)header, (uInt)checked));
    const bool intact = end < header_bytes && memcmp(header + checked, expected, LINE_BYTES) == 0 &&
                        !memchr(header, 0, (size_t)checked);
    char *lines = pool_text(&grid->pool, header, (size_t)checked);
    TRY(pool_status(&grid->pool));
    const Status parsed = parse_lines(lines, grid);
    if (parsed.failed)
        return FAIL("the grid's header is %s: %.400s", intact ? "invalid" : "damaged",
                    parsed.cause);
    return intact ? OK : FAIL("the grid's header is damaged: its checksum is wrong");
}
