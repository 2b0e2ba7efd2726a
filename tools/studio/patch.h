/* Changes one value in the text of a JSON file, and leaves every other byte as it was. */
#ifndef GRABEN_STUDIO_PATCH_H
#define GRABEN_STUDIO_PATCH_H

#include "base/text.h"

enum { PATCH_MAX_DEPTH = 64 };

/* Appends to `patched` the `length` bytes of `text`, with the value at `pointer` (RFC 6901) set to
 * the JSON text `value`, or removed if that is NULL. A new member goes last, laid out like the one
 * before it, and missing parents are made. Removing what is absent changes nothing.
 *
 * It fails, appending nothing, unless both texts and the result are JSON nested at most
 * PATCH_MAX_DEPTH deep, and if a key on the way is given twice. */
Status patch_json(const char *text, size_t length, const char *pointer, const char *value,
                  Text *patched);

#endif
