#include "cli/inputs/fonts.h"

#include <unistd.h>

#include "cli/system.h"
#include "cli/tool.h"

enum { MAX_FONT_BYTES = 1 << 27 };

/* A book italic; then faces with more alphabets; then one that a Mac has. */
static const char *const USUAL[] = {
    "/usr/share/fonts/opentype/urw-base35/P052-Italic.otf",
    "/usr/share/fonts/urw-base35/P052-Italic.otf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
    "/System/Library/Fonts/Palatino.ttc",
};

const Lettering *fonts_load(const char *path) {
    Lettering *lettering = tool_array(1, sizeof *lettering);
    if (path)
        check_in(path, lettering_add_font(lettering, read_file(path, MAX_FONT_BYTES)));
    for (int i = 0; i < COUNT_OF(USUAL); i++)
        if (access(USUAL[i], R_OK) == 0)
            check_in(USUAL[i], lettering_add_font(lettering, read_file(USUAL[i], MAX_FONT_BYTES)));
    if (!lettering->font_count)
        die("there is no font to letter with; install fonts-urw-base35, or name one with --font");
    return lettering;
}
