/* Which of the known cuts are rows of the linear program. */
#include "exact/relaxation.h"

#include "base/grow.h"
#include "base/select.h"

#define WORTH_CUTTING 1e-4

enum { IDLE_TO_RETIRE = 2, IDLE_TO_FORGET = 100, MOST_TERMS = 10000000 };

/* How far the shares are from obeying the cut, in the space of the columns. */
static float depth_of(const wf_relaxation *self, const wf_cut *cut) {
    double shortfall = cut->least;
    for (const wf_term *term = cut->terms; term < cut->terms + cut->count; term++)
        shortfall -= term->factor * self->shares[term->edge];
    if (shortfall < WORTH_CUTTING)
        return 0;
    double squares = 1;
    for (const wf_term *term = cut->terms; term < cut->terms + cut->count; term++)
        squares += self->column_of[term->edge] >= 0 ? term->factor * term->factor : 0;
    return (float)(shortfall / sqrt(squares));
}

static bool add_rows(wf_relaxation *self, const wf_keyed *chosen, int32_t count) {
    size_t entries = 1;
    for (int32_t i = 0; i < count; i++)
        entries += (size_t)self->cuts.items[wf_index_of(chosen[i])]->count;
    wf_lines lines;
    if (!wf_lines_create(&lines, count, entries, &self->arena) ||
        !WF_RESERVE(self->rows, self->row_room, self->row_count + (size_t)count))
        return false;
    for (int32_t i = 0, place = 0; i < count; i++) {
        wf_cut *cut = self->rows[self->row_count++] = self->cuts.items[wf_index_of(chosen[i])];
        cut->active = true;
        cut->idle = 0;
        for (const wf_term *term = cut->terms; term < cut->terms + cut->count; term++) {
            lines.places[place] = self->column_of[term->edge];
            lines.values[place] = term->factor;
            place += self->column_of[term->edge] >= 0;
        }
        lines.starts[i + 1] = place;
        lines.lower[i] = cut->least;
        lines.upper[i] = INFINITY;
    }
    wf_lp_add_rows(self->lp, &lines);
    return true;
}

bool wf_activate_cuts(wf_relaxation *self, int32_t *count) {
    wf_cuts *cuts = &self->cuts;
    const wf_block *mark = self->arena.newest;
    wf_keyed *violated = WF_NEW(&self->arena, wf_keyed, cuts->count);
    if (!violated)
        return false;
    *count = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        if (cuts->items[i]->active)
            continue;
        float depth = depth_of(self, cuts->items[i]);
        cuts->items[i]->idle += depth == 0;
        if (depth > 0)
            violated[(*count)++] = wf_float_key(-depth, (int32_t)i);
        self->work += cuts->items[i]->count;
    }
    int32_t most = 10 + self->graph.node_count / 10;
    wf_select(violated, *count, most);
    *count = WF_MIN(*count, most);
    bool done = *count == 0 || add_rows(self, violated, *count);
    wf_arena_release(&self->arena, mark);
    return done;
}

bool wf_retire_cuts(wf_relaxation *self) {
    const wf_block *mark = self->arena.newest;
    int32_t *retired = WF_NEW(&self->arena, int32_t, self->row_count);
    if (!retired)
        return false;
    int32_t count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < self->row_count; i++) {
        wf_cut *cut = self->rows[i];
        int32_t row = self->graph.node_count + (int32_t)i;
        cut->idle = wf_lp_row_is_slack(self->lp, row) ? cut->idle + 1 : 0;
        cut->active = cut->idle < IDLE_TO_RETIRE;
        if (cut->active)
            self->rows[kept++] = cut;
        else
            retired[count++] = row;
    }
    self->row_count = kept;
    wf_lp_delete_rows(self->lp, retired, count);
    wf_arena_release(&self->arena, mark);
    wf_forget_cuts(&self->cuts, self->cuts.term_count > MOST_TERMS ? 0 : IDLE_TO_FORGET);
    return true;
}
