#include "cli/jobserver.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/tool.h"

static bool is_pipe(const char *descriptor) {
    struct stat info;
    int64_t fd;
    return parse_integer(descriptor, &fd) && fd >= 0 && fd <= INT32_MAX &&
           fstat((int)fd, &info) == 0 && S_ISFIFO(info.st_mode);
}

/* The address is READ,WRITE, or fifo:PATH, which needs no handing down. */
static bool is_lost(char *address) {
    return !starts_with(address, "fifo:") &&
           !(is_pipe(next_field(&address, ',')) && is_pipe(address));
}

/* The length of the first word, in which a backslash keeps the next character. */
static int word_length(const char *text) {
    int length = 0;
    while (text[length] && text[length] != ' ')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

void jobserver_forget_if_lost(void) {
    const char *rest = getenv("MAKEFLAGS"), *kept = "";
    bool lost = false;
    while (rest && *rest && !starts_with(rest, "-- ")) { /* variables follow that */
        const int length = word_length(rest);
        char *word = tool_format("%.*s", length, rest);
        if (starts_with(word, "--jobserver-auth="))
            lost = is_lost(strchr(word, '=') + 1);
        else if (!starts_with(word, "-j"))
            kept = tool_format("%s%s ", kept, word);
        rest += length + (rest[length] == ' ');
    }
    if (lost && setenv("MAKEFLAGS", tool_format("%s%s", kept, rest), 1) != 0)
        die("cannot set the environment: %s", strerror(errno));
}
