/* Packed grids come back exactly, and no damaged one is read as sound. */
#include "formats/packed_grid.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "support/check.h"

static void fill(Grid *grid, uint32_t seed) {
    static const char *const names[] = {"bytes", "shorts", "floats", "colors"};
    for (LayerType type = LAYER_U8; type <= LAYER_RGB8; type++) {
        Layer model;
        uint8_t *bytes;
        assert_false(layer_describe(&model, names[type], type, "1").failed);
        assert_false(grid_make(grid, &model, (void **)&bytes).failed);
        /* Every pattern of bits, so NaNs with payloads and both zeros; or else runs of them. */
        for (int32_t i = 0; i < layer_bytes(&grid->frame, &model); i++)
            bytes[i] = (uint8_t)hash_at(seed, seed % 2 ? i : i / 97, (int32_t)type);
    }
}

static void any_samples_come_back(void **state) {
    static const int sizes[][2] = {{1, 1}, {1, 50}, {50, 1}, {37, 23}, {1100, 500}};
    for (uint32_t seed = 0; seed < 2 * COUNT_OF(sizes); seed++) {
        Grid grid = {.frame = frame_of_world(sizes[seed / 2][0], sizes[seed / 2][1], 2, false)},
             back = {0};
        Text packed = {0};
        fill(&grid, seed);
        assert_false(grid_pack(&grid, &packed).failed);
        assert_false(grid_unpack(packed.items, packed.count, &back).failed);
        assert_int_equal(back.layer_count, grid.layer_count);
        for (int i = 0; i < grid.layer_count; i++)
            assert_true(memcmp(grid.layers[i].data, back.layers[i].data,
                               (size_t)layer_bytes(&grid.frame, &grid.layers[i])) == 0);
        grid_free(&grid);
        grid_free(&back);
        list_free(&packed);
    }
}

static void a_plane_takes_next_to_nothing(void **state) {
    Grid grid = {.frame = frame_of_world(300, 300, 2, false)};
    float *height;
    Text packed = {0};
    assert_false(grid_make(&grid, &(Layer){"height", "m", LAYER_F32}, (void **)&height).failed);
    for (int y = 0; y < 300; y++)
        for (int x = 0; x < 300; x++)
            height[y * 300 + x] = (float)(1024 + x + 2 * y);
    assert_false(grid_pack(&grid, &packed).failed);
    assert_in_range(packed.count, 4096, 4096 + 300 * 300 / 25);
    grid_free(&grid);
    list_free(&packed);
}

static void every_shorter_one_is_refused(void **state) {
    Grid grid = {.frame = frame_of_world(9, 7, 2, false)};
    Text packed = {0};
    fill(&grid, 1);
    assert_false(grid_pack(&grid, &packed).failed);
    for (int64_t count = 0; count < packed.count; count += count < 4090 ? 409 : 1) {
        Grid back = {0};
        assert_true(grid_unpack(packed.items, count, &back).failed);
        grid_free(&back);
    }
    grid_free(&grid);
    list_free(&packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_samples_come_back),
        cmocka_unit_test(a_plane_takes_next_to_nothing),
        cmocka_unit_test(every_shorter_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
