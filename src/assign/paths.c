/* Matching the free rows by shortest augmenting paths, with whichever search is cheaper. */
#include "assign/solver.h"

/* `*listed` says whether to try the shortlists, and is cleared where they fail. */
static wf_outcome take_path(wf_solver *self, bool *listed) {
    wf_guard_pool(self);
    self->searches++;
    /* Taken in order, rows that are sorted would each search through all that came before. */
    int32_t *chosen = &self->free_rows[wf_random_below(&self->random, self->free_count)];
    int32_t root = self->stuck = *chosen;
    *chosen = self->free_rows[--self->free_count];
    wf_path path = *listed ? wf_search_shortlists(self, root) : WF_PATH_ABANDONED;
    *listed = path != WF_PATH_ABANDONED;
    if (!*listed)
        path = wf_search_densely(self, root);
    return path == WF_PATH_NONE ? WF_STUCK : wf_solver_stopped(self) ? WF_STOPPED : WF_SOLVED;
}

wf_outcome wf_take_short_paths(wf_solver *self) {
    wf_outcome outcome = WF_SOLVED;
    /* The other way, an auction, is dearer on a wide table. */
    int64_t scans_per_path = self->rows < self->columns ? 12 : 6;
    for (int64_t allowed = self->scans + 16;
         outcome == WF_SOLVED && self->free_count > 0 && self->scans < allowed;
         allowed += scans_per_path) {
        bool listed = self->table->starts || self->table->slow_rows;
        outcome = take_path(self, &listed);
    }
    return outcome;
}

/* Where shortlists fail, whole rows are read for a stretch that doubles with each failure. */
wf_outcome wf_take_paths(wf_solver *self, int64_t most_ahead) {
    wf_outcome outcome = WF_SOLVED;
    int64_t stretch = self->rows / 8;
    int64_t dense_until = self->small ? INT64_MAX : 0;
    int64_t usual = 0; /* scans for a path, lately */
    while (outcome == WF_SOLVED && self->free_count > 0 &&
           (self->free_count < 12 || usual * self->free_count <= most_ahead)) {
        int64_t before = self->scans;
        bool listed = before >= dense_until;
        outcome = take_path(self, &listed);
        usual += (self->scans - before - usual) / 8;
        if (!listed && before >= dense_until) {
            dense_until = before + stretch;
            stretch = WF_MIN(2 * stretch, INT32_MAX);
        }
    }
    return outcome;
}
