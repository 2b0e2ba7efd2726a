/* Rooms lie in the slots of an uneven lattice, so no two collide. Each is added with a link from an
 * earlier one, so all are connected. */
#include "tile/volume/dungeon.h"

#include "base/numeric.h"

enum {
    STREAM_DUNGEON = 0xd0e60,
    SLOTS = 15, /* along a side, with the first room in the middle */
    MIDDLE = SLOTS / 2,
    PITCH_M = 26,
    LANDING_M = 12, /* from a room's centre to the end of a stair, which clears any room */
    FLOOR_M = 8,
    TALLEST_M = 6,
    COVER_M = 8, /* over the tallest room, since a tile's gullies cut into it */
    LEAD_M = 12, /* the stair starts in the air, to meet a tile's ground wherever that lies */
    SHORTEST_STAIR_M = 16,
    LONGEST_STAIR_M = 140,
    FREE = 0,
    STAIRWELL = -1,
};

#define LOOP_CHANCE 0.22
#define CROSSING_CHANCE 0.3
#define APART_M 44.0 /* a slot is this much nearer to its own entrance than to another */

static const int WAYS[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

typedef struct {
    int x, y, floor;
} Slot;

typedef struct {
    const CoarseGround *coarse;
    const Entrance *entrances;
    int64_t entrance_count;
    Dungeon *dungeon;
    uint32_t dice;
    int lines[2][SLOTS], first_up;                   /* of the slots' centres */
    int16_t slots[DUNGEON_MAX_FLOORS][SLOTS][SLOTS]; /* one more than a room's index */
    Slot places[DUNGEON_MAX_ROOMS];
} Architect;

static int pick(Architect *architect, int count) {
    return (int)dice_roll(&architect->dice, 0, count);
}

static bool has_room_at(const Architect *architect, Offset centre) {
    const Dungeon *dungeon = architect->dungeon;
    const Vec2 at = vec2_step(dungeon->origin, (Vec2){centre.east, centre.north}, 1);
    for (int k = 0; k < 9; k++) {
        const int east = k % 3 - 1, north = k / 3 - 1;
        if (!(coarse_height_m(architect->coarse,
                              vec2_step(at, (Vec2){east, north}, PITCH_M / 2.0)) >=
              dungeon->origin_m + centre.up + TALLEST_M + COVER_M))
            return false;
    }
    const double own_m = vec2_distance(at, dungeon->origin);
    for (int64_t i = 0; i < architect->entrance_count; i++) {
        const Entrance *other = &architect->entrances[i];
        const double east_m = at.x + frame_offset_m(&architect->coarse->frame, other->at.x - at.x);
        if (other != dungeon->entrance &&
            vec2_distance(at, (Vec2){east_m, other->at.y}) < own_m + APART_M)
            return false;
    }
    return true;
}

static Offset centre_of(const Architect *architect, Slot slot) {
    return (Offset){architect->lines[0][slot.x], architect->lines[1][slot.y],
                    architect->first_up - FLOOR_M * slot.floor};
}

static Slot slot_on(Slot slot, int way, int by, int down) {
    return (Slot){slot.x + by * WAYS[way][0], slot.y + by * WAYS[way][1], slot.floor + down};
}

static Offset offset_on(Offset from, int way, int by) {
    return (Offset){from.east + by * WAYS[way][0], from.north + by * WAYS[way][1], from.up};
}

static int slot_holds(const Architect *architect, Slot slot) {
    return slot.x < 0 || slot.x >= SLOTS || slot.y < 0 || slot.y >= SLOTS
               ? STAIRWELL
               : architect->slots[slot.floor][slot.y][slot.x];
}

static bool is_free(const Architect *architect, Slot slot) {
    return slot_holds(architect, slot) == FREE &&
           has_room_at(architect, centre_of(architect, slot));
}

static void take_slot(Architect *architect, Slot slot, int holds) {
    architect->slots[slot.floor][slot.y][slot.x] = (int16_t)holds;
}

static int add_room(Architect *architect, Slot slot) {
    Dungeon *dungeon = architect->dungeon;
    architect->places[dungeon->room_count] = slot;
    dungeon->rooms[dungeon->room_count] =
        (Room){.centre = centre_of(architect, slot), .floor = slot.floor};
    take_slot(architect, slot, ++dungeon->room_count);
    return dungeon->room_count - 1;
}

static void add_link(Dungeon *dungeon, int from, int to, int way) {
    const Offset a = dungeon->rooms[from].centre, b = dungeon->rooms[to].centre;
    const int landing_m = a.up == b.up ? 0 : LANDING_M;
    dungeon->links[dungeon->link_count++] =
        (Hallway){from, to, {a, offset_on(a, way, landing_m), offset_on(b, way, -landing_m), b}};
}

/* The shortest stair that leads to a place for the first room. So it heads into any hill. */
static bool add_entry(Architect *architect, int least_run_m) {
    const int first_way = pick(architect, 4);
    for (int run_m = least_run_m; run_m <= LONGEST_STAIR_M; run_m += 4)
        for (int turn = 0; turn < 4; turn++) {
            const int way = (first_way + turn) % 4;
            const Offset foot = offset_on((Offset){0, 0, -run_m / STAIR_RUN}, way, run_m);
            const Offset centre = offset_on(foot, way, LANDING_M);
            const Offset head = offset_on((Offset){0, 0, LEAD_M / STAIR_RUN}, way, -LEAD_M);
            if (!has_room_at(architect, centre))
                continue;
            architect->first_up = centre.up;
            for (int axis = 0; axis < 2; axis++)
                for (int i = 0; i < SLOTS; i++)
                    architect->lines[axis][i] = (axis ? centre.north : centre.east) +
                                                PITCH_M * (i - MIDDLE) +
                                                (i == MIDDLE ? 0 : 2 * pick(architect, 2));
            const Slot first = {MIDDLE, MIDDLE, 0};
            take_slot(architect, slot_on(first, way, -1, 0), STAIRWELL);
            architect->dungeon->links[architect->dungeon->link_count++] =
                (Hallway){-1, add_room(architect, first), {head, head, foot, centre}};
            return true;
        }
    return false;
}

/* Adds a room beside one of those from `first` on, or a floor below it. Starting from the newest
 * more often than not makes long wings. */
static bool grow(Architect *architect, int first, bool down) {
    const int count = architect->dungeon->room_count - first;
    const int start = down || pick(architect, 5) < 3 ? 0 : pick(architect, count);
    for (int i = 0; i < count; i++) {
        const int from = first + count - 1 - (start + i) % count, first_way = pick(architect, 4);
        for (int turn = 0; turn < 4; turn++) {
            const int way = (first_way + turn) % 4;
            const Slot next = slot_on(architect->places[from], way, 1, 0);
            const Slot far = slot_on(next, way, down, down);
            if (!is_free(architect, next) || !is_free(architect, far))
                continue;
            take_slot(architect, next, STAIRWELL);
            take_slot(architect, slot_on(next, way, 0, down), STAIRWELL);
            add_link(architect->dungeon, from, add_room(architect, far), way);
            return true;
        }
    }
    return false;
}

static void add_loops(Architect *architect) {
    Dungeon *dungeon = architect->dungeon;
    for (int from = 0; from < dungeon->room_count; from++)
        for (int way = 0; way < 2; way++) {
            const int to = slot_holds(architect, slot_on(architect->places[from], way, 1, 0)) - 1;
            bool is_new = to >= 0 && dice_roll(&architect->dice, 0, 1) < LOOP_CHANCE;
            for (const Hallway *link = dungeon->links; link < dungeon->links + dungeon->link_count;
                 link++)
                is_new &= !(link->from == from && link->to == to) &&
                          !(link->from == to && link->to == from);
            if (is_new)
                add_link(dungeon, from, to, way);
        }
}

/* Gives the farthest room. */
static int count_steps(Dungeon *dungeon, int *doors) {
    Room *rooms = dungeon->rooms;
    for (int i = 0; i < dungeon->room_count; i++)
        rooms[i].steps = i ? DUNGEON_MAX_ROOMS : 0;
    int farthest = 0;
    for (int steps = 0; steps <= rooms[farthest].steps; steps++)
        for (const Hallway *link = dungeon->links + 1; link < dungeon->links + dungeon->link_count;
             link++)
            for (int end = 0; end < 2; end++) {
                const int near = end ? link->to : link->from, far = end ? link->from : link->to;
                doors[near] += steps == 0;
                if (rooms[near].steps == steps && rooms[far].steps > steps + 1)
                    rooms[farthest = far].steps = steps + 1;
            }
    return farthest;
}

static void furnish(Architect *architect) {
    Dungeon *dungeon = architect->dungeon;
    int doors[DUNGEON_MAX_ROOMS] = {0};
    const int farthest = count_steps(dungeon, doors);
    for (int i = 0; i < dungeon->room_count; i++) {
        Room *room = &dungeon->rooms[i];
        const bool is_bend = dice_roll(&architect->dice, 0, 1) < CROSSING_CHANCE;
        room->role = !i              ? ROLE_ENTRY
                     : i == farthest ? ROLE_BOSS
                     : doors[i] == 1 ? ROLE_TREASURE
                     : is_bend       ? ROLE_PASSAGE
                                     : ROLE_GUARD;
        const int luck = pick(architect, 8), radius = 6 + 2 * pick(architect, 3);
        room->shape = room->role == ROLE_PASSAGE             ? ROOM_CROSSING
                      : room->role == ROLE_BOSS || luck == 0 ? ROOM_HALL
                      : luck == 1                            ? ROOM_ROUND
                                                             : ROOM_PLAIN;
        for (int side = 0; side < 4; side++)
            room->reach[side] = room->shape == ROOM_CROSSING ? CORRIDOR_HALF_M
                                : room->shape == ROOM_ROUND  ? radius
                                : room->shape == ROOM_HALL   ? 10
                                                           : 4 + 2 * pick(architect, 3 + side % 2);
        room->height = room->shape == ROOM_CROSSING ? 3 : room->shape == ROOM_PLAIN ? 4 : TALLEST_M;
    }
}

static void lay_out(Architect architect, int least_run_m) {
    Dungeon *dungeon = architect.dungeon;
    const Entrance *entrance = dungeon->entrance;
    dungeon->room_count = dungeon->link_count = 0;
    architect.dice = hash_at(dungeon->seed, least_run_m, 0);
    if (!add_entry(&architect, least_run_m))
        return;
    for (int floor = 0, first = 0; dungeon->room_count < entrance->rooms;) {
        const bool may_descend = floor + 1 < entrance->floors;
        const bool is_full =
            dungeon->room_count * entrance->floors >= entrance->rooms * (floor + 1);
        if (!is_full && grow(&architect, first, false))
            continue;
        if (may_descend && grow(&architect, first, true)) {
            floor++;
            first = dungeon->room_count - 1;
        } else if (!grow(&architect, first, false)) {
            break;
        }
    }
    add_loops(&architect);
    furnish(&architect);
}

void dungeon_plan(const CoarseGround *coarse, const Entrance *entrances, int64_t count,
                  int64_t index, int64_t seed, Dungeon *dungeon) {
    const Entrance *entrance = &entrances[index];

    const double east_m = seam_wrap(entrance->at.x, frame_turn_m(&coarse->frame));
    const double height_m =
        isnan(entrance->height_m) ? coarse_height_m(coarse, entrance->at) : entrance->height_m;
    dungeon->entrance = entrance;
    dungeon->origin = (Vec2){2 * floor(east_m / 2 + 0.5), 2 * floor(entrance->at.y / 2 + 0.5)};
    dungeon->origin_m = floor(4 * height_m + 0.5) / 4;
    dungeon->seed =
        hash_at(hash_stream((uint64_t)seed, STREAM_DUNGEON), (int32_t)(int64_t)dungeon->origin.x,
                (int32_t)(int64_t)dungeon->origin.y);
    /* Where the ground is cramped, a longer stair finds more room. */
    const Architect architect = {coarse, entrances, count, .dungeon = dungeon};
    int best_run_m = SHORTEST_STAIR_M, most = 0;
    for (int run_m = SHORTEST_STAIR_M; run_m <= LONGEST_STAIR_M && most < entrance->rooms;
         run_m += 12) {
        lay_out(architect, run_m);
        best_run_m = dungeon->room_count > most ? run_m : best_run_m;
        most = (int)max_i64(most, dungeon->room_count);
    }
    if (dungeon->room_count < most)
        lay_out(architect, best_run_m);
}
