#include "world/strata/structure.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "field/fabric.h"
#include "grid/seam.h"
#include "world/strata/down_dip.h"
#include "world/strata/margins.h"

/* Lengths are in the units of beds_unit_cells, and heights in thicknesses. */
#define WARP_LENGTH 50.0 /* no bed is quite level, so no cliff keeps to one contour */
#define WARP_HEIGHT 0.1
#define WARP_BY_DIP 1.8    /* more at 45 degrees, so that ridges bend and vary in spacing */
#define BASIN_LENGTH 60.0  /* of the lowlands that open within tableland */
#define OUTLIER_LENGTH 9.0 /* a butte has to be wider than its talus */

#define OUTLIER_SHARE 0.65F /* of the retreat: how far outliers and bays stray from the scarp */
#define SCARP_EDGE 0.12F    /* likewise, the width of the tableland's edge */
#define SWING_LENGTH 3.5    /* in wavelengths: folds swing and plunge over this */
#define SWING_WAVES 0.16F
#define PLUNGE_SHARE 0.3F
/* Winding belts of broken rock cross tableland, along the zeros of a noise. Rivers find them, as
 * they find the faults of the Colorado Plateau, and so some canyons run right through. */
#define FRACTURE_LENGTH 75.0
#define FRACTURE_WIDTH 0.025F
#define MEANDER_SHARE 0.13F
#define OUT_OF_REACH_M 2e4 /* the top of a pile with no caprock is this far above any ground */

enum { STREAM_FABRICS = 0x57b0 };
enum { WARP, BASINS, OUTLIERS, SWING, PLUNGE, FRACTURES, FABRICS, LEAST_CELLS = 6 };

/* One class's beds. */
typedef struct {
    const StrataData *data;
    const float *inside_cells; /* how far each cell is from the edge of its class */
    const float *behind_cells; /* and from an edge with low ground beyond it */
    float *down_dip_m;         /* on a sphere, for beds that dip or fold; see down_dip.h */
    Structure own;
    Fabric fabrics[FABRICS];
    double top_m, sink_east, sink_north; /* at the world's middle, and in each metre from there */
    double waves_east, waves_north;      /* of the folds, in each metre */
    double warp_m;
    float basin_outline, retreat_cells, fade_cells;
} Sheet;

static Status weave(Sheet *sheet, int which, double wavelength_cells, int octaves, Pool *pool) {
    const StrataData *data = sheet->data;
    const Fractal fractal =
        fractal_make(data->frame, fmax(wavelength_cells, LEAST_CELLS), octaves, 0.4,
                     hash_stream((uint64_t)data->seed, STREAM_FABRICS + (uint32_t)which));
    return fabric_make(data->frame, &fractal, pool, &sheet->fabrics[which]);
}

static Status settle(Sheet *sheet, Pool *pool) {
    const Frame *frame = sheet->data->frame;
    const Structure *own = &sheet->own;
    /* On a sphere, the way down the dip stands in for the east. */
    const double strike_deg = frame->sphere ? 0 : own->strike_deg;
    const double east = cos_deg(strike_deg), north = -sin_deg(strike_deg);
    const double width_m = frame_world_width_m(frame), dip = tan_deg(own->dip_deg);
    sheet->sink_east = dip * east;
    sheet->sink_north = dip * north;
    const double deepest_m =
        (fabs(sheet->sink_east) * width_m + fabs(sheet->sink_north) * frame_world_height_m(frame)) /
            2 +
        own->fold_m;
    sheet->top_m = isnan(own->caprock_m) ? OUT_OF_REACH_M + deepest_m : own->caprock_m;
    sheet->warp_m = own->thickness_m * (WARP_HEIGHT + WARP_BY_DIP * dip);
    sheet->retreat_cells = retreat_cells(frame, own);
    sheet->fade_cells = fade_cells(frame, own);
    TRY(weave(sheet, WARP, cells_of(frame, own, WARP_LENGTH), 2, pool));
    TRY(weave(sheet, OUTLIERS, cells_of(frame, own, OUTLIER_LENGTH), 2, pool));
    if (own->tableland > 0 && own->tableland < 1) {
        TRY(weave(sheet, BASINS, cells_of(frame, own, BASIN_LENGTH), 2, pool));
        sheet->basin_outline = fabric_quantile(&sheet->fabrics[BASINS], 1 - own->tableland);
    }
    if (own->tableland > 0)
        TRY(weave(sheet, FRACTURES, cells_of(frame, own, FRACTURE_LENGTH), 4, pool));
    if (own->fold_m == 0)
        return OK;
    sheet->waves_east = east / own->fold_wavelength_m;
    sheet->waves_north = north / own->fold_wavelength_m;
    if (frame->wrap && !frame->sphere)
        sheet->waves_east = floor(sheet->waves_east * width_m + 0.5) / width_m;
    TRY(weave(sheet, SWING, SWING_LENGTH * own->fold_wavelength_m / frame->cell_m, 1, pool));
    return weave(sheet, PLUNGE, SWING_LENGTH * own->fold_wavelength_m / frame->cell_m, 1, pool);
}

/* From -1 to 1 and back in each whole number, with straight limbs and round hinges. */
static float fold_at(double waves) {
    const float across = 2 * fabsf((float)(waves - floor(waves)) - 0.5F);
    return 2 * SMOOTHSTEP(across) - 1;
}

static float scarp_at(const Sheet *sheet, float inside_cells, float basins, float outliers) {
    if (sheet->own.tableland == 0 || sheet->own.tableland == 1)
        return (float)sheet->own.tableland;
    const float retreats = inside_cells / sheet->retreat_cells;
    const float basin = basins - sheet->basin_outline + max_f(INTERIOR_RETREATS - retreats, 0);
    const float behind = min_f(min_f(retreats - 1, 2 * basin), 2);
    return smoothstep_f(0, SCARP_EDGE, behind + OUTLIER_SHARE * outliers);
}

static void lay_run(const Sheet *sheet, int64_t x, int64_t y, int64_t count) {
    const StrataData *data = sheet->data;
    const Frame *frame = data->frame;
    const Structure *own = &sheet->own;
    float noise[FABRICS][FABRIC_PIECE];
    for (int k = 0; k < FABRICS; k++)
        if (sheet->fabrics[k].nodes)
            fabric_row(&sheet->fabrics[k], x, y, count, noise[k]);
        else
            memset(noise[k], 0, (size_t)count * sizeof(float));
    const double north_m = frame_north_m(frame, y) - frame_world_height_m(frame) / 2;
    for (int64_t i = 0, cell = y * frame->width + x; i < count; i++, cell++) {
        const double east_m =
            sheet->down_dip_m ? sheet->down_dip_m[cell]
                              : frame_wrapped_east_m(frame, x + i) - frame_world_width_m(frame) / 2;
        const double waves = sheet->waves_east * east_m + sheet->waves_north * north_m;
        const float fold =
            fold_at(waves + SWING_WAVES * noise[SWING][i]) + PLUNGE_SHARE * noise[PLUNGE][i];
        const float inside_cells = sheet->inside_cells[cell];
        /* Even against a range, bays keep the wall from following the painted line. */
        const float behind_cells =
            min_f(sheet->behind_cells[cell], 1.4F * sheet->retreat_cells + 1.5F * inside_cells);
        const float fade = smoothstep_f(
            0, 1,
            inside_cells / (sheet->fade_cells * clamp_f(1 + 0.4F * noise[OUTLIERS][i], 0.4F, 2)));
        data->top_m[cell] =
            (float)(sheet->top_m - sheet->sink_east * east_m - sheet->sink_north * north_m +
                    own->fold_m / 2 * fold + sheet->warp_m * noise[WARP][i]);
        data->thickness_m[cell] = (float)own->thickness_m;
        data->contrast[cell] = (float)own->contrast * fade;
        const float whole =
            smoothstep_f(FRACTURE_WIDTH, 2 * FRACTURE_WIDTH,
                         fabsf(noise[FRACTURES][i] + MEANDER_SHARE * noise[OUTLIERS][i]));
        data->scarp[cell] =
            fade * whole * scarp_at(sheet, behind_cells, noise[BASINS][i], noise[OUTLIERS][i]);
    }
}

static Status lay_class(Sheet *sheet, int class, Pool *pool) {
    const StrataData *data = sheet->data;
    const Frame *frame = data->frame;
    TRY(settle(sheet, pool));
    if (frame->sphere && (sheet->own.dip_deg != 0 || sheet->own.fold_m != 0))
        TRY(down_dip_measure(data, &sheet->own, pool, &sheet->down_dip_m));
    PARALLEL_FOR(y, 0, frame->height, frame_cells(frame))
        for (int64_t x = 0, end; x < frame->width; x = max_i64(end, x + 1)) {
            const int64_t most = min_i64(frame->width, x + FABRIC_PIECE);
            for (end = x; end < most && class_at(data, y * frame->width + end) == class;)
                end++;
            if (end > x)
                lay_run(sheet, x, y, end - x);
        }
    return OK;
}

static Status lay_all(const StrataData *data, Pool *pool) {
    float *inside_cells = POOL_ARRAY(pool, float, frame_cells(data->frame));
    float *behind_cells = POOL_ARRAY(pool, float, frame_cells(data->frame));
    TRY(pool_status(pool));
    TRY(margins_measure(data, pool, inside_cells, behind_cells));
    for (int class = 0; class < (data->classes ? 256 : 1); class ++) {
        if (data->structures[class].thickness_m == 0)
            continue;
        Pool fabrics = {0};
        Sheet sheet = {data, inside_cells, behind_cells, .own = data->structures[class]};
        const Status status = lay_class(&sheet, class, &fabrics);
        pool_free(&fabrics);
        TRY(status);
    }
    return OK;
}

Status structure_lay(const StrataData *data) {
    Pool pool = {0};
    const Status status = lay_all(data, &pool);
    pool_free(&pool);
    return status;
}
