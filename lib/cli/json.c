#include "cli/json.h"

#include <string.h>

#include "cli/system.h"
#include "cli/tool.h"

const char *json_lines(const char *flattened, const char *tag) {
    Text *lines = tool_array(1, sizeof *lines);
    for (char *rest = tool_format("%s", flattened); *rest;) {
        char *words = next_field(&rest, '\n');
        if (strcmp(next_field(&words, ' '), tag) == 0)
            text_add(lines, "%s%s", lines->count ? "\n" : "", words);
    }
    check(list_status(lines));
    return text_string(lines);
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
    /* The text goes in twice. jq's streaming parser shows duplicate keys, but lets some bad syntax
     * by, so its strict parser reads the file first. */
    Text input = {0}, *output = tool_array(1, sizeof *output);
    text_add_json(&input, text);
    text_add(&input, "\n%s\n", text);
    check(list_status(&input));
    const char *const argv[] = {"jq", "--stream",           "-n", "-r", "-L", shared_file("."),
                                "-f", shared_file(program), NULL};
    const int status = run_filter(argv, text_string(&input), output);
    list_free(&input);
    const char *flattened = text_string(output), *error = json_lines(flattened, "error");
    if (*error)
        die("%s: %s", path, error);
    if (status != 0)
        die("%s: jq failed: %.*s", path, (int)strcspn(flattened, "\n"), flattened);
    return flattened;
}

void json_warn(const char *flattened, const char *path) {
    for (char *rest = tool_format("%s", json_lines(flattened, "warn")); *rest;)
        warn("%s: %s", path, next_field(&rest, '\n'));
}

void json_apply_legend(const char *path, const char *tool_name) {
    if (tool_given("class"))
        die("give --legend or --class, not both");
    const char *flattened = json_flatten("legend.jq", path);
    tool_parse_text(json_lines(flattened, tool_name), path);
}
