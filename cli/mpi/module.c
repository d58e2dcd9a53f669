/* A wf_communicator on MPI, in a module that the command loads only under a launcher. A call that
 * fails ends every rank, as MPI does by default. */
#include "../launcher.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SECONDS_BEFORE_SLEEP 0.005

static int rank, size, seat;
static int *counts, *offsets; /* one for each rank */

static _Noreturn void give_up(const char *cause) {
    (void)fprintf(stderr, "wayfare: rank %d: %s\n", rank, cause);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

/* MPI's own wait spins, which starves the rank that is awaited where the two share a core. */
static void await(MPI_Request *request) {
    double began = MPI_Wtime();
    for (int done = 0; MPI_Request_get_status(*request, &done, MPI_STATUS_IGNORE), !done;)
        if (MPI_Wtime() < began + SECONDS_BEFORE_SLEEP)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    /* The analyser knows only some of the calls that begin a request. */
    MPI_Wait(request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
}

static void lay_out(const size_t *edges, size_t unit) {
    if (edges[size] * unit > INT_MAX)
        give_up("the ranks cannot exchange more than 2 GB at once");
    for (int i = 0; i < size; i++) {
        offsets[i] = (int)(edges[i] * unit);
        counts[i] = (int)((edges[i + 1] - edges[i]) * unit);
    }
}

static void share(void *items, size_t item_size, const size_t *edges, void *user) {
    (void)user;
    lay_out(edges, item_size);
    MPI_Request request;
    MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, items, counts, offsets, MPI_BYTE, MPI_COMM_WORLD,
                    &request);
    await(&request);
}

static void sum(float *values, const size_t *edges, void *user) {
    (void)user;
    lay_out(edges, 1);
    MPI_Request request;
    float *first = values + edges[0];
    MPI_Ireduce_scatter(MPI_IN_PLACE, first, counts, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD, &request);
    await(&request);
    memmove(values + edges[rank], first, (size_t)counts[rank] * sizeof *values);
}

/* A launcher may bind each rank to cores of its own, to a socket, or to nothing. */
static int32_t share_of_cores(void) {
    cpu_set_t own;
    int users[CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        CPU_ZERO(&own);
    for (int core = 0; core < CPU_SETSIZE; core++)
        users[core] = CPU_ISSET(core, &own) != 0;
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    MPI_Comm_rank(machine, &seat);
    MPI_Comm_free(&machine);
    double cores = 1e-6;
    for (int core = 0; core < CPU_SETSIZE; core++)
        cores += CPU_ISSET(core, &own) ? 1.0 / users[core] : 0;
    return cores < 1 ? 1 : (int32_t)cores;
}

static void end(void) {
    MPI_Finalize();
    free(counts);
}

void wayfare_begin_mpi(launch *out) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (!(counts = calloc(2 * (size_t)size, sizeof *counts)))
        give_up("out of memory");
    offsets = counts + size;
    int32_t cores = share_of_cores();
    *out = (launch){{rank, size, share, sum, NULL}, cores, end, seat};
}
