#include "tile/earthworks/channel.h"

#include "base/parallel.h"
#include "base/vector.h"
#include "tile/refine/strip.h"

#define BANK_SLOPE 0.45F
#define CUT_BANK_SLOPE 1.6F
#define BAR_SLOPE 0.04F
#define FREEBOARD_M 0.12F /* the least that a bank stands above the water */
#define BACK_SLOPE 0.12F  /* of a bank that was raised; a levee's is a third of this */
#define RISER_SLOPE 0.55F
#define FLAT_FLOOR 2.5F /* a dry bed is at its full depth over three quarters of its width */
#define TERRACE_M 1.7F
/* A river planes ground that is less than the first of these above it, and none above the second.
 */
#define PLANES_M 3.0F
#define BLUFF_M 8.0F

enum { BAND_ROWS = 32 };

/* What the segments ask of a sample. Each part is a least or a greatest, so order is free. */
typedef struct {
    float ceiling_m, floor_m, levee_m;
    float inside, surface_m; /* of the segment whose middle is nearest, for its width */
    float washed;            /* as `inside`, of a dry bed */
    float planed_m;          /* how far treads and dry bends lower the ground */
    float widths, swale_m;   /* to the nearest bank, in half widths; and the depth of its scrolls */
    float scoured_m, pond_m, rim_m; /* the same for an oxbow; its level; and what holds it in */
} Demand;

static const Demand NO_DEMAND = {.ceiling_m = INFINITY,
                                 .floor_m = -INFINITY,
                                 .levee_m = -INFINITY,
                                 .surface_m = -INFINITY,
                                 .widths = INFINITY,
                                 .pond_m = INFINITY,
                                 .rim_m = -INFINITY};

/* Where a sample lies beside a segment. */
typedef struct {
    float t, off_m, bank_m; /* along it; from its line; and from its water */
    float behind;           /* as t, but below 0 upstream of the segment */
    float right;            /* 1 straight out from the right bank, and -1 from the left */
    float fall, ground_m, cell_m;
} Abreast;

#define AT(segment, member, t) lerp_f((segment)->from.member, (segment)->to.member, t)

/* The deepest line lies toward the outside of a bend. A fall comes first and its pool after, so the
 * water is nowhere above the table's line. */
static void demand_bed(const ChannelSegment *s, Abreast at, Demand *demand) {
    const float across = at.off_m / (at.off_m - at.bank_m), inside = 1 - across * across;
    const float plunged = ease_between(0, 0.3F, at.t);
    const float surface_m = AT(s, surface_m, lerp_f(at.t, max_f(plunged, at.t), s->from.step));
    const float outward = -AT(s, bend, at.t) * at.right * across;
    const float pool = 1 + s->from.step * 2 * plunged * (1 - at.t);
    /* Floods leave a flat floor of sand between low cliffs. */
    const float section = s->to.is_dry ? min_f(FLAT_FLOOR * inside, 1)
                                       : 0.1F + 0.9F * inside * (1 + 0.9F * outward) * pool;
    const float bed_m = surface_m - AT(s, depth_m, at.t) * section;
    demand->ceiling_m = min_f(demand->ceiling_m, bed_m);
    demand->floor_m = max_f(demand->floor_m, bed_m);
    if (s->to.is_dry) {
        demand->washed = max_f(demand->washed, inside);
    } else if (inside > demand->inside ||
               (inside == demand->inside && surface_m > demand->surface_m)) {
        demand->inside = inside;
        demand->surface_m = surface_m;
    }
}

/* The limits run away to infinity at the bank's outer edge, so no step is left there. The banks of
 * a torrent are steeper than its bed, or each segment would undercut the one above. */
static void demand_bank(const ChannelSegment *s, Abreast at, Demand *demand) {
    const float half_m = at.off_m - at.bank_m, out = at.bank_m / channel_bank_m(half_m, at.cell_m);
    if (out >= 0.99F)
        return;
    const float surface_m = AT(s, surface_m, at.t), lowland = AT(s, lowland, at.t);
    const float flare = at.bank_m / (1 - out * out), steeper = min_f(at.fall, 2);
    const float inner = AT(s, bend, at.t) * at.right, bar = max_f(inner, 0) * lowland;
    const float bar_m = min_f(flare, bar * (2 * half_m + 2));
    const float slope = lerp_f(BANK_SLOPE, CUT_BANK_SLOPE, clamp_f(0.25F - inner, 0, 1)) + steeper;
    const float freeboard_m = min_f(at.bank_m, FREEBOARD_M);
    demand->ceiling_m = min_f(demand->ceiling_m, surface_m + freeboard_m + BAR_SLOPE * bar_m +
                                                     slope * (flare - bar_m));
    const float back_m = BACK_SLOPE * max_f(flare - at.cell_m, 0) * (1 + 4 * out);
    demand->floor_m = max_f(demand->floor_m, surface_m + FREEBOARD_M - steeper * flare - back_m);
    const float levee_m = (1 - bar) * AT(s, levee_m, at.t);
    demand->levee_m = max_f(demand->levee_m, surface_m + FREEBOARD_M + levee_m - steeper * flare -
                                                 back_m * (1 - 0.67F * lowland));
}

/* How much of the way to a level a river wears ground that stands so far above its water. */
static float planing(float above_m) {
    return 1 - ease_between(PLANES_M, BLUFF_M, above_m);
}

static void demand_treads(const ChannelSegment *s, Abreast at, Demand *demand) {
    /* A tread rises on upstream, or each segment would bite into that of the one above. */
    const float above_m = at.ground_m - AT(s, surface_m, at.behind), right = 0.5F + 0.5F * at.right;
    float level_m = 0.25F + 0.5F * AT(s, depth_m, at.t);
    for (int k = 0; k < CHANNEL_TREADS && above_m > level_m; k++, level_m += TERRACE_M) {
        const float reach_m = lerp_f(AT(s, tread_m[k][0], at.t), AT(s, tread_m[k][1], at.t), right);
        const float behind_m = max_f(at.bank_m - reach_m, 0);
        const float cut_m =
            above_m - level_m - 0.01F * max_f(at.bank_m, 0) - RISER_SLOPE * behind_m;
        demand->planed_m =
            max_f(demand->planed_m,
                  cut_m * planing(above_m) * AT(s, lowland, at.t) *
                      (1 - ease_between(0.5F * CHANNEL_RISER_M, CHANNEL_RISER_M, behind_m)));
    }
}

/* As a meander grows it leaves ridges and swales on its inner side, in the shape of its bank. */
static void demand_scrolls(const ChannelSegment *s, Abreast at, Demand *demand) {
    const float bank_m = max_f(at.bank_m, 0),
                reach_m = AT(s, tread_m[CHANNEL_TREADS - 1][at.right > 0], at.t);
    const float swale_m = (0.06F + 0.2F * AT(s, depth_m, at.t)) *
                          ease_between(0.3F, 1, AT(s, scroll, at.t) * at.right) *
                          (1 - ease_between(0.4F * reach_m, reach_m + 1e-3F, bank_m)) *
                          planing(2 * (at.ground_m - AT(s, surface_m, at.t)));
    demand->widths = min_f(demand->widths, bank_m / (at.off_m - at.bank_m + 1.5F));
    demand->swale_m = max_f(demand->swale_m, swale_m);
}

static float scroll_m(Demand demand) {
    const float turns = 1.1F * sqrtf(min_f(demand.widths, 1e6F)),
                trough = 2 * fabsf(turns - floorf(turns) - 0.5F);
    return demand.swale_m * SMOOTHSTEP(trough) * ease_between(0.6F, 1, turns);
}

static void demand_loop(const ChannelSegment *s, Abreast at, Demand *demand) {
    const float half_m = at.off_m - at.bank_m, level_m = s->from.surface_m,
                above_m = at.ground_m - level_m;
    const float section = 1 - ease_between(0.3F, 1.7F, at.off_m / half_m),
                depth_m = AT(s, depth_m, at.t);
    const float low = 1 - ease_between(1.5F, 4, above_m);
    if (s->from.kind == CHANNEL_DRY) {
        demand->planed_m = max_f(demand->planed_m, depth_m * section * low);
        return;
    }
    const float cut_m =
        (depth_m + max_f(above_m, FREEBOARD_M) * min_f(4 * depth_m, 1)) * section * low;
    const float out = at.bank_m / channel_bank_m(half_m, at.cell_m);
    demand->scoured_m = max_f(demand->scoured_m, cut_m);
    demand->pond_m = section > 0 ? min_f(demand->pond_m, level_m) : demand->pond_m;
    if (out < 0.99F)
        demand->rim_m =
            max_f(demand->rim_m,
                  level_m + FREEBOARD_M -
                      BACK_SLOPE * max_f(at.bank_m - half_m - at.cell_m, 0) / (1 - out * out));
}

static void add_demand(const ChannelSegment *s, float cell_m, float x, float y, float ground_m,
                       Demand *demand) {
    const float dx = (float)(s->to.x - s->from.x), dy = (float)(s->to.y - s->from.y);
    const float length2 = dx * dx + dy * dy + 1e-9F, behind = min_f((x * dx + y * dy) / length2, 1),
                t = max_f(behind, 0);
    const float off = sqrtf((x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy)),
                length = sqrtf(length2);
    const Abreast at = {t,
                        off * cell_m,
                        off * cell_m - AT(s, half_width_m, t),
                        behind,
                        (dx * y - dy * x) / (length * off + 1e-9F),
                        fabsf(s->from.surface_m - s->to.surface_m) / (length * cell_m),
                        ground_m,
                        cell_m};
    if (s->from.kind != CHANNEL_RIVER) {
        demand_loop(s, at, demand);
        return;
    }
    (at.bank_m < 0 ? demand_bed : demand_bank)(s, at, demand);
    demand_treads(s, at, demand);
    demand_scrolls(s, at, demand);
}

static void demand_band(const Frame *frame, const ChannelSegment *s, int64_t top, int64_t bottom,
                        const float *height_m, Demand *band) {
    const double span = channel_span_cells(frame, s), width = (double)frame->width;
    const int64_t first = (int64_t)fmax(ceil(fmin(s->from.y, s->to.y) - span), (double)top);
    const int64_t end = (int64_t)fmin(ceil(fmax(s->from.y, s->to.y) + span), (double)bottom);
    const int64_t left = (int64_t)fmax(ceil(fmin(s->from.x, s->to.x) - span), 0);
    const int64_t right = (int64_t)fmin(ceil(fmax(s->from.x, s->to.x) + span), width);
    for (int64_t y = first; y < end; y++)
        for (int64_t x = left; x < right; x++)
            add_demand(s, (float)frame->cell_m, (float)((double)x - s->from.x),
                       (float)((double)y - s->from.y), height_m[y * frame->width + x],
                       &band[(y - top) * frame->width + x]);
}

/* The ground behind the banks. An old bend has silted up where it left the river. */
static float floodplain_m(Demand demand, float free, float height_m) {
    const float worked_m = max_f(height_m - demand.planed_m - scroll_m(demand), demand.levee_m);
    const float plain_m = max_f(lerp_f(height_m, worked_m, free), demand.rim_m);
    const float pond_bed_m = max_f(height_m, demand.rim_m) - demand.scoured_m;
    const float scoured =
        free * min_f(4 * demand.scoured_m, 1) * ease_between(0.8F, 2.2F, demand.widths);
    return max_f(plain_m - scoured * max_f(plain_m - pond_bed_m, 0), demand.floor_m);
}

static void meet(Demand demand, float free, float *height_m, float *water_m) {
    const bool standing = *water_m > 0;
    const float level_m = standing            ? *height_m + *water_m
                          : demand.inside > 0 ? demand.surface_m
                                              : demand.pond_m;
    const float ground_m =
        min_f(standing ? *height_m : floodplain_m(demand, free, *height_m), demand.ceiling_m);
    if (isnan(*height_m) || (ground_m == *height_m && standing))
        return;
    *height_m = ground_m;
    *water_m = level_m < INFINITY ? max_f(level_m - ground_m, 0) : 0;
}

Status channel_cut(const Frame *frame, const List *segments, const uint8_t *calm, float *height_m,
                   float *water_m, uint8_t *sand) {
    const int64_t cells = frame_cells(frame), band_cells = BAND_ROWS * frame->width;
    Pool pool = {0};
    Demand *bands = POOL_ARRAY(&pool, Demand, band_cells * parallel_threads(cells));
    TRY(pool_status(&pool));
    PARALLEL_JOBS(cells)
    for (int64_t top = 0; top < frame->height; top += BAND_ROWS) {
        Demand *band = bands + band_cells * omp_get_thread_num();
        const int64_t bottom = min_i64(top + BAND_ROWS, frame->height), first = top * frame->width;
        for (int64_t i = 0; i < band_cells; i++)
            band[i] = NO_DEMAND;
        for (int64_t i = 0; i < segments->count; i++)
            demand_band(frame, (const ChannelSegment *)segments->items + i, top, bottom, height_m,
                        band);
        for (int64_t i = 0; i < (bottom - top) * frame->width; i++)
            if (band[i].ceiling_m < INFINITY ||
                band[i].planed_m + band[i].swale_m + band[i].scoured_m > 0 ||
                band[i].rim_m > -INFINITY)
                meet(band[i], calm ? 1 - (float)calm[first + i] / 255 : 1, &height_m[first + i],
                     &water_m[first + i]);
        for (int64_t i = 0; sand && i < (bottom - top) * frame->width; i++)
            if (band[i].washed > 0 && !(water_m[first + i] > 0))
                sand[first + i] = UINT8_MAX;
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
    for (int64_t step = 0; s->from.kind == CHANNEL_RIVER && (double)step < 2 * length; step++) {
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
