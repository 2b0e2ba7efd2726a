/* Receipts: a build's record of each file that it made, and of the ground that it made it from.
 * graben-receipt(5) gives the format. This is the reading side; cli/receipts/ledger.h writes them.
 */
#ifndef GRABEN_MOSAIC_RECEIPT_H
#define GRABEN_MOSAIC_RECEIPT_H

#include <limits.h>

#include "base/text.h"

#define RECEIPTS ".graben-made"
#define RECEIPT_ENDING ".receipt"
#define RECEIPT_FINISHED "graben receipt 1\n"
#define RECEIPT_BEGUN "graben begun 1\n"

typedef struct {
    char text[PATH_MAX];
} ReceiptPath;

static inline bool receipt_is_finished(const char *text) {
    return starts_with(text, RECEIPT_FINISHED);
}

/* Where the receipt of `name` lies. `name` is a path from the output folder `out`. */
ReceiptPath receipt_path(const char *out, const char *name);

/* Reads a receipt into an empty text, and says whether there is one. */
Status receipt_read(const char *out, const char *name, Text *text, bool *exists);

/* The CRC-32 of a regular file's bytes, and their number. False if it cannot be read. */
bool file_checksum(const char *path, uint32_t *checksum, int64_t *bytes);

/* Text that stands for what a file holds: for a name that ends in .grid its frame and layers, and
 * otherwise its bytes. It is "" if the file cannot be read as that. */
Digits fingerprint_of(const char *path);

/* Fails, and names the target to run, if a build made this file from other ground than its output
 * folder now holds, or did not finish it. A file with no receipt passes. */
Status receipt_check(const char *path);

/* The target that brings a product up to date. It may be `name` itself. */
ReceiptPath receipt_target(const char *name);

#endif
