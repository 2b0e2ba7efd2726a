#include "cli/export/exporter.h"

#include <unistd.h>

#include "cli/inputs/geojson.h"
#include "cli/inputs/waters.h"
#include "cli/tool.h"
#include "export/engines/splines.h"
#include "mosaic/receipt.h"

const char *exporter_find(const char *folder, const char *name) {
    const char *path = tool_format("%s/%s", folder, name);
    if (strcmp(folder, "-") == 0 || access(path, F_OK) != 0)
        return NULL;
    check(receipt_check(path));
    return path;
}

void exporter_add_rivers(Text *json, const Region *region, const char *path) {
    Waters *waters = tool_array(1, sizeof *waters);
    *waters = waters_load(path, WATER_EVERYWHERE);
    List points = {0};
    for (int64_t i = 0; i < waters->reaches.count; i++) {
        const Reach *reach = waters_reach(waters, i);
        if (reach_is_dry(reach))
            continue;
        points.count = 0;
        for (int64_t k = 0; k < reach->count; k++) {
            const WaterVertex *at = waters_vertex(waters, reach->first + k);
            LIST_PUSH(&points, SplineVertex, (SplineVertex){at->x, at->y, at->z, at->width_m});
        }
        check(list_status(&points));
        splines_add(json, region, reach->id, points.items, points.count);
    }
    list_free(&points);
}

static SplineVertex road_point(const Region *region, const Frame *frame, Vec3 at, double width_m) {
    const Vec3 world = point_to_world(frame, at);
    SplineVertex point = {world.x, world.y, at.z, width_m};
    float height_m = 0;
    if (isnan(at.z)) {
        check(mosaic_values(region->ground, "height", posts_at(point.east_m, point.north_m),
                            &height_m));
        point.height_m = isnan(height_m) ? 0 : height_m;
    }
    return point;
}

void exporter_add_roads(Text *json, const Region *region, const char *path) {
    const Frame *frame = mosaic_frame(region->ground);
    const Features *all = geojson_read(path, "kind,width_m", frame);
    List points = {0};
    for (int64_t i = 0; i < all->features.count; i++) {
        const Feature *feature = (const Feature *)all->features.items + i;
        const char *kind = feature->values[0];
        double width_m;
        if (strcmp(feature->type, "linestring") != 0 ||
            (strcmp(kind, "road") != 0 && strcmp(kind, "-") != 0))
            continue;
        if (!parse_real(feature->values[1], &width_m))
            width_m = 0;
        for (int64_t part = 0; part < feature->parts.count; part++) {
            const Range range = ((const Range *)all->parts.items)[feature->parts.first + part];
            points.count = 0;
            for (int64_t k = 0; k < range.count; k++) {
                const Vec3 at = ((const Vec3 *)all->points.items)[range.first + k];
                LIST_PUSH(&points, SplineVertex, road_point(region, frame, at, width_m));
            }
            check(list_status(&points));
            splines_add(json, region, i, points.items, points.count);
        }
    }
    list_free(&points);
}
