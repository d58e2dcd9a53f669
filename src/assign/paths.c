/* Matching the free rows by shortest augmenting paths, with whichever search is cheaper. */
#include "assign/solver.h"

void wf_prepare_paths(wf_solver *self) {
    wf_set_level(self);
    for (int32_t column = 0; column < self->columns; column++)
        self->free_duals[column] =
            self->row_of[column] == WF_FREE ? self->duals[column] : -INFINITY;
}

static int32_t next_root(wf_solver *self) {
    wf_level_pool(self);
    self->searches++;
    /* Taken in order, rows that are sorted would each search through all that came before. */
    int32_t *chosen = &self->free_rows[wf_random_below(&self->random, self->free_count)];
    self->stuck = *chosen;
    *chosen = self->free_rows[--self->free_count];
    return self->stuck;
}

static wf_outcome outcome_of(wf_solver *self, wf_path path) {
    return path == WF_PATH_NONE ? WF_STUCK : wf_solver_stopped(self) ? WF_STOPPED : WF_SOLVED;
}

wf_outcome wf_take_short_paths(wf_solver *self) {
    wf_outcome outcome = WF_SOLVED;
    bool listed = self->table->sparse || self->table->slow_rows;
    int64_t allowed = self->scans + 16;
    while (outcome == WF_SOLVED && self->free_count > 0 && self->scans < allowed) {
        int32_t root = next_root(self);
        wf_path path = listed ? wf_search_shortlists(self, root) : WF_PATH_ABANDONED;
        outcome =
            outcome_of(self, path == WF_PATH_ABANDONED ? wf_search_densely(self, root) : path);
        allowed += self->rows < self->columns ? 12 : 5;
    }
    return outcome;
}

/* After shortlists have failed, whole rows are read for a stretch that doubles with each failure.
 */
wf_outcome wf_take_all_paths(wf_solver *self) {
    wf_outcome outcome = WF_SOLVED;
    int64_t stretch = self->rows / 8;
    int64_t dense_until = self->small || 0 ? INT64_MAX : 0;
    while (outcome == WF_SOLVED && self->free_count > 0) {
        int32_t root = next_root(self);
        wf_path path = WF_PATH_ABANDONED;
        if (self->scans >= dense_until) {
            path = wf_search_shortlists(self, root);
            if (path == WF_PATH_ABANDONED) {
                dense_until = self->scans + stretch;
                stretch = WF_MIN(2 * stretch, INT32_MAX);
            }
        }
        outcome =
            outcome_of(self, path == WF_PATH_ABANDONED ? wf_search_densely(self, root) : path);
    }
    return outcome;
}
