#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/numeric.h"
#include "base/parallel.h"

#if defined(GRABEN_SANITIZE) /* the sanitizer guards only what malloc gives */
#define MAP_FROM_BYTES SIZE_MAX
#else
#define MAP_FROM_BYTES ((size_t)1 << 20)
#endif

enum {
    HUGE_PAGE = 2 << 20,
    STAGGER_BYTES = 4096 + 320,
    STAGGERS = 13,
    SHARED_BYTES = 4 * HUGE_PAGE
};

enum { SORT_PARTS = 4 }; /* a power of 4, so that the merges end where they began */

typedef struct PoolBlock {
    struct PoolBlock *next;
    void *start, *array;
    size_t mapped_bytes; /* 0 for a block from calloc */
    size_t stagger;
} PoolBlock;

static double machine_bytes(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : (double)INT64_MAX;
}

Status memory_exhausted(double bytes) {
    return FAIL("out of memory: %.0f MB more were needed; use a smaller grid or larger cells",
                bytes / 1e6);
}

/* Huge pages make first touches and scattered reads far cheaper. Arrays that are walked
 * together start at different offsets, or they would compete for the same cache sets. */
static void map_block(PoolBlock *block, size_t bytes) {
    const size_t offset = block->stagger * STAGGER_BYTES;
    const size_t mapped = bytes + offset + 2 * (size_t)HUGE_PAGE;
    char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return;
    char *aligned = start + (HUGE_PAGE - (uintptr_t)start % HUGE_PAGE);
#ifdef MADV_HUGEPAGE
    madvise(aligned, (bytes + offset + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    block->start = start;
    block->array = aligned + offset;
    block->mapped_bytes = mapped;
}

void *pool_take(Pool *pool, int64_t count, size_t size) {
    const double wanted = (double)count * (double)size;
    const bool possible = count >= 0 && (wanted < 1e8 || wanted < machine_bytes());
    PoolBlock *block = possible ? calloc(1, sizeof *block) : NULL;
    if (block) {
        const size_t bytes = (size_t)count * size;
        block->stagger = pool->blocks ? (pool->blocks->stagger + 1) % STAGGERS : 0;
        if (bytes >= MAP_FROM_BYTES)
            map_block(block, bytes);
        else
            block->start = block->array = calloc(bytes ? bytes : 1, 1);
    }
    if (!block || !block->array) {
        free(block);
        pool->refused_bytes += wanted > 1 ? wanted : 1;
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->array;
}

void memory_expect_sparse(void *array, int64_t bytes) {
#ifdef MADV_NOHUGEPAGE
    const size_t into_page = (uintptr_t)array % (size_t)sysconf(_SC_PAGESIZE);
    if (array && (size_t)bytes >= MAP_FROM_BYTES)
        madvise((char *)array - into_page, into_page + (size_t)bytes, MADV_NOHUGEPAGE);
#else
    (void)array, (void)bytes;
#endif
}

void memory_discard(void *array, int64_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE),
                 skip = (page - (uintptr_t)array % page) % page;
    const size_t over = ((uintptr_t)array + (size_t)bytes) % HUGE_PAGE;
    if ((size_t)bytes >= MAP_FROM_BYTES && (size_t)bytes > skip + over)
        madvise((char *)array + skip, (size_t)bytes - skip - over, MADV_DONTNEED);
}

void memory_set(void *array, int value, int64_t bytes) {
    PARALLEL_JOBS(bytes / SHARED_BYTES * PARALLEL_MIN_CELLS)
    for (int64_t at = 0; at < bytes; at += SHARED_BYTES)
        memset((char *)array + at, value, (size_t)min_i64(SHARED_BYTES, bytes - at));
}

void memory_copy(void *to, const void *from, int64_t bytes) {
    PARALLEL_JOBS(bytes / SHARED_BYTES * PARALLEL_MIN_CELLS)
    for (int64_t at = 0; at < bytes; at += SHARED_BYTES)
        memcpy((char *)to + at, (const char *)from + at, (size_t)min_i64(SHARED_BYTES, bytes - at));
}

bool pool_holds(const Pool *pool, const void *array) {
    const PoolBlock *block = pool->blocks;
    while (block && block->array != array)
        block = block->next;
    return block;
}

char *pool_text(Pool *pool, const char *text, size_t length) {
    char *copy = POOL_ARRAY(pool, char, (int64_t)length + 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}

static void unlink_block(PoolBlock **link) {
    PoolBlock *block = *link;
    *link = block->next;
    if (block->mapped_bytes)
        munmap(block->start, block->mapped_bytes);
    else
        free(block->start);
    free(block);
}

void pool_drop(Pool *pool, const void *array) {
    PoolBlock **link = &pool->blocks;
    while (*link && (*link)->array != array)
        link = &(*link)->next;
    if (*link)
        unlink_block(link);
}

void pool_free(Pool *pool) {
    while (pool->blocks)
        unlink_block(&pool->blocks);
    pool->refused_bytes = 0;
}

static void (*refusal_handler)(Status cause);

void list_on_refusal(void (*handler)(Status cause)) {
    refusal_handler = handler;
}

bool list_reserve(List *list, int64_t more, size_t size) {
    if (list->count + more <= list->capacity)
        return true;
    const int64_t capacity = 2 * list->count + more + 16;
    void *items = realloc(list->items, (size_t)capacity * size);
    if (!items) {
        list->refused_bytes = (double)capacity * (double)size;
        if (refusal_handler)
            refusal_handler(list_status(list));
        return false;
    }
    list->items = items;
    list->capacity = capacity;
    return true;
}

void list_free(List *list) {
    free(list->items);
    *list = (List){0};
}

Status list_gather(List *all, List *lists, int64_t count, size_t size) {
    int64_t total = 0;
    for (List *list = lists; list < lists + count; list++) {
        all->refused_bytes += list->refused_bytes;
        list->capacity = all->count + total; /* where its items go */
        total += list->count;
    }
    const bool fits = list_reserve(all, total, size);
    PARALLEL_FOR(i, 0, count, total) {
        if (fits && lists[i].count)
            memcpy((char *)all->items + (size_t)lists[i].capacity * size, lists[i].items,
                   (size_t)lists[i].count * size);
        list_free(&lists[i]);
    }
    all->count += fits ? total : 0;
    return list_status(all);
}

typedef int Comparer(const void *, const void *);

static void merge(const char *from, const char *middle, const char *end, size_t size,
                  Comparer *compare, char *to) {
    const char *a = from, *b = middle;
    for (; a < middle && b < end; to += size) {
        const char **least = compare(b, a) < 0 ? &b : &a;
        memcpy(to, *least, size);
        *least += size;
    }
    memcpy(to, a < middle ? a : b, (size_t)(middle - a + (end - b)));
}

/* A long list is sorted in parts, the same whatever the threads, which are then merged in pairs. */
void list_sort(List *list, size_t size, Comparer *compare) {
    const int64_t count = list->count;
    char *from = list->items,
         *to = count >= SORT_PARTS * PARALLEL_MIN_CELLS ? malloc((size_t)count * size) : NULL;
    if (!to) {
        if (count > 1)
            qsort(from, (size_t)count, size, compare);
        return;
    }
    size_t starts[SORT_PARTS + 1];
    for (int part = 0; part <= SORT_PARTS; part++)
        starts[part] = (size_t)(count * part / SORT_PARTS) * size;
    PARALLEL_JOBS(count)
    for (int part = 0; part < SORT_PARTS; part++)
        qsort(from + starts[part], (starts[part + 1] - starts[part]) / size, size, compare);
    for (int step = 1; step < SORT_PARTS; step *= 2) {
        PARALLEL_JOBS(count)
        for (int part = 0; part < SORT_PARTS; part += 2 * step)
            merge(from + starts[part], from + starts[part + step], from + starts[part + 2 * step],
                  size, compare, to + starts[part]);
        char *merged = to;
        to = from;
        from = merged;
    }
    free(to);
}
