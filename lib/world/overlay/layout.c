#include "world/overlay/layout.h"

#include "base/parallel.h"
#include "field/fractal.h"

/* Shares of a parcel's shorter half side: the radius of its corners, and how far its edge wanders
 * in from its bounds. Ruled edges would erode into ruled escarpments. */
#define CORNER_SHARE 0.8
#define WANDER_SHARE 0.3

#define WANDERS_ACROSS 7.0 /* the map */
#define RIVER_RADIUS_PX 1.2
#define LEAST_RADIUS_PX 2.0

enum { OCTAVES = 5, PIECE = 256, RIVER_ROUNDINGS = 3 };

static void put(const Layout *layout, uint8_t *rgba, int64_t column, int64_t row, uint32_t rgb) {
    const uint8_t pixel[4] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, UINT8_MAX};
    if (column >= 0 && column < layout->pixels.width && row >= 0 && row < layout->pixels.height)
        memcpy(rgba + 4 * (row * layout->pixels.width + column), pixel, sizeof pixel);
}

static Vec3 place_of(const Frame *pixels, int64_t column, int64_t row) {
    return (Vec3){.x = ((double)column + 0.5) * pixels->cell_m,
                  .y = ((double)(pixels->height - row) - 0.5) * pixels->cell_m};
}

/* A parcel never leaves its bounds, and always holds the ground round its centre. */
static bool holds(const Zone *zone, Vec3 at, double wavelength_m, float noise) {
    if (at.x < zone->west || at.x >= zone->east || at.y < zone->south || at.y >= zone->north)
        return false;
    const double half_m = fmin(zone->east - zone->west, zone->north - zone->south) / 2;
    const double corner_m = CORNER_SHARE * half_m;
    const double east = corner_m - fmin(at.x - zone->west, zone->east - at.x);
    const double north = corner_m - fmin(at.y - zone->south, zone->north - at.y);
    const double inside_m = corner_m - length_of(fmax(east, 0), fmax(north, 0));
    return inside_m >= WANDER_SHARE * fmin(half_m, wavelength_m) *
                           (0.5 + 0.5 * noise / (1 + fabsf(noise))) ||
           point_distance(at, zone->centre) < 1.5 * zone->radius_m;
}

static void draw_parcels(const Layout *layout, bool is_overlay, uint8_t *rgba) {
    const Frame *pixels = &layout->pixels;
    const Zone *zones = layout->zones.items, *end = zones + layout->zones.count;
    const double wavelength_px = fmax((double)pixels->width / WANDERS_ACROSS, 2);
    const Fractal fractal = fractal_make(pixels, wavelength_px, OCTAVES, 0.45, layout->seed);
    PARALLEL_FOR(row, 0, pixels->height, frame_cells(pixels))
        for (int64_t left = 0; left < pixels->width; left += PIECE) {
            float noise[PIECE] = {0};
            const int64_t count = min_i64(PIECE, pixels->width - left);
            fractal_add_row(&fractal, (double)left, (double)row, 1, count, 1.5F, noise);
            for (int64_t i = 0; i < count; i++) {
                const Zone *zone = zones;
                while (zone < end && !holds(zone, place_of(pixels, left + i, row),
                                            wavelength_px * pixels->cell_m, noise[i]))
                    zone++;
                if (zone < end)
                    put(layout, rgba, left + i, row,
                        is_overlay ? zone->parcel_rgb : zone->class_rgb);
                else if (!is_overlay)
                    put(layout, rgba, left + i, row, layout->background_rgb);
            }
        }
}

void layout_paint(const Layout *layout, uint8_t *rgba) {
    draw_parcels(layout, false, rgba);
}

/* It always takes the pixel under its centre. */
static void draw_disc(const Layout *layout, Vec3 centre, double radius_px, uint32_t rgb,
                      uint8_t *rgba) {
    const Frame *pixels = &layout->pixels;
    const int64_t x = (int64_t)floor(centre.x / pixels->cell_m), reach = (int64_t)radius_px + 1;
    const int64_t y = pixels->height - 1 - (int64_t)floor(centre.y / pixels->cell_m);
    put(layout, rgba, x, y, rgb);
    for (int64_t row = max_i64(y - reach, 0); row <= min_i64(y + reach, pixels->height - 1); row++)
        for (int64_t column = max_i64(x - reach, 0);
             column <= min_i64(x + reach, pixels->width - 1); column++)
            if (point_distance(centre, place_of(pixels, column, row)) <= radius_px * pixels->cell_m)
                put(layout, rgba, column, row, rgb);
}

/* Chaikin's corner cutting. */
static void round_corners(Line *line) {
    Line cut = {.refused_bytes = line->refused_bytes};
    line_push(&cut, *line_at(line, 0));
    for (int64_t i = 1; i < line->count; i++) {
        line_push(&cut, point_between(*line_at(line, i - 1), *line_at(line, i), 0.25));
        line_push(&cut, point_between(*line_at(line, i - 1), *line_at(line, i), 0.75));
    }
    line_push(&cut, *line_last(line));
    list_free(line);
    *line = cut;
}

Status layout_overlay(const Layout *layout, uint8_t *rgba) {
    const double pixel_m = layout->pixels.cell_m;
    draw_parcels(layout, true, rgba);
    for (int64_t t = 0; t < layout->trails.count; t++) {
        const Trail *trail = (const Trail *)layout->trails.items + t;
        Line line = {0};
        line_append(&line, &trail->line, 0, trail->line.count - 1);
        TRY(list_status(&line));
        for (int round = 0; trail->is_river && round < RIVER_ROUNDINGS; round++)
            round_corners(&line);
        line_resample(&line, pixel_m / 2);
        for (int64_t i = 0; i < line.count; i++)
            draw_disc(layout, *line_at(&line, i), trail->is_river ? RIVER_RADIUS_PX : 0, trail->rgb,
                      rgba);
        const Status status = list_status(&line);
        list_free(&line);
        TRY(status);
    }
    for (int64_t z = 0; z < layout->zones.count; z++) {
        const Zone *zone = (const Zone *)layout->zones.items + z;
        if (zone->radius_m >= 0)
            draw_disc(layout, zone->centre, fmax(zone->radius_m / pixel_m, LEAST_RADIUS_PX),
                      zone->centre_rgb, rgba);
    }
    return OK;
}
