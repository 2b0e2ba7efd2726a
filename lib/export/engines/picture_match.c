#include "export/engines/picture_match.h"

#include "base/hash.h"
#include "base/numeric.h"
#include "export/engines/preview.h"
#include "field/distance.h"

enum {
    SEA,
    LAND,
    NEITHER,
    KEY_BITS = 18, /* of a colour; one that was never seen is judged by fewer */
    LEVELS = 6,
    BLOCK_PIXELS = 8, /* the halves are blocks of this side, drawn by lot */
    FEWEST_PIXELS = 32,
    BAND_ROWS = 32,
};

/* An inked or smoothed coastline is neither land nor sea, up to this many pixels or half cells. */
#define COASTLINE 1.5F
#define SHORE_BAND 3.0F
#define MOST_DISTORTION 0.02

typedef struct {
    const Picture *picture;
    uint8_t *truth;
    float *from_coast;
    uint32_t (*votes)[2][2]; /* for each key of each level, by half and by truth */
} Scene;

static uint32_t channel_of(const Picture *picture, int64_t pixel, int channel) {
    const uint8_t *at =
        picture->pixels + (pixel * picture->channels + channel) * (picture->bits / 8);
    return (uint32_t)at[0] << 8 | at[picture->bits == 16];
}

/* A channel's top six bits, with two zeros after each. */
static uint32_t spread(uint32_t channel) {
    uint32_t bits = channel >> (16 - KEY_BITS / 3);
    bits = (bits | bits << 8) & 0x300f;
    bits = (bits | bits << 4) & 0x30c3;
    return (bits | bits << 2) & 0x9249;
}

/* The channels' bits, interleaved, so that a shorter key is a coarser colour. Greys have a table of
 * their own, which keeps all the bits of a heightmap. */
static uint32_t key_of(const Picture *picture, int64_t pixel) {
    uint32_t rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = channel_of(picture, pixel, picture->channels < 3 ? 0 : c);
    if (rgb[0] == rgb[1] && rgb[1] == rgb[2])
        return 1U << KEY_BITS | rgb[0] << (KEY_BITS - 16);
    return spread(rgb[0]) << 2 | spread(rgb[1]) << 1 | spread(rgb[2]);
}

static int64_t slot_of(uint32_t key, int level) {
    return (key | 2U << KEY_BITS) >> 3 * level;
}

static int half_of(const Picture *picture, int64_t pixel) {
    return (int)(hash_at(0, (int32_t)(pixel % picture->width / BLOCK_PIXELS),
                         (int32_t)(pixel / picture->width / BLOCK_PIXELS)) &
                 1);
}

/* NaN if either side has too few pixels between those distances from the coast. */
static double score(const Scene *scene, float nearest, float farthest) {
    const Picture *picture = scene->picture;
    double totals[2] = {0}, right[2] = {0};
    memset(scene->votes, 0, sizeof *scene->votes << (KEY_BITS + 2));
    for (int is_scoring = 0; is_scoring < 2; is_scoring++)
        for (int64_t i = 0; i < picture->width * picture->height; i++) {
            const int truth = scene->truth[i];
            if (truth == NEITHER || scene->from_coast[i] < nearest ||
                scene->from_coast[i] >= farthest)
                continue;
            const uint32_t key = key_of(picture, i);
            const int half = half_of(picture, i);
            totals[truth] += !is_scoring;
            double lead = 0;
            for (int level = 0; level < LEVELS && lead == 0; level++) {
                uint32_t(*votes)[2] = scene->votes[slot_of(key, level)];
                if (is_scoring)
                    lead = votes[!half][truth] / totals[truth] -
                           votes[!half][!truth] / fmax(totals[!truth], 1);
                else
                    votes[half][truth]++;
            }
            right[truth] += !is_scoring ? 0 : lead == 0 ? 0.5 : lead > 0;
        }
    return fmin(totals[SEA], totals[LAND]) < FEWEST_PIXELS
               ? NAN
               : (right[SEA] / totals[SEA] + right[LAND] / totals[LAND]) / 2;
}

/* Row by row if a pixel is not quite square; in bands it is several times quicker. */
static Status read_truth(const Scene *scene, Mosaic *ground, const double window_m[4], Pool *pool) {
    const Picture *picture = scene->picture;
    const double step_m = window_m[2] / (double)picture->width,
                 row_m = window_m[3] / (double)picture->height;
    const int64_t band = fabs(row_m - step_m) < 1e-9 * step_m ? BAND_ROWS : 1;
    float *land = POOL_ARRAY(pool, float, picture->width *band),
          *water = POOL_ARRAY(pool, float, picture->width *band);
    uint8_t *sides[2] = {POOL_ARRAY(pool, uint8_t, picture->width * picture->height),
                         POOL_ARRAY(pool, uint8_t, picture->width * picture->height)};
    float *from_side = POOL_ARRAY(pool, float, picture->width * picture->height);
    TRY(pool_status(pool));
    for (int64_t y = 0; y < picture->height; y += band) {
        const Posts rows = {window_m[0] + step_m / 2,
                            window_m[1] + window_m[3] - ((double)y + 0.5) * row_m, step_m,
                            .width = picture->width, .height = min_i64(band, picture->height - y)};
        TRY(preview_land(ground, rows, land));
        if (mosaic_layer(ground, "water"))
            TRY(mosaic_values(ground, "water", rows, water));
        for (int64_t x = 0, i = y * picture->width; x < rows.width * rows.height; x++, i++) {
            const bool is_clear = picture->channels % 2 == 0 &&
                                  channel_of(picture, i, picture->channels - 1) < 0x8000;
            sides[SEA][i] = land[x] == 0;
            sides[LAND][i] = land[x] > 0;
            scene->truth[i] =
                is_clear || isnan(land[x]) || (land[x] > 0 && water[x] > 0) ? NEITHER : land[x] > 0;
        }
    }
    const Frame frame = frame_of_world(picture->width, picture->height, 1, false);
    const float reach =
        fmaxf(COASTLINE, (float)(mosaic_frame(ground)->cell_m / step_m)) + SHORE_BAND;
    for (int side = 0; side < 2; side++) {
        TRY(distance_to_mask(&frame, sides[side], reach, from_side));
        for (int64_t i = 0; i < picture->width * picture->height; i++)
            scene->from_coast[i] =
                max_f(scene->from_coast[i], from_side[i] - reach + SHORE_BAND + 1);
    }
    return OK;
}

static Status measure(const Picture *picture, Mosaic *ground, const double window_m[4], Pool *pool,
                      PictureMatch *agreement) {
    const int64_t count = picture->width * picture->height;
    Scene scene = {picture, POOL_ARRAY(pool, uint8_t, count), POOL_ARRAY(pool, float, count), NULL};
    scene.votes = pool_take(pool, 4 << KEY_BITS, sizeof *scene.votes);
    TRY(pool_status(pool));
    TRY(read_truth(&scene, ground, window_m, pool));
    *agreement = (PictureMatch){score(&scene, 1, INFINITY), score(&scene, 1, SHORE_BAND + 0.5F)};
    return isnan(agreement->shore)
               ? FAIL("the ground has too little coast there, at this size, to tell a picture by")
               : OK;
}

Status picture_match(const Picture *picture, Mosaic *ground, const double window_m[4],
                     PictureMatch *agreement) {
    if (!(window_m[2] > 0 && window_m[3] > 0))
        return FAIL("the window needs a width and a height above 0");
    const double rows = (double)picture->width * window_m[3] / window_m[2];
    if (fabs(rows - (double)picture->height) > 1 + MOST_DISTORTION * rows)
        return FAIL("its %lld x %lld pixels are not the shape of %.6g x %.6g m of ground; give the "
                    "--window-m that it covers",
                    (long long)picture->width, (long long)picture->height, window_m[2],
                    window_m[3]);
    Pool pool = {0};
    const Status status = measure(picture, ground, window_m, &pool, agreement);
    pool_free(&pool);
    return status;
}
