#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

Status status_describe(const char *format, ...) {
    Status status = OK;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status.cause, sizeof status.cause, format, arguments);
    va_end(arguments);
    return status;
}
