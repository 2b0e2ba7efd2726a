/* A dungeon's plan as cuts in the rock, and as JSON. */
#include "tile/volume/carve.h"
#include "tile/volume/dungeon.h"

#define LINING_M 0.5
#define CORRIDOR_M 3.0
#define STAIR_M 3.5
#define PILLAR_M 5.0 /* east and north of a hall's centre, clear of the ways through it */

static Extent extent_of_room(const Dungeon *dungeon, const Room *room) {
    const double east_m = dungeon->origin.x + room->centre.east;
    const double north_m = dungeon->origin.y + room->centre.north;
    return (Extent){east_m - room->reach[2], north_m - room->reach[3], east_m + room->reach[0],
                    north_m + room->reach[1]};
}

static Extent extent_of_link(const Dungeon *dungeon, const Hallway *link) {
    Extent extent = EXTENT_EMPTY;
    for (int i = 0; i < 4; i += 3)
        extent = extent_with(extent, dungeon->origin.x + link->points[i].east,
                             dungeon->origin.y + link->points[i].north, CORRIDOR_HALF_M);
    return extent;
}

Extent dungeon_extent(const Dungeon *dungeon) {
    Extent all = extent_with(EXTENT_EMPTY, dungeon->origin.x, dungeon->origin.y, 0);
    for (int i = 0; i < dungeon->room_count + dungeon->link_count; i++) {
        const Extent one = i < dungeon->room_count
                               ? extent_of_room(dungeon, &dungeon->rooms[i])
                               : extent_of_link(dungeon, &dungeon->links[i - dungeon->room_count]);
        all = extent_with(extent_with(all, one.west, one.south, 0), one.east, one.north, 0);
    }
    return all;
}

static bool is_open_in(const Room *room, double east_m, double north_m) {
    east_m = fabs(east_m - room->centre.east);
    north_m = fabs(north_m - room->centre.north);
    if (room->shape == ROOM_ROUND)
        return east_m * east_m + north_m * north_m < room->reach[0] * room->reach[0];
    return room->shape != ROOM_HALL || fabs(east_m - PILLAR_M) >= 1 ||
           fabs(north_m - PILLAR_M) >= 1;
}

static double floor_of_link(const Hallway *link, double east_m, double north_m) {
    const Offset a = link->points[1], b = link->points[2];
    const double share = a.east != b.east ? (east_m - a.east) / (b.east - a.east)
                                          : (north_m - a.north) / (b.north - a.north);
    return a.up + (b.up - a.up) * fmin(fmax(share, 0), 1);
}

/* One of `room` and `link` is NULL. The floor is built, so that it bridges any cave. */
static void cut_out(const Dungeon *dungeon, const Room *room, const Hallway *link,
                    const Frame *frame, List *cuts) {
    const Extent extent = room ? extent_of_room(dungeon, room) : extent_of_link(dungeon, link);
    const CellRange cells = cells_of_extent(frame, extent);
    const double height_m = room                                       ? room->height
                            : link->points[1].up == link->points[2].up ? CORRIDOR_M
                                                                       : STAIR_M;
    /* A stair's treads overlap, so that no cave shows between them. */
    const double slab_m =
        LINING_M +
        (link && link->points[1].up != link->points[2].up ? frame->cell_m / STAIR_RUN : 0);
    for (int64_t y = cells.south; y <= cells.north; y++)
        for (int64_t x = cells.west; x <= cells.east; x++) {
            const Vec2 at = {cell_centre_m(frame, x), cell_centre_m(frame, y)};
            const Vec2 own = vec2_step(at, dungeon->origin, -1);
            if (at.x < extent.west || at.x >= extent.east || at.y < extent.south ||
                at.y >= extent.north || (room && !is_open_in(room, own.x, own.y)))
                continue;
            const double floor_m =
                dungeon->origin_m + (room ? room->centre.up : floor_of_link(link, own.x, own.y));
            cuts_add(cuts, frame, x, y, floor_m - slab_m, floor_m, CUT_BUILD);
            cuts_add(cuts, frame, x, y, floor_m, floor_m + height_m, CUT_AIR);
            cuts_add(cuts, frame, x, y, floor_m + height_m, floor_m + height_m + LINING_M,
                     CUT_LINE);
        }
}

void dungeon_list_cuts(const Dungeon *dungeon, const Frame *frame, List *cuts) {
    for (int i = 0; i < dungeon->room_count; i++)
        cut_out(dungeon, &dungeon->rooms[i], NULL, frame, cuts);
    for (int i = 0; i < dungeon->link_count; i++)
        cut_out(dungeon, NULL, &dungeon->links[i], frame, cuts);
}

static void add_point(Json *json, const char *key, const Dungeon *dungeon, Offset at) {
    JSON_REALS(json, key, JSON_PLAIN, dungeon->origin.x + at.east, dungeon->origin.y + at.north,
               dungeon->origin_m + at.up);
}

static void add_room(Json *json, const Dungeon *dungeon, int index) {
    static const char *const SHAPES[] = {"plain", "round", "hall", "crossing"};
    static const char *const ROLES[] = {"entry", "boss", "treasure", "guard", "passage"};
    const Room *room = &dungeon->rooms[index];
    const Extent extent = extent_of_room(dungeon, room);
    json_object(json_break(json, 4), NULL);
    json_integer(json, "id", index);
    json_integer(json, "floor", room->floor + 1);
    json_string(json, "role", ROLES[room->role]);
    json_string(json, "shape", SHAPES[room->shape]);
    json_integer(json, "steps", room->steps);
    add_point(json, "centre_m", dungeon, room->centre);
    JSON_REALS(json, "extent_m", JSON_PLAIN, extent.west, extent.south, extent.east, extent.north);
    json_integer(json, "height_m", room->height);
    json_end(json);
}

static void add_link(Json *json, const Dungeon *dungeon, const Hallway *link) {
    const bool is_level = link->points[1].up == link->points[2].up;
    json_object(json_break(json, 4), NULL);
    json_raw(json, "from", link->from < 0 ? "null" : "%d", link->from);
    json_integer(json, "to", link->to);
    json_string(json, "kind", link->from < 0 ? "entrance" : is_level ? "corridor" : "stair");
    json_integer(json, "width_m", 2 * (int64_t)CORRIDOR_HALF_M);
    json_array(json, "points_m");
    add_point(json, NULL, dungeon, link->from < 0 ? (Offset){0, 0, 0} : link->points[0]);
    for (int i = link->from < 0 ? 2 : is_level ? 3 : 1; i < 4; i++)
        add_point(json, NULL, dungeon, link->points[i]);
    json_end(json);
    json_end(json);
}

/* Each stands within 2 m of its room's centre, east and north, where every shape is open. */
static void add_spawns(Json *json, const Dungeon *dungeon, int index) {
    static const char *const KINDS[] = {"start", "boss", "treasure", "monster"};
    const Room *room = &dungeon->rooms[index];
    const uint32_t luck = hash_at(dungeon->seed, index, 0);
    const int monsters = room->role == ROLE_ENTRY ? 0 : (int)(luck % 3) + (room->role == ROLE_BOSS);
    for (int i = 0; i <= monsters && room->role != ROLE_PASSAGE; i++) {
        const int corner = (int)(luck >> 8 & 3) + i, out = i ? 2 : 0;
        json_object(json_break(json, 4), NULL);
        json_string(json, "kind", KINDS[i ? ROLE_GUARD : room->role]);
        json_integer(json, "room", index);
        add_point(json, "position_m", dungeon,
                  (Offset){room->centre.east + (corner & 1 ? out : -out),
                           room->centre.north + (corner & 2 ? out : -out), room->centre.up});
        json_end(json);
    }
}

void dungeon_add_json(Json *json, const Dungeon *dungeon) {
    json_object(json_break(json, 0), NULL);
    json_string(json, "name", dungeon->entrance->name);
    add_point(json, "entrance_m", dungeon, (Offset){0, 0, 0});
    json_array(json_break(json, 2), "rooms");
    for (int i = 0; i < dungeon->room_count; i++)
        add_room(json, dungeon, i);
    json_end(json);
    json_array(json_break(json, 2), "links");
    for (int i = 0; i < dungeon->link_count; i++)
        add_link(json, dungeon, &dungeon->links[i]);
    json_end(json);
    json_array(json_break(json, 2), "spawns");
    for (int i = 0; i < dungeon->room_count; i++)
        add_spawns(json, dungeon, i);
    json_end(json);
    json_end(json);
}
