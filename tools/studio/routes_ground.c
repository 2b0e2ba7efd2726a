/* The handlers that hand the page a build's layers and its ground, at a size that it can show.
 * Each reply is a line of JSON, padded to a multiple of four bytes, and then samples. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/numeric.h"
#include "grid/read.h"
#include "measure/report/describe.h"
#include "studio/studio.h"

enum { MAX_VIEW_SIDE = 4096, MAX_LEVEL_BYTES = 4096, WET = 255 };

/* The cells of a grid that the page gets. */
typedef struct {
    const Frame *frame;
    int64_t width, height;
    int64_t columns[MAX_VIEW_SIDE];
} View;

static void view_open(View *view, const Frame *frame) {
    const int64_t step = ceil_div(max_i64(frame->width, frame->height), MAX_VIEW_SIDE);
    view->frame = frame;
    view->width = ceil_div(frame->width, step);
    view->height = ceil_div(frame->height, step);
    for (int64_t x = 0; x < view->width; x++)
        view->columns[x] = (2 * x + 1) * frame->width / (2 * view->width);
}

/* The grid's first cell in the row that the view has at `y`. */
static int64_t view_row(const View *view, int64_t y) {
    return (2 * y + 1) * view->frame->height / (2 * view->height) * view->frame->width;
}

static void add_header(const View *view, const Layer *layer, Text *reply) {
    Json *json = &(Json){.text = reply};
    json_object(json, NULL);
    json_integer(json, "width", view->width);
    json_integer(json, "height", view->height);
    json_real(json, "cell_m", NULL, view->frame->cell_m);
    json_string(json, "type", layer_type_name(layer->type));
    describe_labels(json, "labels", layer);
    json_end(json);
    text_add(reply, "%*s\n", (int)(3 - reply->count % 4), "");
}

Status studio_read_sent_grid(HttpRequest *request, Grid *grid) {
    const Status status = grid_read(request->file, grid);
    close(request->file);
    request->file = -1;
    return status;
}

static Status add_layer(const Grid *grid, const char *name, Text *reply) {
    const Layer *layer = grid_find(grid, name);
    if (!layer)
        return FAIL("the grid has no layer \"%.63s\"", name);
    View view;
    view_open(&view, &grid->frame);
    add_header(&view, layer, reply);
    const int64_t size = layer_type_bytes(layer->type);
    const int64_t run = view.width == grid->frame.width ? view.width : 1;
    for (int64_t y = 0; y < view.height; y++) {
        const char *row = (const char *)layer->data + view_row(&view, y) * size;
        for (int64_t x = 0; x < view.width; x += run)
            text_add_bytes(reply, row + view.columns[x] * size, (size_t)(run * size));
    }
    return OK;
}

Status studio_send_layer(void *studio, HttpRequest *request) {
    TRY(studio_send_product(studio, request));
    Grid grid = {0};
    Status status = studio_read_sent_grid(request, &grid);
    status =
        status.failed ? status : add_layer(&grid, http_word(request, "layer"), &request->reply);
    grid_free(&grid);
    return status;
}

FileName studio_grid_of(const char *folder, const char *level, const char *layer) {
    Text pairs = {0};
    FileName name = {""};
    const FileName list = path_of("%s/state/%s.level", folder, level);
    if (path_is_inside(".", list.text) && !file_load(list.text, MAX_LEVEL_BYTES, &pairs).failed)
        for (char *rest = pairs.items; rest && *rest;) {
            char *grid = next_field(&rest, rest[strcspn(rest, " \n")]);
            if (strcmp(next_field(&grid, '='), layer) == 0)
                name = path_of("grids/%s.grid", grid);
        }
    list_free(&pairs);
    return name;
}

/* A sketch has its lakes' levels and the painted depths; the final ground has its lakes' water. */
enum { HEIGHT, LAND, LAKE, LAKE_LEVEL, DEPTH, WATER, WATER_COVER, PARTS };

static const struct {
    const char *layer;
    LayerType type;
} PART[PARTS] = {{"height", LAYER_F32},     {"land", LAYER_U8},   {"lake", LAYER_U8},
                 {"lake_level", LAYER_F32}, {"depth", LAYER_F32}, {"water", LAYER_F32},
                 {"water_cover", LAYER_U8}};

typedef struct {
    Grid grids[PARTS];
    const void *samples[PARTS]; /* NULL for those that the level lacks */
} Ground;

static Status open_part(HttpRequest *request, const char *folder, const char *level, int part,
                        Ground *ground) {
    const FileName name = studio_grid_of(folder, level, PART[part].layer);
    if (!name.text[0])
        return OK;
    Grid *grid = &ground->grids[part];
    TRY(http_send_file(request, folder, name.text));
    TRY(studio_read_sent_grid(request, grid));
    const Frame *frame = &ground->grids[HEIGHT].frame;
    if (grid->frame.width != frame->width || grid->frame.height != frame->height)
        return FAIL("the ground is being built again, at another size");
    const Layer *layer = grid_find(grid, PART[part].layer);
    ground->samples[part] = layer && layer->type == PART[part].type ? layer->data : NULL;
    return OK;
}

/* A part of a view. */
typedef struct {
    int64_t x, y, width, height;
} Box;

/* A request that gives no box gets the whole view. */
static Status read_box(const HttpRequest *request, const View *view, Box *box) {
    double x = 0, y = 0, width = (double)view->width, height = (double)view->height;
    if (*http_word(request, "x")) {
        TRY(http_number(request, "x", 0, width - 1, &x));
        TRY(http_number(request, "y", 0, height - 1, &y));
        TRY(http_number(request, "width", 1, width - x, &width));
        TRY(http_number(request, "height", 1, height - y, &height));
    }
    *box = (Box){(int64_t)x, (int64_t)y, (int64_t)width, (int64_t)height};
    return OK;
}

/* The box's row `y`. Each lake cell's depth joins `depths`. */
static void find_row(const Ground *ground, const View *view, Box box, int64_t y, float *surface_m,
                     uint8_t *wetness, List *depths) {
    const float *height = ground->samples[HEIGHT], *level = ground->samples[LAKE_LEVEL],
                *depth = ground->samples[DEPTH], *water = ground->samples[WATER];
    const uint8_t *land = ground->samples[LAND], *lake = ground->samples[LAKE],
                  *cover = ground->samples[WATER_COVER];
    const int64_t row = view_row(view, box.y + y);
    for (int64_t x = 0; x < box.width; x++) {
        const int64_t i = row + view->columns[box.x + x];
        const bool is_covered = cover && water && cover[i] == WET;
        const bool is_lake = is_covered || (lake && level && lake[i] && level[i] > height[i]);
        const float water_m = is_covered ? water[i] : is_lake ? level[i] - height[i] : 0;
        const bool lacks_floor = depth && !land[i] && !(height[i] < 0);
        const float top_m = lacks_floor ? -depth[i] : height[i] + water_m;
        surface_m[x] = isnan(top_m) ? 0 : top_m;
        wetness[2 * x] = land[i] ? WET : 0;
        wetness[2 * x + 1] = is_lake ? WET : 0;
        if (is_lake)
            LIST_PUSH(depths, float, water_m);
    }
}

static Status add_ground(const Ground *ground, HttpRequest *request) {
    if (!ground->samples[HEIGHT] || !ground->samples[LAND])
        return FAIL("that level of the ground has not been built");
    View view;
    view_open(&view, &ground->grids[HEIGHT].frame);
    Box box;
    TRY(read_box(request, &view, &box));
    Text *reply = &request->reply;
    add_header(&view, grid_find(&ground->grids[HEIGHT], "height"), reply);
    const int64_t cells = box.width * box.height, bytes = cells * (int64_t)(sizeof(float) + 2);
    if (!list_reserve(reply, bytes + 1, 1))
        return list_status(reply);
    float *surface_m = (void *)((char *)reply->items + reply->count);
    uint8_t *wetness = (uint8_t *)(surface_m + cells);
    List depths = {0};
    for (int64_t y = 0; y < box.height; y++)
        find_row(ground, &view, box, y, surface_m + y * box.width, wetness + 2 * y * box.width,
                 &depths);
    reply->count += bytes;
    if (depths.count)
        text_add_bytes(reply, depths.items, (size_t)depths.count * sizeof(float));
    return list_end(&depths);
}

/* The samples, of the box alone, are each cell's height, with lakes at their surfaces; two bytes a
 * cell, for land and for lake; and the depth of each cell that is lake. */
Status studio_send_ground(void *studio, HttpRequest *request) {
    (void)studio;
    const char *folder, *level = http_word(request, "level");
    TRY(studio_find_folder(request, &folder));
    if (strcmp(level, "sketch") != 0 && strcmp(level, "final") != 0)
        return FAIL("level must be sketch or final");
    Pool pool = {0};
    Ground *ground = POOL_ARRAY(&pool, Ground, 1);
    TRY(pool_status(&pool));
    Status status = OK;
    for (int part = 0; part < PARTS && !status.failed; part++)
        status = open_part(request, folder, level, part, ground);
    status = status.failed ? status : add_ground(ground, request);
    for (int part = 0; part < PARTS; part++)
        grid_free(&ground->grids[part]);
    pool_free(&pool);
    return status;
}
