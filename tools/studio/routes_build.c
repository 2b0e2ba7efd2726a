/* The handlers that run graben make, and hand over what it made. */
#include <string.h>

#include "grid/grid.h"
#include "studio/patch.h"
#include "studio/studio.h"

enum { MAX_TARGETS = 16 };

#define TARGET_LETTERS LAYER_NAME_LETTERS "./-"

static const struct {
    const char *name, *folder;
} PLACES[LANES] = {{"draft", DRAFT_FOLDER},
                   {"plan", STUDIO_FOLDER "/plan"},
                   {"bake", BAKE_FOLDER},
                   {"check", BAKE_FOLDER},
                   {"detail", DETAIL_FOLDER}};

Status studio_find_lane(const HttpRequest *request, int *lane) {
    for (*lane = 0; *lane < LANES; ++*lane)
        if (strcmp(http_word(request, "lane"), PLACES[*lane].name) == 0)
            return OK;
    return FAIL("lane must be draft, plan, bake or check");
}

Status studio_find_folder(const HttpRequest *request, const char **folder) {
    int lane;
    TRY(studio_find_lane(request, &lane));
    *folder = PLACES[lane].folder;
    return OK;
}

/* The draft's planet.json has larger cells, does without stepping in time, and takes a river that
 * cannot drain for a problem and not an error. Its sketch stops one level short. */
static Status write_draft_planet(const Document *planet, double cell_m, FileName *path) {
    const Digits cell = digits_of_double(cell_m);
    const char *const changes[][2] = {{"/cell_m", cell.text},
                                      {"/sculpt", NULL},
                                      {"/rivers/skip_undrained", "true"},
                                      {"/pipeline/draft/levels", "1"},
                                      {"/pipeline/fluvial/method", NULL},
                                      {"/pipeline/fluvial/time_step_yr", NULL},
                                      {"/pipeline/fluvial/duration_yr", NULL},
                                      {"/pipeline/fluvial/initial_noise_m", NULL}};
    Text text = {0};
    text_add(&text, "%s", text_string(&planet->text));
    for (int i = 0; i < COUNT_OF(changes); i++) {
        Text patched = {0}; /* graben make says better what is wrong with a text that fails */
        if (!patch_json(text_string(&text), (size_t)text.count, changes[i][0], changes[i][1],
                        &patched)
                 .failed)
            text_take(&text, &patched);
        list_free(&patched);
    }
    *path = path_of(STUDIO_FOLDER "/planet.draft");
    Text old = {0}; /* most strokes find it as it was, and need not wait for the disk */
    const bool is_saved =
        !file_load(path->text, MAX_TEXT_BYTES, &old).failed && text_equal(&old, &text);
    const Status status = is_saved ? OK : file_save(path->text, &text);
    list_free(&old);
    list_free(&text);
    return status;
}

static Status name_stand_ins(Studio *studio, const HttpRequest *request, int lane,
                             FileName flags[ROLES]) {
    for (int i = 0; i < ROLES; i++) {
        Document *document = &studio->workspace.documents[i];
        FileName path;
        double cell_m;
        if (lane == LANE_DRAFT && i == PLANET) {
            TRY(http_number(request, "cell_m", FRAME_MIN_CELL_M, FRAME_MAX_CELL_M, &cell_m));
            TRY(write_draft_planet(document, cell_m, &path));
        } else if (document->is_unsaved && !(lane == LANE_DRAFT && i == SCULPT)) {
            TRY(document_stand_in(document, &path));
        } else {
            continue;
        }
        flags[i] = path_of("--instead=%s=%s", document->name.text, path.text);
    }
    return OK;
}

/* The body names the targets, a line each. */
Status studio_make(void *context, HttpRequest *request) {
    Studio *studio = context;
    int lane;
    TRY(studio_find_lane(request, &lane));
    const FileName out = path_of("OUT=%s", PLACES[lane].folder);
    const char *argv[5 + ROLES + MAX_TARGETS] = {studio->graben, "make", out.text};
    int count = 3;
    if (*http_word(request, "dry") || lane == LANE_CHECK)
        argv[count++] = "-n";
    for (char *rest = request->body.items; rest && *rest; count++) {
        const char *target = argv[count] = next_field(&rest, '\n');
        if (count == MAX_TARGETS || target[strspn(target, TARGET_LETTERS)] || *target == '-' ||
            !guard_is_plain_path(target))
            return FAIL("the body must be a few targets of graben make, a line each");
    }
    FileName flags[ROLES] = {0};
    if (lane != LANE_BAKE) {
        job_cancel(&studio->jobs[lane]); /* what it is making is out of date */
        TRY(name_stand_ins(studio, request, lane, flags));
    }
    for (int i = 0; i < ROLES; i++)
        if (flags[i].text[0])
            argv[count++] = flags[i].text;
    return studio_start_job(studio, lane, argv, request);
}

Status studio_send_product(void *studio, HttpRequest *request) {
    (void)studio;
    const char *folder;
    TRY(studio_find_folder(request, &folder));
    TRY(http_send_file(request, folder,
                       path_is_inside(".", folder) ? http_word(request, "name") : ""));
    request->type = "application/octet-stream"; /* so that no page of a world runs as ours */
    return OK;
}
