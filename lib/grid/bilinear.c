#include "grid/bilinear.h"

#include "base/vector.h"
#include "grid/seam.h"

#define STEPS_PER_CELL 0x1p20

static double rounded(double cells) {
    return floor(cells * STEPS_PER_CELL + 0.5) / STEPS_PER_CELL;
}

/* From the window's first centre, by the shorter way round a world that wraps. */
static double cells_east(const Frame *frame, double east_m) {
    const double cells = rounded(east_m / frame->cell_m) - 0.5 - (double)frame->column;
    return seam_nearest(cells, (double)(frame->width - 1) / 2, frame_turn_cells(frame));
}

static double cells_south(const Frame *frame, double north_m) {
    return (double)(frame->world_height - frame->row) - 0.5 - rounded(north_m / frame->cell_m);
}

static Between between(double cells, double lowest, double highest) {
    cells = cells > lowest ? (cells < highest ? cells : highest) : lowest;
    const double whole = floor(cells);
    return (Between){(int64_t)whole, (int64_t)whole + (cells > whole), cells - whole};
}

Between bilinear_column(const Frame *frame, double east_m) {
    const double beyond = frame_wraps(frame);
    Between place =
        between(cells_east(frame, east_m), -beyond, (double)(frame->width - 1) + beyond);
    place.first = wrap_i64(place.first, frame->width);
    place.second = wrap_i64(place.second, frame->width);
    return place;
}

Between bilinear_row(const Frame *frame, double north_m) {
    return between(cells_south(frame, north_m), 0, (double)(frame->height - 1));
}

float bilinear_blend_gaps(const float corners[4], double east, double south) {
    const float nearest = corners[bilinear_nearest(east, south)];
    if (!isfinite(nearest))
        return nearest;
    double factors[4], sum = 0, total = 0;
    bilinear_factors(east, south, factors);
    for (int i = 0; i < 4; i++)
        if (isfinite(corners[i])) {
            sum += factors[i] * ((double)corners[i] - nearest);
            total += factors[i];
        }
    return (float)(nearest + sum / total);
}

float bilinear_sample(const Frame *frame, const float *values, double east_m, double north_m) {
    const Between x = bilinear_column(frame, east_m), y = bilinear_row(frame, north_m);
    const float *above = values + y.first * frame->width, *below = values + y.second * frame->width;
    return bilinear_blend(
        (float[]){above[x.first], above[x.second], below[x.first], below[x.second]}, x.share,
        y.share);
}

int64_t bilinear_cell(const Frame *frame, double east_m, double north_m) {
    const Between x = bilinear_column(frame, east_m), y = bilinear_row(frame, north_m);
    return (y.share < 0.5 ? y.first : y.second) * frame->width +
           (x.share < 0.5 ? x.first : x.second);
}

bool bilinear_covers(const Frame *frame, double east_m, double north_m) {
    const double x = cells_east(frame, east_m) + 0.5, y = cells_south(frame, north_m) + 0.5;
    return x >= 0 && x <= (double)frame->width && y >= 0 && y <= (double)frame->height;
}

double bilinear_distance_m(const Frame *frame, double east_m, double north_m) {
    const double x = cells_east(frame, east_m) + 0.5, y = cells_south(frame, north_m) + 0.5;
    const double across = fmax(fmax(-x, x - (double)frame->width), 0),
                 down = fmax(fmax(-y, y - (double)frame->height), 0);
    return frame->cell_m * length_of(across, down);
}
