/* The one rule of ownership: in an output folder, graben replaces or removes only a regular file
 * that has a receipt and still holds what graben wrote. A receipt is written before its file, so a
 * killed build leaves nothing unrecorded. Names are paths from the output folder, which is the
 * current one, and a folder's name ends in a slash. Each call dies on failure. */
#ifndef GRABEN_CLI_RECEIPTS_LEDGER_H
#define GRABEN_CLI_RECEIPTS_LEDGER_H

#include "mosaic/receipt.h"

/* Set in the environment of a build's jobs, to the name of the file that each makes. */
#define LEDGER_JOB "GRABEN_JOB"

typedef struct {
    const char *name, *text;
} Receipt;

/* Whether this folder keeps receipts. One that the first release built does not yet. */
bool ledger_exists(void);

/* Takes a receipt as given, in memory, until ledger_start writes it. Call it before all else. */
void ledger_assume(const char *name, const char *lines);

/* Starts to keep receipts here, if that is not yet done. */
void ledger_start(void);

/* Every Receipt, sorted by name. */
List ledger_list(void);

/* A receipt's text, or NULL. */
const char *ledger_receipt(const char *name);

/* Whether the file is there, and graben may replace or remove it. */
bool ledger_owns(const char *name);

/* Whether the file's size or date hints that it is no longer as graben wrote it. This is quick. */
bool ledger_doubts(const Receipt *receipt);

/* Why graben may not write the file, or make the folders above it; NULL if it may. */
const char *ledger_obstacle(const char *name);

/* Says that a file is about to be written, and makes its folders. It refuses an obstacle. */
void ledger_begin(const char *name);

/* Says that it is whole. `lines` join its receipt. */
void ledger_finish(const char *name, const char *lines);

/* ledger_begin and ledger_finish in one, for a file of state/ that is written next. */
void ledger_claim(const char *name);

/* Puts back an earlier receipt, or with NULL forgets the file. */
void ledger_restore(const char *name, const char *text);

/* Removes the file if it is graben's, or the folder if that is empty too, and forgets it. A folder
 * that stays is not forgotten. Returns whether it is gone. */
bool ledger_remove(const char *name);

/* Removes what killed writers of receipts, and of the files of state/, left. */
void ledger_remove_temporaries(void);

/* The folder part of a name, with its slash; "" at the top. */
const char *folder_of_name(const char *name);

#endif
