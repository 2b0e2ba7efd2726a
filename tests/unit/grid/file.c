/* No damage to a stored grid or a PNG goes unnoticed, and none upsets its reader. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/hash.h"
#include "base/numeric.h"
#include "formats/picture.h"
#include "grid/header.h"
#include "grid/read.h"
#include "grid/write.h"
#include "support/check.h"

static Text sample;
static int scratch;

static int load_sample(void **state) {
    FILE *file = fopen("fixtures/format-1/sample.grid", "rb");
    scratch = memfd_create("grid", 0);
    return !file || scratch < 0 || text_read(&sample, file, 1 << 20).failed || fclose(file);
}

static Status read_whole(int fd) {
    static Grid grid;
    memset(&grid, 0, sizeof grid);
    Status status = grid_read(fd, &grid);
    if (!status.failed)
        status = grid_verify_rows(&grid, 0, grid.frame.height);
    grid_free(&grid);
    return status;
}

static Status read_as_file(const void *bytes, int64_t count) {
    assert_int_equal(pwrite(scratch, bytes, count, 0), count);
    assert_int_equal(ftruncate(scratch, count) + lseek(scratch, 0, SEEK_SET), 0);
    return read_whole(scratch);
}

static Status read_as_pipe(const void *bytes, int64_t count) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, count), count);
    close(ends[1]);
    const Status status = read_whole(ends[0]);
    close(ends[0]);
    return status;
}

static void a_change_to_any_byte_is_refused(void **state) {
    uint8_t *bytes = sample.items;
    assert_succeeds(read_as_file(bytes, sample.count));
    assert_succeeds(read_as_pipe(bytes, sample.count));
    for (int i = 0; i < sample.count; i++) {
        const uint8_t change = 1 << hash_at(1, i, 0) % 8;
        bytes[i] ^= change;
        if (!(i % 2 ? read_as_file : read_as_pipe)(bytes, sample.count).failed)
            fail_msg("a change to byte %d went unnoticed", i);
        bytes[i] ^= change;
    }
}

static void a_cut_anywhere_is_refused(void **state) {
    for (int64_t length = 1; length < sample.count;
         length += length < sample.count - 100 ? 31 : 1) {
        assert_non_null(strstr(read_as_file(sample.items, length).cause, "cut short"));
        assert_non_null(strstr(read_as_pipe(sample.items, length).cause, "cut short"));
    }
}

/* A faulty writer gives its faults a good checksum. */
static void a_header_that_is_accepted_is_sound(void **state) {
    static Grid grid;
    static const char letters[] = "0123456789 -.e\n#a";
    const int checked = (int)(strstr(sample.items, "header_crc32") - (char *)sample.items);
    int accepted = 0;
    for (int trial = 0; trial < 5000; trial++) {
        char header[GRID_ALIGN], line[32];
        memcpy(header, sample.items, sizeof header);
        for (int edit = 0; edit <= trial % 2; edit++)
            header[hash_at(2, trial, edit) % checked] =
                letters[hash_at(3, trial, edit) % (sizeof letters - 1)];
        const int length =
            snprintf(line, sizeof line, "header_crc32 %08lx\n", crc32(0, (Bytef *)header, checked));
        memcpy(header + checked, line, length);
        memset(&grid, 0, sizeof grid);
        if (!header_parse(header, sizeof header, &grid).failed) {
            accepted++;
            assert_int_equal(frame_cells(&grid.frame), 6);
            assert_succeeds(frame_check(&grid.frame));
        }
        grid_free(&grid);
    }
    assert_between(accepted, 100, 2500);
}

static void a_write_that_fails_at_any_point_is_reported(void **state) {
    static Grid grid;
    assert_succeeds(read_as_file(sample.items, sample.count));
    lseek(scratch, 0, SEEK_SET);
    assert_succeeds(grid_read(scratch, &grid));
    static char written[1 << 15];
    for (int64_t room = sample.count + 1; room > 0; room -= room > sample.count - 50 ? 2 : 499) {
        FILE *file = fmemopen(written, room, "w");
        setbuf(file, NULL);
        assert_int_equal(grid_write(&grid, file).failed, room < sample.count);
        if (room > sample.count)
            assert_memory_equal(written, sample.items, sample.count);
        fclose(file);
    }
    grid_free(&grid);
}

/* 40 MB, of which the 20 in the middle are zeros. */
enum { SEA_WIDTH = 1 << 12, SEA_ROWS = 10 << 10, SEA_FIRST = 10 << 20, SEA_END = 30 << 20 };

static uint8_t *make_zeros(Grid *grid, int64_t width, int64_t rows) {
    uint8_t *cells;
    Layer model;
    grid->frame = frame_of_world(width, rows, 1, false);
    assert_succeeds(layer_describe(&model, "land", LAYER_U8, "1"));
    assert_succeeds(grid_make(grid, &model, (void **)&cells));
    return cells;
}

static void write_scratch(const Grid *grid) {
    assert_int_equal(ftruncate(scratch, 0) + lseek(scratch, 0, SEEK_SET), 0);
    FILE *file = fdopen(dup(scratch), "w+b");
    assert_succeeds(grid_write(grid, file));
    assert_int_equal(fclose(file) + lseek(scratch, 0, SEEK_SET), 0);
}

static uint8_t *write_sea(Grid *grid) {
    uint8_t *cells = make_zeros(grid, SEA_WIDTH, SEA_ROWS);
    for (int i = 0; i < SEA_WIDTH * SEA_ROWS; i++)
        cells[i] = i < SEA_FIRST - 5 || i >= SEA_END + 5 ? 1 + i % 251 : 0;
    write_scratch(grid);
    return cells;
}

/* Single bytes part the runs of zeros. The layer ends within a page. */
static void only_long_runs_of_zeros_become_holes(void **state) {
    enum { WIDTH = 4099, ROWS = 2500, BYTES = WIDTH * ROWS, LEAST = LEAST_HOLE_BYTES };
    const int gaps[][2] = {{1, LEAST}, {LEAST + GRID_ALIGN, 1}, {1, 3 * LEAST}, {1, BYTES / 2}};
    for (int i = 0; i < COUNT_OF(gaps); i++) {
        static Grid made, read;
        made = read = (Grid){0};
        uint8_t *cells = make_zeros(&made, WIDTH, ROWS);
        for (int64_t at = 0; at < BYTES; at += gaps[i][0] + hash_at(7, at, i) % gaps[i][1])
            cells[at] = 1;
        write_scratch(&made);
        int64_t in_holes = 0;
        off_t at = lseek(scratch, 0, SEEK_HOLE), end;
        while ((end = lseek(scratch, at, SEEK_DATA)) > 0) {
            assert_at_least(end - at, LEAST);
            in_holes += end - at;
            at = lseek(scratch, end, SEEK_HOLE);
        }
        if (i == 0)
            assert_int_equal(in_holes, 0);
        else
            assert_at_least(in_holes, BYTES * 0.7);
        lseek(scratch, 0, SEEK_SET);
        assert_succeeds(grid_read(scratch, &read));
        assert_int_equal(memcmp(read.layers[0].data, cells, BYTES), 0);
        grid_free(&made);
        grid_free(&read);
    }
}

static void damage_in_or_beside_a_long_hole_is_found(void **state) {
    const int64_t places[] = {SEA_FIRST - 1, SEA_FIRST, 20 << 20, SEA_END - 1, SEA_END, 0};
    for (int i = 0; i < COUNT_OF(places); i++) {
        Grid *made = calloc(1, sizeof *made);
        write_sea(made);
        assert_int_equal(pwrite(scratch, "\377", 1, GRID_ALIGN + places[i]), 1);
        assert_int_equal(pwrite(scratch, "\377", 1, GRID_ALIGN + (39 << 20)), 1);
        char rows[32];
        snprintf(rows, sizeof rows, "in rows %d to", (int)(places[i] >> 20 << 20) / SEA_WIDTH);
        assert_non_null(strstr(read_whole(scratch).cause, rows));
        grid_free(made);
        free(made);
    }
}

static void a_changed_png_is_refused_or_reads_the_same(void **state) {
    uint8_t pixels[9 * 7 * 8];
    for (int i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = (uint8_t)hash_at(4, i, 0);
    char *bytes;
    size_t count;
    FILE *file = open_memstream(&bytes, &count);
    assert_succeeds(
        picture_write(&(Picture){9, 7, 4, 16, pixels, .has_range = true, .range = {-5, 70}}, file));
    fclose(file);
    for (size_t i = 0; i <= count; i++) {
        Pool pool = {0};
        Picture read;
        bytes[i] ^= 4; /* the last turn changes only the NUL after the file */
        const Status status =
            picture_decode(&(Text){.items = bytes, .count = count}, 16, &pool, &read);
        bytes[i] ^= 4;
        assert_true(i < count || !status.failed);
        if (!status.failed) {
            assert_memory_equal(read.pixels, pixels, sizeof pixels);
            assert_true(read.has_range && read.range[0] == -5 && read.range[1] == 70);
        }
        pool_free(&pool);
    }
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_to_any_byte_is_refused),
        cmocka_unit_test(a_cut_anywhere_is_refused),
        cmocka_unit_test(a_header_that_is_accepted_is_sound),
        cmocka_unit_test(a_write_that_fails_at_any_point_is_reported),
        cmocka_unit_test(only_long_runs_of_zeros_become_holes),
        cmocka_unit_test(damage_in_or_beside_a_long_hole_is_found),
        cmocka_unit_test(a_changed_png_is_refused_or_reads_the_same),
    };
    return cmocka_run_group_tests(tests, load_sample, NULL);
}
