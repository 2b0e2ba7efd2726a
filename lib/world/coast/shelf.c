#include "world/coast/shelf.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "field/distance.h"
#include "field/regrid.h"
#include "world/coast/basin.h"
#include "world/geology/usual_sea.h"

#define MOST_NODES 4e6 /* about half a second's work */

/* Nodes repeat this many times round a planet, so a painting that is turned by a half, a quarter
 * and so on meets them in the same places. */
enum { SECTORS = 16 };

/* Shares of the margin. */
#define NARROWEST_SHELF 0.06F
#define WIDEST_SHELF 0.55F
#define SLOPE_SPAN 0.45F
#define SLOPE_MIDDLE 0.4F /* from the shore, as a rule */
#define RELIEF_BLUR 0.25
#define ABYSS_BLUR 0.11
#define ROOM_BLUR 0.4

#define HALVING_RELIEF_M                                                                           \
    0.75F                 /* times the root of the margin: the height that halves a shelf. It is   \
                             twice that on a large world, whose plains stand higher. */
#define ISLET_SHARE 0.01F /* less land than this nearby is too little to have a wide shelf */
#define OCEAN_ISLE_SHARE                                                                           \
    0.03F                       /* on a large world, less than this is a volcano on the deep floor \
                                 */
#define OCEAN_ISLE_RELIEF 3.0F  /* so its shelf is that of land so many times the halving height */
#define DEEPEST_BREAK 0.6F      /* of the abyss, so that a shallow sea still has a slope */
#define STEEPEST_FLOOR 0.7F     /* beside the shore, so that a creek is not a chasm */
#define TIGHTEST_SQUEEZE 0.2F   /* of the margin, in a narrow sea */
#define HALF_WIDTH_PER_RMS 1.5F /* of a strait: a little under the root of 3 */
#define HILLS_SHARE 0.04        /* of the world's width: the least size of the abyss's hills */
#define SHALLOWS 0.2F           /* of the shelf, where waves keep it gentler than the rest */
#define LEAST_OFFSHORE 0.5F

#define LARGE_WIDTH_M 300e3 /* from which a world's slopes have their real size */
#define LARGEST_SCALE_M 220e3F
#define LARGE_SQUEEZE 0.7F     /* of the room that a margin takes there */
#define PAINTED_SHELF_BREAKS 4 /* a sea painted shallower than so many breaks is a shelf */
#define PAINTED_SHELF_MARGIN 0.22F
#define FULL_SHELF_SHARE 0.1F /* of the ground nearby */

typedef struct {
    uint8_t *land;
    float *sea; /* 1 where there is any; at last, the share of the margin that is built */
    float *painted_m, *abyss_m;
    float *relief_m; /* mean height of the land nearby */
    float *room;     /* mean square of the distance from land of the sea nearby */
    float *gullies;  /* noise */
    float *spare;
} Fields;

static Frame coarsen(const Frame *frame) {
    const double step = fmax(1, sqrt((double)frame_cells(frame) / MOST_NODES));
    const int64_t width =
        min_i64(frame->width, SECTORS * (int64_t)ceil((double)frame->width / step / SECTORS));
    Frame coarse = frame_of_world(
        width, frame->sphere ? width / 2 : (int64_t)ceil((double)frame->height / step),
        frame->cell_m * (double)frame->width / (double)width, frame->wrap);
    coarse.sphere = frame->sphere;
    return coarse;
}

static void sample_node(const Shore *shore, Footprint box, const Fields *fields, int64_t node) {
    const CoastData *data = shore->data;
    float height_m = 0, depth_m = 0, land = 0, sea = 0;
    for (int64_t row = box.top * shore->frame->width; row < box.bottom * shore->frame->width;
         row += shore->frame->width)
        for (int64_t i = row + box.left; i < row + box.right; i++)
            if (data->old_land[i]) {
                land++;
                height_m += clamp_f(data->old_height_m[i], 0, 1e5F);
            } else {
                sea++;
                depth_m += painted_depth_m(shore, i);
            }
    fields->land[node] = land > 0;
    fields->relief_m[node] = height_m / max_f(land, 1);
    fields->sea[node] = sea > 0;
    fields->painted_m[node] = depth_m / max_f(sea, 1);
}

/* A distance has a crease wherever two shores are equally near. Blurring it by a fixed share of
 * itself rounds them all, and leaves the shore where it is. */
static Status round_creases(const Frame *frame, float margin, float *offshore, float *spare) {
    const int64_t nodes = frame_cells(frame);
    float *sharp = spare;
    for (float sigma = 1.2F; sigma < max_f(margin / 4, 2); sigma *= 2.2F) {
        memcpy(spare, offshore, (size_t)nodes * sizeof *spare);
        TRY(blur_frame_level(frame, offshore, sigma));
        if (sigma < 2)
            continue;
        PARALLEL_CELLS(nodes)
        for (int64_t i = 0; i < nodes; i++)
            offshore[i] = lerp_f(sharp[i], offshore[i], smoothstep_f(0, 3 * sigma, sharp[i]));
    }
    return OK;
}

/* From noise of deviation 1 to between -1 and 1. */
SIMD_INLINE float bounded(float noise) {
    return noise / sqrtf(2 + noise * noise);
}

typedef struct {
    float margin_m, break_m, halving_relief_m, node_m, noise, largeness;
} Margin;

enum { RUN = 256 };
typedef struct {
    float shelf[RUN], slope[RUN], abyss[RUN];
} Noises;

SIMD_KERNEL(shape_run,
            (Margin margin, const Fields *fields, const Noises *noises, int64_t first,
             int64_t count, const Shelf *shelf),
            (margin, fields, noises, first, count, shelf)) {
    SIMD_LOOP
    for (int64_t i = 0; i < count; i++) {
        const int64_t node = first + i;
        const float offshore_m = shelf->offshore[node] * margin.node_m;
        const float room_m = HALF_WIDTH_PER_RMS * sqrtf(fields->room[node]) * margin.node_m;
        const float span_m = fields->sea[node] *
                             soft_min(lerp_f(1, LARGE_SQUEEZE, margin.largeness) *
                                          (room_m + TIGHTEST_SQUEEZE * margin.margin_m),
                                      1.1F * margin.margin_m) /
                             1.1F;
        const float relief = fields->relief_m[node] / margin.halving_relief_m;
        const float plain = 1 / (1 + relief * sqrtf(relief));
        const float shelf_m = span_m * lerp_f(NARROWEST_SHELF, WIDEST_SHELF, plain) *
                              (1 - 0.3F * margin.noise * (1 + bounded(noises->shelf[i])));

        const float hills = 1 + bounded(noises->abyss[i]);
        const float painted_m = max_f(fields->abyss_m[node], SHALLOWEST_M);
        const float abyss_m =
            painted_m * (1 - 0.035F * margin.noise * hills * (1 - margin.largeness));
        const float break_m = min_f(margin.break_m, DEEPEST_BREAK * painted_m);
        const float banks = 1 + 0.1F * margin.noise * (1 - hills);
        const float out = offshore_m / shelf_m;
        const float shallows = (out + 0.4F * SHALLOWS) / (out + SHALLOWS) * (1 + 0.55F * SHALLOWS);
        const float top_m = soft_min(break_m * banks * out * shallows, abyss_m);

        /* Gullies lie along the noise's zeros, and spurs between them. */
        const float gully = sqrtf(noises->slope[i] * noises->slope[i] + 0.12F);
        const float past = (offshore_m - shelf_m) / (SLOPE_SPAN * span_m);
        const float clear = min_f(min_f(out, offshore_m / (SLOPE_MIDDLE * span_m)), 1);
        const float cut = 0.16F * margin.noise * (1 - bounded(gully)) * clear * clear;
        const float down = clamp_f(past + cut, 0, 1), left = 1 - down;
        const float depth_m = lerp_f(abyss_m, top_m, left * left * left * (1 + 3 * down));
        const float inshore = max_f(1 - offshore_m / margin.margin_m, 1e-6F);
        shelf->depth_m[node] = soft_min(depth_m, STEEPEST_FLOOR * offshore_m / inshore);
    }
}

static void shape(const Basin *basin, Margin margin, const Fields *fields, const Shelf *shelf) {
    const Shore *shore = basin->shore;
    const Frame *frame = &shelf->frame;
    const double hills_m =
        fmax(0.9 * margin.margin_m, HILLS_SHARE * (double)frame->width * frame->cell_m);
    const Fractal wander = shore_noise(shore, frame, NOISE_SHELF, 1.2 * margin.margin_m, 4, 0.45),
                  hills = shore_noise(shore, frame, NOISE_ABYSS, hills_m, 6, 0.52);
    const float middle = SLOPE_MIDDLE * margin.margin_m / margin.node_m;
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x += RUN) {
            const int64_t count = min_i64(RUN, frame->width - x);
            Noises noises = {0};
            if (margin.noise > 0) {
                fractal_add_row(&wander, (double)x, noise_row(frame, y), 1, count, 1, noises.shelf);
                for (int64_t i = 0; i < count; i++)
                    if (shelf->offshore[y * frame->width + x + i] < 1.1F * basin->margin)
                        noises.slope[i] = basin_gully_at(basin, shelf->offshore, middle, x + i, y);
                if (margin.largeness < 1) /* a large sea has its relief already */
                    fractal_add_row(&hills, (double)x, noise_row(frame, y), 1, count, 1,
                                    noises.abyss);
            }
            shape_run(margin, fields, &noises, y * frame->width + x, count, shelf);
        }
}

static Status measure_offshore(const Shelf *shelf, const Fields *fields, float margin) {
    const Frame *frame = &shelf->frame;
    const int64_t nodes = frame_cells(frame);
    TRY(distance_to_mask(frame, fields->land, 2 * margin + 8, shelf->offshore));
    for (int64_t i = 0; i < nodes; i++)
        shelf->offshore[i] = max_f(shelf->offshore[i] - 0.5F, LEAST_OFFSHORE);
    TRY(round_creases(frame, margin, shelf->offshore, fields->spare));
    for (int64_t i = 0; i < nodes; i++) {
        fields->spare[i] = fields->sea[i];
        fields->room[i] = fields->sea[i] * shelf->offshore[i] * shelf->offshore[i];
    }
    return basin_spread(frame, fields->room, fields->spare, ROOM_BLUR * margin, 0, 1e-9F);
}

/* Where a shelf is painted, the painting says where it ends, so the margin is only its shallows.
 * The result is in `sea`. */
static Status yield_to_paint(const Basin *basin, const Fields *fields) {
    const int64_t nodes = frame_cells(basin->frame);
    const float shelf_m = PAINTED_SHELF_BREAKS * (float)basin->shore->options->break_m;
    if (basin->largeness > 0) {
        PARALLEL_CELLS(nodes)
        for (int64_t i = 0; i < nodes; i++)
            fields->sea[i] *= fields->painted_m[i] < shelf_m;
        TRY(blur_frame(basin->frame, fields->sea, fmax(ROOM_BLUR * basin->margin, 1)));
    }
    PARALLEL_CELLS(nodes)
    for (int64_t i = 0; i < nodes; i++)
        fields->sea[i] =
            lerp_f(1, PAINTED_SHELF_MARGIN,
                   basin->largeness * smoothstep_f(0, FULL_SHELF_SHARE, fields->sea[i]));
    return OK;
}

static Status lay_basin(const Basin *basin, const Fields *fields) {
    const Frame *frame = basin->frame;
    const int64_t nodes = frame_cells(frame);
    /* Blurring its root keeps a shallow sea shallow beside a deep one. */
    PARALLEL_CELLS(nodes)
    for (int64_t i = 0; i < nodes; i++) {
        fields->abyss_m[i] = sqrtf(fields->painted_m[i]);
        fields->spare[i] = fields->sea[i];
    }
    TRY(basin_spread(frame, fields->abyss_m, fields->spare, fmax(ABYSS_BLUR * basin->margin, 1.5),
                     1, 1e-9F));
    const Fractal gullies =
        shore_noise(basin->shore, frame, NOISE_SLOPE,
                    0.42 * min_f((float)basin->shore->options->margin_m, LARGEST_SCALE_M), 4, 0.33);
    PARALLEL_FOR(y, 0, frame->height, nodes) {
        fractal_add_row(&gullies, 0, noise_row(frame, y), 1, frame->width, 1,
                        fields->gullies + y * frame->width);
        for (int64_t i = y * frame->width; i < (y + 1) * frame->width; i++)
            fields->abyss_m[i] *= fields->abyss_m[i];
    }
    TRY(basin_grade(basin));
    done_with(basin->shore, basin->shore->data->depth_m);
    TRY(basin_relieve(basin));
    return yield_to_paint(basin, fields);
}

static float largeness_of(const Frame *frame) {
    return (float)smoothstep_d(SEA_REFERENCE_WIDTH_M, LARGE_WIDTH_M, frame_world_width_m(frame));
}

Status shelf_make(const Shore *shore, Pool *pool, Shelf *shelf) {
    const CoastOptions *options = shore->options;
    const Frame *frame = &shelf->frame;
    shelf->frame = coarsen(shore->frame);
    const int64_t nodes = frame_cells(frame);
    Fields fields = {.land = POOL_ARRAY(pool, uint8_t, nodes)};
    float **const arrays[] = {&fields.sea,  &fields.painted_m, &fields.abyss_m, &fields.relief_m,
                              &fields.room, &fields.gullies,   &fields.spare,   &shelf->offshore};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = POOL_ARRAY(pool, float, nodes);
    shelf->depth_m = fields.spare;
    const float largeness = largeness_of(shore->frame);
    const Margin margin = {(float)options->margin_m,
                           (float)options->break_m,
                           HALVING_RELIEF_M * sqrtf((float)options->margin_m) * (1 + largeness),
                           (float)frame->cell_m,
                           (float)options->noise,
                           largeness};
    Basin basin = {shore,
                   frame,
                   .margin = margin.margin_m / margin.node_m,
                   min_f(margin.margin_m, LARGEST_SCALE_M) / margin.node_m,
                   margin.largeness,
                   fields.land,
                   fields.sea,
                   shelf->offshore,
                   fields.gullies,
                   fields.painted_m,
                   fields.abyss_m};
    TRY(tangents_make(frame, pool, &basin.tangents));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(shore->frame))
        for (int64_t x = 0; x < frame->width; x++)
            sample_node(shore, regrid_footprint(shore->frame, frame, x, y), &fields,
                        y * frame->width + x);
    done_with(shore, shore->data->depth_m);

    TRY(measure_offshore(shelf, &fields, basin.margin));
    for (int64_t i = 0; i < nodes; i++)
        fields.spare[i] = fields.land[i];
    TRY(basin_spread(frame, fields.relief_m, fields.spare, RELIEF_BLUR * basin.margin,
                     margin.halving_relief_m * lerp_f(1, OCEAN_ISLE_RELIEF, largeness),
                     lerp_f(ISLET_SHARE, OCEAN_ISLE_SHARE, largeness)));
    TRY(lay_basin(&basin, &fields));
    shape(&basin, margin, &fields, shelf);
    return OK;
}
