/* Putting an overlay on the ground so that it keeps what the locks hold. */
#ifndef GRABEN_WORLD_KEEP_KEEP_H
#define GRABEN_WORLD_KEEP_KEEP_H

#include "world/earthworks/grade.h"
#include "world/keep/record.h"
#include "world/settle/settle.h"

/* A lock with its record, whose places and roads have the legend's present marks. */
typedef struct {
    const Lock *lock;
    Record record;
    uint8_t mark_of[256]; /* the present index of each of the record's, or 0 */
    bool is_enforced;     /* without it, something else would be built in its area */
} KeptMarks;

/* Something that the author should hear of. */
typedef struct {
    Vec3 at;
    const char *text;
} KeepNotice;

/* What became of the valleys' towns. */
typedef struct {
    int64_t towns, relevelled, moved;
} KeepTally;

/* Starts as {0}. */
typedef struct {
    KeptMarks *areas, *valleys; /* the second may be NULL */
    int64_t area_count;
    Marks marks;      /* the author's, and then those that only locks still have */
    bool stands[256]; /* by mark: the valleys' were generated as it now asks */
    List notices;
    KeepTally tally;

    uint16_t *holder;   /* by pixel: the index plus 1 of an area, or 0 */
    List detours;       /* of Vec3: the middles of the legs that areas keep beyond their reach */
    Line misfits;       /* where a new road could not meet the locked levels */
    bool holds_detours; /* at their levels, whatever their ground: the first cure for a misfit */
    List scratch;
    Pool pool;
} Keeping;

/* Reads the locks that hold marks, and gives the overlay their marks and their paint. The valleys
 * are passed over if `asked_seed`, which may be NULL, is not theirs. */
Status keep_start(Keeping *keep, const Lock *locks, int64_t count, const int64_t *asked_seed,
                  const Layer *classes, Overlay *overlay);

/* Does what settle, overlay_name_towns, grade_roads and find_bridges do with no locks. */
Status keep_settle(Keeping *keep, Overlay *overlay, const Terrain *ground, int64_t seed,
                   SettleReport *settled, GradeReport *graded);

#endif
