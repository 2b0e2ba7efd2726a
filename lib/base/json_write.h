/* Writing JSON as a stream, with the commas, quotes and brackets seen to. In each call, `key` is
 * NULL for an item of an array. */
#ifndef GRABEN_BASE_JSON_WRITE_H
#define GRABEN_BASE_JSON_WRITE_H

#include "base/text.h"

/* Starts as {text}, or as {text, true}. */
typedef struct {
    Text *text;
    bool is_compact; /* no space follows a comma or a colon */
    bool has_item;   /* the next one needs a comma */
    int indent;      /* one more than that of the line that the next item starts; or 0 */
    int depth;       /* the number of open brackets */
    uint64_t open;   /* two bits for each open bracket, the innermost lowest */
} Json;

/* Puts the next item, or the next closing bracket, on a new line. Returns its first argument. */
Json *json_break(Json *json, int indent);

void json_object(Json *json, const char *key);
void json_array(Json *json, const char *key);
void json_compact_array(Json *json, const char *key); /* with no spaces inside */
void json_end(Json *json);
void json_end_all(Json *json);

/* Ends the outermost bracket on a line of its own. */
void json_finish(Json *json);

void json_string(Json *json, const char *key, const char *string); /* NULL is null */
void json_bool(Json *json, const char *key, bool value);
void json_integer(Json *json, const char *key, int64_t value);
void json_color(Json *json, const char *key, uint32_t rgb);

/* `format` is printf's, for one double, or NULL for the shortest digits that read back the same.
 * What is not finite is null. */
void json_real(Json *json, const char *key, const char *format, double value);
void json_reals(Json *json, const char *key, const char *format, const double *values, int count);
#define JSON_REALS(json, key, format, ...)                                                         \
    json_reals(json, key, format, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

/* 15 digits hide the rounding of a product such as 1.1 * 100, and lose nothing that matters. */
#define JSON_PLAIN "%.15g"

/* A value that is JSON already. */
void json_raw(Json *json, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

/* Starts a value that the caller then adds to the text. */
Text *json_key(Json *json, const char *key);

#endif
