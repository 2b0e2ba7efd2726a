/* The towns, roads and woods of a build, read back from the files that graben mark wrote. */
#include <unistd.h>

#include "base/records.h"
#include "cli/inputs/marks.h"
#include "cli/inputs/terrain.h"
#include "cli/jq.h"
#include "cli/json.h"
#include "cli/system.h"
#include "lock/capture.h"
#include "world/keep/record.h"

#define REBUILD "build the world, and lock it then"

/* A painted place is named by its mark and a number, and any other has a name of its own. */
static const char FEATURES[] =
    "def flag: if . then 1 else 0 end; def words: flatten | map(tostring) | join(\" \");"
    "(.marks | map({key: .name, value: .index}) | from_entries) as $index"
    "| ([\"legend\", .seed, (.marks | length)] | words),"
    "(.blobs[] | select(.node) | .mark as $mark"
    "  | (.name | ltrimstr($mark + \" \") as $number"
    "           | if . == $mark then \"0\""
    "             elif . != $number and ($number | test(\"^[0-9]+$\")) then $number"
    "             else \"0 \" + . end) as $name"
    "  | [\"place\", $index[$mark], (.generated | flag), .centre_m, .area_m2, .extent_m,"
    "     .pad.radius_m // 0, $name] | words),"
    "(.paths[] | select(.kind == \"road\")"
    "  | ([\"road\", $index[.mark], (.generated | flag), .width_m, .length_m, .steepest_deg] | "
    "words),"
    "    (.points_m[] | \"point \\(.[0]) \\(.[1]) \\(.[2])\")),"
    "(.bridges[] | [\"bridge\", .from_m, .to_m, .length_m] | words)";

/* NULL if the build has no such file. */
static const char *built(const Capture *capture, const char *name) {
    const char *path = tool_format("%s/%s", capture->out, name);
    return access(path, F_OK) == 0 ? path : NULL;
}

static void read_feature(char *words, const char *path, Overlay *overlay) {
    const char *tag = next_field(&words, ' ');
    double n[9];
    if (strcmp(tag, "point") == 0 && overlay->paths.count) {
        need_reals(&words, 3, n, path);
        line_push(&overlay_path(overlay, overlay->paths.count - 1)->line, (Vec3){n[0], n[1], n[2]});
        return;
    }
    if (strcmp(tag, "bridge") == 0) {
        need_reals(&words, 7, n, path);
        LIST_PUSH(&overlay->bridges, Bridge,
                  (Bridge){0, {n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]});
        return;
    }
    const int mark = (int)need_integer(&words, 1, overlay->marks->count - 1, path);
    const bool is_generated = need_integer(&words, 0, 1, path);
    if (strcmp(tag, "road") == 0) {
        need_reals(&words, 3, n, path);
        LIST_PUSH(
            &overlay->paths, Path,
            (Path){mark, is_generated, .width_m = n[0], .length_m = n[1], .steepest_deg = n[2]});
        return;
    }
    need_reals(&words, 9, n, path);
    Blob blob = {mark,
                 is_generated,
                 need_integer(&words, 0, INT32_MAX, path),
                 {n[0], n[1], n[2]},
                 n[3],
                 n[4],
                 n[5],
                 n[6],
                 n[7],
                 .pad_radius_m = n[8]};
    snprintf(blob.name, BLOB_NAME_BYTES, "%s", words);
    LIST_PUSH(&overlay->blobs, Blob, blob);
}

/* The marks as they were built, with the settings that the author's of those names have. */
static const Marks *marks_as_built(const Earthworks *works, const Marks *authors,
                                   uint8_t *built_index) {
    Marks *marks = tool_array(1, sizeof *marks);
    marks->count = works->mark_count;
    for (int mark = 1; mark < marks->count; mark++) {
        Mark *own = &marks->items[mark];
        for (int other = 1; other < authors->count; other++)
            if (authors->items[other].kind == works->kinds[mark] &&
                strcmp(authors->items[other].name, works->labels[mark].name) == 0) {
                *own = authors->items[other];
                built_index[other] = (uint8_t)mark;
            }
        own->name = works->labels[mark].name;
        own->rgb = works->labels[mark].rgb;
        own->kind = works->kinds[mark];
    }
    return marks;
}

/* The works have all areas, and the draft says which were generated. Only the author's overlay has
 * the pixels of painted lines. */
static void read_pixels(const Capture *capture, const Earthworks *works, const Overlay *authors,
                        const uint8_t *built_index, Overlay *overlay) {
    const char *path = tool_format("%s/overlay-draft.png", capture->out);
    Picture draft;
    check_in(path,
             picture_decode(read_file(path, PICTURE_MAX_FILE_BYTES), 8, &overlay->pool, &draft));
    if (draft.width != works->columns || draft.height != works->rows)
        die("%s is not of the same build as grids/marks.works; " REBUILD, path);
    check(overlay_read(overlay, NULL));
    for (int64_t i = 0; i < works->patches.count; i++) {
        const MarkRun *run = (const MarkRun *)works->patches.items + i;
        memset(overlay->areas + run->row * works->columns + run->column, run->mark,
               (size_t)run->count);
    }
    const bool has_lines =
        authors->pixels.width == draft.width && authors->pixels.height == draft.height;
    for (int64_t i = 0; i < frame_cells(&overlay->pixels); i++) {
        const uint8_t painted = has_lines ? built_index[authors->painted[i]] : 0;
        if (!draft.pixels[4 * i + 3])
            overlay->painted[i] =
                mark_is_line(overlay_kind(overlay, painted)) ? painted : overlay->areas[i];
    }
}

static const Terrain *built_ground(const Capture *capture, const Overlay *overlay) {
    Pass *pass = tool_array(1, sizeof *pass);
    *pass = (Pass){.source = tool_format("%s/world.grid", capture->out),
                   .frame = &capture->world->frame,
                   .in = *capture->world};
    return terrain_read(pass, tool_format("%s/grids/rivers.table", capture->out), overlay);
}

static void take_record(const Capture *capture, char *features, const char *path,
                        int64_t mark_count, Record *record) {
    const Frame *frame = &capture->world->frame;
    const char *works_path = tool_format("%s/grids/marks.works", capture->out);
    const Earthworks *works = earthworks_load_for(works_path, frame);
    if (works->mark_count != mark_count + 1)
        die("%s is not of the same build as %s; " REBUILD, works_path, path);
    const Layer *classes = grid_find(capture->world, "class");
    OverlayFiles files = {.marks = built(capture, "state/marks.json"),
                          .painting = built(capture, "state/painting.png")};
    files.overlay = files.marks ? built(capture, "state/overlay.png") : NULL;
    const Overlay *authors = overlay_load(&files, frame, classes);
    uint8_t built_index[256] = {0};
    Overlay *overlay = tool_array(1, sizeof *overlay);
    *overlay = (Overlay){marks_as_built(works, authors->marks, built_index), works->map,
                         .pixels = frame_of_world(works->columns, works->rows,
                                                  works->map.width_m / (double)works->columns,
                                                  frame->wrap)};
    overlay->map.sphere = frame->sphere;
    read_pixels(capture, works, authors, built_index, overlay);
    while (*features)
        read_feature(next_line(&features), path, overlay);

    const Terrain *ground = built_ground(capture, overlay);
    const Status status = record_take(record, capture->lock, overlay, works, ground);
    if (status.failed)
        die("%s does not match %s: %s; " REBUILD, works_path, path, status.cause);
    check(record_take_pixels(record, capture->lock, overlay, ground));
    for (; record->mark_count < works->mark_count; record->mark_count++) {
        const Mark *mark = &overlay->marks->items[record->mark_count];
        record->marks[record->mark_count] =
            (RecordMark){mark->name, mark->kind, mark->rgb, recipe_digest(mark, classes)};
    }
}

/* An area of a world with no marks holds that it has none. */
void capture_marks(Capture *capture) {
    const char *path = tool_format("%s/overlay.json", capture->out);
    if (!built(capture, "overlay.json")) {
        if (built(capture, "state/marks.json"))
            die("%s is missing, so the towns and roads are not yet built; " REBUILD, path);
        return;
    }
    char *features =
        jq_lines((Jq){.program = FEATURES}, read_text_file(path, EARTHWORKS_MAX_FILE_BYTES), path);
    char *legend = next_line(&features);
    next_field(&legend, ' ');
    Record *record = tool_array(1, sizeof *record);
    record->seed = need_integer(&legend, 0, (int64_t)1 << 53, path);
    record->rank = capture->lock->is_valleys ? 0 : lock_files(capture->folder).count;
    record->cell_m = capture->world->frame.cell_m;
    record->mark_count = 1;
    const int64_t mark_count = need_integer(&legend, 0, MAX_MARKS, path);
    if (mark_count)
        take_record(capture, features, path, mark_count, record);
    else if (capture->lock->is_valleys)
        return;
    Text *text = tool_array(1, sizeof *text), *points = tool_array(1, sizeof *points);
    check(record_encode(record, text, points));
    capture_part(capture, LOCK_MARKS, text);
    if (record->points.count)
        capture_part(capture, LOCK_MARKS_POINTS, points);
    if (mark_count)
        capture_grid(capture, LOCK_MARKS_PIXELS, &record->pixels);
}
