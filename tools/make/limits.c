#include "make/limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cli/cgroup.h"
#include "cli/tool.h"
#include "grid/frame.h"

enum { LINE_BYTES = 4096 };

static double available_bytes(void) {
    static const char key[] = "MemAvailable:";
    double kilobytes = 0;
    FILE *file = fopen("/proc/meminfo", "r");
    for (char line[LINE_BYTES]; file && kilobytes == 0 && fgets(line, sizeof line, file);)
        kilobytes = starts_with(line, key) ? strtod(line + strlen(key), NULL) : 0;
    if (file)
        fclose(file);
    return kilobytes > 0 ? 1024 * kilobytes : INFINITY;
}

static double limit_bytes(void) {
    struct rlimit limits[2];
    if (getrlimit(RLIMIT_AS, &limits[0]) != 0 || getrlimit(RLIMIT_DATA, &limits[1]) != 0)
        return INFINITY;
    const rlim_t least = limits[limits[1].rlim_cur < limits[0].rlim_cur].rlim_cur;
    return least == RLIM_INFINITY ? INFINITY : (double)least;
}

double free_memory_mb(void) {
    const double bounds[] = {
        (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
        available_bytes(),
        cgroup_memory_bytes(),
        limit_bytes(),
    };
    double bytes = INFINITY;
    for (int i = 0; i < COUNT_OF(bounds); i++)
        bytes = bounds[i] > 0 ? fmin(bytes, bounds[i]) : bytes;
    return bytes / 1e6;
}

double free_disk_mb(void) {
    struct statvfs disk;
    if (statvfs(".", &disk) != 0 || !disk.f_blocks)
        return INFINITY;
    return (double)disk.f_bavail * (double)disk.f_frsize / 1e6;
}

bool limits_admit(Cost need, Cost limits) {
    return need.memory_mb <= limits.memory_mb && need.disk_mb <= limits.disk_mb;
}

/* The finest size of two significant digits that fits, or 0. */
static double fitting_cell_m(const SizedJob *job, Cost limits) {
    for (int power = (int)floor(log10(job->cell_m)) - 1; pow(10, power) < FRAME_MAX_CELL_M; power++)
        for (int digits = 10; digits < 100; digits++) {
            const double cell_m = digits * pow(10, power);
            if (cell_m > job->cell_m && limits_admit(job->cost(job->what, cell_m), limits))
                return cell_m;
        }
    return 0;
}

void limits_require(const SizedJob *job, Cost limits) {
    const Cost need = job->cost(job->what, job->cell_m);
    if (limits_admit(need, limits))
        return;
    const bool is_memory = need.memory_mb > limits.memory_mb;
    const double cell_m = fitting_cell_m(job, limits);
    die("%s would need about %.0f MB of %s, and there are %.0f MB; %s (--%s-mb says how much to "
        "count on)",
        job->name, ceil(is_memory ? need.memory_mb : need.disk_mb), is_memory ? "memory" : "disk",
        floor(is_memory ? limits.memory_mb : limits.disk_mb),
        cell_m > 0 ? tool_format("a %s of %.10g would fit", job->key, cell_m)
                   : tool_format("no %s would fit", job->key),
        is_memory ? "memory" : "disk");
}
