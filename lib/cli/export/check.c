#include "cli/export/check.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "base/records.h"
#include "cli/child.h"
#include "cli/delegate.h"
#include "cli/export/bundle.h"
#include "cli/jq.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/system.h"
#include "export/engines/layout.h"
#include "export/engines/picture_match.h"

#define CHANCE_UP_TO 0.75

static const char *const rule_texts[EXPORT_RULES] = {
    "every file is there, unchanged, and fit for Windows",
    "sizes are legal, and each file has its own",
    "scales and locations put every tile in its place",
    "shared edges are identical",
    "weights sum to 255, within any limit on layers",
    "no height is clipped",
    "heights are within half a step of the ground's",
    "paint and holes are the ground's"};

static const char *root;

static Mosaic *open_source(const char *path) {
    static Mosaic *ground;
    check(mosaic_open(path, &ground));
    if (!mosaic_layer(ground, "height"))
        die("%s has no layer \"height\"", path);
    return ground;
}

static Status load(const char *name, Text *file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return file_read(path, PICTURE_MAX_FILE_BYTES, file);
}

static Status check_entry(const BundleEntry *entry) {
    char path[PATH_MAX];
    const size_t length =
        (size_t)min_i64(snprintf(path, sizeof path, "%s/%s", root, entry->name), PATH_MAX - 1);
    BundleEntry found;
    if (!bundle_measure(path, &found))
        return FAIL("%s is missing, or cannot be read", entry->name);
    for (size_t end = length; end > strlen(root); end--) {
        struct stat info;
        if (path[end] && path[end] != '/')
            continue;
        path[end] = 0;
        if (lstat(path, &info) == 0 && S_ISLNK(info.st_mode))
            return FAIL("%s is a symbolic link", path + strlen(root) + 1);
    }
    if (found.bytes != entry->bytes || found.checksum != entry->checksum)
        return FAIL("%s has changed since it was exported", entry->name);
    return OK;
}

static void check_ledger(Verifier *verifier, const List *entries) {
    const BundleEntry *entry = entries->items;
    const char **names = tool_array(entries->count, sizeof *names);
    PARALLEL_JOBS(entries->count * PARALLEL_MIN_CELLS)
    for (int64_t i = 0; i < entries->count; i++) {
        const Status status = check_entry(&entry[i]);
        if (status.failed)
            verify_fault(verifier, EXPORT_FILES, i, 1, status);
        names[i] = entry[i].name;
    }
    const Status distinct = entries->count ? portable_paths_distinct(names, entries->count)
                                           : FAIL(BUNDLE_LEDGER " lists nothing");
    if (distinct.failed)
        verify_fault(verifier, EXPORT_FILES, entries->count, 1, distinct);
}

/* Prints the first `rules` of them. */
static bool print_rules(const Command *command, const Verifier *verifier, int rules) {
    const Region *region = &verifier->region;
    Text *text = tool_array(1, sizeof *text);
    bool passes = true;
    for (int rule = 0; rule < rules; rule++) {
        const ExportFaults *faults = &verifier->faults[rule];
        const char *said = rule == EXPORT_WEIGHTS && !region->engine->chunk_quads
                               ? "every material has a name"
                               : rule_texts[rule];
        const char *unchecked =
            rule >= EXPORT_HEIGHTS && !region->ground ? "it needs --source"
            : rule == EXPORT_SEAMS && (region->side == region->stride || region_tiles(region) == 1)
                ? "there are none"
            : rule == EXPORT_PAINT && region->limits.limit ? "a limit on layers changed the paint"
                                                           : NULL;
        passes &= !faults->count;
        if (faults->count)
            text_add(text, "FAIL  %s: %lld %s: %s\n", said, (long long)faults->count,
                     faults->count > 1 ? "faults, the first" : "fault", faults->first.cause);
        else if (unchecked && !command->quiet)
            text_add(text, "skip  %s: %s\n", said, unchecked);
        else if (!command->quiet && rule == EXPORT_HEIGHTS)
            text_add(text, "ok    %s: %.3g cm at worst\n", said, 100 * verifier->worst_m);
        else if (!command->quiet)
            text_add(text, "ok    %s\n", said);
    }
    output_text(NULL, text);
    return passes;
}

static bool run_own_check(const Command *command, const char *kind, const char *source) {
    if (!*kind || kind[strspn(kind, LAYER_NAME_LETTERS)])
        die("%s/" BUNDLE_LEDGER " names no kind of export", root);
    const char *argv[6] = {delegate_path(kind), tool_format("--check=%s", root)};
    int count = 2;
    if (source)
        argv[count++] = tool_format("--source=%s", source);
    if (command->quiet)
        argv[count++] = "--quiet";
    if (command->threads)
        argv[count] = tool_format("--threads=%lld", (long long)command->threads);
    const int status = child_run(argv, NULL);
    child_heed_signal();
    if (status > EXIT_DIFFERENT)
        exit(EXIT_TROUBLE);
    return status == 0;
}

bool export_check(const Command *command, const char *folder, const char *source) {
    static List entries;
    static Verifier verifier = {.load = load};
    root = folder;
    const char *kind = bundle_read_ledger(folder, &entries);
    if (!kind)
        die("%s/" BUNDLE_LEDGER " is not the list of an export", folder);
    check_ledger(&verifier, &entries);
    if (!engine_named(kind)) {
        const bool is_whole = print_rules(command, &verifier, 1);
        return run_own_check(command, kind, source) && is_whole;
    }
    if (access(tool_format("%s/" REGION_MANIFEST, folder), F_OK) != 0 &&
        verifier.faults[EXPORT_FILES].count)
        return print_rules(command, &verifier, 1);
    verifier.region.ground = source ? open_source(source) : NULL;
    export_verify_region(&verifier, folder, &entries);
    return print_rules(command, &verifier,
                       layout_check_size(verifier.region.engine, verifier.region.size).failed
                           ? EXPORT_PLACES
                           : EXPORT_RULES);
}

/* The maps of graben atlas have their window in a manifest beside them. */
static void read_atlas_window(const char *path, double window_m[4]) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *manifest = tool_format("%.*smanifest.json", (int)(name - path), path);
    const Jq jq = {"select(any(.layers[]; .file == $argument)) | .window_m | join(\" \")",
                   .argument = name};
    Text *output = tool_array(1, sizeof *output);
    if (access(manifest, R_OK) != 0 ||
        jq_run(jq, read_text_file(manifest, PICTURE_MAX_FILE_BYTES), output).failed ||
        !output->count)
        return;
    char *rest = output->items, *line = next_line(&rest);
    need_reals(&line, 4, window_m, manifest);
}

bool picture_check(const Command *command, const char *path, const char *source,
                   const double window_m[4], double least_share) {
    Picture picture;
    check_in(path, picture_decode(read_file(path, PICTURE_MAX_FILE_BYTES), 16,
                                  tool_array(1, sizeof(Pool)), &picture));
    Mosaic *ground = open_source(source);
    double all_m[4];
    layout_window_of(mosaic_frame(ground), all_m);
    read_atlas_window(path, all_m);
    PictureMatch found;
    check_in(path, picture_match(&picture, ground, isnan(window_m[0]) ? all_m : window_m, &found));
    const bool passes = fmin(found.overall, found.shore) >= least_share;
    Text *text = tool_array(1, sizeof *text);
    if (!passes || !command->quiet)
        text_add(
            text,
            "%s  the picture %s this ground: land and sea agree on %.1f %% of it, and on %.1f %% "
            "along the shore, where %.4g %% is needed%s\n",
            passes ? "ok  " : "FAIL", passes ? "shows" : "does not show", 100 * found.overall,
            100 * found.shore, 100 * least_share,
            found.overall < CHANCE_UP_TO ? "; or its colours do not part land from sea" : "");
    output_text(NULL, text);
    return passes;
}
