/* What an input is, by how it starts. */
#include "import/import.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numeric.h"
#include "cli/system.h"
#include "formats/ascii.h"
#include "formats/npy.h"

enum { HEAD_BYTES = 4096 };

const Text *import_read_start(bool *is_whole) {
    const char *path = import_flags.path;
    struct stat info;
    *is_whole = strcmp(path, "-") == 0 || starts_with(path, "/dev/fd/") ||
                starts_with(path, "/dev/std") || stat(path, &info) != 0 ||
                !(S_ISREG(info.st_mode) || S_ISDIR(info.st_mode));
    if (*is_whole)
        return read_file(path, IMPORT_MAX_FILE_BYTES);
    Text *head = tool_array(1, sizeof *head);
    if (S_ISDIR(info.st_mode)) { /* as an ArcInfo grid is */
        text_add(head, "folder");
        return head;
    }
    char bytes[HEAD_BYTES];
    FILE *file = open_input(path);
    text_add_bytes(head, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
    return head;
}

int import_format_of(const Text *file) {
    if (!file->count)
        die("%s: empty, where a raster was expected", import_flags.source);
    const char *start = text_string(file);
    if (starts_with(start, "graben grid"))
        die("%s is a graben grid already", import_flags.source);
    const Text head = {file->items, .count = min_i64(file->count, HEAD_BYTES)};
    const char *text = as_utf8(&head);
    return starts_with(start, "\x89PNG")          ? IMPORT_PNG
           : starts_with(start, NPY_SIGNATURE)    ? IMPORT_NPY
           : ascii_recognise(text ? text : start) ? IMPORT_ASC
                                                  : IMPORT_TIF;
}

const char *import_text_of(const Text *file) {
    const char *text = as_utf8(file);
    if (!text)
        die("%s: not text, so not an ESRI ASCII grid", import_flags.source);
    return text;
}

const char *import_sidecar(const char *extension) {
    const char *path = import_flags.path, *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        return NULL;
    char *beside = tool_format("%.*s.%s", (int)(dot - path), path, extension);
    if (access(beside, F_OK) == 0)
        return beside;
    for (char *letter = beside + (dot - path); *letter; letter++)
        *letter = (char)toupper(*letter);
    return access(beside, F_OK) == 0 ? beside : NULL;
}
