#include "make/jobserver.h"

#include <errno.h>
#include <fcntl.h>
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

/* The address is READ,WRITE, or from Make 4.4 fifo:PATH. Earlier Makes, which the PATH may hold,
 * take only the first form. NULL if the slots cannot be had. */
static const char *reachable(const char *address) {
    if (starts_with(address, "fifo:")) {
        const int ends[] = {open(address + strlen("fifo:"), O_RDWR),
                            open(address + strlen("fifo:"), O_RDWR)};
        address = tool_format("%d,%d", ends[0], ends[1]);
    }
    char *rest = tool_format("%s", address);
    return is_pipe(next_field(&rest, ',')) && is_pipe(rest) ? address : NULL;
}

/* The length of the first word, in which a backslash keeps the next character. */
static int word_length(const char *text) {
    int length = 0;
    while (text[length] && text[length] != ' ')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

void jobserver_settle(void) {
    const char *rest = getenv("MAKEFLAGS"), *kept = "", *jobs = "", *address = NULL;
    bool is_claimed = false;
    while (rest && *rest && !starts_with(rest, "-- ")) { /* variables follow that */
        const int length = word_length(rest);
        const char *word = tool_format("%.*s", length, rest);
        if (starts_with(word, "--jobserver-auth=")) {
            is_claimed = true;
            address = reachable(strchr(word, '=') + 1);
        } else if (starts_with(word, "-j")) {
            jobs = word;
        } else {
            kept = tool_format("%s%s ", kept, word);
        }
        rest += length + (rest[length] == ' ');
    }
    const char *slots = address ? tool_format("%s --jobserver-auth=%s ", jobs, address) : "";
    if (is_claimed && setenv("MAKEFLAGS", tool_format("%s%s%s", kept, slots, rest), 1) != 0)
        die("cannot set the environment: %s", strerror(errno));
}
