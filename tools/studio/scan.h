/* Finds where the parts of a JSON text lie. It builds no values. */
#ifndef GRABEN_STUDIO_SCAN_H
#define GRABEN_STUDIO_SCAN_H

#include "base/text.h"

typedef struct {
    const char *start, *end;
} TextSpan;

/* An element of a list has an empty key, at the start of its value. */
typedef struct {
    TextSpan lead; /* the white space before it */
    TextSpan key, value;
} Member;

/* The one value in `text`, or a span of NULLs if it is not JSON nested at most `depth` deep. */
TextSpan scan_document(TextSpan text, int depth);

/* Steps `member`, which starts as {0}, through an object or list that scan_document accepted. */
bool scan_next_member(TextSpan container, Member *member);

/* Whether a quoted key spells the `length` bytes of `name`. */
bool scan_key_is(TextSpan key, const char *name, size_t length);

#endif
