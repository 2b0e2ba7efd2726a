#include "studio/scan.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define ESCAPES "\"\\/bfnrt"

/* Each skip_ function gives the end of what starts at `at`, or NULL if that is malformed. */
static bool is_among(const char *at, const char *end, const char *letters) {
    return at && at < end && *at && strchr(letters, *at);
}

static const char *skip_space(const char *at, const char *end) {
    while (is_among(at, end, " \t\r\n"))
        at++;
    return at;
}

static const char *skip_digits(const char *at, const char *end) {
    if (!is_among(at, end, DIGITS))
        return NULL;
    while (is_among(at, end, DIGITS))
        at++;
    return at;
}

static const char *skip_number(const char *at, const char *end) {
    at += is_among(at, end, "-");
    at = is_among(at, end, "0") ? at + 1 : skip_digits(at, end);
    if (is_among(at, end, "."))
        at = skip_digits(at + 1, end);
    if (is_among(at, end, "eE"))
        at = skip_digits(at + 1 + is_among(at + 1, end, "+-"), end);
    return at;
}

static const char *skip_string(const char *at, const char *end) {
    if (!is_among(at, end, "\""))
        return NULL;
    for (at++; at < end && (unsigned char)*at >= ' '; at++) {
        if (*at == '"')
            return at + 1;
        if (*at != '\\')
            continue;
        if (!is_among(++at, end, ESCAPES "u"))
            return NULL;
        for (int digits = *at == 'u' ? 4 : 0; digits > 0; digits--)
            if (!is_among(++at, end, DIGITS "abcdefABCDEF"))
                return NULL;
    }
    return NULL;
}

static const char *skip_value(const char *at, const char *end, int depth);

static const char *skip_member(const char *at, const char *end, bool has_key, int depth,
                               Member *member) {
    member->lead = (TextSpan){at, skip_space(at, end)};
    at = member->lead.end;
    member->key = (TextSpan){at, has_key ? skip_string(at, end) : at};
    if (has_key) {
        at = skip_space(member->key.end, end);
        if (!is_among(at, end, ":"))
            return NULL;
        at = skip_space(at + 1, end);
    }
    member->value = (TextSpan){at, skip_value(at, end, depth)};
    return member->value.end;
}

static const char *skip_container(const char *at, const char *end, int depth) {
    const bool has_keys = *at == '{';
    const char *closer = has_keys ? "}" : "]", *inside = skip_space(at + 1, end);
    if (is_among(inside, end, closer))
        return inside + 1;
    do {
        Member member;
        at = skip_space(skip_member(at + 1, end, has_keys, depth, &member), end);
    } while (is_among(at, end, ","));
    return is_among(at, end, closer) ? at + 1 : NULL;
}

static const char *skip_value(const char *at, const char *end, int depth) {
    static const char *const words[] = {"true", "false", "null"};
    if (is_among(at, end, "{["))
        return depth > 0 ? skip_container(at, end, depth - 1) : NULL;
    for (int i = 0; i < COUNT_OF(words); i++)
        if ((size_t)(end - at) >= strlen(words[i]) && memcmp(at, words[i], strlen(words[i])) == 0)
            return at + strlen(words[i]);
    return is_among(at, end, "\"") ? skip_string(at, end) : skip_number(at, end);
}

TextSpan scan_document(TextSpan text, int depth) {
    const char *start = skip_space(text.start, text.end), *end = skip_value(start, text.end, depth);
    return end && skip_space(end, text.end) == text.end ? (TextSpan){start, end} : (TextSpan){0};
}

bool scan_next_member(TextSpan container, Member *member) {
    const char *end = container.end;
    const char *at = member->value.end ? skip_space(member->value.end, end) : container.start;
    return at + 1 < end && skip_space(at + 1, end) + 1 < end &&
           skip_member(at + 1, end, *container.start == '{', INT_MAX, member);
}

static uint32_t hex_unit(const char *at) {
    return (uint32_t)strtoul((char[]){at[0], at[1], at[2], at[3], 0}, NULL, 16);
}

/* Reads one escape from after its backslash, and gives how many bytes of UTF-8 it stands for. */
static size_t unescape(const char **at, char bytes[4]) {
    const char letter = *(*at)++;
    if (letter != 'u') {
        bytes[0] = "\"\\/\b\f\n\r\t"[strchr(ESCAPES, letter) - ESCAPES];
        return 1;
    }
    uint32_t code = hex_unit(*at);
    *at += 4;
    if (code >> 10 == 0x36 && strncmp(*at, "\\u", 2) == 0 && hex_unit(*at + 2) >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (hex_unit(*at + 2) & 0x3ff);
        *at += 6;
    }
    const size_t count = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = count - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(count == 1 ? code : (0xf00U >> count) | code);
    return count;
}

bool scan_key_is(TextSpan key, const char *name, size_t length) {
    for (const char *at = key.start + 1; at < key.end - 1;) {
        char bytes[4] = {*at++};
        const size_t count = bytes[0] == '\\' ? unescape(&at, bytes) : 1;
        if (count > length || memcmp(bytes, name, count) != 0)
            return false;
        name += count;
        length -= count;
    }
    return length == 0;
}
