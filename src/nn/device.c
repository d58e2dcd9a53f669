/* The CUDA back end is a module that is loaded on request: cuBLAS alone takes longer to load than
 * most solves. */
#include "nn/device.h"

#include "base/status.h"

#include <dlfcn.h>

static wf_status open_cuda(wf_precision precision, wf_backend *out, wf_error *error) {
    void *module = dlopen("libwayfare_cuda.so", RTLD_NOW | RTLD_NODELETE);
    wf_cuda_open_fn *open_module = NULL;
    if (module)
        *(void **)&open_module = dlsym(module, "wf_cuda_open");
    if (!open_module)
        return wf_fail(error, WF_ERR_INPUT,
                       "cannot use CUDA: this build has no back end for it; build with "
                       "-DWAYFARE_CUDA=ON (%s)",
                       dlerror());
    const char *refusal = open_module(WF_VERSION, sizeof *out, precision, out);
    dlclose(module);
    return refusal ? wf_fail(error, WF_ERR_INPUT, "cannot use CUDA: %s", refusal) : WF_OK;
}

wf_status wf_open_device(wf_device device, wf_precision precision, wf_backend *out,
                         wf_error *error) {
    *out = precision == WF_ROUND_TO_BFLOAT16 ? wf_cpu_backend_in_bfloat16() : *wf_cpu_backend();
    if (device == WF_DEVICE_CUDA)
        return open_cuda(precision, out, error);
    return device == WF_DEVICE_CPU ? WF_OK
                                   : wf_fail(error, WF_ERR_INPUT, "the device must be cpu or cuda");
}

wf_status wf_prepare_device(wf_device device, wf_error *error) {
    wf_backend unused;
    return device == WF_DEVICE_CPU ? WF_OK
                                   : wf_open_device(device, WF_ROUND_NOTHING, &unused, error);
}

wf_status wf_check_device(const wf_backend *backend, wf_error *error) {
    const char *fault = backend->fault();
    return fault ? wf_fail(error, WF_ERR_INTERNAL, "the GPU failed: %s", fault) : WF_OK;
}
