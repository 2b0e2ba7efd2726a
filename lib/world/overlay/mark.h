/* The legend of an overlay. */
#ifndef GRABEN_WORLD_OVERLAY_MARK_H
#define GRABEN_WORLD_OVERLAY_MARK_H

#include "field/polyline.h"
#include "grid/grid.h"

/* The values of the layer mark_kind. No mark is a bridge: a road becomes one over water. */
typedef enum {
    MARK_NONE,
    MARK_FOREST,
    MARK_SETTLEMENT,
    MARK_ROAD,
    MARK_BRIDGE,
    MARK_RIVER,
    MARK_ZONE,
    MARK_COAST,
    MARK_ARENA,
    MARK_SPAWN,
    MARK_ENTRANCE,
    MARK_LANDMARK,
    MARK_PASS,
    MARK_KINDS
} MarkKind;

extern const ClassLabel MARK_KIND_LABELS[MARK_KINDS];

enum { MAX_MARKS = 255 };

/* A mark's "generate" block. A length that is NaN is chosen to suit the world. */
typedef struct {
    bool is_on;
    bool is_listed; /* what it gave is among the mark's places, so it sites no more */
    double cover, treeline, patch_m;
    double count, spacing_m;
    double max_slope;
    bool not_class[256];
} Recipe;

/* One of a mark's "places", or of the towns that it has "generated". */
typedef struct {
    const char *name;
    Vec3 at;
    bool is_generated;
} ListedPlace;

typedef struct {
    const char *name;
    const char *data; /* JSON text that is passed on unread */
    MarkKind kind;
    uint32_t rgb;
    double width_m, grade, stray_m; /* of a road; the grade is rise over run */
    double pad_radius_m;            /* NaN follows the painted size */
    double height_m;                /* of a pass */
    double coast_jitter;
    Recipe generate;
    List places; /* of ListedPlace */
} Mark;

/* The first is blank. */
typedef struct {
    Mark items[MAX_MARKS + 1];
    int count;
} Marks;

/* MARK_NONE if the word names no kind. */
MarkKind mark_kind_named(const char *word);

static inline bool mark_is_line(MarkKind kind) {
    return kind == MARK_ROAD || kind == MARK_RIVER;
}

/* Somewhere that a road can lead to. */
static inline bool mark_is_place(MarkKind kind) {
    return kind == MARK_SETTLEMENT || kind >= MARK_ARENA;
}

/* A place that has a pad unless its mark says otherwise. */
static inline bool mark_is_level(MarkKind kind) {
    return kind == MARK_SETTLEMENT || kind == MARK_ARENA;
}

#endif
