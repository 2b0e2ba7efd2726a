/* File names that survive a copy to Windows or macOS. */
#ifndef GRABEN_FORMATS_FILE_NAMES_H
#define GRABEN_FORMATS_FILE_NAMES_H

#include "base/text.h"

/* Windows allows 260 bytes in a whole path, and the project's own folders need their share. */
enum { PORTABLE_MAX_PATH = 160, PORTABLE_MAX_WORD = 48 };

/* Passes a relative path of ASCII letters, digits and "._-" whose parts are not devices (CON, NUL,
 * COM1...) and neither start nor end with a dot. */
Status portable_path_check(const char *path);

/* Fails if two of the paths, or two of their folders, differ only by case, or if one is there
 * twice. It sorts them. */
Status portable_paths_distinct(const char **paths, int64_t count);

/* Turns each name, which may be any text, into a word that can be a file's name or a part of one.
 * No two words differ only by case, and none has a run such as "x1" that an importer would take for
 * a tile's position. `taken` lists further words to avoid, and ends with NULL. */
typedef struct {
    char text[PORTABLE_MAX_WORD + 8];
} PortableWord;
void portable_words(const char *const *names, int count, const char *const *taken,
                    PortableWord *words);

#endif
