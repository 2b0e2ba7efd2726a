/* An author's map, in whatever format they saved it. */
#ifndef GRABEN_INIT_LOAD_H
#define GRABEN_INIT_LOAD_H

#include "base/text.h"

/* The file itself if it is a PNG, or else what graben to-png makes of it. It dies on failure. */
const Text *load_as_png(const char *path);

#endif
