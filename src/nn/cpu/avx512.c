#define BACKEND wf_avx512_backend
#include "nn/cpu/operations.h"
