/* Finds where the parts of a JSON text lie. It builds no values. */
#ifndef GRABEN_STUDIO_SCAN_H
#define GRABEN_STUDIO_SCAN_H

#include "base/text.h"

typedef struct {
    const char *start, *end;
} Span;

/* An element of a list has an empty key, at the start of its value. */
typedef struct {
    Span lead; /* the white space before it */
    Span key, value;
} Member;

/* The one value in `text`, or a span of NULLs if it is not JSON nested at most `depth` deep. */
Span scan_document(Span text, int depth);

/* Steps `member`, which starts as {0}, through an object or list that scan_document accepted. */
bool scan_next_member(Span container, Member *member);

/* Whether a quoted key spells the `length` bytes of `name`. */
bool scan_key_is(Span key, const char *name, size_t length);

#endif
