#include "grid/direct.h"

#include <fcntl.h>

#include "grid/blocks.h"

#ifdef O_DIRECT
/* Each write waits for the disk, so a shorter hole costs more to skip than to fill. */
enum { LEAST_HOLE_BYTES = 64 << 10 };

static int64_t end_of_zeros(const uint8_t *bytes, int64_t at, int64_t count) {
    while (at < count && memcmp(bytes + at, ZEROS, GRID_ALIGN) == 0)
        at += GRID_ALIGN;
    return at;
}

static int64_t next_hole(const uint8_t *bytes, int64_t at, int64_t count) {
    while (at < count) {
        const int64_t end = end_of_zeros(bytes, at, count);
        if (end - at >= LEAST_HOLE_BYTES)
            return at;
        at = end + GRID_ALIGN;
    }
    return count;
}

int64_t direct_write(FILE *file, const uint8_t *bytes, int64_t count) {
    const int fd = fileno(file), flags = fcntl(fd, F_GETFL);
    const off_t start = fflush(file) == 0 ? ftello(file) : -1;
    if (flags < 0 || start < 0 || fcntl(fd, F_SETFL, flags | O_DIRECT) != 0)
        return 0;
    int64_t at = 0;
    while ((at = end_of_zeros(bytes, at, count)) < count) {
        const int64_t run = next_hole(bytes, at, count) - at;
        if (pwrite(fd, bytes + at, (size_t)run, start + at) != run)
            break;
        at += run;
    }
    fcntl(fd, F_SETFL, flags);
    return fseeko(file, at, SEEK_CUR) == 0 ? at : 0;
}
#else
int64_t direct_write(FILE *file, const uint8_t *bytes, int64_t count) {
    (void)file, (void)bytes, (void)count;
    return 0;
}
#endif
