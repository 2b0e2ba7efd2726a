/* A contact sheet: small copies of pictures in rows, each with a caption. */
#ifndef GRABEN_DRAW_RELIEF_CONTACT_H
#define GRABEN_DRAW_RELIEF_CONTACT_H

#include "formats/picture.h"

typedef struct {
    int64_t columns, width, height; /* the last two are of one small picture */
    Picture picture;                /* 8-bit RGB */
} Contact;

/* Lays out `count` places of the shape of `model`, `side` pixels along their longer side. With 0
 * `columns`, it takes as many as make the sheet about the shape of a screen. */
Status contact_start(const Picture *model, int64_t count, int64_t columns, int64_t side, Pool *pool,
                     Contact *sheet);

/* Fits an 8-bit RGBA picture into a place. Captions are drawn in capitals; what is not a letter, a
 * digit or one of "-.," is left blank. */
void contact_put(const Contact *sheet, int64_t place, const Picture *picture, const char *caption);

#endif
