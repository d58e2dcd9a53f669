/* Buffered text on its way to a stream, a file or memory. */
#ifndef WF_IO_WRITER_H
#define WF_IO_WRITER_H

#include "base/number.h"
#include "wayfare.h"

#include <string.h>

typedef struct {
    FILE *stream;
    int failure; /* the errno of the first failure, after which nothing more is written */
    size_t used;
    char buffer[1 << 14];
} wf_writer;

typedef void wf_write_fn(wf_writer *out, const void *subject);

/* Opens `output`, lets `write` fill it, and closes it. A file appears only if all went well. */
wf_status wf_write_output(wf_output *output, wf_write_fn *write, const void *subject,
                          wf_error *error);

/* Empties the buffer, then writes `text` past it. */
void wf_put_through(wf_writer *out, const char *text, size_t length);

static inline void wf_put_bytes(wf_writer *out, const char *text, size_t length) {
    if (length > sizeof out->buffer - out->used) {
        wf_put_through(out, text, length);
        return;
    }
    memcpy(out->buffer + out->used, text, length);
    out->used += length;
}

static inline void wf_put(wf_writer *out, const char *text) {
    wf_put_bytes(out, text, strlen(text));
}

static inline void wf_put_char(wf_writer *out, char c) {
    wf_put_bytes(out, &c, 1);
}

static inline void wf_put_digits(wf_writer *out, wf_digits digits) {
    wf_put_bytes(out, digits.text, (size_t)digits.length);
}

static inline void wf_put_integer(wf_writer *out, int64_t value) {
    wf_put_digits(out, wf_format_integer(value));
}

static inline void wf_put_exact(wf_writer *out, double value) {
    wf_put_digits(out, wf_format_number(value, WF_EXACT));
}

/* Up to 1000 bytes. Not for floating point, where printf would follow the locale. */
void wf_print(wf_writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
