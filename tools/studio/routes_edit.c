/* The handlers that show and change the author's work. */
#include <string.h>

#include "studio/patch.h"
#include "studio/studio.h"

enum { CONFLICT = 409 };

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

/* The reply gives the version that was painted on, so a page learns of strokes not its own. */
Status studio_paint(void *context, HttpRequest *request) {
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
Status studio_patch(void *studio, HttpRequest *request) {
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

Status studio_rewrite(void *studio, HttpRequest *request) {
    Document *document;
    TRY(find(studio, request, false, &document));
    TRY(document_set_text(document, &request->body));
    return studio_send_state(studio, request);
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
