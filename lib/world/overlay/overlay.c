#include "world/overlay/overlay.h"

#include "base/parallel.h"
#include "field/dissolve.h"
#include "field/spatial_hash.h"

static int mark_of_color(const Marks *marks, uint32_t rgb) {
    for (int mark = 1; mark < marks->count; mark++)
        if (marks->items[mark].rgb == rgb)
            return mark;
    return 0;
}

static void match_pixels(Overlay *overlay, const Picture *picture) {
    const int64_t width = picture->width, count = frame_cells(&overlay->pixels);
    int64_t dropped = 0, first = count;
    PARALLEL_FOR_WITH(row, 0, picture->height, count,
                      reduction(+ : dropped) reduction(min : first)) {
        uint32_t last_rgb = UINT32_MAX;
        int mark = 0;
        for (int64_t i = row * width; i < (row + 1) * width; i++) {
            if (picture->pixels[4 * i + 3] < OVERLAY_SOLID_ALPHA)
                continue;
            if (overlay_color_at(picture, i) != last_rgb) {
                last_rgb = overlay_color_at(picture, i);
                mark = mark_of_color(overlay->marks, last_rgb);
            }
            overlay->painted[i] = (uint8_t)mark;
            dropped += !mark;
            first = mark ? first : min_i64(first, i);
        }
    }
    overlay->dropped = dropped;
    overlay->first_dropped = first;
    overlay->first_dropped_rgb = dropped ? overlay_color_at(picture, first) : 0;
}

Status overlay_read(Overlay *overlay, const Picture *picture) {
    const int64_t count = frame_cells(&overlay->pixels);
    overlay->painted = POOL_ARRAY(&overlay->pool, uint8_t, count);
    overlay->areas = POOL_ARRAY(&overlay->pool, uint8_t, count);
    overlay->drafted = POOL_ARRAY(&overlay->pool, uint8_t, count);
    TRY(pool_status(&overlay->pool));
    if (!picture)
        return OK;
    match_pixels(overlay, picture);
    TRY(overlay_find_faint(overlay, picture));
    return overlay_find_painted(overlay);
}

Status overlay_find_painted(Overlay *overlay) {
    const int64_t count = frame_cells(&overlay->pixels);
    for (int64_t p = 0; p < overlay->paths.count; p++)
        path_free(overlay_path(overlay, p));
    overlay->blobs.count = overlay->paths.count = overlay->bridges.count = overlay->specks = 0;

    /* A town that a road or river is painted across is still one town. */
    ClassRole roles[256] = {CLASS_SPREADS};
    for (int mark = 1; mark < overlay->marks->count; mark++)
        roles[mark] = mark_is_line(overlay_kind(overlay, mark)) ? CLASS_DISSOLVES : CLASS_SPREADS;
    int64_t dissolved;
    memcpy(overlay->areas, overlay->painted, (size_t)count);
    TRY(dissolve_classes(&overlay->pixels, roles, overlay->areas, &dissolved));
    memcpy(overlay->drafted, overlay->areas, (size_t)count);
    TRY(overlay_find_blobs(overlay, overlay->drafted, false));
    for (int64_t i = 0; dissolved && i < count; i++)
        if (overlay_kind(overlay, overlay->painted[i]) == MARK_RIVER)
            overlay->areas[i] = overlay->painted[i];
    TRY(overlay_trace(overlay, MARK_RIVER));
    return overlay_trace(overlay, MARK_ROAD);
}

bool path_has_junction(const Path *path, Vec3 at) {
    for (int64_t i = 0; i < path->junctions.count; i++)
        if (line_at(&path->junctions, i)->x == at.x && line_at(&path->junctions, i)->y == at.y)
            return true;
    return false;
}

void path_free(Path *path) {
    list_free(&path->line);
    list_free(&path->junctions);
    list_free(&path->legs);
}

Status overlay_split_paths(Overlay *overlay) {
    List whole = overlay->paths;
    overlay->paths = (List){.refused_bytes = whole.refused_bytes};
    for (int64_t p = 0; p < whole.count; p++) {
        Path *path = (Path *)whole.items + p, part = *path;
        for (int64_t first = 0, i = 1; i < path->line.count; i++) {
            if (!path_has_junction(path, *line_at(&path->line, i)) && i + 1 < path->line.count)
                continue;
            part.line = part.junctions = part.legs = (List){0};
            line_append(&part.line, &path->line, first, i);
            for (int64_t leg = first; leg < i && path->legs.count; leg++)
                LIST_PUSH(&part.legs, const Leg *, path_leg(path, leg));
            overlay->paths.refused_bytes += part.line.refused_bytes + part.legs.refused_bytes;
            LIST_PUSH(&overlay->paths, Path, part);
            first = i;
        }
        overlay->paths.refused_bytes += path->line.refused_bytes + path->junctions.refused_bytes;
        path_free(path);
    }
    list_free(&whole);
    return list_status(&overlay->paths);
}

typedef struct {
    const MapSize *map;
    SpatialHash nearby;
    Line places; /* z is 1 for a river's, which is never a road's too */
    List found;
} Nodes;

static int64_t node_at(Nodes *nodes, Vec3 at, bool is_river) {
    at.z = is_river;
    spatial_hash_find(&nodes->nearby, at, SAME_PLACE_M, &nodes->found);
    for (int64_t i = 0; i < nodes->found.count; i++) {
        const Vec3 *other = line_at(&nodes->places, spatial_hash_id(&nodes->found, i));
        if (other->z == at.z && map_distance(nodes->map, at, *other) < SAME_PLACE_M)
            return spatial_hash_id(&nodes->found, i);
    }
    line_push(&nodes->places, at);
    if (nodes->places.refused_bytes == 0)
        spatial_hash_add(&nodes->nearby, nodes->places.count - 1, at, 0);
    return nodes->places.count - 1;
}

static bool is_number_locked(const Overlay *overlay, int mark, int64_t number) {
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(overlay, i);
        if (blob_is_locked(blob) && blob->mark == mark && blob->number == number)
            return true;
    }
    return false;
}

static void number_blobs(Overlay *overlay) {
    int64_t counts[256] = {0}, last[256] = {0};
    bool has_locked[256] = {false};
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(overlay, i);
        counts[blob->mark]++;
        has_locked[blob->mark] |= blob_is_locked(blob);
    }
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        if (blob_is_locked(blob))
            continue;
        int64_t number = last[blob->mark] + 1;
        while (has_locked[blob->mark] && is_number_locked(overlay, blob->mark, number))
            number++;
        last[blob->mark] = number;
        blob->number = counts[blob->mark] > 1 ? number : 0;
    }
}

Status overlay_number(Overlay *overlay) {
    Nodes nodes = {.map = &overlay->map};
    TRY(spatial_hash_start(&nodes.nearby, &overlay->map, overlay_pixel_m(overlay),
                           overlay->paths.count));
    number_blobs(overlay);
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        blob->node = mark_is_place(overlay_kind(overlay, blob->mark))
                         ? node_at(&nodes, blob->centre, false)
                         : -1;
    }
    for (int64_t i = 0; i < overlay->paths.count; i++) {
        Path *path = overlay_path(overlay, i);
        const bool is_river = overlay_kind(overlay, path->mark) == MARK_RIVER;
        path->from = node_at(&nodes, *line_at(&path->line, 0), is_river);
        path->to = node_at(&nodes, *line_last(&path->line), is_river);
    }
    overlay->node_count = nodes.places.count;
    const Status status = list_status(&nodes.places);
    list_free(&nodes.places);
    list_free(&nodes.found);
    TRY(spatial_hash_free(&nodes.nearby));
    return status;
}

void overlay_color(const Overlay *overlay, const uint8_t *raster, uint8_t *rgba) {
    uint8_t colors[256][4] = {{0}};
    for (int mark = 1; mark < overlay->marks->count; mark++) {
        const uint32_t rgb = overlay->marks->items[mark].rgb;
        memcpy(colors[mark],
               (uint8_t[]){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, UINT8_MAX}, 4);
    }
    const int64_t count = frame_cells(&overlay->pixels);
    PARALLEL_CELLS(count)
    for (int64_t i = 0; i < count; i++)
        memcpy(rgba + 4 * i, colors[raster[i]], 4);
}
