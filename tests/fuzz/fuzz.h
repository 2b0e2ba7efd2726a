/* A function for each parser, which must survive any bytes. Where the parser accepts them, the
 * function uses the result, and holds it to what the parser promises. */
#ifndef GRABEN_TESTS_FUZZ_H
#define GRABEN_TESTS_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "grid/grid.h"

/* `text` is a copy with a NUL after its `size` bytes, which may be cut up. */
typedef Status Fuzzed(char *text, size_t size);

Fuzzed fuzz_grid, fuzz_volume, fuzz_tiles;
Fuzzed fuzz_ascii, fuzz_npy, fuzz_calc, fuzz_patch;
Fuzzed fuzz_flags, fuzz_ledger;
Fuzzed fuzz_rivers, fuzz_earthworks, fuzz_instances;

/* Runs the parser that the variable GRABEN_FUZZ names, and gives its verdict. */
Status fuzz_run(const uint8_t *data, size_t size);

_Noreturn void fuzz_broken(const char *file, int line, const char *promise);
#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_broken(__FILE__, __LINE__, #promise))

/* Writes a file in the current folder, which is a scratch one, and gives its name. */
const char *fuzz_save(const char *name, const void *bytes, size_t size);

#endif
