#include "studio/document.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "cli/system.h"
#include "studio/journal.h"

/* The kinds are "base", "work" (the text, or a journal), "unsaved" (the stand-in) and "blank"
 * (what the journal starts from where there is no file). */
static FileName own_file(const Document *document, const char *kind) {
    return path_of(STUDIO_FOLDER "/%s.%s", document->role, kind);
}

static Status load_file(const Document *document, const char *path, Text *content) {
    if (!path_is_inside(".", path))
        return FAIL("%s is not in the world folder, and the studio touches nothing else; move it "
                    "there, or correct planet.json",
                    path);
    return file_load(path, document->is_picture ? MAX_PICTURE_BYTES : MAX_TEXT_BYTES, content);
}

/* A byte order mark stays, unless the file is UTF-16. */
static Status text_of_file(const Text *file, Text *text) {
    const bool is_bytes = (int64_t)strlen(text_string(file)) == file->count;
    const char *string = is_bytes ? text_string(file) : as_utf8(file);
    if (!string)
        return FAIL("not a text file; save it as UTF-8");
    Text copy = {0};
    text_add(&copy, "%s", string);
    text_take(text, &copy);
    return list_status(text);
}

static void set_base(Document *document, Text *content) {
    text_take(&document->base, content);
    document->base_sum = checksum_of(text_string(&document->base), document->base.count);
    document->journal_bytes = 0;
    document->canvas.drift = 0;
    document->stand_in = (Version){""};
    document->is_unsaved = document->in_conflict = false;
    document->stamp[0] = 0;
}

static Status take_up(Document *document, const char *path) {
    Text content = {0};
    TRY(load_file(document, path, &content));
    Status status = OK;
    if (!document->is_picture)
        status = text_of_file(&content, &document->text);
    else if (content.count)
        status = bitmap_decode(&document->canvas, &content);
    else
        bitmap_free(&document->canvas);
    if (!status.failed)
        set_base(document, &content);
    list_free(&content);
    return status.failed ? FAIL("%s: %s", path, status.cause) : OK;
}

static void forget_work(const Document *document) {
    unlink(own_file(document, "work").text);
    unlink(own_file(document, "base").text);
}

static bool is_as_it_began(const Document *document) {
    return document->base.count && !document->canvas.drift;
}

/* Strokes that were all undone are no work, and must not rewrite the author's file. */
static void end_if_undone(Document *document) {
    if (!is_as_it_began(document))
        return;
    forget_work(document);
    document->journal_bytes = 0;
    document->is_unsaved = document->in_conflict = false;
    document->stamp[0] = 0;
}

Status document_open(Document *document, const char *name) {
    const FileName work = own_file(document, "work"), base = own_file(document, "base");
    const bool has_work = file_exists(work.text) && file_exists(base.text);
    TRY(take_up(document, has_work ? base.text : name));
    document->name = path_of("%s", name);
    if (!has_work)
        return OK;
    document->is_unsaved = true;
    if (!document->is_picture)
        return load_file(document, work.text, &document->text);
    if (!document->base.count) {
        TRY(take_up(document, own_file(document, "blank").text));
        set_base(document, &(Text){0});
        document->is_unsaved = true;
    }
    TRY(journal_replay(work.text, &document->canvas, &document->journal_bytes));
    end_if_undone(document);
    return OK;
}

void document_watch(Document *document, bool fully) {
    char stamp[sizeof document->stamp] = "absent";
    struct stat info;
    if (stat(document->name.text, &info) == 0)
        snprintf(stamp, sizeof stamp, "%llx %llx %llx.%lx", (long long)info.st_ino,
                 (long long)info.st_size, (long long)info.st_ctim.tv_sec, info.st_ctim.tv_nsec);
    if (!fully && strcmp(stamp, document->stamp) == 0)
        return;
    Text content = {0};
    document->trouble = load_file(document, document->name.text, &content);
    const bool differs = document->trouble.failed || !text_equal(&content, &document->base);
    list_free(&content);
    if (differs && !document->is_unsaved)
        document->trouble = take_up(document, document->name.text);
    document->in_conflict = differs && document->is_unsaved;
    memcpy(document->stamp, stamp, sizeof stamp);
}

static Status begin_work(Document *document) {
    if (document->is_unsaved)
        return OK;
    forget_work(document);
    document->stamp[0] = 0;
    return file_save(own_file(document, "base").text, &document->base);
}

Status document_set_text(Document *document, const Text *text) {
    if (text->count > MAX_TEXT_BYTES || (int64_t)strlen(text_string(text)) != text->count)
        return FAIL("%s must be text of at most %d bytes", document->name.text, MAX_TEXT_BYTES);
    TRY(begin_work(document));
    TRY(file_save(own_file(document, "work").text, text));
    TRY(text_of_file(text, &document->text));
    document->is_unsaved = !text_equal(text, &document->base);
    document->stamp[0] = 0;
    if (!document->is_unsaved)
        forget_work(document);
    return OK;
}

Status document_start_picture(Document *document, int64_t width, int64_t height) {
    if (document->canvas.pixels)
        return OK;
    TRY(bitmap_blank(&document->canvas, width, height));
    Text png = {0};
    Status status = bitmap_encode(&document->canvas, &document->base, &png);
    status = status.failed ? status : file_save(own_file(document, "blank").text, &png);
    status = status.failed ? status : begin_work(document);
    status = status.failed ? status : file_save(own_file(document, "work").text, &(Text){0});
    list_free(&png);
    document->is_unsaved = !status.failed;
    if (status.failed)
        bitmap_free(&document->canvas);
    return status;
}

Status document_paint(Document *document, const Text *rectangles) {
    if (!rectangles->count)
        return OK;
    TRY(bitmap_paste(&document->canvas, rectangles->items, rectangles->count, true));
    TRY(begin_work(document));
    TRY(journal_add(own_file(document, "work").text, rectangles, &document->journal_bytes));
    document->is_unsaved = true;
    TRY(bitmap_paste(&document->canvas, rectangles->items, rectangles->count, false));
    end_if_undone(document);
    return OK;
}

Version document_version(const Document *document) {
    const Text *text = &document->text;
    Version version;
    if (document->is_picture)
        snprintf(version.text, sizeof version.text, "%x.%llx", document->base_sum,
                 (unsigned long long)document->canvas.drift);
    else
        snprintf(version.text, sizeof version.text, "%x",
                 checksum_of(text_string(text), text->count));
    return version;
}

Status document_content(const Document *document, Text *content) {
    if (document->is_picture && !is_as_it_began(document))
        return bitmap_encode(&document->canvas, &document->base, content);
    const Text *bytes = document->is_picture ? &document->base : &document->text;
    text_add_bytes(content, text_string(bytes), (size_t)bytes->count);
    return list_status(content);
}

Status document_stand_in(Document *document, FileName *path) {
    *path = own_file(document, "unsaved");
    if (!document->is_picture)
        return file_save(path->text, &document->text);
    const Version version = document_version(document);
    if (strcmp(document->stand_in.text, version.text) == 0)
        return OK;
    Text png = {0};
    Status status = bitmap_encode(&document->canvas, &document->base, &png);
    status = status.failed ? status : file_save(path->text, &png);
    list_free(&png);
    document->stand_in = status.failed ? (Version){""} : version;
    return status;
}

void document_saved(Document *document, Text *content) {
    set_base(document, content);
    forget_work(document);
}

Status document_revert(Document *document) {
    TRY(take_up(document, document->name.text));
    forget_work(document);
    return OK;
}
