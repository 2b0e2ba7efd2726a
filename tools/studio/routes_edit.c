/* The handlers that show and change the author's work. */
#include <string.h>

#include "studio/patch.h"
#include "studio/studio.h"

enum { CONFLICT = 409, RECORD_END = '\x1e' };

static Status find(Studio *studio, const HttpRequest *request, bool is_picture,
                   Document **document) {
    *document = workspace_find(&studio->workspace, http_word(request, "file"));
    if (!*document || (*document)->is_picture != is_picture)
        return FAIL("file must be %s",
                    is_picture ? "painting, overlay or sculpt" : "planet, legend or marks");
    return OK;
}

Status studio_send_pixels(void *studio, HttpRequest *request) {
    Document *document;
    TRY(find(studio, request, true, &document));
    const Bitmap *canvas = &document->canvas;
    request->type = "application/octet-stream";
    if (canvas->pixels)
        text_add_bytes(&request->reply, canvas->pixels,
                       (size_t)(4 * canvas->width * canvas->height));
    return OK;
}

/* A change may give the versions that it was made on, as in legend=VERSION. */
static bool has_moved_on(const Workspace *workspace, const HttpRequest *request) {
    for (const Document *d = workspace->documents; d < workspace->documents + ROLES; d++) {
        const char *version = http_word(request, d->role);
        if (*version && strcmp(version, document_version(d).text) != 0)
            return true;
    }
    return false;
}

/* If the files have moved on, nothing is changed, and the reply has "stale". So a change that is
 * sent twice lands once, and none overwrites another's. */
static Status change(Studio *studio, HttpRequest *request, bool is_picture,
                     Status (*apply)(Document *, const HttpRequest *)) {
    Document *document;
    TRY(find(studio, request, is_picture, &document));
    workspace_watch(&studio->workspace, false);
    const bool is_stale = has_moved_on(&studio->workspace, request);
    if (!is_stale)
        TRY(apply(document, request));
    workspace_drop_blanks(&studio->workspace);
    studio_add_state(studio, request, is_stale ? "stale" : NULL, "yes");
    return OK;
}

static Status paint(Document *document, const HttpRequest *request) {
    double width, height;
    TRY(http_number(request, "width", 1, BITMAP_MAX_SIDE, &width));
    TRY(http_number(request, "height", 1, BITMAP_MAX_SIDE, &height));
    TRY(document_start_picture(document, (int64_t)width, (int64_t)height));
    if (document->canvas.width != (int64_t)width || document->canvas.height != (int64_t)height)
        return FAIL("%s has changed its size, so that stroke is lost", document->name.text);
    return document_paint(document, &request->body);
}

/* An empty value removes what is there. */
static Status patch_one(Text *text, const char *pointer, const char *value) {
    Text patched = {0};
    const Status status = patch_json(text_string(text), (size_t)text->count, pointer,
                                     *value ? value : NULL, &patched);
    text_take(text, &patched);
    return status;
}

/* The body is the value for the pointer `at`, or else pointers and values in turn, each ended by
 * RECORD_END. All of them land, or none. */
static Status patch(Document *document, const HttpRequest *request) {
    Text text = {0};
    text_add(&text, "%s", text_string(&document->text));
    const char *at = http_word(request, "at");
    Status status = *at ? patch_one(&text, at, text_string(&request->body)) : OK;
    for (char *rest = request->body.items; !*at && rest && *rest && !status.failed;) {
        const char *pointer = next_field(&rest, RECORD_END);
        status = patch_one(&text, pointer, next_field(&rest, RECORD_END));
    }
    status = status.failed ? FAIL("%s: %s", document->name.text, status.cause)
                           : document_set_text(document, &text);
    list_free(&text);
    return status;
}

static Status rewrite(Document *document, const HttpRequest *request) {
    return document_set_text(document, &request->body);
}

Status studio_paint(void *studio, HttpRequest *request) {
    return change(studio, request, true, paint);
}

Status studio_patch(void *studio, HttpRequest *request) {
    return change(studio, request, false, patch);
}

Status studio_rewrite(void *studio, HttpRequest *request) {
    return change(studio, request, false, rewrite);
}

Status studio_save(void *studio, HttpRequest *request) {
    request->code = CONFLICT;
    TRY(workspace_save(&((Studio *)studio)->workspace));
    return studio_send_state(studio, request);
}

Status studio_revert(void *studio, HttpRequest *request) {
    Document *document = workspace_find(&((Studio *)studio)->workspace, http_word(request, "file"));
    if (!document)
        return FAIL("file must name one of the world's files");
    FileName copy = {""};
    const bool keeps = *http_word(request, "keep") && document->is_unsaved;
    TRY(keeps ? workspace_keep_both(document, &copy) : document_revert(document));
    studio_add_state(studio, request, "copy", copy.text);
    return OK;
}
