#include "cli/line_diff.h"

#include <string.h>

#include "cli/tool.h"

enum { SHOWN_LINES = 24 };

static int64_t add_lines_not_in(Text *text, char sign, const char *lines, const char *others) {
    const char *padded = tool_format("\n%s\n", others);
    int64_t count = 0;
    for (char *rest = tool_format("%s", lines); *rest;) {
        const char *line = next_field(&rest, '\n');
        if (*line && !strstr(padded, tool_format("\n%s\n", line)) && ++count <= SHOWN_LINES)
            text_add(text, "  %c %s\n", sign, line);
    }
    if (count > SHOWN_LINES)
        text_add(text, "  %c and %lld more\n", sign, (long long)(count - SHOWN_LINES));
    return count;
}

int64_t add_changed_lines(Text *text, const char *before, const char *after) {
    const int64_t gone = add_lines_not_in(text, '-', before, after);
    return gone + add_lines_not_in(text, '+', after, before);
}
