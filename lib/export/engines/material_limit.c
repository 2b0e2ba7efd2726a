#include "export/engines/material_limit.h"

#include "base/numeric.h"

enum { CORNERS = 4, MOST_CHUNKS = 1 << 22 };

Status quota_start(Quota *quota, Pool *pool) {
    if (quota->columns * quota->rows > MOST_CHUNKS)
        return FAIL("layers can be limited in at most %d chunks; use larger ones", MOST_CHUNKS);
    quota->fade = clamp_i64(quota->fade, 1, quota->quads);
    quota->chunks = POOL_ARRAY(pool, QuotaChunk, quota->columns * quota->rows);
    quota->anchors = POOL_ARRAY(pool, uint8_t, (quota->columns + 1) * (quota->rows + 1));
    return pool_status(pool);
}

static uint64_t bit(int material) {
    return (uint64_t)1 << material;
}

/* Over the chunks from (left, top) to (right, bottom), leaving out the materials of `skipped`; -1
 * if there is none. */
static int heaviest(const Quota *quota, int64_t left, int64_t top, int64_t right, int64_t bottom,
                    uint64_t skipped) {
    uint64_t sums[QUOTA_MATERIALS] = {0};
    for (int64_t y = max_i64(top, 0); y <= min_i64(bottom, quota->rows - 1); y++)
        for (int64_t x = max_i64(left, 0); x <= min_i64(right, quota->columns - 1); x++)
            for (int m = 0; m < QUOTA_MATERIALS; m++)
                sums[m] += quota->chunks[y * quota->columns + x].weights[m];
    int best = -1;
    for (int m = 0; m < QUOTA_MATERIALS; m++)
        if (sums[m] && !(skipped & bit(m)) && (best < 0 || sums[m] > sums[best]))
            best = m;
    return best;
}

static uint8_t *anchor(const Quota *quota, int64_t x, int64_t y, int corner) {
    return &quota->anchors[(y + corner / 2) * (quota->columns + 1) + x + corner % 2];
}

/* Keeps the anchors of `kept`, then the favoured, and then the heaviest. */
static void fill_chunk(const Quota *quota, int64_t x, int64_t y, uint64_t kept) {
    QuotaChunk *chunk = &quota->chunks[y * quota->columns + x];
    chunk->kept = kept;
    chunk->dropped = 0;
    const uint64_t waiting[] = {~quota->favoured, 0};
    for (int round = 0; round < COUNT_OF(waiting); round++)
        for (int m; (m = heaviest(quota, x, y, x, y,
                                  chunk->kept | chunk->dropped | waiting[round])) >= 0;) {
            const bool has_room = __builtin_popcountll(chunk->kept) < quota->limit;
            *(has_room ? &chunk->kept : &chunk->dropped) |= bit(m);
        }
}

static void count_drops(Quota *quota) {
    quota->chunks_that_drop = 0;
    for (int64_t i = 0; i < quota->columns * quota->rows; i++)
        quota->chunks_that_drop += quota->chunks[i].dropped != 0;
}

void quota_choose(Quota *quota) {
    for (int64_t i = 0; i < quota->columns * quota->rows; i++)
        fill_chunk(quota, i % quota->columns, i / quota->columns, 0);
    count_drops(quota);
    if (!quota->chunks_that_drop)
        return;
    /* A chunk with room for fewer than four anchors needs them all to be the same. */
    const int overall = heaviest(quota, 0, 0, quota->columns, quota->rows, 0);
    for (int64_t y = 0; y <= quota->rows; y++)
        for (int64_t x = 0; x <= quota->columns; x++)
            *anchor(quota, x, y, 0) =
                (uint8_t)(quota->limit < CORNERS ? overall
                                                 : heaviest(quota, x - 1, y - 1, x, y, 0));
    for (int64_t y = 0; y < quota->rows; y++)
        for (int64_t x = 0; x < quota->columns; x++) {
            uint64_t anchors = 0;
            for (int corner = 0; corner < CORNERS; corner++)
                anchors |= bit(*anchor(quota, x, y, corner));
            fill_chunk(quota, x, y, anchors);
        }
    count_drops(quota);
}

static int64_t steps_outside(const Quota *quota, int64_t place, int64_t chunk) {
    return max_i64(max_i64(chunk * quota->quads - place, place - (chunk + 1) * quota->quads), 0);
}

/* What is left of each slot: 0 in a chunk that drops it, rising smoothly to 1 at `fade` from it. */
static bool find_factors(const Quota *quota, int64_t column, int64_t row, int64_t chunk_x,
                         int64_t chunk_y, const Mix *mix, float factors[MIX_SLOTS]) {
    bool fades = false;
    for (int64_t y = max_i64(chunk_y - 1, 0); y <= min_i64(chunk_y + 1, quota->rows - 1); y++)
        for (int64_t x = max_i64(chunk_x - 1, 0); x <= min_i64(chunk_x + 1, quota->columns - 1);
             x++) {
            const uint64_t dropped = quota->chunks[y * quota->columns + x].dropped;
            const int64_t dx = steps_outside(quota, column, x), dy = steps_outside(quota, row, y);
            if (!dropped || dx * dx + dy * dy >= quota->fade * quota->fade)
                continue;
            const float t = sqrtf((float)(dx * dx + dy * dy)) / (float)quota->fade;
            for (int slot = 0; slot < MIX_SLOTS; slot++)
                if (mix->weight[slot] && dropped & bit(mix->material[slot])) {
                    factors[slot] = min_f(factors[slot], t * t * (3 - 2 * t));
                    fades = true;
                }
        }
    return fades;
}

static void fade_mix(const Quota *quota, int64_t column, int64_t row, Mix *mix) {
    const int64_t x = min_i64(column / quota->quads, quota->columns - 1);
    const int64_t y = min_i64(row / quota->quads, quota->rows - 1);
    float factors[MIX_SLOTS] = {1, 1, 1, 1}, shares[MIX_SLOTS + CORNERS] = {0}, kept = 0;
    if (!find_factors(quota, column, row, x, y, mix, factors))
        return;
    uint8_t materials[MIX_SLOTS + CORNERS] = {0};
    int count = 0;
    for (; count < MIX_SLOTS && mix->weight[count]; count++) {
        materials[count] = mix->material[count];
        kept += shares[count] = factors[count] * (float)mix->weight[count] / MIX_TOTAL;
    }
    /* kept (2 - kept) + (1 - kept)^2 = 1, and neither part jumps as `kept` falls to 0. */
    for (int i = 0; i < count; i++)
        shares[i] *= 2 - kept;
    const float east = (float)(column - x * quota->quads) / (float)quota->quads;
    const float south = (float)(row - y * quota->quads) / (float)quota->quads;
    for (int corner = 0; corner < CORNERS; corner++) {
        int at = 0;
        materials[count] = *anchor(quota, x, y, corner);
        while (materials[at] != materials[count])
            at++;
        count += at == count;
        shares[at] += (1 - kept) * (1 - kept) * (corner % 2 ? east : 1 - east) *
                      (corner / 2 ? south : 1 - south);
    }
    *mix = mix_of_shares(materials, shares, count);
}

void quota_apply(const Quota *quota, int64_t column, int64_t row, int64_t count, Mix *mixes) {
    for (int64_t i = 0; i < count && quota->chunks_that_drop; i++)
        fade_mix(quota, column + i, row, &mixes[i]);
}
