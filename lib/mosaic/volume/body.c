#include "mosaic/volume/body.h"

#include "grid/bilinear.h"
#include "grid/extent.h"

#define SHORT_OF_CELLS 1e-3 /* where a move that is barred ends */

const char *footing_name(Footing footing) {
    static const char *const NAMES[] = {"firm", "steep", "low", "rock", "drop", "none"};
    return NAMES[footing];
}

static double cell_m_of(const Probe *probe) {
    return mosaic_frame(underground_mosaic(probe->underground))->cell_m;
}

static double shared_m(Gap a, Gap b) {
    return m_of_steps(min_i64(a.roof, b.roof) - max_i64(a.floor, b.floor));
}

/* Of the gaps of a cell that touch `gap`, the one whose floor is nearest to its own. */
static Footing find_beside(Probe *probe, Cell cell, Gap gap, Gap *found) {
    Gap gaps[COLUMN_MAX_SLABS];
    const int count = probe_gaps(probe, cell, gaps);
    int64_t nearest = INT64_MAX;
    for (int i = 0; i < count; i++) {
        const int64_t apart = max_i64(gaps[i].floor - gap.floor, gap.floor - gaps[i].floor);
        if (shared_m(gap, gaps[i]) > 0 && apart < nearest) {
            nearest = apart;
            *found = gaps[i];
        }
    }
    return !count ? FOOTING_NONE : nearest == INT64_MAX ? FOOTING_ROCK : FOOTING_FIRM;
}

/* NaN for a wall. */
static double rise_m(Probe *probe, Cell cell, Gap gap, int east, int north) {
    Gap beside = gap;
    return find_beside(probe, (Cell){cell.east + east, cell.north + north}, gap, &beside) ==
                   FOOTING_FIRM
               ? m_of_steps(beside.floor - gap.floor)
               : NAN;
}

/* The rise over one cell. A wall, a step or a drop on one side is not part of the slope, and
 * neither is the other bank of a trench. */
static double tilt_m(double ahead_m, double behind_m, double steepest_m) {
    const bool ahead = fabs(ahead_m) <= steepest_m, behind = fabs(behind_m) <= steepest_m;
    if (ahead != behind && (ahead_m < 0) == (behind_m < 0))
        return 0;
    const double tilt = ahead == behind ? (ahead_m - behind_m) / 2 : ahead ? ahead_m : -behind_m;
    return isnan(tilt) ? 0 : tilt;
}

Footing body_footing(Probe *probe, const Walker *body, Cell cell, Gap gap) {
    if (shared_m(gap, gap) < body->head_m)
        return FOOTING_LOW;
    const double steepest_m = body->steepest[gap.material] * cell_m_of(probe);
    const double west_m = rise_m(probe, cell, gap, -1, 0);
    const double east = tilt_m(rise_m(probe, cell, gap, 1, 0), west_m, steepest_m);
    const double north =
        tilt_m(rise_m(probe, cell, gap, 0, 1), rise_m(probe, cell, gap, 0, -1), steepest_m);
    return east * east + north * north <= steepest_m * steepest_m ? FOOTING_FIRM : FOOTING_STEEP;
}

Footing body_step(Probe *probe, const Walker *body, Cell from, Gap gap, Cell to, Gap *next) {
    const Footing found = find_beside(probe, to, gap, next);
    if (found != FOOTING_FIRM)
        return found;
    const Footing footing = body_footing(probe, body, to, *next);
    const double steepest = fmin(body->steepest[gap.material], body->steepest[next->material]);
    const double up_m = m_of_steps(next->floor - gap.floor);
    if (footing != FOOTING_STEEP && fabs(up_m) > fmax(body->step_m, steepest * cell_m_of(probe)))
        return up_m > 0 ? FOOTING_ROCK : FOOTING_DROP;
    if (footing != FOOTING_FIRM)
        return footing;
    Gap back = gap;
    find_beside(probe, from, *next, &back);
    return shared_m(gap, *next) >= body->head_m && back.floor == gap.floor ? FOOTING_FIRM
                                                                           : FOOTING_LOW;
}

/* Where the floor breaks off, its own slope carries on to the edge of the cell. */
static double floor_at(Probe *probe, const Walker *body, const Stance *stance) {
    const double cell_m = cell_m_of(probe);
    const Cell cell = stance->cell;
    const double off[] = {stance->east_m / cell_m - (double)cell.east - 0.5,
                          stance->north_m / cell_m - (double)cell.north - 0.5};
    const int east = off[0] < 0 ? -1 : 1, north = off[1] < 0 ? -1 : 1;
    const double most_m = body->steepest[stance->gap.material] * cell_m;
    double rises[4] = {0};
    bool is_steep = false;
    for (int axis = 0; axis < 2; axis++) {
        const double ahead = rise_m(probe, cell, stance->gap, axis ? 0 : east, axis ? north : 0);
        const double behind = rise_m(probe, cell, stance->gap, axis ? 0 : -east, axis ? -north : 0);
        const double tilt = tilt_m(ahead, behind, most_m);
        is_steep |= fabs(tilt) > most_m;
        rises[1 + axis] = fabs(ahead) <= most_m || fabs(tilt) > most_m ? ahead : tilt;
    }
    const double corner = rise_m(probe, cell, stance->gap, east, north),
                 plane = rises[1] + rises[2];
    rises[3] = fabs(corner - plane) <= most_m || (is_steep && !isnan(corner)) ? corner : plane;
    double factors[4], floor_m = m_of_steps(stance->gap.floor);
    bilinear_factors(fabs(off[0]), fabs(off[1]), factors);
    for (int i = 1; i < 4; i++)
        floor_m += factors[i] * rises[i];
    return floor_m;
}

Stance body_stand(Probe *probe, const Walker *body, double east_m, double north_m, double feet_m) {
    const Stance none = {east_m, north_m, NAN,
                         underground_cell(probe->underground, east_m, north_m),
                         .footing = FOOTING_ROCK};
    Stance stance = none;
    Gap gaps[COLUMN_MAX_SLABS];
    const int count = probe_gaps(probe, stance.cell, gaps);
    for (int i = count - 1; i >= 0 && (gaps[i].roof == SKY || feet_m < m_of_steps(gaps[i].roof));
         i--) {
        stance.gap = gaps[i];
        stance.floor_m = floor_at(probe, body, &stance);
        if (stance.floor_m <= feet_m + body->step_m) {
            stance.footing = body_footing(probe, body, stance.cell, stance.gap);
            return stance;
        }
    }
    stance = none;
    stance.footing = count ? FOOTING_ROCK : FOOTING_NONE;
    return stance;
}

/* The share of a move at which it leaves a cell along one axis. */
static double leaves_at(double start, double end, int64_t cell, int64_t last) {
    return cell == last ? INFINITY : ((double)(cell + (last > cell)) - start) / (end - start);
}

static double held_in(double metres, int64_t cell, double cell_m) {
    return fmin(fmax(metres, ((double)cell + SHORT_OF_CELLS) * cell_m),
                ((double)cell + 1 - SHORT_OF_CELLS) * cell_m);
}

Stance body_move(Probe *probe, const Walker *body, Stance from, double east_m, double north_m) {
    if (isnan(from.floor_m))
        return from;
    const Frame *frame = mosaic_frame(underground_mosaic(probe->underground));
    const double way_m = east_m - from.east_m;
    east_m += frame_offset_m(frame, way_m) - way_m;
    const double cell_m = cell_m_of(probe);
    const Cell last = underground_cell(probe->underground, east_m, north_m);
    Stance stance = {east_m,    north_m,  NAN,
                     from.cell, from.gap, body_footing(probe, body, from.cell, from.gap)};
    while (stance.cell.east != last.east || stance.cell.north != last.north) {
        Cell next = stance.cell;
        const double across =
            leaves_at(from.east_m / cell_m, east_m / cell_m, next.east, last.east);
        const double up =
            leaves_at(from.north_m / cell_m, north_m / cell_m, next.north, last.north);
        if (across <= up)
            next.east += last.east > next.east ? 1 : -1;
        else
            next.north += last.north > next.north ? 1 : -1;
        Gap gap;
        stance.footing = body_step(probe, body, stance.cell, stance.gap, next, &gap);
        if (stance.footing != FOOTING_FIRM) {
            const double share = fmin(across, up);
            stance.east_m =
                held_in(from.east_m + share * (east_m - from.east_m), stance.cell.east, cell_m);
            stance.north_m =
                held_in(from.north_m + share * (north_m - from.north_m), stance.cell.north, cell_m);
            break;
        }
        stance.cell = next;
        stance.gap = gap;
    }
    stance.floor_m = floor_at(probe, body, &stance);
    return stance;
}
