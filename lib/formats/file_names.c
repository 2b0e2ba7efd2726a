#include "formats/file_names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Windows takes these for devices in any folder, and with any extension. */
static bool is_device(const char *part) {
    static const char *const plain[] = {"con", "prn", "aux", "nul"};
    const size_t stem = strcspn(part, "./");
    for (int i = 0; i < COUNT_OF(plain); i++)
        if (stem == 3 && strncasecmp(part, plain[i], 3) == 0)
            return true;
    return stem == 4 && strchr(DIGITS, part[3]) &&
           (strncasecmp(part, "com", 3) == 0 || strncasecmp(part, "lpt", 3) == 0);
}

Status portable_path_check(const char *path) {
    if (strlen(path) > PORTABLE_MAX_PATH)
        return FAIL("the name \"%.60s...\" is longer than %d bytes", path, PORTABLE_MAX_PATH);
    if (path[strspn(path, LETTERS DIGITS "._-/")])
        return FAIL("the name \"%s\" may hold only ASCII letters, digits and ._-", path);
    for (const char *part = path;; part += strcspn(part, "/") + 1) {
        const size_t length = strcspn(part, "/");
        if (!length || part[0] == '.' || part[length - 1] == '.')
            return FAIL("a part of the name \"%s\" is empty, or starts or ends with a dot", path);
        if (is_device(part))
            return FAIL("Windows reserves the name \"%s\"", path);
        if (!part[length])
            return OK;
    }
}

static int compare_folded(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

Status portable_paths_distinct(const char **paths, int64_t count) {
    if (count > 1)
        qsort(paths, (size_t)count, sizeof *paths, compare_folded);
    for (int64_t i = 1; i < count; i++) {
        const char *a = paths[i - 1], *b = paths[i];
        if (strcmp(a, b) == 0)
            return FAIL("two files are named \"%s\"", a);
        for (size_t end = 0; end <= strlen(a); end++)
            if ((!a[end] || a[end] == '/') && strncasecmp(a, b, end + 1) == 0 &&
                strncmp(a, b, end) != 0)
                return FAIL("the names \"%s\" and \"%s\" differ only by case", a, b);
    }
    return OK;
}

static void make_word(const char *name, char *word) {
    int length = 0;
    for (; *name && length < PORTABLE_MAX_WORD - 1; name++) {
        const bool plain = strchr(LETTERS DIGITS, *name);
        const bool after_axis = length && strchr("xyuvXYUV", word[length - 1]);
        if (length && word[length - 1] != '_' && (!plain || (after_axis && strchr(DIGITS, *name))))
            word[length++] = '_';
        if (plain)
            word[length++] = *name;
    }
    word[length - (length && word[length - 1] == '_')] = 0;
    if (!length)
        memcpy(word, "layer", sizeof "layer");
}

static bool is_free(const PortableWord *words, int index, const char *const *taken) {
    const char *word = words[index].text;
    for (int i = 0; i < index; i++)
        if (strcasecmp(word, words[i].text) == 0)
            return false;
    for (; taken && *taken; taken++)
        if (strcasecmp(word, *taken) == 0)
            return false;
    return !is_device(word);
}

void portable_words(const char *const *names, int count, const char *const *taken,
                    PortableWord *words) {
    for (int i = 0; i < count; i++) {
        char *word = words[i].text;
        make_word(names[i], word);
        const size_t length = strlen(word);
        for (int copy = 2; !is_free(words, i, taken); copy++)
            snprintf(word + length, sizeof words[i].text - length, "_%d", copy);
    }
}
