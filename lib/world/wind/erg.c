#include "world/wind/erg.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/noise.h"
#include "world/wind/field.h"
#include "world/wind/scour.h"

#define SECTOR_DEG 15  /* winds are rounded to this, so that like belts share a form */
#define BLUR_REACH 3.5 /* deviations */

const char *erg_layer_name(int layer) {
    static const char *const names[ERG_LAYERS] = {"dune_floor", "dune_supply", "dune_room",
                                                  "dune_form"};
    return names[layer];
}

/* The middle belt lies on the middle of the world, so that a small world has one wind. */
static double belt_wind_deg(const ErgSetting *setting, int belt) {
    const double *ends = setting->climate.latitude_deg;
    const int from_middle = belt - WIND_BELTS / 2;
    const Vec2 from = climate_wind_from(
        &setting->climate,
        (float)clamp_d((ends[0] + ends[1]) / 2 + from_middle * WIND_BELT_DEG, ends[0], ends[1]));
    return seam_wrap(SECTOR_DEG * floor(angle_deg(from.x, from.y) / SECTOR_DEG + 0.5), 360);
}

static bool same_form(DuneForm a, DuneForm b) {
    return a.wind_from_deg == b.wind_from_deg && a.spacing_m == b.spacing_m &&
           a.variability == b.variability;
}

static Status list_forms(ErgWork *work) {
    const ErgSetting *setting = work->setting;
    const double half_deg =
        (setting->climate.latitude_deg[1] - setting->climate.latitude_deg[0]) / 2;
    const int outermost = (int)(half_deg / WIND_BELT_DEG + 0.5), middle = WIND_BELTS / 2;
    Erg *erg = work->erg;
    erg->form_count = 1;
    for (int c = 0; c < GRID_MAX_LABELS; c++)
        for (int belt = 0; setting->sources[c].supply > 0 && belt < WIND_BELTS; belt++) {
            DuneForm form = setting->sources[c].form;
            if (isnan(form.wind_from_deg))
                form.wind_from_deg = belt_wind_deg(
                    setting, (int)clamp_i64(belt, middle - outermost, middle + outermost));
            int index = 1;
            while (index < erg->form_count && !same_form(erg->forms[index], form))
                index++;
            if (index == GRID_MAX_LABELS)
                return FAIL("the classes and the belts of wind make over %d kinds of dune; give "
                            "some classes a wind_from_deg",
                            GRID_MAX_LABELS - 1);
            erg->forms[index] = form;
            erg->form_count += index == erg->form_count;
            work->forms[c][belt] = (uint8_t)index;
        }
    return OK;
}

void sand_field_noise(const SandField *field, double wavelength, uint32_t use, float *values) {
    const Frame *frame = &field->frame;
    const Noise noise = noise_make(frame, wavelength, hash_stream(field->work->setting->seed, use));
    const double west = (double)frame_wrap_column(frame, frame->column) + 0.5;
    memory_set(values, 0, field->cells * (int64_t)sizeof *values);
    PARALLEL_FOR(y, 0, frame->height, field->cells)
        noise_add_row(&noise, west, (double)(frame->row + y) + 0.5, 1, frame->width, 1,
                      values + y * frame->width);
}

/* Gives the field its frame, which has no cells if the landmass has no sand. */
static void frame_field(SandField *field, const Landmass *landmass) {
    const ErgSetting *setting = field->work->setting;
    const Frame *map = setting->ground.frame;
    int64_t left = INT64_MAX, right = 0, top = INT64_MAX, bottom = 0;
    for (const Run *run = landmass->runs; run < landmass->runs + landmass->run_count; run++)
        for (int64_t i = 0; i < run->length; i++) {
            const int c = setting->classes ? setting->classes[run_start(map, run) + i] : 0;
            if (!(setting->sources[c].supply > 0))
                continue;
            if (!field->has_class[c])
                field->spacing_m = fmax(field->spacing_m, setting->sources[c].form.spacing_m);
            field->has_class[c] = true;
            const int64_t x = run_box_column(map, landmass, run) + i;
            left = min_i64(left, x), right = max_i64(right, x + 1);
            top = min_i64(top, run->row), bottom = max_i64(bottom, run->row + 1);
        }
    if (!right)
        return;
    field->frame = *map;
    const int64_t reach =
        (int64_t)(BLUR_REACH * sand_field_cells(field, field->spacing_m, THINNING_SPACINGS));
    /* A cell beyond the landmass shows where its shore is. */
    const int64_t across = map->sphere ? map->width : reach;
    left = landmass->column + max_i64(left - across, -1);
    right = landmass->column + min_i64(right + across, landmass->width + 1);
    if (!frame_wraps(map))
        left = max_i64(left, 0), right = min_i64(right, map->width);
    else if (landmass->rings || right - left >= map->width)
        left = 0, right = map->width;
    top = max_i64(max_i64(top - reach, landmass->row - 1), 0);
    bottom = min_i64(min_i64(bottom + reach, landmass->row + landmass->height + 1), map->height);
    field->frame.column += left, field->frame.width = right - left;
    field->frame.row += top, field->frame.height = bottom - top;
    field->cells = frame_cells(&field->frame);
}

static Status index_field(SandField *field, const Landmass *landmass) {
    const Frame *map = field->work->setting->ground.frame, *frame = &field->frame;
    field->on_map = POOL_ARRAY(&field->pool, int64_t, field->cells);
    TRY(pool_status(&field->pool));
    memory_set(field->on_map, -1, field->cells * (int64_t)sizeof *field->on_map);
    PARALLEL_FOR(r, 0, landmass->run_count, field->cells) {
        const Run *run = &landmass->runs[r];
        const int64_t y = run->row + map->row - frame->row;
        for (int64_t i = 0; y >= 0 && y < frame->height && i < run->length; i++) {
            const int64_t x = frame_wrap_x(map, run->column + i + map->column - frame->column);
            if (x >= 0 && x < frame->width)
                field->on_map[y * frame->width + x] = run_start(map, run) + i;
        }
    }
    return OK;
}

static Status work_field(void *context, const Landmass *landmass) {
    SandField field = {.work = context};
    frame_field(&field, landmass);
    if (!field.cells)
        return OK;
    Status status = index_field(&field, landmass);
    if (!status.failed)
        status = field.work->wet ? sand_field_floor(&field) : sand_field_supply(&field);
    pool_free(&field.pool);
    return status;
}

static bool is_given_water(const WaterGround *g, int64_t cell) {
    return ground_has_lake(g, cell) || (g->course_m && g->course_m[cell] > 0) ||
           (g->distributary && g->distributary[cell]);
}

/* The beds of given waters stay bare, and keep their bits. */
static void step_rock(const ErgWork *work) {
    const WaterGround *g = &work->setting->ground;
    PARALLEL_CELLS(frame_cells(g->frame))
    for (int64_t i = 0; i < frame_cells(g->frame); i++) {
        const bool is_stepped = work->erg->supply[i] > 0 && !is_given_water(g, i);
        work->rock_m[i] = is_stepped ? ceilf(g->height[i] / ERG_STEP_M) * ERG_STEP_M : g->height[i];
    }
}

static Status find_water(const ErgWork *work) {
    const ErgSetting *setting = work->setting;
    WaterGround ground = setting->ground;
    ground.height = work->rock_m;
    ground.dune_supply = work->erg->supply;
    TRY(scour_find_water(setting, &ground, work->wet));
    PARALLEL_CELLS(frame_cells(ground.frame))
    for (int64_t i = 0; i < frame_cells(ground.frame); i++)
        work->wet[i] = work->wet[i] & WATER_RUNS || is_given_water(&ground, i) ||
                       (setting->water_m && setting->water_m[i] > 0) ||
                       (ground.ice_m && ground.ice_m[i] > 0);
    return OK;
}

static Status find(ErgWork *work, Pool *pool) {
    const WaterGround *ground = &work->setting->ground;
    const int64_t cells = frame_cells(ground->frame);
    uint8_t *mask = POOL_ARRAY(pool, uint8_t, cells);
    TRY(pool_status(pool));
    TRY(list_forms(work));
    PARALLEL_CELLS(cells)
    for (int64_t i = 0; i < cells; i++) {
        mask[i] = fabsf(ground->height[i]) <= MAX_HEIGHT && (!ground->land || ground->land[i]);
        work->erg->floor_m[i] = ground->height[i];
    }
    Landmasses landmasses;
    TRY(landmasses_find(ground->frame, mask, pool, &landmasses));
    TRY(landmasses_each(&landmasses, work_field, work));
    step_rock(work);
    work->wet = mask;
    TRY(find_water(work));
    return landmasses_each(&landmasses, work_field, work);
}

Status erg_find(const ErgSetting *setting, Erg *erg, float *rock_m) {
    Pool pool = {0};
    const Status status = find(&(ErgWork){.setting = setting, .erg = erg, .rock_m = rock_m}, &pool);
    pool_free(&pool);
    return status;
}
