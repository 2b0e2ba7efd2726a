/* Mid-ocean ridges, and the depth that the floor sinks to as it moves away from them. */
#ifndef GRABEN_WORLD_GEOLOGY_RIDGES_H
#define GRABEN_WORLD_GEOLOGY_RIDGES_H

#include "world/geology/plates_rules.h"

/* The depths that the Earth's floor would have, over a whole world with these PlateContacts. */
Status ridges_sink(const Tectonics *t, const Frame *frame, const List *contacts, float *depth_m);

#endif
