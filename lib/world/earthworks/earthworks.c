#include "world/earthworks/earthworks.h"

#include "world/earthworks/areas.h"

/* Banks get this much room, and more for each metre of cut or fill at the road's edge. */
#define LEAST_BANKS_M 16.0
#define BANKS_PER_DEPTH 4.0

enum { RIM_SAMPLES = 16 };

#define AFTER_THE_KEPT ((int64_t)1 << 31)

bool work_reaches(const Work *work, const MapSize *map, Extent box) {
    const Vec3 middle = point_between(work->from, work->to, 0.5);
    const double reach_m = work_reach_m(work), x = (box.west + box.east) / 2;
    return fabs(middle.y - (box.south + box.north) / 2) <=
               (box.north - box.south + fabs(work->to.y - work->from.y)) / 2 + reach_m &&
           fabs(map_near(map, middle.x, x) - x) <=
               (box.east - box.west + fabs(work->to.x - work->from.x)) / 2 + reach_m;
}

static void add_work(Earthworks *works, const Terrain *ground, const Leg *kept, Work work) {
    const int samples = work.core_m > 0 ? RIM_SAMPLES : 4;
    const double edge_m = work.core_m + work.half_m + SHOULDER_M;
    double depth_m = 0;
    for (int i = 0; i < samples; i++) {
        const Vec3 at =
            map_step(&ground->map, work.from, edge_m * portable_cos(2 * PI * i / samples),
                     edge_m * portable_sin(2 * PI * i / samples));
        depth_m = fmax(depth_m, fabs(terrain_height(ground, at) - work.from.z));
    }
    work.banks_m =
        kept ? kept->banks_m : ceil(LEAST_BANKS_M + work.half_m + BANKS_PER_DEPTH * depth_m);
    work.order = (kept ? kept->order : AFTER_THE_KEPT) << 31 | works->works.count;
    LIST_PUSH(&works->works, Work, work);
}

static int in_order(const void *a, const void *b) {
    return COMPARE(((const Work *)a)->order, ((const Work *)b)->order);
}

Status earthworks_gather(Earthworks *works, const Overlay *overlay, const Terrain *ground) {
    const Mark *marks = overlay->marks->items;
    *works = (Earthworks){.map = overlay->map,
                          .columns = overlay->pixels.width,
                          .rows = overlay->pixels.height,
                          .mark_count = overlay->marks->count};
    for (int i = 0; i < works->mark_count; i++) {
        works->labels[i] = (ClassLabel){marks[i].name, marks[i].rgb};
        works->kinds[i] = (uint8_t)marks[i].kind;
    }
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(overlay, i);
        if (blob->pad_radius_m > 0)
            add_work(works, ground,
                     blob->kept && blob->kept->from.z == blob->centre.z ? blob->kept : NULL,
                     (Work){blob->mark, blob->centre, blob->centre, blob->pad_radius_m, 0,
                            marks[blob->mark].grade, 0, 0});
    }
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        const Path *path = overlay_path(overlay, p);
        for (int64_t i = 1; marks[path->mark].kind == MARK_ROAD && i < path->line.count; i++)
            add_work(works, ground, path_leg(path, i - 1),
                     (Work){path->mark, *line_at(&path->line, i - 1), *line_at(&path->line, i), 0,
                            path_width_m(overlay, path) / 2, path_grade(overlay, path), 0, 0});
    }
    list_sort(&works->works, sizeof(Work), in_order);
    TRY(list_status(&works->works));
    return works->mark_count > 1 ? earthworks_add_areas(works, overlay->areas) : OK;
}

Status earthworks_add_areas(Earthworks *works, const uint8_t *marks) {
    for (int32_t row = 0; row < works->rows; row++) {
        const uint8_t *pixels = marks + row * works->columns;
        for (int32_t column = 0, end = 0; column < works->columns; column = end) {
            while (end < works->columns && pixels[end] == pixels[column])
                end++;
            if (pixels[column])
                LIST_PUSH(&works->patches, MarkRun,
                          (MarkRun){row, column, end - column, pixels[column]});
        }
    }
    return list_status(&works->patches);
}

/* The pixel whose centre is at or before a share of the way across, kept to a sane range. */
static int64_t pixel_before(double share, int64_t count) {
    return (int64_t)floor(fmax(-3, fmin(share, 3)) * (double)count - 0.5);
}

Status earthworks_keep(Earthworks *works, Extent box) {
    const MapSize *map = &works->map;
    Work *items = works->works.items;
    int64_t kept = 0;
    for (int64_t i = 0; i < works->works.count; i++)
        if (work_reaches(&items[i], map, box))
            items[kept++] = items[i];
    works->works.count = kept;

    const double turns = map->wrap ? floor(box.west / map->width_m) : 0;
    const int64_t columns = works->columns, rows = works->rows;
    const int64_t top = pixel_before(1 - box.north / map->height_m, rows) - AREAS_REACH_PX;
    const int64_t bottom = pixel_before(1 - box.south / map->height_m, rows) + 1 + AREAS_REACH_PX;
    int64_t left = pixel_before(box.west / map->width_m - turns, columns) - AREAS_REACH_PX;
    int64_t right = pixel_before(box.east / map->width_m - turns, columns) + 1 + AREAS_REACH_PX;
    if (map->wrap && right - left >= columns) {
        left = 0;
        right = columns - 1;
    }
    List all = works->patches;
    works->patches = (List){0};
    for (int64_t i = 0; i < all.count; i++) {
        const MarkRun patch = ((const MarkRun *)all.items)[i];
        for (int turn = -map->wrap; patch.row >= top && patch.row <= bottom && turn <= map->wrap;
             turn++) {
            const int64_t first = max_i64(patch.column, left + turn * columns);
            const int64_t last = min_i64(patch.column + patch.count - 1, right + turn * columns);
            if (first <= last)
                LIST_PUSH(
                    &works->patches, MarkRun,
                    (MarkRun){patch.row, (int32_t)first, (int32_t)(last - first + 1), patch.mark});
        }
    }
    list_free(&all);
    return list_status(&works->patches);
}

void earthworks_free(Earthworks *works) {
    list_free(&works->works);
    list_free(&works->patches);
}
