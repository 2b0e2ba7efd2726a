/* join: several grids' layers in one. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/output.h"
#include "cli/pass.h"
#include "grid/file.h"

static const char *begun_path;

static const Option options[] = {
    {"resume", OPTION_PATH(&begun_path, "FILE"),
     "use up this join of the first layers, if it exists, and write only the rest"},
    {0},
};

static const Tool tool = {"join", "put the layers of several grids in one", NULL,
                          TOOL_READS | TOOL_WRITES, options};

static bool is_begun(const Command *command) {
    struct stat info;
    if (!begun_path || (stat(begun_path, &info) != 0 && errno == ENOENT))
        return false;
    if (strcmp(begun_path, "-") == 0 || (stat(begun_path, &info) == 0 && !S_ISREG(info.st_mode)))
        die("--resume takes a regular file, which %s is not", begun_path);
    Command using_up = *command;
    using_up.out = begun_path;
    refuse_replacing_inputs(&using_up);
    output_refuse_input(command->out, begun_path);
    return true;
}

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    output_refuse_terminal(command->out);
    if (!is_begun(command))
        return pass_end(pass_read(command));
    const Grid *begun = load_grid_unverified(begun_path);
    Pass *pass = pass_read_beyond(command, begun);
    const Grid *result = pass_result(pass);
    FILE *file = output_open(command->out);
    if (output_take_over(begun_path)) {
        output_close(grid_write_over(result, begun, file));
        return 0;
    }
    check_in(pass->source, grid_verify_rows(result, 0, result->frame.height));
    output_close(output_will_sync() ? grid_write_for_sync(result, file) : grid_write(result, file));
    return 0;
}
