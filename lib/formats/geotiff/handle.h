/* libtiff's handles, with their errors kept as a Status and never printed. */
#ifndef GRABEN_FORMATS_GEOTIFF_HANDLE_H
#define GRABEN_FORMATS_GEOTIFF_HANDLE_H

#include <geotiff/xtiffio.h>

#include "formats/geotiff/geotiff.h"

/* It must not move while it is open. */
typedef struct {
    TIFF *tiff;
    Status error; /* libtiff's first */
    const Text *memory;
    FILE *file;
    int64_t position;
} Handle;

Status handle_read(Handle *handle, const Text *memory);
Status handle_write(Handle *handle, FILE *file, bool big);
void handle_close(Handle *handle);

#endif
