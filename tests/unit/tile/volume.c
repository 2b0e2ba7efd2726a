/* Rock columns against a plain array of voxels, and a walker in the dungeons and tunnels. */
#include <stdlib.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "grid/bilinear.h"
#include "mosaic/volume/body.h"
#include "support/check.h"
#include "tile/refine/strata.h"
#include "tile/volume/build.h"
#include "tile/volume/carve.h"
#include "tile/volume/caves.h"
#include "tile/volume/dungeon.h"

enum { VOXELS = 96, AIR = 255, DUNGEONS = 200 };

static const VolumeOptions USUAL = {.seed = 5, .strata_m = STRATA_USUAL_M, .base_m = -100};
static const ClassLabel LABELS[] = {{"soft", 0}, {"hard", 1}, {"sand", 2}, {MASONRY, 3}};
static const int32_t CONTACTS[] = {7, 9, 30, 31, 60};
static const Pile PILE = {LABELS, 4, 2, CONTACTS, COUNT_OF(CONTACTS)};

static void paint_voxels(const Column *column, uint8_t voxels[VOXELS]) {
    List intervals = {0};
    column_intervals(&PILE, column, &intervals);
    memset(voxels, AIR, VOXELS);
    const Slab *slabs = intervals.items;
    for (int64_t i = 0; i < intervals.count; i++) {
        assert_true(slabs[i].foot < slabs[i].top);
        assert_true(
            !i || slabs[i - 1].top < slabs[i].foot ||
            (slabs[i - 1].top == slabs[i].foot && slabs[i - 1].material != slabs[i].material));
        memset(voxels + slabs[i].foot, slabs[i].material, slabs[i].top - slabs[i].foot);
    }
    list_free(&intervals);
}

/* Each cut is held to the same cut in the voxels. */
static Column random_column(uint32_t dice) {
    Column column = {dice_roll(&dice, -5, 5), 1, {{0, VOXELS, 0}}};
    uint8_t wanted[VOXELS], got[VOXELS];
    for (int z = 0; z < VOXELS; z++) {
        wanted[z] = 0;
        for (int i = 0; i < COUNT_OF(CONTACTS); i++)
            wanted[z] ^= CONTACTS[i] <= z + column.fold;
    }
    for (int cuts = dice_roll(&dice, 0, 14); cuts > 0; cuts--) {
        const int foot = dice_roll(&dice, 0, VOXELS);
        const int top = min_i64(foot + dice_roll(&dice, -2, cuts == 5 ? VOXELS : 12), VOXELS);
        const CutKind kind = dice_roll(&dice, 0, 3);
        const uint8_t material = dice_roll(&dice, 2, 4);
        assert_true(column_cut(&column, foot, top, kind, material));
        for (int z = foot; z < top; z++)
            wanted[z] = kind == CUT_AIR || (kind == CUT_LINE && wanted[z] == AIR) ? AIR : material;
        paint_voxels(&column, got);
        assert_memory_equal(got, wanted, VOXELS);
    }
    return column;
}

static void put_random(void *seed, int64_t x, int64_t y, int64_t count, ColumnWriter *writer) {
    for (int64_t i = 0; i < count; i++) {
        const Column column = random_column(hash_at(*(uint32_t *)seed, (x + i) / 2, y));
        columns_put(writer, &column);
    }
}

static void carving_is_canonical_and_survives_coding(void **state) {
    for (uint32_t seed = 0; seed < 40; seed++) {
        const Frame frame = frame_of_world(1 + seed * 4, 3, 2, false);
        Pool pool = {0};
        Layer layer = {.name = "volume"};
        assert_succeeds(columns_make(&frame, &PILE, put_random, &seed, &pool, &layer));
        assert_succeeds(columns_check_sizes(&frame, &layer));
        assert_succeeds(columns_check_rows(&frame, &layer, 0, frame.height));
        const Columns columns = columns_view(&layer);
        ColumnCursor cursor = {0};
        for (int i = 0; i < 200; i++) {
            const int x = hash_at(seed, i, -1) % frame.width, y = hash_at(seed, i / 4, -2) % 3;
            const Column put = random_column(hash_at(seed, x / 2, y));
            uint8_t wanted[VOXELS], got[VOXELS];
            paint_voxels(&put, wanted);
            paint_voxels(columns_at(&columns, x, y, &cursor), got);
            assert_memory_equal(got, wanted, VOXELS);
        }
        pool_free(&pool);
    }
}

static void put_again(void *columns, int64_t x, int64_t y, int64_t count, ColumnWriter *writer) {
    ColumnCursor cursor = {0};
    for (int64_t i = 0; i < count; i++)
        columns_put(writer, columns_at(columns, x + i, y, &cursor));
}

static void changed_bytes_are_refused_or_are_the_one_code_of_their_columns(void **state) {
    const Frame frame = frame_of_world(6, 2, 2, false);
    int accepted = 0, tries = 4000;
    for (uint32_t seed = 0; seed < (uint32_t)tries; seed++) {
        Pool pool = {0};
        Layer layer = {.name = "volume"}, again = layer;
        assert_succeeds(
            columns_make(&frame, &PILE, put_random, &(uint32_t){seed % 20}, &pool, &layer));
        ((uint8_t *)layer.data)[hash_at(seed, 0, 0) % layer.column_bytes] ^= 1 << seed / 20 % 8;
        if (!columns_check_sizes(&frame, &layer).failed &&
            !columns_check_rows(&frame, &layer, 0, 2).failed) {
            Columns columns = columns_view(&layer);
            assert_succeeds(
                columns_make(&frame, &columns.pile, put_again, &columns, &pool, &again));
            assert_int_equal(again.column_bytes, layer.column_bytes);
            assert_memory_equal(again.data, layer.data, layer.column_bytes);
            accepted++;
        }
        pool_free(&pool);
    }
    assert_between(accepted, 0.05 * tries, 0.8 * tries);
}

static void a_full_column_refuses_another_cut(void **state) {
    Column column = {0, 1, {{0, 1000, 0}}};
    for (int i = 1; i < COLUMN_MAX_SLABS; i++)
        assert_true(column_cut(&column, 10 * i, 10 * i + 5, CUT_AIR, 0));
    assert_false(column_cut(&column, 900, 905, CUT_AIR, 0));
    assert_int_equal(column.count, COLUMN_MAX_SLABS);
    assert_int_equal(column.slabs[COLUMN_MAX_SLABS - 1].top, 1000);
}

/* A window of an uneven plane in a world 2 km wide, with its volume. */
typedef struct {
    Grid grid;
    float *height_m;
    uint8_t *hole;
    Mosaic *ground;
    Probe probe;
} Plot;

static Plot *plot_of(Extent extent, double cell_m, Vec2 tilt) {
    Plot *plot = test_calloc(1, sizeof *plot);
    Frame *frame = &plot->grid.frame;
    *frame = frame_of_world(2000 / cell_m, 2000 / cell_m, cell_m, false);
    frame->column = extent.west / cell_m;
    frame->row = frame->world_height - (int64_t)(extent.north / cell_m);
    frame->width = (extent.east - extent.west) / cell_m;
    frame->height = (extent.north - extent.south) / cell_m;
    assert_succeeds(grid_make(&plot->grid, &(Layer){"height", "m", .type = LAYER_F32},
                              (void **)&plot->height_m));
    assert_succeeds(
        grid_make(&plot->grid, &(Layer){"hole", "1", .type = LAYER_U8}, (void **)&plot->hole));
    for (int64_t i = 0; i < frame_cells(frame); i++) {
        const double east = cell_centre_m(frame, frame->column + i % frame->width) - 1000;
        const double north =
            cell_centre_m(frame, frame->world_height - 1 - frame->row - i / frame->width) - 1000;
        plot->height_m[i] =
            500 + tilt.x * east + tilt.y * north + 4 * sin(east / 70) * cos(north / 90);
    }
    Layer volume = {.name = "volume", .unit = "m"};
    assert_succeeds(volume_build(&plot->grid, &USUAL, &plot->grid.pool, &volume));
    assert_succeeds(grid_put(&plot->grid, &volume));
    return plot;
}

static void plot_carve(Plot *plot, List *cuts) {
    Grid *grid = &plot->grid;
    Layer carved;
    assert_succeeds(volume_carve(&grid->frame, grid_find(grid, "volume"), plot->height_m, cuts,
                                 plot->hole, &grid->pool, &carved));
    assert_succeeds(columns_check_rows(&grid->frame, &carved, 0, grid->frame.height));
    assert_succeeds(grid_put(grid, &carved));
    list_free(cuts);
    *cuts = (List){0};
}

static Probe *plot_open(Plot *plot) {
    assert_succeeds(mosaic_of_grid(&plot->grid, &plot->ground));
    assert_succeeds(underground_open(plot->ground, &plot->probe.underground));
    return &plot->probe;
}

static void plot_free(Plot *plot) {
    underground_close(plot->probe.underground);
    mosaic_close(plot->ground);
    grid_free(&plot->grid);
    test_free(plot);
}

static Walker usual_walker(void) {
    Walker walker = {0.5, 1.8, {0}};
    for (int i = 0; i < GRID_MAX_LABELS; i++)
        walker.steepest[i] = tan(38 * PI / 180);
    return walker;
}

static void the_beds_are_those_that_erode_wears(void **state) {
    Plot *plot = plot_of((Extent){900, 900, 1100, 920}, 2, (Vec2){1.5, 0});
    const Frame *frame = &plot->grid.frame;
    const Strata strata = strata_make(frame, USUAL.seed, USUAL.strata_m);
    const Columns columns = columns_view(grid_find(&plot->grid, "volume"));
    ColumnCursor cursor = {0};
    int caps = 0, wrong = 0, count = 0;
    for (int x = 0; x < frame->width; x++)
        for (double z = -90; z < 340; z += 3.7, count++) {
            float fold_m;
            strata_fold_row(&strata, frame, x, 4, 1, &fold_m);
            const Column *column = columns_at(&columns, x, 4, &cursor);
            const bool is_cap =
                slab_material_at(&columns.pile, column, column->slabs, steps_of_m(z));
            caps += is_cap;
            wrong += is_cap != strata_is_cap(strata_bed(&strata, z + fold_m));
        }
    assert_within((double)caps / count, STRATA_CAP_SHARE, 0.1);
    assert_at_most((double)wrong / count, 0.003); /* those within a step of a contact */
    plot_free(plot);
}

static void on_uncarved_ground_the_floor_is_the_height(void **state) {
    const Walker walker = usual_walker();
    for (int steep = 0; steep < 2; steep++) {
        Plot *plot = plot_of((Extent){900, 900, 1000, 1000}, 2, (Vec2){steep ? 1.4 : 0.3, -0.2});
        Probe *probe = plot_open(plot);
        for (uint32_t i = 0, dice = 1; i < 500; i++) {
            const double east_m = dice_roll(&dice, 904, 996), north_m = dice_roll(&dice, 904, 996);
            const double height_m =
                bilinear_sample(&plot->grid.frame, plot->height_m, east_m, north_m);
            const Stance stance = body_stand(probe, &walker, east_m, north_m, height_m);
            assert_at_most(fabs(stance.floor_m - height_m), 0.5 / COLUMN_STEPS_PER_M + 1e-4);
            assert_int_equal(stance.footing, steep ? FOOTING_STEEP : FOOTING_FIRM);
            assert_int_equal(body_stand(probe, &walker, east_m, north_m, height_m - 0.6).footing,
                             FOOTING_ROCK);
        }
        plot_free(plot);
    }
}

static void add_random_tunnels(uint32_t dice, Vec2 about, double reach_m, double floor_m,
                               Plot *plot) {
    Caves caves = {0};
    List cuts = {0};
    for (int i = 0; i < 8; i++) {
        for (int end = 0; end < 2; end++) {
            CaveStation station = {about, floor_m + dice_roll(&dice, -14, 6), 3, 4};
            station.at.x += dice_roll(&dice, -reach_m, reach_m);
            station.at.y += dice_roll(&dice, -reach_m, reach_m);
            caves_add_station(&caves, station);
        }
        caves_add_passage(&caves, i % 2 ? PASSAGE_TUNNEL : PASSAGE_GALLERY, 1, 0, 2 * i);
    }
    assert_succeeds(caves_list_cuts(&caves, &plot->grid.frame, 1, &cuts));
    plot_carve(plot, &cuts);
    caves_free(&caves);
}

/* One long move ends where many short ones do, and each of those stays in air that it touched. */
static void a_move_never_passes_rock_or_drops(void **state) {
    const Walker walker = usual_walker();
    int below = 0, barred = 0;
    for (uint32_t seed = 0; seed < 20; seed++) {
        Plot *plot = plot_of((Extent){960, 960, 1040, 1040}, 2, (Vec2){0.1, 0});
        add_random_tunnels(seed, (Vec2){1000, 1000}, 40, 496, plot);
        Probe *probe = plot_open(plot);
        for (uint32_t i = 0, dice = ~seed; i < 300; i++) {
            double numbers[5];
            for (int k = 0; k < 5; k++)
                numbers[k] = dice_roll(&dice, -1, 1);
            const Stance start = body_stand(probe, &walker, 1000 + 20 * numbers[0],
                                            1000 + 20 * numbers[1], 492 + 10 * numbers[2]);
            if (start.footing != FOOTING_FIRM)
                continue;
            const Vec2 way = {30 * numbers[3], 30 * numbers[4]};
            Stance here = start;
            for (int part = 1; part <= 200 && here.footing == FOOTING_FIRM; part++) {
                const Stance before = here;
                here = body_move(probe, &walker, here, start.east_m + way.x * part / 200,
                                 start.north_m + way.y * part / 200);
                const int cells = labs(here.cell.east - before.cell.east) +
                                  labs(here.cell.north - before.cell.north);
                assert_at_most(m_of_steps(abs(here.gap.floor - before.gap.floor)),
                               cells * 2 * walker.steepest[0]);
                assert_at_least(m_of_steps(min_i64(here.gap.roof, before.gap.roof) -
                                           max_i64(here.gap.floor, before.gap.floor)),
                                cells < 2 ? walker.head_m : 0);
            }
            const Stance end =
                body_move(probe, &walker, start, start.east_m + way.x, start.north_m + way.y);
            assert_true(end.cell.east == here.cell.east && end.cell.north == here.cell.north);
            assert_int_equal(end.gap.floor, here.gap.floor);
            below += end.gap.roof != SKY;
            barred += end.footing == FOOTING_DROP;
        }
        plot_free(plot);
    }
    assert_at_least(below, 200);
    assert_at_least(barred, 10);
}

static Stance walk_to(Probe *probe, const Dungeon *dungeon, Stance from, Offset to) {
    const Walker walker = usual_walker();
    const Stance stance =
        body_move(probe, &walker, from, dungeon->origin.x + to.east, dungeon->origin.y + to.north);
    if (stance.footing != FOOTING_FIRM)
        fail_msg("dungeon %x: the way to %d,%d,%d is barred (%s) at %.1f,%.1f,%.1f", dungeon->seed,
                 to.east, to.north, to.up, footing_name(stance.footing),
                 stance.east_m - dungeon->origin.x, stance.north_m - dungeon->origin.y,
                 stance.floor_m - dungeon->origin_m);
    assert_at_most(fabs(stance.floor_m - dungeon->origin_m - to.up), 0.4);
    return stance;
}

/* Comes down from the sky behind the entrance, and then takes each link from a room it has been in.
 */
static void walk_through(Probe *probe, const Dungeon *dungeon) {
    const Walker walker = usual_walker();
    const Offset head = dungeon->links->points[0];
    Stance rooms[DUNGEON_MAX_ROOMS];
    bool reached[DUNGEON_MAX_ROOMS] = {true};
    const Stance outside = body_stand(probe, &walker, dungeon->origin.x + 1.5 * head.east,
                                      dungeon->origin.y + 1.5 * head.north, INFINITY);
    assert_int_equal(outside.gap.roof, SKY);
    rooms[0] = walk_to(probe, dungeon, outside, dungeon->rooms->centre);
    for (const Hallway *link = dungeon->links + 1; link < dungeon->links + dungeon->link_count;
         link++) {
        assert_true(reached[link->from]);
        rooms[link->to] =
            walk_to(probe, dungeon, rooms[link->from], dungeon->rooms[link->to].centre);
        walk_to(probe, dungeon, rooms[link->to], dungeon->rooms[link->from].centre);
        reached[link->to] = true;
    }
    for (int i = 0; i < dungeon->room_count; i++) {
        assert_true(reached[i]);
        assert_int_not_equal(rooms[i].gap.roof, SKY);
    }
}

/* On slopes of up to 20 degrees, at three spacings, and half of them through a tangle of caves. */
static void a_walker_reaches_every_room_of_every_dungeon(void **state) {
    static Dungeon dungeon;
    for (uint32_t seed = 0, dice = 7; seed < DUNGEONS; seed++) {
        Vec2 tilt;
        tilt.x = dice_roll(&dice, -0.25, 0.25);
        tilt.y = dice_roll(&dice, -0.25, 0.25);
        Plot *planned = plot_of((Extent){600, 600, 1400, 1400}, 20, tilt);
        const CoarseGround coarse = {.frame = planned->grid.frame, .height_m = planned->height_m};
        const Entrance entrance = {
            "test", {990 + seed % 23, 990 + seed % 19}, NAN, 6 + seed % 25, 1 + seed % 4};
        dungeon_plan(&coarse, &entrance, 1, 0, seed, &dungeon);
        assert_int_equal(dungeon.room_count, entrance.rooms);
        assert_int_equal(dungeon.rooms[dungeon.room_count - 1].floor, entrance.floors - 1);
        Plot *plot = plot_of(extent_grown(dungeon_extent(&dungeon), 16),
                             seed % 10 == 0   ? 1
                             : seed % 10 == 1 ? 2.5
                                              : 2,
                             tilt);
        if (seed % 2)
            add_random_tunnels(seed, dungeon.origin, 70, dungeon.origin_m - 22, plot);
        List cuts = {0};
        dungeon_list_cuts(&dungeon, &plot->grid.frame, &cuts);
        plot_carve(plot, &cuts);
        walk_through(plot_open(plot), &dungeon);
        plot_free(plot);
        plot_free(planned);
    }
}

int main(void) {
    omp_set_num_threads(1); /* cmocka's assertions run inside the makers of strips */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carving_is_canonical_and_survives_coding),
        cmocka_unit_test(changed_bytes_are_refused_or_are_the_one_code_of_their_columns),
        cmocka_unit_test(a_full_column_refuses_another_cut),
        cmocka_unit_test(the_beds_are_those_that_erode_wears),
        cmocka_unit_test(on_uncarved_ground_the_floor_is_the_height),
        cmocka_unit_test(a_move_never_passes_rock_or_drops),
        cmocka_unit_test(a_walker_reaches_every_room_of_every_dungeon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
