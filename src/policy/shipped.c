/* The shipped weights are part of the library, so that no kind of install has to find them. */
#include "base/status.h"
#include "policy/model_file.h"

#include <string.h>

/* The build defines this as MODEL(name) for each file of weights in the folder WF_MODELS. */
#ifndef WF_EACH_MODEL
#define WF_EACH_MODEL
#endif

#define MODEL(name)                                                                                \
    __asm__(".pushsection .rodata\n.balign 64\n" #name "_begin: .incbin \"" WF_MODELS "/" #name    \
            ".safetensors\"\n" #name "_end:\n.popsection");                                        \
    extern const char name##_begin[] __attribute__((visibility("hidden"))),                        \
        name##_end[] __attribute__((visibility("hidden")));
WF_EACH_MODEL
#undef MODEL

#define MODEL(name) {#name, name##_begin, name##_end},
static const struct {
    const char *name, *begin, *end;
} SHIPPED[] = {WF_EACH_MODEL{NULL, NULL, NULL}};
#undef MODEL

wf_status wf_model_shipped(const char *name, wf_model **out, wf_error *error) {
    int32_t place = 0;
    while (SHIPPED[place].name && strcmp(SHIPPED[place].name, name) != 0)
        place++;
    *out = NULL;
#define MODEL(name) " " #name
    if (!SHIPPED[place].name)
        return wf_fail(error, WF_ERR_INPUT, "no shipped model has that name; these are:%s",
                       "" WF_EACH_MODEL);
#undef MODEL
    size_t length = (size_t)((uintptr_t)SHIPPED[place].end - (uintptr_t)SHIPPED[place].begin);
    return wf_model_decode(SHIPPED[place].begin, length, out, error);
}
