/* ESRI ASCII grids. */
#ifndef GRABEN_FORMATS_ASCII_H
#define GRABEN_FORMATS_ASCII_H

#include "grid/frame.h"

typedef struct {
    Frame frame; /* its cell_m is the file's cell width, in whatever unit that is */
    double cell_height;
    double nodata; /* NaN if the file names none */
    const char *body;
    int64_t body_line;
} AsciiHeader;

/* Whether text starts as such a file does. */
bool ascii_recognise(const char *text);

/* Keys come in any case and order, and a comma may be the decimal mark. */
Status ascii_read_header(const char *text, AsciiHeader *header);
Status ascii_read_values(const AsciiHeader *header, float *values);

/* NaN is written as `nodata`. Each value reads back as the same float. */
Status ascii_write(const Frame *frame, const float *values, double nodata, FILE *file);

#endif
