#include "studio/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "studio/files.h"

typedef struct {
    uint32_t plain_bytes, packed_bytes;
} Entry;

Status journal_add(const char *path, const Text *rectangles, int64_t *length) {
    Pool pool = {0};
    uLong packed = compressBound((uLong)rectangles->count);
    uint8_t *bytes = POOL_ARRAY(&pool, uint8_t, (int64_t)(sizeof(Entry) + packed));
    TRY(pool_status(&pool));
    const int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    bool is_kept = fd >= 0 && compress2(bytes + sizeof(Entry), &packed, rectangles->items,
                                        (uLong)rectangles->count, Z_BEST_SPEED) == Z_OK;
    memcpy(bytes, &(Entry){(uint32_t)rectangles->count, (uint32_t)packed}, sizeof(Entry));
    const ssize_t size = (ssize_t)(sizeof(Entry) + packed);
    errno = is_kept ? ENOSPC : errno; /* which is what a short write means */
    is_kept = is_kept && ftruncate(fd, *length) == 0 &&
              pwrite(fd, bytes, (size_t)size, *length) == size && fsync(fd) == 0;
    const Status status = is_kept ? OK : FAIL("cannot write %s: %s", path, strerror(errno));
    *length += is_kept ? size : 0;
    if (fd >= 0)
        close(fd);
    pool_free(&pool);
    return status;
}

Status journal_replay(const char *path, Bitmap *canvas, int64_t *length) {
    Text journal = {0};
    Pool pool = {0};
    uint8_t *plain = POOL_ARRAY(&pool, uint8_t, JOURNAL_MAX_ENTRY_BYTES);
    Status status = plain ? file_load(path, INT64_MAX / 2, &journal) : pool_status(&pool);
    *length = 0;
    while (!status.failed && journal.count - *length >= (int64_t)sizeof(Entry)) {
        const uint8_t *at = (const uint8_t *)journal.items + *length;
        Entry entry;
        memcpy(&entry, at, sizeof entry);
        const int64_t end = *length + (int64_t)sizeof entry + entry.packed_bytes;
        uLong bytes = JOURNAL_MAX_ENTRY_BYTES;
        if (end > journal.count ||
            uncompress(plain, &bytes, at + sizeof entry, entry.packed_bytes) != Z_OK ||
            bytes != entry.plain_bytes)
            break;
        status = bitmap_paste(canvas, plain, (int64_t)bytes, false);
        *length = end;
    }
    list_free(&journal);
    pool_free(&pool);
    return status;
}
