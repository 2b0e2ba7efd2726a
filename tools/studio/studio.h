/* What the page can ask of the server. graben-studio(1) lists the paths. */
#ifndef GRABEN_STUDIO_STUDIO_H
#define GRABEN_STUDIO_STUDIO_H

#include "grid/grid.h"
#include "studio/http.h"
#include "studio/jobs.h"
#include "studio/workspace.h"

/* Each has a build folder, and one job at a time. Only the bake is of the saved files. The check
 * is a dry run in the bake's folder. */
enum { LANE_DRAFT, LANE_PLAN, LANE_BAKE, LANE_CHECK, LANE_DETAIL, LANES };

typedef struct {
    Workspace workspace;
    Job jobs[LANES];
    const Guard *guard;
    const char *graben, *page_folder, *world_folder;
} Studio;

extern const HttpRoute STUDIO_ROUTES[];

/* The handlers of routes_build.c. */
Status studio_make(void *context, HttpRequest *request);
Status studio_send_product(void *studio, HttpRequest *request);

/* The lane that a request names, and its build folder. */
Status studio_find_lane(const HttpRequest *request, int *lane);
Status studio_find_folder(const HttpRequest *request, const char **folder);

/* The handlers of routes_ground.c. */
Status studio_send_layer(void *studio, HttpRequest *request);
Status studio_send_ground(void *studio, HttpRequest *request);

/* Reads the grid that http_send_file has opened, which is then not sent. */
Status studio_read_sent_grid(HttpRequest *request, Grid *grid);

/* The grid in a build's folder that has a layer of the level "sketch" or "final", or "". */
FileName studio_grid_of(const char *folder, const char *level, const char *layer);

/* The handlers of routes_job.c. */
Status studio_follow(void *studio, HttpRequest *request);
Status studio_cancel(void *studio, HttpRequest *request);
Status studio_note_task(void *studio, HttpRequest *request);

/* Replies with the job's name, which no job of another run of the studio has. */
Status studio_start_job(Studio *studio, int lane, const char *const *argv, HttpRequest *request);

/* The members of the state that tell of the long builds. */
void studio_add_job_state(Studio *studio, Json *json);

/* The handlers of routes_edit.c. */
Status studio_send_pixels(void *studio, HttpRequest *request);
Status studio_paint(void *studio, HttpRequest *request);
Status studio_patch(void *studio, HttpRequest *request);
Status studio_rewrite(void *studio, HttpRequest *request);
Status studio_save(void *studio, HttpRequest *request);
Status studio_revert(void *studio, HttpRequest *request);

/* The handlers of routes_detail.c. */
Status studio_make_detail(void *context, HttpRequest *request);
Status studio_send_detail(void *studio, HttpRequest *request);

/* The handler of routes_forecast.c. */
Status studio_forecast_export(void *studio, HttpRequest *request);

/* The handlers of routes_query.c. */
Status studio_predict(void *studio, HttpRequest *request);
Status studio_plan_export(void *studio, HttpRequest *request);

/* The handler of routes_start.c. */
Status studio_start_world(void *context, HttpRequest *request);

/* The handlers of routes_view.c. */
Status studio_send_world_file(void *studio, HttpRequest *request);
Status studio_send_viewed_file(void *studio, HttpRequest *request);

/* The handlers of routes_lock.c. */
Status studio_list_locks(void *studio, HttpRequest *request);
Status studio_lock(void *context, HttpRequest *request);
Status studio_unlock(void *studio, HttpRequest *request);

/* The members of the state that change when the locks or the baked ground do. */
void studio_add_lock_state(Json *json);

/* Answers with the files and the jobs as they now are. */
Status studio_send_state(void *studio, HttpRequest *request);

/* Replies with the state. `key` is that of one more member, or NULL. */
void studio_add_state(Studio *studio, HttpRequest *request, const char *key, const char *value);

#define BAKE_FOLDER "out"
#define DRAFT_FOLDER STUDIO_FOLDER "/draft"
#define DETAIL_FOLDER STUDIO_FOLDER "/detail"

#endif
