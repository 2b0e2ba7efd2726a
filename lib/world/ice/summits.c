/* The summits whose heights an author gave, which the ice neither lowers nor buries. */
#include "world/fit/fit.h"
#include "world/ice/icefield.h"

#define SPARED_DEPTHS 3.0F /* the radius round a summit, over what its slopes rise by its loss */
#define LEAST_CIRQUES 2.0F
#define APART_CIRQUES 10.0F /* nearer tops are of one mountain */
enum { CLASS_SUMMITS = 4 }; /* keeping more would leave a plateau no room for ice */

/* The highest of a cell and those beside it on the land, or only on its own class. */
static int64_t highest_near(const Icefield *f, int64_t cell, bool own_class) {
    int64_t around[NEIGHBOURS], top = cell;
    cells_around(&f->frame, cell, around);
    for (int k = 0; k < NEIGHBOURS; k++)
        if (around[k] >= 0 && f->land[around[k]] && f->old_m[around[k]] > f->old_m[top] &&
            (!own_class || f->classes[around[k]] == f->classes[cell]))
            top = around[k];
    return top;
}

static bool is_apart(const Icefield *f, int64_t cell) {
    const Vec3 at = frame_centre(&f->frame, cell);
    const int64_t *kept = f->summits.items;
    for (int64_t i = 0; i < f->summits.count; i++)
        if (f->classes[kept[i]] == f->classes[cell] &&
            frame_distance_m(&f->frame, at, frame_centre(&f->frame, kept[i])) <
                APART_CIRQUES * icefield_cirque_cells(f) * f->frame.cell_m)
            return false;
    return true;
}

/* Adds each class's highest top that is about as high as was asked, and is not kept yet. */
static void add_class_summits(Icefield *f, const Landmass *piece) {
    int64_t tops[GRID_MAX_LABELS];
    memset(tops, -1, sizeof tops);
    for (const Run *run = piece->runs; run < piece->runs + piece->run_count; run++) {
        const float *wanted_m = f->data->summit_m + run_start(f->data->frame, run);
        for (int64_t x = 0, i = icefield_run_start(f, run); x < run->length; x++, i++) {
            int64_t *top = &tops[f->classes[i]];
            if (fabsf(f->old_m[i] - wanted_m[x]) < FIT_TOLERANCE * wanted_m[x] &&
                (*top < 0 || f->old_m[i] > f->old_m[*top]) && highest_near(f, i, true) == i &&
                is_apart(f, i))
                *top = i;
        }
    }
    for (int c = 0; c < GRID_MAX_LABELS; c++)
        if (tops[c] >= 0)
            LIST_PUSH(&f->summits, int64_t, tops[c]);
}

/* A class's highest may be the spur of a peak or of a higher class, which the fit did not count. */
Status summits_find(Icefield *f, const Landmass *piece) {
    for (int i = 0; f->data->summit_m && i < CLASS_SUMMITS; i++)
        add_class_summits(f, piece);
    const Frame *frame = &f->frame;
    for (int64_t i = 0; i < f->data->peak_count; i++) {
        const Vec2 place_m = f->data->peaks_m[i];
        const int64_t column = (int64_t)floor(place_m.x / frame->cell_m) - frame->column;
        const int64_t row = frame->world_height - 1 - (int64_t)floor(place_m.y / frame->cell_m);
        int64_t cell = frame_cell(frame, frame_wrap_column(frame, column), row - frame->row);
        if (cell < 0 || !f->land[cell])
            continue;
        for (int64_t last = -1; cell != last; cell = highest_near(f, cell, false))
            last = cell;
        LIST_PUSH(&f->summits, int64_t, cell);
    }
    return list_status(&f->summits);
}

/* The whole shape is lifted, so a horn keeps its aretes, and no cone is stamped on it. */
void summits_spare(const Icefield *f, float *depth_m) {
    const Frame *frame = &f->frame;
    for (int64_t s = 0; s < f->summits.count; s++) {
        const int64_t top = ((const int64_t *)f->summits.items)[s];
        const float top_m = depth_m[top];
        const float radius = max_f(SPARED_DEPTHS * top_m / (max_f(f->main.slope, 0.1F) * f->cell_m),
                                   LEAST_CIRQUES * icefield_cirque_cells(f));
        const int64_t most = (int64_t)min_f(radius, (float)max_i64(frame->width, frame->height));
        const int64_t across = frame_wraps(frame) ? min_i64(most, (frame->width - 1) / 2) : most;
        for (int64_t y = -most; top_m > 0 && y <= most; y++)
            for (int64_t x = -across; x <= across; x++) {
                const int64_t cell =
                    frame_cell(frame, top % frame->width + x, top / frame->width + y);
                const float near = 1 - (float)length_of((double)x, (double)y) / radius;
                if (cell >= 0 && near > 0 && depth_m[cell] > 0)
                    depth_m[cell] = max_f(depth_m[cell] - top_m * near * near, 0);
            }
    }
}
