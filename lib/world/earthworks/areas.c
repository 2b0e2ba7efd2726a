/* The pixels round a point vote, by a round and smooth kernel. A mark's lead then rises with the
 * distance inside its edge, whichever way that runs, and noise moves the point that is asked about.
 */
#include "world/earthworks/areas.h"

#include "base/hash.h"

#define KERNEL_PX 2.0
#define WANDER_PX 0.47 /* under a half, so that an edge stays between the pixels that make it */
#define EASE_PX 0.3    /* noise of more than this eases onto that limit */
#define PINNED_PX 0.05 /* this near its centre, a pixel always has its own mark */
#define SPARSE_PX 64   /* with samples further apart, voting is quicker than looking between them */

/* Lobes that bend a straight run of pixels, down to a fringe. */
static const struct {
    double wavelength_px;
    float deviation_px;
} OCTAVES[AREAS_OCTAVES] = {{4.3, 0.26F}, {1.7, 0.2F}, {0.7, 0.13F}, {0.29, 0.07F}};

enum { STREAM_AREAS = 0xa2ea5, SIDE = 4, VOTERS = SIDE * SIDE };

/* The pixels round the square whose north-west corner is the centre of (column, row). */
typedef struct {
    int64_t column, row;
    uint8_t marks[VOTERS];
    double weights[VOTERS];
} Ballot;

static double columns_per_m(const Earthworks *works) {
    return (double)works->columns / works->map.width_m;
}

Status areas_start(Areas *areas, const Frame *frame, const Earthworks *works, Pool *pool) {
    *areas =
        (Areas){frame, works, .marks = POOL_ARRAY(pool, uint8_t, works->columns * works->rows)};
    TRY(pool_status(pool));
    for (int64_t i = 0; i < works->patches.count; i++) {
        const MarkRun *patch = (const MarkRun *)works->patches.items + i;
        memset(areas->marks + patch->row * works->columns + patch->column, patch->mark,
               (size_t)patch->count);
    }
    for (int k = 0; k < AREAS_OCTAVES; k++) {
        const double cells = OCTAVES[k].wavelength_px / columns_per_m(works) / frame->cell_m;
        for (int axis = 0; axis < 2; axis++)
            areas->noises[k][axis] =
                noise_make(frame, cells, hash_stream(STREAM_AREAS, (uint32_t)(2 * k + axis)));
        areas->octaves += cells >= 2;
    }
    return OK;
}

static uint8_t pixel_at(const Areas *areas, int64_t column, int64_t row) {
    const Earthworks *works = areas->works;
    return areas->marks[clamp_i64(row, 0, works->rows - 1) * works->columns +
                        extend_i64(column, works->columns, works->map.wrap)];
}

static double kernel(double east, double south) {
    const double left = fmax(1 - (east * east + south * south) / (KERNEL_PX * KERNEL_PX), 0);
    return left * left * left;
}

/* A pixel with few like it nearby votes for more, so that dots and thin lines keep their size. */
static void fill_ballot(const Areas *areas, int64_t column, int64_t row, Ballot *ballot) {
    *ballot = (Ballot){.column = column, .row = row};
    for (int i = 0; i < VOTERS; i++) {
        const int64_t x = column + i % SIDE - 1, y = row + i / SIDE - 1;
        double alike = 0;
        ballot->marks[i] = pixel_at(areas, x, y);
        for (int south = -1; south <= 1; south++)
            for (int east = -1; east <= 1; east++)
                if (pixel_at(areas, x + east, y + south) == ballot->marks[i])
                    alike += kernel(east, south);
        ballot->weights[i] = 1 / alike;
    }
}

static uint8_t vote(const Areas *areas, double east, double south, Ballot *ballot) {
    const int64_t column = (int64_t)floor(east), row = (int64_t)floor(south);
    if (column != ballot->column || row != ballot->row)
        fill_ballot(areas, column, row, ballot);
    double votes[VOTERS] = {0};
    int winner = 0;
    for (int i = 0; i < VOTERS; i++) {
        const int64_t x = column + i % SIDE - 1, y = row + i / SIDE - 1;
        int first = 0;
        while (ballot->marks[first] != ballot->marks[i])
            first++;
        votes[first] += ballot->weights[i] * kernel((double)x - east, (double)y - south);
        winner = votes[first] > votes[winner] ? first : winner;
    }
    return ballot->marks[winner];
}

/* Whether all the pixels that can vote from `west` to `east` have one mark. */
static bool is_plain(const Areas *areas, double west, double east, double south) {
    const int64_t row = (int64_t)floor(south), first = (int64_t)floor(west);
    const uint8_t mark = pixel_at(areas, first, row);
    for (int64_t y = row - 2; y <= row + 3; y++)
        for (int64_t x = first - 2; x <= (int64_t)floor(east) + 3; x++)
            if (pixel_at(areas, x, y) != mark)
                return false;
    return true;
}

/* Samples that are all on the map, and on one side of its seam. */
static void read_run(const Areas *areas, int64_t column, int64_t row, int64_t count,
                     uint8_t *marks) {
    const Frame *frame = areas->frame;
    const Earthworks *works = areas->works;
    const double step = frame->cell_m * columns_per_m(works);
    const double y_m = ((double)(frame->world_height - row) - 0.5) * frame->cell_m;
    const double south = (1 - y_m / works->map.height_m) * (double)works->rows - 0.5;
    const double west = ((double)column + 0.5) * step - 0.5;
    if (step < SPARSE_PX && is_plain(areas, west, west + (double)count * step, south)) {
        memset(marks, pixel_at(areas, (int64_t)floor(west), (int64_t)floor(south)), (size_t)count);
        return;
    }
    float shifts[2][AREAS_MAX_RUN] = {{0}};
    for (int k = 0; k < areas->octaves; k++)
        for (int axis = 0; axis < 2; axis++)
            noise_add_row(&areas->noises[k][axis], (double)column + 0.5, (double)row + 0.5, 1,
                          count, OCTAVES[k].deviation_px, shifts[axis]);
    Ballot ballot = {.column = INT64_MIN};
    for (int64_t i = 0; i < count; i++) {
        const double east = ((double)(column + i) + 0.5) * step - 0.5;
        const double x = floor(east + 0.5), y = floor(south + 0.5);
        const double held = WANDER_PX / length_of(length_of(shifts[0][i], shifts[1][i]), EASE_PX);
        marks[i] =
            length_of(east - x, south - y) < PINNED_PX
                ? pixel_at(areas, (int64_t)x, (int64_t)y)
                : vote(areas, east + held * shifts[0][i], south + held * shifts[1][i], &ballot);
    }
}

void areas_read(const Areas *areas, int64_t x, int64_t y, int64_t count, uint8_t *marks) {
    const Frame *frame = areas->frame;
    const int64_t row = frame->row + y;
    memset(marks, 0, (size_t)count);
    if (row < 0 || row >= frame->world_height)
        return;
    for (int64_t done = 0, run; done < count; done += run) {
        const int64_t place = frame->column + x + done;
        const int64_t column = frame_wrap_column(frame, place);
        if (column >= frame->world_width)
            return;
        run = min_i64(count - done, column < 0 ? -column : frame->world_width - column);
        if (column >= 0)
            read_run(areas, column, row, run, marks + done);
    }
}
