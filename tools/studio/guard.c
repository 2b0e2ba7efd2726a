#include "studio/guard.h"

#include <string.h>
#include <strings.h>

enum { HTTP_PORT = 80 };

/* Any other name may be one that a stranger's DNS has pointed here. */
static bool is_own_host(const Guard *guard, const char *host) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (int i = 0; host && i < COUNT_OF(names); i++) {
        char own[32];
        snprintf(own, sizeof own, "%s:%d", names[i], guard->port);
        if (strcasecmp(host, own) == 0 ||
            (guard->port == HTTP_PORT && strcasecmp(host, names[i]) == 0))
            return true;
    }
    return false;
}

/* A picture or script that another site's page asks for comes with no Origin. */
static bool is_foreign(const Caller *caller) {
    if (caller->origin)
        return strncmp(caller->origin, "http://", 7) != 0 ||
               strcasecmp(caller->origin + 7, caller->host) != 0;
    return caller->site && strcmp(caller->site, "same-origin") != 0 &&
           strcmp(caller->site, "none") != 0;
}

static bool is_reader(const Guard *guard, const char *origin) {
    const char *const *readers = guard->readers->items;
    for (int64_t i = 0; origin && i < guard->readers->count; i++)
        if (strcmp(readers[i], origin) == 0)
            return true;
    return false;
}

/* It takes as long whichever letter is wrong. */
static bool begins_with_secret(const char *text, const char *secret, char end) {
    if (strlen(text) < TOKEN_LETTERS || text[TOKEN_LETTERS] != end)
        return false;
    int difference = 0;
    for (int i = 0; i < TOKEN_LETTERS; i++)
        difference |= text[i] ^ secret[i];
    return difference == 0;
}

static bool has_token(const Guard *guard, const char *token) {
    return token && begins_with_secret(token, guard->token, 0);
}

const char *guard_viewed_path(const Guard *guard, const char *path) {
    if (!starts_with(path, VIEW_PREFIX))
        return NULL;
    const char *key = path + strlen(VIEW_PREFIX);
    return begins_with_secret(key, guard->key, '/') ? key + TOKEN_LETTERS + 1 : NULL;
}

Status guard_admit(const Guard *guard, const Caller *caller, bool *is_guest) {
    const bool reads = strcmp(caller->method, "GET") == 0 || strcmp(caller->method, "HEAD") == 0;
    *is_guest = false;
    if (!caller->is_own_account)
        return FAIL("the studio answers only the account that started it");
    if (!is_own_host(guard, caller->host))
        return FAIL("the studio answers only as 127.0.0.1:%d or localhost:%d", guard->port,
                    guard->port);
    if (!reads && strcmp(caller->method, "POST") != 0)
        return FAIL("the studio answers only GET, HEAD and POST");
    if (starts_with(caller->path, VIEW_PREFIX)) {
        *is_guest = reads && guard_viewed_path(guard, caller->path);
        return *is_guest
                   ? OK
                   : FAIL("this link is of an earlier run; open the report from the studio again");
    }
    if (is_foreign(caller)) {
        *is_guest = reads && is_reader(guard, caller->origin) &&
                    strncmp(caller->path, WORLD_PREFIX, strlen(WORLD_PREFIX)) == 0;
        const bool follows_a_link = reads && !caller->origin && strcmp(caller->path, "/") == 0;
        return *is_guest || follows_a_link
                   ? OK
                   : FAIL("another origin may only read " WORLD_PREFIX ", and only if "
                          "--allow-origin names it");
    }
    return reads || has_token(guard, caller->token) ? OK : FAIL("this needs the run's token");
}

bool guard_is_plain_path(const char *path) {
    return *path && *path != '.' && *path != '/' && !strstr(path, "/.") && !strstr(path, "//") &&
           !strchr(path, '\\');
}

bool guard_is_origin(const char *text) {
    const char *host = strstr(text, "://");
    return host && host > text && host[3] &&
           !host[3 + strspn(host + 3, "abcdefghijklmnopqrstuvwxyz0123456789.-:[]")];
}
