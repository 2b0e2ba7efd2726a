/* The table of paths, and the handlers that show and change the author's work. */
#include <string.h>

#include "studio/journal.h"
#include "studio/patch.h"
#include "studio/studio.h"

enum { MAX_WORDS_BYTES = 1 << 16, CONFLICT = 409 };

void studio_add_state(Studio *studio, HttpRequest *request, const char *key, const char *value) {
    Json *json = &(Json){.text = &request->reply};
    workspace_watch(&studio->workspace, false);
    json_object(json, NULL);
    json_string(json, "token", studio->guard->token);
    json_string(json, "folder", studio->world_folder);
    json_bool(json, "baking", job_is_running(&studio->jobs[LANE_BAKE]));
    studio_add_lock_state(json);
    workspace_add_json(&studio->workspace, json);
    if (key)
        json_string(json, key, value);
    json_end(json);
}

Status studio_send_state(void *studio, HttpRequest *request) {
    studio_add_state(studio, request, NULL, NULL);
    return OK;
}

static Status find(Studio *studio, const HttpRequest *request, bool is_picture,
                   Document **document) {
    *document = workspace_find(&studio->workspace, http_word(request, "file"));
    if (!*document || (*document)->is_picture != is_picture)
        return FAIL("file must be %s",
                    is_picture ? "painting, overlay or sculpt" : "planet, legend or marks");
    return OK;
}

static Status send_pixels(void *studio, HttpRequest *request) {
    Document *document;
    TRY(find(studio, request, true, &document));
    const Bitmap *canvas = &document->canvas;
    request->type = "application/octet-stream";
    if (canvas->pixels)
        text_add_bytes(&request->reply, canvas->pixels,
                       (size_t)(4 * canvas->width * canvas->height));
    return OK;
}

/* The reply gives the version that was painted on, so a page learns of strokes not its own. */
static Status paint(void *context, HttpRequest *request) {
    Studio *studio = context;
    Document *document;
    double width, height;
    TRY(find(studio, request, true, &document));
    TRY(http_number(request, "width", 1, BITMAP_MAX_SIDE, &width));
    TRY(http_number(request, "height", 1, BITMAP_MAX_SIDE, &height));
    const FileName before =
        path_of("%x.%lld", document->base_sum, (long long)document->journal_bytes);
    TRY(document_start_picture(document, (int64_t)width, (int64_t)height));
    if (document->canvas.width != (int64_t)width || document->canvas.height != (int64_t)height)
        return FAIL("%s has changed its size, so that stroke is lost", document->name.text);
    TRY(document_paint(document, &request->body));
    studio_add_state(studio, request, "before", before.text);
    return OK;
}

/* An empty body removes the value. */
static Status patch(void *studio, HttpRequest *request) {
    Document *document;
    TRY(find(studio, request, false, &document));
    Text patched = {0};
    Status status = patch_json(text_string(&document->text), (size_t)document->text.count,
                               http_word(request, "at"),
                               request->body.count ? request->body.items : NULL, &patched);
    status = status.failed ? FAIL("%s: %s", document->name.text, status.cause)
                           : document_set_text(document, &patched);
    list_free(&patched);
    return status.failed ? status : studio_send_state(studio, request);
}

static Status rewrite(void *studio, HttpRequest *request) {
    Document *document;
    TRY(find(studio, request, false, &document));
    TRY(document_set_text(document, &request->body));
    return studio_send_state(studio, request);
}

static Status save(void *studio, HttpRequest *request) {
    request->code = CONFLICT;
    TRY(workspace_save(&((Studio *)studio)->workspace));
    return studio_send_state(studio, request);
}

static Status revert(void *studio, HttpRequest *request) {
    Document *document = workspace_find(&((Studio *)studio)->workspace, http_word(request, "file"));
    if (!document)
        return FAIL("file must name one of the world's files");
    FileName copy = {""};
    const bool keeps = *http_word(request, "keep") && document->is_unsaved;
    TRY(keeps ? workspace_keep_both(document, &copy) : document_revert(document));
    studio_add_state(studio, request, "copy", copy.text);
    return OK;
}

static Status send_world_file(void *studio, HttpRequest *request) {
    (void)studio;
    return http_send_file(request, ".", request->path + strlen(WORLD_PREFIX));
}

static Status send_page(void *studio, HttpRequest *request) {
    return http_send_file(request, ((Studio *)studio)->page_folder,
                          request->path[1] ? request->path + 1 : "index.html");
}

const HttpRoute STUDIO_ROUTES[] = {
    {"/api/state", studio_send_state, false, 0},
    {"/api/pixels", send_pixels, false, 0},
    {"/api/job", studio_follow, false, 0},
    {"/api/product", studio_send_product, false, 0},
    {"/api/layer", studio_send_layer, false, 0},
    {"/api/locks", studio_list_locks, false, 0},
    {"/api/paint", paint, true, JOURNAL_MAX_ENTRY_BYTES},
    {"/api/patch", patch, true, MAX_TEXT_BYTES},
    {"/api/rewrite", rewrite, true, MAX_TEXT_BYTES},
    {"/api/save", save, true, 0},
    {"/api/revert", revert, true, 0},
    {"/api/make", studio_make, true, MAX_WORDS_BYTES},
    {"/api/cancel", studio_cancel, true, 0},
    {"/api/lock", studio_lock, true, 0},
    {"/api/unlock", studio_unlock, true, 0},
    {"/api/predict", studio_predict, true, MAX_WORDS_BYTES},
    {"/api/plan-export", studio_plan_export, true, MAX_WORDS_BYTES},
    {"/api/start", studio_start_world, true, MAX_PICTURE_BYTES / 4},
    {WORLD_PREFIX, send_world_file, false, 0},
    {"/", send_page, false, 0},
    {0},
};
