#include "cli/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/glossary.h"
#include "cli/places.h"

enum { LINE_BYTES = 4096 };

static const char *tool;
static bool be_quiet, bar_is_drawn;

void messages_start(const char *tool_name, bool quiet) {
    tool = tool_name;
    be_quiet = quiet;
}

static void compose(char line[LINE_BYTES], const char *format, va_list arguments) {
    vsnprintf(line, LINE_BYTES, format, arguments);
    for (char *at = line; *at; at++) /* a file name must not break the line or steer a terminal */
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = '?';
}

static void say(char line[LINE_BYTES]) {
    glossary_translate(getenv(GLOSSARY_VARIABLE), tool ? tool : "", line, LINE_BYTES);
    fprintf(stderr, "%sgraben%s%s: %s\n", bar_is_drawn ? "\r\033[K" : "", tool ? " " : "",
            tool ? tool : "", line);
    bar_is_drawn = false;
}

/* In one write, since the passes of a pipe share the file. */
static bool append(const char *variable, const char *start, const char *line) {
    const char *path = getenv(variable);
    if (!path)
        return true;
    char whole[2 * LINE_BYTES];
    const int length = snprintf(whole, sizeof whole, "%s%s\n", start, line);
    const int fd = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW);
    const bool is_written = fd >= 0 && write(fd, whole, (size_t)length) == length;
    return (fd < 0 || close(fd) == 0) && is_written;
}

void blame(const char *path) {
    if (!strchr(path, '\n') && strlen(path) < LINE_BYTES)
        append(FAILURES_VARIABLE, "", path);
}

static bool keep_problem(double east_m, double north_m, const char *line) {
    char start[128];
    if (fabs(east_m) < 1e15 && fabs(north_m) < 1e15)
        snprintf(start, sizeof start, "problem %s %.1f,%.1f ", tool, east_m, north_m);
    else
        snprintf(start, sizeof start, "problem %s - ", tool ? tool : "graben");
    return append(PROBLEMS_VARIABLE, start, line);
}

static void warn_with(double east_m, double north_m, const char *format, va_list arguments) {
    char line[LINE_BYTES];
    compose(line, format, arguments);
    const Vec3 at = warning_on_map(east_m, north_m);
    if (!keep_problem(at.x, at.y, line))
        die("cannot write a warning in its receipt: %s; it was: %s", strerror(errno), line);
    say(line);
}

const char *by_hand(const char *words) {
    return getenv(GLOSSARY_VARIABLE) ? "" : words;
}

void note(const char *format, ...) {
    if (be_quiet)
        return;
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    compose(line, format, arguments);
    va_end(arguments);
    say(line);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn_with(NAN, NAN, format, arguments);
    va_end(arguments);
}

void warn_at(double east_m, double north_m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    warn_with(east_m, north_m, format, arguments);
    va_end(arguments);
}

void die(const char *format, ...) {
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    compose(line, format, arguments);
    va_end(arguments);

    keep_problem(NAN, NAN, line); /* it stands if the job is only advisory */
    say(line);
    exit(EXIT_TROUBLE);
}

void show_progress(double done) {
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
