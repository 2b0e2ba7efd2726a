#include "export/engines/region.h"

#include <stdarg.h>
#include <string.h>

/* Tops that few samples of a tile pass. */
const RegionMap REGION_MAP[REGION_MAPS] = {{"flow", "m2", "area", 1e8F, true},
                                           {"wear", "m", NULL, 16, false},
                                           {"deposit", "m", NULL, 64, false}};

const char *const RASTER_KEYS[RASTER_MAP] = {"height", "weights", "control", "materials", "holes"};

/* The Makefile defines ENGINES. */
#define ENGINE(name) extern const Engine name##_engine;
ENGINES
#undef ENGINE

const Engine *engine_named(const char *name) {
#define ENGINE(name) &name##_engine,
    static const Engine *const engines[] = {ENGINES NULL};
    for (int i = 0; engines[i]; i++)
        if (strcmp(name, engines[i]->name) == 0)
            return engines[i];
    return NULL;
}

Posts region_posts(const Region *region) {
    const int64_t shared = region->side - region->stride;
    return (Posts){region->east_m, region->north_m, region->spacing_m,
                   .width = region->columns * region->stride + shared,
                   .height = region->rows * region_stride_y(region) + shared};
}

Posts region_tile_posts(const Region *region, TileIndex tile, Siting siting) {
    Posts posts = region_posts(region);
    const int64_t stride = region->stride - (siting == ON_SPAN);
    posts.width = region->side - (siting != ON_VERTICES);
    posts.height = region->side_y - (siting != ON_VERTICES);
    posts.column = tile.x * stride;
    posts.row = tile.y * (region_stride_y(region) - (siting == ON_SPAN));
    if (siting == ON_SPAN)
        posts.step_m *= (double)region->stride / (double)stride;
    if (siting == ON_QUADS) {
        posts.east_m += posts.step_m / 2;
        posts.north_m -= posts.step_m / 2;
    }
    return posts;
}

void region_window(const Region *region, double window_m[4]) {
    const Posts posts = region_posts(region);
    window_m[2] = (double)(posts.width - 1) * posts.step_m;
    window_m[3] = (double)(posts.height - 1) * posts.step_m;
    window_m[0] = posts.east_m;
    window_m[1] = posts.north_m - window_m[3];
}

double region_step_m(const Region *region) {
    const double steps = region->engine->code_steps;
    return (region->elevation_m[1] - region->elevation_m[0]) / (steps > 0 ? steps : UINT16_MAX - 1);
}

double region_kept_step_m(const Region *region) {
    const double steps = region->engine->kept_steps;
    return steps > 0 ? (region->elevation_m[1] - region->elevation_m[0]) / steps
                     : region_step_m(region);
}

static EnginePoint from_corner(const Region *region, double east, double south, double height_m) {
    const Engine *engine = region->engine;
    const TileIndex origin = engine->origin ? engine->origin(region) : (TileIndex){0, 0};
    const double step = region->spacing_m * engine->units_per_m;
    EnginePoint point = {{(east - (double)origin.x) * step}};
    point.at[engine->is_y_up ? 2 : 1] = 0 + (south - (double)origin.y) * step * engine->south;
    point.at[engine->is_y_up ? 1 : 2] = height_m * engine->units_per_m;
    return point;
}

EnginePoint region_to_engine(const Region *region, double east_m, double north_m, double height_m) {
    return from_corner(region, (east_m - region->east_m) / region->spacing_m,
                       (region->north_m - north_m) / region->spacing_m, height_m);
}

EnginePoint region_vertex(const Region *region, int64_t column, int64_t row, double height_m) {
    return from_corner(region, (double)column, (double)row, height_m);
}

Raster raster_named(const Engine *engine, RasterContent content, const char *format, ...) {
    const RasterStorage storage = content == RASTER_HEIGHT    ? engine->heights
                                  : content == RASTER_CONTROL ? STORED_EXR
                                  : content == RASTER_TOP     ? STORED_RAW
                                                              : STORED_PNG;
    Raster raster = {content, storage, .channels = 1, .which = {-1, -1, -1, -1}};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raster.name, sizeof raster.name, format, arguments);
    va_end(arguments);
    return raster;
}

Siting raster_siting(const Engine *engine, const Raster *raster) {
    if (raster->content == RASTER_HEIGHT || raster->content == RASTER_MAP)
        return ON_VERTICES;
    return raster->content == RASTER_HOLES ? engine->holes : engine->paint;
}

int raster_sample_bytes(const Engine *engine, const Raster *raster) {
    if (raster->content == RASTER_HEIGHT)
        return engine->code_steps > 0 ? 2 : 4;
    return raster->content == RASTER_CONTROL ? 4 : raster->channels;
}

Picture raster_shape(const Region *region, const Raster *raster) {
    const int64_t fewer = raster_siting(region->engine, raster) != ON_VERTICES;
    return (Picture){region->side - fewer, region->side_y - fewer, raster->channels,
                     .bits = raster->content == RASTER_HEIGHT ? 16 : 8};
}
