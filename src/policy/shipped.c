/* The shipped weights are part of the library, so that no kind of install has to find them. */
#include "base/status.h"
#include "policy/model_file.h"

#ifdef WF_MODELS
#define EMBED(name)                                                                                \
    __asm__(".pushsection .rodata\n.balign 64\n" #name "_begin: .incbin \"" WF_MODELS "/" #name    \
            ".safetensors\"\n" #name "_end:\n.popsection");                                        \
    extern const char name##_begin[] __attribute__((visibility("hidden"))),                        \
        name##_end[] __attribute__((visibility("hidden")))

EMBED(tsp);
EMBED(cvrp);

wf_status wf_model_shipped(bool vehicles, wf_model **out, wf_error *error) {
    const char *begin = vehicles ? cvrp_begin : tsp_begin, *end = vehicles ? cvrp_end : tsp_end;
    return wf_model_decode(begin, (size_t)((uintptr_t)end - (uintptr_t)begin), out, error);
}
#else
wf_status wf_model_shipped(bool vehicles, wf_model **out, wf_error *error) {
    *out = NULL;
    return wf_fail(error, WF_ERR_INPUT, "this build has no shipped model for %s; name one",
                   vehicles ? "vehicle routes" : "tours");
}
#endif
