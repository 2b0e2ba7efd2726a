#include "cli/argfile.h"

#include <string.h>

static const char SPACE[] = " \t\r\n";

/* Unquotes the word at `*cursor` onto itself, and returns where the result ends. */
static char *unquote(char **cursor) {
    char *from = *cursor, *to = from, quote = 0;
    for (; *from && (quote || !strchr(SPACE, *from)); from++) {
        if (!quote && (*from == '\'' || *from == '"'))
            quote = *from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && *from == '\\' && from[1])
            *to++ = *++from;
        else
            *to++ = *from;
    }
    *cursor = from;
    return quote ? NULL : to;
}

Status argfile_split(char *text, List *words) {
    bool starts_line = true;
    for (char *at = text + (skip_bom(text) - text); *at;) {
        if (strchr(SPACE, *at)) {
            starts_line |= *at++ == '\n';
        } else if (*at == '#' && (starts_line || strchr(SPACE, at[1]))) {
            at += strcspn(at, "\n");
        } else {
            LIST_PUSH(words, const char *, at);
            char *end = unquote(&at);
            if (!end)
                return FAIL("a quote is not closed");
            starts_line = *at == '\n';
            at += *at != 0;
            *end = 0;
        }
    }
    return list_status(words);
}
