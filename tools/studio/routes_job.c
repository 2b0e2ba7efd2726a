/* The handlers that follow and cancel jobs, and keep the page's note of the long build in hand. */
#include <string.h>
#include <unistd.h>

#include "base/checksum.h"
#include "studio/studio.h"

enum { FOLLOW_PAUSES = 50 };

#define TASK_FILE STUDIO_FOLDER "/task"

static void add_name(const Studio *studio, const Job *job, Json *json) {
    json_raw(json, "name", "\"%x.%lld\"", checksum_of(studio->guard->token, TOKEN_LETTERS),
             (long long)job->number);
}

Status studio_start_job(Studio *studio, int lane, const char *const *argv, HttpRequest *request) {
    TRY(job_start(&studio->jobs[lane], argv));
    Json *json = &(Json){.text = &request->reply};
    json_object(json, NULL);
    add_name(studio, &studio->jobs[lane], json);
    json_end(json);
    return OK;
}

/* Waits a moment for the job to end, and gives the whole lines of its log after `from`. A lane that
 * has had no job has no status. */
Status studio_follow(void *studio, HttpRequest *request) {
    int lane;
    double from;
    TRY(studio_find_lane(request, &lane));
    TRY(http_number(request, "from", 0, 1e15, &from));
    Job *job = &((Studio *)studio)->jobs[lane];
    for (int i = 0; i < FOLLOW_PAUSES && job_is_running(job); i++)
        http_pause();
    const bool is_running = job_is_running(job);
    Text log = {0};
    job_read_log(job, (int64_t)from, &log);
    for (char *letters = log.items; is_running && log.count && letters[log.count - 1] != '\n';)
        letters[--log.count] = 0;
    Json *json = &(Json){.text = &request->reply};
    json_object(json, NULL);
    add_name(studio, job, json);
    json_bool(json, "running", is_running);
    if (job->number)
        json_integer(json, "status", job->status);
    else
        json_raw(json, "status", "null");
    json_integer(json, "next", (int64_t)from + log.count);
    json_string(json, "log", text_string(&log));
    json_end(json);
    list_free(&log);
    return OK;
}

Status studio_cancel(void *studio, HttpRequest *request) {
    int lane;
    TRY(studio_find_lane(request, &lane));
    job_cancel(&((Studio *)studio)->jobs[lane]);
    text_add(&request->reply, "{}");
    return OK;
}

/* The note says what was asked for, and never how it ended. An empty body removes it. */
Status studio_note_task(void *studio, HttpRequest *request) {
    unlink(LOCK_UPLOAD);
    if (request->body.count)
        TRY(file_save(TASK_FILE, &request->body));
    else
        unlink(TASK_FILE);
    return studio_send_state(studio, request);
}

void studio_add_job_state(Studio *studio, Json *json) {
    Text task = {0};
    const bool has_task =
        path_is_inside(".", TASK_FILE) && !file_load(TASK_FILE, MAX_TEXT_BYTES, &task).failed;
    json_bool(json, "baking", job_is_running(&studio->jobs[LANE_BAKE]));
    json_string(json, "task", has_task ? text_string(&task) : "");
    list_free(&task);
}
