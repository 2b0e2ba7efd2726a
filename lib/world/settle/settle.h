/* Putting an overlay on the ground: generating its marks, and finding lines for its roads. */
#ifndef GRABEN_WORLD_SETTLE_SETTLE_H
#define GRABEN_WORLD_SETTLE_SETTLE_H

#include "world/settle/blocks.h"

/* A town that was sited on other ground stays on some that is this many times as steep as its mark
 * allows. */
#define SETTLE_LENIENCY 1.5

typedef struct {
    int64_t towns[256]; /* listed or generated, by mark */
    int64_t woods[256]; /* pixels */
    double treeline_m[256];
    int64_t stretches; /* of painted road that were too steep, and were given a new line */
} SettleReport;

/* Does all that follows, in order. The ground is prepared. Afterwards roads have lines but not yet
 * levels. */
Status settle(Overlay *overlay, const Terrain *ground, int64_t seed, SettleReport *report);

/* The mark of the road that is generated, or 0. */
int settle_road_mark(const Overlay *overlay);

/* Each generates all the marks of its kind. The towns that the report counts are there already. */
Status settle_all_towns(Overlay *overlay, const Blocks *blocks, int64_t seed, SettleReport *report);
Status settle_all_woods(Overlay *overlay, const Blocks *blocks, int64_t seed, SettleReport *report);

/* Gives each blob its landmass, and each area its height. */
void settle_blobs(Overlay *overlay, const Blocks *blocks);

/* Lays the rivers on the ground, and spaces the points of each road that has no kept legs. */
Status settle_lines(Overlay *overlay, const Terrain *ground);

/* Drafts the generated roads, and numbers everything. */
Status settle_finish(Overlay *overlay);

/* Replaces each z, the ground's, with how deep a cut or fill the grade needs there. */
Status settle_measure_depths(const MapSize *map, Line *line, double grade);

/* Whether a disc is open, dry and no steeper than `most_slope`. */
bool settle_ground_suits(const Terrain *ground, const bool *not_class, Vec3 centre, double radius_m,
                         double most_slope);

/* Whether a town may stand there: on blank pixels, and unless `leniency` is infinite, on dry ground
 * that is at most that many times as steep as its mark allows. */
bool settle_has_room(Overlay *overlay, const Terrain *ground, int mark, Vec3 centre,
                     double leniency);

/* A place of the size that its mark gives one that has no paint. */
Blob settle_place_at(const Overlay *overlay, int mark, Vec3 centre);

/* Drafts those of a town's pixels that are blank. */
void settle_draft_town(Overlay *overlay, const Blob *town);

/* Adds a generated town, and drafts it. */
void settle_add_town(Overlay *overlay, Blob town);

/* Sets a place's height to the mean of the ground under its pad. */
void settle_level(const Terrain *ground, Blob *blob);

/* Adds the places that the marks list, each on the nearest ground that suits it. */
Status settle_listed_places(Overlay *overlay, const Terrain *ground);

/* Drafts and counts the towns that have names already, before any is sited. */
void settle_count_named(Overlay *overlay, SettleReport *report);

/* Moves each painted place's centre onto its own dry paint, unless it is kept, and leads painted
 * roads there, and to the listed places. */
Status settle_painted_places(Overlay *overlay, const Terrain *ground);

/* Gives the painted roads switchbacks where they are too steep, and counts those stretches. */
Status settle_painted_roads(Overlay *overlay, const Terrain *ground, int64_t *stretches);

Status settle_towns(Overlay *overlay, const Blocks *blocks, int mark, uint32_t seed,
                    int64_t *placed);

/* Joins the towns and painted roads of each landmass, and says why where it cannot. It leads
 * each exit from a lock on to some other road or town. */
Status settle_roads(Overlay *overlay, Blocks *blocks, int mark);

/* Plants the pixels that are blank in both `areas` and `drafted`. */
Status settle_woods(Overlay *overlay, const Blocks *blocks, int mark, uint32_t seed,
                    SettleReport *report);

#endif
