/* A loop ends when its slowest thread does. One that the scheduler has set aside for a few
 * milliseconds holds up a loop that takes a tenth of that, so a crowded team is far slower than one
 * thread. The team shrinks by as many as were waiting, and tries to grow again ever more rarely. */
#include "cli/cores.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/numeric.h"
#include "base/parallel.h"
#include "cli/cgroup.h"

#define WINDOW_S 0.02          /* several of the scheduler's slices */
#define WINDOW_S_A_THREAD 2e-3 /* so that asking costs under 1 % */

/* In threads that are waiting, on average over a window. An idle machine's own work stays under the
 * first but for moments, so a team is crowded once its excess over that adds up to the second. */
#define USUAL_WAITING 0.10
#define CROWDED_EXCESS 0.35

enum { MOST_PATIENCE = 64, TRIAL_WINDOWS = 25 };

typedef struct {
    double running_ns, waiting_ns;
} Times;

/* Of all this program's threads. They are 0 where the system does not say. */
static Times scheduler_times(void) {
    Times sum = {0};
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        char path[sizeof entry->d_name + 16], line[128] = "", *rest;
        snprintf(path, sizeof path, "%s/schedstat", entry->d_name);
        const int fd = *path == '.' ? -1 : openat(dirfd(threads), path, O_RDONLY | O_CLOEXEC);
        if (fd < 0)
            continue;
        if (read(fd, line, sizeof line - 1) > 0) {
            sum.running_ns += strtod(line, &rest);
            sum.waiting_ns += strtod(rest, NULL);
        }
        close(fd);
    }
    if (threads)
        closedir(threads);
    return sum;
}

static int team, patience = 1; /* the quiet windows that it waits for before it grows */

static void judge_window(double waiting_share) {
    static double excess;
    static int quiet_windows, trial_windows; /* the last are left until a growth has held */
    const double waiting = waiting_share * (team > 2 ? team : 2);
    excess = fmax(excess + waiting - USUAL_WAITING, 0);
    quiet_windows = waiting < USUAL_WAITING ? quiet_windows + 1 : 0;
    if (excess > CROWDED_EXCESS) {
        patience = trial_windows ? (int)min_i64(4 * patience, MOST_PATIENCE) : patience;
        team = (int)fmax(1, team - ceil(waiting));
        excess = trial_windows = 0;
    } else if (trial_windows && !--trial_windows) {
        patience = 1;
    }
    if (quiet_windows >= patience && team < omp_get_max_threads()) {
        team = (int)min_i64(team + 1 + team / 2, omp_get_max_threads());
        trial_windows = TRIAL_WINDOWS;
        quiet_windows = 0;
    }
}

static int free_cores(void) {
    static double next_s;
    static Times before;
    const double now_s = omp_get_wtime();
    if (now_s < next_s)
        return team;
    next_s = now_s + fmax(WINDOW_S, WINDOW_S_A_THREAD * team);
    const Times times = scheduler_times();
    const double running = times.running_ns - before.running_ns;
    const double waiting = times.waiting_ns - before.waiting_ns;
    if (running > 0 && waiting >= 0) /* a thread that has ended takes its times with it */
        judge_window(waiting / (running + waiting));
    before = times;
    return team;
}

void cores_adapt(void) {
    team = (int)fmax(1, fmin(omp_get_max_threads(), ceil(cgroup_cores())));
    omp_set_num_threads(team);
    parallel_set_governor(free_cores);
}
