#include "exact/branch_and_cut.h"

#include "base/grow.h"
#include "exact/branching.h"
#include "exact/separation.h"

/* Shares of the gap that a round of cuts must close. Those at the root serve every branch. */
#define SLOW_AT_ROOT 0.012
#define SLOW_IN_BRANCH 0.1

enum { NO_BRANCH = -1 };

/* The tours that obey its parent's states, and one more. */
typedef struct {
    int32_t parent, edge;
    wf_edge_state state;
    wf_cost bound;
    double estimate;
} branch;

struct wf_proof {
    wf_relaxation relaxation;
    wf_random random;
    wf_track_record *records; /* once the root is done, and the edges keep their numbers */
    branch *branches;
    int32_t *open;
    size_t branch_count, branch_room, open_count, open_room;
    int32_t current;
    /* Cutting the current branch. */
    int32_t rounds;
    double pace; /* the share of its gap that a round has closed lately */
    double last_value;
    wf_cost eliminated_gap;
    double charged; /* the work that the budget has been told of */
};

static bool add_branch(wf_proof *self, branch next) {
    if (!WF_RESERVE(self->branches, self->branch_room, self->branch_count + 1) ||
        !WF_RESERVE(self->open, self->open_room, self->open_count + 1))
        return false;
    self->open[self->open_count++] = (int32_t)self->branch_count;
    self->branches[self->branch_count++] = next;
    return true;
}

static void set_states(wf_proof *self, int32_t number, bool applied) {
    for (; number > 0; number = self->branches[number].parent)
        wf_set_edge_state(&self->relaxation, self->branches[number].edge,
                          applied ? self->branches[number].state : WF_EDGE_FREE);
}

static void enter(wf_proof *self, size_t place) {
    set_states(self, self->current, false);
    self->current = self->open[place];
    self->open[place] = self->open[--self->open_count];
    set_states(self, self->current, true);
    self->rounds = 0;
    self->pace = 1;
}

/* Drops the open branches that the cutoff has overtaken. Returns the place of the lowest. */
static size_t lowest_open(wf_proof *self) {
    wf_cost cutoff = wf_cutoff(self->relaxation.job);
    size_t kept = 0;
    size_t lowest = 0;
    for (size_t i = 0; i < self->open_count; i++) {
        const branch *next = &self->branches[self->open[i]];
        if (next->bound >= cutoff)
            continue;
        self->open[kept] = self->open[i];
        lowest = next->estimate < self->branches[self->open[lowest]].estimate ? kept : lowest;
        kept++;
    }
    self->open_count = kept;
    return lowest;
}

/* The current branch is closed. */
static void move_on(wf_proof *self) {
    size_t lowest = lowest_open(self);
    if (self->open_count == 0) {
        self->current = NO_BRANCH;
        return;
    }
    /* A sibling needs few pivots and cuts to be brought back. */
    size_t last = self->open_count - 1;
    bool sibling = self->branches[self->open[last]].parent == self->branches[self->current].parent;
    enter(self, sibling ? last : lowest);
}

/* Goes on with the side that looks cheaper, since a better tour is likelier there. */
static bool split(wf_proof *self) {
    wf_relaxation *relaxation = &self->relaxation;
    if (!self->records &&
        !(self->records = WF_ZEROED(&relaxation->arena, wf_track_record, relaxation->graph.count)))
        return false;
    wf_split chosen;
    if (!wf_choose_split(relaxation, self->records, &chosen))
        return false;
    /* With every edge decided, the branch's only tour has been offered already. */
    if (chosen.edge < 0) {
        move_on(self);
        return true;
    }
    int dearer = chosen.gains[1] > chosen.gains[0];
    wf_cost bound = self->branches[self->current].bound;
    for (int i = 0, side = dearer; i < 2; i++, side = !side)
        if (!add_branch(self, (branch){self->current, chosen.edge, side ? WF_EDGE_IN : WF_EDGE_OUT,
                                       bound, (double)bound + chosen.gains[side]}))
            return false;
    enter(self, self->open_count - 1);
    return true;
}

/* Cutting goes on while it closes the gap faster than splitting would. */
static bool is_tailing_off(wf_proof *self) {
    const wf_relaxation *relaxation = &self->relaxation;
    double gap = (double)wf_cutoff(relaxation->job) - self->last_value;
    double closed = (relaxation->value - self->last_value) / gap;
    bool at_root = self->current == 0;
    double memory = at_root ? 0.7 : 0.2;
    if (self->rounds++ > 0)
        self->pace = memory * self->pace + (1 - memory) * closed;
    self->last_value = relaxation->value;
    return self->pace < (at_root ? SLOW_AT_ROOT : SLOW_IN_BRANCH);
}

static bool is_whole(const wf_relaxation *relaxation) {
    for (int32_t column = 0; column < relaxation->column_count; column++)
        if (fabs(relaxation->shares[relaxation->edge_of[column]] - 0.5) < 0.499)
            return false;
    return true;
}

/* Edges are renumbered only at the root, and each time the gap has shrunk by a good part. */
static bool thin_out(wf_proof *self, bool last_chance) {
    wf_cost gap = wf_cutoff(self->relaxation.job) - self->relaxation.bound;
    if (self->current != 0 || (!last_chance && gap > self->eliminated_gap / 3 * 2))
        return true;
    self->eliminated_gap = gap;
    return wf_eliminate_edges(&self->relaxation);
}

/* One round on the current branch: solve, and then close it, cut it or split it. */
static bool step(wf_proof *self) {
    wf_relaxation *relaxation = &self->relaxation;
    wf_job *job = relaxation->job;
    if (!wf_solve_relaxation(relaxation))
        return false;
    branch *current = &self->branches[self->current];
    current->bound = WF_MAX(current->bound, relaxation->bound);
    if (current->bound >= wf_cutoff(job)) {
        move_on(self);
        return true;
    }
    if (wf_budget_over(job->budget))
        return true;
    if (!relaxation->solved)
        return split(self);
    bool tailing = is_tailing_off(self) && !is_whole(relaxation);
    int32_t added = 0;
    if (!thin_out(self, tailing) || !wf_retire_cuts(relaxation) ||
        (!tailing && !wf_separate(relaxation, &self->random, &added)))
        return false;
    if (current->bound >= wf_cutoff(job))
        move_on(self);
    else if (added == 0 && !wf_budget_over(job->budget))
        return split(self);
    return true;
}

static void report_bound(const wf_proof *self) {
    wf_job *job = self->relaxation.job;
    wf_cost bound = self->current == NO_BRANCH ? WF_NO_EDGE : self->branches[self->current].bound;
    for (size_t i = 0; i < self->open_count; i++)
        bound = WF_MIN(bound, self->branches[self->open[i]].bound);
    wf_job_raise_bound(job, bound >= wf_cutoff(job) ? job->best.length : bound);
}

bool wf_prove_on(wf_proof *proof, double work) {
    wf_relaxation *relaxation = &proof->relaxation;
    for (double last = relaxation->work + work;
         proof->current != NO_BRANCH && relaxation->work < last;) {
        if (!step(proof))
            return false;
        report_bound(proof);
        int64_t iterations =
            (int64_t)((relaxation->work - proof->charged) / WF_PROOF_WORK_PER_ITERATION);
        proof->charged += (double)iterations * WF_PROOF_WORK_PER_ITERATION;
        if (wf_job_over(relaxation->job, iterations))
            break;
    }
    return true;
}

bool wf_begin_proof(wf_job *job, const wf_cost *penalties, wf_proof **out) {
    wf_proof *self = *out = calloc(1, sizeof *self);
    if (!self)
        return false;
    self->random = wf_random_seeded(1);
    self->eliminated_gap = WF_NO_EDGE;
    bool done = wf_relaxation_create(&self->relaxation, job, penalties) &&
                add_branch(self, (branch){.parent = NO_BRANCH, .bound = job->bound});
    if (done && self->relaxation.lp) {
        enter(self, 0);
        return true;
    }
    wf_proof_free(self);
    *out = NULL;
    return done;
}

void wf_proof_free(wf_proof *proof) {
    if (!proof)
        return;
    wf_relaxation_free(&proof->relaxation);
    free(proof->branches);
    free(proof->open);
    free(proof);
}
