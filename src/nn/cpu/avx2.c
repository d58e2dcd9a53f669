#define BACKEND wf_avx2_backend
#include "nn/cpu/operations.h"
