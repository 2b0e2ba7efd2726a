#include "formats/gdal/warp.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_alg.h>
#include <gdalwarper.h>

#include "base/numeric.h"
#include "base/vector.h"
#include "formats/gdal/library.h"
#include "grid/cells.h"
#include "grid/extent.h"

#define EXACT_TO_CELLS 0.01 /* GDAL's usual eighth of a cell shows in the slopes */

enum { RIM_STEPS = 64 };

/* From a frame's columns and rows to metres from its middle. */
typedef struct {
    const Frame *frame;
    OGRSpatialReferenceH own, local;
    OGRCoordinateTransformationH transform;
} Projector;

static Status projector_open(const Frame *frame, Projector *p) {
    gdal_start();
    *p = (Projector){frame, .own = crs_parse(frame->crs)};
    p->local = p->own ? crs_centred_on(p->own, frame) : NULL;
    p->transform = p->local ? OCTNewCoordinateTransformation(p->own, p->local) : NULL;
    return p->transform ? OK : FAIL("in its coordinate system it lies nowhere on the globe");
}

static void projector_close(Projector *p) {
    OCTDestroyCoordinateTransformation(p->transform);
    OSRRelease(p->own);
    OSRRelease(p->local);
}

/* `across` and `down` are shares of the frame, to which `columns` and `rows` are added. */
static Vec3 project(const Projector *p, double across, double down, double columns, double rows) {
    Vec3 at = {0};
    GDALApplyGeoTransform((double *)p->frame->geotransform,
                          across * (double)p->frame->width + columns,
                          down * (double)p->frame->height + rows, &at.x, &at.y);
    return OCTTransform(p->transform, 1, &at.x, &at.y, NULL) ? at : (Vec3){NAN, NAN, 0};
}

/* To seven digits, which no machine's trigonometry moves. */
static double distance_m(Vec3 a, Vec3 b) {
    return CPLAtof(CPLSPrintf("%.7g", point_distance(a, b)));
}

static GroundCell cell_at(const Projector *p, double across, double down) {
    return (GroundCell){
        distance_m(project(p, across, down, -0.5, 0), project(p, across, down, 0.5, 0)),
        distance_m(project(p, across, down, 0, -0.5), project(p, across, down, 0, 0.5)), 0};
}

Status warp_measure(const Frame *frame, GroundCell *cell) {
    Projector p;
    const Status status = projector_open(frame, &p);
    if (!status.failed)
        *cell = cell_at(&p, 0.5, 0.5);
    for (int side = 0; side < 4 && !status.failed; side++) {
        const GroundCell edge = side < 2 ? cell_at(&p, side, 0.5) : cell_at(&p, 0.5, side - 2);
        const double stretch =
            fmax(fabs(edge.width_m / cell->width_m - 1), fabs(edge.height_m / cell->height_m - 1));
        cell->stretch = isnan(stretch) ? INFINITY : fmax(cell->stretch, stretch);
    }
    projector_close(&p);
    return status;
}

Status warp_degrees(const Frame *frame, bool is_back, Vec3 *place) {
    gdal_start();
    Projector p = {frame, .own = crs_parse(frame->crs)};
    p.local = p.own ? OSRCloneGeogCS(p.own) : NULL;
    if (p.local) {
        OSRSetAxisMappingStrategy(p.local, OAMS_TRADITIONAL_GIS_ORDER);
        p.transform =
            OCTNewCoordinateTransformation(is_back ? p.local : p.own, is_back ? p.own : p.local);
    }
    const double per_unit = p.local ? OSRGetAngularUnits(p.local, NULL) * 180 / PI : NAN;
    *place = vec_scale(*place, is_back ? 1 / per_unit : 1);
    const bool is_moved = p.transform && OCTTransform(p.transform, 1, &place->x, &place->y, NULL);
    *place = vec_scale(*place, is_back ? 1 : per_unit);
    projector_close(&p);
    return is_moved && isfinite(place->x + place->y)
               ? OK
               : FAIL("in its coordinate system it lies nowhere on the globe");
}

Status warp_latitudes(const Frame *frame, double latitude_deg[2]) {
    const double middle = (double)(frame->width - 1) / 2;
    Vec3 upper = point_to_file(frame, (Vec3){middle, -0.5, 0}),
         lower = point_to_file(frame, (Vec3){middle, (double)frame->height - 0.5, 0});
    TRY(warp_degrees(frame, false, &upper));
    TRY(warp_degrees(frame, false, &lower));
    latitude_deg[0] = clamp_d(fmin(lower.y, upper.y), -90, 90);
    latitude_deg[1] = clamp_d(fmax(lower.y, upper.y), -90, 90);
    return OK;
}

/* Past the limit, frame_check refuses it. */
static int64_t count_of(double cells) {
    return (int64_t)fmin(cells, 1e15);
}

Frame warp_square_frame(const Frame *frame, GroundCell cell) {
    Frame square = *frame;
    square.cell_m = fmin(cell.width_m, cell.height_m);
    const double x = square.cell_m / cell.width_m, y = square.cell_m / cell.height_m;
    square.width = square.world_width = count_of((double)frame->width / x + 0.5);
    square.height = square.world_height = count_of((double)frame->height / y + 0.5);
    square.geotransform[1] *= x;
    square.geotransform[4] *= x;
    square.geotransform[2] *= y;
    square.geotransform[5] *= y;
    return square;
}

static Status fit_local(const Projector *p, double cell_m, double most_stretch, Frame *local) {
    const double radius_m = OSRGetSemiMajor(p->local, NULL);
    Extent box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 4 * (RIM_STEPS + 1); i++) {
        const int step = i / 4;
        const double along = (double)step / RIM_STEPS, side = i % 2;
        const Vec3 at = i % 4 < 2 ? project(p, side, along, 0, 0) : project(p, along, side, 0, 0);
        const double half_chord = length_of(at.x, at.y) / (2 * radius_m);
        if (!(sqrt(1 - half_chord * half_chord) * (1 + most_stretch) >= 1))
            return FAIL("it covers too much of the globe for cells of one size");
        box = extent_with(box, at.x, at.y, 0);
    }
    const double west = floor(box.west / cell_m), north = ceil(box.north / cell_m);
    *local = frame_of_world(count_of(ceil(box.east / cell_m) - west),
                            count_of(north - floor(box.south / cell_m)), cell_m, false);
    local->georeferenced = true;
    memcpy(local->geotransform, (double[]){west * cell_m, cell_m, 0, north * cell_m, 0, -cell_m},
           sizeof local->geotransform);
    return OK;
}

Status warp_local_frame(const Frame *frame, double cell_m, double most_stretch, Pool *pool,
                        Frame *local) {
    Projector p;
    Status status = projector_open(frame, &p);
    if (!status.failed)
        status = fit_local(&p, cell_m, most_stretch, local);
    if (!status.failed)
        local->crs = crs_text(p.local, pool);
    projector_close(&p);
    return status.failed ? status : pool_status(pool);
}

static GDALDatasetH dataset_over(const Frame *frame, const float *values, bool with_crs) {
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("MEM"), "", (int)frame->width,
                                      (int)frame->height, 0, GDT_Float32, NULL);
    char pointer[64] = "DATAPOINTER=";
    CPLPrintPointer(pointer + strlen(pointer), (void *)values, 32);
    GDALAddBand(dataset, GDT_Float32, (char *[]){pointer, NULL});
    GDALSetGeoTransform(dataset, (double *)frame->geotransform);
    OGRSpatialReferenceH system = with_crs ? crs_parse(frame->crs) : NULL;
    GDALSetSpatialRef(dataset, system);
    OSRRelease(system);
    return dataset;
}

Status warp_values(const Frame *from, const float *values, const Frame *to, float *result) {
    gdal_start();
    bool has_holes = false;
    for (int64_t i = 0; i < frame_cells(from); i++)
        has_holes |= isnan(values[i]);
    GDALDatasetH source = dataset_over(from, values, from->crs != to->crs);
    GDALDatasetH target = dataset_over(to, result, from->crs != to->crs);
    if (has_holes) /* without, GDAL has a quicker loop */
        GDALSetRasterNoDataValue(GDALGetRasterBand(source, 1), NAN);
    GDALSetRasterNoDataValue(GDALGetRasterBand(target, 1), NAN);
    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->papszWarpOptions =
        CSLTokenizeString("INIT_DEST=NO_DATA XSCALE=1 YSCALE=1 SAMPLE_GRID=YES");
    const CPLErr error = GDALReprojectImage(source, NULL, target, NULL, GRA_Cubic, 0,
                                            EXACT_TO_CELLS, NULL, NULL, options);
    const Status status = error == CE_None ? OK : gdal_failure("it cannot be resampled");
    GDALDestroyWarpOptions(options);
    GDALClose(source);
    GDALClose(target);
    return status;
}
