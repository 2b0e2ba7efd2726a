#include "measure/plan/sample.h"

#include <stdlib.h>

#include "base/hash.h"
#include "grid/sphere.h"

#define MARGIN_SHARE 0.2 /* of a window's shorter side */
enum { LEAST_MARGIN = 8, EQUATOR_WEIGHT = 256 };

/* One cell at random from each of SAMPLES even stretches of the class. */
static void choose_next(Sample *sample) {
    const int64_t wanted = min_i64(sample->class_cells, SAMPLES);
    const int64_t from = sample->count * sample->weight / wanted,
                  to = (sample->count + 1) * sample->weight / wanted;
    sample->next = from + hash_mix((uint32_t)sample->count) % (to - from);
}

static void visit_land(const Proposal *p, const Landmasses *masses, bool is_census,
                       Sample *samples) {
    for (const Landmass *mass = masses->items; mass < masses->items + masses->count; mass++)
        for (const Run *run = mass->runs; run < mass->runs + mass->run_count; run++) {
            const int64_t first = run_start(p->frame, run);
            const int64_t weight = (int64_t)ceil((p->frame->sphere ? EQUATOR_WEIGHT : 1) *
                                                 frame_row_breadth(p->frame, run->row));
            for (int64_t cell = first, end = cell; cell < first + run->length; cell = end) {
                const int class = proposal_class_at(p, cell);
                while (end < first + run->length && proposal_class_at(p, end) == class)
                    end++;
                Sample *sample = &samples[class];
                sample->class_cells += is_census ? end - cell : 0;
                sample->weight += is_census ? weight * (end - cell) : 0;
                while (!is_census && sample->next < sample->seen + weight * (end - cell)) {
                    sample->cells[sample->count++] = cell + (sample->next - sample->seen) / weight;
                    choose_next(sample);
                }
                sample->seen += is_census ? 0 : weight * (end - cell);
            }
        }
}

void samples_take(const Proposal *proposal, const Landmasses *masses, Sample *samples) {
    visit_land(proposal, masses, true, samples);
    visit_land(proposal, masses, false, samples);
}

static int compare_columns(const void *a, const void *b) {
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

Frame sample_window(const Frame *grid, const Sample *sample) {
    int32_t columns[SAMPLES];
    int64_t top = grid->height, bottom = 0;
    for (int64_t i = 0; i < sample->count; i++) {
        columns[i] = (int32_t)(sample->cells[i] % grid->width);
        top = min_i64(top, sample->cells[i] / grid->width);
        bottom = max_i64(bottom, sample->cells[i] / grid->width + 1);
    }
    qsort(columns, (size_t)sample->count, sizeof *columns, compare_columns);
    int64_t left = columns[0], right = columns[sample->count - 1] + 1;
    for (int64_t i = 1; frame_wraps(grid) && i < sample->count; i++)
        if (columns[i - 1] + 1 + grid->width - columns[i] < right - left) {
            left = columns[i];
            right = columns[i - 1] + 1 + grid->width;
        }
    const int64_t margin =
        LEAST_MARGIN + (int64_t)(MARGIN_SHARE * (double)min_i64(right - left, bottom - top));
    Frame window = *grid;
    if (!frame_wraps(grid) || right - left + 2 * margin < grid->width) {
        left = frame_wraps(grid) ? left - margin : max_i64(left - margin, 0);
        window.width =
            (frame_wraps(grid) ? right + margin : min_i64(right + margin, grid->width)) - left;
        window.column += wrap_i64(left, grid->width);
    }
    top = max_i64(top - margin, 0);
    window.row += top;
    window.height = min_i64(bottom + margin, grid->height) - top;
    return window;
}
