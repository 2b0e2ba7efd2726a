#include "web/maplibre.h"

#include <unistd.h>

#include "base/numeric.h"
#include "cli/child.h"
#include "cli/export/bundle.h"
#include "cli/export/scene.h"
#include "cli/system.h"

enum { MAX_SCRIPT_BYTES = 1 << 24 };

static const char *const LOADED[] = {"maplibre-gl.mjs", "maplibre-gl-worker.mjs",
                                     "maplibre-gl.css"};

static bool has_file(const char *dist, const char *name) {
    return access(tool_format("%s/%s", dist, name), F_OK) == 0;
}

static const Text *read_part(const char *dist, const char *name) {
    return read_file(tool_format("%s/%s", dist, name), MAX_SCRIPT_BYTES);
}

/* Some versions keep what the page and the worker share in a module beside them. */
static void add_imports(List *names, const char *script) {
    for (const char *at = script; (at = strstr(at, "./maplibre-gl")); at++) {
        const char *name =
            tool_format("%.*s", (int)strspn(at + 2, LAYER_NAME_LETTERS "-."), at + 2);
        const char *before = at;
        while (before > script && strchr("\"' ", before[-1]))
            before--;
        if (before - script >= 4 && starts_with(before - 4, "from") && !has_word(names, name))
            LIST_PUSH(names, const char *, name);
    }
}

static List needed_files(const char *dist) {
    List *names = tool_array(1, sizeof *names);
    for (int i = 0; i < COUNT_OF(LOADED); i++)
        LIST_PUSH(names, const char *, LOADED[i]);
    for (int64_t i = 0; i < names->count; i++)
        if (has_file(dist, word_at(names, i)))
            add_imports(names, text_string(read_part(dist, word_at(names, i))));
    check(list_status(names));
    return *names;
}

void maplibre_put(const char *dist) {
    const List names = needed_files(dist);
    for (int64_t i = 0; i < names.count; i++)
        bundle_put_text(tool_format(MAPLIBRE_FOLDER "%s", word_at(&names, i)),
                        read_part(dist, word_at(&names, i)));
}

static bool has_own_copy(const char *folder) {
    List *earlier = tool_array(1, sizeof *earlier);
    const char *name = tool_format(MAPLIBRE_FOLDER "%s", LOADED[0]);
    bundle_read_ledger(folder, earlier);
    return has_file(folder, name) && !bundle_find(earlier, name);
}

const char *maplibre_put_pinned(const char *folder) {
    if (has_own_copy(folder)) {
        note("%s/" MAPLIBRE_FOLDER " is your own, and is kept; remove it to get graben's", folder);
        return NULL;
    }
    Text *said = tool_array(1, sizeof *said);
    const int status = child_run((const char *[]){"sh", shared_file("maplibre.sh"), NULL}, said);
    child_heed_signal();
    const char *line = tool_format("%.*s", (int)max_i64(said->count - 1, 0), text_string(said));
    if (status != 0)
        return line;
    maplibre_put(tool_format("%s/dist", line));
    bundle_put_text(MAPLIBRE_FOLDER "LICENSE.txt", read_part(line, "LICENSE.txt"));
    return NULL;
}

bool maplibre_check(const char *folder) {
    const char *dist = tool_format("%s/" MAPLIBRE_FOLDER, folder);
    const List names = needed_files(dist);
    bool has_any = false;
    for (int64_t i = 0; i < names.count; i++)
        has_any |= has_file(dist, word_at(&names, i));
    for (int64_t i = 0; i < names.count && has_any; i++)
        if (!has_file(dist, word_at(&names, i)))
            scene_fault("the page needs " MAPLIBRE_FOLDER "%s, which is missing",
                        word_at(&names, i));
    return has_any;
}
