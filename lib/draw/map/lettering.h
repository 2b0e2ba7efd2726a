/* Text on a canvas, through FreeType. Only tools in tools/atlas.mk's list may use it. */
#ifndef GRABEN_DRAW_MAP_LETTERING_H
#define GRABEN_DRAW_MAP_LETTERING_H

#include "base/text.h"
#include "draw/map/canvas.h"

enum { LETTERING_MAX_FONTS = 8 };

/* Starts as {0}. Each letter comes from the first font that has it. */
typedef struct {
    struct FT_LibraryRec_ *library;
    struct FT_FaceRec_ *fonts[LETTERING_MAX_FONTS];
    int font_count;
} Lettering;

typedef struct {
    double size;     /* of the em, in pixels */
    double tracking; /* more space after each letter, in ems */
    double spread;   /* pixels by which the letters are thickened, for a halo */
} Type;

/* The bytes of a TrueType or OpenType file, which must outlive the lettering. */
Status lettering_add_font(Lettering *lettering, const Text *file);
/* Whether the fonts have every letter of some UTF-8. */
bool lettering_covers(const Lettering *lettering, const char *text);

double lettering_width(const Lettering *lettering, const char *text, Type type);

/* `start` is the west end of the baseline. */
void stencil_text(Canvas *canvas, const Lettering *lettering, const char *text, Type type,
                  Vec2 start);

/* The same, with `along` of its width, from 0 to 1, to the west of `at`. */
void stencil_aligned(Canvas *canvas, const Lettering *lettering, const char *text, Type type,
                     Vec2 at, double along);

#endif
