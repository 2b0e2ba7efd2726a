/* The places that the legend lists. Each stays where it is listed if it can, since the ground that
 * it was chosen on, such as a draft's, may differ a little from this. */
#include <stdio.h>

#include "world/settle/settle.h"

/* A place steps aside by half its radius or half a cell at a time: so many times in search of
 * gentle ground, and so many for any that is dry. */
enum { GENTLE_RINGS = 8, DRY_RINGS = 16, RING_SAMPLES = 16 };

/* The author may want a hill town, so only ground that is steeper than 30 degrees moves one. */
#define CLIFF_SLOPE 0.577

#define INSET_M 0.01

typedef struct {
    const Overlay *overlay;
    const Terrain *ground;
    const Blob *place;
    const bool *not_class;
    uint8_t shunned; /* bits of BARREN_* */
} Search;

static bool is_on_map(const MapSize *map, Vec3 at) {
    return at.x >= 0 && at.x <= map->width_m && at.y >= 0 && at.y <= map->height_m;
}

/* The east and south edges belong to no cell. */
static Vec3 off_the_edges(const MapSize *map, Vec3 at) {
    return (Vec3){.x = fmin(at.x, map->width_m - INSET_M), .y = fmax(at.y, INSET_M)};
}

static bool crowds_another(const Overlay *overlay, Vec3 at, double radius_m) {
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *other = overlay_blob(overlay, i);
        if (mark_is_place(overlay_kind(overlay, other->mark)) &&
            map_distance(&overlay->map, at, other->centre) < radius_m + other->pad_radius_m)
            return true;
    }
    return false;
}

static bool suits(const Search *search, Vec3 at, double most_slope) {
    const Terrain *ground = search->ground;
    const double radius_m = search->place->pad_radius_m;
    return is_on_map(&ground->map, at) &&
           settle_ground_suits(ground, search->not_class, at, radius_m, most_slope) &&
           !(ground->barren && ground->barren[terrain_cell(ground, at)] & search->shunned) &&
           !(search->place->is_generated && crowds_another(search->overlay, at, radius_m));
}

/* What it finds is to the centimetre, as overlay.json and a lock will have it. */
static bool find_nearest(const Search *search, int rings, double most_slope, Vec3 *found) {
    const Terrain *ground = search->ground;
    const double step_m = fmax(search->place->pad_radius_m, ground->frame->cell_m) / 2;
    for (int ring = 0; ring <= rings; ring++)
        for (int i = 0; i < (ring ? RING_SAMPLES : 1); i++) {
            const double angle = 2 * PI * i / RING_SAMPLES, out_m = ring * step_m;
            const Vec3 at = map_step(&ground->map, search->place->centre,
                                     out_m * portable_cos(angle), out_m * portable_sin(angle));
            *found =
                (Vec3){.x = seam_wrap(nearbyint(at.x * 100) / 100, frame_turn_m(ground->frame)),
                       .y = nearbyint(at.y * 100) / 100};
            if (suits(search, *found, most_slope))
                return true;
        }
    return false;
}

/* Returns whether it is to be built. The author's own place is, even in the sea. */
static bool put_on_ground(const Overlay *overlay, const Terrain *ground, Blob *place) {
    const Recipe *recipe = &overlay->marks->items[place->mark].generate;
    Search search = {overlay, ground, place, place->is_generated ? recipe->not_class : NULL,
                     place->is_generated ? BARREN_GROUND | BARREN_ICE : 0};
    const double gentle = place->is_generated ? SETTLE_LENIENCY * recipe->max_slope : CLIFF_SLOPE;
    Vec3 found;
    const bool is_found = find_nearest(&search, GENTLE_RINGS, gentle, &found) ||
                          find_nearest(&search, GENTLE_RINGS, CLIFF_SLOPE, &found);
    search.shunned &= BARREN_ICE; /* a gap in a draft's dunes may be none in the bake's */
    if (is_found || find_nearest(&search, DRY_RINGS, INFINITY, &found))
        blob_move(place, found);
    else if (place->is_generated)
        return false;
    else if (!terrain_is_open(ground, terrain_cell(ground, place->centre), NULL))
        place->no_road = "it lies in the sea or a lake";
    settle_level(ground, place);
    return true;
}

static void add_place(Overlay *overlay, const Terrain *ground, int mark,
                      const ListedPlace *listed) {
    Vec3 at = listed->at;
    at.x = seam_wrap(at.x, frame_turn_m(ground->frame));
    Blob place = settle_place_at(overlay, mark, off_the_edges(&overlay->map, at));
    place.is_generated = listed->is_generated;
    place.listed = listed;
    snprintf(place.name, BLOB_NAME_BYTES, "%s", listed->name);
    if (is_on_map(&overlay->map, at) && put_on_ground(overlay, ground, &place))
        LIST_PUSH(&overlay->blobs, Blob, place);
    else
        LIST_PUSH(&overlay->left_out, const ListedPlace *, listed);
}

Status settle_listed_places(Overlay *overlay, const Terrain *ground) {
    overlay->left_out.count = 0;
    for (int generated = 0; generated < 2; generated++) /* the author's have the first choice */
        for (int mark = 1; mark < overlay->marks->count; mark++) {
            const List *places = &overlay->marks->items[mark].places;
            for (int64_t i = 0; i < places->count; i++) {
                const ListedPlace *listed = (const ListedPlace *)places->items + i;
                if (listed->is_generated == generated && !overlay_named(overlay, listed->name))
                    add_place(overlay, ground, mark, listed);
            }
        }
    TRY(list_status(&overlay->left_out));
    return list_status(&overlay->blobs);
}

void settle_count_named(Overlay *overlay, SettleReport *report) {
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        const Blob *blob = overlay_blob(overlay, i);
        if (*blob->name && overlay_kind(overlay, blob->mark) == MARK_SETTLEMENT) {
            settle_draft_town(overlay, blob);
            report->towns[blob->mark]++;
        }
    }
}
