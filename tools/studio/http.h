/* The server: libmicrohttpd on loopback, behind the guard. One request is handled at a time. */
#ifndef GRABEN_STUDIO_HTTP_H
#define GRABEN_STUDIO_HTTP_H

#include "studio/guard.h"

typedef struct {
    struct MHD_Connection *connection;
    const char *path;
    Text body;
    Text reply;       /* the answer, unless it is a file */
    Text location;    /* where the browser should go instead, if anywhere */
    const char *type; /* its media type; JSON if NULL */
    int file;         /* an open file to send, or -1 */
    unsigned code;    /* of a failure; 400 if 0 */
} HttpRequest;

/* A table of these ends with {0}. A path that ends in a slash also matches all below it. */
typedef struct {
    const char *path;
    Status (*handle)(void *context, HttpRequest *request);
    bool changes; /* it takes POST, and the others GET and HEAD */
    int64_t body_limit;
} HttpRoute;

typedef struct {
    Guard guard; /* whose port may be 0, for any that is free */
    const HttpRoute *routes;
    void *context;
    struct MHD_Daemon *daemon;
} Server;

Status http_start(Server *server);
void http_stop(Server *server);

/* A value from the query; "" if it is absent. */
const char *http_word(const HttpRequest *request, const char *name);
Status http_number(const HttpRequest *request, const char *name, double low, double high,
                   double *value);

/* Whether a browser asks for it as a page to show. */
bool http_is_navigation(const HttpRequest *request);

/* Answers with a file, if `name` is a plain path that leads to one inside `folder`. */
Status http_send_file(HttpRequest *request, const char *folder, const char *name);

/* Lets other requests be handled for a few milliseconds. */
void http_pause(void);

#endif
