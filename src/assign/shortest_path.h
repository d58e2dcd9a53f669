/* Square assignment by shortest augmenting paths (Jonker and Volgenant 1987). */
#ifndef WF_ASSIGN_SHORTEST_PATH_H
#define WF_ASSIGN_SHORTEST_PATH_H

#include "base/budget.h"
#include "graph/graph.h"

typedef struct {
    int32_t size;
    void (*read_row)(const void *context, int32_t row, wf_cost *costs);
    const void *context;
    int64_t max_reads; /* of rows, before giving up */
} wf_assignment_problem;

typedef struct {
    bool complete;
    int32_t *columns; /* of each row, where complete */
    /* No pair costs less than its two duals together, so their sum bounds every assignment, and
     * equals the cost of a complete one. NULL where the budget ran out. */
    wf_cost *row_duals, *column_duals;
} wf_assignment;

bool wf_assign_by_paths(const wf_assignment_problem *problem, wf_budget *budget, wf_arena *arena,
                        wf_assignment *out);

#endif
