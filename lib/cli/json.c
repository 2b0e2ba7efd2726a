#include "cli/json.h"

#include <float.h>
#include <string.h>

#include "base/records.h"
#include "cli/jq.h"
#include "cli/system.h"
#include "cli/tool.h"

const char *json_lines(const char *flattened, const char *tag) {
    Text *lines = tool_array(1, sizeof *lines);
    const size_t tag_length = strlen(tag);
    for (const char *line = flattened, *end; *line; line = end + (*end == '\n')) {
        end = line + strcspn(line, "\n");
        if (strcspn(line, " \n") != tag_length || strncmp(line, tag, tag_length) != 0)
            continue;
        const char *words = line + tag_length + (line[tag_length] == ' ');
        text_add_bytes(lines, "\n", lines->count > 0);
        text_add_bytes(lines, words, (size_t)(end - words));
    }
    check(list_status(lines));
    return text_string(lines);
}

static _Noreturn void refuse_field(const char *source, const char *field, const char *wanted) {
    die("%s: it has \"%.40s\" where %s should be", source, field, wanted);
}

double need_real(char **rest, char separator, const char *source) {
    const char *field = *rest;
    double value = 0;
    if (!next_real(rest, separator, -DBL_MAX, DBL_MAX, &value))
        refuse_field(source, field, "a number");
    return value;
}

void need_reals(char **rest, int count, double *values, const char *source) {
    for (const char *field = *rest; count > 0; count--, field = *rest)
        if (!next_real(rest, ' ', -1e15, 1e15, values++))
            refuse_field(source, field, "a number");
}

int64_t need_integer(char **rest, int64_t low, int64_t high, const char *source) {
    const char *field = *rest;
    int64_t value = 0;
    if (!next_integer(rest, ' ', low, high, &value))
        refuse_field(source, field, tool_format("%lld to %lld", (long long)low, (long long)high));
    return value;
}

uint32_t need_color(char **rest, char separator, const char *source) {
    const char *field = next_field(rest, separator);
    uint32_t rgb = 0;
    if (!parse_color(field, &rgb))
        refuse_field(source, field, "a colour");
    return rgb;
}

const char *sorted_lines(const char *text, const char *prefix) {
    List *lines = tool_array(1, sizeof *lines);
    for (char *rest = tool_format("%s", text); *rest;)
        LIST_PUSH(lines, const char *, next_field(&rest, '\n'));
    list_sort(lines, sizeof(const char *), compare_words);
    Text *sorted = tool_array(1, sizeof *sorted);
    for (int64_t i = 0; i < lines->count; i++)
        text_add(sorted, "%s%s\n", prefix, word_at(lines, i));
    return text_string(sorted);
}

const char *json_read(const char *path) {
    return read_text_file(path, JSON_MAX_BYTES);
}

const char *json_flatten(const char *program, const char *path) {
    return json_flatten_text(program, json_read(path), path);
}

const char *json_flatten_text(const char *program, const char *text, const char *path) {
    return json_flatten_sized(program, text, path, 0);
}

const char *json_flatten_sized(const char *program, const char *text, const char *path,
                               double width_m) {
    /* In whole metres, so that a frame's columns times its cell give what planet.json does. */
    const char *width = width_m > 0 ? tool_format("%.0f", width_m) : NULL;
    /* The text goes in twice. jq's streaming parser shows duplicate keys, but lets some bad syntax
     * by, so its strict parser reads the file first. */
    Text input = {0};
    text_add_json(&input, text);
    text_add(&input, "\n%s\n", text);
    check(list_status(&input));
    const char *flattened =
        jq_lines((Jq){program, width, .streams = true}, text_string(&input), path);
    list_free(&input);
    return flattened;
}

const char *json_flatten_rules(const char *pass, const char *path) {
    return path ? json_flatten(tool_format("%s.jq", pass), path)
                : json_read(shared_file(tool_format("%s.flat", pass)));
}

void json_warn(const char *flattened, const char *path) {
    for (char *rest = tool_format("%s", json_lines(flattened, "warn")); *rest;)
        warn("%s: %s", path, next_field(&rest, '\n'));
}

void json_apply_legend(const char *path, const char *tool_name, double width_m) {
    if (tool_given("class"))
        die("give --legend or --class, not both");
    const char *flattened = json_flatten_sized("legend.jq", json_read(path), path, width_m);
    tool_parse_text(json_lines(flattened, tool_name), path);
}
