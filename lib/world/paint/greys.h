/* Grey maps, on which lighter is higher. */
#ifndef GRABEN_WORLD_PAINT_GREYS_H
#define GRABEN_WORLD_PAINT_GREYS_H

#include "world/paint/census.h"

enum { GREY_CLEAR = -1 };

typedef struct {
    int64_t width, height;
    int32_t *codes;  /* of each pixel, in the file's own depth; or GREY_CLEAR */
    int64_t *counts; /* by code */
    int64_t opaque;
    int white;     /* 255 or 65535 */
    int low, high; /* the codes that are used */
} Greys;

/* Whether an RGBA picture has no colour beyond what compression leaves. */
bool greys_are_all(const Picture *picture);

/* From an RGBA picture of its file's own depth. */
Status greys_take(const Picture *picture, Pool *pool, Greys *greys);

/* As an 8-bit RGBA picture, with the codes that are used stretched from black to white. */
Status greys_stretch(const Greys *greys, Pool *pool, Picture *picture);

/* Whether a grey picture with no grain is a field of heights, rather than flat bands or a drawing.
 */
bool greys_are_heights(const Census *smooth);

/* The lowest code that has this share of the opaque pixels at or below it. */
int greys_quantile(const Greys *greys, double share);

/* The share of the map that is lighter than a code. */
double greys_share_above(const Greys *greys, int code);

typedef struct {
    int code;           /* the lightest that is sea */
    const char *reason; /* NULL if the map shows no sign of a shore */
} GreyShore;
Status greys_find_shore(const Greys *greys, GreyShore *shore);

#endif
