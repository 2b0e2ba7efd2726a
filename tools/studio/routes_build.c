/* The handlers that run graben make, and hand over what it made. */
#include <string.h>
#include <unistd.h>

#include "grid/read.h"
#include "measure/report/describe.h"
#include "studio/patch.h"
#include "studio/studio.h"

enum { MAX_TARGETS = 16, MAX_VIEW_SIDE = 4096 };

#define TARGET_LETTERS LAYER_NAME_LETTERS "./-"

static const struct {
    const char *name, *folder;
} PLACES[LANES] = {{"draft", DRAFT_FOLDER},
                   {"plan", STUDIO_FOLDER "/plan"},
                   {"bake", BAKE_FOLDER},
                   {"check", BAKE_FOLDER}};

Status studio_find_lane(const HttpRequest *request, int *lane) {
    for (*lane = 0; *lane < LANES; ++*lane)
        if (strcmp(http_word(request, "lane"), PLACES[*lane].name) == 0)
            return OK;
    return FAIL("lane must be draft, plan, bake or check");
}

/* The draft's planet.json has larger cells, and does without stepping in time. */
static Status write_draft_planet(const Document *planet, double cell_m, FileName *path) {
    const Digits cell = digits_of_double(cell_m);
    const char *const changes[][2] = {{"/cell_m", cell.text},
                                      {"/sculpt", NULL},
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
    const Status status = file_save(path->text, &text);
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
    int lane;
    TRY(studio_find_lane(request, &lane));
    const char *folder = PLACES[lane].folder;
    TRY(http_send_file(request, folder,
                       path_is_inside(".", folder) ? http_word(request, "name") : ""));
    request->type = "application/octet-stream"; /* so that no page of a world runs as ours */
    return OK;
}

/* A line of JSON, padded to a multiple of four bytes, and then the samples. */
static Status add_layer(const Grid *grid, const char *name, Text *reply) {
    const Frame *frame = &grid->frame;
    const Layer *layer = grid_find(grid, name);
    if (!layer)
        return FAIL("the grid has no layer \"%.63s\"", name);
    const int64_t longer = frame->width > frame->height ? frame->width : frame->height;
    const int64_t step = (longer + MAX_VIEW_SIDE - 1) / MAX_VIEW_SIDE;
    const int64_t width = (frame->width + step - 1) / step,
                  height = (frame->height + step - 1) / step;
    Json *json = &(Json){.text = reply};
    json_object(json, NULL);
    json_integer(json, "width", width);
    json_integer(json, "height", height);
    json_real(json, "cell_m", NULL, frame->cell_m);
    json_string(json, "type", layer_type_name(layer->type));
    describe_labels(json, "labels", layer);
    json_end(json);
    text_add(reply, "%*s\n", (int)(3 - reply->count % 4), "");
    const int64_t size = layer_type_bytes(layer->type), run = step == 1 ? width : 1;
    for (int64_t y = 0; y < height; y++) {
        const int64_t row = (2 * y + 1) * frame->height / (2 * height);
        for (int64_t x = 0; x < width; x += run) {
            const int64_t cell = row * frame->width + (2 * x + 1) * frame->width / (2 * width);
            text_add_bytes(reply, (const char *)layer->data + cell * size, (size_t)(run * size));
        }
    }
    return OK;
}

Status studio_send_layer(void *studio, HttpRequest *request) {
    TRY(studio_send_product(studio, request));
    Grid grid = {0};
    Status status = grid_read(request->file, &grid);
    close(request->file);
    request->file = -1;
    status =
        status.failed ? status : add_layer(&grid, http_word(request, "layer"), &request->reply);
    grid_free(&grid);
    return status;
}
