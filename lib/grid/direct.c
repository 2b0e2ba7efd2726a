#include "grid/direct.h"

#include <fcntl.h>
#include <unistd.h>

#include "grid/holes.h"

#ifdef O_DIRECT
int64_t direct_write(FILE *file, const uint8_t *bytes, int64_t count) {
    const int fd = fileno(file), flags = fcntl(fd, F_GETFL);
    const off_t start = fflush(file) == 0 ? ftello(file) : -1;
    if (flags < 0 || start < 0 || fcntl(fd, F_SETFL, flags | O_DIRECT) != 0)
        return 0;
    int64_t at = 0;
    while (at < count) {
        const Span hole = holes_find(bytes, at, count);
        const int64_t run = hole.first - at;
        if (run && pwrite(fd, bytes + at, (size_t)run, start + at) != run)
            break;
        at = hole.end;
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
