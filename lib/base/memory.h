/* Checked allocation: pools of arrays that are freed together, and lists that grow. */
#ifndef GRABEN_BASE_MEMORY_H
#define GRABEN_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Starts as {0}. One thread uses it at a time. */
typedef struct {
    struct PoolBlock *blocks;
    double refused_bytes;
} Pool;

/* A zeroed array, or NULL. Take all that is needed, then ask pool_status once. */
void *pool_take(Pool *pool, int64_t count, size_t size);
#define POOL_ARRAY(pool, type, count) ((type *)pool_take(pool, count, sizeof(type)))

/* Says that most of a new array will stay 0, so that only its written pages take up memory. */
void memory_expect_sparse(void *array, int64_t bytes);

/* Gives back the memory of an array's first `bytes`, whose values are then undefined. */
void memory_discard(void *array, int64_t bytes);

/* memset and memcpy on several threads, which share the cost of first touching the pages. */
void memory_set(void *array, int value, int64_t bytes);
void memory_copy(void *to, const void *from, int64_t bytes);

bool pool_holds(const Pool *pool, const void *array);

/* A NUL-terminated copy of `length` bytes, or NULL. */
char *pool_text(Pool *pool, const char *text, size_t length);

/* Frees one array early. NULL is allowed. */
void pool_drop(Pool *pool, const void *array);
void pool_free(Pool *pool);

Status memory_exhausted(double bytes);

static inline Status pool_status(const Pool *pool) {
    return pool->refused_bytes > 0 ? status_as_failure(memory_exhausted(pool->refused_bytes)) : OK;
}

/* Starts as {0}. A push that finds no memory is dropped, and list_status says so. */
typedef struct {
    void *items;
    int64_t count, capacity;
    double refused_bytes;
} List;

bool list_reserve(List *list, int64_t more, size_t size);

/* A program may name a function to hear of each such refusal, on whichever thread it comes. */
void list_on_refusal(void (*handler)(Status cause));
void list_free(List *list);

#define LIST_PUSH(list, type, ...)                                                                 \
    do {                                                                                           \
        if ((list)->count < (list)->capacity || list_reserve(list, 1, sizeof(type)))               \
            ((type *)(list)->items)[(list)->count++] = __VA_ARGS__;                                \
    } while (0)

static inline Status list_status(const List *list) {
    return list->refused_bytes > 0 ? status_as_failure(memory_exhausted(list->refused_bytes)) : OK;
}

/* Frees a list, and fails if a push to it found no memory. */
static inline Status list_end(List *list) {
    const Status status = list_status(list);
    list_free(list);
    return status;
}

/* Moves the items of `count` lists, in order, onto the end of `all`, and frees those lists. */
Status list_gather(List *all, List *lists, int64_t count, size_t size);

void list_sort(List *list, size_t size, int (*compare)(const void *, const void *));

#endif
