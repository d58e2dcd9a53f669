/* The build compiles this file for AVX2 on x86-64. */
#define KERNELS wf_avx2_kernels
#include "assign/kernel_loops.h"
