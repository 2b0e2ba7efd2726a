/* The rules that reaches and lakes keep together: where they end, and what they carry. */
#include "measure/audit/audit.h"

#include <stdlib.h>

#include "world/rivers/crossings.h"

#define DISCHARGE_SLACK 1e-5 /* a share that covers the rounding of a few floats */
#define TRICKLE_M3_S 1e-15   /* and what rounding leaves of a river that has dried up */

/* A reach, or after all of those, a lake. */
typedef struct {
    double given_m3_s;
    int64_t first_below, count_below;
    int64_t waiting; /* for those that flow into it */
} Member;

typedef struct {
    WaterAudit *audit;
    const Waters *waters;
    Member *members;
} Web;

static int compare_reach(const void *id, const void *reach) {
    return COMPARE(*(const int64_t *)id, ((const Reach *)reach)->id);
}

static int compare_lake(const void *id, const void *lake) {
    return COMPARE(*(const int64_t *)id, ((const Lake *)lake)->id);
}

static const void *find(const List *list, size_t size, int64_t id,
                        int (*compare)(const void *, const void *)) {
    return list->count ? bsearch(&id, list->items, (size_t)list->count, size, compare) : NULL;
}

static const Reach *find_reach(const Waters *waters, int64_t id) {
    return find(&waters->reaches, sizeof(Reach), id, compare_reach);
}

static bool is_less(double a_m3_s, double b_m3_s) {
    return a_m3_s < b_m3_s * (1 - DISCHARGE_SLACK) - TRICKLE_M3_S;
}

static bool meet(const Web *web, const WaterVertex *a, const WaterVertex *b) {
    const double east_m = seam_offset(b->x, a->x, web->waters->wrap_m);
    return fmax(fabs(east_m), fabs(a->y - b->y)) <=
               JOIN_CELLS * web->audit->ground->frame->cell_m &&
           heights_agree(a->z, b->z);
}

static bool is_on_lake(const Web *web, const Lake *lake, const WaterVertex *v) {
    const double x = v->x - seam_shift(v->x - lake->box.west, web->waters->wrap_m);
    return heights_agree(v->z, lake->level_m) && lake_contains(web->waters, lake, x, v->y);
}

static bool is_at_edge(const WaterGround *g, Vec3 point) {
    for (int i = 0; i < 9; i++) {
        const int64_t cell = frame_cell(g->frame, nearest_i64(point.x) + i % 3 - 1,
                                        nearest_i64(point.y) + i / 3 - 1);
        if (cell < 0 || isnan(g->height[cell]))
            return true;
    }
    return false;
}

static void link_to(const Web *web, Member *member, int64_t first, int64_t count, double m3_s) {
    member->first_below = first;
    member->count_below = count;
    for (int64_t i = first; i < first + count; i++) {
        web->members[i].given_m3_s += m3_s;
        web->members[i].waiting++;
    }
}

/* Returns whether it does end where it says. Arms have consecutive ids. */
static bool link_reach(const Web *web, const Reach *reach, Member *member) {
    const Waters *waters = web->waters;
    const WaterGround *g = web->audit->ground;
    const WaterVertex *foot = waters_vertex(waters, reach->first + reach->count - 1);
    const int64_t cell = frame_cell_at(g->frame, audit_point(web->audit, foot));
    if (reach->into == INTO_SEA)
        return cell >= 0 && g->land && !g->land[cell] && heights_agree(foot->z, 0);
    if (reach->into == INTO_EDGE)
        return is_at_edge(g, audit_point(web->audit, foot));
    if (reach->into == INTO_LAKE) {
        const Lake *lake = find(&waters->lakes, sizeof(Lake), reach->into_id, compare_lake);
        if (lake)
            link_to(web, member, waters->reaches.count + (lake - waters_lake(waters, 0)), 1,
                    reach->discharge_m3_s);
        return lake && is_on_lake(web, lake, foot);
    }
    bool meets = reach->into == INTO_REACH && reach->arms > 0;
    for (int64_t arm = 0; meets && arm < reach->arms; arm++) {
        const Reach *below = find_reach(waters, reach->into_id + arm);
        meets = below && meet(web, foot, waters_vertex(waters, below->first));
    }
    if (meets)
        link_to(web, member, find_reach(waters, reach->into_id) - waters_reach(waters, 0),
                reach->arms, reach->discharge_m3_s);
    return meets;
}

static bool link_lake(const Web *web, const Lake *lake, Member *member) {
    if (lake->into != INTO_REACH)
        return lake->into == INTO_GROUND || lake->into == INTO_EDGE || lake->into == INTO_NONE;
    const Reach *below = find_reach(web->waters, lake->into_id);
    if (below)
        link_to(web, member, below - waters_reach(web->waters, 0), 1, lake->discharge_m3_s);
    return below && is_on_lake(web, lake, waters_vertex(web->waters, below->first));
}

/* What is given to a fork is given to each arm, so it is the arms together that must equal it. */
static void audit_reach_flow(const Web *web, const Reach *reach, const Member *member) {
    const WaterVertex *head = waters_vertex(web->waters, reach->first);
    const double root = sqrt(reach->inflow_m3_s) - web->audit->losses[member - web->members];
    if (is_less(reach->discharge_m3_s, root > 0 ? root * root : 0) || !(reach->inflow_m3_s >= 0))
        audit_fault(web->audit, RULE_DISCHARGE, head, "reach %d falls from %.7g to %.7g m3/s",
                    reach->id, reach->inflow_m3_s, reach->discharge_m3_s);
    if (reach->into != INTO_REACH || !member->count_below)
        return;
    double taken_m3_s = 0;
    for (int64_t i = 0; i < member->count_below; i++)
        taken_m3_s += waters_reach(web->waters, member->first_below + i)->inflow_m3_s;
    const double given_m3_s = web->members[member->first_below].given_m3_s;
    if (is_less(taken_m3_s, given_m3_s) || is_less(given_m3_s, taken_m3_s))
        audit_fault(web->audit, RULE_DISCHARGE, head + reach->count - 1,
                    "%.7g m3/s arrive and %.7g go on at the foot of reach %d", given_m3_s,
                    taken_m3_s, reach->id);
}

static void audit_lake_flow(const Web *web, const Lake *lake, const Member *member) {
    const double out_m3_s = member->count_below
                                ? waters_reach(web->waters, member->first_below)->inflow_m3_s
                                : lake->discharge_m3_s;
    const WaterVertex *shore = waters_vertex(web->waters, lake->first);
    const double loss_m3_s = member->count_below || lake->into == INTO_GROUND
                                 ? web->audit->losses[member - web->members]
                                 : 0;
    if (is_less(out_m3_s + loss_m3_s, fmax(member->given_m3_s, lake->discharge_m3_s)))
        audit_fault(web->audit, RULE_DISCHARGE, shore, "lake %d takes %.7g m3/s and gives %.7g",
                    lake->id, fmax(member->given_m3_s, lake->discharge_m3_s), out_m3_s);
    if (lake->into == INTO_GROUND && member->waiting)
        audit_fault(web->audit, RULE_ENDS, shore, "a reach enters lake %d and none leaves",
                    lake->id);
}

/* Takes away what nothing flows into, again and again. What is left is a loop. */
static Status audit_loops(const Web *web, int64_t count, Pool *pool) {
    int64_t *queue = POOL_ARRAY(pool, int64_t, count), queued = 0;
    TRY(pool_status(pool));
    for (int64_t i = 0; i < count; i++)
        if (!web->members[i].waiting)
            queue[queued++] = i;
    while (queued) {
        const Member *member = &web->members[queue[--queued]];
        for (int64_t i = member->first_below; i < member->first_below + member->count_below; i++)
            if (--web->members[i].waiting == 0)
                queue[queued++] = i;
    }
    for (int64_t i = 0; i < web->waters->reaches.count; i++) {
        const Reach *reach = waters_reach(web->waters, i);
        if (web->members[i].waiting)
            audit_fault(web->audit, RULE_ENDS, waters_vertex(web->waters, reach->first),
                        "reach %d flows in a loop", reach->id);
    }
    return OK;
}

Status audit_network(WaterAudit *audit, Pool *pool) {
    const Waters *waters = audit->waters;
    const int64_t reaches = waters->reaches.count, count = reaches + waters->lakes.count;
    const Web web = {audit, waters, POOL_ARRAY(pool, Member, count)};
    TRY(pool_status(pool));
    for (int64_t i = 0; i < reaches; i++) {
        const Reach *reach = waters_reach(waters, i);
        if (!link_reach(&web, reach, &web.members[i]))
            audit_fault(audit, RULE_ENDS, waters_vertex(waters, reach->first + reach->count - 1),
                        "reach %d does not meet the %s that it flows into", reach->id,
                        into_word(reach->into));
    }
    for (int64_t i = reaches; i < count; i++) {
        const Lake *lake = waters_lake(waters, i - reaches);
        if (!link_lake(&web, lake, &web.members[i]))
            audit_fault(audit, RULE_ENDS, waters_vertex(waters, lake->first),
                        "lake %d does not meet the %s that it flows into", lake->id,
                        into_word(lake->into));
    }
    for (int64_t i = 0; i < reaches; i++)
        audit_reach_flow(&web, waters_reach(waters, i), &web.members[i]);
    for (int64_t i = reaches; i < count; i++)
        audit_lake_flow(&web, waters_lake(waters, i - reaches), &web.members[i]);
    return audit_loops(&web, count, pool);
}
