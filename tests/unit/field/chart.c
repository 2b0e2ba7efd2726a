/* Charts: their geometry against libm, and what is carried through them. */
#include "field/charted.h"
#include "flow/drain.h"
#include "support/terrain.h"

enum { ROWS = 96, COLUMNS = 2 * ROWS, CELLS = ROWS * COLUMNS };

/* The ground from `least_deg` to `most_deg` away from a place. */
typedef struct {
    double longitude_deg, latitude_deg, least_deg, most_deg;
    bool is_mercator;
    double most_cells; /* of land in its chart, over its true area */
} Zone;

static const Zone ZONES[] = {
    {10, 0, 0, 12, false, 1.05},  {178, 65, 0, 20, false, 1.05}, {0, -90, 0, 25, false, 1.06},
    {-60, 40, 0, 65, false, 1.1}, {30, 50, 78, 102, true, 1.05}, {100, 20, 15, 180, true, 3},
};

typedef struct {
    Frame map;
    uint8_t *land;
    Landmass mass;
    double area_cells;
    Pool pool;
} Globe;

static Vec3 direction_of(const Frame *map, int64_t cell) {
    return sphere_direction_at(map, frame_centre(map, cell));
}

static void paint(Globe *globe, Zone zone) {
    *globe = (Globe){.land = SCRATCH(uint8_t, CELLS)};
    assert_succeeds(sphere_fit(2, 1, 1e3 * COLUMNS, 1e3, &globe->map));
    const Vec3 centre = sphere_direction(zone.longitude_deg, zone.latitude_deg);
    for (int64_t i = 0; i < CELLS; i++) {
        const Vec3 here = direction_of(&globe->map, i);
        const double away_deg = acos(vec_dot(centre, here)) * 180 / PI;
        globe->land[i] = away_deg >= zone.least_deg && away_deg <= zone.most_deg;
        globe->area_cells += globe->land[i] * hypot(here.x, here.y);
    }
    assert_succeeds(landmass_of_mask(&globe->map, globe->land, &globe->pool, &globe->mass));
}

static void a_chart_is_conformal_and_no_larger_than_it_needs(void **state) {
    (void)state;
    for (const Zone *zone = ZONES; zone < ZONES + COUNT_OF(ZONES); zone++) {
        Globe globe;
        Charted charted;
        paint(&globe, *zone);
        assert_succeeds(charted_open(&charted, &globe.map, &globe.mass, 1));
        const Chart *chart = &charted.chart;
        assert_int_equal(chart->is_mercator, zone->is_mercator);
        double area = 0, cells = 0, worst = 0;
        for (int64_t i = 0; i < frame_cells(&chart->frame); i++) {
            if (!charted.land[i])
                continue;
            const Vec3 centre = frame_centre(&chart->frame, i);
            const Vec2 at = {centre.x, centre.y};
            const Vec3 here = chart_direction(chart, at), place = sphere_point(&globe.map, here);
            const double scale = chart_scale(chart, at), step = 1e-4;
            for (int k = 0; k < 3; k++) {
                const Vec2 next = vec2_step(at, (Vec2){cos(k), sin(k)}, step);
                const Vec3 moved = vec_along(chart_direction(chart, next), here, -1);
                const double length = sqrt(vec_dot(moved, moved)) * COLUMNS / (2 * PI);
                worst = fmax(worst, fabs(length / step / scale - 1));
            }
            worst = fmax(worst, vec2_distance(chart_point(chart, here), at));
            worst = fmax(worst, fabs(place.y - charted.places[i].y));
            worst = fmax(worst, hypot(here.x, here.y) *
                                    fabs(seam_offset(place.x, charted.places[i].x, COLUMNS)));
            area += scale * scale;
            cells++;
        }
        assert_at_most(worst, 1e-4);
        assert_within(area, globe.area_cells, 0.03);
        assert_between(cells / globe.area_cells, 0.95, zone->most_cells);
        pool_free(&charted.pool);
        pool_free(&globe.pool);
    }
}

static float wave(Vec3 at) {
    return (float)(sin(5 * at.x) + cos(4 * at.y + 3 * at.z));
}

static void layers_go_there_and_back(void **state) {
    (void)state;
    static const double most_error[] = {0.35, 0.02, 0.002};
    for (const Zone *zone = ZONES; zone < ZONES + COUNT_OF(ZONES); zone++) {
        Globe globe;
        Chart chart;
        paint(&globe, *zone);
        assert_succeeds(chart_fit(&globe.map, &globe.mass, 2, &chart));
        float *values = SCRATCH(float, CELLS), *back = SCRATCH(float, CELLS),
              *there = SCRATCH(float, frame_cells(&chart.frame));
        for (int64_t i = 0; i < CELLS; i++)
            values[i] = wave(direction_of(&globe.map, i));
        for (ChartRule rule = CHART_NEAREST; rule <= CHART_CUBIC; rule++) {
            chart_take(&chart, &globe.map, (ChartLayers){&CHART_LAYER(values, there, rule), 1, 0});
            assert_succeeds(chart_give(&chart, &globe.map, &globe.mass,
                                       (ChartLayers){&CHART_LAYER(there, back, rule), 1, 0}));
            double worst = 0;
            for (int64_t i = 0; i < CELLS; i++)
                worst = fmax(worst, globe.land[i] ? fabsf(back[i] - values[i]) : 0);
            assert_at_most(worst, most_error[rule]);
        }
        pool_free(&globe.pool);
    }
}

static void heights_come_back_drained(void **state) {
    (void)state;
    for (const Zone *zone = ZONES; zone < ZONES + COUNT_OF(ZONES) - 1; zone++) {
        Globe globe;
        Charted charted;
        paint(&globe, *zone);
        assert_succeeds(charted_open(&charted, &globe.map, &globe.mass, 1));
        const Frame *frame = &charted.chart.frame;
        Terrain flat = terrain_sea(frame->width, frame->height, 1e3, frame->wrap);
        for (int64_t i = 0; i < flat.cells; i++)
            flat.uplift_mm_yr[i] = flat.land[i] = charted.land[i];
        flat = terrain_solve(flat, (SolveOptions)SOLVE_DEFAULTS);
        float *height = SCRATCH(float, CELLS), *discharge = SCRATCH(float, CELLS);
        assert_succeeds(charted_give_heights(&charted, flat.height_m, height));
        assert_succeeds(landmass_drain(&globe.map, &globe.mass,
                                       (Drained){height, .discharge_m3_yr = discharge}));
        double volume = 0, flat_volume = 0;
        for (int64_t i = 0; i < flat.cells; i++) {
            const Vec3 at = frame_centre(frame, i);
            flat_volume +=
                flat.height_m[i] * pow(chart_scale(&charted.chart, (Vec2){at.x, at.y}), 2);
        }
        for (int64_t i = 0; i < CELLS; i++) {
            int64_t around[NEIGHBOURS];
            cells_around(&globe.map, i, around);
            bool falls = false;
            for (int k = 0; k < NEIGHBOURS; k++)
                falls |= around[k] >= 0 && height[around[k]] < height[i];
            assert_true(globe.land[i] ? falls && height[i] > 0 && discharge[i] > 0
                                      : height[i] == 0);
            volume += height[i] * frame_row_breadth(&globe.map, frame_centre(&globe.map, i).y);
        }
        assert_within(volume, flat_volume, 0.06);
        pool_free(&charted.pool);
        pool_free(&globe.pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_is_conformal_and_no_larger_than_it_needs),
        cmocka_unit_test(layers_go_there_and_back),
        cmocka_unit_test(heights_come_back_drained),
    };
    return cmocka_run_group_tests(tests, NULL, scratch_free);
}
