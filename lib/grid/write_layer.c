/* A file takes one write at a time, but most of the work is not the write: it is finding the file
 * new pages, taking checksums, and giving memory back. Any thread does those, ahead or behind. */
#include "grid/write_layer.h"

#include <errno.h>
#include <fcntl.h>
#ifdef FALLOC_FL_KEEP_SIZE
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include "base/parallel.h"
#include "base/scheduler.h"
#include "grid/blocks.h"
#include "grid/holes.h"

enum {
    PART_BYTES = 2 << 20, /* a huge page */
    PART_BLOCKS = PART_BYTES / BLOCK_BYTES,
    STRETCH_PARTS = STRETCH_BLOCKS / PART_BLOCKS,
    PARTS_AHEAD = 16,
    RESERVED_BYTES = 256 << 10, /* at least */
    MOST_THREADS = 8            /* more would only wait for the writes */
};
enum { IN_FLIGHT_BYTES = 256 << 20, UNCACHED_BYTES = 1 << 30 };

/* A job is one of these and the number of a part, or for TIDY of a stretch. */
enum { PREPARE, WRITE, TIDY, JOB_KINDS };

typedef struct {
    bool is_prepared;
    Span holes[PART_BYTES / LEAST_HOLE_BYTES]; /* up to one that ends where the part does */
} Part;

typedef struct {
    const Sink *to;
    const Frame *frame;
    const Layer *layer;
    uint32_t *table;
    bool is_long, reserves;
    int64_t bytes, parts;
    char *pages;              /* the file's whole pages that the layer will fill, or NULL */
    int64_t page_count, skew; /* the first begins `skew` bytes into the layer */
    int64_t next[JOB_KINDS];  /* to be claimed */
    int64_t written;          /* parts; it stops at one that fails, and so the jobs run out */
    Status status;            /* of the last write */
    Part ahead[PARTS_AHEAD];
} Pour;

Status write_bytes(FILE *file, const void *bytes, int64_t count) {
    return fwrite(bytes, 1, (size_t)count, file) == (size_t)count ? OK
                                                                  : FAIL("%s", strerror(errno));
}

static const uint8_t *layer_at(const Pour *pour, int64_t byte) {
    return (const uint8_t *)pour->layer->data + byte;
}

static int64_t part_bytes(const Pour *pour, int64_t part) {
    return min_i64(PART_BYTES, pour->bytes - part * PART_BYTES);
}

/* Reading the file's new pages finds them. If any of this fails, the writes do without. */
static void map_pages(Pour *pour) {
#ifdef MADV_POPULATE_READ
    const int fd = fileno(pour->to->file);
    const off_t start = ftello(pour->to->file);
    pour->skew = wrap_i64(-start, PART_BYTES);
    const int64_t count = (pour->bytes - pour->skew) / PART_BYTES, bytes = count * PART_BYTES;
    if (ftruncate(fd, start + pour->skew + bytes) != 0)
        return;
    char *pages = mmap(NULL, (size_t)bytes, PROT_READ, MAP_SHARED, fd, start + pour->skew);
    if (pages == MAP_FAILED)
        return;
    madvise(pages, (size_t)bytes, MADV_RANDOM);
    madvise(pages, (size_t)bytes, MADV_HUGEPAGE);
    pour->pages = pages;
    pour->page_count = count;
#else
    (void)pour;
#endif
}

/* A page that will be mostly holes is left to the writes, which need only parts of it. */
static void find_page(const Pour *pour, int64_t page) {
#ifdef MADV_POPULATE_READ
    const uint8_t *coming = layer_at(pour, pour->skew + page * PART_BYTES);
    int64_t stored = 0;
    for (int64_t at = 0; at < PART_BYTES;) {
        const Span hole = holes_find(coming, at, PART_BYTES);
        stored += hole.first - at;
        at = hole.end;
    }
    if (stored >= PART_BYTES / 4)
        madvise(pour->pages + page * PART_BYTES, PART_BYTES, MADV_POPULATE_READ);
#else
    (void)pour, (void)page;
#endif
}

static void prepare_part(Pour *pour, int64_t part) {
    const uint8_t *start = layer_at(pour, part * PART_BYTES);
    const int64_t bytes = part_bytes(pour, part), first = part * PART_BLOCKS;
    if (part < pour->page_count)
        find_page(pour, part);
    if (!pour->layer->checksums)
        for (int64_t block = first; block < first + ceil_div(bytes, BLOCK_BYTES); block++)
            pour->table[block] = block_checksum(pour->frame, pour->layer, block);
    Span *hole = pour->ahead[part % PARTS_AHEAD].holes;
    for (int64_t at = 0; at < bytes; at = hole++->end)
        *hole = pour->to->has_holes ? holes_find(start, at, bytes) : (Span){bytes, bytes};
}

/* Keeps the disk working while we do. A very large file's pages are given back once they are on it,
 * or they would push everything else out of the cache. */
static Status hasten(const Sink *to) {
#ifdef SYNC_FILE_RANGE_WRITE
    const int fd = fileno(to->file);
    const off_t behind = ftello(to->file) - IN_FLIGHT_BYTES;
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
    if (to->bytes < UNCACHED_BYTES || behind <= 0)
        return OK;
    /* An error that this call takes, fsync would not report again. */
    if (sync_file_range(fd, 0, behind, SYNC_FILE_RANGE_WAIT_BEFORE) != 0 && errno != ENOSYS)
        return FAIL("%s", strerror(errno));
    posix_fadvise(fd, 0, behind, POSIX_FADV_DONTNEED);
#else
    (void)to;
#endif
    return OK;
}

/* ext4 writes nearly twice as fast into space that was reserved in one piece. Others need not gain,
 * and Btrfs would not compress it. */
static bool gains_by_reserving(FILE *file) {
#ifdef FALLOC_FL_KEEP_SIZE
    struct statfs system;
    return fstatfs(fileno(file), &system) == 0 && system.f_type == EXT4_SUPER_MAGIC;
#else
    (void)file;
    return false;
#endif
}

/* If there is no room, the write says so. */
static void reserve(FILE *file, int64_t bytes) {
#ifdef FALLOC_FL_KEEP_SIZE
    fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, ftello(file), bytes);
#else
    (void)file, (void)bytes;
#endif
}

static Status write_part(const Pour *pour, int64_t part) {
    const Span *hole = pour->ahead[part % PARTS_AHEAD].holes;
    FILE *file = pour->to->file;
    for (int64_t at = 0; at < part_bytes(pour, part); at = hole++->end) {
        if (pour->reserves && hole->first - at >= RESERVED_BYTES)
            reserve(file, hole->first - at);
        TRY(write_bytes(file, layer_at(pour, part * PART_BYTES + at), hole->first - at));
        if (hole->end > hole->first && fseeko(file, hole->end - hole->first, SEEK_CUR) != 0)
            return FAIL("%s", strerror(errno));
    }
    const bool ends_stretch = (part + 1) % STRETCH_PARTS == 0 || part + 1 == pour->parts;
    return pour->to->will_sync && pour->is_long && ends_stretch ? hasten(pour->to) : OK;
}

static void tidy_stretch(const Pour *pour, int64_t stretch) {
    const int64_t part = stretch * STRETCH_PARTS, block = stretch * STRETCH_BLOCKS;
    const int64_t pages = min_i64(STRETCH_PARTS, pour->page_count - part);
    if (pages > 0)
        madvise(pour->pages + part * PART_BYTES, (size_t)pages * PART_BYTES, MADV_DONTNEED);
    if (pour->is_long)
        release_blocks(pour->frame, pour->layer, block, block + STRETCH_BLOCKS);
    if (pour->layer->is_spent) /* the file's next pages can then be these, which are still warm */
        memory_discard(pour->layer->data,
                       min_i64((part + STRETCH_PARTS) * PART_BYTES, pour->bytes));
}

static int64_t claim_job(void *context) {
    Pour *pour = context;
    int64_t *next = pour->next;
    const int64_t written = pour->written;
    if (next[TIDY] * STRETCH_PARTS < pour->parts &&
        min_i64((next[TIDY] + 1) * STRETCH_PARTS, pour->parts) <= written)
        return next[TIDY]++ * JOB_KINDS + TIDY;
    if (next[WRITE] == written && pour->ahead[written % PARTS_AHEAD].is_prepared)
        return next[WRITE]++ * JOB_KINDS + WRITE;
    if (next[PREPARE] < min_i64(written + PARTS_AHEAD, pour->parts))
        return next[PREPARE]++ * JOB_KINDS + PREPARE;
    return NO_JOB;
}

static void work_job(void *context, int64_t job) {
    Pour *pour = context;
    if (job % JOB_KINDS == PREPARE)
        prepare_part(pour, job / JOB_KINDS);
    else if (job % JOB_KINDS == WRITE)
        pour->status = write_part(pour, job / JOB_KINDS);
    else
        tidy_stretch(pour, job / JOB_KINDS);
}

static void finish_job(void *context, int64_t job) {
    Pour *pour = context;
    if (job % JOB_KINDS != TIDY)
        pour->ahead[job / JOB_KINDS % PARTS_AHEAD].is_prepared = job % JOB_KINDS == PREPARE;
    if (job % JOB_KINDS == WRITE && !pour->status.failed)
        pour->written++;
}

Status write_layer(const Sink *to, const Frame *frame, const Layer *layer, int64_t first,
                   uint32_t *table) {
    static const Scheduler scheduler = {claim_job, work_job, finish_job};
    const int64_t bytes = layer_bytes(frame, layer), part = first / PART_BLOCKS;
    Pour pour = {.to = to,
                 .frame = frame,
                 .layer = layer,
                 .table = table,
                 .is_long = block_count(frame, layer) > STRETCH_BLOCKS,
                 .bytes = bytes,
                 .parts = ceil_div(bytes, PART_BYTES),
                 .next = {[PREPARE] = part, [WRITE] = part, [TIDY] = first / STRETCH_BLOCKS},
                 .written = part,
                 .status = OK};
    pour.reserves = to->has_holes && pour.is_long && gains_by_reserving(to->file);
    if (to->has_holes && pour.is_long && first == 0)
        map_pages(&pour);
    const int threads = parallel_threads(max_i64(pour.parts - part - 1, 0) * PART_BYTES);
    scheduler_run(&scheduler, (int)min_i64(threads, MOST_THREADS), &pour);
    if (pour.pages)
        munmap(pour.pages, (size_t)pour.page_count * PART_BYTES);
    return pour.status;
}
