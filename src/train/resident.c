/* What a stage keeps in the back end's memory, and its ways to and from the host. */
#include "base/sort.h"
#include "base/status.h"
#include "nn/device.h"
#include "train/run.h"

/* A few threads prepare passes while a device works on another. Each holds a pass's memory. */
enum { MOST_DEVICE_SHARDS = 4 };

static bool is_remote(const wf_run *run) {
    return run->backend.batch_rollouts > 0;
}

static wf_real *place(wf_run *run, wf_real *block) {
    return is_remote(run)
               ? wf_take_copy(&run->resident.memory, block, run->model->layout.size, sizeof *block)
               : block;
}

wf_status wf_move_in(wf_run *run, wf_error *error) {
    wf_resident *resident = &run->resident;
    wf_workspace *memory = &resident->memory;
    size_t size = run->model->layout.size;
    *resident = (wf_resident){.model = *run->model, .memory.backend = &run->backend};
    resident->model.weights = place(run, run->model->weights);
    resident->means = place(run, run->means);
    resident->squares = place(run, run->squares);
    resident->norms = WF_TAKE(memory, wf_real, run->model->layout.count);
    if (is_remote(run))
        resident->staging = WF_NEW(&memory->host, wf_real, size);
    run->shard_count =
        WF_MIN(wf_team_size(run->team), is_remote(run) ? MOST_DEVICE_SHARDS : WF_MAX_THREADS);
    /* A device does one thing at a time, so its shards can all add to one gradient. */
    for (int32_t i = 0; i < run->shard_count; i++)
        run->shards[i] = (wf_shard){
            .workspace.backend = &run->backend,
            .gradient = i > 0 && is_remote(run) ? run->shards->gradient
                                                : wf_take_zeroed(memory, size, sizeof(wf_real))};
    return memory->host.failed ? wf_out_of_memory(error) : WF_OK;
}

void wf_move_out(wf_run *run) {
    for (int32_t i = 0; i < run->shard_count; i++)
        wf_workspace_free(&run->shards[i].workspace);
    wf_workspace_free(&run->resident.memory);
}

/* Does nothing where the host's own block is the resident one. */
static void carry(const wf_run *run, wf_real *to, const wf_real *from) {
    if (to != from)
        run->backend.copy(to, from, run->model->layout.size * sizeof *to);
}

wf_status wf_bring_home(wf_run *run, wf_error *error) {
    carry(run, run->model->weights, run->resident.model.weights);
    carry(run, run->means, run->resident.means);
    carry(run, run->squares, run->resident.squares);
    return wf_check_device(&run->backend, error);
}

wf_status wf_sum_gradient(wf_run *run, const wf_parts *parts, wf_error *error) {
    wf_real *gradient = run->shards->gradient;
    wf_real *on_host =
        is_remote(run) && run->ranks.world.size > 1 ? run->resident.staging : gradient;
    carry(run, on_host, gradient);
    WF_TRY(wf_sum_parts(&run->ranks, on_host, parts, error));
    carry(run, gradient, on_host);
    return WF_OK;
}

wf_status wf_share_weights(wf_run *run, const wf_parts *parts, wf_error *error) {
    wf_real *weights = run->resident.model.weights;
    wf_real *on_host = run->ranks.world.size > 1 ? run->model->weights : weights;
    carry(run, on_host, weights);
    WF_TRY(wf_check_device(&run->backend, error));
    WF_TRY(wf_share(&run->ranks, on_host, sizeof *on_host, parts, error));
    carry(run, weights, on_host);
    return WF_OK;
}
