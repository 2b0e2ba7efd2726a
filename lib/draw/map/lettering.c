#include "draw/map/lettering.h"

#include <math.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

/* FreeType counts in 64ths of a pixel. Hinting is off, since it differs between its versions. */
enum { UNITS = 64, LOADING = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP };

Status lettering_add_font(Lettering *lettering, const Text *file) {
    if (lettering->font_count == LETTERING_MAX_FONTS)
        return FAIL("a map can use at most %d fonts", LETTERING_MAX_FONTS);
    if (!lettering->library && FT_Init_FreeType(&lettering->library))
        return FAIL("FreeType did not start");
    FT_Face *font = &lettering->fonts[lettering->font_count];
    if (FT_New_Memory_Face(lettering->library, file->items, file->count, 0, font) ||
        !FT_IS_SCALABLE(*font))
        return FAIL("not a font of outlines; give a TrueType or OpenType file");
    lettering->font_count++;
    return OK;
}

static uint32_t next_letter(const char **text) {
    const uint32_t first = (uint8_t)(*(*text)++);
    int more = (first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    uint32_t letter = more ? first & (0x3fU >> more) : first;
    for (; more && **text; more--)
        letter = letter << 6 | ((uint8_t)(*(*text)++) & 0x3f);
    return letter;
}

static FT_Face font_with(const Lettering *lettering, uint32_t letter) {
    for (int i = 0; i < lettering->font_count; i++)
        if (FT_Get_Char_Index(lettering->fonts[i], letter))
            return lettering->fonts[i];
    return NULL;
}

bool lettering_covers(const Lettering *lettering, const char *text) {
    while (*text)
        if (!font_with(lettering, next_letter(&text)))
            return false;
    return true;
}

static void stencil_glyph(Canvas *canvas, FT_GlyphSlot glyph, double spread, Vec2 at) {
    const FT_Pos wider = (FT_Pos)(spread * UNITS);
    const double column = floor(at.x), row = floor(at.y + 0.5);
    FT_Outline_Embolden(&glyph->outline, 2 * wider);
    FT_Outline_Translate(&glyph->outline, (FT_Pos)((at.x - column) * UNITS) - wider, -wider);
    if (FT_Render_Glyph(glyph, FT_RENDER_MODE_NORMAL))
        return;
    const FT_Bitmap *bitmap = &glyph->bitmap;
    for (int64_t y = 0; y < bitmap->rows; y++)
        for (int64_t x = 0; x < bitmap->width; x++)
            stencil_pixel(canvas, (int64_t)column + glyph->bitmap_left + x,
                          (int64_t)row - glyph->bitmap_top + y,
                          (float)bitmap->buffer[y * bitmap->pitch + x] / 255);
}

/* Gives the width, and draws if there is a canvas. */
static double set_text(Canvas *canvas, const Lettering *lettering, const char *text, Type type,
                       Vec2 start) {
    double width = 0;
    while (*text) {
        const uint32_t letter = next_letter(&text);
        FT_Face font = font_with(lettering, letter);
        font = font ? font : lettering->fonts[0];
        if (!font || FT_Set_Char_Size(font, 0, (FT_F26Dot6)(type.size * UNITS), 72, 72) ||
            FT_Load_Char(font, letter, LOADING))
            continue;
        const double advance = (double)font->glyph->advance.x / UNITS;
        if (canvas)
            stencil_glyph(canvas, font->glyph, type.spread, (Vec2){start.x + width, start.y});
        width += advance + (*text ? type.tracking * type.size : 0);
    }
    return width;
}

double lettering_width(const Lettering *lettering, const char *text, Type type) {
    return set_text(NULL, lettering, text, type, (Vec2){0, 0});
}

void stencil_text(Canvas *canvas, const Lettering *lettering, const char *text, Type type,
                  Vec2 start) {
    set_text(canvas, lettering, text, type, start);
}

void stencil_aligned(Canvas *canvas, const Lettering *lettering, const char *text, Type type,
                     Vec2 at, double along) {
    at.x -= along * lettering_width(lettering, text, type);
    stencil_text(canvas, lettering, text, type, at);
}
