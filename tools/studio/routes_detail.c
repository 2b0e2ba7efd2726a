/* The handlers that make one detail tile for the screen, and hand it over. The tile is made in a
 * lane of its own, from the draft's or the bake's ground, so nothing else is written to. */
#include <string.h>

#include "base/numeric.h"
#include "grid/bilinear.h"
#include "grid/local.h"
#include "studio/patch.h"
#include "studio/studio.h"

enum { MAX_SIDE = 512, MAX_SCULPTS = 1000, VARIABLES = 5 };

#define FARTHEST_M 1e12
#define TILE_NAME "detail.grid" /* as in detail.mk */

/* A square of the map, with `side` samples each way. */
typedef struct {
    double west_m, south_m, step_m, side;
} Square;

static Status read_square(const HttpRequest *request, Square *square) {
    TRY(http_number(request, "west_m", 0, FARTHEST_M, &square->west_m));
    TRY(http_number(request, "south_m", 0, FARTHEST_M, &square->south_m));
    TRY(http_number(request, "step_m", FRAME_MIN_CELL_M, FRAME_MAX_CELL_M, &square->step_m));
    TRY(http_number(request, "side", 1, MAX_SIDE, &square->side));
    square->side = floor(square->side);
    return OK;
}

static FileName window_variable(const char *name, Vec2 corner_m, double side_m) {
    return path_of("%s=%.17g,%.17g,%.17g,%.17g", name, corner_m.x, corner_m.y, side_m, side_m);
}

/* On a sphere, a square about `chart_east_m` and `chart_north_m` chooses the chart. The tile is
 * then large enough to hold the map's square, however that lies on the chart. */
static Status name_variables(const HttpRequest *request, FileName variables[VARIABLES]) {
    Square square;
    double cell_m, number, chart_side_m, rim_m = 0;
    Vec2 middle_m;
    const char *folder;
    TRY(studio_find_folder(request, &folder));
    TRY(read_square(request, &square));
    TRY(http_number(request, "cell_m", square.step_m / 2, 2 * square.step_m, &cell_m));
    if (!path_is_inside(".", folder) || !file_exists(path_of("%s/world.grid", folder).text))
        return FAIL("detail is cut from world.grid, and that build has none");
    const double side_m = square.side * square.step_m;
    if (*http_word(request, "chart")) {
        TRY(http_number(request, "chart", 0, 1e15, &number));
        TRY(http_number(request, "chart_east_m", 0, FARTHEST_M, &middle_m.x));
        TRY(http_number(request, "chart_north_m", 0, FARTHEST_M, &middle_m.y));
        TRY(http_number(request, "chart_side_m", FRAME_MIN_CELL_M, FARTHEST_M, &chart_side_m));
        const Vec2 corner_m = {middle_m.x - chart_side_m / 2, middle_m.y - chart_side_m / 2};
        variables[3] = window_variable("detail_chart_m", corner_m, chart_side_m);
        variables[4] = path_of("detail_chart_number=%.0f", number);
        rim_m = (SQRT2_F - 1) / 2 * side_m + 2 * square.step_m;
    }
    variables[0] = path_of("detail_of=../../%s", folder);
    variables[1] = path_of("detail_cell_m=%.17g", cell_m);
    variables[2] =
        window_variable("detail_window_m", (Vec2){square.west_m - rim_m, square.south_m - rim_m},
                        side_m + 2 * rim_m);
    return OK;
}

/* The page adds its own sculpt, the entry `own_sculpt` of the list, so that the brush works on the
 * detail at once. */
static Status write_planet(const Document *planet, const HttpRequest *request, FileName *path) {
    double own;
    TRY(http_number(request, "own_sculpt", -1, MAX_SCULPTS, &own));
    *path = path_of(STUDIO_FOLDER "/planet.detail");
    if (own < 0)
        return file_save(path->text, &planet->text);
    Text text = {0};
    Status status = patch_json(text_string(&planet->text), (size_t)planet->text.count,
                               path_of("/sculpt/%.0f", own).text, NULL, &text);
    status = status.failed ? status : file_save(path->text, &text);
    list_free(&text);
    return status;
}

Status studio_make_detail(void *context, HttpRequest *request) {
    Studio *studio = context;
    FileName words[VARIABLES + ROLES] = {0};
    TRY(name_variables(request, words));
    job_cancel(&studio->jobs[LANE_DETAIL]);
    for (int i = 0; i < ROLES; i++) {
        Document *document = &studio->workspace.documents[i];
        FileName path;
        if (i == SCULPT || (i != PLANET && !document->is_unsaved))
            continue;
        TRY(i == PLANET ? write_planet(document, request, &path)
                        : document_stand_in(document, &path));
        words[VARIABLES + i] = path_of("--instead=%s=%s", document->name.text, path.text);
    }
    const char *argv[6 + VARIABLES + ROLES] = {studio->graben, "make", "--quiet",
                                               ("OUT=" DETAIL_FOLDER), "detail"};
    for (int i = 0, count = 5; i < COUNT_OF(words); i++)
        if (words[i].text[0])
            argv[count++] = words[i].text;
    return studio_start_job(studio, LANE_DETAIL, argv, request);
}

typedef struct {
    const Frame *frame;
    const float *height_m, *water_m;
    const uint8_t *land, *color;
} Tile;

static const void *samples_of(const Grid *grid, const char *name, LayerType type) {
    const Layer *layer = grid_find(grid, name);
    return layer && layer->type == type ? layer->data : NULL;
}

/* The sea's depth is left out, since the height gives it. */
static void read_sample(const Tile *tile, Vec3 at, float metres[2], uint8_t cover[4]) {
    const int64_t cell = bilinear_cell(tile->frame, at.x, at.y);
    metres[0] = bilinear_sample(tile->frame, tile->height_m, at.x, at.y);
    metres[1] = tile->land[cell] ? tile->water_m[cell] : 0;
    memcpy(cover, tile->color + 3 * cell, 3);
    cover[3] = tile->land[cell] ? UINT8_MAX : 0;
}

/* The longitude and latitude of the chart, or zeros; then each sample's height and depth of fresh
 * water; all as floats. Then four bytes for each sample: its colour, and 255 on land. The north row
 * comes first. */
static Status add_square(const Grid *grid, Square square, Pool *pool, Text *reply) {
    const Tile tile = {&grid->frame, samples_of(grid, "height", LAYER_F32),
                       samples_of(grid, "water", LAYER_F32), samples_of(grid, "land", LAYER_U8),
                       samples_of(grid, "color", LAYER_RGB8)};
    if (!tile.height_m || !tile.water_m || !tile.land || !tile.color)
        return FAIL("the tile lacks a layer");
    const Local local = local_of(tile.frame);
    const int64_t side = (int64_t)square.side, count = side * side;
    float *metres = POOL_ARRAY(pool, float, 2 * count);
    uint8_t *cover = POOL_ARRAY(pool, uint8_t, 4 * count);
    TRY(pool_status(pool));
    for (int64_t y = 0, i = 0; y < side; y++)
        for (int64_t x = 0; x < side; x++, i++) {
            const Vec3 on_map = {square.west_m + ((double)x + 0.5) * square.step_m,
                                 square.south_m + ((double)(side - y) - 0.5) * square.step_m, 0};
            const Vec3 at = local_from_map(&local, on_map);
            if (!bilinear_covers(tile.frame, at.x, at.y))
                return FAIL("the last tile that was made is of another place");
            read_sample(&tile, at, metres + 2 * i, cover + 4 * i);
        }
    const float chart_deg[] = {(float)local.centre_deg.x, (float)local.centre_deg.y};
    text_add_bytes(reply, chart_deg, sizeof chart_deg);
    text_add_bytes(reply, metres, 2 * (size_t)count * sizeof *metres);
    text_add_bytes(reply, cover, 4 * (size_t)count);
    return OK;
}

Status studio_send_detail(void *studio, HttpRequest *request) {
    (void)studio;
    Square square;
    TRY(read_square(request, &square));
    TRY(http_send_file(request, STUDIO_FOLDER, TILE_NAME));
    Grid grid = {0};
    Pool pool = {0};
    Status status = studio_read_sent_grid(request, &grid);
    status = status.failed ? status : add_square(&grid, square, &pool, &request->reply);
    pool_free(&pool);
    grid_free(&grid);
    return status;
}
