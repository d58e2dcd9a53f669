#include "tour/cycle_cover.h"

#include "assign/shortest_path.h"
#include "tour/patch.h"

/* Some matrices need a read of every row for each row. The duals so far serve nearly as well. */
enum { READS_PER_ROW = 40, CELLS_ALWAYS_READ = 100000000 };

/* The exit and entry nodes that no fixed leg takes up. */
typedef struct {
    const wf_graph *graph;
    int32_t *exits, *entries;
    int32_t count;
} ports;

static void read_row(const void *context, int32_t row, wf_cost *costs) {
    const ports *self = context;
    wf_cost_row(self->graph, self->exits[row], self->entries, self->count, costs);
}

bool wf_find_cycle_cover(wf_job *job, wf_cycle_cover *cover) {
    const wf_graph *graph = job->graph;
    ports open = {.graph = graph,
                  .exits = WF_NEW(job->arena, int32_t, graph->count / 2),
                  .entries = WF_NEW(job->arena, int32_t, graph->count / 2)};
    wf_cost *penalties = WF_ZEROED(job->arena, wf_cost, graph->count);
    int32_t *successors = WF_NEW(job->arena, int32_t, graph->count);
    if (job->arena->failed)
        return false;
    for (int32_t node = 0, entries = 0; node < graph->count; node++) {
        successors[node] = WF_NO_NODE;
        if (!wf_linked(&graph->fixed[node], WF_NO_NODE))
            continue;
        if (wf_is_exit(graph, node))
            open.exits[open.count++] = node;
        else
            open.entries[entries++] = node;
    }

    wf_assignment_problem problem = {open.count, read_row, &open,
                                     READS_PER_ROW * open.count +
                                         CELLS_ALWAYS_READ / WF_MAX(open.count, 1)};
    wf_assignment assignment;
    if (!wf_assign_by_paths(&problem, job->budget, job->arena, &assignment))
        return false;
    *cover = (wf_cycle_cover){assignment.row_duals ? penalties : NULL,
                              assignment.complete ? successors : NULL};
    wf_cost bound = 0;
    for (int32_t i = 0; assignment.row_duals && i < open.count; i++) {
        penalties[open.exits[i]] = -assignment.row_duals[i];
        penalties[open.entries[i]] = -assignment.column_duals[i];
        bound += assignment.row_duals[i] + assignment.column_duals[i];
        if (assignment.complete)
            successors[open.exits[i]] = open.entries[assignment.columns[i]];
    }
    job->bound = WF_MAX(job->bound, bound);
    return true;
}

/* A node of a directed graph has at most one link that is not fixed. */
static void set_free_link(wf_editor *editor, const wf_graph *graph, int32_t node, int32_t other) {
    int32_t old = wf_other_link(&editor->tour->links[node], graph->fixed[node].to[0]);
    wf_relink(editor, node, old, other);
}

bool wf_patch_cycle_cover(wf_job *job, const wf_cycle_cover *cover,
                          const wf_neighbours *neighbours) {
    const wf_graph *graph = job->graph;
    const wf_block *mark = job->arena->newest;
    wf_tour tour;
    wf_editor editor;
    wf_patcher patcher;
    if (!wf_tour_create(&tour, graph->count, job->arena) ||
        !wf_editor_create(&editor, graph->count, job->arena) ||
        !wf_patcher_create(&patcher, graph, neighbours, job->arena))
        return false;
    wf_tour_copy(&tour, &job->best);
    wf_edit(&editor, &tour);
    for (int32_t node = 0; node < graph->count; node++)
        if (cover->successors[node] != WF_NO_NODE) {
            set_free_link(&editor, graph, node, cover->successors[node]);
            set_free_link(&editor, graph, cover->successors[node], node);
        }
    if (wf_patch(&patcher, &editor, WF_NO_EDGE / 2) != WF_NO_EDGE) {
        wf_settle(&editor);
        wf_tour_follow_order(&tour, graph);
        wf_job_offer(job, &tour);
    }
    wf_arena_release(job->arena, mark);
    return true;
}
