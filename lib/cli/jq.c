#include "cli/jq.h"

#include <limits.h>
#include <string.h>

#include "base/process.h"
#include "cli/json.h"
#include "cli/system.h"
#include "cli/tool.h"

Status jq_run(Jq jq, const char *input, Text *output) {
    static const char *folder;
    folder = folder ? folder : shared_file(".");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, jq.program);
    const bool is_file = ends_with(jq.program, ".jq");
    const char *const argv[] = {"jq",
                                "-L",
                                folder,
                                "--arg",
                                "argument",
                                jq.argument ? jq.argument : "",
                                is_file                               ? "-nrf"
                                : starts_with(jq.program, "include ") ? "-nr"
                                                                      : "-r",
                                is_file ? path : jq.program,
                                jq.streams ? "--stream" : NULL,
                                NULL};
    Text messages = {0};
    int exit_status = 0;
    Status status = process_filter(argv, input, output, &messages, &exit_status);
    if (exit_status > PROCESS_SIGNALLED)
        status = FAIL("jq was ended by a signal: %s", strsignal(exit_status - PROCESS_SIGNALLED));
    else if (exit_status != 0)
        status = FAIL("jq failed: %.*s", (int)strcspn(text_string(&messages), "\n"),
                      text_string(&messages));
    list_free(&messages);
    return status;
}

char *jq_lines(Jq jq, const char *input, const char *source) {
    Text *output = tool_array(1, sizeof *output);
    const Status status = jq_run(jq, input, output);
    const char *error = json_lines(text_string(output), "error");
    if (*error)
        die("%s: %.*s", source, (int)strcspn(error, "\n"), error);
    if (status.failed)
        die("%s: %s", source, status.cause);
    return output->count ? output->items : tool_array(1, 1);
}
