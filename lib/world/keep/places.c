/* The towns and other places that locks keep. */
#include "world/keep/steps.h"

/* A town of the valleys stays on new ground that is up to this many times as steep as its mark
 * allows. Failing that, it looks this far for room, in its own radii or in cells. */
#define LENIENCY 1.5
enum { SEARCH_RINGS = 8, RING_SAMPLES = 16 };
#define RING_RADII 0.5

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
        if (!blob->kept && blob->mark == place->mark && x >= blob->west && x <= blob->east &&
            place->centre.y >= blob->south && place->centre.y <= blob->north &&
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
            Blob *twin = find_twin(overlay, &blob);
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
                        "lock; paint it further off",
                        is_dropped ? "" : "the pad of ", overlay->marks->items[blob.mark].name,
                        blob.centre.x, blob.centre.y);
            blob.pad_radius_m = 0;
        }
        if (!is_dropped)
            *overlay_blob(overlay, count++) = blob;
    }
    overlay->blobs.count = count;
}

static bool is_name_taken(const Overlay *overlay, const char *name) {
    for (int64_t i = 0; *name && i < overlay->blobs.count; i++)
        if (strcmp(overlay_blob(overlay, i)->name, name) == 0)
            return true;
    return false;
}

static void add_locked_towns(Keeping *keep, const KeptMarks *area, Overlay *overlay,
                             const Terrain *ground, SettleReport *report) {
    for (int64_t i = 0; i < area->record.places.count; i++) {
        Blob town = blob_of(place_at(area, i), ground);
        if (!town.is_generated || !is_own(keep, area, overlay, &town))
            continue;
        if (is_name_taken(overlay, town.name)) {
            keep_notice(keep, area, town.centre,
                        "renamed %s at %.0f, %.0f m, since another lock keeps a town of that name",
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
            if (!settle_has_room(overlay, fenced, town->mark, at, LENIENCY))
                continue;
            town->west += at.x - town->centre.x;
            town->east += at.x - town->centre.x;
            town->south += at.y - town->centre.y;
            town->north += at.y - town->centre.y;
            town->centre = at;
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
            is_name_taken(overlay, town.name) ||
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
