#include "measure/report/sheet.h"

#include <stdlib.h>

#include "grid/cells.h"
#include "grid/extent.h"
#include "measure/report/results.h"

/* Lines are drawn in whole units, of which the map's longer side has so many. */
enum { SIDE_UNITS = 4000, LEAST_STEP_UNITS = 5 };

/* A river is drawn if the root of its basin is so many units, and each next weight doubles that. */
#define LEAST_BASIN_UNITS 30.0
static const double RIVER_WEIGHTS_PX[] = {0.5, 0.8, 1.2, 1.7, 2.2};

/* The style sheet shows the names of each tier once the map is so many pixels wide. The first
 * always shows, so it is kept sparse. */
static const double TIERS_PX[] = {200, 560, 860, 1200};
#define LETTER_PX 7.0
#define LINE_PX 15.0
#define GAP_PX 6.0

typedef struct {
    Text *html;
    Extent map;
    double per_m;
    int64_t x, y; /* of the last point */
} Pen;

static Pen open_drawing(Text *html, const Frame *frame, const char *name) {
    const Extent map = extent_of_frame(frame);
    const double width_m = map.east - map.west, height_m = map.north - map.south;
    const Pen pen = {html, map, SIDE_UNITS / fmax(width_m, height_m), 0, 0};
    text_add(html,
             "<svg class='%s' viewBox='0 0 %.6g %.6g' preserveAspectRatio='none' role='img' "
             "aria-label='%s'>\n",
             name, width_m * pen.per_m, height_m * pen.per_m, name);
    return pen;
}

/* Adds a point of a line that has `count`. Those that lie near the last one are left out. */
static void draw_to(Pen *pen, Vec2 at, int64_t index, int64_t count) {
    const double limit = 100.0 * SIDE_UNITS;
    const int64_t x = nearest_i64(clamp_d((at.x - pen->map.west) * pen->per_m, -limit, limit));
    const int64_t y = nearest_i64(clamp_d((pen->map.north - at.y) * pen->per_m, -limit, limit));
    if (index == 0)
        text_add(pen->html, "M%lld %lldl0 0", (long long)x, (long long)y);
    else if (index + 1 == count || llabs(x - pen->x) + llabs(y - pen->y) >= LEAST_STEP_UNITS)
        text_add(pen->html, " %lld %lld", (long long)(x - pen->x), (long long)(y - pen->y));
    else
        return;
    pen->x = x;
    pen->y = y;
}

static void draw_vertices(Pen *pen, const WaterVertex *vertices, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        draw_to(pen, (Vec2){vertices[i].x, vertices[i].y}, i, count);
}

static int weight_of(const Pen *pen, const Reach *reach) {
    int weight = -1;
    for (double size = sqrt(reach->area_m2) * pen->per_m;
         size >= LEAST_BASIN_UNITS && weight + 1 < COUNT_OF(RIVER_WEIGHTS_PX); size /= 2)
        weight++;
    return reach_is_dry(reach) ? -1 : reach->drawn && weight < 1 ? 1 : weight;
}

void sheet_add_waters(Text *html, const Frame *frame, const Waters *waters) {
    Pen pen = open_drawing(html, frame, "waters");
    for (int weight = 0; weight < COUNT_OF(RIVER_WEIGHTS_PX); weight++) {
        text_add(html, "<path class='rivers' stroke-width='%g' d='", RIVER_WEIGHTS_PX[weight]);
        for (int64_t i = 0; i < waters->reaches.count; i++) {
            const Reach *reach = waters_reach(waters, i);
            if (weight_of(&pen, reach) == weight)
                draw_vertices(&pen, waters_vertex(waters, reach->first), reach->count);
        }
        text_add(html, "'/>\n");
    }
    text_add(html, "<path class='lakes' d='");
    for (int64_t i = 0; i < waters->lakes.count; i++) {
        const Lake *lake = waters_lake(waters, i);
        for (int64_t k = 0; k < lake->rings && !lake_is_pan(lake); k++) {
            const WaterRing *ring = waters_ring(waters, lake->first_ring + k);
            draw_vertices(&pen, waters_vertex(waters, ring->first), ring->count);
        }
    }
    text_add(html, "'/>\n</svg>\n");
}

void sheet_add_scale(Text *html, const Frame *frame) {
    const double width_m = (double)frame->width * frame->cell_m;
    Digits digits;
    double length_m = 1e-6;
    for (int i = 0; length_m < width_m / 12; i++)
        length_m *= i % 3 == 1 ? 2.5 : 2;
    const bool in_km = length_m > 999;
    text_add(html, "<span class='scale' style='width:%.2f%%'>%s %s%s</span>\n",
             100 * length_m / width_m, number_rounded(length_m / (in_km ? 1000 : 1), 1, &digits),
             in_km ? "km" : "m", frame->sphere ? " at the equator" : "");
}

/* A road that runs over the seam is drawn on both sides of it. */
static void draw_road(Pen *pen, const List *road, double turn_m) {
    const Vec2 *points = road->items;
    for (int side = turn_m > 0 ? -1 : 0; side <= (turn_m > 0); side++) {
        bool shows = false;
        for (int64_t i = 0; i < road->count; i++)
            shows |= points[i].x + side * turn_m >= pen->map.west &&
                     points[i].x + side * turn_m <= pen->map.east;
        for (int64_t i = 0; shows && i < road->count; i++)
            draw_to(pen, (Vec2){points[i].x + side * turn_m, points[i].y}, i, road->count);
    }
}

typedef struct {
    Vec2 at; /* in widths of the map, from its north-west corner */
    double width_px;
    int tier; /* or -1 while it has no room */
    bool is_left;
} Caption;

static double caption_left_px(const Caption *caption, double map_px) {
    return caption->at.x * map_px + (caption->is_left ? -caption->width_px - GAP_PX : GAP_PX);
}

static bool has_room(const Caption *captions, int64_t count, const Caption *ours, double map_px) {
    const double left = caption_left_px(ours, map_px);
    for (const Caption *other = captions; other < captions + count; other++) {
        if (other == ours || other->tier < 0 || fabs(other->at.y - ours->at.y) * map_px > LINE_PX)
            continue;
        const double theirs = caption_left_px(other, map_px);
        if (left < theirs + other->width_px + 2 * GAP_PX &&
            theirs < left + ours->width_px + 2 * GAP_PX)
            return false;
    }
    return left >= 0 && left + ours->width_px <= map_px;
}

static void make_room(Caption *captions, int64_t count) {
    for (int tier = 0; tier < COUNT_OF(TIERS_PX); tier++)
        for (Caption *caption = captions; caption < captions + count; caption++)
            for (int side = 0; side < 2 && caption->tier < 0; side++) {
                caption->is_left = side;
                if (has_room(captions, count, caption, TIERS_PX[tier]))
                    caption->tier = tier;
            }
}

static void add_places(Text *html, Extent map, const List *list, Caption *captions) {
    const NamedPlace *places = list->items;
    const double width_m = map.east - map.west, aspect = (map.north - map.south) / width_m;
    for (int64_t i = 0; i < list->count; i++) {
        captions[i] = (Caption){
            {(places[i].at.x - map.west) / width_m, (map.north - places[i].at.y) / width_m},
            .tier = -1};
        for (const char *at = places[i].name; *at; at++) /* scripts of three bytes are wide */
            captions[i].width_px += (*at & 0xc0) == 0x80   ? 0
                                    : (*at & 0xe0) == 0xe0 ? 2 * LETTER_PX
                                                           : LETTER_PX;
    }
    make_room(captions, list->count);
    for (int64_t i = 0; i < list->count; i++) {
        const Vec2 at = {captions[i].at.x, captions[i].at.y / aspect};
        if (!(at.x >= 0 && at.x <= 1 && at.y >= 0 && at.y <= 1))
            continue;
        text_add(html, "<span class='place tier%d%s' style='left:%.2f%%;top:%.2f%%'><b>",
                 captions[i].tier < 0 ? COUNT_OF(TIERS_PX) : captions[i].tier,
                 captions[i].is_left ? " left" : "", 100 * at.x, 100 * at.y);
        text_add_xml(html, places[i].name);
        text_add(html, "</b></span>\n");
    }
}

Status sheet_add_marks(Text *html, const Frame *frame, const MapMarks *marks) {
    Pool pool = {0};
    Caption *captions = POOL_ARRAY(&pool, Caption, marks->places.count);
    TRY(pool_status(&pool));
    Pen pen = open_drawing(html, frame, "roads");
    text_add(html, "<path d='");
    for (int64_t i = 0; i < marks->roads.count; i++)
        draw_road(&pen, (const List *)marks->roads.items + i, frame_turn_m(frame));
    text_add(html, "'/>\n</svg>\n");
    add_places(html, pen.map, &marks->places, captions);
    pool_free(&pool);
    return OK;
}
