/* An overlay: its pixels, and the blobs and paths that they and the generator give. */
#ifndef GRABEN_WORLD_OVERLAY_OVERLAY_H
#define GRABEN_WORLD_OVERLAY_OVERLAY_H

#include "field/polyline.h"
#include "formats/picture.h"
#include "grid/cells.h"
#include "world/overlay/mark.h"

enum { MAX_PLACES = 10000, OVERLAY_SOLID_ALPHA = 128 };

/* marks.jq allows a name 200. */
enum { BLOB_NAME_BYTES = 201 };

/* Points that are nearer than this are one node. */
#define SAME_PLACE_M 1e-3

/* A straight piece of road as a lock holds it, or a place, whose two ends are one point. */
typedef struct {
    Vec3 from, to;
    double banks_m;
    int64_t order;  /* its place among the works when it was built, from 1 */
    int64_t lock;   /* equal for the legs of one lock, which suit each other */
    bool is_locked; /* otherwise its level gives way where it must */
} Leg;

typedef struct {
    int mark;
    bool is_generated;
    int64_t number; /* among its mark's blobs, from 1; 0 for the only one */
    Vec3 centre;
    double area_m2, west, south, east, north;
    double pad_radius_m, pad_depth_m; /* the depth is that of its greatest cut or fill */
    int64_t landmass, node;
    const char *no_road;        /* why, or NULL */
    char name[BLOB_NAME_BYTES]; /* of a listed place or a generated town; otherwise empty */
    const ListedPlace *listed;  /* or NULL */
    const Leg *kept;            /* or NULL */
} Blob;

typedef struct {
    int mark;
    bool is_generated;
    int64_t from, to; /* nodes */
    double stroke_m;  /* how wide it was painted */
    Line line;
    Line junctions; /* the points of the line where other paths end, until it is split there */

    /* The rest is 0 but for a road that a lock keeps, in whole or in part. */
    List legs;             /* of const Leg *, or NULL, from each point to the next */
    double width_m, grade; /* where they are no longer its mark's */
    double length_m, steepest_deg;
    bool is_locked;  /* no other road may fork from it */
    bool is_cut[2];  /* at its first and its last point: it went on from there */
    bool is_exit[2]; /* and nothing does yet */
} Path;

/* What a lock holds of the piece from a point to the next, if that is still as it was; or NULL. */
static inline const Leg *path_leg(const Path *path, int64_t point) {
    const Leg *leg =
        point >= 0 && point < path->legs.count ? ((const Leg **)path->legs.items)[point] : NULL;
    return leg && leg->from.z == line_at(&path->line, point)->z &&
                   leg->to.z == line_at(&path->line, point + 1)->z
               ? leg
               : NULL;
}

void path_free(Path *path);

bool path_has_junction(const Path *path, Vec3 at);

typedef struct {
    int64_t path;
    Vec3 from, to;
    double length_m;
} Bridge;

typedef struct {
    int mark; /* 0 if its colour is none's */
    int64_t pixels, at;
} FaintStroke;

/* Starts with its marks, map and pixels. The rasters hold indices of marks. */
typedef struct {
    const Marks *marks;
    MapSize map;
    Frame pixels;
    uint8_t *painted;
    uint8_t *areas;   /* the painted marks and the woods, as they lie under the roads */
    uint8_t *drafted; /* all that was generated, and 0 wherever a mark is painted */
    List blobs, paths, bridges;
    List left_out; /* of const ListedPlace *: those that are off the map, or have no room */
    int64_t node_count;
    int64_t dropped, first_dropped; /* opaque pixels that match no mark */
    uint32_t first_dropped_rgb;
    List faint; /* of FaintStroke: paint that is nowhere opaque enough to count */
    int64_t a_speck;
    int64_t specks; /* dabs of a road or river that are too short to have a direction */
    Pool pool;
} Overlay;

static inline Blob *overlay_blob(const Overlay *overlay, int64_t index) {
    return (Blob *)overlay->blobs.items + index;
}

static inline Path *overlay_path(const Overlay *overlay, int64_t index) {
    return (Path *)overlay->paths.items + index;
}

static inline MarkKind overlay_kind(const Overlay *overlay, int mark) {
    return overlay->marks->items[mark].kind;
}

static inline bool overlay_is_road(const Overlay *overlay, int64_t path) {
    return overlay_kind(overlay, overlay_path(overlay, path)->mark) == MARK_ROAD;
}

static inline double path_width_m(const Overlay *overlay, const Path *path) {
    return path->width_m > 0 ? path->width_m : overlay->marks->items[path->mark].width_m;
}

static inline double path_grade(const Overlay *overlay, const Path *path) {
    return path->grade > 0 ? path->grade : overlay->marks->items[path->mark].grade;
}

static inline bool blob_is_locked(const Blob *blob) {
    return blob->kept && blob->kept->is_locked;
}

/* How far a listed place is from where it is listed. */
static inline double blob_moved_m(const Overlay *overlay, const Blob *blob) {
    return map_distance(&overlay->map, blob->centre, blob->listed->at);
}

/* Its extent goes with it. */
void blob_move(Blob *blob, Vec3 to);

static inline double overlay_pixel_m(const Overlay *overlay) {
    return overlay->map.width_m / (double)overlay->pixels.width;
}

/* The place of a pixel's centre. */
static inline Vec3 overlay_place(const Overlay *overlay, double column, double row) {
    return (Vec3){.x = (column + 0.5) * overlay_pixel_m(overlay),
                  .y = overlay->map.height_m * (1 - (row + 0.5) / (double)overlay->pixels.height)};
}

static inline Vec3 overlay_pixel_place(const Overlay *overlay, int64_t pixel) {
    const int64_t row = pixel / overlay->pixels.width;
    return overlay_place(overlay, (double)(pixel % overlay->pixels.width), (double)row);
}

/* The cell under a point when the frame is stretched over the map; -1 past an edge. */
static inline int64_t raster_under(const Frame *frame, const MapSize *map, Vec3 at) {
    return frame_cell(frame, (int64_t)floor(at.x / map->width_m * (double)frame->width),
                      (int64_t)floor((1 - at.y / map->height_m) * (double)frame->height));
}

static inline uint32_t overlay_color_at(const Picture *picture, int64_t index) {
    const uint8_t *pixel = picture->pixels + 4 * index;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

/* Reads the painted marks from an RGBA picture of the pixels' size, or NULL for a blank one. */
Status overlay_read(Overlay *overlay, const Picture *picture);

/* Finds the blobs and paths of `painted`, in place of all that the overlay had. */
Status overlay_find_painted(Overlay *overlay);

Status overlay_find_faint(Overlay *overlay, const Picture *picture);

/* Adds the 8-connected blobs of a raster, which it clears. */
Status overlay_find_blobs(Overlay *overlay, uint8_t *raster, bool is_generated);

/* Adds the centre lines of the painted roads or rivers, split where they meet. */
Status overlay_trace(Overlay *overlay, MarkKind kind);

/* Splits the paths at their points that are junctions. */
Status overlay_split_paths(Overlay *overlay);

/* Gives the same node to the places and ends of paths that coincide, and numbers the blobs that
 * are not locked. */
Status overlay_number(Overlay *overlay);

/* Gives each generated town that has none a name of its own, from the seed and its place. */
void overlay_name_towns(Overlay *overlay, int64_t seed);

/* The blob that has this name of its own, or NULL. */
const Blob *overlay_named(const Overlay *overlay, const char *name);

/* Adds a blob's name: its own, or else its mark's and then its number. */
void overlay_add_name(Text *text, const Overlay *overlay, const Blob *blob);

/* Fills an RGBA picture with the colours of a raster's marks. */
void overlay_color(const Overlay *overlay, const uint8_t *raster, uint8_t *rgba);

void overlay_add_json(Text *text, const Overlay *overlay, int64_t seed, bool is_baked);
void overlay_add_geojson(Text *text, const Overlay *overlay, const Frame *frame);

#endif
