#include "cli/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/messages.h"

static volatile sig_atomic_t child, caught;

static void pass_on(int number) {
    caught = number;
    if (child > 0)
        kill(child, number);
}

static void read_all(int fd, Text *output) {
    char block[1 << 16];
    for (ssize_t got; (got = read(fd, block, sizeof block)) != 0;)
        if (got > 0)
            text_add_bytes(output, block, (size_t)got);
        else if (errno != EINTR)
            die("cannot read a program's output: %s", strerror(errno));
    close(fd);
}

int child_run(const char *const *argv, Text *output) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    int ends[2] = {-1, -1};
    pid_t started = 0;
    if (output)
        check(process_pipe(ends));
    check(process_start(argv, (int[]){-1, ends[1], -1}, PROCESS_TIED, &started));
    child = started;
    void (*before[COUNT_OF(endings)])(int);
    for (int i = 0; i < COUNT_OF(endings); i++)
        if ((before[i] = signal(endings[i], pass_on)) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    if (output) {
        close(ends[1]);
        read_all(ends[0], output);
    }
    const int status = process_status(started, true);
    child = 0;
    for (int i = 0; i < COUNT_OF(endings); i++)
        signal(endings[i], before[i]);
    if (status > PROCESS_SIGNALLED && !caught)
        warn("%s was ended: %s", argv[0], strsignal(status - PROCESS_SIGNALLED));
    return status;
}

void child_heed_signal(void) {
    if (caught)
        raise(caught);
}
