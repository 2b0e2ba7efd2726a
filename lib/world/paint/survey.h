/* Guesses at what a painting means, for the first draft of its legend. */
#ifndef GRABEN_WORLD_PAINT_SURVEY_H
#define GRABEN_WORLD_PAINT_SURVEY_H

#include "grid/frame.h"
#include "world/paint/palette.h"

enum { SURVEY_MAX_CLASSES = 100 };

typedef enum { GUESS_LAND, GUESS_SEA, GUESS_STROKE } GuessKind;

typedef struct {
    uint32_t rgb; /* or COLOR_CLEAR */
    GuessKind kind;
    double share;          /* of the painting */
    double relief;         /* of land: from 0 for the flattest to 1 for the highest */
    const char *name;      /* or NULL, to be named by its kind and relief */
    const char *landscape; /* of land: the word that its colour and its place suggest, or NULL */
    double height; /* of a band of grey: its share of the highest's, which its rate follows; or 0 */
    double depth_m; /* of a sea, or 0 for the usual */
} Guess;

typedef struct {
    Guess classes[SURVEY_MAX_CLASSES]; /* the commonest first, but for thin marks at the end */
    int count;
    const char *sea_reason;
    bool is_darker_higher; /* bands of grey, of which the lightest lines the shore */
} Survey;

#define HILLS_FROM_RELIEF 0.5
#define MOUNTAINS_FROM_RELIEF 0.85

static inline const char *survey_relief_word(double relief) {
    return relief < HILLS_FROM_RELIEF       ? "plain"
           : relief < MOUNTAINS_FROM_RELIEF ? "hills"
                                            : "mountains";
}

/* Whether it has a planet's shape, and its east edge matches its west. */
bool survey_wraps(const Census *census);

/* Finds the classes of a painting in flat colours, all land but for strokes. Returns how many are
 * thin marks, which fill no square. */
int survey_flat_classes(const Census *census, Survey *survey);

/* Finds those of one with soft edges or noise, as the colours that lie on plateaus. A class whose
 * shade drifts gets several swatches. */
Status survey_soft_classes(const Census *census, Survey *survey, Palette *palette);

/* Sets the shares by the area that each class has on a map of them. */
void survey_weigh(const Frame *frame, const uint8_t *classes, Survey *survey);

/* A swatch for each class. */
void survey_palette(const Survey *survey, Palette *palette);

/* The class whose colour is nearest, or -1. Only COLOR_CLEAR is near the transparent class. */
int survey_nearest(const Survey *survey, uint32_t rgb);

#endif
