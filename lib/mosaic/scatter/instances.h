/* Scattered things, and the file that holds them, as graben-scatter(1) describes it. */
#ifndef GRABEN_MOSAIC_SCATTER_INSTANCES_H
#define GRABEN_MOSAIC_SCATTER_INSTANCES_H

#include "base/text.h"

enum { INSTANCES_MAX_KINDS = 255, INSTANCES_MAX_NAME = 200 };

/* What to draw where a game has no model of its own. */
typedef enum { SHAPE_CONIFER, SHAPE_BROADLEAF, SHAPE_BUSH, SHAPE_ROCK, SHAPE_PILLAR } KindShape;
/* Its sizes are those at scale 1. */
typedef struct {
    char name[INSTANCES_MAX_NAME + 1];
    KindShape shape;
    uint32_t rgb;
    double height_m, radius_m;
    double blocks_m; /* the radius that a walker cannot enter; 0 for none */
} InstanceKind;

typedef struct {
    double east_m, north_m; /* in world metres, to the millimetre */
    float height_m;         /* of its foot: the lowest ground within blocks_m */
    float yaw_deg;          /* clockwise from north */
    float scale;
    int32_t kind;
} Instance;

/* Starts as {0}. Instances lie chunk by chunk, in an order that depends only on their places.
 * Chunk (x, y) holds those with floor(east_m / chunk_m) = x and floor(north_m / chunk_m) = y.
 * Every tile of a world has the same kinds, and an instance is in the one tile that it stands in.
 */
typedef struct {
    double chunk_m;
    List kinds; /* of InstanceKind */
    List items; /* of Instance */
} Instances;

/* Appends a file's instances, so several tiles can be read into one. It refuses a file that is cut
 * short, or whose kinds differ from those already read. */
Status instances_read(const char *path, Instances *instances);

/* Reads the scatter.txt that lies beside a tile's grid, if there is one. */
Status instances_read_beside(const char *grid_path, Instances *instances);

Status instances_write(const Instances *instances, FILE *file);

/* The same instances as a table with a header row, for engines and spreadsheets. */
Status instances_write_csv(const Instances *instances, FILE *file);

/* Parses "SHAPE COLOR HEIGHT_M RADIUS_M BLOCKS_M NAME", cutting up `words`. */
bool instance_kind_parse(char *words, InstanceKind *kind);

/* Appends the line "kind WORDS" that holds them. */
void instance_kind_add_line(Text *text, const InstanceKind *kind);

void instances_free(Instances *instances);

#endif
