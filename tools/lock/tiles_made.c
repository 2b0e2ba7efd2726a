#include "lock/tiles_made.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/child.h"
#include "cli/folder.h"
#include "cli/inputs/keeps.h"
#include "cli/output.h"
#include "cli/pass.h"
#include "cli/system.h"
#include "grid/extent.h"
#include "grid/write.h"
#include "mosaic/sculpted.h"
#include "tile/keep/keep.h"

enum { MAX_CHOICES_BYTES = 1 << 24 };

static const char *scratch;

static void discard(void) {
    if (scratch)
        remove_tree(scratch);
    scratch = NULL;
}

static const char *in_scratch(const char *name) {
    if (!scratch) {
        const char *place = getenv("TMPDIR");
        char *made = tool_format("%s/graben-XXXXXX", place && *place == '/' ? place : "/tmp");
        if (!mkdtemp(made))
            die("cannot make %s: %s; TMPDIR names the place for temporary files", made,
                strerror(errno));
        scratch = made;
        atexit(discard);
    }
    return tool_format("%s/%s", scratch, name);
}

/* The locks that the build had, but for any whose tiles are of another spacing. */
static const char *fitting_locks(const char *out, const Frame *frame) {
    const char *names = "";
    for (int i = 0;; i++) {
        const char *name = tool_format("state/lock-%04d" LOCK_SUFFIX, i),
                   *path = tool_format("%s/%s", out, name);
        if (access(path, F_OK) != 0)
            return names;
        Text file = {0};
        Lock lock = {0};
        KeptTiles kept = {0};
        check_in(path, file_read(path, LOCK_MAX_BYTES, &file));
        check_in(path, lock_decode(&file, &lock));
        check_in(path, keep_open(&lock, &kept));
        const KeepBlock *blocks = kept.detail.items, *surface = kept.surface.items;
        if (local_of(frame).is_chart
                ? keeps_fit_chart(path, frame)
                : !lock_check_world(&lock, frame).failed &&
                      extents_touch(frame, extent_of_frame(&lock.frame), extent_of_frame(frame)) &&
                      ((blocks && keep_fits(blocks, frame)) ||
                       (surface && keep_fits(surface, frame))))
            names = tool_format("%s %s", names, name);
        keep_free(&kept);
        lock_free(&lock);
        list_free(&file);
    }
}

/* Make gets only words of graben's own, and none that the folder holds. */
static const char *choice(const char *choices, const char *name, const char *value) {
    const bool is_chosen = strstr(choices, tool_format("\n%s := %s\n", name, value));
    return tool_format("%s=%s", name, is_chosen ? value : "");
}

static const char *run(const Capture *capture, const char *goal, const Frame *frame) {
    const char *made = in_scratch("made");
    const char *choices =
        tool_format("\n%s", read_text_file(tool_format("%s/state/choices.mk", capture->out),
                                           MAX_CHOICES_BYTES));
    const Extent m = extent_of_frame(frame);
    const Local local = local_of(frame);
    const char *const argv[] = {
        "env",
        "MAKEFLAGS=",
        tool_format("SCRATCH=%s", scratch),
        tool_format("GRABEN=%s/graben", program_folder()),
        "bash",
        "-c",
        "exec make \"$@\" 2>&1",
        "make",
        "-s",
        "-rR",
        "-C",
        capture->out,
        "-f",
        shared_file("layers.mk"),
        "-f",
        shared_file("chain.mk"),
        "-f",
        shared_file("capture.mk"),
        "QUIET=--quiet",
        choice(choices, "marks", "yes"),
        choice(choices, "snow", "snow"),
        choice(choices, "strata", "yes"),
        choice(choices, "glaciers", "yes"),
        choice(choices, "icesheets", "yes"),
        local.is_chart ? tool_format("charted=%.17g,%.17g", local.centre_deg.x, local.centre_deg.y)
                       : "charted=",
        choice(choices, "dunes", "yes"),
        choice(choices, "volcanoes", "yes"),
        choice(choices, "splat_rules", "--rules state/splat.json"),
        choice(choices, "scatter_rules", "--rules state/scatter.json"),
        tool_format("locks=%s", fitting_locks(capture->out, frame)),
        tool_format("cell_m=%.17g", frame->cell_m),
        tool_format("window_m=%.17g,%.17g,%.17g,%.17g", m.west, m.south, m.east - m.west,
                    m.north - m.south),
        goal,
        NULL};
    Text *said = tool_array(1, sizeof *said);
    const int status = child_run(argv, said);
    if (status != 0) {
        discard();
        child_heed_signal();
        die("the %s that the lock needs could not be made from %s, so nothing was locked: %.*s",
            goal, capture->out, (int)strcspn(text_string(said), "\n"), text_string(said));
    }
    child_heed_signal();
    return made;
}

static void give(const Grid *grid) {
    output_close(grid_write(grid, output_open(in_scratch("given"))));
}

/* A signal may end the program at any time, so the folder lasts no longer than it must. */
static Grid *take_grid(const char *path) {
    Grid *grid = load_grid(path);
    discard();
    return grid;
}

Grid *make_ground(const Capture *capture, const Frame *frame) {
    return take_grid(run(capture, "ground", frame));
}

Instances make_things(const Capture *capture, const Grid *ground) {
    Instances instances = {0};
    give(ground);
    check(instances_read(run(capture, "things", &ground->frame), &instances));
    discard();
    return instances;
}

Grid *make_surface(const Capture *capture, Grid *world) {
    sculpted_take(world);
    give(world);
    return take_grid(run(capture, "surface", &world->frame));
}
