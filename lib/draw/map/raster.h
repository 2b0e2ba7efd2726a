/* A rectangle of the world, sampled for a picture: north row first, at the centres of pixels. */
#ifndef GRABEN_DRAW_MAP_RASTER_H
#define GRABEN_DRAW_MAP_RASTER_H

#include "base/numeric.h"
#include "draw/map/canvas.h"
#include "draw/relief/generalise.h"
#include "draw/relief/washes.h"
#include "grid/cells.h"
#include "mosaic/mosaic.h"

/* How a world that wraps lies on a globe. Its equator is `turn_m` long; 0 if it is no globe. */
typedef struct {
    double turn_m, height_m;
    double south_deg, north_deg; /* of its edges */
    bool is_sphere;              /* else its metres are true only on its own flat map */
} Globe;

static inline Vec2 globe_degrees(const Globe *globe, Vec2 place_m) {
    return (Vec2){place_m.x / globe->turn_m * 360 - 180,
                  globe->south_deg +
                      (globe->north_deg - globe->south_deg) * place_m.y / globe->height_m};
}

static inline Vec2 globe_place_m(const Globe *globe, Vec2 degrees) {
    return (Vec2){(degrees.x + 180) / 360 * globe->turn_m,
                  (degrees.y - globe->south_deg) / (globe->north_deg - globe->south_deg) *
                      globe->height_m};
}

/* As frame_row_breadth. */
static inline double globe_breadth(const Globe *globe, double north_m) {
    return globe->is_sphere ? cos_deg(globe_degrees(globe, (Vec2){0, north_m}).y) : 1;
}

/* The rise of a field for each pixel, or each metre, east and south. */
typedef struct {
    float east, south;
} Rise;

enum { WOODS_BROADLEAF = 1, WOODS_CONIFER, WOODS_PALM, WOODS_MARKED };

/* What a patch knows of the projection that it is in. See projection.h. */
typedef struct Lens {
    Vec2 (*spot)(const struct Lens *lens, Vec2 place_m); /* NaN where it is out of sight */
    Vec2 centre_deg;
    bool is_disc; /* a view of the globe, and not a map of all of it */
} Lens;

typedef struct {
    Frame frame;            /* a cell for each pixel; it wraps if the picture does */
    double west_m, north_m; /* the picture's outer corner */
    double row_m;           /* rounding can make this differ a little from frame.cell_m */
    float *height;
    uint8_t *sea, *wet; /* 255 where a pixel is all sea, or all river and lake */
    uint8_t *woods;     /* 0, or one of the kinds above */
    uint8_t *ground;    /* RGB: the materials' colour. NULL if the world has none */
    uint8_t *classes;   /* RGB: the colours of biomes or the like; or NULL */
    uint8_t *ice;       /* 255 on an ice sheet; or NULL */
    uint8_t *washes;    /* two bytes a pixel, for patch_wash; or NULL */
    float *values;      /* of any other layer, or NULL */
    Rise *slopes;      /* generalised, along the picture's own axes; or NULL for the heights' own */
    float *calm;       /* polar_calm for each row, or NULL */
    Emphasis emphasis; /* of `slopes` */
    float pack_ice;    /* how much of it `ground` lacks, as it does on small cells */
    Globe globe;
    const Lens *lens; /* or NULL. With one, `cell_m` and `row_m` hold only at the centre */
    double pen;       /* or 0 for one that suits the size */
} MapRaster;

/* An empty patch over a window, in world metres: west, south, width and height. Its longer side has
 * `side` pixels, and it wraps if the window goes once round a world that does. */
MapRaster patch_over(const Frame *world, const double window_m[4], int64_t side);

/* What to read besides heights and water. With the materials' colour alone the shore is already
 * smooth, so pixels no larger than the cells then take one sample each. */
/* PATCH_ICE brings the washes too. */
enum { PATCH_GROUND = 1, PATCH_BIOME = 2, PATCH_WOODS = 4, PATCH_ICE = 8 };

/* Fills an empty patch. A pixel is the mean of a few samples, so that small things do not flicker.
 */
Status patch_read(Mosaic *ground, unsigned extras, Pool *pool, MapRaster *patch);

/* Gives a patch that has been read the colours of a layer with labels, or the values of any. */
Status patch_read_classes(Mosaic *ground, const char *layer, Pool *pool, MapRaster *patch);
Status patch_read_values(Mosaic *ground, const char *layer, Pool *pool, MapRaster *patch);

/* Whether a label stands for the sea or for no data. */
bool label_is_blank(const ClassLabel *label);

/* Gives it slopes, which are true on a sphere. `source_m` is the size of the ground's cells. */
Status patch_generalise(double source_m, Pool *pool, MapRaster *patch);

static inline Vec2 patch_spot(const MapRaster *patch, double east_m, double north_m) {
    if (patch->lens)
        return patch->lens->spot(patch->lens, (Vec2){east_m, north_m});
    return (Vec2){(east_m - patch->west_m) / patch->frame.cell_m,
                  (patch->north_m - north_m) / patch->row_m};
}

static inline Wash patch_wash(const MapRaster *patch, int64_t pixel) {
    if (!patch->washes)
        return (Wash){0, 0};
    return (Wash){(float)patch->washes[2 * pixel] / 255,
                  (float)patch->washes[2 * pixel + 1] / 127 - 1};
}

/* Adds a place to a path of spots, after a break if it lies across the projection's edge. */
void patch_trace(const MapRaster *patch, Vec2 place_m, List *spots);

/* The pixel under a spot, round the seam if need be; -1 off the picture. */
static inline int64_t patch_pixel(const MapRaster *patch, Vec2 spot) {
    const Frame *frame = &patch->frame;
    if (!(spot.y >= 0 && spot.y < (double)frame->height && fabs(spot.x) < 1e15))
        return -1;
    return frame_cell(frame, (int64_t)floor(spot.x), (int64_t)spot.y);
}

static inline Rise rise_at(const Frame *frame, const float *field, int64_t x, int64_t y) {
    const int64_t west = extend_i64(x - 1, frame->width, frame->wrap);
    const int64_t east = extend_i64(x + 1, frame->width, frame->wrap);
    const int64_t north = max_i64(y - 1, 0), south = min_i64(y + 1, frame->height - 1);
    const float *row = field + y * frame->width;
    return (Rise){(row[east] - row[west]) / (frame->wrap || east - west == 2 ? 2.0F : 1.0F),
                  (field[south * frame->width + x] - field[north * frame->width + x]) /
                      (south - north == 2 ? 2.0F : 1.0F)};
}

static inline float rise_length(Rise rise) {
    return sqrtf(rise.east * rise.east + rise.south * rise.south);
}

/* The light from the north-west on ground that rises so in each metre: 1 where it is level. */
static inline float light_on(Rise slope) {
    const float lit = (1 + 0.75F * (slope.east + slope.south)) /
                      sqrtf(1 + slope.east * slope.east + slope.south * slope.south);
    return max_f(lit, 0);
}

static inline float patch_light(const MapRaster *patch, int64_t x, int64_t y, float exaggeration) {
    const Rise rise = patch->slopes ? patch->slopes[y * patch->frame.width + x]
                                    : rise_at(&patch->frame, patch->height, x, y);
    const float per_m = exaggeration * (patch->calm ? patch->calm[y] : 1) /
                        (patch->slopes ? 1 : (float)patch->frame.cell_m);
    const float light = light_on((Rise){rise.east * per_m, rise.south * per_m});
    return isnan(rise.east + rise.south) ? 1 : light;
}

/* The size of the pen, in pixels: lines and letters grow with the picture. */
static inline double patch_pen(const MapRaster *patch) {
    const double side = (double)max_i64(patch->frame.width, patch->frame.height);
    return patch->pen > 0 ? patch->pen : fmax(side / 2048, 0.8);
}

#endif
