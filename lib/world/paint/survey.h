/* Guesses at what a painting means, for the first draft of its legend. */
#ifndef GRABEN_WORLD_PAINT_SURVEY_H
#define GRABEN_WORLD_PAINT_SURVEY_H

#include "world/paint/census.h"

enum { SURVEY_MAX_CLASSES = 96 };

typedef enum { GUESS_LAND, GUESS_SEA, GUESS_STROKE } GuessKind;

typedef struct {
    uint32_t rgb; /* or COLOR_CLEAR */
    GuessKind kind;
    double share;     /* of the painting */
    double relief;    /* of land: from 0 for the flattest to 1 for the highest */
    const char *name; /* or NULL, to be named by its kind and relief */
    double depth_m;   /* of a sea, or 0 for the usual */
} Guess;

typedef struct {
    Guess classes[SURVEY_MAX_CLASSES]; /* the commonest first, but for thin marks at the end */
    int count;
    const char *sea_reason;
} Survey;

bool survey_is_grey(const Census *census);

/* Whether it is shades of grey that blend into each other, and so a map of rates. */
bool survey_is_gradient(const Census *census);

/* Whether it has a planet's shape, and its east edge matches its west. */
bool survey_wraps(const Census *census);

/* Finds the painting's classes, all land but for strokes. */
void survey_classes(const Census *census, Survey *survey);

/* The class whose colour is nearest, or -1. Only COLOR_CLEAR is near the transparent class. */
int survey_nearest(const Survey *survey, uint32_t rgb);

void survey_guess_sea(Survey *survey);

/* Ranks the land by colour and by how much it keeps away from the sea. */
Status survey_guess_relief(const Census *census, Survey *survey);

#endif
