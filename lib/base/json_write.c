#include "base/json_write.h"

#include <math.h>
#include <stdarg.h>

enum { IS_ARRAY = 1, WAS_COMPACT = 2 };

Json *json_break(Json *json, int indent) {
    json->indent = indent + 1;
    return json;
}

static void add_break(Json *json) {
    if (json->indent)
        text_add(json->text, "\n%*s", json->indent - 1, "");
    json->indent = 0;
}

Text *json_key(Json *json, const char *key) {
    if (json->has_item)
        text_add_bytes(json->text, ", ", json->indent || json->is_compact ? 1 : 2);
    add_break(json);
    if (key) {
        text_add_json(json->text, key);
        text_add_bytes(json->text, ": ", json->is_compact ? 1 : 2);
    }
    json->has_item = true;
    return json->text;
}

static void open_bracket(Json *json, const char *key, bool is_array) {
    text_add_bytes(json_key(json, key), is_array ? "[" : "{", 1);
    json->open = json->open << 2 | (is_array ? IS_ARRAY : 0) | (json->is_compact ? WAS_COMPACT : 0);
    json->depth++;
    json->has_item = false;
}

void json_object(Json *json, const char *key) {
    open_bracket(json, key, false);
}

void json_array(Json *json, const char *key) {
    open_bracket(json, key, true);
}

void json_compact_array(Json *json, const char *key) {
    open_bracket(json, key, true);
    json->is_compact = true;
}

void json_end(Json *json) {
    add_break(json);
    text_add_bytes(json->text, json->open & IS_ARRAY ? "]" : "}", 1);
    json->is_compact = json->open & WAS_COMPACT;
    json->open >>= 2;
    json->depth--;
    json->has_item = true;
}

void json_end_all(Json *json) {
    while (json->depth > 0)
        json_end(json);
}

void json_finish(Json *json) {
    json_end(json_break(json, 0));
    text_add_bytes(json->text, "\n", 1);
}

void json_raw(Json *json, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_list(json_key(json, key), format, arguments);
    va_end(arguments);
}

void json_string(Json *json, const char *key, const char *string) {
    if (string)
        text_add_json(json_key(json, key), string);
    else
        json_raw(json, key, "null");
}

void json_bool(Json *json, const char *key, bool value) {
    json_raw(json, key, value ? "true" : "false");
}

void json_integer(Json *json, const char *key, int64_t value) {
    json_raw(json, key, "%lld", (long long)value);
}

void json_color(Json *json, const char *key, uint32_t rgb) {
    json_raw(json, key, "\"#%06x\"", rgb);
}

void json_real(Json *json, const char *key, const char *format, double value) {
    if (!isfinite(value))
        json_raw(json, key, "null");
    else if (format)
        json_raw(json, key, format, value + 0.0); /* the sum has no -0 */
    else
        json_raw(json, key, "%s", digits_of_double(value + 0.0).text);
}

void json_reals(Json *json, const char *key, const char *format, const double *values, int count) {
    json_array(json, key);
    for (int i = 0; i < count; i++)
        json_real(json, NULL, format, values[i]);
    json_end(json);
}
