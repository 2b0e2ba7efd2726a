/* The grid format, its layers of rock columns, and lists of tiles. */
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "fuzz/fuzz.h"
#include "grid/columns.h"
#include "grid/header.h"
#include "grid/read.h"
#include "grid/write.h"
#include "measure/report/describe.h"
#include "mosaic/mosaic.h"

enum { MOST_BYTES = 1 << 16, POSTS = 3 };

static Status read_verified(const char *path, Grid *grid) {
    const int fd = open(path, O_RDONLY);
    REQUIRE(fd >= 0);
    const Status status = grid_read(fd, grid);
    close(fd);
    return status.failed ? status : grid_verify_rows(grid, 0, grid->frame.height);
}

static Status write_to_text(const Grid *grid, Text *text) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    REQUIRE(file);
    const Status status = grid_write(grid, file);
    fclose(file);
    text_add_bytes(text, bytes, size);
    free(bytes);
    return status;
}

/* The posts straddle the first tile's corner. A layer that is absent is merely refused. */
static void sample(Mosaic *mosaic) {
    const Frame frame = mosaic_tile_count(mosaic) ? mosaic_tile_frame(mosaic, 0) : (Frame){0};
    Posts posts = posts_of_frame(&frame);
    posts.column--, posts.row--;
    posts.width = posts.height = POSTS;
    float values[3 * POSTS * POSTS];
    uint8_t bytes[3 * POSTS * POSTS];
    Mix mixes[POSTS * POSTS];
    mosaic_values(mosaic, "height", posts, values);
    mosaic_normals(mosaic, posts, 0, values);
    mosaic_labels(mosaic, "class", posts, bytes);
    mosaic_colors(mosaic, "color", posts, bytes);
    mosaic_materials(mosaic, posts, mixes);
    mosaic_cell_m(mosaic, 1, 1);
    mosaic_close(mosaic);
}

static Status use_file(const Text *file) {
    Grid grid = {0};
    const Status status = read_verified(fuzz_save("a.grid", file->items, file->count), &grid);
    Mosaic *mosaic;
    if (!status.failed) {
        Text words = {0};
        describe_in_json(&words, &grid);
        list_free(&words);
        if (!mosaic_open("a.grid", &mosaic).failed)
            sample(mosaic);
    }
    grid_free(&grid);
    return status;
}

/* No mutation would get past the checksums, so this makes them. */
static void seal_header(const char *lines, Text *header) {
    const int64_t bytes = ceil_div((int64_t)strlen(lines) + 64, GRID_ALIGN) * GRID_ALIGN;
    text_add(header, "graben grid 1\nheader_bytes %08lld\n%s", (long long)bytes, lines);
    text_add(header, "header_crc32 %08lx\n", crc32(0, header->items, header->count));
    REQUIRE(list_reserve(header, bytes, 1));
    memset((char *)header->items + header->count, '\n', bytes - header->count);
    header->count = bytes;
}

static bool fill_layers(Grid *grid, const char *samples, int64_t size) {
    for (Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        const int64_t bytes = layer_bytes(&grid->frame, layer);
        if (bytes > MOST_BYTES)
            return false;
        layer->data = POOL_ARRAY(&grid->pool, char, bytes);
        memcpy(layer->data, samples, min_i64(bytes, size));
    }
    return true;
}

/* The input is the lines of a header, and after a NUL the samples of every layer. One that starts
 * as a file does is taken as it is. Any one changed byte of a sound grid must be refused. */
Status fuzz_grid(char *text, size_t size) {
    if (*text == 'g')
        return use_file(&(Text){.items = text, .count = size});
    const size_t lines = min_i64(strlen(text) + 1, size);
    Text header = {0}, file = {0};
    Grid grid = {0};
    seal_header(text, &header);
    Status status = header_parse(header.items, header.count, &grid);
    const bool is_whole = !status.failed && fill_layers(&grid, text + lines, size - lines) &&
                          !write_to_text(&grid, &file).failed;
    if (!status.failed)
        status = use_file(is_whole ? &file : &header);
    if (!status.failed) {
        REQUIRE(is_whole);
        ((char *)file.items)[crc32(0, (Bytef *)text, size) % file.count] ^= 1 << size % 8;
        REQUIRE(use_file(&file).failed);
    }
    grid_free(&grid);
    list_free(&header);
    list_free(&file);
    return status;
}

static void copy_strip(void *columns, int64_t x, int64_t y, int64_t count, ColumnWriter *writer) {
    ColumnCursor cursor = {0};
    for (int64_t i = 0; i < count; i++) {
        const Column *column = columns_at(columns, x + i, y, &cursor);
        List intervals = {0};
        column_intervals(&((Columns *)columns)->pile, column, &intervals);
        for (int64_t j = 0; j < intervals.count; j++)
            REQUIRE(((Slab *)intervals.items)[j].foot < ((Slab *)intervals.items)[j].top);
        list_free(&intervals);
        columns_put(writer, column);
    }
}

/* The input is a layer's bytes. Rock has one spelling, so writing it again gives the same. */
Status fuzz_volume(char *text, size_t size) {
    static const ClassLabel labels[6];
    const Frame frame = frame_of_world(size > 4 ? max_i64((uint8_t)text[0], 1) : 1,
                                       size > 4 ? max_i64((uint8_t)text[4], 1) : 1, 2, false);
    const Layer layer = {"volume", "m", LAYER_COLUMNS, text, labels, 6, .column_bytes = size};
    TRY(columns_check_sizes(&frame, &layer));
    TRY(columns_check_rows(&frame, &layer, 0, frame.height));
    Columns columns = columns_view(&layer);
    Pool pool = {0};
    Layer again = {.name = "volume"};
    REQUIRE(!columns_make(&frame, &columns.pile, copy_strip, &columns, &pool, &again).failed);
    REQUIRE(again.column_bytes == layer.column_bytes && memcmp(again.data, text, size) == 0);
    pool_free(&pool);
    return OK;
}

/* Tiles a to f share a lattice: e straddles the seam and f overhangs; g is of another world. */
static void make_tiles(void) {
    static const int places[][3] = {{0, 0, 2},  {4, 0, 2}, {2, 4, 2}, {2, 2, 2},
                                    {10, 4, 2}, {6, 6, 2}, {0, 0, 3}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        Grid grid = {
            .frame = {4, 4, places[i][2], places[i][0], places[i][1], 12, 8, .wrap = true}};
        void *data;
        Text file = {0};
        REQUIRE(!grid_make(&grid, &(Layer){"height", "m", .type = LAYER_F32}, &data).failed);
        REQUIRE(!write_to_text(&grid, &file).failed);
        fuzz_save((char[]){'a' + i, 0}, file.items, file.count);
        list_free(&file);
        grid_free(&grid);
    }
}

Status fuzz_tiles(char *text, size_t size) {
    if (access("g", F_OK) != 0)
        make_tiles();
    /* A list names files, and they must stay inside the scratch folder. */
    for (size_t i = 0; i < size; i++)
        if (text[i] == '/' && (i < 5 || memcmp(text + i - 5, "tiles", 5) != 0))
            text[i] = '_';
    Mosaic *mosaic;
    TRY(mosaic_open(fuzz_save("tiles.txt", text, size), &mosaic));
    sample(mosaic);
    return OK;
}
