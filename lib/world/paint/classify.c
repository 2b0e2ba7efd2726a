/* A pixel takes the class of the nearest colour, unless it is a fringe: a blend that happens to be
 * near some third class. Anchors vote on that. They are the pixels that match the legend exactly,
 * or whose colour is used as flat paint, and they never change. A blend that is too wide for a
 * vote is unmixed instead. */
#include "world/paint/classify.h"

#include "base/numeric.h"
#include "base/parallel.h"
#include "field/dissolve.h"
#include "world/paint/blend.h"

enum {
    VOTE_RADIUS = 8,
    MAX_VOTERS = 16,
    MOST_FLAT_COLORS = 64,  /* of a picture that was painted in flat colours */
    ROUNDING_DISTANCE2 = 3, /* one code in each channel */
    BLEND_SLACK = 16,       /* how far outside its sources a blend may fall, in each channel */
    SOFT_SQUARE = 5,        /* a fringe fills no square of this many pixels a side */
    OWN_COLOR_RADIUS = 24,  /* a thin mark this near a class's colour is taken to be that class */
};

typedef struct {
    int32_t distance2;
    uint8_t class_index;
    bool is_anchor;
    bool is_loose; /* neither in the legend nor solid paint */
} Match;

typedef struct {
    const Census *census;
    const Match *matches; /* by paint */
    bool wrap;
} Vote;

/* The anchors' paints around a pixel, and the box in RGB that their blends lie in. */
typedef struct {
    uint32_t paints[MAX_VOTERS];
    int count, low[3], high[3], support;
} Voters;

static Match match_paint(const Palette *palette, const Paint *paint) {
    if (paint->rgb == COLOR_CLEAR)
        return (Match){0, (uint8_t)palette->transparent, true, false};
    const Swatch *swatch = &palette->swatches[palette_nearest(palette, paint->rgb)];
    const int distance2 = color_distance2(swatch->rgb, paint->rgb);
    return (Match){distance2, swatch->class_index, distance2 == 0 || paint->is_flat,
                   distance2 > 0 && !paint->is_solid};
}

static void hear(const Vote *vote, uint32_t paint, uint8_t own_class, Voters *voters) {
    const uint32_t rgb = vote->census->paints[paint].rgb;
    if (!vote->matches[paint].is_anchor || rgb == COLOR_CLEAR)
        return;
    voters->support += vote->matches[paint].class_index == own_class;
    for (int i = 0; i < voters->count; i++)
        if (voters->paints[i] == paint)
            return;
    if (voters->count < MAX_VOTERS)
        voters->paints[voters->count++] = paint;
    for (int c = 0; c < 3; c++) {
        voters->low[c] = (int)min_i64(voters->low[c], color_channel(rgb, c));
        voters->high[c] = (int)max_i64(voters->high[c], color_channel(rgb, c));
    }
}

static void hear_ring(const Vote *vote, int64_t x, int64_t y, int64_t radius, uint8_t own_class,
                      Voters *voters) {
    const Census *census = vote->census;
    for (int64_t row = max_i64(y - radius, 0); row <= min_i64(y + radius, census->height - 1);
         row++) {
        const int64_t step = row == y - radius || row == y + radius ? 1 : 2 * radius;
        for (int64_t column = x - radius; column <= x + radius; column += step)
            if (vote->wrap || (column >= 0 && column < census->width))
                hear(vote, census->pixels[row * census->width + wrap_i64(column, census->width)],
                     own_class, voters);
    }
}

static bool is_blend(const Voters *voters, uint32_t rgb) {
    for (int c = 0; c < 3; c++)
        if (color_channel(rgb, c) < voters->low[c] - BLEND_SLACK ||
            color_channel(rgb, c) > voters->high[c] + BLEND_SLACK)
            return false;
    return true;
}

static uint8_t hold_vote(const Vote *vote, int64_t x, int64_t y) {
    const Census *census = vote->census;
    const uint32_t paint = census->pixels[y * census->width + x], rgb = census->paints[paint].rgb;
    const Match own = vote->matches[paint];
    Voters voters = {.low = {255, 255, 255}};
    /* The window grows until it holds what the colour could be a blend of. */
    for (int64_t radius = 1; radius <= VOTE_RADIUS && !is_blend(&voters, rgb); radius++) {
        hear_ring(vote, x, y, radius, own.class_index, &voters);
        if (voters.support && radius == 1)
            return own.class_index;
    }
    if (!voters.count ||
        (!is_blend(&voters, rgb) && own.distance2 <= OWN_COLOR_RADIUS * OWN_COLOR_RADIUS))
        return own.class_index;
    uint32_t nearest = voters.paints[0];
    for (int i = 1; i < voters.count; i++) {
        const uint32_t a = census->paints[voters.paints[i]].rgb, b = census->paints[nearest].rgb;
        const int closer = color_distance2(b, rgb) - color_distance2(a, rgb);
        nearest = closer > 0 || (closer == 0 && a < b) ? voters.paints[i] : nearest;
    }
    return vote->matches[nearest].class_index;
}

static Status check_paints(const Census *census, const Palette *palette) {
    for (int64_t i = 0; i < census->count; i++) {
        const Paint *paint = &census->paints[i];
        if (paint->rgb == COLOR_CLEAR && palette->transparent < 0)
            return FAIL(
                "%lld pixels are transparent, as at %lld,%lld, but the legend has no sea or "
                "\"transparent\" class for them",
                (long long)paint->pixels, (long long)(paint->first % census->width),
                (long long)(paint->first / census->width));
        if (paint->rgb != COLOR_CLEAR && !palette->swatch_count)
            return FAIL("it has opaque pixels, but no class of the legend has a colour");
    }
    return OK;
}

/* `blended` counts, by paint, the pixels that lie in a soft edge between two classes. It is NULL if
 * the picture has no such edges. */
static void tally(const Census *census, const Palette *palette, const Match *matches,
                  const uint32_t *blended, ClassifyReport *report) {
    int listed = 0;
    for (int64_t i = 0; i < census->count; i++) {
        const Paint *paint = &census->paints[i];
        report->transparent += paint->rgb == COLOR_CLEAR ? paint->pixels : 0;
        report->inexact += matches[i].distance2 ? paint->pixels : 0;
        if (matches[i].distance2 <= palette->far * palette->far ||
            (blended && 2 * (int64_t)blended[i] > paint->pixels))
            continue;
        report->strays += paint->pixels;
        if (listed < STRAY_COLORS)
            report->commonest_strays[listed++] = *paint;
    }
}

/* A picture that is a little off the legend's colours all over, as after a change of profile, has
 * lost nothing, and a JPEG has countless flat blocks. But where a few flat colours stand beside
 * exact ones, or two fall to one class, they were painted as something else. */
static void find_orphans(const Census *census, const Palette *palette, const Match *matches,
                         bool is_soft, ClassifyReport *report) {
    int64_t paints[256] = {0}, inexact = 0, exact = 0;
    for (int64_t i = 0; i < census->count; i++)
        if (census->paints[i].is_flat && census->paints[i].rgb != COLOR_CLEAR) {
            paints[matches[i].class_index]++;
            inexact += matches[i].distance2 > 0;
            exact += matches[i].distance2 == 0;
        }
    for (int64_t i = 0, listed = 0; i < census->count && listed < STRAY_COLORS; i++) {
        const Match match = matches[i];
        if (census->paints[i].is_flat && !(is_soft && match.is_loose) &&
            match.distance2 > ROUNDING_DISTANCE2 &&
            match.distance2 <= palette->far * palette->far && inexact <= MOST_FLAT_COLORS &&
            (paints[match.class_index] > 1 || exact > inexact)) {
            report->borrowed[listed] = match.class_index;
            report->orphans[listed++] = census->paints[i];
        }
    }
}

/* Whether the square whose north-west corner is here holds only loose pixels. */
static bool starts_soft_square(const Vote *vote, int64_t x, int64_t y) {
    const Census *census = vote->census;
    if (x < 0 || y < 0 || x + SOFT_SQUARE > census->width || y + SOFT_SQUARE > census->height)
        return false;
    for (int64_t row = y; row < y + SOFT_SQUARE; row++)
        for (int64_t column = x; column < x + SOFT_SQUARE; column++)
            if (!vote->matches[census->pixels[row * census->width + column]].is_loose)
                return false;
    return true;
}

static bool is_in_soft_square(const Vote *vote, int64_t x, int64_t y) {
    for (int n = 0; n < SOFT_SQUARE * SOFT_SQUARE; n++)
        if (starts_soft_square(vote, x - n % SOFT_SQUARE, y - n / SOFT_SQUARE))
            return true;
    return false;
}

/* Every square holds one pixel of a lattice, so a flat painting is cleared at little cost. */
static bool has_soft_square(const Vote *vote) {
    const Census *census = vote->census;
    for (int64_t y = 0; y < census->height && census->count > MOST_FLAT_COLORS / 4;
         y += SOFT_SQUARE)
        for (int64_t x = 0; x < census->width; x += SOFT_SQUARE)
            if (vote->matches[census->pixels[y * census->width + x]].is_loose &&
                is_in_soft_square(vote, x, y))
                return true;
    return false;
}

static uint8_t unmix(const Blends *blends, int64_t x, int64_t y, uint32_t *blended) {
    const int64_t i = y * blends->census->width + x;
    const Blend blend = blend_at(blends, x, y);
    if (blend.misfit <= blends->palette->far &&
        blends->plateaus.change[i] > blends->plateaus.level) {
#pragma omp atomic
        blended[blends->census->pixels[i]]++;
    }
    return blend.class_index;
}

static Status assign(const Vote *vote, const Palette *palette, Pool *pool, uint8_t *classes,
                     ClassifyReport *report) {
    const Census *census = vote->census;
    const bool is_soft = has_soft_square(vote);
    uint32_t *blended = is_soft ? POOL_ARRAY(pool, uint32_t, census->count) : NULL;
    Blends blends = {0};
    if (is_soft)
        TRY(blends_start(census, palette, vote->wrap, pool, &blends));
    int64_t outvoted = 0;
    PARALLEL_FOR_WITH(y, 0, census->height, census->width * census->height, reduction(+ : outvoted))
        for (int64_t x = 0, i = y * census->width; x < census->width; x++, i++) {
            const Match match = vote->matches[census->pixels[i]];
            classes[i] = match.is_loose && is_soft && is_in_soft_square(vote, x, y)
                             ? unmix(&blends, x, y, blended)
                         : match.is_anchor ? match.class_index
                                           : hold_vote(vote, x, y);
            outvoted += classes[i] != match.class_index;
        }
    report->outvoted = outvoted;
    tally(census, palette, vote->matches, blended, report);
    find_orphans(census, palette, vote->matches, is_soft, report);
    return OK;
}

static Status match_paints(const Census *census, const Palette *palette, Pool *pool,
                           Match **found) {
    Match *matches = *found = POOL_ARRAY(pool, Match, census->count);
    TRY(pool_status(pool));
    PARALLEL_FOR(i, 0, census->count, census->count)
        matches[i] = match_paint(palette, &census->paints[i]);
    return OK;
}

Status classify_finds_softness(const Census *census, const Palette *palette, bool *is_soft) {
    Pool pool = {0};
    Match *matches;
    TRY(match_paints(census, palette, &pool, &matches));
    *is_soft = has_soft_square(&(Vote){census, matches, false});
    pool_free(&pool);
    return OK;
}

Status classify(const Census *census, const Palette *palette, bool wrap, uint8_t *classes,
                ClassifyReport *report) {
    *report = (ClassifyReport){0};
    TRY(check_paints(census, palette));
    Pool pool = {0};
    Match *matches;
    TRY(match_paints(census, palette, &pool, &matches));
    const Status status = assign(&(Vote){census, matches, wrap}, palette, &pool, classes, report);
    pool_free(&pool);
    TRY(status);
    const Frame frame = frame_of_world(census->width, census->height, 1, wrap);
    ClassRole roles[256];
    for (int c = 0; c < 256; c++)
        roles[c] = palette->is_stroke[c] ? CLASS_DISSOLVES : CLASS_SPREADS;
    TRY(dissolve_classes(&frame, roles, classes, &report->strokes));
    return palette->is_stroke[classes[0]]
               ? FAIL("every pixel is a stroke, so there is no class for them to take")
               : OK;
}
