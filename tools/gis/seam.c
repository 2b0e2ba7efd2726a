#include "gis/seam.h"

#include <cpl_conv.h>
#include <ogr_api.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/vector.h"
#include "cli/tool.h"
#include "formats/gdal/library.h"
#include "grid/seam.h"

#define GEOMETRY_KEY "},\"geometry\":"

enum { MOST_TURNS = 64 };

/* Of each position in some compact JSON, the first number follows a bracket. */
static bool passes_seam(const char *geometry) {
    for (const char *at = geometry; (at = strchr(at, '[')); at++)
        if (strtol(at + 1 + (at[1] == '-'), NULL, 10) >= 180 && fabs(CPLAtof(at + 1)) > 180)
            return true;
    return false;
}

static Vec3 point_of(OGRGeometryH line, int index, double shift) {
    return (Vec3){OGR_G_GetX(line, index) + shift, OGR_G_GetY(line, index),
                  OGR_G_GetZ(line, index)};
}

static void add_point(Json *json, const char *key, Vec3 at, bool has_z) {
    json_reals(json, key, "%.12g", (double[]){clamp_d(at.x, -180, 180), at.y, at.z}, 2 + has_z);
}

/* The pieces that lie on the map once it is moved east by `shift`, which keep its direction. */
static void add_line(Json *json, OGRGeometryH line, double shift) {
    const int count = OGR_G_GetPointCount(line);
    bool is_open = false;
    for (int i = 1; i < count; i++) {
        const Vec3 from = point_of(line, i - 1, shift), to = point_of(line, i, shift);
        double part[2] = {0, 1};
        clip_segment(from.x, to.x, -180, 180, part);
        const bool is_shown = part[0] < part[1];
        if (is_shown && !is_open) {
            json_array(json, NULL);
            add_point(json, NULL, point_between(from, to, part[0]), OGR_G_Is3D(line));
        }
        if (is_shown)
            add_point(json, NULL, point_between(from, to, part[1]), OGR_G_Is3D(line));
        const bool goes_on = is_shown && part[1] == 1 && i + 1 < count;
        if ((is_open || is_shown) && !goes_on)
            json_end(json);
        is_open = goes_on;
    }
}

/* A shore runs anticlockwise, and an island the other way. A lake is level at `z`. */
static void add_ring(Json *json, OGRGeometryH ring, bool is_shore, double shift, double z) {
    const int count = OGR_G_GetPointCount(ring);
    double twice_area = 0;
    for (int i = 1; i < count; i++) {
        const Vec3 from = point_of(ring, i - 1, 0), to = point_of(ring, i, 0);
        twice_area += (from.x - to.x) * (from.y + to.y);
    }
    json_array(json, NULL);
    for (int i = 0; i < count; i++) {
        Vec3 at = point_of(ring, (twice_area > 0) == is_shore ? i : count - 1 - i, shift);
        at.z = isfinite(at.z) ? at.z : z;
        add_point(json, NULL, at, OGR_G_Is3D(ring));
    }
    json_end(json);
}

static void add_polygons(Json *json, OGRGeometryH shape, double shift, double z) {
    const bool is_polygon = wkbFlatten(OGR_G_GetGeometryType(shape)) == wkbPolygon;
    if (is_polygon && !OGR_G_IsEmpty(shape))
        json_array(json, NULL);
    for (int i = 0; i < OGR_G_GetGeometryCount(shape); i++)
        if (is_polygon)
            add_ring(json, OGR_G_GetGeometryRef(shape, i), i == 0, shift, z);
        else
            add_polygons(json, OGR_G_GetGeometryRef(shape, i), shift, z);
    if (is_polygon && !OGR_G_IsEmpty(shape))
        json_end(json);
}

/* False if GDAL cannot cut it. */
static bool add_area(Json *json, OGRGeometryH shape, double shift) {
    const double west = -180 - shift, east = 180 - shift;
    char *words = tool_format("POLYGON((%.0f -91,%.0f -91,%.0f 91,%.0f 91,%.0f -91))", west, east,
                              east, west, west);
    OGRGeometryH map = NULL, valid = OGR_G_MakeValid(shape);
    OGR_G_CreateFromWkt(&words, NULL, &map);
    OGRGeometryH part = valid && map ? OGR_G_Intersection(valid, map) : NULL;
    OGREnvelope3D box;
    OGR_G_GetEnvelope3D(shape, &box);
    if (part)
        add_polygons(json, part, shift, box.MaxZ);
    const bool is_cut = part;
    OGR_G_DestroyGeometry(part);
    OGR_G_DestroyGeometry(valid);
    OGR_G_DestroyGeometry(map);
    return is_cut;
}

static bool add_cut(Json *json, OGRGeometryH shape) {
    static const char *const types[] = {"Point", "MultiLineString", "MultiPolygon"};
    const int dimension = OGR_G_GetDimension(shape), parts = OGR_G_GetGeometryCount(shape);
    OGREnvelope box;
    OGR_G_GetEnvelope(shape, &box);
    const int first = (int)clamp_d(ceil((-180 - box.MaxX) / 360), -MOST_TURNS, MOST_TURNS),
              last = (int)clamp_d(floor((180 - box.MinX) / 360), -MOST_TURNS, MOST_TURNS);
    bool is_cut = true;
    json_object(json, NULL);
    json_string(json, "type", types[dimension]);
    if (dimension == 0)
        add_point(json, "coordinates", point_of(shape, 0, 360 * first), OGR_G_Is3D(shape));
    else
        json_array(json, "coordinates");
    /* A line's pieces come in the order that it runs. */
    const bool runs_east = dimension == 1 && !parts &&
                           OGR_G_GetX(shape, 0) < OGR_G_GetX(shape, OGR_G_GetPointCount(shape) - 1);
    for (int turn = first; turn <= last; turn++) {
        const double shift = 360 * (runs_east ? first + last - turn : turn);
        for (int i = 0; dimension == 1 && i < (parts ? parts : 1); i++)
            add_line(json, parts ? OGR_G_GetGeometryRef(shape, i) : shape, shift);
        is_cut &= dimension < 2 || add_area(json, shape, shift);
    }
    json_end_all(json);
    return is_cut;
}

/* The geometry is the last member of a feature, which a comma may follow. */
static void add_feature(Text *text, const char *line) {
    const char *geometry = strstr(line, GEOMETRY_KEY), *end = strrchr(line, '}');
    geometry = geometry ? geometry + strlen(GEOMETRY_KEY) : NULL;
    OGRGeometryH shape =
        geometry && end > geometry && passes_seam(geometry)
            ? OGR_G_CreateGeometryFromJson(tool_format("%.*s", (int)(end - geometry), geometry))
            : NULL;
    Text cut = {0};
    if (shape && add_cut(&(Json){&cut, .is_compact = true}, shape))
        text_add(text, "%.*s%s%s\n", (int)(geometry - line), line, text_string(&cut), end);
    else
        text_add(text, "%s\n", line);
    if (shape)
        OGR_G_DestroyGeometry(shape);
    check(list_end(&cut));
}

const Text *seam_cut(const Text *file) {
    Text *text = tool_array(1, sizeof *text);
    gdal_start();
    for (char *rest = tool_format("%s", text_string(file)); *rest;)
        add_feature(text, next_field(&rest, '\n'));
    check(list_status(text));
    return text;
}
