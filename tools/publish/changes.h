/* The account that a release gives of how it differs from the one before. Calls die on failure. */
#ifndef GRABEN_PUBLISH_CHANGES_H
#define GRABEN_PUBLISH_CHANGES_H

#include "base/text.h"

#define CHANGES_TEXT "changes.txt"
#define CHANGES_PICTURE "changes.png"
#define CHANGES_SETTINGS "settings.txt"

typedef struct {
    const char *before;           /* the last release's folder, or NULL */
    List added, changed, removed; /* of const char * */
    List problems;                /* likewise */
} Changes;

/* The text of each problem in the draft's stats.json. */
List changes_read_problems(void);

/* Writes the text in the draft, and the picture if the draft has a preview. Returns the text. */
const Text *changes_write(const Changes *changes);

/* Runs a graben tool, whose words end with NULL, and appends what it says. Returns its status, 0 or
 * 1. */
int run_tool(const char *const *words, Text *said);

#endif
