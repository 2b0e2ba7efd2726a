#include "studio/keeper.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"

enum { MAX_GROUPS = 64 };

/* What the keeper is told: in its list, `now` takes the place of `was`. 0 is a free place. */
typedef struct {
    pid_t was, now;
} Swap;

static int to_keeper = -1;

/* The pipe ends when the studio does, however that comes about. */
static _Noreturn void keep(int from_studio) {
    pid_t groups[MAX_GROUPS] = {0};
    setpgid(0, 0);
    for (Swap swap; read(from_studio, &swap, sizeof swap) == sizeof swap;) {
        int i = 0;
        while (i < MAX_GROUPS && groups[i] != swap.was)
            i++;
        if (i < MAX_GROUPS)
            groups[i] = swap.now;
    }
    for (int i = 0; i < MAX_GROUPS; i++)
        if (groups[i])
            kill(-groups[i], SIGTERM);
    _exit(0);
}

Status keeper_start(void) {
    int ends[2];
    TRY(process_pipe(ends));
    const pid_t forked = fork();
    if (forked < 0)
        return FAIL("cannot start a process: %s", strerror(errno));
    close(ends[forked == 0]);
    if (forked == 0)
        keep(ends[0]);
    to_keeper = ends[1];
    return OK;
}

/* Without a keeper the studio works as well, until it is killed. */
static void tell(Swap swap) {
    if (to_keeper >= 0 && write(to_keeper, &swap, sizeof swap) < 0) {
        close(to_keeper);
        to_keeper = -1;
    }
}

void keeper_add(pid_t group) {
    tell((Swap){0, group});
}

void keeper_remove(pid_t group) {
    tell((Swap){group, 0});
}
