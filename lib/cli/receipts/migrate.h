/* The migration of an output folder from the first release, which kept no receipts. */
#ifndef GRABEN_CLI_RECEIPTS_MIGRATE_H
#define GRABEN_CLI_RECEIPTS_MIGRATE_H

#include <stdbool.h>

bool migration_is_needed(void);

/* If the current folder is one, the ledger assumes a receipt for each file that has the name and
 * the opening bytes of a product, of a stage that was then switched on. It writes nothing. */
void migration_recognise(void);

#endif
