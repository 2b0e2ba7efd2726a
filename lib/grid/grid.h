/* A grid in memory: a frame, named layers, and the history of the passes that made it. */
#ifndef GRABEN_GRID_GRID_H
#define GRABEN_GRID_GRID_H

#include "grid/frame.h"

enum { GRID_MAX_LAYERS = 256, GRID_MAX_NAME = 63, GRID_MAX_CLASSES = 255, GRID_MAX_LABELS = 256 };

#define LAYER_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef enum { LAYER_U8, LAYER_U16, LAYER_F32, LAYER_RGB8, LAYER_COLUMNS, LAYER_TYPES } LayerType;

typedef struct {
    const char *name;
    uint32_t rgb;
} ClassLabel;

typedef struct {
    char name[GRID_MAX_NAME + 1], unit[GRID_MAX_NAME + 1];
    LayerType type;
    void *data;               /* read-only where it came from a file */
    const ClassLabel *labels; /* what the values of a u8 layer, or a volume's materials, are */
    int label_count;
    const uint8_t *checksums; /* of its blocks, as read; NULL for a new layer */
    const void *mapped;       /* equals `data` while that lies in a mapped file */
    int64_t column_bytes;     /* the length of a layer of columns */
    bool is_spent;            /* writing it may discard its samples, which are a pool's array */
} Layer;

/* Starts as {0} with a frame. A grid may borrow layers from another that outlives it. */
typedef struct {
    Frame frame;
    Layer layers[GRID_MAX_LAYERS]; /* oldest first */
    int layer_count;
    Text history; /* a line for each pass */
    Pool pool;
    void *mapping; /* the file that the layers lie in, if any */
    size_t mapping_bytes;
} Grid;

const char *layer_type_name(LayerType type);
int64_t layer_type_bytes(LayerType type); /* 0 for columns, which have no one size */
int64_t layer_bytes(const Frame *frame, const Layer *layer);

/* The unit that the passes give a layer of this name; "1" for any other. */
const char *layer_usual_unit(const char *name);

/* Reads `count` samples from `first` as floats. An rgb8 sample reads as the number 0xRRGGBB,
 * and a column of rock as the height of its top. */
void layer_read(const Layer *layer, int64_t first, int64_t count, float *values);

/* NULL if there is none. The pointer lasts until a layer is next put in the grid. */
const Layer *grid_find(const Grid *grid, const char *name);

/* Describes a layer that has no data yet. Fails on a name or unit that a header cannot hold. */
Status layer_describe(Layer *layer, const char *name, LayerType type, const char *unit);

/* Finds a label by its name. One that the layer lacks is added at its end, from the pool. */
Status layer_label(Layer *layer, ClassLabel label, Pool *pool, uint8_t *code);

/* Makes `layer` the newest, replacing one of the same name. */
Status grid_put(Grid *grid, const Layer *layer);

/* Puts a zeroed layer like `model` (its name, type, unit and labels), and gives its samples. */
Status grid_make(Grid *grid, const Layer *model, void **data);

/* Adds those lines of `other`'s history that `grid` lacks. */
void grid_merge_history(Grid *grid, const Grid *other);

void grid_free(Grid *grid);

#endif
