/* The file of a lock. */
#include "world/lock/lock.h"

#include "base/checksum.h"
#include "base/records.h"
#include "field/distance.h"
#include "formats/packed_grid.h"
#include "grid/extent.h"

#define MAGIC "graben lock "
#define LFS_MAGIC "version https://git-lfs"
#define HEAD_END "\n\n"
enum { MAX_HEAD_BYTES = 128 * LOCK_MAX_PARTS, SUM_DIGITS = 8 };

Status lock_encode(const List *parts, Text *file) {
    const LockPart *all = parts->items;
    if (parts->count > LOCK_MAX_PARTS)
        return FAIL("a lock may have %d parts, and this would have more", LOCK_MAX_PARTS);
    text_add(file, MAGIC "%d\n", LOCK_VERSION);
    for (const LockPart *part = all; part < all + parts->count; part++)
        text_add(file, "part %s %lld %08x\n", part->name, (long long)part->count,
                 checksum_of(part->bytes, part->count));
    text_add(file, "%08x" HEAD_END, checksum_of(text_string(file), file->count));
    for (const LockPart *part = all; part < all + parts->count; part++)
        text_add_bytes(file, part->bytes, (size_t)part->count);
    if (file->count > LOCK_MAX_BYTES)
        return FAIL("a lock may take 2 GiB, and this would take more; lock less ground");
    return list_status(file);
}

static bool has_checksum(const void *bytes, int64_t count, const char *digits) {
    char found[SUM_DIGITS + 1];
    snprintf(found, sizeof found, "%08x", checksum_of(bytes, count));
    return strcmp(found, digits) == 0;
}

/* `head` is a copy of the lines, and the parts lie from `next` to `end`. */
static Status read_parts(char *head, const uint8_t *next, const uint8_t *end, List *parts) {
    while (starts_with(head, "part ")) {
        char *line = next_field(&head, '\n') + strlen("part ");
        LockPart part = {next_field(&line, ' '), next, 0};
        if (!next_integer(&line, ' ', 0, end - next, &part.count))
            return FAIL("it is cut short in its part \"%.40s\"", part.name);
        if (!has_checksum(next, part.count, line))
            return FAIL("its part \"%.40s\" has the wrong checksum", part.name);
        LIST_PUSH(parts, LockPart, part);
        next += part.count;
    }
    return next == end ? list_status(parts) : FAIL("bytes follow its last part");
}

static Status read_file(const Text *file, Lock *lock) {
    const char *text = text_string(file), *blank = strstr(text, HEAD_END);
    if (!blank || blank - text < SUM_DIGITS || blank - text > MAX_HEAD_BYTES)
        return FAIL("its list of parts has no end, as when line ends have been converted");
    char *head = pool_text(&lock->pool, text, (size_t)(blank - text));
    TRY(pool_status(&lock->pool));
    const int64_t checked = blank - text - SUM_DIGITS;
    if (!has_checksum(head, checked, head + checked))
        return FAIL("its list of parts has the wrong checksum");
    next_field(&head, '\n');
    return read_parts(head, (const uint8_t *)blank + strlen(HEAD_END),
                      (const uint8_t *)text + file->count, &lock->parts);
}

static Status measure_region(const Grid *region, Lock *lock) {
    const Frame *frame = &lock->frame;
    const uint8_t *locked = region->layers->data;
    if (region->layers->type != LAYER_U8)
        return FAIL("its region is no mask");
    lock->distance = POOL_ARRAY(&lock->pool, float, frame_cells(frame));
    TRY(pool_status(&lock->pool));
    lock->box_m = EXTENT_EMPTY;
    for (int64_t y = 0; y < frame->height; y++)
        for (int64_t x = 0; x < frame->width; x++)
            if (locked[y * frame->width + x])
                lock->box_m = extent_with(lock->box_m, frame_east_m(frame, x),
                                          frame_north_m(frame, y), frame->cell_m / 2);
    if (lock->box_m.west > lock->box_m.east)
        return FAIL("its region is empty");
    return distance_to_mask(frame, locked, (float)(lock_rim_cells(frame) + 2 * LOCK_COLLAR_CELLS),
                            lock->distance);
}

static Status find_place(Lock *lock) {
    const LockPart *valleys = lock_part(lock, LOCK_VALLEYS);
    Grid *grid = POOL_ARRAY(&lock->pool, Grid, 1);
    TRY(pool_status(&lock->pool));
    Status status = valleys ? grid_unpack_header(valleys->bytes, valleys->count, grid)
                            : lock_grid(lock, LOCK_REGION, grid);
    lock->is_valleys = valleys;
    lock->frame = grid->frame;
    lock->frame.crs = NULL;
    lock->box_m = extent_of_frame(&lock->frame);
    status = status.failed || valleys ? status : measure_region(grid, lock);
    grid_free(grid);
    return status;
}

Status lock_decode(const Text *file, Lock *lock) {
    const char *text = text_string(file);
    if (starts_with(text, LFS_MAGIC))
        return FAIL("this is Git LFS's pointer to a lock; run git lfs pull");
    if (!starts_with(text, MAGIC))
        return FAIL("not a lock, as graben lock writes them; restore it, or remove it");
    char digits[16] = {0}, *rest = strncpy(digits, text + strlen(MAGIC), sizeof digits - 1);
    int64_t version = 0;
    if (parse_integer(next_line(&rest), &version) && version > LOCK_VERSION)
        return FAIL("lock format %lld is newer than this graben, which reads up to %d",
                    (long long)version, LOCK_VERSION);
    Status status = read_file(file, lock);
    status = status.failed ? status : find_place(lock);
    return status.failed
               ? FAIL("the lock is damaged: %.400s; restore it, or remove it", status.cause)
               : OK;
}

void lock_free(Lock *lock) {
    list_free(&lock->parts);
    pool_free(&lock->pool);
}

const LockPart *lock_part(const Lock *lock, const char *name) {
    const LockPart *all = lock->parts.items;
    for (int64_t i = 0; i < lock->parts.count; i++)
        if (strcmp(all[i].name, name) == 0)
            return &all[i];
    return NULL;
}

Status lock_grid(const Lock *lock, const char *name, Grid *grid) {
    const LockPart *part = lock_part(lock, name);
    if (!part)
        return FAIL("it lacks the part \"%s\"", name);
    const Status status = grid_unpack(part->bytes, part->count, grid);
    return status.failed ? FAIL("its part \"%s\": %.400s", name, status.cause) : OK;
}
