/* What an export says of itself: its manifest, its note, and the plan that a dry run prints. */
#ifndef GRABEN_EXPORT_ENGINES_MANIFEST_H
#define GRABEN_EXPORT_ENGINES_MANIFEST_H

#include "export/engines/preview.h"

/* `rivers` and `roads` are as splines_add leaves them. */
void manifest_add(Text *text, const Region *region, const Text *rivers, const Text *roads);

/* With Windows line ends. */
void manifest_add_note(Text *note, const Region *region);

/* `clips` is why the heights that the preview saw do not fit, or NULL. */
void manifest_add_plan(Text *text, const Region *region, const Preview *preview, const char *clips,
                       int more_files, bool as_json);

/* For an engine's note: "a, b, c". */
typedef struct {
    char text[96];
} Triple;
Triple manifest_triple(EnginePoint point);

#endif
