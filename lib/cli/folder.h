/* What a folder holds. */
#ifndef GRABEN_CLI_FOLDER_H
#define GRABEN_CLI_FOLDER_H

#include "base/memory.h"

/* The names (const char *) that start and end so, in no order; none if there is no such folder.
 * The list lasts as long as the program. */
List list_folder(const char *folder, const char *start, const char *end);

#endif
