/* Where more evaporates than arrives: salt lakes, and pans.
 *
 * A lake that cannot fill changes where the water goes. So the layers of lakes are rewritten, and
 * the drainage is found again from them. The last drainage is thus that of the layers as they are
 * delivered. */
#ifndef GRABEN_WORLD_RIVERS_SALT_H
#define GRABEN_WORLD_RIVERS_SALT_H

#include "world/rivers/channels.h"

/* What a cell of the layers "lake" and "lake_level" is to become. */
typedef struct {
    int64_t cell; /* on the map */
    float level_m;
    uint8_t lake;
} LakeChange;

/* Starts as {0}, but for the first. */
typedef struct {
    const uint8_t *painted; /* not 0 on the author's lakes; if NULL, all given lakes are those */
    List changes;           /* of LakeChange */
    int rounds;
    bool is_settled;
} Drying;

/* After drainage_gather. Lists the changes of one round. If there are any, make them and start the
 * drainage again. */
Status salt_dry_lakes(const Drainage *d, Drying *drying);
void salt_change_lakes(const Drying *drying, uint8_t *lake, float *level_m);

/* Spreads the pans. The reaches come first. */
Status salt_find_pans(Drainage *d, const Channels *channels, const Waters *waters);

/* Whether any pan is of salt. */
bool salt_is_anywhere(const Drainage *d);

/* Writes 1 on the pans and under the salt lakes. It starts as zeros. */
void salt_paint(const Drainage *d, float *salt);

#endif
