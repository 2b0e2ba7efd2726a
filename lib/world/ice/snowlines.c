/* The heights above which ice gathers, in the ice age and today. */
#include "base/parallel.h"
#include "world/ice/icefield.h"

/* The climate has ice where the warmest month is at 0 C. In the Alps the year's mean is this there.
 */
#define SNOWLINE_YEAR_C (-6.0F)
#define ICE_AGE_DROP_M 1200.0F /* of the Alps' snowline at the last glacial maximum */
#define ICE_AGE_SHARE 0.4      /* of today's share of the relief */
/* A share is of this at least, so that low islets get no ice caps. */
#define LEAST_RELIEF_M 400.0F
#define BARE_SHARE 0.5F     /* of the relief: how far the line lies above other classes' ground */
#define BORDER_CIRQUES 1.2F /* over which one class's line gives way to the next */
#define SLOPE_STEPS 1024.0F /* slopes are summed as integers, so in any order */
#define STEEPEST_COUNTED 4.0F

enum { SURVEYED_CELLS = 256 }; /* at a time */

static int class_at(const IceData *data, int64_t cell) {
    return data->classes ? data->classes[cell] : 0;
}

/* NaN leaves it to the climate. */
static float given_m(const Icefield *f, int c, int epoch) {
    const IceClass *class = &f->options->classes[c];
    const IceSurvey *survey = &f->surveys[c];
    const float relief_m = max_f(survey->relief_m, LEAST_RELIEF_M * f->scale);
    const double share = class->snowline_share[epoch];
    if (!isnan(class->snowline_m[epoch]))
        return (float)class->snowline_m[epoch];
    if (!isnan(share) || epoch == EPOCH_TODAY)
        return (float)(survey->low_m + share * relief_m);
    if (!isnan(class->snowline_m[EPOCH_TODAY]))
        return NAN;
    return (float)(survey->low_m + ICE_AGE_SHARE * class->snowline_share[EPOCH_TODAY] * relief_m);
}

void snowlines_survey(Icefield *f, const Landmass *mass) {
    const IceData *data = f->data;
    float low_m[GRID_MAX_LABELS], high_m[GRID_MAX_LABELS];
    int64_t counts[GRID_MAX_LABELS] = {0}, steps[GRID_MAX_LABELS] = {0};
    int64_t squares[GRID_MAX_LABELS] = {0};
    for (int c = 0; c < GRID_MAX_LABELS; c++) {
        low_m[c] = INFINITY;
        high_m[c] = -INFINITY;
    }
    PARALLEL_FOR_WITH(r, 0, mass->run_count, mass->cells, reduction(+ : counts, steps, squares)
                      reduction(min : low_m) reduction(max : high_m))
        for (Run run = mass->runs[r]; run.length > 0;
             run.column += SURVEYED_CELLS, run.length -= SURVEYED_CELLS) {
            const Run part = {run.row, run.column, (int32_t)min_i64(run.length, SURVEYED_CELLS)};
            const int64_t weight = icefield_row_weight(data->frame, run.row);
            float slopes[SURVEYED_CELLS];
            run_slopes(data->frame, data->old_height_m, part, slopes);
            for (int64_t x = 0, i = run_start(data->frame, &part); x < part.length; x++, i++) {
                const int c = class_at(data, i);
                const int64_t step =
                    1 + (int64_t)(min_f(slopes[x], STEEPEST_COUNTED) * SLOPE_STEPS);
                counts[c] += weight;
                steps[c] += weight * step;
                squares[c] += weight * step * step;
                low_m[c] = min_f(low_m[c], data->old_height_m[i]);
                high_m[c] = max_f(high_m[c], data->old_height_m[i]);
            }
        }
    int64_t most = 0;
    for (int c = 0; c < GRID_MAX_LABELS; c++) {
        if (!counts[c])
            continue;
        f->surveys[c] = (IceSurvey){low_m[c], max_f(high_m[c] - low_m[c], 1),
                                    .slope = (float)squares[c] / (float)steps[c] / SLOPE_STEPS};
        for (int epoch = 0; epoch < EPOCHS; epoch++)
            f->surveys[c].snowline_m[epoch] = given_m(f, c, epoch);
        if (f->options->classes[c].gathers_ice && counts[c] > most) {
            most = counts[c];
            f->main = f->surveys[c];
        }
    }
}

/* The warmest month of a row of the map. */
static float sea_level_c(const Icefield *f, int64_t y) {
    const double *latitude_deg = f->options->climate.latitude_deg;
    const double north = frame_north_m(f->data->frame, y) / frame_world_height_m(f->data->frame);
    return climate_summer_sea_level_c(
        &f->options->climate, (float)(latitude_deg[0] * (1 - north) + latitude_deg[1] * north));
}

/* Both lines at a cell of the map. */
static void lines_at(const Icefield *f, int64_t cell, float sea_c, float line_m[EPOCHS]) {
    const IceData *data = f->data;
    const int c = class_at(data, cell);
    const float z = data->old_height_m[cell];
    if (!f->options->classes[c].gathers_ice) {
        line_m[EPOCH_TODAY] = line_m[EPOCH_ICE_AGE] = z + BARE_SHARE * f->main.relief_m;
        return;
    }
    const float *given = f->surveys[c].snowline_m;
    const float m_per_c = 1000 / max_f((float)f->options->climate.lapse_c_km, 0.1F);
    const float summer_c = data->summer_c        ? data->summer_c[cell]
                           : data->temperature_c ? data->temperature_c[cell] - SNOWLINE_YEAR_C
                                                 : NAN;
    line_m[EPOCH_TODAY] = !isnan(given[EPOCH_TODAY])     ? given[EPOCH_TODAY]
                          : fabsf(summer_c) < MAX_HEIGHT ? z + summer_c * m_per_c
                                                         : sea_c * m_per_c;
    line_m[EPOCH_ICE_AGE] =
        isnan(given[EPOCH_ICE_AGE]) ? line_m[EPOCH_TODAY] - ICE_AGE_DROP_M : given[EPOCH_ICE_AGE];
}

int64_t snowlines_mark(const Icefield *f, const Landmass *mass, uint8_t *is_snowy) {
    int64_t count = 0;
    PARALLEL_FOR_WITH(r, 0, mass->run_count, mass->cells, reduction(+ : count)) {
        const Run *run = &mass->runs[r];
        const int64_t from = run_start(f->data->frame, run), to = icefield_run_start(f, run);
        const float sea_c = sea_level_c(f, run->row);
        const int64_t weight = icefield_row_weight(f->data->frame, run->row);
        for (int64_t x = 0; x < run->length; x++) {
            float line_m[EPOCHS];
            lines_at(f, from + x, sea_c, line_m);
            is_snowy[to + x] =
                f->data->old_height_m[from + x] > min_f(line_m[EPOCH_TODAY], line_m[EPOCH_ICE_AGE]);
            count += weight * is_snowy[to + x];
        }
    }
    return count / ICE_FULL_WEIGHT;
}

Status snowlines_find(Icefield *f, const Landmass *piece) {
    PARALLEL_FOR(r, 0, piece->run_count, piece->cells) {
        const Run *run = &piece->runs[r];
        const int64_t from = run_start(f->data->frame, run), to = icefield_run_start(f, run);
        const float sea_c = sea_level_c(f, run->row);
        for (int64_t x = 0; x < run->length; x++) {
            float line_m[EPOCHS];
            lines_at(f, from + x, sea_c, line_m);
            for (int epoch = 0; epoch < EPOCHS; epoch++)
                f->snowline_m[epoch][to + x] = line_m[epoch];
        }
    }
    for (int epoch = 0; f->data->classes && epoch < EPOCHS; epoch++)
        TRY(icefield_blur(f, f->snowline_m[epoch], BORDER_CIRQUES * icefield_cirque_cells(f),
                          f->snowline_m[epoch], f->spare[0]));
    return OK;
}
