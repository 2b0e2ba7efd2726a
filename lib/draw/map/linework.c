#include "draw/map/linework.h"

#include "base/parallel.h"
#include "draw/map/paper.h"
#include "draw/relief/washes.h"

/* A river starts to show where it carries the map's mean runoff from a square of this many pens a
 * side, and a dry bed where it drains one. A planet's map needs more of them to look watered. */
#define HEAD_PENS 26
#define PLANET_HEAD_PENS 16
#define WIDEST_RIVER_PENS 3.4
#define LEAST_LAKE_PENS 3
#define LEAST_PAN_PENS 6
#define DASH_PENS 4
#define DRY_BED_RGB 0x8a6a45

typedef struct {
    const MapRaster *patch;
    const Waters *waters;
    double pen, head_m2, runoff_m_s;
    List spots;
    Canvas *canvas;
} Drawing;

static double mean_runoff_m_s(const Waters *waters) {
    double discharge_m3_s = 0, area_m2 = 0;
    for (int64_t i = 0; i < waters->reaches.count; i++) {
        discharge_m3_s += waters_reach(waters, i)->discharge_m3_s;
        area_m2 += waters_reach(waters, i)->area_m2;
    }
    return fmax(discharge_m3_s / fmax(area_m2, 1), 1e-30);
}

static void trace(Drawing *drawing, int64_t first, int64_t count) {
    const WaterVertex *vertices = waters_vertex(drawing->waters, first);
    for (int64_t i = 0; i < count; i++)
        patch_trace(drawing->patch, (Vec2){vertices[i].x, vertices[i].y}, &drawing->spots);
}

static void stencil_river(Drawing *drawing, const Reach *reach) {
    const WaterVertex *vertices = waters_vertex(drawing->waters, reach->first);
    for (int64_t i = 0; i + 1 < reach->count; i++) {
        const double size =
            sqrt(sqrt(vertices[i].discharge_m3_s / drawing->runoff_m_s / drawing->head_m2));
        if (!(size >= 1))
            continue;
        const double drawn = drawing->pen * fmin(0.35 + 0.8 * (size - 1), WIDEST_RIVER_PENS);
        drawing->spots.count = 0;
        trace(drawing, reach->first + i, 2);
        stencil_path(drawing->canvas, drawing->spots.items, drawing->spots.count, false,
                     fmax(drawn, vertices[i].width_m / drawing->patch->frame.cell_m));
    }
}

static void stencil_dry_bed(Drawing *drawing, const Reach *reach) {
    if (reach->area_m2 < drawing->head_m2)
        return;
    drawing->spots.count = 0;
    trace(drawing, reach->first, reach->count);
    stencil_dashes(drawing->canvas, drawing->spots.items, drawing->spots.count, 0.9 * drawing->pen,
                   DASH_PENS * drawing->pen);
}

/* Going back to the first vertex after each ring makes one outline whose joins cancel. A lake that
 * the projection cuts has only its shores. */
static void stencil_lake(Drawing *drawing, const Lake *lake) {
    drawing->spots.count = 0;
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing *ring = waters_ring(drawing->waters, lake->first_ring + r);
        trace(drawing, ring->first, ring->count);
        trace(drawing, lake->first, 1);
    }
    const Vec2 *spots = drawing->spots.items;
    for (int64_t i = 0; i < drawing->spots.count; i++)
        if (isnan(spots[i].x))
            return;
    if (drawing->spots.count)
        stencil_polygon(drawing->canvas, spots, drawing->spots.count);
}

static void draw_lake(Drawing *drawing, const Lake *lake, bool inked) {
    const bool is_pan = lake_is_pan(lake);
    const double least_m =
        (is_pan ? LEAST_PAN_PENS : LEAST_LAKE_PENS) * drawing->pen * drawing->patch->frame.cell_m;
    if (lake->area_m2 < least_m * least_m || !(inked || is_pan))
        return;
    stencil_lake(drawing, lake);
    canvas_paint(drawing->canvas, is_pan ? SALT_PAN_RGB : WASH_WATER, 1);
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing *ring = waters_ring(drawing->waters, lake->first_ring + r);
        drawing->spots.count = 0;
        trace(drawing, ring->first, ring->count);
        if (is_pan)
            stencil_dashes(drawing->canvas, drawing->spots.items, drawing->spots.count,
                           0.8 * drawing->pen, DASH_PENS * drawing->pen / 2);
        else
            stencil_path(drawing->canvas, drawing->spots.items, drawing->spots.count, false,
                         1.1 * drawing->pen);
    }
    canvas_paint(drawing->canvas, is_pan ? DRY_BED_RGB : INK_BLUE, 1);
}

Status draw_waters(const MapRaster *patch, const Waters *waters, bool inked, Canvas *canvas) {
    const double pen = patch_pen(patch);
    const double head_m =
        (patch->globe.turn_m > 0 ? PLANET_HEAD_PENS : HEAD_PENS) * pen * patch->frame.cell_m;
    Drawing drawing = {patch,           waters, pen, head_m * head_m, mean_runoff_m_s(waters),
                       .canvas = canvas};
    for (int64_t i = 0; i < waters->reaches.count; i++)
        if (reach_is_dry(waters_reach(waters, i)))
            stencil_dry_bed(&drawing, waters_reach(waters, i));
    canvas_paint(canvas, DRY_BED_RGB, 0.85F);
    for (int64_t i = 0; i < waters->reaches.count; i++)
        if (!reach_is_dry(waters_reach(waters, i)))
            stencil_river(&drawing, waters_reach(waters, i));
    canvas_paint(canvas, inked ? INK_BLUE : 0x3f86bd, 0.9F);
    for (int64_t i = 0; i < waters->lakes.count; i++)
        draw_lake(&drawing, waters_lake(waters, i), inked);
    return list_end(&drawing.spots);
}

void draw_shore(const MapRaster *patch, uint32_t rgb, float opacity, Canvas *canvas) {
    const Frame *frame = &patch->frame;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++) {
            const int64_t pixel = y * frame->width + x;
            const uint8_t *row = patch->sea + y * frame->width;
            const int east = row[extend_i64(x + 1, frame->width, frame->wrap)] -
                             row[extend_i64(x - 1, frame->width, frame->wrap)];
            const int south = patch->sea[min_i64(y + 1, frame->height - 1) * frame->width + x] -
                              patch->sea[max_i64(y - 1, 0) * frame->width + x];
            const float edge = min_f((float)(east * east + south * south) / (255 * 255), 1);
            if (edge > 0)
                color_write(
                    color_mix(color_read(canvas->rgb + 3 * pixel), color_hex(rgb), opacity * edge),
                    canvas->rgb + 3 * pixel);
        }
}

Status draw_roads(const MapRaster *patch, const List *places_m, bool inked, Canvas *canvas) {
    const double pen = patch_pen(patch);
    List spots = {0};
    for (int64_t i = 0; i < places_m->count; i++) {
        const Vec2 place_m = ((const Vec2 *)places_m->items)[i];
        if (isnan(place_m.x))
            LIST_PUSH(&spots, Vec2, place_m);
        else
            patch_trace(patch, place_m, &spots);
    }
    stencil_path(canvas, spots.items, spots.count, false, 3.4 * pen);
    canvas_paint(canvas, PAPER_PALE, 0.55F);
    if (inked)
        stencil_dashes(canvas, spots.items, spots.count, 1.5 * pen, 6 * pen);
    else
        stencil_path(canvas, spots.items, spots.count, false, 1.4 * pen);
    canvas_paint(canvas, INK_RED, 0.92F);
    return list_end(&spots);
}
