/* libgraben, for C and C++: ground, scattered things, rivers and lakes, read from a world's output
 * folder. Start at mosaic/mosaic.h. graben-install(7) says how to link it. */
#ifndef GRABEN_H
#define GRABEN_H

#include <math.h>
#include <stdio.h>

/* Engines and test frameworks have their own uses for these names. */
#pragma push_macro("OK")
#pragma push_macro("FAIL")
#undef OK
#undef FAIL

#ifdef __cplusplus
extern "C" {
#endif

#include "grid/columns.h"
#include "grid/read.h"
#include "grid/write.h"
#include "mosaic/mosaic.h"
#include "mosaic/scatter/instances.h"
#include "mosaic/water/table.h"

#ifdef __cplusplus
}
#endif

#pragma pop_macro("OK")
#pragma pop_macro("FAIL")

#endif
