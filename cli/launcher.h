/* Running as one of the processes that mpirun or srun started. */
#ifndef WF_CLI_LAUNCHER_H
#define WF_CLI_LAUNCHER_H

#include "wayfare.h"

typedef struct {
    wf_communicator world;
    int32_t cores; /* this rank's share of those that it may use */
    void (*end)(void);
    int32_t seat; /* its rank among those on its machine */
} launch;

/* All that the module in cli/mpi exports. */
typedef void launch_fn(launch *out);
__attribute__((visibility("default"))) launch_fn wayfare_begin_mpi;

/* Leaves `out` zeroed where the process is alone, and only otherwise loads MPI. Call `end`, where
 * it is set, whatever the outcome. */
wf_status join_launch(launch *out, wf_error *error);

/* Shows CUDA the GPU of this rank's seat alone, unless the launcher or the user has chosen. */
void claim_gpu(const launch *launched);

#endif
