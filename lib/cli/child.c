#include "cli/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "cli/messages.h"

static volatile sig_atomic_t child, caught;

static void pass_on(int number) {
    caught = number;
    if (child > 0)
        kill(child, number);
}

static pid_t start(const char *const *argv, const int *pipe_ends) {
    const pid_t forked = fork();
    if (forked == 0) {
#ifdef __linux__
        prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
        if (!pipe_ends || (dup2(pipe_ends[1], STDOUT_FILENO) >= 0 && close(pipe_ends[0]) == 0 &&
                           close(pipe_ends[1]) == 0))
            execvp(argv[0], (char *const *)argv);
    }
    if (forked <= 0)
        warn("cannot run %s: %s; is it installed?", argv[0], strerror(errno));
    if (forked <= 0)
        _exit(EXIT_TROUBLE);
    return forked;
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
    int ends[2], status = 0;
    if (output && pipe(ends) != 0)
        die("cannot run %s: %s", argv[0], strerror(errno));
    child = start(argv, output ? ends : NULL);
    void (*before[COUNT_OF(endings)])(int);
    for (int i = 0; i < COUNT_OF(endings); i++)
        if ((before[i] = signal(endings[i], pass_on)) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    if (output) {
        close(ends[1]);
        read_all(ends[0], output);
    }
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            die("cannot wait for %s: %s", argv[0], strerror(errno));
    child = 0;
    for (int i = 0; i < COUNT_OF(endings); i++)
        signal(endings[i], before[i]);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    if (!caught)
        warn("%s was ended: %s", argv[0], strsignal(WTERMSIG(status)));
    return 128 + WTERMSIG(status);
}

void child_heed_signal(void) {
    if (caught)
        raise(caught);
}
