#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

void wf_describe(wf_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
