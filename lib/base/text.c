#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>

#include "base/numeric.h"

static char *text_end(Text *text) {
    return (char *)text->items + text->count;
}

void text_add_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    if (length >= 0 && list_reserve(text, length + 1, 1))
        text->count += vsnprintf(text_end(text), (size_t)length + 1, format, again);
    va_end(again);
}

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

void text_add_bytes(Text *text, const void *bytes, size_t length) {
    if (!list_reserve(text, (int64_t)length + 1, 1))
        return;
    memcpy(text_end(text), bytes, length);
    text->count += (int64_t)length;
    *text_end(text) = 0;
}

void text_add_json(Text *text, const char *string) {
    text_add_bytes(text, "\"", 1);
    while (*string) {
        const char *plain = string;
        while ((unsigned char)*string >= ' ' && *string != '"' && *string != '\\')
            string++;
        text_add_bytes(text, plain, (size_t)(string - plain));
        if (*string)
            text_add(text, (unsigned char)*string < ' ' ? "\\u%04x" : "\\%c", *string);
        string += *string != 0;
    }
    text_add_bytes(text, "\"", 1);
}

bool is_formula(const char *string) {
    string += strspn(string, " ");
    return *string && strchr("=+-@\t\r", *string);
}

void text_add_csv(Text *text, const char *string) {
    text_add(text, "\"%s", is_formula(string) ? "'" : "");
    for (; *string; string++)
        text_add(text, *string == '"' ? "\"%c" : "%c", *string);
    text_add(text, "\"");
}

void text_add_xml(Text *text, const char *string) {
    for (; *string; string++)
        text_add(text, strchr("<>&\"'", *string) ? "&#%d;" : "%c", *string);
}

void text_add_word(Text *text, const char *string) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,:/=";
    if (*string && !string[strspn(string, plain)]) {
        text_add(text, "%s", string);
        return;
    }
    text_add(text, "'");
    for (; *string; string++) {
        if (*string == '\'')
            text_add(text, "'\\''");
        else
            text_add(text, "%c", (unsigned char)*string < ' ' ? ' ' : *string);
    }
    text_add(text, "'");
}

const char *text_string(const Text *text) {
    return text->count ? text->items : "";
}

Status text_read(Text *text, FILE *file, int64_t limit) {
    enum { STEP = 1 << 16 };
    const int64_t start = text->count;
    for (size_t got = STEP; got == STEP;) {
        if (!list_reserve(text, STEP + 1, 1))
            return list_status(text);
        got = fread(text_end(text), 1, STEP, file);
        text->count += (int64_t)got;
        *text_end(text) = 0;
        if (text->count - start > limit)
            return FAIL("larger than the limit of %lld MiB", (long long)(limit >> 20));
    }
    return ferror(file) ? FAIL("%s", strerror(errno)) : OK;
}

/* A game that links this may have chosen a locale with a decimal comma. Until leave_c_locale, this
 * thread has a point. */
static locale_t enter_c_locale(void) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static void leave_c_locale(locale_t earlier) {
    if (earlier)
        freelocale(uselocale(earlier));
}

static Digits shortest(double value, int precision, bool single) {
    Digits digits = {"nan"};
    const locale_t earlier = enter_c_locale();
    for (; precision <= 17 && !isnan(value); precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        const double read = strtod(digits.text, NULL);
        if (single ? (float)read == value && strtof(digits.text, NULL) == value : read == value)
            break;
    }
    leave_c_locale(earlier);
    return digits;
}

Digits digits_of_double(double value) {
    return shortest(value, 15, false);
}

static const double POWERS_OF_TEN[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

static Digits with_point(bool negative, int64_t scaled, int places) {
    char backwards[24];
    int count = 0;
    for (; scaled || count <= places; scaled /= 10)
        backwards[count++] = (char)('0' + scaled % 10);
    Digits digits = {"-"};
    for (char *at = digits.text + negative; count--;) {
        *at++ = backwards[count];
        if (count && count == places)
            *at++ = '.';
    }
    return digits;
}

/* Rasters hold millions of these, so the usual magnitudes go round printf. */
Digits digits_of_float(float value) {
    const float size = fabsf(value);
    for (int places = 0; (size == 0 || size >= 1e-4F) && size < 1e7F && places <= 13; places++) {
        const int64_t scaled = (int64_t)(size * POWERS_OF_TEN[places] + 0.5);
        if ((float)((double)scaled / POWERS_OF_TEN[places]) == size)
            return with_point(signbit(value) != 0, scaled, places);
    }
    return shortest(value, 6, true);
}

/* Up to 15 digits are exact, and so is their power of ten: one division rounds as strtod does. */
static bool parse_short_decimal(const char *string, double *value) {
    int64_t scaled = 0;
    int digits = 0, point = -1;
    const char *at = string + (*string == '-');
    for (; digits < COUNT_OF(POWERS_OF_TEN) - 1; at++) {
        if (*at == '.' && point < 0) {
            point = digits;
        } else if (*at >= '0' && *at <= '9') {
            scaled = 10 * scaled + (*at - '0');
            digits++;
        } else {
            break;
        }
    }
    const double size = (double)scaled / POWERS_OF_TEN[point < 0 ? 0 : digits - point];
    *value = *string == '-' ? -size : size;
    return digits && !*at;
}

bool parse_real(const char *string, double *value) {
    if (parse_short_decimal(string, value))
        return true;
    char *end;
    const locale_t earlier = enter_c_locale();
    *value = strtod(string, &end);
    leave_c_locale(earlier);
    return end != string && !*end && isfinite(*value) && !string[strspn(string, "0123456789+-.eE")];
}

bool parse_integer(const char *string, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(string, &end, 10);
    return end != string && !*end && !errno && !string[strspn(string, "0123456789+-")];
}

bool parse_color(const char *string, uint32_t *rgb) {
    string += *string == '#';
    const size_t length = strspn(string, "0123456789abcdefABCDEF");
    if (string[length] || (length != 6 && length != 3))
        return false;
    *rgb = (uint32_t)strtoul(string, NULL, 16);
    if (length == 3)
        *rgb = ((*rgb & 0xf00) << 8 | (*rgb & 0xf0) << 4 | (*rgb & 0xf)) * 0x11;
    return true;
}

char *next_field(char **rest, char separator) {
    char *field = *rest, *end = separator ? strchr(field, separator) : NULL;
    *rest = end ? end + 1 : field + strlen(field);
    if (end)
        *end = 0;
    return field;
}

bool starts_with(const char *string, const char *start) {
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end) {
    const size_t length = strlen(string);
    return length >= strlen(end) && strcmp(string + length - strlen(end), end) == 0;
}

const char *skip_bom(const char *string) {
    return strncmp(string, "\xef\xbb\xbf", 3) == 0 ? string + 3 : string;
}

bool is_printable_line(const char *string) {
    static const uint32_t smallest[] = {' ', 0xa0, 0x800, 0x10000};
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        const int more = (*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0);
        if ((*at >= 0x7f && *at < 0xc0) || *at >= 0xf8)
            return false;
        uint32_t code = *at++ & (more ? 0x3fU >> more : 0x7fU);
        for (int i = 0; i < more; i++) {
            if ((*at & 0xc0) != 0x80)
                return false;
            code = code << 6 | (*at++ & 0x3fU);
        }
        if (code < smallest[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
            return false;
    }
    return true;
}

int edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    const int length = (int)strnlen(b, LONGEST);
    int64_t row[LONGEST + 1] = {0};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST && a[i]; i++) {
        int64_t diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const int64_t replace = diagonal + (a[i] != b[j - 1]);
            diagonal = row[j];
            row[j] = min_i64(replace, min_i64(row[j], row[j - 1]) + 1);
        }
    }
    return (int)row[length];
}
