/* One of the author's files, and the unsaved work on it. STUDIO_FOLDER keeps that work with a copy
 * of the file that it was done on, so a change to the file is seen whatever its date. */
#ifndef GRABEN_STUDIO_DOCUMENT_H
#define GRABEN_STUDIO_DOCUMENT_H

#include "studio/bitmap.h"
#include "studio/files.h"

enum { MAX_TEXT_BYTES = 1 << 20, MAX_PICTURE_BYTES = 1 << 28 };

/* It goes by the content, so it outlasts a restart, and comes back when a change is undone. */
typedef struct {
    char text[32];
} Version;

typedef struct {
    const char *role; /* such as "legend" */
    bool is_picture;
    FileName name; /* the author's, in the world folder */
    Text base;     /* the file, as it was when the work began; empty if there was none */
    uint32_t base_sum;
    Text text;     /* the work, unless it is a picture */
    Bitmap canvas; /* without pixels while there is neither a file nor a stroke */
    int64_t journal_bytes;
    Version stand_in; /* of the work when the stand-in was written */
    bool is_unsaved, in_conflict;
    char stamp[96]; /* of the file when it was last compared */
    Status trouble; /* why the file cannot be used just now */
} Document;

/* Takes up the file `name`, and any work on it that an earlier run left. */
Status document_open(Document *document, const char *name);

/* Compares the file with the base: all of it if `fully`, else only if its stamp has changed. A
 * change is taken up if there is no unsaved work, and is otherwise a conflict. */
void document_watch(Document *document, bool fully);

/* Each keeps the change on disk before it takes effect. */
Status document_set_text(Document *document, const Text *text);
Status document_paint(Document *document, const Text *rectangles);
Status document_start_picture(Document *document, int64_t width, int64_t height);

Version document_version(const Document *document);

/* Appends the file that the work would be saved as. */
Status document_content(const Document *document, Text *content);

/* Brings up to date the file that stands for unsaved work in a draft, and names it. */
Status document_stand_in(Document *document, FileName *path);

/* Ends the unsaved work, which the file now holds as `content`. That is taken. */
void document_saved(Document *document, Text *content);

/* Drops the unsaved work, and takes up the file. */
Status document_revert(Document *document);

#endif
