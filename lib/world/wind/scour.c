#include "world/wind/scour.h"

#include "base/parallel.h"
#include "field/distance.h"
#include "world/rivers/kept.h"

static Status route(const ErgSetting *setting, const WaterGround *ground, KeptWaters *kept) {
    Drainage *d = kept->d;
    const Lock *culprit;
    Channels channels;
    TRY(drainage_load(d, ground, &setting->water));
    TRY(drainage_link(d));
    if (kept->count)
        TRY(kept_load(kept, &culprit));
    TRY(drainage_find_ponds(d));
    TRY(drainage_take_rain(d));
    TRY(drainage_gather(d));
    TRY(kept_choose_channels(kept));
    return channels_find(d, &channels);
}

Status scour_find_water(const ErgSetting *setting, const WaterGround *ground, uint8_t *water) {
    const Frame *frame = ground->frame;
    Drainage d = {0};
    KeptWaters kept = {&d, setting->locks, .count = setting->lock_count};
    const Status status = route(setting, ground, &kept);
    PARALLEL_FOR(y, 0, status.failed ? 0 : frame->height, frame_cells(frame))
        for (int64_t x = 0; x < frame->width; x++) {
            const int64_t cell = lattice_at(&d.lattice, x, y);
            water[y * frame->width + x] =
                (d.marks[cell] & (MARK_CHANNEL | MARK_LAKE) ? WATER_RUNS : 0) |
                (drainage_kept(&d, cell) & KEPT_GROUND ? WATER_LOCKED : 0);
        }
    list_free(&kept.steps);
    drainage_free(&d);
    return status;
}

static float stepped(float metres) {
    return floorf(metres / ERG_STEP_M + 0.5F) * ERG_STEP_M;
}

static void thin_cell(const LaidSand *sand, int64_t i, float share) {
    const float rock_m = sand->height_m[i] - sand->depth_m[i];
    sand->depth_m[i] = stepped(share * sand->depth_m[i]);
    sand->height_m[i] = rock_m + sand->depth_m[i];
    sand->floor_m[i] = min_f(sand->floor_m[i], lerp_f(rock_m, sand->floor_m[i], share));
    sand->room[i] *= share;
}

static Status scour_in(const ErgSetting *setting, float bank, const LaidSand *sand, Pool *pool,
                       int64_t *buried) {
    const Frame *frame = setting->ground.frame;
    const int64_t cells = frame_cells(frame);
    uint8_t *water = POOL_ARRAY(pool, uint8_t, cells), *mask = POOL_ARRAY(pool, uint8_t, cells);
    float *distance = POOL_ARRAY(pool, float, cells);
    TRY(pool_status(pool));
    for (int64_t i = 0; i < cells; i++)
        if (sand->depth_m[i] > 0) { /* a blend has left the steps */
            sand->height_m[i] = stepped(sand->height_m[i]);
            sand->depth_m[i] = stepped(sand->depth_m[i]);
        }
    TRY(scour_find_water(setting, &setting->ground, water));
    for (int64_t i = 0; i < cells; i++)
        *buried += mask[i] = water[i] == WATER_RUNS && sand->room[i] + sand->depth_m[i] > 0;
    if (!*buried)
        return OK;
    TRY(distance_to_mask(frame, mask, CLEAR_CELLS + bank, distance));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++)
        if (!(water[i] & WATER_LOCKED) && distance[i] < CLEAR_CELLS + bank)
            thin_cell(sand, i, smoothstep_f(0, bank, distance[i] - CLEAR_CELLS));
    return OK;
}

Status scour(const ErgSetting *setting, double bank_m, const LaidSand *sand, int64_t *buried) {
    Pool pool = {0};
    *buried = 0;
    const float bank = (float)fmax(bank_m / setting->ground.frame->cell_m, 1);
    const Status status = scour_in(setting, bank, sand, &pool, buried);
    pool_free(&pool);
    return status;
}
