/* Tinted relief: colour by height, lit by a hillshade, with water coloured by depth. */
#ifndef GRABEN_DRAW_RELIEF_TINT_H
#define GRABEN_DRAW_RELIEF_TINT_H

#include "draw/relief/generalise.h"

#define TINT_PERCENTILE 99.8

typedef struct {
    const Frame *frame;
    const float *height;
    const uint8_t *land;     /* or NULL: the sea is then what lies at or below 0 m */
    const float *depth;      /* or NULL */
    const uint8_t *sediment; /* or NULL: where the land is sand */
    const float *water;      /* or NULL: the depth of rivers and lakes */
    const uint8_t *cover;    /* or NULL: the share of each cell, out of 255, that they cover */
    const uint8_t *biome;    /* or NULL */
    const uint8_t *sea_ice;  /* or NULL: the months for which the sea is frozen */
    const uint8_t *salt;     /* or NULL: where the land is a salt pan */
    const float *ice, *dune, *lava; /* or NULL: their depths */
    Emphasis emphasis; /* of the shade. Where it exaggerates, the biomes tint the lowlands */
    const uint8_t *shade;
    double altitude_deg; /* of the light that made the shade */
} Relief;

/* The land's height at TINT_PERCENTILE, for want of a stated ceiling. */
Status tint_ceiling(const Relief *relief, double *top_m);

/* Snow lies at `top_m`. No-data is black. */
Status tint_relief(const Relief *relief, double top_m, uint8_t *rgb);

#endif
