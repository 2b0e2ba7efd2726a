/* The handler that starts a world. Only numbers and known words reach its command line. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "studio/studio.h"
#include "world/paint/draft.h"

#define UPLOAD STUDIO_FOLDER "/upload"

enum { MAX_FLAGS = 12 };

typedef struct {
    FileName words[MAX_FLAGS];
    int count;
} Flags;

static void add_flag(Flags *flags, FileName flag) {
    flags->words[flags->count++] = flag;
}

static bool has(const HttpRequest *request, const char *name, const char *word) {
    return strcmp(http_word(request, name), word) == 0;
}

/* Adds nothing if the request leaves it out. */
static Status add_number(Flags *flags, const HttpRequest *request, const char *name,
                         const char *flag, double low, double high) {
    double value;
    if (has(request, name, ""))
        return OK;
    TRY(http_number(request, name, low, high, &value));
    add_flag(flags, path_of("%s=%s", flag, digits_of_double(value).text));
    return OK;
}

static Status read_shape(const HttpRequest *request, Draft *draft) {
    draft->sphere = has(request, "projection", "sphere");
    draft->wrap = draft->sphere || !has(request, "wrap", "");
    if (!draft->sphere && !has(request, "projection", "flat") && !has(request, "projection", ""))
        return FAIL("projection must be flat or sphere");
    return http_number(request, "width_km", 0.1, 1e6, &draft->width_km);
}

/* An invented map, or a picture. That is the body, or else the folder's own painting. */
static Status add_map(Flags *flags, const HttpRequest *request, Draft *draft) {
    TRY(read_shape(request, draft));
    add_flag(flags, has(request, "from", "random")
                        ? path_of("--random")
                        : path_of("--painting=%s", request->body.count ? UPLOAD : "painting.png"));
    add_flag(flags, path_of("--width-km=%s", digits_of_double(draft->width_km).text));
    add_flag(flags, path_of(draft->wrap ? "--wrap" : "--no-wrap"));
    if (!has(request, "projection", ""))
        add_flag(flags, path_of("--projection=%s", draft->sphere ? "sphere" : "flat"));
    return OK;
}

/* init guesses whatever the request leaves out. */
static Status add_heightmap(Flags *flags, const HttpRequest *request) {
    if (!request->body.count)
        return FAIL("the heightmap's file is empty");
    add_flag(flags, path_of("--heightmap=" UPLOAD));
    TRY(add_number(flags, request, "width_km", "--width-km", 0.1, 1e6));
    if (has(request, "projection", "sphere"))
        add_flag(flags, path_of("--projection=sphere"));
    TRY(add_number(flags, request, "erosion", "--erosion", 0, 1));
    TRY(add_number(flags, request, "columns", "--width", 1, FRAME_MAX_SIDE));
    if (has(request, "cells_in", "degrees") || has(request, "cells_in", "metres"))
        add_flag(flags, path_of("%s", has(request, "cells_in", "degrees") ? "--crs=EPSG:4326"
                                                                          : "--small-cells"));
    if (has(request, "format", "f32") || has(request, "format", "r16"))
        add_flag(flags, path_of("--format=%s", http_word(request, "format")));
    else if (!has(request, "format", ""))
        return FAIL("format must be f32 or r16, for raw samples");
    if (has(request, "low_m", "") && has(request, "high_m", ""))
        return OK;
    double low_m, high_m;
    TRY(http_number(request, "low_m", -1e6, 1e6, &low_m));
    TRY(http_number(request, "high_m", -1e6, 1e6, &high_m));
    add_flag(flags,
             path_of("--range=%s,%s", digits_of_double(low_m).text, digits_of_double(high_m).text));
    return OK;
}

/* Replies with the planet.json that init gives a map with alpine ranges, and writes nothing: the
 * page paints the ocean. */
static Status propose_ocean(Studio *studio, HttpRequest *request, Draft *draft) {
    static const Survey survey = {{{.kind = GUESS_SEA},
                                   {.kind = GUESS_LAND, .landscape = "plain"},
                                   {.kind = GUESS_LAND, .landscape = "alpine"}},
                                  .count = 3};
    TRY(read_shape(request, draft));
    draft_scale(draft, 4, draft->wrap ? 2 : 3);
    Text planet = {0};
    draft_planet(&planet, draft, &survey);
    studio_add_state(studio, request, "planet", text_string(&planet));
    list_free(&planet);
    return OK;
}

/* graben init replaces nothing, and with no flags it copies the demo. */
static Status run_init(Studio *studio, HttpRequest *request, const Flags *flags) {
    const char *argv[MAX_FLAGS + 4] = {studio->graben, "init", "."};
    for (int i = 0; i < flags->count; i++)
        argv[3 + i] = flags->words[i].text;
    if (request->body.count)
        TRY(file_save(UPLOAD, &request->body));
    Text printed = {0}, said = {0};
    const Status status = job_ask_aloud(argv, &printed, &said);
    unlink(UPLOAD);
    if (!status.failed)
        studio_add_state(studio, request, "said", text_string(&said));
    list_free(&printed);
    list_free(&said);
    return status;
}

Status studio_start_world(void *context, HttpRequest *request) {
    double seed;
    TRY(http_number(request, "seed", 0, 1e15, &seed));
    Draft draft = {.cell_m = NAN, .seed = (int64_t)seed, .painting = "painting.png"};
    if (has(request, "from", "ocean"))
        return propose_ocean(context, request, &draft);
    Flags flags = {0};
    if (has(request, "from", "heightmap"))
        TRY(add_heightmap(&flags, request));
    else if (has(request, "from", "random") || has(request, "from", "picture"))
        TRY(add_map(&flags, request, &draft));
    if (flags.count)
        add_flag(&flags, path_of("--seed=%lld", (long long)draft.seed));
    return run_init(context, request, &flags);
}
