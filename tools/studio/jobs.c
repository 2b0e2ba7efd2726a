#include "studio/jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, OUTPUT, MESSAGES, STREAMS };

/* Files, unlike pipes, never fill, and can be read again after the page is reloaded. */
static int unnamed_file(void) {
#ifdef MFD_CLOEXEC
    const int fd = memfd_create("graben-studio", MFD_CLOEXEC);
#else
    FILE *file = tmpfile();
    const int fd = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1;
    if (file)
        fclose(file);
#endif
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_APPEND); /* several programs write to it at once */
    return fd;
}

static void read_from(int fd, int64_t from, Text *text) {
    char block[1 << 14];
    for (ssize_t count; (count = pread(fd, block, sizeof block, from)) > 0; from += count)
        text_add_bytes(text, block, (size_t)count);
}

static Status spawn(const char *const *argv, const int streams[STREAMS], pid_t *process) {
    extern char **environ;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = 0;
    for (int i = 0; i < STREAMS && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    if (!error)
        error = posix_spawnp(process, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error ? FAIL("cannot run %s: %s", argv[0], strerror(error)) : OK;
}

static bool has_ended(Job *job, int how) {
    int status = 0;
    if (job->process && waitpid(job->process, &status, how) != 0) {
        job->process = 0;
        job->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    return !job->process;
}

bool job_is_running(Job *job) {
    return !has_ended(job, WNOHANG);
}

Status job_start(Job *job, const char *const *argv) {
    if (job_is_running(job))
        return FAIL("the one before is still running; wait for it, or cancel it");
    if (job->number++)
        close(job->log);
    job->log = unnamed_file();
    job->status = -1;
    const int nothing = unnamed_file();
    const Status status = spawn(argv, (int[]){nothing, job->log, job->log}, &job->process);
    close(nothing);
    return status;
}

void job_cancel(Job *job) {
    if (job_is_running(job))
        kill(-job->process, SIGTERM);
    has_ended(job, 0);
}

void job_read_log(const Job *job, int64_t from, Text *text) {
    if (job->number)
        read_from(job->log, from, text);
}

static Status last_message(int fd, const char *program) {
    Text messages = {0};
    read_from(fd, 0, &messages);
    const char *last = program;
    for (char *rest = messages.items; rest && *rest;)
        last = next_field(&rest, '\n');
    const Status status = FAIL("%s%s", last, last == program ? " failed" : "");
    list_free(&messages);
    return status;
}

Status job_ask(const char *const *argv, const char *input, Text *output) {
    const int streams[STREAMS] = {unnamed_file(), unnamed_file(), unnamed_file()};
    Job job = {0};
    Status status = write(streams[INPUT], input, strlen(input)) == (ssize_t)strlen(input) &&
                            lseek(streams[INPUT], 0, SEEK_SET) == 0
                        ? spawn(argv, streams, &job.process)
                        : FAIL("cannot run %s: %s", argv[0], strerror(errno));
    has_ended(&job, 0);
    if (job.status != 0)
        status = last_message(streams[MESSAGES], argv[0]);
    read_from(streams[OUTPUT], 0, output);
    for (int i = 0; i < STREAMS; i++)
        close(streams[i]);
    return status.failed ? status : list_status(output);
}
