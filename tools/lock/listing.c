#include "lock/listing.h"

#include "cli/inputs/keeps.h"
#include "cli/inputs/locks.h"
#include "cli/output.h"
#include "cli/system.h"
#include "field/window.h"
#include "grid/cells.h"
#include "grid/extent.h"
#include "grid/sphere.h"

typedef struct {
    const char *name;
    int64_t bytes;
    Status status;
    Lock lock;
    double window_m[4], area_m2;
} Entry;

static bool is_locked(const Lock *lock, int64_t x, int64_t y) {
    const int64_t cell = frame_cell(&lock->frame, x, y);
    return lock->distance && cell >= 0 && lock->distance[cell] == 0;
}

static void measure(Entry *entry) {
    const Frame *frame = &entry->lock.frame;
    uint8_t *locked = tool_array(frame_cells(frame), 1);
    for (int64_t y = 0, i = 0; y < frame->height; y++) {
        const double breadth = frame_row_breadth(frame, (double)y);
        for (int64_t x = 0; x < frame->width; x++, i++) {
            locked[i] = entry->lock.distance[i] == 0;
            entry->area_m2 += locked[i] * frame->cell_m * frame->cell_m * breadth;
        }
    }
    Frame window;
    check(window_of_mask(frame, locked, 0, &window));
    const Extent box = extent_of_frame(&window);
    const double window_m[4] = {box.west, box.south, box.east - box.west, box.north - box.south};
    memcpy(entry->window_m, window_m, sizeof window_m);
}

static const Entry *entry_of(const char *folder, const char *file) {
    Entry *entry = tool_array(1, sizeof *entry);
    const Text *content =
        read_file(tool_format("%s/" LOCK_FOLDER "/%s", folder, file), LOCK_MAX_BYTES);
    entry->name = tool_format("%.*s", (int)(strlen(file) - strlen(LOCK_SUFFIX)), file);
    entry->bytes = content->count;
    entry->status = lock_decode(content, &entry->lock);
    if (!entry->status.failed && !entry->lock.is_valleys)
        measure(entry);
    return entry;
}

/* Each run of locked cells along a row, joined with those just like it below. */
static void add_rectangles(Json *json, const Lock *lock) {
    const Frame *frame = &lock->frame;
    int64_t *done_to = tool_array(frame->width, sizeof *done_to);
    json_array(json, "rectangles_m");
    for (int64_t y = 0; y < frame->height; y++)
        for (int64_t x = 0; x < frame->width; x++) {
            int64_t right = x, bottom = y;
            while (right < frame->width && done_to[right] <= y && is_locked(lock, right, y))
                right++;
            for (bool is_whole = right > x; is_whole; bottom += is_whole)
                for (int64_t column = x; is_whole && column < right; column++)
                    is_whole = is_locked(lock, column, bottom);
            for (int64_t column = x; column < right; column++)
                done_to[column] = bottom;
            if (right > x)
                JSON_REALS(
                    json, NULL, JSON_PLAIN, frame_wrapped_east_m(frame, x) - frame->cell_m / 2,
                    frame_north_m(frame, bottom) + frame->cell_m / 2,
                    (double)(right - x) * frame->cell_m, (double)(bottom - y) * frame->cell_m);
        }
    json_end(json);
}

static void add_json(Json *json, const Entry *entry) {
    json_object(json_break(json, 2), NULL);
    json_string(json, "name", entry->name);
    json_string(json, "kind",
                entry->status.failed     ? "damaged"
                : entry->lock.is_valleys ? "valleys"
                                         : "area");
    json_integer(json, "bytes", entry->bytes);
    if (entry->status.failed) {
        json_string(json, "cause", entry->status.cause);
    } else if (!entry->lock.is_valleys) {
        json_reals(json, "window_m", JSON_PLAIN, entry->window_m, 4);
        json_real(json, "area_m2", JSON_PLAIN, entry->area_m2);
        json_real(json, "spacing_m", JSON_PLAIN, keeps_spacing_m(&entry->lock));
        add_rectangles(json, &entry->lock);
    }
    json_end(json);
}

static void add_line(Text *text, const Entry *entry) {
    const double *m = entry->window_m;
    text_add(text, "%s\t", entry->name);
    if (entry->status.failed)
        text_add(text, "%s", entry->status.cause);
    else if (entry->lock.is_valleys)
        text_add(text, "the whole world's drainage, on cells of %.6g m", entry->lock.frame.cell_m);
    else
        text_add(text, "%.3g km2 in %.10g,%.10g,%.10g,%.10g", entry->area_m2 / 1e6, m[0], m[1],
                 m[2], m[3]);
    text_add(text, "\t%.3g MB\n", (double)entry->bytes / 1e6);
}

void locks_list(const char *folder, bool as_json) {
    const List files = lock_files(folder);
    Text *text = tool_array(1, sizeof *text);
    Json json = {.text = text};
    if (as_json)
        json_array(&json, NULL);
    for (int64_t i = 0; i < files.count; i++)
        if (as_json)
            add_json(&json, entry_of(folder, word_at(&files, i)));
        else
            add_line(text, entry_of(folder, word_at(&files, i)));
    if (as_json)
        json_finish(&json);
    else if (!files.count)
        note("%s has no locks", folder);
    output_text(NULL, text);
}
