#include "cli/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define ROOT "/sys/fs/cgroup"

typedef double (*Limit)(const char *folder);

/* The first number of a file, and the one after it. "max" and -1 say that there is no limit. */
static double number_in(const char *folder, const char *name, double *next) {
    char path[2 * PATH_MAX], line[128] = "", *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    const bool has_line = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    const double number = strtod(line, &rest);
    if (next)
        *next = strtod(rest, NULL);
    return has_line && number > 0 ? number : INFINITY;
}

static bool lists(char *controllers, const char *wanted) {
    while (*controllers)
        if (strcmp(next_field(&controllers, ','), wanted) == 0)
            return true;
    return false;
}

/* A line is "NUMBER:CONTROLLERS:GROUP". Version 2 has one, which lists no controllers. */
static double least_limit(const char *controller, Limit of_version_1, Limit of_version_2) {
    double least = INFINITY;
    FILE *file = fopen("/proc/self/cgroup", "re");
    for (char line[PATH_MAX], folder[PATH_MAX + 64]; file && fgets(line, sizeof line, file);) {
        char *group = line;
        line[strcspn(line, "\n")] = 0;
        next_field(&group, ':');
        char *controllers = next_field(&group, ':');
        const bool is_unified = !*controllers;
        if (!is_unified && !lists(controllers, controller))
            continue;
        for (char *end = group[0] && group[1] ? strchr(group, 0) : group; end;
             end = strrchr(group, '/')) {
            *end = 0;
            snprintf(folder, sizeof folder, ROOT "/%s%s", is_unified ? "" : controller, group);
            least = fmin(least, (is_unified ? of_version_2 : of_version_1)(folder));
        }
    }
    if (file)
        fclose(file);
    return least;
}

static double memory_1(const char *folder) {
    return number_in(folder, "memory.limit_in_bytes", NULL);
}

static double memory_2(const char *folder) {
    return number_in(folder, "memory.max", NULL);
}

double cgroup_memory_bytes(void) {
    return least_limit("memory", memory_1, memory_2);
}

static double cores_1(const char *folder) {
    const double quota = number_in(folder, "cpu.cfs_quota_us", NULL);
    return isinf(quota) ? quota : quota / number_in(folder, "cpu.cfs_period_us", NULL);
}

static double cores_2(const char *folder) {
    double period;
    const double quota = number_in(folder, "cpu.max", &period);
    return period > 0 ? quota / period : INFINITY;
}

double cgroup_cores(void) {
    return least_limit("cpu", cores_1, cores_2);
}
