/* Matches three drivers to four jobs, then again with one cost changed, from the first duals.
 *
 *     cc assign.c $(pkg-config --cflags --libs wayfare) -o assign && ./assign */
#include <wayfare.h>

#include <math.h>
#include <stdio.h>

enum { DRIVERS = 3, JOBS = 4 };

/* Replaces `*duals`, which may be NULL, by those of the answer. */
static wf_status match(const wf_costs *costs, wf_duals **duals, wf_error *error) {
    wf_matching *matching = NULL;
    wf_assign_options options = wf_assign_options_default();
    options.duals = *duals;
    wf_status status = wf_assign(costs, &options, &matching, error);
    if (status != WF_OK)
        return status;
    for (int32_t driver = 0; driver < DRIVERS; driver++)
        printf("driver %d takes job %d\n", driver, matching->column_of[driver]);
    printf("cost %g\n", matching->cost);
    wf_duals_free(*duals);
    status = wf_duals_from_matching(costs, matching, duals, error);
    wf_matching_free(matching);
    return status;
}

int main(void) {
    double minutes[DRIVERS * JOBS] = {34, 12, 18, 27, 21, 25, 9, INFINITY, INFINITY, 31, 14, 11};
    wf_error error;
    wf_costs *costs = NULL;
    wf_duals *duals = NULL;
    wf_status status = wf_costs_from_matrix(minutes, DRIVERS, JOBS, &costs, &error);
    if (status == WF_OK)
        status = match(costs, &duals, &error);
    minutes[1] = 40; /* the costs borrow the matrix, so they change with it */
    if (status == WF_OK)
        status = match(costs, &duals, &error);
    if (status != WF_OK)
        fprintf(stderr, "%s\n", error.message);
    wf_duals_free(duals);
    wf_costs_free(costs);
    return status != WF_OK;
}
