#include "cli/report.h"

#include <fcntl.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *tool;
static bool be_quiet, bar_is_drawn;

void report_start(const char *tool_name, bool quiet) {
    tool = tool_name;
    be_quiet = quiet;
}

static void say(const char *format, va_list arguments) {
    char line[4096];
    vsnprintf(line, sizeof line, format, arguments);
    for (char *at = line; *at; at++) /* a file name must not break the line or steer a terminal */
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = '?';
    fprintf(stderr, "%sgraben%s%s: %s\n", bar_is_drawn ? "\r\033[K" : "", tool ? " " : "",
            tool ? tool : "", line);
    bar_is_drawn = false;
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!be_quiet)
        say(format, arguments);
    va_end(arguments);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    const char *log = getenv(REPORT_FAILURES);
    const int fd = log ? open(log, O_WRONLY | O_APPEND) : -1;
    va_start(arguments, format);
    if (fd >= 0 && vdprintf(fd, format, arguments) > 0)
        dprintf(fd, "\n");
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

void report_progress(double done) {
    static const char full[] = "##############################";
    static double started, drawn;
    const double now = omp_get_wtime();
    if (started == 0)
        started = drawn = now;
    if (done >= 1 && bar_is_drawn) {
        fputs("\r\033[K", stderr);
        bar_is_drawn = false;
    }
    if (done <= 0 || done >= 1 || now - drawn < 0.2 || be_quiet || !isatty(STDERR_FILENO))
        return;
    const int width = (int)sizeof full - 1;
    fprintf(stderr, "\rgraben %s: [%-*.*s] %3.0f %%, ETA %.0f s\033[K", tool, width,
            (int)(done * width), full, 100 * done, (now - started) * (1 - done) / done);
    drawn = now;
    bar_is_drawn = true;
}
