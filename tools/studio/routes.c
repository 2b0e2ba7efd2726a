/* The table of paths, and the handlers that give the state and the page. */
#include <string.h>

#include "studio/journal.h"
#include "studio/studio.h"

enum { MAX_WORDS_BYTES = 1 << 16 };

void studio_add_state(Studio *studio, HttpRequest *request, const char *key, const char *value) {
    Json *json = &(Json){.text = &request->reply};
    workspace_watch(&studio->workspace, false);
    json_object(json, NULL);
    json_string(json, "token", studio->guard->token);
    json_string(json, "folder", studio->world_folder);
    studio_add_job_state(studio, json);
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

static Status send_page(void *studio, HttpRequest *request) {
    return http_send_file(request, ((Studio *)studio)->page_folder,
                          request->path[1] ? request->path + 1 : "index.html");
}

const HttpRoute STUDIO_ROUTES[] = {
    {"/api/state", studio_send_state, false, 0},
    {"/api/pixels", studio_send_pixels, false, 0},
    {"/api/job", studio_follow, false, 0},
    {"/api/product", studio_send_product, false, 0},
    {"/api/layer", studio_send_layer, false, 0},
    {"/api/ground", studio_send_ground, false, 0},
    {"/api/detail", studio_send_detail, false, 0},
    {"/api/forecast-export", studio_forecast_export, false, 0},
    {"/api/locks", studio_list_locks, false, 0},
    {"/api/paint", studio_paint, true, JOURNAL_MAX_ENTRY_BYTES},
    {"/api/patch", studio_patch, true, MAX_TEXT_BYTES},
    {"/api/rewrite", studio_rewrite, true, MAX_TEXT_BYTES},
    {"/api/save", studio_save, true, 0},
    {"/api/revert", studio_revert, true, 0},
    {"/api/make", studio_make, true, MAX_WORDS_BYTES},
    {"/api/make-detail", studio_make_detail, true, 0},
    {"/api/cancel", studio_cancel, true, 0},
    {"/api/task", studio_note_task, true, MAX_WORDS_BYTES},
    {"/api/lock", studio_lock, true, MAX_PICTURE_BYTES / 4},
    {"/api/unlock", studio_unlock, true, 0},
    {"/api/predict", studio_predict, true, MAX_WORDS_BYTES},
    {"/api/plan-export", studio_plan_export, true, MAX_WORDS_BYTES},
    {"/api/start", studio_start_world, true, MAX_PICTURE_BYTES / 4},
    {WORLD_PREFIX, studio_send_world_file, false, 0},
    {VIEW_PREFIX, studio_send_viewed_file, false, 0},
    {"/", send_page, false, 0},
    {0},
};
