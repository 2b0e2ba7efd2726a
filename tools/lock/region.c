/* The cells that an author asks to have locked. */
#include "lock/capture.h"

#include "cli/system.h"
#include "field/window.h"
#include "formats/picture.h"
#include "grid/extent.h"

#define SLACK_CELLS 1e-6 /* so that rounding adds no row or column */
#define MOST_STRETCH 1.02
enum { HALF = 128 };

void refuse_stretch(const char *path, double width, double height, const double window_m[4]) {
    const double fitting_m = window_m[2] * height / width, pixel_m = window_m[2] / width;
    if (fabs(fitting_m - window_m[3]) > fmax(pixel_m, (MOST_STRETCH - 1) * fitting_m))
        die("%s is %.0f x %.0f, so at %.10g m wide it is %.10g m high, and not the %.10g m that it "
            "is to cover",
            path, width, height, window_m[2], fitting_m, window_m[3]);
}

static Frame window_touched(const Frame *map, const double m[4]) {
    const double cell_m = map->cell_m, west_m = seam_wrap(m[0], frame_turn_m(map));
    const double left = floor(west_m / cell_m + SLACK_CELLS),
                 right = ceil((west_m + m[2]) / cell_m - SLACK_CELLS),
                 top = (double)map->height - ceil((m[1] + m[3]) / cell_m - SLACK_CELLS),
                 bottom = (double)map->height - floor(m[1] / cell_m + SLACK_CELLS);
    if (right <= fmax(left, 0) || left >= (double)map->width || bottom <= fmax(top, 0) ||
        top >= (double)map->height)
        die("--window-m %.10g,%.10g,%.10g,%.10g is off the map, which is %.10g x %.10g m", m[0],
            m[1], m[2], m[3], frame_world_width_m(map), frame_world_height_m(map));
    const Frame window =
        window_of_cells(map, (int64_t)left, (int64_t)top, (int64_t)right, (int64_t)bottom);
    if ((!map->wrap && (left < 0 || right > (double)map->width)) || top < 0 ||
        bottom > (double)map->height)
        warn("the window runs off the map, so only its part on the map is locked");
    return window;
}

/* Paint on a clear picture counts whatever its colour. On an opaque one, it is what is light. */
static Picture read_mask(const char *path) {
    Picture picture;
    check_in(path, picture_decode(read_file(path, PICTURE_MAX_FILE_BYTES), 8,
                                  tool_array(1, sizeof(Pool)), &picture));
    const int64_t count = picture.width * picture.height;
    bool is_clear = false;
    for (int64_t i = 0; i < count; i++)
        is_clear |= picture.pixels[4 * i + 3] < HALF;
    for (int64_t i = 0; i < count; i++) {
        const uint8_t *pixel = picture.pixels + 4 * i;
        picture.pixels[i] = is_clear ? pixel[3] >= HALF : (pixel[0] | pixel[1] | pixel[2]) >= HALF;
    }
    return picture;
}

/* The pixel at those shares of the way east and south. */
static uint8_t mask_at(const Picture *mask, double east, double south) {
    const double width = (double)mask->width, height = (double)mask->height;
    return mask->pixels[(int64_t)clamp_d(south * height, 0, height - 1) * mask->width +
                        (int64_t)clamp_d(east * width, 0, width - 1)];
}

GlobeWindow globe_window(const Frame *map, const double window_m[4]) {
    const double round_m = frame_world_width_m(map);
    const Vec2 place_deg = map_to_degrees(
        round_m, (Vec3){window_m[0] + window_m[2] / 2, window_m[1] + window_m[3] / 2, 0});
    if (fabs(place_deg.y) > 90 + 1e-6)
        die("the middle of --window-m is past a pole: the map runs from 0 to %.10g m north",
            round_m / 2);
    GlobeWindow window = {map, local_about(round_m, local_centre_for(place_deg), 0), {0}};
    memcpy(window.m, window_m, sizeof window.m);
    local_window_from_map(&window.local, window.m);
    return window;
}

Vec2 globe_window_shares(const GlobeWindow *window, Vec3 point) {
    const Vec3 at = local_from_map(&window->local, point_to_world(window->map, point));
    return (Vec2){(at.x - window->m[0]) / window->m[2], 1 - (at.y - window->m[1]) / window->m[3]};
}

/* Whether the box round a cell's corners, as they lie on the chart, meets the window. */
static bool touches(const GlobeWindow *window, Vec3 centre) {
    Extent box = EXTENT_EMPTY;
    for (int k = 0; k < 4; k++) {
        const Vec2 at = globe_window_shares(
            window, (Vec3){centre.x + (k & 1) - 0.5, centre.y + (k >> 1) - 0.5, 0});
        box = extent_with(box, at.x, at.y, 0);
    }
    return box.west < 1 && box.east > 0 && box.south < 1 && box.north > 0 &&
           vec_dot(sphere_direction_at(window->map, centre), window->local.up) > -0.5;
}

static const uint8_t *cells_on_globe(const Frame *map, const double m[4], const Picture *mask) {
    const GlobeWindow window = globe_window(map, m);
    const double reach_m = length_of(m[2], m[3]) / 2 + 2 * map->cell_m;
    uint8_t *locked = tool_array(frame_cells(map), 1);
    for (int64_t y = 0; y < map->height; y++)
        for (int64_t x = 0;
             x < map->width && fabs(frame_north_m(map, y) - m[1] - m[3] / 2) < reach_m; x++) {
            const Vec3 centre = {(double)x, (double)y, 0};
            const Vec2 at = globe_window_shares(&window, centre);
            locked[y * map->width + x] = touches(&window, centre) && mask_at(mask, at.x, at.y);
        }
    return locked;
}

static const uint8_t *cells_asked_for(const Frame *map, const double m[4], const char *mask_path) {
    const Picture mask =
        mask_path ? read_mask(mask_path) : (Picture){1, 1, .pixels = (uint8_t *)"\1"};
    if (mask_path)
        refuse_stretch(mask_path, (double)mask.width, (double)mask.height, m);
    if (map->sphere && m[2] < frame_world_width_m(map))
        return cells_on_globe(map, m, &mask);
    const Frame window = window_touched(map, m);
    uint8_t *locked = tool_array(frame_cells(map), 1);
    for (int64_t y = 0; y < window.height; y++)
        for (int64_t x = 0; x < window.width; x++) {
            const double east =
                0.5 + frame_offset_m(map, frame_east_m(&window, x) - m[0] - m[2] / 2) / m[2];
            const double south = 1 - (frame_north_m(&window, y) - m[1]) / m[3];
            locked[window_cell(map, &window, x, y)] = mask_at(&mask, east, south);
        }
    return locked;
}

/* A lake that reaches the rim is kept whole, at its one level. */
static const uint8_t *with_rim_and_lakes(const Grid *world, const uint8_t *locked) {
    const Frame *map = &world->frame;
    const float rim = (float)lock_rim_cells(map) + 1;
    Pool *pool = tool_array(1, sizeof *pool);
    uint8_t *held = tool_array(frame_cells(map), 1);
    Surround around;
    check(surround_of(map, locked, rim + 1, pool, &around));
    for (int64_t y = 0, i = 0; y < around.window.height; y++)
        for (int64_t x = 0; x < around.window.width; x++, i++)
            held[window_cell(map, &around.window, x, y)] = around.cells[i] <= rim;
    Solved ground;
    Landmasses lakes;
    solved_layers(world, &ground);
    check(solved_lakes(map, &ground, pool, &lakes));
    for (const Landmass *lake = lakes.items; lake < lakes.items + lakes.count; lake++)
        if (landmass_touches(map, lake, held))
            landmass_mark(map, lake, held);
    return held;
}

void capture_region(Capture *capture, const double *window_m, const char *mask_path) {
    Grid *whole = tool_array(1, sizeof *whole);
    const Frame *map = &whole->frame;
    whole->frame = capture->world->frame;
    const double all_m[4] = {0, 0, frame_world_width_m(map), frame_world_height_m(map)};
    const uint8_t *locked = cells_asked_for(map, window_m ? window_m : all_m, mask_path);
    check(grid_put(whole, &(Layer){"locked", "1", LAYER_U8, .data = (uint8_t *)locked}));
    Frame window;
    check_in(mask_path ? mask_path : "--window-m",
             window_of_mask(map, with_rim_and_lakes(capture->world, locked), LOCK_COLLAR_CELLS + 1,
                            &window));
    capture_grid(capture, LOCK_REGION, capture_window(whole, &window));
    capture_place(capture);
}
