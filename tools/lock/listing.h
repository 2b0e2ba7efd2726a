#ifndef GRABEN_LOCK_LISTING_H
#define GRABEN_LOCK_LISTING_H

#include <stdbool.h>

/* Prints a world's locks. One that is damaged is listed with the cause, so that it can be removed.
 */
void locks_list(const char *folder, bool as_json);

#endif
