/* An area is enforced only if the overlay would otherwise differ there. So a new lock moves nothing
 * outside itself either, until an edit does. */
#include "world/keep/steps.h"

/* Areas are enforced one at a time, the oldest first, as they were when the later ones were taken;
 * after this many trials, all that differ at once. */
enum { PATIENT_TRIALS = 4, MOST_LINKINGS = 3, MOST_MISFITS = 8 };

/* A path's kept figures are for all of it and no more. */
#define SAME_LENGTH_M 0.1

void keep_notice(Keeping *keep, const KeptMarks *kept, Vec3 at, const char *format, ...) {
    KeepNotice notice = {.at = at};
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add(&text, "%s: ", kept->lock->source);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    notice.text = pool_text(&keep->pool, text_string(&text), (size_t)text.count);
    keep->notices.refused_bytes += text.refused_bytes + keep->pool.refused_bytes;
    list_free(&text);
    LIST_PUSH(&keep->notices, KeepNotice, notice);
}

const KeptMarks *keep_nearest(const Keeping *keep, Vec3 at, double *distance_m) {
    const KeptMarks *nearest = NULL;
    *distance_m = INFINITY;
    for (const KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++) {
        const double away_m =
            area->is_enforced ? lock_distance_m(area->lock, at.x, at.y) : INFINITY;
        nearest = away_m < *distance_m ? area : nearest;
        *distance_m = fmin(away_m, *distance_m);
    }
    return nearest;
}

const KeptMarks *keep_owner(const Keeping *keep, Vec3 at) {
    double distance_m;
    const KeptMarks *nearest = keep_nearest(keep, at, &distance_m);
    return nearest && distance_m <= lock_reach_m(nearest->lock) ? nearest : NULL;
}

static Status read_lock(Keeping *keep, KeptMarks *kept, int64_t number, int authors_count,
                        const Layer *classes) {
    const Status status = record_decode(kept->lock, &kept->record);
    if (status.failed)
        return FAIL("%s: the lock is damaged: %.300s; restore it, or remove it", kept->lock->source,
                    status.cause);
    for (int64_t i = 0; i < kept->record.points.count; i++)
        ((RecordPoint *)kept->record.points.items)[i].leg.lock = number;
    for (int64_t i = 0; i < kept->record.places.count; i++) {
        Leg *pad = &((RecordPlace *)kept->record.places.items)[i].pad;
        pad->lock = number;
        pad->is_locked = !kept->lock->is_valleys;
    }
    return keep_match_marks(keep, kept, authors_count, classes);
}

Status keep_start(Keeping *keep, const Lock *locks, int64_t count, const int64_t *asked_seed,
                  const Layer *classes, Overlay *overlay) {
    const int authors_count = overlay->marks->count;
    keep->marks = *overlay->marks;
    overlay->marks = &keep->marks;
    keep->areas = POOL_ARRAY(&keep->pool, KeptMarks, count + 1);
    TRY(pool_status(&keep->pool));
    for (int64_t i = 0; i < count; i++) {
        if (!lock_part(&locks[i], LOCK_MARKS) || (locks[i].is_valleys && keep->valleys))
            continue;
        KeptMarks *kept = &keep->areas[locks[i].is_valleys ? count : keep->area_count++];
        kept->lock = &locks[i];
        keep->valleys = locks[i].is_valleys ? kept : keep->valleys;
        TRY(read_lock(keep, kept, i, authors_count, classes));
    }
    if (keep->valleys && asked_seed && *asked_seed != keep->valleys->record.seed)
        keep->valleys = NULL;
    TRY(keep_paint(keep, overlay));
    return list_status(&keep->notices);
}

/* An exit's first link may lead to a stub that is then dropped, so it may need another. */
static Status join_roads(Keeping *keep, Overlay *overlay, Blocks *blocks) {
    const int road = settle_road_mark(overlay);
    int64_t exits;
    TRY(keep_find_exits(overlay, false, &exits));
    for (int linking = 0; linking < MOST_LINKINGS && (exits || !linking); linking++) {
        if (road)
            TRY(settle_roads(overlay, blocks, road));
        TRY(keep_find_exits(overlay, true, &exits));
    }
    for (int64_t p = 0; p < overlay->paths.count; p++)
        for (int end = 0; end < 2; end++) {
            const Vec3 at = *path_end(overlay_path(overlay, p), end);
            double distance_m;
            const KeptMarks *area =
                overlay_path(overlay, p)->is_exit[end] ? keep_nearest(keep, at, &distance_m) : NULL;
            if (area)
                keep_notice(
                    keep, area, at,
                    "a kept road ends at %.0f, %.0f m, since %s; paint a road on from there", at.x,
                    at.y,
                    road ? "no legal road leads on to another or to a town"
                         : "no road is generated");
        }
    return OK;
}

static void drop_stale_figures(Overlay *overlay) {
    for (int64_t p = 0; p < overlay->paths.count; p++) {
        Path *path = overlay_path(overlay, p);
        bool is_same =
            fabs(line_true_length(&overlay->map, &path->line) - path->length_m) < SAME_LENGTH_M;
        for (int64_t i = 0; is_same && i + 1 < path->line.count; i++)
            is_same = path_leg(path, i);
        path->length_m = is_same ? path->length_m : 0;
    }
}

/* Towns are sited on the whole land, so that a lock across it leaves neither side unsettled. */
static Status place_all(Keeping *keep, Overlay *overlay, const Terrain *ground, int64_t seed,
                        Blocks *blocks, Pool *pool, SettleReport *report) {
    const bool *not_class = overlay->marks->items[settle_road_mark(overlay)].generate.not_class;
    uint8_t *from_roads = POOL_ARRAY(pool, uint8_t, frame_cells(ground->frame));
    uint8_t *from_towns = POOL_ARRAY(pool, uint8_t, frame_cells(ground->frame));
    TRY(pool_status(pool));

    TRY(settle_listed_places(overlay, ground));
    keep_listed_places(keep, overlay, ground);
    keep_painted_places(keep, overlay, ground);
    TRY(settle_painted_places(overlay, ground));
    keep_out_new_places(keep, overlay);
    settle_count_named(overlay, report);
    TRY(keep_locked_roads(keep, overlay, ground));
    Terrain for_roads = *ground, for_towns = *ground;
    for_roads.fenced = keep_fence(keep, overlay, ground, true, from_roads) ? from_roads : NULL;
    for_towns.fenced = keep_fence(keep, overlay, ground, false, from_towns) ? from_towns : NULL;
    TRY(keep_cut_painted_roads(keep, overlay, &for_roads));
    TRY(settle_painted_roads(overlay, &for_roads, &report->stretches));

    TRY(blocks_survey(blocks, ground, not_class));
    keep_towns(keep, overlay, ground, &for_towns, report);
    blocks->ground = &for_towns;
    Status status = settle_all_towns(overlay, blocks, seed, report);
    blocks->ground = ground;
    TRY(status);
    TRY(settle_all_woods(overlay, blocks, seed, report));
    TRY(keep_woods(keep, overlay, ground, report));
    settle_blobs(overlay, blocks);

    TRY(keep_valley_roads(keep, overlay, ground));
    if (for_roads.fenced) {
        keep_fence_misfits(keep, ground, from_roads);
        pool_free(&blocks->pool);
        status = blocks_survey(blocks, &for_roads, not_class);
    }
    status = status.failed ? status : join_roads(keep, overlay, blocks);
    blocks->ground = ground;
    return status;
}

static Status build(Keeping *keep, Overlay *overlay, const Terrain *ground, int64_t seed,
                    SettleReport *settled, GradeReport *graded) {
    *settled = (SettleReport){0};
    keep->tally = (KeepTally){0};
    TRY(overlay_find_painted(overlay));
    Blocks blocks = {0};
    Pool pool = {0};
    const Status status = place_all(keep, overlay, ground, seed, &blocks, &pool, settled);
    pool_free(&blocks.pool);
    pool_free(&pool);
    TRY(status);
    TRY(settle_lines(overlay, ground));
    TRY(keep_painted_roads(keep, overlay, ground));
    TRY(keep_weld(overlay, ground));
    TRY(settle_finish(overlay));
    overlay_name_towns(overlay, seed);
    TRY(grade_roads(overlay, ground, graded));
    drop_stale_figures(overlay);
    TRY(find_bridges(overlay, ground));
    TRY(keep_bridges(keep, overlay));
    TRY(list_status(&keep->scratch));
    return list_status(&keep->notices);
}

/* Enforces the oldest area that the overlay differs from, or all of them. */
static Status enforce(Keeping *keep, const Overlay *overlay, const Terrain *ground, bool takes_all,
                      Earthworks *works, bool *differs) {
    KeptMarks *oldest = NULL;
    TRY(earthworks_gather(works, overlay, ground));
    for (KeptMarks *area = keep->areas; area < keep->areas + keep->area_count; area++) {
        if (area->is_enforced)
            continue;
        Record now = {0};
        bool agrees = false;
        Status status = record_take(&now, area->lock, overlay, works, ground);
        status = status.failed ? status : record_agrees(&now, &area->record, area->lock, &agrees);
        record_free(&now);
        TRY(status);
        area->is_enforced = takes_all && !agrees;
        oldest = !agrees && (!oldest || area->record.rank < oldest->record.rank) ? area : oldest;
    }
    *differs = oldest;
    if (oldest)
        oldest->is_enforced = true;
    return OK;
}

Status keep_settle(Keeping *keep, Overlay *overlay, const Terrain *ground, int64_t seed,
                   SettleReport *settled, GradeReport *graded) {
    const int64_t notices = keep->notices.count;
    bool differs = true;
    for (int trial = 1; differs; trial++) {
        keep->notices.count = notices;
        *graded = (GradeReport){0};
        const Status built = build(keep, overlay, ground, seed, settled, graded);
        if (graded->has_misfit && keep->misfits.count < MOST_MISFITS) {
            if (keep->holds_detours)
                line_push(&keep->misfits, graded->misfit_at);
            keep->holds_detours = true;
            TRY(list_status(&keep->misfits));
            continue;
        }
        TRY(built);
        Earthworks works = {0};
        differs = false;
        const Status status = keep->area_count ? enforce(keep, overlay, ground,
                                                         trial >= PATIENT_TRIALS, &works, &differs)
                                               : OK;
        earthworks_free(&works);
        TRY(status);
    }
    return OK;
}
