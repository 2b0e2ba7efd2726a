#include "init/load.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/delegate.h"
#include "cli/system.h"
#include "formats/picture.h"

static Text *take_back(FILE *stream) {
    Text *text = tool_array(1, sizeof *text);
    rewind(stream);
    check(text_read(text, stream, PICTURE_MAX_FILE_BYTES));
    fclose(stream);
    return text;
}

const Text *load_as_png(const char *path) {
    const Text *file = read_file(path, PICTURE_MAX_FILE_BYTES);
    if (!picture_convertible_format(file))
        return file;
    const char *const argv[] = {delegate_path("to-png"), NULL};
    /* The bytes are handed on, and not the path, since that may name a pipe. */
    FILE *in = file_spool(file), *out = tmpfile(), *messages = tmpfile();
    if (!in || !out || !messages)
        die("cannot keep %s in a temporary file: %s", input_name(path), strerror(errno));
    pid_t child = 0;
    check(process_start(argv, (int[]){fileno(in), fileno(out), fileno(messages)}, PROCESS_TIED,
                        &child));
    if (process_status(child, true) != 0) {
        const char *said = text_string(take_back(messages)), *cause = strstr(said, "stdin: ");
        cause = cause ? cause + strlen("stdin: ") : *said ? said : "graben to-png failed on it";
        die("%s: %.*s", input_name(path), (int)strcspn(cause, "\n"), cause);
    }
    fclose(in);
    fclose(messages);
    return take_back(out);
}
