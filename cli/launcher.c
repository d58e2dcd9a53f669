#include "launcher.h"

#include "io/text.h"

#include <dlfcn.h>
#include <stdlib.h>

/* In which MPICH and its kin, Open MPI and Slurm say how many processes they started. */
static const char *const VARIABLES[] = {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"};

static long count_launched(void) {
    for (size_t i = 0; i < WF_COUNT(VARIABLES); i++) {
        const char *count = getenv(VARIABLES[i]);
        if (count)
            return strtol(count, NULL, 10);
    }
    return 1;
}

/* It lies beside the command until it is installed. Open MPI's plug-ins need its symbols global. */
static wf_status load_module(launch_fn **begin, wf_error *error) {
#ifdef WF_MPI_MODULE
    void *module = dlopen("$ORIGIN/" WF_MPI_MODULE, RTLD_NOW | RTLD_GLOBAL);
    wf_error first = {""};
    if (!module) {
        wf_describe(&first, "%s", dlerror());
        module = dlopen("$ORIGIN/" WF_MPI_FOLDER "/" WF_MPI_MODULE, RTLD_NOW | RTLD_GLOBAL);
    }
    if (module && (*(void **)begin = dlsym(module, "wayfare_begin_mpi")))
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT, "several ranks need MPI, which did not load: %s; %s",
                   first.message, dlerror());
#else
    (void)begin;
    return wf_fail(error, WF_ERR_INPUT,
                   "several ranks need MPI, and this wayfare was built without it; build it from "
                   "source where MPI is installed, or run it without the launcher");
#endif
}

wf_status join_launch(launch *out, wf_error *error) {
    *out = (launch){0};
    long launched = count_launched();
    if (launched <= 1)
        return WF_OK;
    launch_fn *begin = NULL;
    WF_TRY(load_module(&begin, error));
    begin(out);
    if (out->world.size == launched)
        return WF_OK;
    return wf_fail(error, WF_ERR_INPUT,
                   "the launcher started %ld ranks, and MPI sees %d; use the mpirun of the MPI "
                   "that wayfare was built with",
                   launched, out->world.size);
}

void claim_gpu(const launch *launched) {
    char number[sizeof "-2147483648"];
    (void)snprintf(number, sizeof number, "%d", launched->seat);
    (void)setenv("CUDA_VISIBLE_DEVICES", number, false);
}
