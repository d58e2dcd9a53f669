/* The build compiles this file for AVX-512 on x86-64. */
#define KERNELS wf_avx512_kernels
#include "assign/kernel_loops.h"
