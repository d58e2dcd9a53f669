/* The back end for a device. */
#ifndef WF_NN_DEVICE_H
#define WF_NN_DEVICE_H

#include "nn/backend.h"
#include "wayfare.h"

/* The CPU has no TensorFloat-32, and takes whole floats in its place. */
wf_status wf_open_device(wf_device device, wf_precision precision, wf_backend *out,
                         wf_error *error);

/* Refuses a device that cannot be used. A GPU is slow to start, so call it before the clock does.
 */
wf_status wf_prepare_device(wf_device device, wf_error *error);

/* Waits for the device, and fails where any of its work did. */
wf_status wf_check_device(const wf_backend *backend, wf_error *error);

#endif
