#include "studio/patch.h"

#include <string.h>

#include "studio/scan.h"

/* The text outside `cut` stays, and `put` goes in its place. */
typedef struct {
    TextSpan cut;
    Text put;
    Text step; /* the pointer's current step, unescaped */
} Splice;

typedef struct {
    Member before, found, after, last;
    int64_t count;
} Search;

static void add_span(Text *text, const char *start, const char *end) {
    text_add_bytes(text, start, (size_t)(end - start));
}

/* Reads the step after the slash at `pointer`, and gives the rest. */
static const char *take_step(const char *pointer, Text *step) {
    list_free(step);
    *step = (Text){0};
    for (pointer++; *pointer && *pointer != '/'; pointer++)
        text_add_bytes(step, *pointer != '~' ? pointer : *++pointer == '0' ? "~" : "/", 1);
    return pointer;
}

static Status check_pointer(const char *pointer) {
    int steps = 0;
    for (const char *at = pointer; *at; at++) {
        steps += *at == '/';
        if (!steps || steps > PATCH_MAX_DEPTH || (*at == '~' && at[1] != '0' && at[1] != '1'))
            return FAIL("the path is not a JSON pointer of at most %d steps, such as /classes/0",
                        PATCH_MAX_DEPTH);
    }
    return OK;
}

/* The value, inside the parents that `pointer` still names. */
static void add_nested(Splice *splice, const char *pointer, TextSpan value) {
    if (!*pointer) {
        add_span(&splice->put, value.start, value.end);
        return;
    }
    pointer = take_step(pointer, &splice->step);
    const bool is_list = strcmp(text_string(&splice->step), "-") == 0;
    text_add(&splice->put, is_list ? "[" : "{ ");
    if (!is_list) {
        text_add_json(&splice->put, text_string(&splice->step));
        text_add(&splice->put, ": ");
    }
    add_nested(splice, pointer, value);
    text_add(&splice->put, is_list ? "]" : " }");
}

static Status search(TextSpan container, const Text *step, Search *s) {
    const char *name = text_string(step);
    int64_t index = -1;
    if (*container.start == '[' && strcmp(name, "-") != 0 &&
        (name[strspn(name, "0123456789")] || !parse_integer(name, &index)))
        return FAIL("a list has no member \"%.40s\"", name);
    for (Member member = {0}; scan_next_member(container, &member); s->count++) {
        if (s->found.value.end && !s->after.value.end)
            s->after = member;
        if (*container.start == '[' ? s->count == index
                                    : scan_key_is(member.key, name, (size_t)step->count)) {
            if (s->found.value.end)
                return FAIL("the key \"%.40s\" is given twice", name);
            s->before = s->last;
            s->found = member;
        }
        s->last = member;
    }
    return index >= s->count ? FAIL("the list has no item %lld", (long long)index) : OK;
}

static void append(Splice *splice, TextSpan container, const Search *s, const char *rest,
                   TextSpan value) {
    const bool has_keys = *container.start == '{';
    const Member *last = &s->last;
    Text *put = &splice->put;
    if (s->count) {
        splice->cut = (TextSpan){last->value.end, last->value.end};
        text_add(put, s->count == 1 && last->lead.start == last->lead.end ? ", " : ",");
        add_span(put, last->lead.start, last->lead.end);
    } else {
        splice->cut = (TextSpan){container.start + 1, container.end - 1};
        text_add(put, "%s", has_keys ? " " : "");
    }
    if (has_keys)
        text_add_json(put, text_string(&splice->step));
    if (s->count)
        add_span(put, last->key.end, last->value.start);
    else if (has_keys)
        text_add(put, ": ");
    add_nested(splice, rest, value);
    text_add(put, "%s", has_keys && !s->count ? " " : "");
}

static TextSpan span_to_remove(TextSpan container, const Search *s) {
    if (s->before.value.end)
        return (TextSpan){s->before.value.end, s->found.value.end};
    if (s->after.value.end)
        return (TextSpan){s->found.key.start, s->after.key.start};
    return (TextSpan){container.start + 1, container.end - 1};
}

static Status plan_splice(Splice *splice, TextSpan at, const char *pointer, TextSpan value) {
    while (*pointer) {
        pointer = take_step(pointer, &splice->step);
        TRY(list_status(&splice->step));
        if (*at.start != '{' && *at.start != '[')
            return FAIL("what should hold \"%.40s\" is not an object or a list",
                        text_string(&splice->step));
        Search s = {0};
        TRY(search(at, &splice->step, &s));
        if (!s.found.value.end) {
            if (value.start)
                append(splice, at, &s, pointer, value);
            return list_status(&splice->step);
        }
        if (!*pointer && !value.start) {
            splice->cut = span_to_remove(at, &s);
            return OK;
        }
        at = s.found.value;
    }
    if (!value.start)
        return FAIL("the whole text cannot be removed");
    splice->cut = at;
    add_span(&splice->put, value.start, value.end);
    return OK;
}

Status patch_json(const char *text, size_t length, const char *pointer, const char *value,
                  Text *patched) {
    TRY(check_pointer(pointer));
    const size_t bom = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    const TextSpan root = scan_document((TextSpan){text + bom, text + length}, PATCH_MAX_DEPTH);
    if (!root.start)
        return FAIL("the text is not JSON, or is nested more than %d deep", PATCH_MAX_DEPTH);
    int room = PATCH_MAX_DEPTH;
    for (const char *at = pointer; *at; at++)
        room -= *at == '/';
    const TextSpan new =
        value ? scan_document((TextSpan){value, value + strlen(value)}, room) : (TextSpan){0};
    if (value && !new.start)
        return FAIL("the new value is not JSON, or would be nested more than %d deep",
                    PATCH_MAX_DEPTH);

    Splice splice = {.cut = {text, text}};
    Status status = plan_splice(&splice, root, pointer, new);
    status = status.failed ? status : list_status(&splice.put);
    if (!status.failed) {
        add_span(patched, text, splice.cut.start);
        text_add_bytes(patched, text_string(&splice.put), (size_t)splice.put.count);
        add_span(patched, splice.cut.end, text + length);
        status = list_status(patched);
    }
    list_free(&splice.put);
    list_free(&splice.step);
    return status;
}
