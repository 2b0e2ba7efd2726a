/* A world whose valleys are kept, after an edit. graben-revise(1) describes the method. */
#ifndef GRABEN_WORLD_MEET_REVISE_H
#define GRABEN_WORLD_MEET_REVISE_H

#include "world/meet/digest.h"
#include "world/meet/rework.h"

typedef struct {
    const Frame *frame; /* of the world as it was kept */
    Solved ground;      /* over that frame */
    const Grid *digest;
    bool law_differs;
} Valleys;

/* The results go in `ground`, which is the valleys' own if their frame is the rates', and is
 * otherwise zeroed. */
Status revise(const SolveOptions *options, const SolvedFrom *rates, const Valleys *valleys,
              Solved ground, ReworkReport *report);

#endif
