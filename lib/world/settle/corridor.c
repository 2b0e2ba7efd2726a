#include "world/settle/corridor.h"

#include "field/fractal.h"

/* A very long road is sought on a coarser lattice, to bound its memory. */
#define MOST_NODES 6e6

/* Soft ground, fields and whim, without which a road over a plain would be a ruled line. */
#define WHIM 0.22F
#define WHIM_STEPS 60
enum { WHIM_SEED = 0x70ad, WHIM_PIECE = 64 };

/* A crossing costs as much as this length of road, and more for each metre of river. */
#define BRIDGE_M 50.0F
#define BRIDGE_M_PER_M 12.0F

/* Roads keep a step back from the water and from barred ground. */
#define BRINK_TOLL 4.0F

#define PAD_BANK 0.65
#define PAD_BANK_M 60.0

static void fit_box(const Route *route, const Local *local, const Line *guide, Corridor *corridor) {
    const MapSize chart = {2 * local->middle_m, 2 * local->middle_m, false, false};
    const MapSize *map = local->is_chart ? &chart : &route->ground->map;
    double west = INFINITY, east = -INFINITY, south = INFINITY, north = -INFINITY;
    for (int64_t i = 0; i < guide->count; i++) {
        west = fmin(west, line_at(guide, i)->x - route->reach_m);
        east = fmax(east, line_at(guide, i)->x + route->reach_m);
        south = fmin(south, fmax(0, line_at(guide, i)->y - route->reach_m));
        north = fmax(north, fmin(map->height_m, line_at(guide, i)->y + route->reach_m));
    }
    west = map->wrap ? west : fmax(west, 0);
    east = map->wrap ? east : fmin(east, map->width_m);
    const double step_m =
        fmax(route_step_m(route->ground), sqrt((east - west) * (north - south) / MOST_NODES));
    const int64_t spare = 2 * CORRIDOR_RIM + 5;
    *corridor = (Corridor){.local = *local,
                           .step_m = step_m,
                           .west_m = (floor(west / step_m) - CORRIDOR_RIM - 1.5) * step_m,
                           .south_m = (floor(south / step_m) - CORRIDOR_RIM - 1.5) * step_m,
                           .width = (int64_t)((east - west) / step_m) + spare,
                           .height = (int64_t)((north - south) / step_m) + spare};
}

typedef struct {
    int64_t left, right, bottom, top;
} Nodes;

static Nodes nodes_round(const Corridor *corridor, Vec3 at, double radius_m) {
    const double x = (at.x - corridor->west_m) / corridor->step_m, r = radius_m / corridor->step_m;
    const double y = (at.y - corridor->south_m) / corridor->step_m;
    return (Nodes){max_i64((int64_t)(x - r), CORRIDOR_RIM),
                   min_i64((int64_t)(x + r) + 1, corridor->width - 1 - CORRIDOR_RIM),
                   max_i64((int64_t)(y - r), CORRIDOR_RIM),
                   min_i64((int64_t)(y + r) + 1, corridor->height - 1 - CORRIDOR_RIM)};
}

/* Leaves in `depth` the square of the reach less that of each node's distance from the guide. */
static Status lay_out(const Route *route, const Line *guide, const Corridor *corridor,
                      float *depth) {
    Line even = {0};
    line_append(&even, guide, 0, guide->count - 1);
    line_resample(&even, fmax(corridor->step_m, fmin(route->reach_m / 3, route->stray_m / 2)));
    const float step_m = (float)corridor->step_m, reach_m = (float)route->reach_m;
    for (int64_t i = 0; i < even.count; i++) {
        const Vec3 at = *line_at(&even, i);
        const Nodes box = nodes_round(corridor, at, route->reach_m);
        const float x = (float)(at.x - corridor->west_m), y = (float)(at.y - corridor->south_m);
        for (int64_t row = box.bottom; row <= box.top; row++) {
            const float north = (float)row * step_m - y, room = reach_m * reach_m - north * north;
            float *line = depth + row * corridor->width;
            for (int32_t column = (int32_t)box.left; column <= (int32_t)box.right; column++) {
                const float east = (float)column * step_m - x;
                line[column] = max_f(line[column], room - east * east);
            }
        }
    }
    return list_end(&even);
}

/* Sets the heights, and the tolls that a node has by itself. */
static void sample_row(const Route *route, const Fractal *whim, const float *depth, int64_t row,
                       Corridor *corridor) {
    const Terrain *ground = route->ground;
    const double cell_m = ground->frame->cell_m, width_m = ground->map.width_m;
    const float reach2 = (float)(route->reach_m * route->reach_m);
    float noise[WHIM_PIECE];
    for (int64_t column = 0, noise_end = 0; column < corridor->width; column++) {
        const int64_t node = row * corridor->width + column;
        if (depth[node] <= 0)
            continue;
        const Vec3 place = corridor_place(corridor, node),
                   at = local_to_map(&corridor->local, place);
        const int64_t cell = terrain_cell(ground, at);
        if (!terrain_is_open(ground, cell, route->not_class))
            continue;
        if (column >= noise_end) {
            memset(noise, 0, sizeof noise);
            fractal_add_row(whim, seam_wrap(place.x, width_m) / cell_m,
                            (ground->map.height_m - place.y) / cell_m, corridor->step_m / cell_m,
                            WHIM_PIECE, WHIM, noise);
            noise_end = column + WHIM_PIECE;
        }
        const float river_m = (float)ground->wet[cell];
        const float bridge = (BRIDGE_M + BRIDGE_M_PER_M * river_m) / (river_m + 2 * (float)cell_m);
        const float stray = (reach2 - depth[node]) / (float)(route->stray_m * route->stray_m);
        corridor->height_m[node] = terrain_height(ground, at);
        corridor->toll[node] = fast_exp2(1.5F * noise[column - noise_end + WHIM_PIECE]) +
                               (river_m > 0 ? bridge : 0) + 2 * stray / (1 + stray);
    }
}

static void level_pads(const Route *route, Corridor *corridor) {
    const double middle_m = corridor->west_m + (double)corridor->width * corridor->step_m / 2;
    for (int64_t i = 0; i < route->overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(route->overlay, i);
        if (blob->pad_radius_m <= 0)
            continue;
        Vec3 centre = local_from_map(&corridor->local, blob->centre);
        if (!corridor->local.is_chart)
            centre.x = map_near(&route->ground->map, centre.x, middle_m);
        const Nodes box = nodes_round(corridor, centre, blob->pad_radius_m + PAD_BANK_M);
        for (int64_t row = box.bottom; row <= box.top; row++)
            for (int64_t column = box.left; column <= box.right; column++) {
                const int64_t node = row * corridor->width + column;
                const double out_m =
                    point_distance(centre, corridor_place(corridor, node)) - blob->pad_radius_m;
                const double room_m = PAD_BANK * fmax(out_m, 0);
                if (out_m < PAD_BANK_M)
                    corridor->height_m[node] =
                        clamp_f(corridor->height_m[node], (float)(centre.z - room_m),
                                (float)(centre.z + room_m));
            }
    }
}

static void add_slopes(Corridor *corridor) {
    const int64_t width = corridor->width;
    const float *height_m = corridor->height_m;
    float *toll = corridor->toll;
    for (int64_t i = width; i < (corridor->height - 1) * width; i++) {
        if (toll[i] == 0)
            continue;
        if (toll[i - 1] == 0 || toll[i + 1] == 0 || toll[i - width] == 0 || toll[i + width] == 0) {
            toll[i] += BRINK_TOLL;
            continue;
        }
        const float east = height_m[i + 1] - height_m[i - 1];
        const float north = height_m[i + width] - height_m[i - width];
        toll[i] +=
            route_slope_toll(sqrtf(east * east + north * north) / (float)(2 * corridor->step_m)) -
            1;
    }
}

Status corridor_make(const Route *route, const Local *local, const Line *guide, Pool *pool,
                     Corridor *corridor) {
    fit_box(route, local, guide, corridor);
    const int64_t nodes = corridor->width * corridor->height;
    float *depth = POOL_ARRAY(pool, float, nodes);
    corridor->height_m = POOL_ARRAY(pool, float, nodes);
    corridor->toll = POOL_ARRAY(pool, float, nodes);
    TRY(pool_status(pool));
    TRY(lay_out(route, guide, corridor, depth));
    Frame flat = *route->ground->frame;
    flat.sphere = false;
    const Fractal whim = fractal_make(&flat, WHIM_STEPS * route_step_m(route->ground) / flat.cell_m,
                                      2, 0.6, WHIM_SEED);
    for (int64_t row = 0; row < corridor->height; row++)
        sample_row(route, &whim, depth, row, corridor);
    pool_drop(pool, depth);
    level_pads(route, corridor);
    add_slopes(corridor);
    return OK;
}
