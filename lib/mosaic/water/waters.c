#include "mosaic/water/waters.h"

const char *into_word(int into) {
    static const char *const words[INTO_KINDS] = {"reach", "lake", "sea", "edge", "ground", "none"};
    return words[into];
}

Extent waters_box(const Waters *waters, int64_t first_vertex, int64_t count) {
    Extent box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int64_t i = first_vertex; i < first_vertex + count; i++) {
        const WaterVertex *v = waters_vertex(waters, i);
        const double half_m = v->width_m / 2;
        box = (Extent){fmin(box.west, v->x - half_m), fmin(box.south, v->y - half_m),
                       fmax(box.east, v->x + half_m), fmax(box.north, v->y + half_m)};
    }
    return box;
}

bool lake_contains(const Waters *waters, const Lake *lake, double x, double y) {
    if (x < lake->box.west || x > lake->box.east || y < lake->box.south || y > lake->box.north)
        return false;
    bool inside = false;
    for (int64_t r = 0; r < lake->rings; r++) {
        const WaterRing *ring = waters_ring(waters, lake->first_ring + r);
        for (int64_t i = 1; i < ring->count; i++) {
            const WaterVertex *b = waters_vertex(waters, ring->first + i), *a = b - 1;
            if ((a->y > y) != (b->y > y))
                inside ^= x < a->x + (y - a->y) / (b->y - a->y) * (b->x - a->x);
        }
    }
    return inside;
}

Status waters_status(const Waters *waters) {
    TRY(list_status(&waters->reaches));
    TRY(list_status(&waters->lakes));
    TRY(list_status(&waters->rings));
    return list_status(&waters->vertices);
}

void waters_free(Waters *waters) {
    list_free(&waters->reaches);
    list_free(&waters->lakes);
    list_free(&waters->rings);
    list_free(&waters->vertices);
}
