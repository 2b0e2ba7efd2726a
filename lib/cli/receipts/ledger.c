#include "cli/receipts/ledger.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/folder.h"
#include "cli/json.h"
#include "cli/system.h"
#include "cli/tool.h"
#include "grid/grid.h"

#define FORMAT RECEIPTS "/format"
#define NAME_LETTERS LAYER_NAME_LETTERS "./-"

static List assumed; /* of Receipt */
static bool is_sorted;

bool ledger_exists(void) {
    return access(FORMAT, F_OK) == 0;
}

static int compare_receipts(const void *a, const void *b) {
    return strcmp(((const Receipt *)a)->name, ((const Receipt *)b)->name);
}

const char *folder_of_name(const char *name) {
    int length = (int)strlen(name) - 1;
    while (length > 0 && name[length - 1] != '/')
        length--;
    return tool_format("%.*s", length, name);
}

/* graben remakes these, whatever they hold. */
static bool is_scratch(const char *name) {
    return starts_with(name, "state/") || ends_with(name, "/") ||
           (starts_with(name, "grids/") && !ends_with(name, ".grid"));
}

static const char *finished_text(const char *name, const char *lines) {
    if (is_scratch(name))
        return tool_format(RECEIPT_FINISHED "%s", lines);
    const Digits holds = fingerprint_of(name);
    if (!holds.text[0])
        die("cannot read %s back, or there is no memory to", name);
    return tool_format(RECEIPT_FINISHED "holds %s\n%s", holds.text, lines);
}

void ledger_assume(const char *name, const char *lines) {
    const bool is_whole = is_scratch(name) || fingerprint_of(name).text[0];
    LIST_PUSH(&assumed, Receipt,
              (Receipt){name, is_whole ? finished_text(name, lines) : RECEIPT_BEGUN});
    is_sorted = false;
}

const char *ledger_receipt(const char *name) {
    if (!is_sorted)
        list_sort(&assumed, sizeof(Receipt), compare_receipts);
    is_sorted = true;
    const Receipt key = {name, NULL}, *found = NULL;
    if (assumed.count)
        found = bsearch(&key, assumed.items, (size_t)assumed.count, sizeof key, compare_receipts);
    if (found)
        return found->text;
    Text text = {0};
    bool exists;
    check(receipt_read(".", name, &text, &exists));
    const char *copy = exists ? tool_format("%s", text_string(&text)) : NULL;
    list_free(&text);
    return copy;
}

void ledger_restore(const char *name, const char *text) {
    const ReceiptPath path = receipt_path(".", name);
    if (!text) {
        unlink(path.text);
        return;
    }
    const Status status = file_replace(path.text, text, (int64_t)strlen(text), 0);
    if (status.failed)
        die("cannot write %s: %s", name, status.cause);
}

void ledger_start(void) {
    make_folders(RECEIPTS);
    make_folders("state/" RECEIPTS);
    List written = assumed;
    assumed = (List){0};
    for (int64_t i = 0; i < written.count; i++)
        ledger_restore(((Receipt *)written.items)[i].name, ((Receipt *)written.items)[i].text);
    list_free(&written);
    if (!ledger_exists())
        check_in("cannot write " FORMAT, file_replace(FORMAT, "1\n", 2, 0));
}

static void list_receipts(const char *folder, List *receipts) {
    const List files = list_folder(tool_format("%s" RECEIPTS, folder), "", RECEIPT_ENDING);
    for (int64_t i = 0; i < files.count; i++) {
        char *name = tool_format("%s%s", folder, word_at(&files, i));
        name[strlen(name) - strlen(RECEIPT_ENDING)] = 0;
        for (char *at = name; (at = strchr(at, '+'));)
            *at = '/';
        const bool is_plain = !name[strspn(name, NAME_LETTERS)] && !strchr("./", *name) &&
                              !strstr(name, "/.") && !strstr(name, "//");
        const char *text = is_plain ? ledger_receipt(name) : NULL;
        if (text)
            LIST_PUSH(receipts, Receipt, (Receipt){name, text});
    }
}

List ledger_list(void) {
    List *all = tool_array(1, sizeof *all);
    for (int64_t i = 0; i < assumed.count; i++)
        LIST_PUSH(all, Receipt, ((const Receipt *)assumed.items)[i]);
    list_receipts("", all);
    list_receipts("state/", all);
    list_sort(all, sizeof(Receipt), compare_receipts);
    return *all;
}

/* A grid that cannot be read is ours, and damaged, if it starts as ours do or as a power cut leaves
 * one. */
static bool starts_as_a_grid(const char *name) {
    static const char magic[] = "graben grid 1\n";
    char start[sizeof magic] = {0};
    return file_opening(name, start, sizeof magic - 1) >= 0 &&
           strncmp(start, magic, strlen(start)) == 0;
}

static bool is_edited(const char *name, const char *receipt, const struct stat *info) {
    const char *was = json_lines(receipt, "holds");
    if (!*was || !info->st_size)
        return false;
    errno = 0;
    const Digits now = fingerprint_of(name);
    if (!now.text[0] && errno == ENOMEM)
        die("cannot read %s: %s", name, strerror(errno));
    if (!now.text[0] && ends_with(name, ".grid"))
        return !starts_as_a_grid(name);
    return strcmp(now.text, was) != 0;
}

bool ledger_owns(const char *name) {
    struct stat info;
    const char *receipt = lstat(name, &info) == 0 ? ledger_receipt(name) : NULL;
    return receipt && S_ISREG(info.st_mode) && !is_edited(name, receipt, &info);
}

bool ledger_doubts(const Receipt *receipt) {
    struct stat info, written;
    if (lstat(receipt->name, &info) != 0 || ends_with(receipt->name, "/"))
        return false;
    const char *holds = is_scratch(receipt->name) ? "" : json_lines(receipt->text, "holds");
    if (!S_ISREG(info.st_mode) || !*holds)
        return !S_ISREG(info.st_mode);
    return stat(receipt_path(".", receipt->name).text, &written) != 0 ||
           is_later(info.st_mtim, written.st_mtim) ||
           (!ends_with(receipt->name, ".grid") &&
            !ends_with(holds, tool_format("-%lld", (long long)info.st_size)));
}

/* A folder of products may be moved to another disk, and a link left in its place. */
static bool leads_to_our_files(const char *folder) {
    static List receipts;
    receipts = receipts.items ? receipts : ledger_list();
    for (const Receipt *at = receipts.items; at < (Receipt *)receipts.items + receipts.count; at++)
        if (starts_with(at->name, folder) && ledger_owns(at->name))
            return true;
    return false;
}

static const char *folder_obstacle(const char *folder) {
    if (!*folder)
        return NULL;
    const char *above = folder_obstacle(folder_of_name(folder));
    const char *path = tool_format("%.*s", (int)strlen(folder) - 1, folder);
    struct stat info;
    if (above || lstat(path, &info) != 0 || S_ISDIR(info.st_mode) ||
        (S_ISLNK(info.st_mode) && leads_to_our_files(folder)))
        return above;
    return tool_format("%s is in the way: the build needs a folder there, and did not make this "
                       "%s; move it elsewhere",
                       path, S_ISLNK(info.st_mode) ? "link" : "file");
}

const char *ledger_obstacle(const char *name) {
    struct stat info;
    if (ends_with(name, "/"))
        return folder_obstacle(name);
    const char *above = folder_obstacle(folder_of_name(name));
    if (above || lstat(name, &info) != 0 || ledger_owns(name))
        return above;
    if (S_ISREG(info.st_mode) && ledger_receipt(name))
        return tool_format("%s is in the way: it has been changed since graben made it; move it "
                           "elsewhere, or delete it",
                           name);
    return tool_format("%s is in the way: graben did not make this %s; move it elsewhere", name,
                       S_ISLNK(info.st_mode)   ? "link"
                       : S_ISDIR(info.st_mode) ? "folder"
                                               : "file");
}

static void make_own_folders(const char *folder) {
    if (!*folder || access(folder, F_OK) == 0)
        return;
    make_own_folders(folder_of_name(folder));
    ledger_restore(folder, RECEIPT_FINISHED);
    make_folders(folder);
}

static void write_ahead(const char *name, const char *text) {
    const char *obstacle = ledger_obstacle(name);
    if (obstacle)
        die("%s", obstacle);
    ledger_restore(name, text);
    make_own_folders(folder_of_name(name));
}

void ledger_begin(const char *name) {
    write_ahead(name, RECEIPT_BEGUN);
}

void ledger_claim(const char *name) {
    const char *receipt = ledger_receipt(name);
    if (!receipt || !receipt_is_finished(receipt))
        write_ahead(name, RECEIPT_FINISHED);
}

void ledger_finish(const char *name, const char *lines) {
    ledger_restore(name, finished_text(name, lines));
}

void ledger_remove_temporaries(void) {
    static const char *const folders[] = {RECEIPTS, ("state/" RECEIPTS), "state", "state/earlier"};
    for (int i = 0; i < COUNT_OF(folders); i++) {
        const List temporaries = list_folder(folders[i], TEMPORARY_PREFIX, "");
        for (int64_t k = 0; k < temporaries.count; k++) {
            const char *temporary = word_at(&temporaries, k) + strlen(TEMPORARY_PREFIX);
            const char *end = strrchr(temporary, '-');
            const char *name =
                tool_format("%s/%.*s", folders[i], end ? (int)(end - temporary) : 0, temporary);
            if (ends_with(name, RECEIPT_ENDING) || strcmp(name, FORMAT) == 0 ||
                ledger_receipt(name))
                file_remove_temporaries(name);
        }
    }
}

bool ledger_remove(const char *name) {
    struct stat info;
    if (ends_with(name, "/")) {
        if (ledger_receipt(name) && rmdir(name) != 0 && errno != ENOENT)
            return false;
    } else if (!folder_obstacle(folder_of_name(name)) && ledger_owns(name) && unlink(name) != 0) {
        die("cannot remove %s: %s", name, strerror(errno));
    }
    ledger_restore(name, NULL);
    return lstat(name, &info) != 0;
}
