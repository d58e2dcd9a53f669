/* Failing with a message. */
#ifndef WF_BASE_STATUS_H
#define WF_BASE_STATUS_H

#include "wayfare.h"

/* Fills `error`, which may be NULL. */
void wf_describe(wf_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Describes a failure and yields its status. A macro, so that analysers can follow the value. */
#define wf_fail(error, status, ...) (wf_describe((error), __VA_ARGS__), (status))

#define wf_out_of_memory(error) wf_fail((error), WF_ERR_MEMORY, "out of memory")

/* Returns from the calling function where a call fails. */
#define WF_TRY(call)                                                                               \
    do {                                                                                           \
        wf_status tried = (call);                                                                  \
        if (tried != WF_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#endif
