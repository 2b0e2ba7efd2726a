/* The ground against what was asked for: the 16-bit range, and the painted land. */
#include "base/parallel.h"
#include "formats/codes.h"
#include "measure/stats/findings.h"

enum { PIECE = 1024, LEVELS = UINT16_MAX + 1 };

typedef struct {
    int64_t below, above, cells;
    int64_t lowest, highest, levels; /* the codes that occur */
} Usage;

static Usage find_usage(const MeasuredGround *terrain, Coding coding) {
    const int64_t count = frame_cells(terrain->frame);
    int64_t below = 0, above = 0, cells = 0;
    uint8_t seen[LEVELS] = {0};
    PARALLEL_FOR_WITH(piece, 0, ceil_div(count, PIECE), count,
                      reduction(+ : below, above, cells) reduction(| : seen)) {
        const int64_t first = piece * PIECE;
        uint16_t codes[PIECE];
        const float *z = terrain->height + first;
        const int64_t length = min_i64(PIECE, count - first);
        const Clipping clipping = codes_encode(coding, z, length, codes);
        below += clipping.below;
        above += clipping.above;
        for (int64_t i = 0; i < length; i++)
            if (!isnan(z[i])) {
                seen[codes[i]] = 1;
                cells++;
            }
    }
    Usage usage = {below, above, cells, LEVELS, 0, 0};
    for (int64_t code = 0; code < LEVELS; code++)
        if (seen[code]) {
            usage.lowest = min_i64(usage.lowest, code);
            usage.highest = code;
            usage.levels++;
        }
    return usage;
}

/* The highest cell, or with a `sign` of -1 the lowest. */
static int64_t extreme_cell(const MeasuredGround *terrain, float sign) {
    int64_t found = 0;
    for (int64_t cell = 1; cell < frame_cells(terrain->frame); cell++)
        if (isnan(terrain->height[found]) ||
            sign * terrain->height[cell] > sign * terrain->height[found])
            found = cell;
    return found;
}

void add_range_figures(const StatsInputs *inputs, Results *results) {
    const Coding coding = {inputs->elevation_m[0], inputs->elevation_m[1], UINT16_MAX, -1};
    const Usage usage = find_usage(&inputs->terrain, coding);
    results->section = "16-bit range, land and sea";
    results_add(results, "range_low_m", "from (m)", REAL(coding.low));
    results_add(results, "range_high_m", "to (m)", REAL(coding.high));
    results_add(results, "range_step_m", "one level (m)",
                REAL((coding.high - coding.low) / coding.top));
    results_add(results, "range_used_share", "share spanned",
                REAL((double)max_i64(usage.highest - usage.lowest, 0) / coding.top));
    results_add(results, "range_levels", "levels that occur", COUNT(usage.levels));
    results_add(results, "clipped_below_cells", "cells clipped below", COUNT(usage.below));
    results_add(results, "clipped_above_cells", "cells clipped above", COUNT(usage.above));
    results_add(results, "clipped_share", "share clipped",
                REAL((double)(usage.below + usage.above) / (double)usage.cells));
    if (usage.below || usage.above)
        text_add(results_warning_at(results, inputs->terrain.frame,
                                    extreme_cell(&inputs->terrain, usage.above ? 1 : -1)),
                 "16-bit heights clip %lld cells below %g m and %lld above %g m; widen "
                 "elevation_m\n",
                 (long long)usage.below, coding.low, (long long)usage.above, coding.high);
}

void add_match_figures(const StatsInputs *inputs, Results *results) {
    const MeasuredGround *terrain = &inputs->terrain;
    const int64_t width = terrain->frame->width;
    int64_t kept = 0, painted = 0, final = 0;
    PARALLEL_FOR_WITH(y, 0, terrain->frame->height, frame_cells(terrain->frame),
                      reduction(+ : kept, painted, final))
        for (int64_t cell = y * width; cell < (y + 1) * width; cell++) {
            const int is_land = terrain->land ? terrain->land[cell] : !isnan(terrain->height[cell]);
            kept += is_land & inputs->painted_land[cell];
            painted += inputs->painted_land[cell];
            final += is_land;
        }
    const int64_t either = painted + final - kept;
    results->section = "Painted and final land";
    results_add(results, "painted_cells", "land cells painted", COUNT(painted));
    results_add(results, "lost_cells", "lost to the sea", COUNT(painted - kept));
    results_add(results, "gained_cells", "gained from the sea", COUNT(final - kept));
    results_add(results, "agreement_share", "agreement (both / either)",
                REAL(either ? (double)kept / (double)either : 1));
}
