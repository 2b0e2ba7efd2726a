/* verify: checks every byte of each grid. */
#include "cli/pass.h"
#include "cli/system.h"

static const Option options[] = {{0}};

static const Tool tool = {"verify", "check every byte of a grid", NULL, TOOL_READS | TOOL_NO_TAKE,
                          options};

int main(int argc, char **argv) {
    const Command *command = tool_start(argc, argv, &tool);
    for (int64_t i = 0; i == 0 || i < command->inputs.count; i++) {
        const char *path = command->inputs.count ? word_at(&command->inputs, i) : "-";
        grid_free(load_grid(path));
        note("%s is whole", input_name(path));
    }
    return 0;
}
