#include "cli/delegate.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/argfile.h"
#include "cli/system.h"

const char *delegate_path(const char *name) {
    const char *path = tool_format("%s/graben-%s", program_folder(), name);
    if (access(path, X_OK) != 0)
        die("this needs graben-%s, which is not built; run make with no target", name);
    return path;
}

static void add_each(List *words, const char *flag, const List *values) {
    for (int64_t i = 0; i < values->count; i++)
        LIST_PUSH(words, const char *, tool_format("--%s=%s", flag, word_at(values, i)));
}

void delegate(const Command *command, const char *name, const Text *input) {
    List *words = tool_array(1, sizeof *words);
    Text *flags = tool_array(1, sizeof *flags);
    LIST_PUSH(words, const char *, delegate_path(name));
    options_add_provenance(flags, command->tool->options);
    if (command->threads)
        text_add(flags, " --threads %lld", (long long)command->threads);
    if (command->quiet)
        text_add(flags, " --quiet");
    check(list_status(flags));
    check(argfile_split(tool_format("%s", text_string(flags)), words));
    for (const Option *option = command->tool->options; option->name; option++)
        if (option->value.unrecorded && option->value.kind == TAKES_TEXT &&
            tool_given(option->name))
            LIST_PUSH(words, const char *,
                      tool_format("--%s=%s", option->name, *(const char **)option->value.variable));
    if (command->out)
        LIST_PUSH(words, const char *, tool_format("--out=%s", command->out));
    add_each(words, "take", &command->takes);
    if (input) {
        FILE *copy = file_spool(input);
        if (!copy || dup2(fileno(copy), STDIN_FILENO) < 0)
            die("cannot keep the input in a temporary file: %s", strerror(errno));
    } else {
        add_each(words, "in", &command->inputs);
    }
    LIST_PUSH(words, const char *, NULL);
    check(list_status(words));
    execv(word_at(words, 0), words->items);
    die("cannot run %s: %s", word_at(words, 0), strerror(errno));
}
