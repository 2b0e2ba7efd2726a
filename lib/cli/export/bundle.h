/* An export's folder, which is replaced whole or not at all. Files gather in a hidden folder beside
 * it, and the two change places in one step. A file whose bytes did not change is not written: it
 * keeps its date, so an engine does not import it again. What the user or an engine added is
 * kept, with its folders and modes, and is refused if it is in the way. A tool has one bundle open
 * at a time, and each call dies on failure. */
#ifndef GRABEN_CLI_EXPORT_BUNDLE_H
#define GRABEN_CLI_EXPORT_BUNDLE_H

#include "formats/picture.h"

/* The list of an export's files. Its first line is "graben export KIND", and each other is
 * "CRC-32 BYTES NAME". */
#define BUNDLE_LEDGER "files.txt"

/* The short note of the numbers to type. */
#define BUNDLE_NOTE "README.txt"

/* Why an export of that kind may not take the folder; NULL if it may. */
const char *bundle_obstacle(const char *folder, const char *kind);

/* `kind` is the name of the tool. `folder` must be missing, empty or an earlier export. */
void bundle_open(const char *folder, const char *kind);

/* Each adds a file, from any thread. A name may have folders, and must pass portable_path_check. */
void bundle_put(const char *name, const void *bytes, int64_t count);
void bundle_put_text(const char *name, const Text *text);
void bundle_put_picture(const char *name, const Picture *picture);

/* For a file too large for memory: write it at this path, close it, and call bundle_put_written. */
const char *bundle_path(const char *name);
void bundle_put_written(const char *name);

/* Puts the folder in place, without the files that only the earlier export had. */
void bundle_close(void);

typedef struct {
    const char *name;
    int64_t bytes;
    uint32_t checksum;
    bool is_new; /* in the open bundle: it had to be written */
} BundleEntry;

int bundle_compare_entries(const void *a, const void *b);

/* Appends a folder's entries, sorted by name, and gives its kind; NULL if it has no ledger. */
const char *bundle_read_ledger(const char *folder, List *entries);

/* The same from the ledger's text, which it cuts up. */
Status bundle_parse_ledger(char *text, List *entries, const char **kind);

/* The one of those entries that has a name, or NULL. */
const BundleEntry *bundle_find(const List *entries, const char *name);

/* Measures a file for an entry. False if it cannot be read. */
bool bundle_measure(const char *path, BundleEntry *entry);

#endif
