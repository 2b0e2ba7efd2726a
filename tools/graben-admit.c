/* admit: runs a command once the jobs that share its budget leave enough memory for it. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/numeric.h"
#include "cli/tool.h"

/* Each megabyte of the budget is a byte of the lock file, which a job holds until it ends, however
 * it ends. Jobs queue at the byte before those, so that small ones cannot starve a large one. */
enum { QUEUE_BYTE = 0, FIRST_BYTE = 1, POLL_NS = 10000000 };

static int64_t need_mb, budget_mb;
static const char *lock_path;

static const Option options[] = {
    {"need-mb", OPTION_INTEGER(&need_mb, 1, 1e9), "the memory that the command needs"},
    {"budget-mb", OPTION_INTEGER(&budget_mb, 1, 1e9), "the memory that all the jobs may use"},
    {"lock", OPTION_PATH(&lock_path, "FILE"), "the file that the jobs share; it stays empty"},
    {0},
};

static const Tool tool = {"admit", "run a command within a shared budget of memory",
                          "-- COMMAND...", 0, options};

static struct flock span(short type, int64_t start, int64_t length) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
}

/* Returns whether it found a gap, and took it. */
static bool take_gap(int fd, int64_t length) {
    for (int64_t start = FIRST_BYTE; start + length <= FIRST_BYTE + budget_mb;) {
        struct flock wanted = span(F_WRLCK, start, length), holder = wanted;
        if (fcntl(fd, F_GETLK, &holder) != 0)
            die("cannot lock %s: %s", lock_path, strerror(errno));
        if (holder.l_type == F_UNLCK)
            return fcntl(fd, F_SETLK, &wanted) == 0;
        if (!holder.l_len)
            break;
        start = holder.l_start + holder.l_len;
    }
    return false;
}

int main(int argc, char **argv) {
    Command *command = tool_start(argc, argv, &tool);
    tool_require("need-mb");
    tool_require("budget-mb");
    tool_require("lock");
    if (!command->operands.count)
        die("name the command to run, after --");
    LIST_PUSH(&command->operands, const char *, NULL);
    check(list_status(&command->operands));

    const int fd = open(lock_path, O_RDWR | O_CREAT, 0666);
    if (fd < 0)
        die("%s: %s", lock_path, strerror(errno));
    struct flock place = span(F_WRLCK, QUEUE_BYTE, 1);
    if (fcntl(fd, F_SETLKW, &place) == 0) {
        while (!take_gap(fd, min_i64(need_mb, budget_mb)))
            nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
        place.l_type = F_UNLCK;
        fcntl(fd, F_SETLK, &place);
    } else {
        warn("%s cannot be locked (%s), so the budget is not kept", lock_path, strerror(errno));
    }
    execvp(word_at(&command->operands, 0), command->operands.items);
    die("cannot run %s: %s", word_at(&command->operands, 0), strerror(errno));
}
