/* What import and import-tiff share: their flags, and the way from a file's samples to a grid. Each
 * call dies on failure. */
#ifndef GRABEN_IMPORT_IMPORT_H
#define GRABEN_IMPORT_IMPORT_H

#include "cli/pass.h"

#define IMPORT_MAX_FILE_BYTES ((int64_t)1 << 35)
#define IMPORT_FORMATS "f32|r32|r16|i16|png|png8|png16|asc|tif|npy|terrarium|terrain-rgb"

enum {
    IMPORT_F32,
    IMPORT_R32,
    IMPORT_R16,
    IMPORT_I16,
    IMPORT_PNG,
    IMPORT_PNG8,
    IMPORT_PNG16,
    IMPORT_ASC,
    IMPORT_TIF,
    IMPORT_NPY,
    IMPORT_TERRARIUM,
    IMPORT_TERRAIN_RGB
};

typedef struct {
    const Command *command;
    const char *path, *source;          /* the input, and its name in messages */
    int format, byte_order, projection; /* each is -1 if it is not given */
    int64_t width, height, band;
    double cell_m, width_km, else_width_km, range[2], nodata;
    const char *layer, *unit, *crs, *variable, *like;
    bool wrap, small_cells, keep_markers, fill_voids, smooth_terraces;
} ImportFlags;

extern ImportFlags import_flags;
extern const Option IMPORT_OPTIONS[];

/* A file's samples, and what it says of them. */
typedef struct {
    Frame frame;     /* its cell_m is NaN until its scale is known */
    float *values;   /* as they are stored */
    LayerType type;  /* that the layer may keep, if its values are taken as they are */
    double white;    /* the stored value at the top of --range; 0 if it takes none */
    bool is_decoded; /* from codes, so that --range and --nodata are spent */
    double nodata, scale, offset;
    const char *unit; /* "" if the file does not say */
    double unit_m;    /* the same, from a vertical coordinate system; else NaN */
    bool points_down;
    bool is_map; /* in a form that graben export does not write */
} Imported;

/* Parses the command line, and refuses flags that disagree. */
void import_start(int argc, char **argv, const Tool *tool);

/* Of a size and nothing else. With NULL, it allocates the values. */
Imported import_begin(Frame frame, float *values);

/* Whether the layer is a length, and so is kept in metres. */
bool import_is_length(void);

/* The start of the input; or all of it, where it cannot be read again. */
const Text *import_read_start(bool *is_whole);

/* IMPORT_PNG, IMPORT_NPY or IMPORT_ASC, and for all else IMPORT_TIF. */
int import_format_of(const Text *file);
const char *import_text_of(const Text *file);

/* The file beside the input that has this extension in place of its own, or NULL. */
const char *import_sidecar(const char *extension);

/* Readers. `file` is the whole input. */
Imported import_raw(void);
Imported import_npy(const Text *file);
Imported import_png(const Text *file);
Imported import_packed(const Text *file);
Imported import_ascii(const char *text);

/* The height of a pixel of a web map's tile, in the format that was asked for. */
float import_packed_height(float red, float green, float blue);

/* " give --format ..." for a colour that could be such a pixel, and else "". */
const char *import_packing_advice(int red);

/* Makes the values those of the layer: holes for no data, and lengths in metres up. */
void import_settle_values(Imported *raster);

/* Takes the scale from --like, --cell-m or --width-km, and says whether there was one. */
bool import_take_given_scale(Imported *raster);
void import_need_scale(Imported *raster);

/* Dies unless a file that names no unit has cells that could be in metres. */
void import_refuse_degrees(const Frame *frame, double cell_size);

/* Whether its geotransform, if that is in degrees, covers a globe. */
bool import_spans_globe(const Frame *frame);

/* Makes a raster that has its scale a sphere's, from 180 W and exactly twice as wide as high. */
void import_make_sphere(Imported *raster);

int import_end(Imported *raster);

#endif
