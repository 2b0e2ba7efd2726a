/* The handlers that run one quick tool. Only numbers from a request reach its command line. */
#include <string.h>

#include "export/engines/region.h"
#include "studio/studio.h"

enum { MAX_FLAGS = 1024 };

#define PLAN_FLAGS DRAFT_FOLDER "/state/plan.args"

/* Runs `argv` with the body's lines added. Each is one of the `known` flags, with or without "="
 * and numbers. */
static Status ask_with_flags(const char **argv, const char *const *known, HttpRequest *request) {
    int count = 0;
    while (argv[count])
        count++;
    for (char *rest = request->body.items; rest && *rest; count++) {
        const char *flag = argv[count] = next_field(&rest, '\n');
        const size_t length = strcspn(flag, "=");
        bool is_known = false;
        for (const char *const *name = known; *name; name++)
            is_known |= strlen(*name) == length && strncmp(flag, *name, length) == 0;
        if (!is_known || flag[length + strspn(flag + length, "=0123456789.,e+-")] ||
            count == MAX_FLAGS - 1)
            return FAIL("the body must be flags such as %s, with numbers, a line each", *known);
    }
    return job_ask(argv, &request->reply);
}

Status studio_predict(void *studio, HttpRequest *request) {
    static const char *const known[] = {"--ground", NULL};
    const char *argv[MAX_FLAGS] = {((Studio *)studio)->graben, "plan", "--json",
                                   file_exists(PLAN_FLAGS) ? "@" PLAN_FLAGS : NULL};
    return ask_with_flags(argv, known, request);
}

/* An exporter's dry run, on the ground of a lane. */
Status studio_plan_export(void *studio, HttpRequest *request) {
    static const char *const known[] = {"--window-m",    "--spacing-m",    "--size",
                                        "--elevation-m", "--latitude-deg", NULL};
    const char *folder = DRAFT_FOLDER;
    const Engine *engine = engine_named(http_word(request, "engine"));
    if (!engine)
        return FAIL("engine must be one that graben exports to, such as unreal");
    if (*http_word(request, "lane"))
        TRY(studio_find_folder(request, &folder));
    const FileName ground =
        path_of("%s/%s", folder, studio_grid_of(folder, "final", "height").text);
    if (!path_is_inside(".", ground.text) || !ends_with(ground.text, ".grid"))
        return FAIL("there is no ground to plan on yet");
    const char *argv[MAX_FLAGS] = {((Studio *)studio)->graben, engine->name, "--dry-run", "--json",
                                   ground.text};
    return ask_with_flags(argv, known, request);
}
