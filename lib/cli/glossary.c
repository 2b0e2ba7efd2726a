#include "cli/glossary.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static bool continues_a_word(const char *at) {
    return isalnum((unsigned char)*at) || (*at && strchr("-_/", *at)) ||
           (*at == '.' && isalnum((unsigned char)at[1]));
}

static void replace_word(char *line, size_t size, const char *word, const char *meaning) {
    const size_t length = strlen(word), new_length = strlen(meaning);
    for (char *at = line; length && (at = strstr(at, word));) {
        if ((at > line && continues_a_word(at - 1)) || continues_a_word(at + length) ||
            strlen(line) + new_length >= size) {
            at += length;
            continue;
        }
        memmove(at + new_length, at + length, strlen(at + length) + 1);
        for (const char *letter = meaning; *letter; letter++)
            *at++ = *letter;
    }
}

void glossary_translate(const char *path, const char *tool, char *line, size_t size) {
    FILE *file = path && (strstr(line, "--") || strchr(line, '/')) ? fopen(path, "re") : NULL;
    if (!file)
        return;
    for (char entry[2048]; fgets(entry, sizeof entry, file);) {
        char *meaning = entry;
        entry[strcspn(entry, "\n")] = 0;
        const char *whose = next_field(&meaning, ' '), *word = next_field(&meaning, ' ');
        if (strcmp(whose, "*") == 0 || strcmp(whose, tool) == 0)
            replace_word(line, size, word, meaning);
    }
    fclose(file);
}
