#include "grid/read.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/blocks.h"
#include "grid/columns.h"
#include "grid/header.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "layers are used in place, so the machine must be little-endian"
#endif

enum { HELD_BLOCKS = 16 }; /* by each thread that verifies a long layer */

static Status read_up_to(int fd, void *buffer, int64_t wanted, int64_t *got) {
    for (*got = 0; *got < wanted;) {
        const ssize_t step =
            read(fd, (char *)buffer + *got, (size_t)min_i64(wanted - *got, 1 << 30));
        if (step == 0)
            break;
        if (step < 0 && errno != EINTR)
            return FAIL("%s", strerror(errno));
        *got += max_i64(step, 0);
    }
    return OK;
}

static Status read_header(int fd, Grid *grid, char **header, int64_t *header_bytes) {
    char start[GRID_ALIGN];
    int64_t got;
    TRY(read_up_to(fd, start, GRID_ALIGN, &got));
    TRY(header_measure(start, got, header_bytes));
    *header = POOL_ARRAY(&grid->pool, char, *header_bytes);
    TRY(pool_status(&grid->pool));
    memcpy(*header, start, GRID_ALIGN);
    TRY(read_up_to(fd, *header + GRID_ALIGN, *header_bytes - GRID_ALIGN, &got));
    if (got < *header_bytes - GRID_ALIGN)
        return FAIL("the grid is cut short inside its header");
    return header_parse(*header, *header_bytes, grid);
}

static Status check_length(int64_t got, int64_t expected) {
    if (got < expected)
        return FAIL("the grid is cut short: it has %lld of its %lld bytes", (long long)got,
                    (long long)expected);
    return got > expected ? FAIL("other data follows the grid's end; graben join combines grids")
                          : OK;
}

/* Gives all that follows the header. */
static Status read_body(int fd, Grid *grid, int64_t header_bytes, int64_t bytes, uint8_t **body) {
    struct stat file;
    if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && lseek(fd, 0, SEEK_CUR) == header_bytes) {
        TRY(check_length(file.st_size, header_bytes + bytes));
        void *mapping = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (mapping != MAP_FAILED) {
            grid->mapping = mapping;
            grid->mapping_bytes = (size_t)file.st_size;
            *body = (uint8_t *)mapping + header_bytes;
            return OK;
        }
    }
    *body = POOL_ARRAY(&grid->pool, uint8_t, bytes + 1);
    if (!*body)
        return FAIL("the grid's header claims a size of %.1f GB, more than there is memory for",
                    (double)bytes / 1e9);
    int64_t got;
    TRY(read_up_to(fd, *body, bytes + 1, &got));
    return check_length(header_bytes + got, header_bytes + bytes);
}

Status grid_read(int fd, Grid *grid) {
    char *header = NULL;
    int64_t header_bytes = 0, data_bytes = 0;
    TRY(read_header(fd, grid, &header, &header_bytes));
    const Frame *frame = &grid->frame;
    for (int i = 0; i < grid->layer_count; i++)
        data_bytes += layer_bytes(frame, &grid->layers[i]) + padding_bytes(frame, &grid->layers[i]);
    uint8_t *data = NULL;
    TRY(read_body(fd, grid, header_bytes, data_bytes + table_bytes(grid) + END_BYTES, &data));

    const uint8_t *table = data + data_bytes;
    char end[END_BYTES + 16];
    format_end(end, header, header_bytes, table, table_bytes(grid));
    if (memcmp(table + table_bytes(grid), end, END_BYTES) != 0)
        return FAIL("the grid is damaged: its end marker is wrong");
    for (Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        layer->data = data;
        layer->mapped = grid->mapping ? data : NULL;
        layer->checksums = table;
        data += layer_bytes(frame, layer);
        if (memcmp(data, ZEROS, (size_t)padding_bytes(frame, layer)) != 0)
            return FAIL("the grid is damaged: the padding of layer \"%s\" is not zero",
                        layer->name);

        if (layer->type == LAYER_COLUMNS)
            TRY(columns_check_sizes(frame, layer));
        data += padding_bytes(frame, layer);
        table += block_count(frame, layer) * CHECKSUM_BYTES;
    }
    return OK;
}

static Status verify_blocks(const Frame *frame, const Layer *layer, int64_t first, int64_t end) {
    const int64_t row_bytes = frame->width * layer_type_bytes(layer->type);
    const bool is_long = end - first > STRETCH_BLOCKS;
    int64_t bad = end;
    PARALLEL_FOR_WITH(block, first, end, (end - first - 1) * PARALLEL_MIN_CELLS,
                      reduction(min
                                : bad)) {
        if (block < bad && block_checksum(frame, layer, block) != stored_checksum(layer, block))
            bad = block;
        if (is_long && (block + 1) % HELD_BLOCKS == 0)
            release_blocks(frame, layer, block + 1 - HELD_BLOCKS, block + 1);
    }
    if (is_long)
        release_blocks(frame, layer, first, end);
    if (bad == end)
        return OK;
    if (layer->type == LAYER_COLUMNS)
        return FAIL("the grid is damaged: layer \"%s\" fails its checksum", layer->name);
    return FAIL("the grid is damaged: layer \"%s\" fails its checksum in rows %lld to %lld",
                layer->name, (long long)(bad * BLOCK_BYTES / row_bytes),
                (long long)min_i64(((bad + 1) * BLOCK_BYTES - 1) / row_bytes, frame->height - 1));
}

Status grid_verify_rows(const Grid *grid, int64_t first_row, int64_t rows) {
    const Frame *frame = &grid->frame;
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        if (layer->type == LAYER_COLUMNS && layer->checksums) { /* its rows share two tables */
            TRY(verify_blocks(frame, layer, 0, block_count(frame, layer)));
            TRY(columns_check_rows(frame, layer, first_row, rows));
        }
        const int64_t row_bytes = frame->width * layer_type_bytes(layer->type);
        const int64_t first = first_row * row_bytes / BLOCK_BYTES,
                      end = ceil_div((first_row + rows) * row_bytes, BLOCK_BYTES);
        if (layer->checksums && first < end)
            TRY(verify_blocks(frame, layer, first, end));
    }
    return OK;
}

int64_t grid_layer_offset(const Grid *grid, const Layer *layer) {
    return (const uint8_t *)layer->data - (const uint8_t *)grid->mapping;
}

void grid_release_layer(const Grid *grid, const Layer *layer) {
    release_blocks(&grid->frame, layer, 0, block_count(&grid->frame, layer));
}

void grid_add_witness(Text *text, const Frame *frame, const Layer *layer) {
    Text shape = {0};
    for (int key = 0; key < FRAME_KEYS; key++) {
        frame_add_value(&shape, frame, key);
        text_add(&shape, "\n");
    }
    header_add_layer(&shape, frame, layer);
    text->refused_bytes += shape.refused_bytes;
    text_add(text, "%s=%08x", layer->name, checksum_of(text_string(&shape), shape.count));
    list_free(&shape);
    for (int64_t block = 0; block < block_count(frame, layer); block++)
        text_add(text, "%08x", stored_checksum(layer, block));
    text_add(text, "\n");
}
