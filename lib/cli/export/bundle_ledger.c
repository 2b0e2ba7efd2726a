#include "cli/export/bundle.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/records.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "formats/file_names.h"
#include "mosaic/receipt.h"

enum { MAX_LEDGER_BYTES = 1 << 28 };

int bundle_compare_entries(const void *a, const void *b) {
    return strcmp(((const BundleEntry *)a)->name, ((const BundleEntry *)b)->name);
}

Status bundle_parse_ledger(char *text, List *entries, const char **kind) {
    static const char start[] = "graben export ";
    const char *first = next_line(&text);
    *kind = strncmp(first, start, strlen(start)) == 0 ? first + strlen(start) : NULL;
    for (int64_t number = 2; *kind && *text; number++) {
        char *line = next_line(&text), *end;
        if (!*line)
            continue;
        BundleEntry entry = {.checksum = (uint32_t)strtoul(next_field(&line, ' '), &end, 16)};
        if (*end || !next_integer(&line, ' ', 0, INT64_MAX, &entry.bytes))
            return FAIL("line %lld is damaged; remove the folder and export it again",
                        (long long)number);
        TRY(portable_path_check(line));
        entry.name = line;
        LIST_PUSH(entries, BundleEntry, entry);
    }
    list_sort(entries, sizeof(BundleEntry), bundle_compare_entries);
    return list_status(entries);
}

const char *bundle_read_ledger(const char *folder, List *entries) {
    const char *path = tool_format("%s/" BUNDLE_LEDGER, folder), *kind;
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return NULL;
    const char *content = as_utf8(read_file(path, MAX_LEDGER_BYTES));
    char *text = tool_format("%s", content ? content : "");
    check_in(path, bundle_parse_ledger(text, entries, &kind));
    return kind;
}

const BundleEntry *bundle_find(const List *entries, const char *name) {
    const BundleEntry key = {.name = name};
    return entries->count ? bsearch(&key, entries->items, (size_t)entries->count, sizeof key,
                                    bundle_compare_entries)
                          : NULL;
}

bool bundle_measure(const char *path, BundleEntry *entry) {
    return file_checksum(path, &entry->checksum, &entry->bytes);
}
