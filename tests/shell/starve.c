/* Preloaded, this refuses one allocation in each graben program whose name starts with
 * $STARVE_PROGRAM: the one numbered $STARVE_AT. Each such program that ends appends its count of
 * allocations to the file $STARVE_COUNTS. It needs glibc. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

static bool is_chosen;
static long refused;
static atomic_long asked;

__attribute__((constructor)) static void begin(void) {
    const char *program = getenv("STARVE_PROGRAM"), *at = getenv("STARVE_AT");
    is_chosen = program && strncmp(program_invocation_short_name, program, strlen(program)) == 0;
    refused = at ? strtol(at, NULL, 10) : 0;
}

__attribute__((destructor)) static void end(void) {
    const char *path = getenv("STARVE_COUNTS");
    const int fd = is_chosen && path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0666) : -1;
    if (fd >= 0)
        dprintf(fd, "%ld\n", (long)asked);
}

static bool refuses(void) {
    if (!is_chosen || ++asked != refused)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return refuses() ? NULL : real_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    return refuses() ? NULL : real_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return refuses() ? NULL : real_realloc(ptr, size);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset) {
    const long start = refuses() ? -1 : syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
    void *pointer;
    memcpy(&pointer, &start, sizeof pointer);
    return pointer;
}
