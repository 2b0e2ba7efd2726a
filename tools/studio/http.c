#include "studio/http.h"

#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "studio/files.h"
#include "studio/peer.h"

enum { MAX_CONNECTIONS = 64, IDLE_S = 120, PAUSE_US = 4000, THREAD_STACK_BYTES = 8 << 20 };

/* A page among the world's files gets an origin of its own, and so cannot fetch the token. */
#define WORLD_POLICY "sandbox allow-scripts allow-popups"
#define OWN_POLICY "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

typedef struct {
    HttpRequest request;
    const HttpRoute *route;
    bool is_guest;
} Exchange;

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void http_pause(void) {
    pthread_mutex_unlock(&turn);
    usleep(PAUSE_US);
    pthread_mutex_lock(&turn);
}

const char *http_word(const HttpRequest *request, const char *name) {
    const char *word =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return word ? word : "";
}

Status http_number(const HttpRequest *request, const char *name, double low, double high,
                   double *value) {
    if (!parse_real(http_word(request, name), value) || *value < low || *value > high)
        return FAIL("%s must be a number from %g to %g", name, low, high);
    return OK;
}

static const char *header(const HttpRequest *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

bool http_is_navigation(const HttpRequest *request) {
    const char *mode = header(request, "Sec-Fetch-Mode");
    return mode && strcmp(mode, "navigate") == 0;
}

Status http_send_file(HttpRequest *request, const char *folder, const char *name) {
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".txt", "text/plain; charset=utf-8"},
                                           {".js", "text/javascript"},
                                           {".css", "text/css"},
                                           {".json", "application/json"},
                                           {".geojson", "application/geo+json"},
                                           {".png", "image/png"},
                                           {".jpg", "image/jpeg"},
                                           {".mjs", "text/javascript"},
                                           {".jpg", "image/jpeg"},
                                           {".svg", "image/svg+xml"}};
    struct stat info;
    if (guard_is_plain_path(name) && path_is_inside(folder, name))
        request->file =
            open(path_of("%s/%s", folder, name).text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (request->file < 0 || fstat(request->file, &info) != 0 || !S_ISREG(info.st_mode)) {
        request->code = MHD_HTTP_NOT_FOUND;
        return FAIL("there is no such file");
    }
    fcntl(request->file, F_SETFL, 0);
    request->type = "application/octet-stream";
    for (int i = 0; i < COUNT_OF(types); i++)
        if (strrchr(name, '.') && strcmp(strrchr(name, '.'), types[i][0]) == 0)
            request->type = types[i][1];
    return OK;
}

static struct MHD_Response *make_response(HttpRequest *request, Status status) {
    struct stat info;
    if (status.failed) {
        request->type = "text/plain; charset=utf-8";
        return MHD_create_response_from_buffer(strlen(status.cause), status.cause,
                                               MHD_RESPMEM_MUST_COPY);
    }
    if (request->file < 0 || fstat(request->file, &info) != 0) /* the reply outlasts the sending */
        return MHD_create_response_from_buffer((size_t)request->reply.count, request->reply.items,
                                               MHD_RESPMEM_PERSISTENT);
    struct MHD_Response *response =
        MHD_create_response_from_fd64((uint64_t)info.st_size, request->file);
    request->file = response ? -1 : request->file;
    return response;
}

static enum MHD_Result answer(Exchange *exchange, Status status) {
    HttpRequest *request = &exchange->request;
    struct MHD_Response *response = make_response(request, status);
    if (!response)
        return MHD_NO;
    const bool is_viewed = starts_with(request->path, VIEW_PREFIX);
    const bool is_worlds = is_viewed || starts_with(request->path, WORLD_PREFIX);
    const char *const headers[][2] = {
        {"Content-Type", request->type ? request->type : "application/json"},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy", is_worlds ? WORLD_POLICY : OWN_POLICY},
        {"Cross-Origin-Resource-Policy", is_viewed ? "cross-origin" : "same-origin"},
        {"Referrer-Policy", is_viewed ? "no-referrer" : NULL},
        {"Location", request->location.items},
        {"Access-Control-Allow-Origin", exchange->is_guest ? header(request, "Origin") : NULL}};
    for (int i = 0; i < COUNT_OF(headers); i++)
        if (headers[i][1])
            MHD_add_response_header(response, headers[i][0], headers[i][1]);
    const unsigned failure = request->code ? request->code : MHD_HTTP_BAD_REQUEST;
    const unsigned success = request->location.count ? MHD_HTTP_FOUND : MHD_HTTP_OK;
    const enum MHD_Result result =
        MHD_queue_response(request->connection, status.failed ? failure : success, response);
    MHD_destroy_response(response);
    return result;
}

static bool matches(const HttpRoute *route, const char *path, const char *method) {
    const size_t length = strlen(route->path);
    return route->changes == (strcmp(method, "POST") == 0) &&
           strncmp(path, route->path, length + (route->path[length - 1] != '/')) == 0;
}

/* Each connection has a thread of its own, so it is looked up once. */
static bool is_from_own_account(const Server *server, const HttpRequest *request) {
    static _Thread_local bool is_known;
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    is_known =
        is_known || (info && info->client_addr->sa_family == AF_INET &&
                     peer_is_own_account((const void *)info->client_addr, server->guard.port));
    return is_known;
}

/* All that the headers can decide, before any of the body is read. */
static Status admit(const Server *server, Exchange *exchange, const char *method) {
    HttpRequest *r = &exchange->request;
    const Caller caller = {method,
                           r->path,
                           header(r, "Host"),
                           header(r, "Origin"),
                           header(r, "Sec-Fetch-Site"),
                           header(r, "Graben-Token"),
                           is_from_own_account(server, r)};
    r->code = MHD_HTTP_FORBIDDEN;
    TRY(guard_admit(&server->guard, &caller, &exchange->is_guest));
    const HttpRoute *route = server->routes;
    while (route->path && !matches(route, r->path, method))
        route++;
    r->code = MHD_HTTP_NOT_FOUND;
    if (!route->path)
        return FAIL("there is nothing here for %s", method);
    r->code = MHD_HTTP_LENGTH_REQUIRED;
    if (header(r, "Transfer-Encoding"))
        return FAIL("a body needs a Content-Length");
    const char *length = header(r, "Content-Length");
    int64_t bytes = 0;
    r->code = MHD_HTTP_CONTENT_TOO_LARGE;
    if (length && (!parse_integer(length, &bytes) || bytes > route->body_limit))
        return FAIL("the body may have at most %lld bytes", (long long)route->body_limit);
    r->code = 0;
    exchange->route = route;
    return OK;
}

/* It is called with the headers, with each part of the body, and once more. */
static enum MHD_Result on_request(void *given, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data,
                                  size_t *size, void **kept) {
    (void)version;
    const Server *server = given;
    Exchange *exchange = *kept;
    if (!exchange) {
        *kept = exchange = calloc(1, sizeof *exchange);
        if (!exchange)
            return MHD_NO;
        exchange->request = (HttpRequest){.connection = connection, .path = path, .file = -1};
        const Status status = admit(server, exchange, method);
        return status.failed ? answer(exchange, status) : MHD_YES;
    }
    HttpRequest *request = &exchange->request;
    if (!exchange->route || request->body.count + (int64_t)*size > exchange->route->body_limit)
        return MHD_NO;
    if (*size) {
        text_add_bytes(&request->body, data, *size);
        *size = 0;
        return MHD_YES;
    }
    pthread_mutex_lock(&turn);
    Status status = list_status(&request->body);
    status = status.failed ? status : exchange->route->handle(server->context, request);
    pthread_mutex_unlock(&turn);
    return answer(exchange, status.failed ? status : list_status(&request->reply));
}

static void on_end(void *unused, struct MHD_Connection *connection, void **kept,
                   enum MHD_RequestTerminationCode why) {
    (void)unused, (void)connection, (void)why;
    Exchange *exchange = *kept;
    if (!exchange)
        return;
    if (exchange->request.file >= 0)
        close(exchange->request.file);
    list_free(&exchange->request.body);
    list_free(&exchange->request.reply);
    list_free(&exchange->request.location);
    free(exchange);
    *kept = NULL;
}

static Status listen_on_loopback(int fd, int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, MAX_CONNECTIONS) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0)
        return FAIL("cannot listen on 127.0.0.1:%d: %s; choose another --port", *port,
                    strerror(errno));
    *port = ntohs(address.sin_port);
    return OK;
}

static Status draw_secret(char secret[TOKEN_LETTERS + 1]) {
    uint8_t random[TOKEN_LETTERS / 2];
    if (getentropy(random, sizeof random) != 0)
        return FAIL("cannot draw a token: %s", strerror(errno));
    for (int i = 0; i < COUNT_OF(random); i++)
        snprintf(secret + 2 * i, 3, "%02x", random[i]);
    return OK;
}

Status http_start(Server *server) {
    TRY(draw_secret(server->guard.token));
    TRY(draw_secret(server->guard.key));
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    TRY(listen_on_loopback(fd, &server->guard.port));
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, server, MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_NOTIFY_COMPLETED, on_end, NULL,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_S, MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_BYTES, MHD_OPTION_END);
    return server->daemon ? OK : FAIL("libmicrohttpd would not start");
}

void http_stop(Server *server) {
    MHD_stop_daemon(server->daemon);
}
