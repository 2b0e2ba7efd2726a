/* What the tools of the overlay read. Each call dies on failure. */
#ifndef GRABEN_CLI_INPUTS_MARKS_H
#define GRABEN_CLI_INPUTS_MARKS_H

#include "cli/pass.h"
#include "world/earthworks/earthworks.h"

/* Any may be NULL. */
typedef struct {
    const char *marks, *overlay, *painting;
    const int64_t *seed; /* if one is asked for, the towns listed for another are passed over */
} OverlayFiles;

/* The rows of an option table for them. */
extern const SpecKey MARK_KEYS[];

// clang-format off
#define OVERLAY_OPTIONS(files) \
    {"marks", OPTION_KEYED_PATH(&(files).marks, MARK_KEYS), "the legend of marks, in JSON"}, \
    {"overlay", OPTION_PATH(&(files).overlay, "PNG"), "the painted marks; by default none"}, \
    {"painting", OPTION_PATH(&(files).painting, "PNG"), "the painting, whose size the overlay must have"}
// clang-format on

/* Dies if `out` would replace one of them. */
void overlay_refuse_output(const OverlayFiles *files, const char *out);

/* The frame of the painting, or else of the overlay, or else `otherwise`, which may be NULL if one
 * of those is given. Only its size has meaning. */
Frame overlay_pixels(const OverlayFiles *files, const Frame *otherwise);

/* Reads the legend and the painted marks of a world. `classes` names what "not_classes" may list;
 * with NULL those lists are passed over. */
Overlay *overlay_load(const OverlayFiles *files, const Frame *world, const Layer *classes);

Earthworks *earthworks_load(const char *path);

/* The works of a tile's world. */
Earthworks *earthworks_load_for(const char *path, const Frame *tile);

#endif
