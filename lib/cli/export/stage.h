/* A hidden folder in which another's next contents gather. Each call dies on failure. */
#ifndef GRABEN_CLI_EXPORT_STAGE_H
#define GRABEN_CLI_EXPORT_STAGE_H

#include "base/memory.h"

typedef struct {
    const char *shown;          /* the folder, as the user named it */
    const char *folder, *stage; /* absolute */
    const char *aside;          /* where the folder waits, if the two cannot be exchanged at once */
} Stage;

/* Waits for any other export to the folder, and clears away what a killed one left. The stage is
 * removed when the program exits. */
const Stage *stage_open(const char *folder);

/* Makes the folders above a path in the stage. Threads may call it. */
void stage_make_parents(const char *path);

/* Gives the stage the folder's file, with its date. Threads may call it. */
void stage_carry(const char *name);

/* Gives what the stage has of that name the mode and the owner that it has in the folder, and a
 * folder its date too. */
void stage_match_mode(const char *name);

/* The relative names (const char *) of all that is under a folder. A folder's own ends in a slash,
 * and follows those of its contents. */
List stage_list(const char *folder);

/* The stage takes the folder's place, if `replace`; what is left over is removed. */
void stage_close(bool replace);

#endif
