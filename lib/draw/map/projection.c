#include "draw/map/projection.h"

#include <proj.h>

#include "grid/seam.h"

/* PROJ is asked at every STRIDE pixels of a row, and between them until a line is near enough. */
enum { STRIDE = 32 };
#define NEAR_ENOUGH_PX 0.1

/* PROJ's last digits are those of the C library. Rounding leaves them next to no effect. */
#define STEPS_PER_DEGREE 65536.0
#define STEPS_PER_PIXEL 256.0

static double rounded(double value, double steps) {
    return floor(value * steps + 0.5) / steps;
}

/* In the projection's metres, from degrees east of its centre and north of the equator. */
static Vec2 forward(const Projection *projection, Vec2 degrees) {
    const PJ_COORD at = proj_trans(projection->proj, PJ_FWD,
                                   proj_coord(proj_torad(degrees.x), proj_torad(degrees.y), 0, 0));
    return isfinite(at.xy.x) ? (Vec2){at.xy.x, at.xy.y} : (Vec2){NAN, NAN};
}

Vec2 projection_spot(const Projection *projection, Vec2 place_m) {
    const double *window_m = projection->window_m;
    if (projection->kind == PROJECTION_PLAIN)
        return (Vec2){(place_m.x - window_m[0]) / projection->pixel_m,
                      (1 - (place_m.y - window_m[1]) / window_m[3]) * (double)projection->height};
    const Vec2 degrees = globe_degrees(&projection->globe, place_m);
    const double centre_deg = projection->lens.centre_deg.x;
    const Vec2 at = forward(
        projection, (Vec2){seam_nearest(degrees.x, centre_deg, 360), clamp_d(degrees.y, -90, 90)});
    return (Vec2){
        rounded((double)projection->width / 2 + at.x / projection->pixel_m, STEPS_PER_PIXEL),
        rounded((double)projection->height / 2 - at.y / projection->pixel_m, STEPS_PER_PIXEL)};
}

static Vec2 spot_through(const Lens *lens, Vec2 place_m) {
    return projection_spot((const Projection *)lens, place_m);
}

static Vec2 place_under(const Projection *projection, int64_t x, int64_t y) {
    const double *window_m = projection->window_m;
    if (projection->kind == PROJECTION_PLAIN)
        return (Vec2){window_m[0] + ((double)x + 0.5) * projection->pixel_m,
                      window_m[1] +
                          window_m[3] * (1 - ((double)y + 0.5) / (double)projection->height)};
    const PJ_COORD at = proj_trans(
        projection->proj, PJ_INV,
        proj_coord(((double)x + 0.5 - (double)projection->width / 2) * projection->pixel_m,
                   ((double)projection->height / 2 - (double)y - 0.5) * projection->pixel_m, 0, 0));
    const Vec2 degrees = {rounded(proj_todeg(at.lp.lam), STEPS_PER_DEGREE),
                          rounded(proj_todeg(at.lp.phi), STEPS_PER_DEGREE)};
    return fabs(degrees.x - projection->lens.centre_deg.x) <= 180
               ? globe_place_m(&projection->globe, degrees)
               : (Vec2){NAN, NAN};
}

/* Fills in between two pixels that are known. */
static void fill_between(const Projection *projection, int64_t y, int64_t west, int64_t east,
                         Vec2 *places_m) {
    if (east - west < 2)
        return;
    const int64_t middle = (west + east) / 2;
    const Vec2 a = places_m[west], b = places_m[east], known = place_under(projection, middle, y);
    const Vec2 guess = vec2_between(a, b, (double)(middle - west) / (double)(east - west));
    places_m[middle] = known;
    if ((isnan(a.x) && isnan(b.x) && isnan(known.x)) ||
        vec2_distance(guess, known) < NEAR_ENOUGH_PX * projection->pixel_m) {
        for (int64_t x = west + 1; x < east; x++)
            places_m[x] =
                x < middle ? vec2_between(a, known, (double)(x - west) / (double)(middle - west))
                           : vec2_between(known, b, (double)(x - middle) / (double)(east - middle));
        return;
    }
    fill_between(projection, y, west, middle, places_m);
    fill_between(projection, y, middle, east, places_m);
}

void projection_row(const Projection *projection, int64_t y, Vec2 *places_m) {
    places_m[0] = place_under(projection, 0, y);
    for (int64_t west = 0; west < projection->width - 1; west += STRIDE) {
        const int64_t east = min_i64(west + STRIDE, projection->width - 1);
        places_m[east] = place_under(projection, east, y);
        fill_between(projection, y, west, east, places_m);
    }
}

static Status start_proj(Projection *projection) {
    const Vec2 centre = projection->lens.centre_deg;
    const double radius_m = projection->globe.turn_m / (2 * PI);
    if (projection->lens.is_disc)
        snprintf(projection->definition, sizeof projection->definition,
                 "+proj=ortho +lon_0=%.10g +lat_0=%.10g +R=%.10g +over", centre.x, centre.y,
                 radius_m);
    else
        snprintf(projection->definition, sizeof projection->definition,
                 "+proj=eqearth +lon_0=%.10g +R=%.10g +over", centre.x, radius_m);
    proj_log_level(PJ_DEFAULT_CTX, PJ_LOG_NONE);
    proj_context_set_enable_network(PJ_DEFAULT_CTX, false);
    projection->proj = proj_create(PJ_DEFAULT_CTX, projection->definition);
    return projection->proj ? OK
                            : FAIL("PROJ refuses \"%s\": %s", projection->definition,
                                   proj_context_errno_string(PJ_DEFAULT_CTX,
                                                             proj_context_errno(PJ_DEFAULT_CTX)));
}

Status projection_open(ProjectionKind kind, Vec2 centre_deg, Globe globe, const double window_m[4],
                       int64_t width, Projection *projection) {
    *projection = (Projection){.lens = {spot_through, centre_deg, kind == PROJECTION_ORTHOGRAPHIC},
                               .kind = kind,
                               .globe = globe,
                               .width = width};
    memcpy(projection->window_m, window_m, sizeof projection->window_m);
    Vec2 size_m = {window_m[2], window_m[3]};
    if (kind != PROJECTION_PLAIN) {
        TRY(start_proj(projection));
        size_m = (Vec2){globe.turn_m / PI, globe.turn_m / PI};
    }
    if (kind == PROJECTION_EQUAL_EARTH)
        size_m = (Vec2){rounded(2 * forward(projection, (Vec2){centre_deg.x + 180, 0}).x, 1024),
                        rounded(2 * forward(projection, (Vec2){centre_deg.x, 90}).y, 1024)};
    projection->pixel_m = size_m.x / (double)width;
    projection->height = max_i64((int64_t)(size_m.y / projection->pixel_m + 0.5), 1);
    return OK;
}

void projection_close(Projection *projection) {
    if (projection->proj)
        proj_destroy(projection->proj);
    projection->proj = NULL;
}
