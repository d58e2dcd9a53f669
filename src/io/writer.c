#include "io/writer.h"

#include "base/status.h"
#include "io/file.h"
#include "io/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

static void send_bytes(wf_writer *out, const char *text, size_t length) {
    if (!out->failure && fwrite(text, 1, length, out->stream) != length)
        out->failure = errno ? errno : EIO;
}

void wf_put_through(wf_writer *out, const char *text, size_t length) {
    send_bytes(out, out->buffer, out->used);
    send_bytes(out, text, length);
    out->used = 0;
}

void wf_print(wf_writer *out, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wf_put(out, text);
}

/* Returns an errno, or 0. */
static int write_stream(FILE *stream, wf_write_fn *write, const void *subject) {
    wf_writer out;
    out.stream = stream;
    out.failure = 0;
    out.used = 0;
    write(&out, subject);
    send_bytes(&out, out.buffer, out.used);
    return out.failure || fflush(stream) == 0 ? out.failure : errno;
}

static int write_memory(wf_output *output, wf_write_fn *write, const void *subject) {
    FILE *stream = open_memstream(&output->text, &output->length);
    if (!stream)
        return ENOMEM;
    int failure = write_stream(stream, write, subject);
    if (fclose(stream) == 0 && !failure)
        return 0;
    free(output->text);
    output->text = NULL;
    output->length = 0;
    return ENOMEM;
}

static int write_file(const char *path, wf_write_fn *write, const void *subject) {
    wf_file file;
    int failure = wf_file_begin(&file, path);
    return failure ? failure : wf_file_end(&file, write_stream(file.stream, write, subject));
}

wf_status wf_write_output(wf_output *output, wf_write_fn *write, const void *subject,
                          wf_error *error) {
    int failure = output->stream ? write_stream(output->stream, write, subject)
                  : output->path ? write_file(output->path, write, subject)
                                 : write_memory(output, write, subject);
    if (!failure)
        return WF_OK;
    wf_describe(error, "cannot write it: %s", strerror(failure));
    return wf_blame(output->path, failure == ENOMEM ? WF_ERR_MEMORY : WF_ERR_IO, error);
}
