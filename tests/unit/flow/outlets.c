/* Which cells are outlets, on ground that falls to the west. */
#include "flow/outlets.h"
#include "support/check.h"

enum { WIDTH = 5, HEIGHT = 4 };

/* Draws the outlets as o. With `holds`, the south-west corner lies in a lake. */
static const char *outlets_of(Edges edges, bool wrap, bool holds, bool has_void) {
    static char picture[HEIGHT * (WIDTH + 1) + 1];
    Pool pool = {0};
    Lattice lattice;
    assert_succeeds(lattice_create(&lattice, WIDTH, HEIGHT, wrap, &pool));
    float *height = POOL_ARRAY(&pool, float, lattice.size);
    uint8_t *held = POOL_ARRAY(&pool, uint8_t, lattice.size);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        lattice.kind[lattice_at(&lattice, i % WIDTH, i / WIDTH)] = CELL_FREE;
        height[lattice_at(&lattice, i % WIDTH, i / WIDTH)] = (float)(i % WIDTH);
    }
    held[lattice_at(&lattice, 0, HEIGHT - 1)] = 2;
    edges.held = held;
    edges.held_bits = holds ? 2 : 1;
    if (has_void)
        outlets_open_void(&lattice, height, WIDTH - 1, 1);
    outlets_open_edges(&lattice, height, edges);
    for (int y = 0, at = 0; y < HEIGHT; y++)
        for (int x = 0; x <= WIDTH; x++)
            picture[at++] = "o. "[x == WIDTH ? 2 : lattice.kind[lattice_at(&lattice, x, y)]];
    pool_free(&pool);
    return picture;
}

static void water_stays_on_the_map_while_it_can_fall_or_lies_in_a_lake(void **state) {
    assert_string_equal(outlets_of((Edges){0}, false, false, false), "o.... o.... o.... o.... ");
    assert_string_equal(outlets_of((Edges){0}, false, true, false), "o.... o.... o.... ..... ");
}

static void with_no_sea_every_edge_is_open_but_not_the_seam(void **state) {
    assert_string_equal(outlets_of((Edges){.always = true}, false, true, false),
                        "ooooo o...o o...o ooooo ");
    assert_string_equal(outlets_of((Edges){.always = true}, true, false, false),
                        "ooooo ..... ..... ooooo ");
}

static void an_inland_side_drains_into_the_margin(void **state) {
    assert_string_equal(outlets_of((Edges){.is_inland[3] = true}, false, false, false),
                        "..... ..... ..... ..... ");
}

static void a_void_opens_the_cells_round_it_over_the_seam_too(void **state) {
    assert_string_equal(outlets_of((Edges){0}, true, false, true), "o..oo o..oo o..oo o.... ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(water_stays_on_the_map_while_it_can_fall_or_lies_in_a_lake),
        cmocka_unit_test(with_no_sea_every_edge_is_open_but_not_the_seam),
        cmocka_unit_test(an_inland_side_drains_into_the_margin),
        cmocka_unit_test(a_void_opens_the_cells_round_it_over_the_seam_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
