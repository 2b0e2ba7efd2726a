/* join: several grids' layers in one. */
#include "cli/pass.h"

static const Option options[] = {{0}};

static const Tool tool = {"join", "put the layers of several grids in one", NULL,
                          TOOL_READS | TOOL_WRITES, options};

int main(int argc, char **argv) {
    return pass_end(pass_begin(argc, argv, &tool));
}
