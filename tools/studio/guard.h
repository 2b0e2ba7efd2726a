/* Which requests the studio answers. */
#ifndef GRABEN_STUDIO_GUARD_H
#define GRABEN_STUDIO_GUARD_H

#include "base/text.h"

/* Where the world's own files are served: all that another origin can be allowed. */
#define WORLD_PREFIX "/world/"

/* Where the bake's files are served to its own pages, after the run's key and a slash. Those pages
 * have no origin to be known by, and their relative links carry the key. */
#define VIEW_PREFIX "/view/"

enum { TOKEN_LETTERS = 32 };

typedef struct {
    int port;
    char token[TOKEN_LETTERS + 1], key[TOKEN_LETTERS + 1];
    const List *readers; /* of const char *: the origins that may read the world */
} Guard;

/* A header that is absent is NULL. `site` is Sec-Fetch-Site. */
typedef struct {
    const char *method, *path, *host, *origin, *site, *token;
    bool is_own_account;
} Caller;

/* Sets `is_guest` for an allowed reader from another origin. */
Status guard_admit(const Guard *guard, const Caller *caller, bool *is_guest);

/* What follows the key in a path under VIEW_PREFIX; NULL without the right key. */
const char *guard_viewed_path(const Guard *guard, const char *path);

/* Whether a path from a request is relative, with no empty part and none that starts with a dot. */
bool guard_is_plain_path(const char *path);

/* Whether it is SCHEME://HOST[:PORT] as a browser would send it. */
bool guard_is_origin(const char *text);

#endif
