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

#include "cli/folder.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/receipts/migrate.h"
#include "cli/system.h"
#include "make/dry_run.h"
#include "make/forecast.h"
#include "make/jobserver.h"
#include "make/ownership.h"
#include "make/problems.h"
#include "make/recover.h"
#include "make/reports.h"
#include "make/request.h"
#include "make/state.h"
#include "make/why.h"
#include "make/window.h"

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
    int fd;
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
    }
    close(fd);
    jobserver_settle();
    signal(SIGCHLD, SIG_DFL);
    const char *path = getenv("PATH"), *usual = "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin";
    if (setenv("PATH", path && *path ? tool_format("%s:%s", path, usual) : usual, 1) != 0 ||
        setenv("GRABEN", tool_format("%s/graben", program_folder()), 1) != 0 ||
        (command->threads &&
         setenv("OMP_NUM_THREADS", tool_format("%lld", (long long)command->threads), 1) != 0))
        die("cannot set the environment: %s", strerror(errno));
}

/* --disk-mb is for this folder alone, whatever other programs write to its disk. */
static double folder_mb(void) {
    return tool_given("disk-mb") ? megabytes_under(".") : 0;
}

/* A cluster's memory is for its scheduler to judge. */
static Cost room_for(const Orders *orders, double used_mb) {
    return (Cost){orders->is_remote && !tool_given("memory-mb") ? INFINITY : memory_mb,
                  tool_given("disk-mb") ? disk_mb - used_mb : free_disk_mb()};
}

static void build_first(const Request *request, const char *goal) {
    const int status = run_and_recover(request_for(request, goal));
    if (status != 0)
        exit(status);
}

static void set_number(Request *request, const char *name, double value) {
    request_set(request, name, tool_format("%.0f", fmin(floor(value), 1e9)));
}

/* Tells Make what its jobs need. */
static Forecast set_costs(Request *request, const Sources *sources) {
    const Forecast forecast = forecast_read(sources->planet.lines);
    const double world_mb = forecast_world_mb(&forecast), tile_mb = forecast_tile_mb(&forecast);
    set_number(request, "WORLD_MB", world_mb);
    set_number(request, "TILE_MB", tile_mb);
    set_number(request, "EXPORT_MB", cost_of_export_mb(world_mb, tile_mb));
    return forecast;
}

/* Dies if the request would write where a user's file is. It changes nothing. */
static void refuse_obstacles(const Request *request, const Sources *sources, const List *receipts) {
    if (!ownership_finds_foreign(receipts))
        return;
    dry_run_enter(receipts, sources);
    const Products *products = dag_products(sources_save(sources));
    const Forecast forecast = forecast_read(sources->planet.lines);
    const List planned = dag_plan(request);
    dry_run_leave();
    ownership_refuse_sources(products, sources);
    ownership_refuse_obstacles(products, &planned, &forecast);
}

/* -n, -q and why. */
static int dry_run(Orders *orders, const Sources *sources, const List *receipts) {
    dry_run_enter(receipts, sources);
    sources_save(sources);
    set_costs(&orders->make, sources);
    if (!orders->asks_why)
        return dag_run(&orders->make);
    Text *text = tool_array(1, sizeof *text);
    why_explain(dag_trace(&orders->make), sources, text);
    output_text(NULL, text);
    return 0;
}

static void require_limits(Orders *orders, const Sources *sources) {
    Request *request = &orders->make;
    if (sources_find(sources, "heightmap.raster"))
        build_first(request, "heightmap-size");
    else if (!sources_find(sources, "painting.png"))
        build_first(request, "state/painting.png");
    const Forecast forecast = set_costs(request, sources);
    const double start_mb = folder_mb();
    const bool may_not_fit =
        forecast_require(&forecast, request, orders->seeds, room_for(orders, 0));
    if (window_may_be_needed(&forecast, request)) {
        build_first(request, WINDOW_SHORE);
        window_require(&forecast, room_for(orders, 0));
    }
    if (may_not_fit) {
        build_first(request, "state/manifest.mk");
        forecast_require_tiles(&forecast, request,
                               room_for(orders, fmax(folder_mb() - start_mb, 0)));
    }
}

/* A release holds the problems, so it waits until they are all known. */
static int build(Orders *orders, const Sources *sources, const List *receipts) {
    ledger_start();
    const struct timespec start = recover(receipts);
    const Products *products = dag_products(sources_save(sources));
    state_save_text("memory.lock", ""); /* for graben admit */
    ownership_refuse_sources(products, sources);
    ownership_remove_leftovers(receipts, products, sources);
    require_limits(orders, sources);
    const bool publishes = has_word(&orders->make.goals, "publish");
    int status = run_and_recover(request_renamed(&orders->make, "publish", "publishable"));
    const Results *problems =
        problems_gather(&orders->make, sources, start, status == 0 && !publishes);
    if (status == 0 && publishes) { /* a release's report links only to what is released */
        const char *choices = json_lines(sources->planet.lines, "make");
        reports_renew(&orders->make, problems, json_lines(choices, "published_targets"));
        status = run_and_recover(request_for(&orders->make, "publish"));
    }
    reports_renew(&orders->make, problems, NULL);
    return status;
}

/* Moves into the output folder and takes its lock. The inputs may change during a wait. */
static const Sources *move_in(const Orders *orders, const char *out, const Sources *sources) {
    char home[PATH_MAX];
    const bool has_home = getcwd(home, sizeof home);
    if (chdir(out) != 0)
        die("cannot build in %s: %s", out, strerror(errno));
    if (!orders->is_dry && !state_has_lock() &&
        !migration_is_needed()) { /* the lock is a file too */
        const List receipts = ledger_list();
        refuse_obstacles(&orders->make, sources, &receipts);
    }
    if (!state_lock(out, orders->is_dry, !no_wait))
        return sources;
    if (has_home && chdir(home) != 0)
        die("%s: %s", home, strerror(errno));
    sources = sources_read(&origin, out);
    if (chdir(out) != 0)
        die("cannot build in %s: %s", out, strerror(errno));
    return sources;
}

int main(int argc, char **argv) {
    Orders *orders = orders_read(argc, argv, &tool);
    settle_environment(orders->command);
    memory_mb = tool_given("memory-mb") ? memory_mb : free_memory_mb();
    set_number(&orders->make, "MEMORY_MB", memory_mb);
    set_number(&orders->make, "CORES", omp_get_max_threads());
    const char *out = orders->out ? orders->out : tool_format("%s/out", origin.world);
    /* Every input is checked before anything is written. */
    const Sources *sources = sources_read(&origin, out);
    if (orders->is_dry && access(out, F_OK) != 0)
        return dry_run(orders, sources, &(List){0});
    if (!orders->is_dry)
        make_folders(out);
    sources = move_in(orders, out, sources);
    migration_recognise();
    const List receipts = ledger_list();
    refuse_obstacles(&orders->make, sources, &receipts);
    return (orders->is_dry ? dry_run : build)(orders, sources, &receipts);
}
