#include "field/chart_change.h"

/* In degrees of longitude; negative if the row misses the disc. */
static double half_span_deg(Vec3 centre, double cos_radius, double latitude_deg) {
    const double across = cos_deg(latitude_deg) * length_of(centre.x, centre.y);
    const double along = cos_radius - sin_deg(latitude_deg) * centre.z;
    return along > across ? -1 : angle_deg(sqrt(fmax(across * across - along * along, 0)), along);
}

Status chart_disc(const Frame *map, Vec3 centre, double radius_cells, Pool *pool, Landmass *disc) {
    *disc = (Landmass){
        .width = map->width, .height = map->height, .runs = POOL_ARRAY(pool, Run, 2 * map->height)};
    TRY(pool_status(pool));
    const int64_t turn = map->world_width;
    const double per_deg = (double)turn / 360, x = sphere_point(map, centre).x;
    const double cos_radius = cos_deg(fmin(radius_cells / per_deg, 180));
    for (int64_t y = 0; y < map->height; y++) {
        const double half =
            per_deg * half_span_deg(centre, cos_radius, sphere_latitude_deg(map, (double)y));
        const int64_t first = (int64_t)ceil(x - half);
        const int64_t length = min_i64((int64_t)floor(x + half) + 1 - first, turn);
        for (int64_t west = wrap_i64(first, turn) - turn; west < turn; west += turn) {
            const int64_t from = max_i64(west, 0),
                          count = min_i64(west + length, map->width) - from;
            if (count > 0) {
                disc->runs[disc->run_count++] = (Run){(int32_t)y, (int32_t)from, (int32_t)count};
                disc->cells += count;
            }
        }
    }
    return OK;
}

float chart_changed(const ChartChange *change, Vec2 point, float own) {
    float before = NAN, after = NAN;
    const ChartLayer both[] = {CHART_LAYER(change->before, &before, CHART_CUBIC),
                               CHART_LAYER(change->after, &after, CHART_CUBIC)};
    chart_carry(change->frame, point, (ChartLayers){both, COUNT_OF(both), change->mask}, 0);
    const float size = fabsf(after - before), missed = own - before;
    return size > 0 ? after + (missed - clamp_f(missed, -size, size)) : own;
}
