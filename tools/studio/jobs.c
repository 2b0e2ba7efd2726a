#include "studio/jobs.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/process.h"
#include "base/records.h"
#include "studio/keeper.h"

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

static bool has_ended(Job *job, bool waits) {
    const int status = job->process ? process_status(job->process, waits) : PROCESS_RUNNING;
    if (status != PROCESS_RUNNING) {
        keeper_remove(job->process);
        job->process = 0;
        job->status = status < PROCESS_SIGNALLED ? status : -1;
    }
    return !job->process;
}

bool job_is_running(Job *job) {
    return !has_ended(job, false);
}

Status job_start(Job *job, const char *const *argv) {
    if (job_is_running(job))
        return FAIL("the one before is still running; wait for it, or cancel it");
    if (job->number++)
        close(job->log);
    job->log = unnamed_file();
    job->status = -1;
    const int nothing = unnamed_file();
    const Status status =
        process_start(argv, (int[]){nothing, job->log, job->log}, PROCESS_GROUPED, &job->process);
    close(nothing);
    if (!status.failed)
        keeper_add(job->process);
    return status;
}

void job_cancel(Job *job) {
    if (job_is_running(job))
        kill(-job->process, SIGTERM);
    has_ended(job, true);
}

void job_read_log(const Job *job, int64_t from, Text *text) {
    char block[1 << 14];
    for (ssize_t count; job->number && (count = pread(job->log, block, sizeof block, from)) > 0;
         from += count)
        text_add_bytes(text, block, (size_t)count);
}

Status job_ask(const char *const *argv, Text *output) {
    return job_ask_aloud(argv, output, NULL);
}

Status job_ask_aloud(const char *const *argv, Text *output, Text *said) {
    Text messages = {0};
    int exit_status = 0;
    Status status = process_filter(argv, "", output, &messages, &exit_status);
    if (said)
        text_add(said, "%s", text_string(&messages));
    const char *last = argv[0];
    for (char *rest = messages.items; rest && *rest;)
        last = next_line(&rest);
    if (exit_status != 0)
        status = FAIL("%s%s", last, last == argv[0] ? " failed" : "");
    list_free(&messages);
    return status;
}
