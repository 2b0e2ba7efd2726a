/* What an author's map means: the guesses, the flags that overrule them, and what is said of them.
 */
#ifndef GRABEN_INIT_GUESS_H
#define GRABEN_INIT_GUESS_H

#include "world/paint/draft.h"
#include "world/paint/greys.h"
#include "world/paint/reading.h"

enum { AS_GUESSED = -1, AS_CLASSES, AS_UPLIFT };

/* What the author said. */
typedef struct {
    const char *path;
    const char *sea;    /* or NULL */
    int64_t sea_level;  /* or -1 */
    int as, projection; /* each is -1 for a guess */
    bool no_wrap;
} Told;

typedef struct {
    const Text *png;     /* the map as it came */
    const Text *redrawn; /* in flat colours, if a legend alone cannot say what it means; or NULL */
    Text proof;
    int64_t width, height;
    Reading *reading; /* NULL for a grey map of uplift, which has the rest */
    Greys greys;
    GreyShore shore;
    int summit;
} Guessed;

/* Sets the draft's wrap and sphere, and for a grey map its shore and summit. It dies on a guess of
 * no land. */
void guess_map(const Told *told, Draft *draft, Guessed *guessed);

void report_guesses(const Told *told, const Draft *draft, const Guessed *guessed);

#endif
