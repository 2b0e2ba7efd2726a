#include "cli/inputs/geojson.h"

#include "cli/jq.h"
#include "cli/json.h"
#include "cli/places.h"
#include "cli/system.h"
#include "cli/tool.h"

/* How many widths or heights of its world a position may lie off the map. */
#define MAX_WORLDS_AWAY 4

static bool is_near(const Frame *frame, Vec3 point) {
    return fabs(point.x) <= (MAX_WORLDS_AWAY + 1) * (double)frame->world_width &&
           fabs(point.y) <= (MAX_WORLDS_AWAY + 1) * (double)frame->world_height;
}

/* Positions for a chart are its globe's. */
static Status read_point(char **words, int64_t size, const Frame *frame, const Local *local,
                         Vec3 *point) {
    double numbers[3] = {0, 0, NAN}, number;
    for (int64_t i = 0; i < size; i++) {
        const char *word = next_field(words, '\t');
        if (!parse_real(word, &number))
            return FAIL("a position holds \"%.40s\", which is not a number", word);
        if (i < 3)
            numbers[i] = number;
    }
    *point = point_from_file(frame, (Vec3){numbers[0], numbers[1], numbers[2]});
    if (local->is_chart) {
        const Vec3 on_map = map_from_degrees(local->round_m, (Vec2){numbers[0], numbers[1]});
        *point =
            point_from_world(frame, local_from_map(local, (Vec3){on_map.x, on_map.y, numbers[2]}));
    }
    if (local->is_chart ? fabs(numbers[0]) <= 720 && fabs(numbers[1]) <= 90
                        : is_near(frame, *point))
        return OK;
    return FAIL("the position [%.10g, %.10g] is far off the map; give positions in %s", numbers[0],
                numbers[1],
                local->is_chart || frame->sphere ? "longitude and latitude"
                : frame->georeferenced           ? "the grid's CRS"
                                                 : "metres from its south-west corner");
}

static Status read_part(char *words, const Frame *frame, Features *all) {
    Range part = {all->points.count, 0};
    int64_t size;
    if (!all->features.count || !parse_integer(next_field(&words, '\t'), &size))
        return FAIL("features.jq is not of this version; install graben again");
    const Local local = local_of(frame);
    bool is_beyond = false; /* the far side of the globe, which no chart shows */
    for (; *words; part.count++) {
        Vec3 point;
        TRY(read_point(&words, size, frame, &local, &point));
        is_beyond |= !is_near(frame, point);
        LIST_PUSH(&all->points, Vec3, point);
    }
    if (is_beyond) {
        all->points.count = part.first;
        return OK;
    }
    LIST_PUSH(&all->parts, Range, part);
    ((Feature *)all->features.items)[all->features.count - 1].parts.count++;
    TRY(list_status(&all->points));
    return list_status(&all->parts);
}

const Features *geojson_read(const char *path, const char *keys, const Frame *frame) {
    Features *all = tool_array(1, sizeof *all);
    const char *text = read_text_file(path, GEOJSON_MAX_BYTES);
    Text *lines = tool_array(1, sizeof *lines);
    check_in(path, jq_run((Jq){"features.jq", .argument = keys}, text, lines));
    for (char *rest = lines->items; rest && *rest;) {
        char *words = next_field(&rest, '\n');
        const char *tag = next_field(&words, '\t');
        /* A file that is small enough to have been typed gets the message that names the slip. */
        if (strcmp(tag, "error") == 0 && starts_with(words, "not valid JSON") &&
            strlen(text) < JSON_MAX_BYTES)
            json_flatten_text("syntax.jq", text, path);
        if (strcmp(tag, "error") == 0)
            die("%s: %s", path, words);
        if (strcmp(tag, "part") == 0)
            check_in(path, read_part(words, frame, all));
        if (strcmp(tag, "feature") != 0)
            continue;
        Feature feature = {.type = next_field(&words, '\t'), .parts = {all->parts.count, 0}};
        for (int i = 0; i < GEOJSON_MAX_KEYS; i++)
            feature.values[i] = next_field(&words, '\t');
        LIST_PUSH(&all->features, Feature, feature);
        check(list_status(&all->features));
    }
    return all;
}
