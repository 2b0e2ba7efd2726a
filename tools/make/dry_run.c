#include "make/dry_run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/receipts/ledger.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "make/recover.h"

enum { MAX_RECORD_BYTES = 1 << 28 };

static const char *stand_in;
static char home[PATH_MAX];

bool dry_run_is_on(void) {
    return stand_in;
}

static void discard(void) {
    if (stand_in)
        remove_tree(stand_in);
    stand_in = NULL;
}

static _Noreturn void fail(void) {
    die("cannot write in %s: %s; TMPDIR names the place for temporary files", stand_in,
        strerror(errno));
}

static void add_link(const char *name) {
    if (symlink(tool_format("%s/%s", home, name), tool_format("%s/%s", stand_in, name)) != 0)
        fail();
}

/* Make writes its records in place, so they cannot be links. */
static void add_file(const char *name, bool with_content) {
    struct stat info;
    if (stat(name, &info) != 0)
        return;
    const Text *content = with_content ? read_file(name, MAX_RECORD_BYTES) : &(Text){0};
    const int fd = open(tool_format("%s/%s", stand_in, name), O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (fd < 0 || write(fd, text_string(content), (size_t)content->count) != content->count ||
        futimens(fd, (struct timespec[]){info.st_atim, info.st_mtim}) != 0 || close(fd) != 0)
        fail();
}

void dry_run_enter(const List *receipts, const Sources *sources) {
    const char *place = getenv("TMPDIR");
    char *made = tool_format("%s/graben-XXXXXX", place && *place == '/' ? place : "/tmp");
    if (!mkdtemp(made))
        die("cannot make %s: %s; TMPDIR names the place for temporary files", made,
            strerror(errno));
    stand_in = made;
    atexit(discard);
    if (!getcwd(home, sizeof home))
        strcpy(home, "/");
    make_folders(tool_format("%s/state/" RECEIPTS, stand_in));
    for (const Receipt *at = receipts->items; at < (Receipt *)receipts->items + receipts->count;
         at++) {
        if (!recover_trusts(at))
            continue;
        const bool is_record = starts_with(at->name, "state/");
        make_folders(tool_format("%s/%s", stand_in, folder_of_name(at->name)));
        if (is_record && sources_find(sources, at->name + strlen("state/")))
            add_link(at->name);
        else
            add_file(at->name, is_record);
        if (is_record && ends_with(at->name, ".exported"))
            add_link(receipt_target(at->name).text);
    }
    if (chdir(stand_in) != 0)
        fail();
}

void dry_run_leave(void) {
    if (stand_in && chdir(home) != 0)
        die("%s: %s", home, strerror(errno));
    discard();
}
