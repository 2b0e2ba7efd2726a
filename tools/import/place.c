#include "import/place.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/vector.h"
#include "cli/inputs/projection.h"
#include "formats/gdal/warp.h"

/* Past this, slopes would be wrong by more than a DEM's own error. */
#define MOST_STRETCH 0.05
/* Within this, resampling would do more harm than the error does. */
#define SQUARE_WITHIN 0.01

Crs place_read_crs(Imported *raster) {
    Crs crs = {.unit_m = NAN, .vertical_unit_m = NAN};
    const char *text = import_flags.crs && *import_flags.crs ? import_flags.crs : raster->frame.crs;
    if (text)
        check_in(import_flags.source, crs_read(text, tool_array(1, sizeof(Pool)), &crs));
    raster->frame.crs = crs.text;
    raster->unit_m = crs.vertical_unit_m;
    raster->points_down |= crs.points_down;
    if (import_is_length() && fabs(crs.unit_m - 1) > 0 && isnan(raster->unit_m) && !*raster->unit &&
        !import_flags.unit)
        warn(
            "%s: its map is not in metres, and its heights give no unit; they are taken as metres, "
            "and --unit ft converts them from feet",
            import_flags.source);
    return crs;
}

static void swap(float *a, float *b) {
    const float was = *a;
    *a = *b;
    *b = was;
}

static void put_north_up(Frame *frame, float *values) {
    double *t = frame->geotransform;
    const int64_t width = frame->width, height = frame->height;
    if (t[2] == 0 && t[4] == 0 && t[1] < 0) {
        for (int64_t y = 0; y < height; y++)
            for (int64_t x = 0; x < width / 2; x++)
                swap(&values[y * width + x], &values[y * width + width - 1 - x]);
        t[0] += t[1] * (double)width;
        t[1] = -t[1];
    }
    if (t[1] * t[5] - t[2] * t[4] > 0) {
        for (int64_t y = 0; y < height / 2; y++)
            for (int64_t x = 0; x < width; x++)
                swap(&values[y * width + x], &values[(height - 1 - y) * width + x]);
        t[0] += t[2] * (double)height;
        t[3] += t[5] * (double)height;
        t[2] = 0 - t[2];
        t[5] = 0 - t[5];
    }
}

static GroundCell measure(const Frame *frame, const Crs *crs) {
    const double *t = frame->geotransform, unit_m = isnan(crs->unit_m) ? 1 : crs->unit_m;
    GroundCell cell = {length_of(t[1], t[4]) * unit_m, length_of(t[2], t[5]) * unit_m, 0};
    const bool is_measured = crs->is_angular || crs->is_cylindrical;
    const Status status = is_measured ? warp_measure(frame, &cell) : OK;
    if (status.failed)
        die("%s: %s; give the true --crs, or --cell-m %s if it is in metres", import_flags.source,
            status.cause, digits_of_double(cell.width_m).text);
    if (!is_measured && isnan(crs->unit_m))
        import_refuse_degrees(frame, cell.width_m);
    if (fabs(t[1] * t[2] + t[4] * t[5]) >
        SQUARE_WITHIN * length_of(t[1], t[4]) * length_of(t[2], t[5]))
        die("%s: its cells are sheared; straighten them with gdalwarp", import_flags.source);
    return cell;
}

/* Gives the frame of a local projection, unless it is too wide for that too. */
static bool project(const Frame *frame, const Crs *crs, GroundCell cell, Frame *local) {
    const Status status = warp_local_frame(frame, fmin(cell.width_m, cell.height_m), MOST_STRETCH,
                                           tool_array(1, sizeof(Pool)), local);
    if (status.failed && crs->is_angular)
        die("%s: it is in degrees, and %s; crop or project it with gdalwarp, or give --width-km "
            "%.6g%s to take it as flat",
            import_flags.source, status.cause, cell.width_m * (double)frame->width / 1000,
            fabs(frame->geotransform[1] * (double)frame->width - 360) < 1e-3 ? " --wrap" : "");
    if (status.failed)
        warn("%s: %s, so slopes are true only at its middle", import_flags.source, status.cause);
    else
        warn("%s: its cells vary by %.0f %% on the ground, so it is projected about its middle to "
             "%lld x %lld cells of %.4g m; --cell-m keeps the samples as they are",
             import_flags.source, 100 * cell.stretch, (long long)local->width,
             (long long)local->height, local->cell_m);
    return !status.failed;
}

/* A sphere's header gives its radius to nine digits, so eight give its width back. */
static double circumference_m(const Crs *crs) {
    const double width_m = 2 * PI * crs->radius_m;
    char digits[32];
    snprintf(digits, sizeof digits, "%.7e", width_m);
    return strtod(digits, NULL);
}

/* Returns whether it is to be a sphere, and then gives it its scale. */
static bool place_on_sphere(Imported *raster, const Crs *crs, bool has_scale) {
    Frame *frame = &raster->frame;
    const bool is_globe = import_spans_globe(frame) && (crs->is_angular || !crs->text);
    if (import_flags.projection < 0 && is_globe && crs->is_angular && !has_scale) {
        import_flags.projection = PROJECTION_SPHERE;
        note("%s covers a whole globe, so it is a sphere; --projection overrules that",
             import_flags.source);
    }
    if (import_flags.projection != PROJECTION_SPHERE)
        return false;
    if (frame->georeferenced && crs->text && !is_globe)
        die("%s: a sphere is a whole globe in longitude and latitude, and this is %s; gdalwarp "
            "-t_srs EPSG:4326 -te -180 -90 180 90 makes one",
            import_flags.source, crs->is_angular ? "part of one" : "projected");
    if (!has_scale && crs->is_angular)
        frame->cell_m = circumference_m(crs) / (double)frame->width;
    import_need_scale(raster);
    return true;
}

Frame place_square_cells(Imported *raster, const Crs *crs) {
    Frame *frame = &raster->frame, square;
    put_north_up(frame, raster->values);
    frame->cell_m = NAN;
    const bool has_scale = import_take_given_scale(raster);
    if (place_on_sphere(raster, crs, has_scale))
        return *frame;
    if (has_scale || !frame->georeferenced) {
        import_need_scale(raster);
        return *frame;
    }
    const GroundCell cell = measure(frame, crs);
    if (cell.stretch > MOST_STRETCH && project(frame, crs, cell, &square))
        return square;
    if (fabs(cell.width_m / cell.height_m - 1) > SQUARE_WITHIN) {
        square = warp_square_frame(frame, cell);
        warn("%s: its cells are %s%.4g x %.4g m, so it is resampled to %lld x %lld square ones; "
             "--cell-m keeps the samples as they are",
             import_flags.source, crs->is_angular ? "in degrees, at the middle " : "", cell.width_m,
             cell.height_m, (long long)square.width, (long long)square.height);
        return square;
    }
    frame->cell_m = (cell.width_m + cell.height_m) / 2;
    if (crs->is_angular || crs->is_cylindrical)
        note("%s: at its middle, its cells are %.4g m across on the ground", import_flags.source,
             frame->cell_m);
    return *frame;
}

/* A file that is placed as world metres are needs no geotransform of its own. */
static bool is_in_world_metres(const Frame *frame) {
    const double *t = frame->geotransform;
    return !frame->crs && t[0] == 0 && t[1] == frame->cell_m && t[2] == 0 && t[4] == 0 &&
           t[3] == (double)frame->height * frame->cell_m && t[5] == -frame->cell_m;
}

void place_resample(Imported *raster, const Frame *square) {
    if (isnan(raster->frame.cell_m)) {
        check_in(import_flags.source, frame_check(square));
        float *values = tool_array(frame_cells(square), sizeof *values);
        check_in(import_flags.source, warp_values(&raster->frame, raster->values, square, values));
        raster->values = values;
        raster->frame = *square;
    }
    if (import_flags.crs && !*import_flags.crs)
        raster->frame.crs = NULL;
    raster->frame.georeferenced &= import_flags.like || !is_in_world_metres(&raster->frame);
}
