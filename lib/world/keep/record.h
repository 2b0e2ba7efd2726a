/* What a lock holds of an overlay as it was built. graben-lock(5) describes its parts. */
#ifndef GRABEN_WORLD_KEEP_RECORD_H
#define GRABEN_WORLD_KEEP_RECORD_H

#include "world/earthworks/earthworks.h"
#include "world/lock/lock.h"

#define LOCK_MARKS "marks"
#define LOCK_MARKS_POINTS "marks-points"
#define LOCK_MARKS_PIXELS "marks-pixels"

/* overlay.json gives positions to the centimetre. */
#define JSON_SLACK_M 0.008

/* The works give a grade to five places. */
#define SAME_GRADE 1e-5

/* Each is worse for a road than the one before. */
typedef enum { ON_DRY_GROUND, BY_WATER, BELOW_WATER, ON_BARRED_CLASS, IN_STILL_WATER } Wetness;

/* What lies under a pad, or a point of a road. */
typedef struct {
    int64_t height_dm;
    Wetness wetness;
} Subgrade;

typedef struct {
    const char *name;
    MarkKind kind;
    uint32_t rgb, recipe;
} RecordMark;

typedef struct {
    Blob blob;
    Leg pad;
    Subgrade subgrade;
} RecordPlace;

/* It lies where its leg starts. The last of a road has a leg of no length. */
typedef struct {
    Leg leg;
    Subgrade subgrade;
} RecordPoint;

typedef struct {
    int mark;
    bool is_generated, is_cut[2]; /* it went on before its first point, or after its last */
    double width_m, grade, length_m, steepest_deg;
    int64_t first, count; /* of the points */
} RecordRoad;

/* Starts as {0}. The first mark is blank. */
typedef struct {
    int64_t seed;
    int64_t rank; /* greater for a later lock of one world */
    double cell_m;
    RecordMark marks[MAX_MARKS + 1];
    int mark_count;
    List places, roads, points, bridges;
    Grid pixels; /* a window of the overlay; it has no layers if there were no marks */
    Pool pool;
} Record;

static inline RecordPoint *record_points(const Record *record, const RecordRoad *road) {
    return (RecordPoint *)record->points.items + road->first;
}

static inline bool is_near(Vec3 a, Vec3 b, double slack_m) {
    return point_distance(a, b) <= slack_m && fabs(a.z - b.z) <= slack_m;
}

static inline Vec3 leg_middle(const Leg *leg) {
    return point_between(leg->from, leg->to, 0.5);
}

/* Nothing new is built this near the locked cells, so that no bank spills onto the rim. */
double lock_fence_m(const Lock *lock);

/* Roads are kept this far out, so that they end where a new one may start. */
double lock_reach_m(const Lock *lock);

/* A road that leaves that reach and is back within this length, as at a hairpin, keeps its line. */
static inline double lock_detour_m(const Lock *lock) {
    return fmax(30 * lock->frame.cell_m, 400);
}

bool lock_holds_point(const Lock *lock, Vec3 at);
bool lock_holds_place(const Lock *lock, const Blob *place);

/* A lock holds the pixels of its rim, and all that a tile reads for its own cells. */
Frame lock_pixel_window(const Lock *lock, const Overlay *overlay);
bool lock_holds_pixel(const Lock *lock, const Overlay *overlay, int64_t pixel, double *distance_m);

/* A digest of all that decides where a mark is generated; 0 if it is not. */
uint32_t recipe_digest(const Mark *mark, const Layer *classes);

/* `scratch` is a List for spatial_hash_find. */
Subgrade subgrade_of_road(const Terrain *ground, const Mark *mark, double width_m, Vec3 at,
                          List *scratch);
Subgrade subgrade_of_place(const Terrain *ground, const Blob *place, List *scratch);

/* Whether the ground is the same but for a little height. */
bool subgrade_stands(Subgrade then, Subgrade now);

/* A pixel's height in coarse steps, from 1; 0 where no wood could be generated. */
uint16_t wood_step(const Overlay *overlay, const Terrain *ground, int64_t pixel);

/* Takes the places, roads and bridges that a lock holds. The works must be the overlay's. */
Status record_take(Record *record, const Lock *lock, const Overlay *overlay,
                   const Earthworks *works, const Terrain *ground);
Status record_take_pixels(Record *record, const Lock *lock, const Overlay *overlay,
                          const Terrain *ground);

/* Whether a new record has all of an old one's places, roads and bridges, and no more in the rim.
 */
Status record_agrees(const Record *now, const Record *then, const Lock *lock, bool *agrees);

/* Appends the parts LOCK_MARKS and LOCK_MARKS_POINTS. */
Status record_encode(const Record *record, Text *text, Text *points);

/* The lock has the part LOCK_MARKS. The caller frees the record even on failure. */
Status record_decode(const Lock *lock, Record *record);

void record_free(Record *record);

/* A coordinate to the millimetre, doubled, and plus 1 unless overlay.json rounds it down: there, a
 * half centimetre may have gone either way. */
static inline double coordinate_of_code(int64_t code) {
    const int64_t mm = code >> 1;
    return (double)mm / 1000 + (mm % 5 || mm % 2 == 0 ? 0 : code & 1 ? 1e-6 : -1e-6);
}

static inline int64_t code_of_coordinate(double in_works_m, double in_json_m) {
    const double mm = nearbyint(in_works_m * 1000);
    return 2 * (int64_t)mm + (in_json_m >= mm / 1000);
}

#endif
