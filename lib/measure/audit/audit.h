/* Whether rivers and lakes keep their promises, judged from their own figures and the ground. */
#ifndef GRABEN_MEASURE_AUDIT_AUDIT_H
#define GRABEN_MEASURE_AUDIT_AUDIT_H

#include "grid/cells.h"
#include "mosaic/water/waters.h"
#include "world/rivers/balance.h"

typedef enum {
    RULE_DESCENDS,
    RULE_ON_GROUND,
    RULE_ENDS,
    RULE_APART,
    RULE_DISCHARGE,
    RULE_LEVEL,
    RULE_NO_WALL,
    RULE_NO_FIN,
    RULE_DRAWN,
    WATER_RULES
} WaterRule;

typedef struct {
    int64_t count;
    char first[400]; /* what is wrong, and where */
} WaterFaults;

/* The caller sets the first four, and the rest starts as zeros. */
typedef struct {
    const WaterGround *ground;
    const struct Beds *beds; /* or NULL */
    const float *water_m;    /* or NULL */
    const Waters *waters;    /* each kind in the order of its ids */
    double tolerance_m;
    WaterFaults faults[WATER_RULES];
    double worst_m; /* the furthest that a reach lies off the ground */
    uint8_t *seen;  /* for each cell, the SEEN_ bits; only while the audit runs */
    double *losses; /* likewise, the most that each reach and then each lake can lose: the first in
                       the square root of a discharge, as transit_loss, and the second in m3/s */
} WaterAudit;

enum { SEEN_RIVER = 1, SEEN_LAKE = 2 };

Status water_audit(WaterAudit *audit);

typedef struct {
    int64_t cell; /* where it stands highest */
    double length_m;
    float height_m;
} Wall;

/* Adds each Wall that breaks RULE_NO_WALL or RULE_NO_FIN. The second needs no waters, only the
 * lakes' cells in `seen`. */
Status audit_find_walls(const WaterAudit *audit, WaterRule rule, List *found);

/* Its parts. */
void audit_fault(WaterAudit *audit, WaterRule rule, const WaterVertex *at, const char *format, ...)
    PRINTF_LIKE(4, 5);
Status audit_network(WaterAudit *audit, Pool *pool); /* after the lakes */
Status audit_lakes(WaterAudit *audit);
Status audit_walls(WaterAudit *audit, WaterRule rule); /* after the lakes, whose cells it reads */

static inline Vec3 audit_point(const WaterAudit *audit, const WaterVertex *vertex) {
    return point_from_world(audit->ground->frame, (Vec3){vertex->x, vertex->y, vertex->z});
}

/* Heights in files are rounded to a millimetre, and then to a float. */
static inline bool heights_agree(double a_m, double b_m) {
    return fabs(a_m - b_m) <= 0.002 + 1e-6 * fabs(a_m);
}

#endif
