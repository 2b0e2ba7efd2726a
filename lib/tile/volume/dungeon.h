/* Rooms and corridors under an entrance. Every measure is whole metres from the entrance, so a
 * dungeon does not depend on a tile's spacing. */
#ifndef GRABEN_TILE_VOLUME_DUNGEON_H
#define GRABEN_TILE_VOLUME_DUNGEON_H

#include "base/json_write.h"
#include "tile/volume/coarse_ground.h"

enum {
    DUNGEON_MAX_ROOMS = 200,
    DUNGEON_MAX_FLOORS = 8,
    DUNGEON_MAX_LINKS = 3 * DUNGEON_MAX_ROOMS,
    DUNGEON_REACH_M = 380, /* from its entrance, east or north */
    CORRIDOR_HALF_M = 2,
    STAIR_RUN = 2, /* metres along the entrance's stair for each metre down */
};

#define DUNGEON_MAX_CELL_M 3.0 /* the widest cells that a corridor is sure to be open in */

typedef struct {
    const char *name;
    Vec2 at;
    double height_m; /* NaN for that of the ground */
    int rooms, floors;
} Entrance;

typedef enum { ROOM_PLAIN, ROOM_ROUND, ROOM_HALL, ROOM_CROSSING } RoomShape;
typedef enum { ROLE_ENTRY, ROLE_BOSS, ROLE_TREASURE, ROLE_GUARD, ROLE_PASSAGE } RoomRole;

typedef struct {
    int east, north, up;
} Offset;

typedef struct {
    Offset centre; /* on its floor */
    int reach[4];  /* from there to its east, north, west and south walls */
    int height, floor;
    int steps; /* the fewest links from the first room */
    RoomShape shape;
    RoomRole role;
} Room;

/* A straight way along an axis. It is level but between its second and third points. */
typedef struct {
    int from, to; /* `from` is -1 for the surface */
    Offset points[4];
} Hallway;

typedef struct {
    const Entrance *entrance;
    Vec2 origin;
    double origin_m; /* its height */
    uint32_t seed;
    int room_count, link_count;
    Room rooms[DUNGEON_MAX_ROOMS];
    Hallway links[DUNGEON_MAX_LINKS];
} Dungeon;

/* Lays out the dungeon of one of `count` entrances, nearer to it than to any other. It has fewer
 * rooms than were asked for, or none, where the ground leaves no room. */
void dungeon_plan(const CoarseGround *coarse, const Entrance *entrances, int64_t count,
                  int64_t index, int64_t seed, Dungeon *dungeon);

Extent dungeon_extent(const Dungeon *dungeon);

/* Appends the Cuts that build it in a frame. */
void dungeon_list_cuts(const Dungeon *dungeon, const Frame *frame, List *cuts);

/* The object that graben-dungeon(1) describes. */
void dungeon_add_json(Json *json, const Dungeon *dungeon);

#endif
