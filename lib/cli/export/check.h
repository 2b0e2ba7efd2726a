/* The checks of an export's folder and of a picture. Each prints its findings, and returns whether
 * all is well. `source` is the ground that it was made from, or NULL. */
#ifndef GRABEN_CLI_EXPORT_CHECK_H
#define GRABEN_CLI_EXPORT_CHECK_H

#include "cli/tool.h"
#include "export/engines/verify.h"

/* For a kind of export that is not an engine's, it runs `graben-KIND --check`. */
bool export_check(const Command *command, const char *folder, const char *source);

/* `window_m` starts with NaN for all of the ground. */
bool picture_check(const Command *command, const char *path, const char *source,
                   const double window_m[4], double least_share);

/* Reads an engine's manifest and tiles into a verifier that has its loader and its ground. */
void export_verify_region(Verifier *verifier, const char *folder, const List *entries);

#endif
