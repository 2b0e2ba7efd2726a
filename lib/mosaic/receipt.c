#include "mosaic/receipt.h"

#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/checksum.h"
#include "base/file.h"
#include "grid/read.h"
#include "mosaic/store.h"

enum { MAX_RECEIPT_BYTES = 1 << 26, BLOCK_BYTES = 1 << 16, DEEPEST_PRODUCT = 3 };

/* Those of state/ lie in it, so that the rest are the same after any series of builds. */
ReceiptPath receipt_path(const char *out, const char *name) {
    const char *state = starts_with(name, "state/") ? "state/" : "";
    name += strlen(state);
    ReceiptPath path;
    const int length = snprintf(path.text, sizeof path.text, "%s/%s" RECEIPTS "/%s" RECEIPT_ENDING,
                                out, state, name);
    if (length >= (int)sizeof path.text)
        return (ReceiptPath){""};
    for (char *at = path.text + length - strlen(RECEIPT_ENDING) - strlen(name); *at; at++)
        *at = *at == '/' ? '+' : *at;
    return path;
}

Status receipt_read(const char *out, const char *name, Text *text, bool *exists) {
    const ReceiptPath path = receipt_path(out, name);
    struct stat info;
    *exists = false;
    if (stat(path.text, &info) != 0 || !S_ISREG(info.st_mode))
        return OK;
    const Status status = file_read(path.text, MAX_RECEIPT_BYTES, text);
    if (status.failed)
        return FAIL("%.300s: %.200s", path.text, status.cause);
    /* A power cut may leave one empty. */
    *exists =
        !text->count || receipt_is_finished(text->items) || starts_with(text->items, RECEIPT_BEGUN);
    return OK;
}

bool file_checksum(const char *path, uint32_t *checksum, int64_t *bytes) {
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    uint8_t block[BLOCK_BYTES];
    *bytes = *checksum = 0;
    for (int64_t got = BLOCK_BYTES; got == BLOCK_BYTES; *bytes += got) {
        got = (int64_t)fread(block, 1, sizeof block, file);
        *checksum = (uint32_t)crc32_combine(*checksum, checksum_of(block, got), got);
    }
    const bool whole = !ferror(file);
    fclose(file);
    return whole;
}

static bool layers_checksum(const char *path, uint32_t *checksum, int64_t *layers) {
    Pool pool = {0};
    Text witnesses = {0};
    Grid *grid = POOL_ARRAY(&pool, Grid, 1);
    bool is_read = grid && !store_map(path, grid).failed;
    for (*layers = 0; is_read && *layers < grid->layer_count; ++*layers)
        grid_add_witness(&witnesses, &grid->frame, &grid->layers[*layers]);
    *checksum = checksum_of(text_string(&witnesses), witnesses.count);
    is_read = is_read && !list_status(&witnesses).failed;
    if (grid)
        grid_free(grid);
    list_free(&witnesses);
    pool_free(&pool);
    return is_read;
}

Digits fingerprint_of(const char *path) {
    Digits digits = {""};
    uint32_t checksum;
    int64_t count;
    if ((ends_with(path, ".grid") ? layers_checksum : file_checksum)(path, &checksum, &count))
        snprintf(digits.text, sizeof digits.text, "%08x-%lld", checksum, (long long)count);
    return digits;
}

ReceiptPath receipt_target(const char *name) {
    ReceiptPath target;
    const char *ending = strrchr(name, '.');
    const bool is_export = starts_with(name, "state/") && ending &&
                           (strcmp(ending, ".exported") == 0 || strcmp(ending, ".written") == 0);
    if (is_export)
        name += strlen("state/");
    else if (starts_with(name, "tiles/"))
        name = strstr(name, "/scatter") ? "scatter" : "tiles";
    else if (strcmp(name, "chart/ground.grid") == 0)
        name = "tiles";
    else if (starts_with(name, "grids/land/"))
        name = "grids/solve.grid";
    snprintf(target.text, sizeof target.text, "%.*s",
             (int)(is_export ? (size_t)(ending - name) : strlen(name)), name);
    return target;
}

/* `words` are "FILE FINGERPRINT". A file that has gone contradicts nothing. */
static bool is_same_file(const char *out, char *words) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", out, next_field(&words, ' ')) >= (int)sizeof path)
        return true;
    const Digits now = fingerprint_of(path);
    return !now.text[0] || strcmp(now.text, words) == 0;
}

/* `line` is "layer NAME CHECKSUM". A layer that the world lacks contradicts nothing. */
static bool is_same_layer(const char *world, const char *line) {
    const size_t named = (size_t)(strrchr(line, ' ') + 1 - line);
    for (const char *at = world; (at = strchr(at, '\n')) && *++at;)
        if (strncmp(at, line, named) == 0)
            return starts_with(at, line);
    return true;
}

/* Sets `other` to the file that has changed since, if any. */
static void compare(const char *out, char *receipt, const char *world, const char **other) {
    while (*receipt && !*other) {
        char *line = next_field(&receipt, '\n');
        if (starts_with(line, "from ") && !is_same_file(out, line + strlen("from ")))
            *other = line + strlen("from ");
        else if (starts_with(line, "layer ") && !is_same_layer(world, line))
            *other = "world.grid";
    }
}

static Status judge(const char *out, const char *name, const char *path, Text *receipt) {
    const ReceiptPath target = receipt_target(name);
    const char *other = NULL;
    if (!receipt_is_finished(text_string(receipt)))
        return FAIL("%s is from a build that has not finished; run graben make %s", path,
                    target.text);
    Text world = {0};
    bool has_world;
    const Status status = receipt_read(out, "world.grid", &world, &has_world);
    const bool is_begun = has_world && !receipt_is_finished(text_string(&world));
    compare(out, receipt->items, text_string(&world), &other);
    list_free(&world);
    if (is_begun)
        return FAIL("%s cannot be matched with world.grid, which a build has not finished; run "
                    "graben make",
                    path);
    if (other)
        return FAIL("%s is stale: it was not made from the present %s; run graben make %s", path,
                    other, target.text);
    return status;
}

/* The output folder is found from the path as it is given, since tiles/ may be a link. */
Status receipt_check(const char *path) {
    char whole[PATH_MAX], out[PATH_MAX];
    const bool is_absolute = *path == '/';
    if (snprintf(whole, sizeof whole, "%s%s", is_absolute ? "" : "./", path) >= (int)sizeof whole)
        return OK;
    memcpy(out, whole, sizeof out);
    char *slash;
    for (int depth = 0; depth < DEEPEST_PRODUCT && (slash = strrchr(out, '/')); depth++) {
        *slash = 0;
        Text receipt = {0};
        const char *name = whole + (slash + 1 - out);
        bool has_one = false;
        Status status = ends_with(out, "/state") ? OK : receipt_read(out, name, &receipt, &has_one);
        if (has_one)
            status = judge(out, name, path, &receipt);
        list_free(&receipt);
        if (has_one || status.failed)
            return status;
    }
    return OK;
}
