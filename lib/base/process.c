#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

Status process_pipe(int ends[2]) {
    if (pipe(ends) != 0)
        return FAIL("cannot make a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return OK;
}

/* It returns only if that fails. */
static void become(const char *const *argv, const int streams[3], ProcessKind kind) {
    if (kind == PROCESS_GROUPED) {
        sigset_t none;
        sigemptyset(&none);
        setpgid(0, 0);
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        sigprocmask(SIG_SETMASK, &none, NULL);
    }
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, kind == PROCESS_TIED ? SIGTERM : 0);
#endif
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0 && (dup2(streams[i], i) < 0 || fcntl(i, F_SETFD, 0) != 0))
            return;
    execvp(argv[0], (char *const *)argv);
}

Status process_start(const char *const *argv, const int streams[3], ProcessKind kind,
                     pid_t *process) {
    int report[2]; /* it closes unwritten once the program runs */
    TRY(process_pipe(report));
    const pid_t forked = fork();
    if (forked == 0) {
        become(argv, streams, kind);
        _exit(write(report[1], &errno, sizeof errno) > 0);
    }
    int error = forked < 0 ? errno : 0;
    close(report[1]);
    while (read(report[0], &error, sizeof error) < 0 && errno == EINTR) {
    }
    close(report[0]);
    if (error && forked > 0)
        process_status(forked, true);
    if (error)
        return FAIL("cannot run %s: %s%s", argv[0], strerror(error),
                    error == ENOENT ? "; is it installed?" : "");
    *process = forked;
    return OK;
}

int process_status(pid_t process, bool waits) {
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(process, &status, waits ? 0 : WNOHANG)) < 0 && errno == EINTR) {
    }
    if (ended <= 0)
        return ended ? PROCESS_SIGNALLED : PROCESS_RUNNING;
    return WIFEXITED(status) ? WEXITSTATUS(status) : PROCESS_SIGNALLED + WTERMSIG(status);
}

/* Writes to the first stream and reads the others, as each is ready, and closes them. */
static void exchange(struct pollfd ours[3], const char *input, Text *const texts[3]) {
    char block[1 << 16];
    fcntl(ours[0].fd, F_SETFL, O_NONBLOCK);
    for (size_t left = strlen(input); ours[0].fd >= 0 || ours[1].fd >= 0 || ours[2].fd >= 0;) {
        const bool is_ready = poll(ours, 3, -1) > 0;
        for (int i = 0; i < 3 && is_ready; i++) {
            if (!ours[i].revents)
                continue;
            const ssize_t moved =
                i ? read(ours[i].fd, block, sizeof block) : write(ours[i].fd, input, left);
            if (moved > 0 && i) {
                text_add_bytes(texts[i], block, (size_t)moved);
            } else if (moved > 0) {
                input += moved;
                left -= (size_t)moved;
            } else if (moved == 0 || (errno != EINTR && errno != EAGAIN)) {
                close(ours[i].fd);
                ours[i].fd = -1;
            }
        }
    }
}

Status process_filter(const char *const *argv, const char *input, Text *output, Text *messages,
                      int *status) {
    int to[2] = {-1, -1}, from[2] = {-1, -1}, said[2] = {-1, -1};
    pid_t process = 0;
    Status started = process_pipe(to);
    started = started.failed ? started : process_pipe(from);
    started = started.failed || messages == output ? started : process_pipe(said);
    const int theirs[3] = {to[0], from[1], messages == output ? from[1] : said[1]};
    started = started.failed ? started : process_start(argv, theirs, PROCESS_TIED, &process);
    close(to[0]);
    close(from[1]);
    close(said[1]);
    void (*before)(int) = signal(SIGPIPE, SIG_IGN); /* an early exit shows in its status */
    exchange((struct pollfd[]){{to[1], POLLOUT, 0}, {from[0], POLLIN, 0}, {said[0], POLLIN, 0}},
             input, (Text *[]){NULL, output, messages});
    signal(SIGPIPE, before);
    TRY(started);
    *status = process_status(process, true);
    TRY(list_status(output));
    return list_status(messages);
}
