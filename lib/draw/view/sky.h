/* The air: sunlight scattered once by molecules and by dust over a round Earth (Nishita et al.
 * 1993), with a share added for later bounces. The sun's light above the air is 1. */
#ifndef GRABEN_DRAW_VIEW_SKY_H
#define GRABEN_DRAW_VIEW_SKY_H

#include "draw/view/view.h"

enum { SKY_AROUND = 48, SKY_UP = 40 };

typedef struct {
    Vec3 to_sun;
    Vec3 sunlight, skylight; /* on ground that faces the sun, and on open level ground */
    Vec3 cloudlight;         /* the sun's, at the height of the clouds */
    Vec3 table[SKY_UP][SKY_AROUND];
    const Shot *shot;
} Sky;

void sky_make(const Shot *shot, Sky *sky);

/* What a unit direction shows, as the colour of ground that would look the same under a light of
 * 1. `blur` is the angle that a sample covers. */
Vec3 sky_color(const Sky *sky, Vec3 direction, double blur, bool with_disc);

/* A colour as the eye sees it through `distance_m` of air. */
Vec3 sky_haze(const Sky *sky, Vec3 color, Vec3 direction, double distance_m);

#endif
