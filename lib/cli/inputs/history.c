#include "cli/inputs/history.h"

#include <string.h>

#include "cli/tool.h"

List history_lines(const Grid *grid, const char *tool) {
    List *lines = tool_array(1, sizeof *lines);
    const char *start = tool ? tool_format("%s ", tool) : "";
    for (char *rest = tool_format("%s", text_string(&grid->history)); *rest;) {
        const char *line = next_field(&rest, '\n');
        if (starts_with(line, start))
            LIST_PUSH(lines, const char *, line);
    }
    check(list_status(lines));
    return *lines;
}

/* What follows the words, or NULL. */
static char *after(const char *line, const char *words) {
    char *found = strstr(tool_format("%s ", line), tool_format(" %s ", words));
    return found ? found + strlen(words) + 2 : NULL;
}

bool history_says(const char *line, const char *words) {
    return after(line, words) != NULL;
}

double history_number(const char *line, const char *flag, double otherwise) {
    char *rest = after(line, flag);
    double value;
    return rest && parse_real(next_field(&rest, ' '), &value) ? value : otherwise;
}

/* Undoes text_add_word, and moves past the word and its space. */
static const char *next_word(const char **rest) {
    Text *word = tool_array(1, sizeof *word);
    const char *at = *rest;
    for (bool is_quoted = false; *at && (is_quoted || *at != ' '); at++) {
        if (*at == '\'')
            is_quoted = !is_quoted;
        else
            text_add_bytes(word, !is_quoted && *at == '\\' && at[1] ? ++at : at, 1);
    }
    *rest = at + (*at != 0);
    return text_string(word);
}

List history_values(const char *line, const char *flag) {
    List *values = tool_array(1, sizeof *values);
    while (*line)
        if (strcmp(next_word(&line), flag) == 0) {
            const char *value = next_word(&line);
            LIST_PUSH(values, const char *, value);
        }
    check(list_status(values));
    return *values;
}
