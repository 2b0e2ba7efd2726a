/* Building, parsing and checking text. Nothing here depends on the locale. */
#ifndef GRABEN_BASE_TEXT_H
#define GRABEN_BASE_TEXT_H

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

/* A growing string, in a List of char that always ends with an uncounted NUL. */
typedef List Text;

void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_add_list(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void text_add_bytes(Text *text, const void *bytes, size_t length);
void text_add_json(Text *text, const char *string); /* in quotes */
/* In quotes, and after an apostrophe if a spreadsheet would run it as a formula. */
void text_add_csv(Text *text, const char *string);
void text_add_xml(Text *text, const char *string);
void text_add_word(Text *text, const char *string); /* quoted for a shell where it has to be */
const char *text_string(const Text *text);

/* Appends the rest of a file, and fails if that is more than `limit` bytes. */
Status text_read(Text *text, FILE *file, int64_t limit);

/* The shortest decimal form that reads back as the same number. */
typedef struct {
    char text[32];
} Digits;
Digits digits_of_double(double value);
Digits digits_of_float(float value);

/* Each accepts only a whole string. Reals are finite and decimal. Colours are RRGGBB or RGB in
 * hex, with or without '#', and come back as 0xRRGGBB. */
bool parse_real(const char *string, double *value);
bool parse_integer(const char *string, int64_t *value);
bool parse_color(const char *string, uint32_t *rgb);

/* Cuts `*rest` at the first `separator` and returns the part before it: "" once none is left. */
char *next_field(char **rest, char separator);

const char *skip_bom(const char *string);

bool starts_with(const char *string, const char *start);
bool ends_with(const char *string, const char *end);

/* Whether a spreadsheet would run this as a formula, as it does even in quotes. */
bool is_formula(const char *string);

/* True for valid UTF-8 with no control characters. */
bool is_printable_line(const char *string);

/* The number of one-letter edits between two short words, for "did you mean". */
int edit_distance(const char *a, const char *b);

#endif
