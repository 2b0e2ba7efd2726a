#include "export/engines/material_limit.h"

#include "base/numeric.h"

enum { CORNERS = 4, MOST_CHUNKS = 1 << 22 };

Status material_limit_start(MaterialLimit *limits, Pool *pool) {
    if (limits->columns * limits->rows > MOST_CHUNKS)
        return FAIL("layers can be limited in at most %d chunks; use larger ones", MOST_CHUNKS);
    limits->fade = clamp_i64(limits->fade, 1, limits->quads);
    limits->chunks = POOL_ARRAY(pool, LimitChunk, limits->columns * limits->rows);
    limits->anchors = POOL_ARRAY(pool, uint8_t, (limits->columns + 1) * (limits->rows + 1));
    return pool_status(pool);
}

static uint64_t bit(int material) {
    return (uint64_t)1 << material;
}

/* Over the chunks from (left, top) to (right, bottom), leaving out the materials of `skipped`; -1
 * if there is none. */
static int heaviest(const MaterialLimit *limits, int64_t left, int64_t top, int64_t right,
                    int64_t bottom, uint64_t skipped) {
    uint64_t sums[LIMIT_MATERIALS] = {0};
    for (int64_t y = max_i64(top, 0); y <= min_i64(bottom, limits->rows - 1); y++)
        for (int64_t x = max_i64(left, 0); x <= min_i64(right, limits->columns - 1); x++)
            for (int m = 0; m < LIMIT_MATERIALS; m++)
                sums[m] += limits->chunks[y * limits->columns + x].weights[m];
    int best = -1;
    for (int m = 0; m < LIMIT_MATERIALS; m++)
        if (sums[m] && !(skipped & bit(m)) && (best < 0 || sums[m] > sums[best]))
            best = m;
    return best;
}

static uint8_t *anchor(const MaterialLimit *limits, int64_t x, int64_t y, int corner) {
    return &limits->anchors[(y + corner / 2) * (limits->columns + 1) + x + corner % 2];
}

/* Keeps the anchors of `kept`, then the favoured, and then the heaviest. */
static void fill_chunk(const MaterialLimit *limits, int64_t x, int64_t y, uint64_t kept) {
    LimitChunk *chunk = &limits->chunks[y * limits->columns + x];
    chunk->kept = kept;
    chunk->dropped = 0;
    const uint64_t waiting[] = {~limits->favoured, 0};
    for (int round = 0; round < COUNT_OF(waiting); round++)
        for (int m; (m = heaviest(limits, x, y, x, y,
                                  chunk->kept | chunk->dropped | waiting[round])) >= 0;) {
            const bool has_room = __builtin_popcountll(chunk->kept) < limits->limit;
            *(has_room ? &chunk->kept : &chunk->dropped) |= bit(m);
        }
}

static void count_drops(MaterialLimit *limits) {
    limits->chunks_that_drop = 0;
    for (int64_t i = 0; i < limits->columns * limits->rows; i++)
        limits->chunks_that_drop += limits->chunks[i].dropped != 0;
}

void material_limit_choose(MaterialLimit *limits) {
    for (int64_t i = 0; i < limits->columns * limits->rows; i++)
        fill_chunk(limits, i % limits->columns, i / limits->columns, 0);
    count_drops(limits);
    if (!limits->chunks_that_drop)
        return;
    /* A chunk with room for fewer than four anchors needs them all to be the same. */
    const int overall = heaviest(limits, 0, 0, limits->columns, limits->rows, 0);
    for (int64_t y = 0; y <= limits->rows; y++)
        for (int64_t x = 0; x <= limits->columns; x++)
            *anchor(limits, x, y, 0) =
                (uint8_t)(limits->limit < CORNERS ? overall
                                                  : heaviest(limits, x - 1, y - 1, x, y, 0));
    for (int64_t y = 0; y < limits->rows; y++)
        for (int64_t x = 0; x < limits->columns; x++) {
            uint64_t anchors = 0;
            for (int corner = 0; corner < CORNERS; corner++)
                anchors |= bit(*anchor(limits, x, y, corner));
            fill_chunk(limits, x, y, anchors);
        }
    count_drops(limits);
}

void material_limit_share(MaterialLimit *limits) {
    uint64_t used = 0;
    for (int64_t i = 0; i < limits->columns * limits->rows; i++)
        used |= limits->chunks[i].kept | limits->chunks[i].dropped;
    if (__builtin_popcountll(used) > limits->limit)
        return;
    for (int64_t i = 0; i < limits->columns * limits->rows; i++)
        limits->chunks[i].kept = used;
    limits->limit = 0;
}

static int64_t steps_outside(const MaterialLimit *limits, int64_t place, int64_t chunk) {
    return max_i64(max_i64(chunk * limits->quads - place, place - (chunk + 1) * limits->quads), 0);
}

/* What is left of each slot: 0 in a chunk that drops it, rising smoothly to 1 at `fade` from it. */
static bool find_factors(const MaterialLimit *limits, int64_t column, int64_t row, int64_t chunk_x,
                         int64_t chunk_y, const Mix *mix, float factors[MIX_SLOTS]) {
    bool fades = false;
    for (int64_t y = max_i64(chunk_y - 1, 0); y <= min_i64(chunk_y + 1, limits->rows - 1); y++)
        for (int64_t x = max_i64(chunk_x - 1, 0); x <= min_i64(chunk_x + 1, limits->columns - 1);
             x++) {
            const uint64_t dropped = limits->chunks[y * limits->columns + x].dropped;
            const int64_t dx = steps_outside(limits, column, x), dy = steps_outside(limits, row, y);
            if (!dropped || dx * dx + dy * dy >= limits->fade * limits->fade)
                continue;
            const float t = sqrtf((float)(dx * dx + dy * dy)) / (float)limits->fade;
            for (int slot = 0; slot < MIX_SLOTS; slot++)
                if (mix->weight[slot] && dropped & bit(mix->material[slot])) {
                    factors[slot] = min_f(factors[slot], SMOOTHSTEP(t));
                    fades = true;
                }
        }
    return fades;
}

static void fade_mix(const MaterialLimit *limits, int64_t column, int64_t row, Mix *mix) {
    const int64_t x = min_i64(column / limits->quads, limits->columns - 1);
    const int64_t y = min_i64(row / limits->quads, limits->rows - 1);
    float factors[MIX_SLOTS] = {1, 1, 1, 1}, shares[MIX_SLOTS + CORNERS] = {0}, kept = 0;
    if (!find_factors(limits, column, row, x, y, mix, factors))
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
    const float east = (float)(column - x * limits->quads) / (float)limits->quads;
    const float south = (float)(row - y * limits->quads) / (float)limits->quads;
    for (int corner = 0; corner < CORNERS; corner++) {
        int at = 0;
        materials[count] = *anchor(limits, x, y, corner);
        while (materials[at] != materials[count])
            at++;
        count += at == count;
        shares[at] += (1 - kept) * (1 - kept) * (corner % 2 ? east : 1 - east) *
                      (corner / 2 ? south : 1 - south);
    }
    *mix = mix_of_shares(materials, shares, count);
}

void material_limit_apply(const MaterialLimit *limits, int64_t column, int64_t row, int64_t count,
                          Mix *mixes) {
    for (int64_t i = 0; i < count && limits->chunks_that_drop; i++)
        fade_mix(limits, column + i, row, &mixes[i]);
}
