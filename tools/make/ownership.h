/* What an output folder, the current one, holds beside the products of the rules: a user's files,
 * which must not be in the way, and leftovers. */
#ifndef GRABEN_MAKE_OWNERSHIP_H
#define GRABEN_MAKE_OWNERSHIP_H

#include "make/dag.h"
#include "make/forecast.h"
#include "make/snapshots.h"

/* False if every file beside the products is surely graben's, so that none can be in the way. */
bool ownership_finds_foreign(const List *receipts);

/* Dies, naming it, if a file is in the way of state/ or of `planned`, from dag_plan. */
void ownership_refuse_obstacles(const Products *products, const List *planned,
                                const Forecast *forecast);

/* Dies if an author's file lies where a rule writes. */
void ownership_refuse_sources(const Products *products, const Sources *sources);

/* Removes what graben made and no rule makes any more, and the folders that this empties. */
void ownership_remove_leftovers(const List *receipts, const Products *products,
                                const Sources *sources);

#endif
