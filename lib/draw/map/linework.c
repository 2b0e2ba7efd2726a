#include "draw/map/linework.h"

#include "draw/map/paper.h"

/* A river starts to show where it drains a square of this many pens a side. */
#define HEAD_PENS 26
#define WIDEST_RIVER_PENS 3.4

static Vec2 spot_of(const MapRaster *patch, const WaterVertex *vertex) {
    return patch_spot(patch, vertex->x, vertex->y);
}

static void stencil_reach(const MapRaster *patch, const Waters *waters, const Reach *reach,
                          Canvas *canvas) {
    const double pen = patch_pen(patch), head_m = HEAD_PENS * pen * patch->frame.cell_m;
    const WaterVertex *vertices = waters_vertex(waters, reach->first);
    for (int64_t i = 0; i + 1 < reach->count; i++) {
        const double share =
            reach->discharge_m3_s > 0 ? vertices[i].discharge_m3_s / reach->discharge_m3_s : 1;
        const double size = sqrt(sqrt(share * reach->area_m2 / (head_m * head_m)));
        const double drawn = pen * fmin(0.35 + 0.8 * (size - 1), WIDEST_RIVER_PENS);
        const double width = fmax(drawn, vertices[i].width_m / patch->frame.cell_m);
        if (size >= 1)
            stencil_line(canvas, spot_of(patch, &vertices[i]), spot_of(patch, &vertices[i + 1]),
                         width);
    }
}

/* Going back to the first vertex after each ring makes one outline whose joins cancel. */
static Status stencil_lake(const MapRaster *patch, const Waters *waters, const Lake *lake,
                           Canvas *canvas) {
    List spots = {0};
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing *ring = waters_ring(waters, lake->first_ring + r);
        for (int64_t i = 0; i < ring->count; i++)
            LIST_PUSH(&spots, Vec2, spot_of(patch, waters_vertex(waters, ring->first + i)));
        LIST_PUSH(&spots, Vec2, spot_of(patch, waters_vertex(waters, lake->first)));
    }
    const Status status = list_status(&spots);
    if (!status.failed && spots.count)
        stencil_polygon(canvas, spots.items, spots.count);
    list_free(&spots);
    return status;
}

static void stencil_shores(const MapRaster *patch, const Waters *waters, const Lake *lake,
                           Canvas *canvas) {
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing *ring = waters_ring(waters, lake->first_ring + r);
        const WaterVertex *vertices = waters_vertex(waters, ring->first);
        for (int64_t i = 0; i + 1 < ring->count; i++)
            stencil_line(canvas, spot_of(patch, &vertices[i]), spot_of(patch, &vertices[i + 1]),
                         1.1 * patch_pen(patch));
    }
}

Status draw_waters(const MapRaster *patch, const Waters *waters, bool inked, Canvas *canvas) {
    for (int64_t i = 0; i < waters->reaches.count; i++)
        stencil_reach(patch, waters, waters_reach(waters, i), canvas);
    canvas_paint(canvas, inked ? INK_BLUE : 0x4f93c4, 0.9F);
    if (!inked)
        return OK;
    const double least_m = 3 * patch_pen(patch) * patch->frame.cell_m;
    for (int64_t i = 0; i < waters->lakes.count; i++) {
        const Lake *lake = waters_lake(waters, i);
        if (lake->area_m2 < least_m * least_m)
            continue;
        TRY(stencil_lake(patch, waters, lake, canvas));
        canvas_paint(canvas, WASH_WATER, 1);
        stencil_shores(patch, waters, lake, canvas);
        canvas_paint(canvas, INK_BLUE, 1);
    }
    return OK;
}

void draw_roads(const MapRaster *patch, const List *spots, bool inked, Canvas *canvas) {
    const Vec2 *all = spots->items;
    const double pen = patch_pen(patch);
    for (int coat = 0; coat < 2; coat++) {
        for (int64_t first = 0, end = 0; end < spots->count; end++) {
            if (!isnan(all[end].x))
                continue;
            if (coat && inked)
                stencil_dashes(canvas, all + first, end - first, 1.5 * pen, 6 * pen);
            else
                stencil_path(canvas, all + first, end - first, false, (coat ? 1.4 : 3.4) * pen);
            first = end + 1;
        }
        canvas_paint(canvas, coat ? INK_RED : PAPER_PALE, coat ? 0.92F : 0.55F);
    }
}
