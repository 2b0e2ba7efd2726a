/* A hidden folder in which another's next contents gather. Each call dies on failure. */
#ifndef GRABEN_CLI_STAGE_H
#define GRABEN_CLI_STAGE_H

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

/* The relative names (const char *) of all that is under a folder and is not itself one. */
List stage_list_files(const char *folder);

/* The stage takes the folder's place, if `replace`; what is left over is removed. */
void stage_close(bool replace);

#endif
