/* The steps of keep_start and keep_settle, in their order. */
#ifndef GRABEN_WORLD_KEEP_STEPS_H
#define GRABEN_WORLD_KEEP_STEPS_H

#include "world/keep/keep.h"

/* The lock's name comes first. */
void keep_notice(Keeping *keep, const KeptMarks *kept, Vec3 at, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* The nearest of the enforced areas, or NULL; and that one only if the point is in its reach. */
const KeptMarks *keep_nearest(const Keeping *keep, Vec3 at, double *distance_m);
const KeptMarks *keep_owner(const Keeping *keep, Vec3 at);

/* Finds each of the record's marks in the legend, and adds to it those that an area needs. */
Status keep_match_marks(Keeping *keep, KeptMarks *kept, int authors_count, const Layer *classes);

/* Puts the areas' paint in place of the author's. */
Status keep_paint(Keeping *keep, Overlay *overlay);

/* Takes out the listed places that areas keep, and puts back those that the valleys do. */
void keep_listed_places(Keeping *keep, Overlay *overlay, const Terrain *ground);

/* Puts the areas' painted places in place of those found, before any is put on the ground. */
void keep_painted_places(Keeping *keep, Overlay *overlay, const Terrain *ground);

/* Then overrules those that are new in an area. */
void keep_out_new_places(Keeping *keep, Overlay *overlay);

/* Adds the areas' roads. */
Status keep_locked_roads(Keeping *keep, Overlay *overlay, const Terrain *ground);

/* Sets the cells that new roads, or else new towns, must keep off. Returns whether there are any.
 */
bool keep_fence(const Keeping *keep, const Overlay *overlay, const Terrain *ground, bool for_roads,
                uint8_t *fenced);

/* Shuts roads out from where they could not meet the locked levels. */
void keep_fence_misfits(const Keeping *keep, const Terrain *ground, uint8_t *fenced);

/* Cuts the painted roads out of the areas, and leads them to the ends of those that are kept. */
Status keep_cut_painted_roads(Keeping *keep, Overlay *overlay, const Terrain *ground);

/* Adds the generated towns of the areas, and those of the valleys that can stay, and counts them.
 * Painted pads get the valleys' levels only now, since rounding would move the roads that seek
 * them. */
void keep_towns(Keeping *keep, Overlay *overlay, const Terrain *ground, const Terrain *fenced,
                SettleReport *report);

/* Puts the kept woods in place of those just generated. */
Status keep_woods(Keeping *keep, Overlay *overlay, const Terrain *ground, SettleReport *report);

/* Adds the stretches of the valleys' generated roads that the ground still allows. */
Status keep_valley_roads(Keeping *keep, Overlay *overlay, const Terrain *ground);

/* Drops the generated roads that lead nowhere if `prunes`, and finds the exits that remain. */
Status keep_find_exits(Overlay *overlay, bool prunes, int64_t *exits);

/* Where a painted road runs as the valleys have it, gives it their points and levels. */
Status keep_painted_roads(Keeping *keep, Overlay *overlay, const Terrain *ground);

/* Rounds each corner where a kept road meets a new one end to end, and makes them one path. */
Status keep_weld(Overlay *overlay, const Terrain *ground);

/* Puts the kept bridges in place of those just found. */
Status keep_bridges(Keeping *keep, Overlay *overlay);

/* For each point of a road, whether its level may be held: its ground stands, as does that of the
 * points beside it. `now` gets the subgrades. */
void keep_survey_road(Keeping *keep, const Record *record, const RecordRoad *road,
                      const Terrain *ground, Subgrade *now, bool *holds);

/* Closes the gaps that path_free has left. */
void keep_drop_empty_paths(Overlay *overlay);

static inline const Leg **path_legs(const Path *path) {
    return (const Leg **)path->legs.items;
}

static inline Vec3 *path_end(const Path *path, int64_t end) {
    return line_at(&path->line, end ? path->line.count - 1 : 0);
}

/* Where a path would be if it went straight on from an end. */
static inline Vec3 path_beyond(const Path *path, int64_t end, double by_m) {
    const Vec3 *last = path_end(path, end), *before = end ? last - 1 : last + 1;
    return point_between(*last, *before, -by_m / fmax(point_distance(*last, *before), 1e-9));
}

#endif
