#include "draw/relief/washes.h"

#include "base/parallel.h"
#include "field/blur.h"
#include "grid/bilinear.h"
#include "world/climate/biome.h"

/* In blocks. Sea ice comes in whole months, whose steps must not show. */
#define FROZEN_SIGMA 2.2
#define HARSH_SIGMA 1.0

static const float HARSHNESS[256] = {[BIOME_ICE] = -1,          [BIOME_TUNDRA] = -1,
                                     [BIOME_TAIGA] = -0.3F,     [BIOME_COLD_DESERT] = 0.85F,
                                     [BIOME_STEPPE] = 0.45F,    [BIOME_DESERT] = 1,
                                     [BIOME_SHRUBLAND] = 0.55F, [BIOME_SAVANNA] = 0.2F};

static void sum_blocks(const Frame *frame, const uint8_t *biome, const uint8_t *months,
                       const Washes *washes, float *sea, float *land) {
    const Frame *blocks = &washes->blocks;
    PARALLEL_FOR(row, 0, blocks->height, frame_cells(frame))
        for (int64_t y = row * frame->height / blocks->height;
             y < (row + 1) * frame->height / blocks->height; y++)
            for (int64_t column = 0, x = 0; column < blocks->width; column++)
                for (const int64_t end = (column + 1) * frame->width / blocks->width; x < end;
                     x++) {
                    const int64_t cell = y * frame->width + x, block = row * blocks->width + column;
                    const bool is_sea = biome[cell] == BIOME_SEA || biome[cell] == BIOME_SEA_ICE;
                    const float frozen =
                        months ? (float)months[cell] / 12 : (float)(biome[cell] == BIOME_SEA_ICE);
                    (is_sea ? sea : land)[block]++;
                    washes->frozen[block] += is_sea ? frozen : 0;
                    washes->harsh[block] += HARSHNESS[biome[cell]];
                }
}

Status washes_make(const Frame *frame, const uint8_t *biome, const uint8_t *months, Pool *pool,
                   Washes *washes) {
    const int64_t side = ceil_div(max_i64(frame->width, frame->height), WASH_BLOCKS);
    const Frame blocks = frame_of_world(ceil_div(frame->width, side), ceil_div(frame->height, side),
                                        1, frame_wraps(frame));
    const int64_t count = frame_cells(&blocks);
    *washes = (Washes){blocks, POOL_ARRAY(pool, float, count), POOL_ARRAY(pool, float, count)};
    float *sea = POOL_ARRAY(pool, float, count), *land = POOL_ARRAY(pool, float, count);
    TRY(pool_status(pool));
    sum_blocks(frame, biome, months, washes, sea, land);
    TRY(blur_frame_weighted(&blocks, washes->frozen, sea, FROZEN_SIGMA));
    return blur_frame_weighted(&blocks, washes->harsh, land, HARSH_SIGMA);
}

Wash wash_at(const Washes *washes, const Frame *frame, int64_t x, int64_t y) {
    const int64_t width = washes->blocks.width, height = washes->blocks.height;
    const float east = ((float)x + 0.5F) * (float)width / (float)frame->width - 0.5F;
    const float south = ((float)y + 0.5F) * (float)height / (float)frame->height - 0.5F;
    const int64_t column = floor_i32(east), row = floor_i32(south);
    const int64_t west = extend_i64(column, width, washes->blocks.wrap),
                  next = extend_i64(column + 1, width, washes->blocks.wrap);
    const int64_t above = max_i64(row, 0) * width, below = min_i64(row + 1, height - 1) * width;
    float values[2];
    for (int i = 0; i < 2; i++) {
        const float *field = i ? washes->harsh : washes->frozen;
        values[i] = bilerp_f(field[above + west], field[above + next], field[below + west],
                             field[below + next], east - (float)column, south - (float)row);
    }
    return (Wash){values[0], values[1]};
}
