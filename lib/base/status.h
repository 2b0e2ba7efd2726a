/* How library calls report trouble: by value, with a sentence that a tool can print. */
#ifndef GRABEN_BASE_STATUS_H
#define GRABEN_BASE_STATUS_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

typedef struct {
    bool failed;
    char cause[511];
} Status;

Status status_describe(const char *format, ...) PRINTF_LIKE(1, 2);

/* Inline, so that static analysis can tell that FAIL fails. */
static inline Status status_as_failure(Status status) {
    status.failed = true;
    return status;
}

#define OK ((Status){.failed = false})
#define FAIL(...) status_as_failure(status_describe(__VA_ARGS__))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const Status tried = (call);                                                               \
        if (tried.failed)                                                                          \
            return tried;                                                                          \
    } while (0)

#endif
