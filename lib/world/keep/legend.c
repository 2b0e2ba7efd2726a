/* Which of the legend's marks each of a record's now is. */
#include "world/keep/steps.h"

/* A mark is known by its name; or, once renamed, by its colour, or else by what it generates. */
enum { BY_NAME, BY_COLOR, BY_RECIPE, WAYS };

/* A pad has the grade of a mark that gives none. */
#define USUAL_GRADE_DEG 12

static bool is_same(const RecordMark *then, const Mark *now, int way, const Layer *classes) {
    return then->kind == now->kind &&
           (way == BY_NAME    ? strcmp(then->name, now->name) == 0
            : way == BY_COLOR ? then->rgb == now->rgb
                              : then->recipe && then->recipe == recipe_digest(now, classes));
}

/* Gives each mark that the record uses a place where it does. */
static void find_uses(const KeptMarks *kept, bool *is_used, Vec3 *where) {
    const Record *record = &kept->record;
    const Frame *window = &record->pixels.frame;
    for (const Layer *layer = record->pixels.layers;
         layer < record->pixels.layers + record->pixels.layer_count; layer++)
        for (int64_t i = 0; layer->type == LAYER_U8 && i < frame_cells(window); i++) {
            const uint8_t mark = ((const uint8_t *)layer->data)[i];
            is_used[mark] = true;
            where[mark] = (Vec3){.x = frame_wrapped_east_m(window, i % window->width),
                                 .y = frame_north_m(window, i / window->width)};
        }
    for (int64_t i = 0; i < record->places.count; i++) {
        const Blob *blob = &((const RecordPlace *)record->places.items)[i].blob;
        is_used[blob->mark] = true;
        where[blob->mark] = blob->centre;
    }
    for (int64_t i = 0; i < record->roads.count; i++) {
        const RecordRoad *road = (const RecordRoad *)record->roads.items + i;
        is_used[road->mark] = true;
        where[road->mark] = record_points(record, road)->leg.from;
    }
}

static int mark_named(const Marks *marks, const char *name) {
    for (int mark = 1; mark < marks->count; mark++)
        if (strcmp(marks->items[mark].name, name) == 0)
            return mark;
    return 0;
}

/* A mark that has left the legend comes back at its end, and generates nothing. */
static Status bring_back(Keeping *keep, KeptMarks *kept, int old, int authors_count, Vec3 where) {
    const RecordMark *then = &kept->record.marks[old];
    Marks *marks = &keep->marks;
    Text name = {0};
    text_add(&name, "%s", then->name);
    int mark;
    while ((mark = mark_named(marks, text_string(&name))) && name.refused_bytes == 0 &&
           (mark < authors_count || marks->items[mark].kind != then->kind))
        text_add(&name, " (locked)");
    const char *own_name = pool_text(&keep->pool, text_string(&name), (size_t)name.count);
    TRY(list_end(&name));
    TRY(pool_status(&keep->pool));
    if (!mark && marks->count > MAX_MARKS)
        return FAIL(
            "%s keeps \"%s\" at %.0f, %.0f m, which has left the legend of marks, and all %d "
            "are taken; put it back in place of another",
            kept->lock->source, then->name, where.x, where.y, MAX_MARKS);
    if (!mark)
        marks->items[mark = marks->count++] = (Mark){own_name,
                                                     .kind = then->kind,
                                                     .rgb = then->rgb,
                                                     .grade = tan_deg(USUAL_GRADE_DEG),
                                                     .pad_radius_m = NAN,
                                                     .coast_jitter = 1};
    kept->mark_of[old] = (uint8_t)mark;
    keep_notice(keep, kept, where,
                "the %s \"%s\" has left the legend of marks, but stays in the lock, as at %.0f, "
                "%.0f m, with the index %d; put it back in the legend, or remove the lock",
                MARK_KIND_LABELS[then->kind].name, then->name, where.x, where.y, mark);
    return OK;
}

Status keep_match_marks(Keeping *keep, KeptMarks *kept, int authors_count, const Layer *classes) {
    Record *record = &kept->record;
    const Mark *marks = keep->marks.items;
    bool is_claimed[256] = {false}, is_used[256] = {false};
    for (int way = 0; way < WAYS; way++)
        for (int old = 1; old < record->mark_count; old++)
            for (int mark = 1; mark < authors_count && !kept->mark_of[old]; mark++)
                if (!is_claimed[mark] && is_same(&record->marks[old], &marks[mark], way, classes)) {
                    kept->mark_of[old] = (uint8_t)mark;
                    is_claimed[mark] = true;
                }
    Vec3 where[256];
    if (!kept->lock->is_valleys)
        find_uses(kept, is_used, where);
    for (int old = 1; old < record->mark_count; old++) {
        const int mark = kept->mark_of[old];
        if (kept->lock->is_valleys && mark)
            keep->stands[mark] = is_same(&record->marks[old], &marks[mark], BY_RECIPE, classes);
        else if (!mark && is_used[old])
            TRY(bring_back(keep, kept, old, authors_count, where[old]));
    }
    for (int64_t i = 0; i < record->places.count; i++) {
        Blob *blob = &((RecordPlace *)record->places.items)[i].blob;
        blob->mark = kept->mark_of[blob->mark];
    }
    for (int64_t i = 0; i < record->roads.count; i++) {
        RecordRoad *road = (RecordRoad *)record->roads.items + i;
        road->mark = kept->mark_of[road->mark];
    }
    return OK;
}
