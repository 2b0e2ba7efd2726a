/* graben: runs graben-TOOL from the folder that this program is in, or else from the PATH. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/system.h"
#include "cli/tool.h"

static const struct {
    const char *heading, *name, *summary;
} tools[] = {
#include <tool_list.h> /* which the Makefile takes from the manual */
};

static int print_help(void) {
    Text help = {0};
    text_add(&help, "graben: terrain from a painted map\n\nusage: graben TOOL [FLAG...]\n");
    for (int i = 0; i < COUNT_OF(tools); i++) {
        if (tools[i].heading)
            text_add(&help, "\n%s\n", tools[i].heading);
        text_add(&help, "  %-12s %s\n", tools[i].name, tools[i].summary);
    }
    text_add(&help, "\ngraben TOOL --help lists a tool's flags. The manual starts at graben(1).\n");
    output_text(NULL, &help);
    list_free(&help);
    return 0;
}

static const char *nearest_tool(const char *name) {
    const char *nearest = tools[0].name;
    for (int i = 1; i < COUNT_OF(tools); i++)
        if (edit_distance(name, tools[i].name) < edit_distance(name, nearest))
            nearest = tools[i].name;
    return nearest;
}

int main(int argc, char **argv) {
    system_start(argv[0]);
    if (argc < 2)
        die("name a tool to run; graben --help lists them");
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        if (argc == 2)
            return print_help();
        argv[1] = argv[2];
        argv[2] = "--help";
    } else if (!strcmp(argv[1], "--version")) {
        fprintf(output_open(NULL), "graben %s\n", GRABEN_VERSION);
        output_close(OK);
        return 0;
    }
    const char *name = argv[1];
    errno = ENOENT;
    if (!strchr(name, '/')) {
        argv[1] = tool_format("%s/graben-%s", program_folder(), name);
        if (access(argv[1], F_OK) != 0)
            argv[1] = tool_format("graben-%s", name);
        execvp(argv[1], argv + 1);
    }
    if (errno != ENOENT && strchr(argv[1], '/'))
        die("cannot run %s: %s", argv[1], strerror(errno));
    die("unknown tool \"%s\"; the nearest is %s (graben --help lists them)", name,
        nearest_tool(name));
}
