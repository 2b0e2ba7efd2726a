#include "solve/snapshots.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/folder.h"
#include "cli/inputs/history.h"
#include "grid/read.h"

#define SUFFIX ".grid"

const char *snapshot_path(const Snapshots *snapshots, double years) {
    return tool_format("%s/%012.0f" SUFFIX, snapshots->folder, snapshots->start_yr + years);
}

static bool is_transient(const char *line) {
    return starts_with(line, "solve ") && history_says(line, "--method transient");
}

/* The history of a file that a transient solve wrote. Any other, or a link, has none. */
static List snapshot_history(const char *path) {
    struct stat info;
    const int fd = lstat(path, &info) == 0 && S_ISREG(info.st_mode) ? open(path, O_RDONLY) : -1;
    if (fd < 0)
        return (List){0};
    Grid grid = {0};
    const List lines = grid_read(fd, &grid).failed ? (List){0} : history_lines(&grid, NULL);
    grid_free(&grid);
    close(fd);
    return lines.count && is_transient(word_at(&lines, lines.count - 1)) ? lines : (List){0};
}

static bool is_ancestor(const List *history, const List *input) {
    bool is_prefix = history->count > 0 && history->count <= input->count;
    for (int64_t i = 0; is_prefix && i < history->count; i++)
        is_prefix = strcmp(word_at(history, i), word_at(input, i)) == 0;
    return is_prefix;
}

/* The same tools in the same order, whatever their flags. */
static bool is_earlier_run(const List *history, const List *input) {
    bool is_alike = history->count == input->count + 1;
    for (int64_t i = 0; is_alike && i < input->count; i++) {
        const char *line = word_at(history, i), *ours = word_at(input, i);
        const size_t length = strcspn(ours, " ");
        is_alike = strcspn(line, " ") == length && strncmp(line, ours, length) == 0;
    }
    return is_alike;
}

static bool is_due(const Snapshots *snapshots, const char *name) {
    double year;
    if (!parse_real(tool_format("%.*s", (int)(strlen(name) - strlen(SUFFIX)), name), &year))
        return false;
    const double years =
        round((year - snapshots->start_yr) / snapshots->every_yr) * snapshots->every_yr;
    return years > 0 && years <= snapshots->duration_yr &&
           strcmp(snapshot_path(snapshots, years), tool_format("%s/%s", snapshots->folder, name)) ==
               0;
}

void snapshots_claim(Snapshots *snapshots, const Grid *input) {
    const List names = list_folder(snapshots->folder, "", SUFFIX),
               made_by = history_lines(input, NULL);
    List *histories = tool_array(names.count, sizeof *histories);
    bool continues = false;
    for (int64_t i = 0; i < names.count; i++) {
        histories[i] =
            snapshot_history(tool_format("%s/%s", snapshots->folder, word_at(&names, i)));
        continues |= is_ancestor(&histories[i], &made_by);
    }
    for (int64_t i = 0; continues && i < made_by.count; i++)
        if (is_transient(word_at(&made_by, i)))
            snapshots->start_yr += history_number(word_at(&made_by, i), "--duration-yr", 0);
    const char *taken = NULL;
    for (int64_t i = 0; i < names.count; i++)
        if (is_due(snapshots, word_at(&names, i)) && !is_earlier_run(&histories[i], &made_by) &&
            (!taken || strcmp(word_at(&names, i), taken) < 0))
            taken = word_at(&names, i);
    if (taken)
        die("%s/%s is in the way, and is no earlier snapshot of this solve; move it, or give "
            "--snapshots another folder",
            snapshots->folder, taken);
}
