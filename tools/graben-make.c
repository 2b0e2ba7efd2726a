/* make: snapshots a world's inputs, and runs GNU Make on whatever that leaves stale. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/bundle.h"
#include "cli/forecast.h"
#include "cli/jobserver.h"
#include "cli/mend.h"
#include "cli/output.h"
#include "cli/request.h"
#include "cli/state.h"
#include "cli/system.h"
#include "cli/why.h"

static Origin origin = {.world = ".", .seed = -1};
static double memory_mb = NAN, disk_mb = NAN;
static bool no_wait;

static const Option options[] = {
    {"directory", OPTION_PATH(&origin.world, "WORLD"), "the world folder; -C is short for it"},
    {"instead", OPTION_PATHS(&origin.stand_ins, "NAME=FILE"),
     "read FILE in place of the world's file NAME; may be repeated"},
    {"snapshots", OPTION_PATH(&origin.snapshots, "DIR"),
     "read the world from the copies in another build's state folder"},
    {"seed", OPTION_SEED(&origin.seed), "use this seed in place of the world's own"},
    {"memory-mb", OPTION_REAL(&memory_mb, 1, 1e9),
     "the memory that all jobs together may use; by default what is free"},
    {"disk-mb", OPTION_REAL(&disk_mb, 1, 1e12),
     "the disk space that may be added; by default what is free"},
    {"no-wait", OPTION_FLAG(&no_wait), "fail at once if another build holds the output folder"},
    {0},
};

static const Tool tool = {"make", "build whatever is stale in a world",
                          "[-C WORLD] [OUT=DIR] [-n|-q|-B|-k|-s|-jN] [TARGET...]", 0, options};

/* cron gives a short PATH, and a daemon may have closed the standard streams, whose numbers the
 * lock must not take. */
static void settle_environment(const Command *command) {
    jobserver_forget_if_lost();
    int fd;
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
    }
    close(fd);
    signal(SIGCHLD, SIG_DFL);
    const char *path = getenv("PATH"), *usual = "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin";
    if (setenv("PATH", path && *path ? tool_format("%s:%s", path, usual) : usual, 1) != 0 ||
        setenv("GRABEN", tool_format("%s/graben", program_folder()), 1) != 0 ||
        (command->threads &&
         setenv("OMP_NUM_THREADS", tool_format("%lld", (long long)command->threads), 1) != 0))
        die("cannot set the environment: %s", strerror(errno));
}

/* Dies if an author's file is `top`, or under it. `top` is in the current folder. */
static void refuse_sources_in(const char *top, const Sources *sources) {
    char owned[PATH_MAX];
    const Source *files = sources->files.items;
    for (int64_t i = 0; i < sources->files.count && (i || realpath(top, owned)); i++)
        if (starts_with(files[i].real_path, owned) &&
            strchr("/", files[i].real_path[strlen(owned)]))
            die("%s: the build's %s would replace this input; copy it out of the output folder",
                files[i].path, top);
}

/* Brings state/ up to date in the current folder, and clears away what cannot be trusted. */
static const Products *prepare(const Sources *sources) {
    refuse_sources_in("state", sources);
    mend("state");
    const Products *products = dag_products(sources_save(sources));
    for (int64_t i = 0; i < products->goals.count; i++)
        if (access(tool_format("%s/" BUNDLE_LEDGER, word_at(&products->goals, i)), F_OK) == 0)
            refuse_sources_in(word_at(&products->goals, i), sources);
    for (int64_t i = 0; i < products->tops.count; i++)
        refuse_sources_in(word_at(&products->tops, i), sources);
    for (int64_t i = 0; i < products->tops.count; i++)
        if (strcmp(word_at(&products->tops, i), "state") != 0)
            mend(word_at(&products->tops, i));
    mend_top();
    return products;
}

/* A cluster's memory is for its scheduler to judge. */
static Cost room_for(const Orders *orders, double disk_at_start_mb) {
    const double used_mb = fmax(disk_at_start_mb - room_disk_mb(), 0);
    return (Cost){orders->is_remote && !tool_given("memory-mb") ? INFINITY : memory_mb,
                  tool_given("disk-mb") ? disk_mb - used_mb : room_disk_mb()};
}

static void build_first(const Products *products, const Request *request, const char *goal) {
    const int status = mend_and_run(products, request_for(request, goal));
    if (status != 0)
        exit(status);
}

static void set_number(Request *request, const char *name, double value) {
    request_set(request, name, tool_format("%.0f", fmin(floor(value), 1e9)));
}

int main(int argc, char **argv) {
    Orders *orders = orders_read(argc, argv, &tool);
    Request *request = &orders->make;
    settle_environment(orders->command);
    const char *out = orders->out ? orders->out : tool_format("%s/out", origin.world);
    /* Every input is checked before anything is written, and may change during a wait. */
    const Sources *sources = sources_read(&origin, out);
    if (state_lock(out, !no_wait))
        sources = sources_read(&origin, out);
    if (chdir(out) != 0)
        die("cannot build in %s: %s", out, strerror(errno));
    const Products *products = prepare(sources);
    sources_warn(sources, has_word(&request->goals, "publish"));
    set_number(request, "CORES", omp_get_max_threads());
    if (orders->asks_why) {
        Text *text = tool_array(1, sizeof *text);
        why_explain(dag_rehearse(request), sources, products, text);
        output_text(NULL, text);
        return 0;
    }
    if (!orders->is_dry)
        state_commit();
    if (!orders->is_dry && !sources_find(sources, "painting.png"))
        build_first(products, request, "state/painting.png");

    const Forecast forecast = forecast_read(sources->planet.lines);
    memory_mb = tool_given("memory-mb") ? memory_mb : room_memory_mb();
    set_number(request, "MEMORY_MB", memory_mb);
    const double world_mb = forecast_world_mb(&forecast), tile_mb = forecast_tile_mb(&forecast);
    set_number(request, "WORLD_MB", world_mb);
    set_number(request, "TILE_MB", tile_mb);
    set_number(request, "EXPORT_MB", cost_of_export_mb(world_mb, tile_mb));
    if (orders->is_dry)
        return dag_run(request, NULL);
    const double free_mb = room_disk_mb();
    if (forecast_require(&forecast, request, orders->seeds, room_for(orders, free_mb))) {
        build_first(products, request, "state/manifest.mk");
        forecast_require_tiles(&forecast, request, room_for(orders, free_mb));
    }
    return mend_and_run(products, request);
}
