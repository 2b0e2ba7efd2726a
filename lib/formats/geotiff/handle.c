#include "formats/geotiff/handle.h"

#include <errno.h>
#include <stdarg.h>

#include "base/numeric.h"

static tmsize_t read_bytes(thandle_t data, void *bytes, tmsize_t count) {
    Handle *handle = data;
    if (handle->file)
        return (tmsize_t)fread(bytes, 1, (size_t)count, handle->file);
    count = clamp_i64(handle->memory->count - handle->position, 0, count);
    if (count)
        memcpy(bytes, (const char *)handle->memory->items + handle->position, (size_t)count);
    handle->position += count;
    return count;
}

static void note_errno(Handle *handle) {
    if (!handle->error.failed)
        handle->error = FAIL("%s", strerror(errno));
}

static tmsize_t write_bytes(thandle_t data, void *bytes, tmsize_t count) {
    Handle *handle = data;
    if (handle->file && fwrite(bytes, 1, (size_t)count, handle->file) == (size_t)count)
        return count;
    note_errno(handle);
    return -1;
}

static toff_t seek(thandle_t data, toff_t offset, int from) {
    Handle *handle = data;
    if (handle->file && fseeko(handle->file, (off_t)offset, from) != 0) {
        note_errno(handle);
        return (toff_t)-1;
    }
    if (handle->file)
        return (toff_t)ftello(handle->file);
    offset += (toff_t)(from == SEEK_SET   ? 0
                       : from == SEEK_CUR ? handle->position
                                          : handle->memory->count);
    handle->position = (int64_t)offset;
    return offset;
}

static toff_t size_of(thandle_t data) {
    const Handle *handle = data;
    if (!handle->file)
        return (toff_t)handle->memory->count;
    const toff_t here = seek(data, 0, SEEK_CUR), end = seek(data, 0, SEEK_END);
    seek(data, here, SEEK_SET);
    return end;
}

static int leave_open(thandle_t data) {
    (void)data;
    return 0;
}

static int on_error(TIFF *tiff, void *data, const char *module, const char *format,
                    va_list arguments) {
    (void)tiff, (void)module;
    Handle *handle = data;
    if (handle && !handle->error.failed) {
        vsnprintf(handle->error.cause, sizeof handle->error.cause, format, arguments);
        handle->error.failed = true;
    }
    return 1;
}

static void open_handle(Handle *handle, const char *mode) {
#pragma omp critical(geotiff_tags)
    XTIFFInitialize();
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, handle);
    /* Warnings concern tags that are not used here. */
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_error, NULL);
    handle->tiff = TIFFClientOpenExt("TIFF", mode, handle, read_bytes, write_bytes, seek,
                                     leave_open, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
}

Status handle_read(Handle *handle, const Text *memory) {
    *handle = (Handle){.memory = memory};
    open_handle(handle, "rm");
    return handle->tiff ? OK : status_as_failure(handle->error);
}

Status handle_write(Handle *handle, FILE *file, bool big) {
    *handle = (Handle){.file = file};
    open_handle(handle, big ? "wl8" : "wl");
    return handle->tiff ? OK : status_as_failure(handle->error);
}

void handle_close(Handle *handle) {
    if (handle->tiff)
        TIFFClose(handle->tiff);
    handle->tiff = NULL;
}
