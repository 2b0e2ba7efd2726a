/* A globe as it looks from space: darker toward its rim, in a thin blue air. */
#ifndef GRABEN_DRAW_MAP_SPACE_H
#define GRABEN_DRAW_MAP_SPACE_H

#include "draw/map/canvas.h"

enum { SPACE_RGB = 0x05070d };

/* The globe is on the canvas already, over SPACE_RGB. */
void space_light_globe(Canvas *canvas, Vec2 centre, double radius);

#endif
