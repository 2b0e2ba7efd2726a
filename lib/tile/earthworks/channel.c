#include "tile/earthworks/channel.h"

#include "base/parallel.h"
#include "base/vector.h"
#include "tile/refine/strip.h"

#define LEAST_HALF_WIDTH 0.8F /* in cells: the water of a brook is unbroken, side to side */
#define LEAST_DEPTH_M 0.15F
#define BANK_SLOPE 0.45F
#define LEVEE_M 0.12F /* how far a bank stands above the water, where the ground did not */
#define LEVEE_SLOPE 0.12F
#define WIDEST_BANK_M 60.0F
#define RUN_ON_M 20.0 /* into a lake or the sea, whose fine shore is not quite the coarse one */

enum { BAND_ROWS = 32 };

static float bank_width_m(float half_width_m, float cell_m) {
    return min_f(14 + 2 * half_width_m, WIDEST_BANK_M) + 3 * cell_m;
}

Extent channel_box(const Frame *frame) {
    const double cell_m = frame->cell_m, rim_m = WIDEST_BANK_M + RUN_ON_M + 5 * cell_m;
    const double west = (double)frame->column * cell_m;
    const double north = (double)(frame->world_height - frame->row) * cell_m;
    return (Extent){west - rim_m, north - (double)frame->height * cell_m - rim_m,
                    west + (double)frame->width * cell_m + rim_m, north + rim_m};
}

static double to_lattice(double cells) {
    return floor(cells * 256 + 0.5) / 256;
}

static ChannelEnd end_of(const Frame *frame, const WaterVertex *vertex, int32_t reach) {
    /* The odd offset keeps a vertex that lies on a coarse cell's edge from rounding both ways. */
    return (ChannelEnd){to_lattice(vertex->x / frame->cell_m + 1e-4) - (double)frame->column - 0.5,
                        (double)(frame->world_height - frame->row) -
                            to_lattice(vertex->y / frame->cell_m) - 0.5,
                        vertex->z,
                        max_f(vertex->width_m / 2, LEAST_HALF_WIDTH * (float)frame->cell_m),
                        max_f(vertex->depth_m, LEAST_DEPTH_M),
                        reach};
}

static double span_cells(const Frame *frame, const ChannelSegment *segment) {
    const float half_m = max_f(segment->from.half_width_m, segment->to.half_width_m);
    return (half_m + bank_width_m(half_m, (float)frame->cell_m)) / frame->cell_m;
}

static void add_stretch(const Frame *frame, ChannelSegment s, List *segments) {
    const double span = span_cells(frame, &s);
    if (fmax(s.from.x, s.to.x) > -span && fmin(s.from.x, s.to.x) < (double)frame->width + span &&
        fmax(s.from.y, s.to.y) > -span && fmin(s.from.y, s.to.y) < (double)frame->height + span)
        LIST_PUSH(segments, ChannelSegment, s);
}

static void run_on(const Frame *frame, ChannelEnd before, ChannelEnd last, List *segments) {
    const double dx = last.x - before.x, dy = last.y - before.y;
    const double scale = RUN_ON_M / frame->cell_m / sqrt(dx * dx + dy * dy + 1e-9);
    ChannelEnd beyond = last;
    beyond.x += to_lattice(dx * scale);
    beyond.y += to_lattice(dy * scale);
    add_stretch(frame, (ChannelSegment){last, beyond}, segments);
}

Status channel_segments(const Frame *frame, const Waters *waters, List *segments) {
    for (int64_t r = 0; r < waters->reaches.count; r++) {
        const Reach *reach = waters_reach(waters, r);
        const WaterVertex *vertices = waters_vertex(waters, reach->first);
        for (int64_t i = 1; i < reach->count; i++) {
            const ChannelSegment segment = {end_of(frame, &vertices[i - 1], reach->id),
                                            end_of(frame, &vertices[i], reach->id)};
            add_stretch(frame, segment, segments);
            if (i == reach->count - 1 && reach->into != INTO_REACH)
                run_on(frame, segment.from, segment.to, segments);
        }
    }
    return list_status(segments);
}

/* What the segments ask of a sample. Each part is a least or a greatest, so order is free. */
typedef struct {
    float ceiling_m, floor_m;
    float inside, surface_m; /* of the segment whose middle is nearest, for its width */
} Demand;

static void add_demand(const ChannelSegment *s, float cell_m, float x, float y, Demand *demand) {
    const float dx = (float)(s->to.x - s->from.x), dy = (float)(s->to.y - s->from.y);
    const float length2 = dx * dx + dy * dy + 1e-9F, t = clamp_f((x * dx + y * dy) / length2, 0, 1);
    const float off_m = cell_m * sqrtf((x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
    const float half_m = lerp_f(s->from.half_width_m, s->to.half_width_m, t);
    const float bank_m = off_m - half_m, out = bank_m / bank_width_m(half_m, cell_m);
    if (out >= 0.99F)
        return;
    const float surface_m = lerp_f(s->from.surface_m, s->to.surface_m, t);
    if (bank_m < 0) {
        const float across = off_m / half_m, inside = 1 - across * across;
        const float depth_m = lerp_f(s->from.depth_m, s->to.depth_m, t);
        const float bed_m = surface_m - depth_m * (0.1F + 0.9F * inside);
        demand->ceiling_m = min_f(demand->ceiling_m, bed_m);
        demand->floor_m = max_f(demand->floor_m, bed_m);
        if (inside > demand->inside ||
            (inside == demand->inside && surface_m > demand->surface_m)) {
            demand->inside = inside;
            demand->surface_m = surface_m;
        }
        return;
    }
    /* Both limits run away to infinity at the bank's outer edge, so no step is left there. The
     * banks of a torrent are steeper than its bed, or each segment would undercut the one above. */
    const float fall = fabsf(s->from.surface_m - s->to.surface_m) / (sqrtf(length2) * cell_m);
    const float flare = bank_m / (1 - out * out), steeper = min_f(fall, 2);
    demand->ceiling_m = min_f(demand->ceiling_m,
                              surface_m + (BANK_SLOPE + steeper) * flare + min_f(bank_m, LEVEE_M));
    demand->floor_m =
        max_f(demand->floor_m, surface_m + LEVEE_M - steeper * flare -
                                   LEVEE_SLOPE * max_f(flare - cell_m, 0) * (1 + 4 * out));
}

static void demand_band(const Frame *frame, const ChannelSegment *s, int64_t top, int64_t bottom,
                        Demand *band) {
    const double span = span_cells(frame, s), width = (double)frame->width;
    const int64_t first = (int64_t)fmax(ceil(fmin(s->from.y, s->to.y) - span), (double)top);
    const int64_t end = (int64_t)fmin(ceil(fmax(s->from.y, s->to.y) + span), (double)bottom);
    const int64_t left = (int64_t)fmax(ceil(fmin(s->from.x, s->to.x) - span), 0);
    const int64_t right = (int64_t)fmin(ceil(fmax(s->from.x, s->to.x) + span), width);
    for (int64_t y = first; y < end; y++)
        for (int64_t x = left; x < right; x++)
            add_demand(s, (float)frame->cell_m, (float)((double)x - s->from.x),
                       (float)((double)y - s->from.y), &band[(y - top) * frame->width + x]);
}

static void meet(Demand demand, float *height_m, float *water_m) {
    const bool standing = *water_m > 0;
    const float level_m = standing ? *height_m + *water_m : demand.surface_m;
    const float ground_m =
        min_f(standing ? *height_m : max_f(demand.floor_m, *height_m), demand.ceiling_m);
    if (isnan(*height_m) || (ground_m == *height_m && (standing || demand.inside == 0)))
        return;
    *height_m = ground_m;
    *water_m = max_f(level_m - ground_m, 0);
}

Status channel_cut(const Frame *frame, const List *segments, float *height_m, float *water_m) {
    const int64_t cells = frame_cells(frame), band_cells = BAND_ROWS * frame->width;
    Pool pool = {0};
    Demand *bands = POOL_ARRAY(&pool, Demand, band_cells * parallel_threads(cells));
    TRY(pool_status(&pool));
    PARALLEL_JOBS(cells)
    for (int64_t top = 0; top < frame->height; top += BAND_ROWS) {
        Demand *band = bands + band_cells * omp_get_thread_num();
        const int64_t bottom = min_i64(top + BAND_ROWS, frame->height), first = top * frame->width;
        for (int64_t i = 0; i < band_cells; i++)
            band[i] = (Demand){INFINITY, -INFINITY, 0, -INFINITY};
        for (int64_t i = 0; i < segments->count; i++)
            demand_band(frame, (const ChannelSegment *)segments->items + i, top, bottom, band);
        for (int64_t i = 0; i < (bottom - top) * frame->width; i++)
            if (band[i].ceiling_m < INFINITY)
                meet(band[i], &height_m[first + i], &water_m[first + i]);
    }
    pool_free(&pool);
    return OK;
}

static int64_t sample_at(const Frame *frame, double x, double y) {
    const bool inside =
        x >= -0.5 && y >= -0.5 && x < (double)frame->width - 0.5 && y < (double)frame->height - 0.5;
    return inside ? (int64_t)(y + 0.5) * frame->width + (int64_t)(x + 0.5) : -1;
}

int64_t channel_find_dam(const Frame *frame, const ChannelSegment *s, const float *before_m,
                         const float *after_m) {
    const double dx = s->to.x - s->from.x, dy = s->to.y - s->from.y;
    const double length = length_of(dx, dy) + 1e-9;
    const int64_t half = (int64_t)(2 * s->from.half_width_m / frame->cell_m); /* in half cells */
    for (int64_t step = 0; (double)step < 2 * length; step++) {
        const double t = (double)step / 2 / length, x = s->from.x + t * dx, y = s->from.y + t * dy;
        const int64_t middle = sample_at(frame, x, y);
        bool dammed = middle >= 0 && before_m[middle] > 0;
        for (int64_t side = -half; side <= half && dammed; side++) {
            const double off = (double)side / 2 / length;
            const int64_t at = sample_at(frame, x - off * dy, y + off * dx);
            dammed = at < 0 || !(after_m[at] > 0);
        }
        if (dammed)
            return middle;
    }
    return -1;
}
