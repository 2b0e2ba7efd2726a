/* The handler that starts a world. Only numbers from a request reach its command line. */
#include <string.h>
#include <unistd.h>

#include "studio/studio.h"

#define UPLOAD STUDIO_FOLDER "/upload"

/* graben init, which replaces nothing: of the demo, an invented map, or a picture. That is the
 * body, or else the folder's own painting. */
Status studio_start_world(void *context, HttpRequest *request) {
    Studio *studio = context;
    const char *from = http_word(request, "from");
    double width_km, seed;
    TRY(http_number(request, "width_km", 0.1, 1e6, &width_km));
    TRY(http_number(request, "seed", 0, 1e15, &seed));
    const FileName width = path_of("--width-km=%s", digits_of_double(width_km).text);
    const FileName chance = path_of("--seed=%.0f", seed);
    const char *source = strcmp(from, "random") == 0    ? "--random"
                         : strcmp(from, "picture") != 0 ? NULL
                         : request->body.count          ? "--painting=" UPLOAD
                                                        : "--painting=painting.png";
    const char *const argv[] = {studio->graben,
                                "init",
                                ".",
                                source,
                                width.text,
                                chance.text,
                                *http_word(request, "wrap") ? "--wrap" : "--no-wrap",
                                NULL};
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
