/* studio: serves a painter for one world to the browser, and drafts the terrain as it changes. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/system.h"
#include "cli/tool.h"
#include "studio/keeper.h"
#include "studio/studio.h"

static int64_t port = 8099;
static List readers;

static const Option options[] = {
    {"port", OPTION_INTEGER(&port, 0, 65535), "the port on 127.0.0.1; 0 is any that is free"},
    {"allow-origin", OPTION_TEXTS(&readers, "ORIGIN"),
     "let pages of this origin read the world's files; may be repeated"},
    {0},
};

static const Tool tool = {"studio", "paint in the browser, and watch the terrain follow", "WORLD",
                          0, options};

static const char *absolute(const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        die("%s: %s", path, strerror(errno));
    return tool_format("%s", resolved);
}

/* The lock lasts as long as this program, and not as long as a build that outlives it. */
static void move_in(const char *world) {
    if (chdir(world) != 0)
        die("%s: %s", world, strerror(errno));
    make_folders(STUDIO_FOLDER);
    if (!path_is_inside(".", STUDIO_FOLDER))
        die("%s/" STUDIO_FOLDER " leads out of the world folder; remove it", world);
    chmod(STUDIO_FOLDER, S_IRWXU); /* it holds copies of files that may be private */
    const int lock = open(STUDIO_FOLDER "/lock", O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (lock < 0)
        die("cannot write in %s/" STUDIO_FOLDER ": %s", world, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        die("another studio has %s open; use that one, or stop it first", world);
    Text *everything = tool_array(1, sizeof *everything);
    text_add(everything, "*\n");
    check(file_save(STUDIO_FOLDER "/.gitignore", everything));
}

static void serve_until_stopped(Studio *studio, Server *server, const sigset_t *stops) {
    check(http_start(server));
    printf("http://127.0.0.1:%d/\n", server->guard.port);
    fflush(stdout);
    note("open that address in a browser; Ctrl-C stops the studio, and keeps unsaved work");
    for (int i = 0; i < ROLES; i++)
        if (studio->workspace.documents[i].is_unsaved)
            note("took up the unsaved work on %s", studio->workspace.documents[i].name.text);
    int which;
    sigwait(stops, &which);
    http_stop(server);
    for (int lane = 0; lane < LANES; lane++)
        job_cancel(&studio->jobs[lane]);
}

int main(int argc, char **argv) {
    static Studio studio;
    static Server server;
    const Command *command = tool_start(argc, argv, &tool);
    if (command->operands.count != 1 || !*word_at(&command->operands, 0))
        die("name one world folder, which may be new, as in: graben studio myworld");
    for (int64_t i = 0; i < readers.count; i++)
        if (!guard_is_origin(word_at(&readers, i)))
            die("--allow-origin takes an origin such as http://localhost:5173, in lower case and "
                "with no path, not \"%s\"",
                word_at(&readers, i));
    if (command->threads)
        setenv("OMP_NUM_THREADS", tool_format("%lld", (long long)command->threads), 1);
    setenv("GOMP_SPINCOUNT", "3000", 0); /* a draft shares its cores with the browser */
    unsetenv("MAKEFLAGS");

    sigset_t stops; /* blocked before any thread starts, so that only sigwait sees them */
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGHUP);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    check(keeper_start());

    const char *world = word_at(&command->operands, 0);
    studio.graben = tool_format("%s/graben", program_folder());
    studio.page_folder = shared_file("studio");
    studio.guard = &server.guard;
    make_folders(world);
    studio.world_folder = absolute(world);
    move_in(world);
    check_in(world, workspace_open(&studio.workspace));
    server = (Server){.guard = {.port = (int)port, .readers = &readers},
                      .routes = STUDIO_ROUTES,
                      .context = &studio};
    serve_until_stopped(&studio, &server, &stops);
    return 0;
}
