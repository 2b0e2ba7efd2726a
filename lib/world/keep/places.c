/* The towns and other places that locks keep. */
#include "world/keep/steps.h"

/* A town of the valleys that its new ground does not suit looks this far for room, in its own radii
 * or in cells. */
enum { SEARCH_RINGS = 8, RING_SAMPLES = 16 };
#define RING_RADII 0.5

/* A list may give positions to the metre. */
#define LISTED_SLACK_M 1.0

static const RecordPlace *place_at(const KeptMarks *kept, int64_t index) {
    return (const RecordPlace *)kept->record.places.items + index;
}

static Blob blob_of(const RecordPlace *place, const Terrain *ground) {
    Blob blob = place->blob;
    blob.kept = &place->pad;
    if (!terrain_is_open(ground, terrain_cell(ground, blob.centre), NULL))
        blob.no_road = "it lies in the sea or a lake";
    return blob;
}

/* Where areas overlap, only one of them has the say. */
static bool is_own(const Keeping *keep, const KeptMarks *area, const Overlay *overlay,
                   const Blob *place) {
    const KeptMarks *owner = keep_owner(keep, place->centre);
    for (int64_t i = 0; i < overlay->blobs.count; i++)
        if (blob_is_locked(overlay_blob(overlay, i)) &&
            overlay_blob(overlay, i)->mark == place->mark &&
            map_distance(&overlay->map, overlay_blob(overlay, i)->centre, place->centre) <
                JSON_SLACK_M)
            return false;
    return area->is_enforced && (!owner || owner == area);
}

static const KeptMarks *area_holding(const Keeping *keep, const Blob *place) {
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++)
        if (area->is_enforced && lock_holds_place(area->lock, place))
            return area;
    return NULL;
}

/* The blob that the same paint has now given, or NULL. */
static Blob *find_twin(const Overlay *overlay, const Blob *place) {
    Blob *twin = NULL;
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob *blob = overlay_blob(overlay, i);
        const double x = map_near(&overlay->map, place->centre.x, blob->centre.x);
        if (!blob->kept && !blob->listed && blob->mark == place->mark && x >= blob->west &&
            x <= blob->east && place->centre.y >= blob->south && place->centre.y <= blob->north &&
            (!twin || fabs(blob->area_m2 - place->area_m2) < fabs(twin->area_m2 - place->area_m2)))
            twin = blob;
    }
    return twin;
}

void keep_painted_places(Keeping *keep, Overlay *overlay, const Terrain *ground) {
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++)
        for (int64_t i = 0; i < area->record.places.count; i++) {
            const Blob blob = blob_of(place_at(area, i), ground);
            if (blob.is_generated || !is_own(keep, area, overlay, &blob))
                continue;
            Blob *twin = *blob.name ? NULL : find_twin(overlay, &blob);
            if (twin)
                *twin = blob;
            else
                LIST_PUSH(&overlay->blobs, Blob, blob);
        }
}

static bool is_as_built(Keeping *keep, const RecordPlace *place, const Terrain *ground) {
    return keep->valleys->record.cell_m == ground->frame->cell_m &&
           subgrade_stands(place->subgrade,
                           subgrade_of_place(ground, &place->blob, &keep->scratch));
}

/* Whether an area keeps a place of that name. It says so if the author has moved that, which
 * only the same cells can show. */
static bool is_kept_by_name(Keeping *keep, const Terrain *ground, const Blob *listed) {
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++)
        for (int64_t i = 0; area->is_enforced && i < area->record.places.count; i++) {
            const Blob *kept = &place_at(area, i)->blob;
            if (strcmp(kept->name, listed->name) != 0)
                continue;
            if (!listed->is_generated && area->record.cell_m == ground->frame->cell_m &&
                map_distance(&ground->map, kept->centre, listed->centre) > LISTED_SLACK_M)
                keep_notice(keep, area, kept->centre,
                            "keeps \"%s\" at %.0f, %.0f m, though it is now listed elsewhere; "
                            "remove the lock to move it",
                            kept->name, kept->centre.x, kept->centre.y);
            return true;
        }
    return false;
}

/* The valleys' roads lead to the very point where a town was built. */
static void return_to_valleys(Keeping *keep, const Terrain *ground, Blob *listed) {
    for (int64_t i = 0; keep->valleys && i < keep->valleys->record.places.count; i++) {
        const RecordPlace *place = place_at(keep->valleys, i);
        const bool is_same =
            (listed->is_generated && keep->stands[listed->mark] &&
             strcmp(place->blob.name, listed->name) == 0) ||
            map_distance(&ground->map, place->blob.centre, listed->listed->at) < LISTED_SLACK_M;
        if (is_same && place->blob.mark == listed->mark && is_as_built(keep, place, ground)) {
            blob_move(listed, place->blob.centre);
            keep->tally.towns += listed->is_generated;
        }
    }
}

void keep_listed_places(Keeping *keep, Overlay *overlay, const Terrain *ground) {
    int64_t count = 0;
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob blob = *overlay_blob(overlay, i);
        if (blob.listed && is_kept_by_name(keep, ground, &blob))
            continue;
        if (blob.listed)
            return_to_valleys(keep, ground, &blob);
        *overlay_blob(overlay, count++) = blob;
    }
    overlay->blobs.count = count;
}

static void hold_pad(Keeping *keep, const Terrain *ground, Blob *blob) {
    for (int64_t i = 0; keep->valleys && i < keep->valleys->record.places.count; i++) {
        const RecordPlace *place = place_at(keep->valleys, i);
        if (place->blob.mark == blob->mark &&
            point_distance(place->blob.centre, blob->centre) < SAME_PLACE_M &&
            fabs(place->blob.pad_radius_m - blob->pad_radius_m) < JSON_SLACK_M &&
            is_as_built(keep, place, ground)) {
            blob->centre.z = place->blob.centre.z;
            blob->kept = &place->pad;
        }
    }
}

void keep_out_new_places(Keeping *keep, Overlay *overlay) {
    int64_t count = 0;
    for (int64_t i = 0; i < overlay->blobs.count; i++) {
        Blob blob = *overlay_blob(overlay, i);
        const bool is_new = !blob.kept && mark_is_place(overlay_kind(overlay, blob.mark));
        const KeptMarks *area = is_new ? area_holding(keep, &blob) : NULL;
        const bool is_dropped = area && keep_owner(keep, blob.centre);
        if (area) {
            keep_notice(keep, area, blob.centre,
                        "left out %sthe \"%s\" at %.0f, %.0f m, which is new and too near the "
                        "lock; %s it further off",
                        is_dropped ? "" : "the pad of ",
                        blob.listed ? blob.name : overlay->marks->items[blob.mark].name,
                        blob.centre.x, blob.centre.y, blob.listed ? "move" : "paint");
            blob.pad_radius_m = 0;
        }
        if (!is_dropped)
            *overlay_blob(overlay, count++) = blob;
    }
    overlay->blobs.count = count;
}

static void add_locked_towns(Keeping *keep, const KeptMarks *area, Overlay *overlay,
                             const Terrain *ground, SettleReport *report) {
    for (int64_t i = 0; i < area->record.places.count; i++) {
        Blob town = blob_of(place_at(area, i), ground);
        if (!town.is_generated || !is_own(keep, area, overlay, &town))
            continue;
        if (overlay_named(overlay, town.name)) {
            keep_notice(keep, area, town.centre,
                        "renamed %s at %.0f, %.0f m, since another lock keeps a town of that name; "
                        "remove one of the two locks, and lock that area again",
                        town.name, town.centre.x, town.centre.y);
            *town.name = '\0';
        }
        settle_add_town(overlay, town);
        report->towns[town.mark]++;
    }
}

/* Moves a town as little as gives it room. */
static bool find_room(Overlay *overlay, const Terrain *fenced, Blob *town) {
    const double step_m =
        fmax(RING_RADII * (town->east - town->west) / 2, fenced->frame->cell_m / 2);
    for (int ring = 0; ring <= SEARCH_RINGS; ring++)
        for (int i = 0; i < (ring ? RING_SAMPLES : 1); i++) {
            const double angle = 2 * PI * i / RING_SAMPLES;
            Vec3 at = {.x = town->centre.x + ring * step_m * portable_cos(angle),
                       .y = town->centre.y + ring * step_m * portable_sin(angle)};
            at.x = seam_wrap(at.x, frame_turn_m(fenced->frame));
            if (!settle_has_room(overlay, fenced, town->mark, at, SETTLE_LENIENCY))
                continue;
            blob_move(town, at);
            return true;
        }
    return false;
}

void keep_towns(Keeping *keep, Overlay *overlay, const Terrain *ground, const Terrain *fenced,
                SettleReport *report) {
    for (int64_t i = 0; i < overlay->blobs.count; i++)
        if (!overlay_blob(overlay, i)->kept)
            hold_pad(keep, ground, overlay_blob(overlay, i));
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++)
        add_locked_towns(keep, area, overlay, ground, report);
    for (int64_t i = 0; keep->valleys && i < keep->valleys->record.places.count; i++) {
        const RecordPlace *place = place_at(keep->valleys, i);
        Blob town = place->blob;
        if (!town.is_generated || !keep->stands[town.mark] || area_holding(keep, &town) ||
            overlay_named(overlay, town.name) ||
            overlay->marks->items[town.mark].generate.is_listed ||
            (double)report->towns[town.mark] >= overlay->marks->items[town.mark].generate.count)
            continue;
        if (is_as_built(keep, place, ground) &&
            settle_has_room(overlay, fenced, town.mark, town.centre, INFINITY)) {
            town.kept = &place->pad;
        } else if (find_room(overlay, fenced, &town)) {
            settle_level(ground, &town);
            ++*(point_distance(town.centre, place->blob.centre) > 0 ? &keep->tally.moved
                                                                    : &keep->tally.relevelled);
        } else {
            continue;
        }
        settle_add_town(overlay, town);
        report->towns[town.mark]++;
        keep->tally.towns++;
    }
}
